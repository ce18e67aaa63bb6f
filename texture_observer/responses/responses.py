"""Trials, each with a participant and a choice."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from ..design import Trials
from ..tasks import Columns


@dataclass(frozen=True)
class Responses:
    trials: Trials
    choices: np.ndarray
    """1 for left, first or above, and 0 for the other."""
    labels: pd.DataFrame
    """`participant`, and any columns that were asked for with `by`."""
    left_out: pd.DataFrame
    """`file`, `reason`, and the number of `rows`."""
    files: list[Path]
    columns: Columns

    def __getitem__(self, rows: np.ndarray) -> Self:
        labels = self.labels.iloc[rows].reset_index(drop=True)
        return replace(self, trials=self.trials[rows], choices=self.choices[rows], labels=labels)

    def people(self) -> dict[str, np.ndarray]:
        """Each participant's rows, in order of appearance."""
        rows = self.labels.groupby("participant").indices
        return {name: rows[name] for name in self.labels.participant.unique()}
