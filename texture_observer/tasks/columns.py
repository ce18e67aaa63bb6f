"""Trials as the columns of a table, and back: the layout of trials.csv and of response files."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
import pandas as pd

from ..analysis import Analysis
from ..design import Design, Trials
from ..design.trials import stack_padded
from ..files import Table
from .responding import Choice, Response

LEVEL = "stimulus_level"
"""PsychoPy's Builder refuses a column named `level`, as it does `x` and `y`."""
ATTRIBUTES = ("x", "y", "extra")
"""What an item has besides its value."""


class Columns(ABC):
    """The standard columns of one task."""

    answers: tuple[str, str]
    """The words for a choice of 1, and of 0."""
    ensembles: ClassVar[int]
    in_intervals = False
    """Whether the ensembles come one after another, and so have an image each."""

    @abstractmethod
    def found_in(self, table: Table) -> list[str]:
        """The columns that say what was shown. There are none if the table isn't of this task."""

    @abstractmethod
    def read(self, table: Table, design: Design | None = None) -> Trials:
        """Without a design, two ensembles are taken to be of sizes."""

    @abstractmethod
    def conditions(self, trials: Trials) -> pd.DataFrame:
        """A row for each trial, without its items."""

    @abstractmethod
    def items(self, trials: Trials) -> dict[str, np.ndarray]:
        """The columns that let the trials be drawn again."""

    @property
    def response(self) -> Response:
        return Choice(self.answers)

    @property
    def keys(self) -> dict[str, float]:
        """The answers that need no mapping."""
        return {self.answers[0]: 1, self.answers[1]: 0}

    def analyses(self) -> list[Analysis]:
        """Those that need no design."""
        return []

    def gaps(self, filled: np.ndarray) -> np.ndarray:
        """The rows that lack a value, from which cells (columns, rows) are filled in."""
        return np.asarray(~filled.all(axis=0))

    @abstractmethod
    def with_responses(self, trials: Trials, rows: np.ndarray, coded: np.ndarray) -> pd.DataFrame:
        """A response file: these rows of the trials, each with its response."""

    def write(self, trials: Trials) -> pd.DataFrame:
        """The table of trials.csv, with lists in cells as PsychoPy reads them."""
        correct = self.response.correct(trials.level)
        table = self.conditions(trials).astype({"training": int}).rename(columns={"level": LEVEL})
        return pd.concat([table, pd.DataFrame({"correct": correct, **self.items(trials)})], axis=1)


def trial_ids(table: Table) -> np.ndarray:
    ids = table.codes("trial")
    distinct = ~pd.Series(ids).duplicated().to_numpy() & (ids != "")
    table.require(distinct, "trial", "is missing or repeated. Each trial needs its own id.")
    return table.text("trial").to_numpy()


def as_lists(rows: np.ndarray) -> np.ndarray:
    """A cell for each row of (trials, items)."""
    return np.array([str(row[~np.isnan(row)].tolist()) for row in rows.round(6)], object)


def read_lists(table: Table, names: list[str]) -> np.ndarray:
    """(trials, ensembles, items), from a column of lists for each ensemble."""
    return stack_padded([table.lists(name)[:, None] for name in names], axis=1)


def moments(items: np.ndarray) -> dict[str, np.ndarray]:
    """The n, mean and sd of each ensemble in (trials, ensembles, items)."""
    count, mean = np.isfinite(items).sum(axis=2), np.nanmean(items, axis=2)
    squares = np.nansum((items - mean[..., None]) ** 2, axis=2)
    return {"n": count, "mean": mean, "sd": np.sqrt(squares / np.maximum(count - 1, 1))}
