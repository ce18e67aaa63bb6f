"""Trials, each with a participant and a choice."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from ..analysis import Condition, Section
from ..design import Trials
from ..tasks import Columns
from .repeats import Repeat

NUMBER = re.compile(r"(?:(?<![\w])-)?\d+(?:\.\d+)?")


@dataclass(frozen=True, eq=False)
class Account(Section):
    """What reading passed over, merged or pooled."""

    not_read: pd.DataFrame
    """`file` and `reason`."""
    unmatched: list[str]
    """The mapping's filters that matched nothing."""
    merged: dict[str, int]
    """The number of files, for each person who has several."""
    spellings: list[list[str]]
    """Names that differ only in case, and were taken for one person's."""
    alike: list[Repeat]
    """Records with the same trials and answers, which were analyzed all the same."""
    pooled_conditions: int
    """How many values a column named `condition` has, within any that the data are split by."""

    def tables(self) -> dict[str, pd.DataFrame]:
        return super().tables() if len(self.not_read) else {}


@dataclass(frozen=True)
class Responses:
    trials: Trials
    choices: np.ndarray
    """1 for left, first or above, and 0 for the other. In an adjustment, the value that was set."""
    labels: pd.DataFrame
    """`participant`, and any columns that were asked for with `by`."""
    left_out: pd.DataFrame
    """`file`, `reason`, and the number of `rows`."""
    files: list[Path]
    columns: Columns
    account: Account

    def __getitem__(self, rows: np.ndarray) -> Self:
        labels = self.labels.iloc[rows].reset_index(drop=True)
        return replace(self, trials=self.trials[rows], choices=self.choices[rows], labels=labels)

    @cached_property
    def coded(self) -> np.ndarray:
        """The responses as analyses and fits take them."""
        return self.columns.response.coded(self.choices)

    @property
    def by(self) -> list[str]:
        return list(self.labels.columns[1:])

    def people(self) -> dict[str, np.ndarray]:
        """Each participant's rows, in order of appearance."""
        rows = self.labels.groupby("participant").indices
        return {name: rows[name] for name in self.labels.participant.unique()}

    def conditions(self) -> dict[Condition, np.ndarray]:
        """Each condition's rows. Without `by`, all are of one."""
        if not self.by:
            return {(): np.arange(len(self.choices))}
        ordered = {
            name: pd.Categorical(self.labels[name], _in_order(self.labels[name]))
            for name in self.by
        }
        groups = pd.DataFrame(ordered).groupby(self.by, observed=True)
        return {tuple(zip(self.by, key, strict=True)): own.index.to_numpy() for key, own in groups}


def _in_order(labels: pd.Series) -> list[str]:
    """By their numbers if all have some, as '-900..-450' has, and otherwise as they first occur."""
    numbers = {label: [float(n) for n in NUMBER.findall(label)] for label in labels.unique()}
    return sorted(numbers, key=numbers.__getitem__) if all(numbers.values()) else list(numbers)
