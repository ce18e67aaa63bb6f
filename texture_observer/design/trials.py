"""Trials: which items, where, in which trial."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .. import limits
from ..errors import InputError

ARRAYS = ("values", "x", "y", "extra")


@dataclass(frozen=True)
class Trials:
    """A row of `table` for each trial, and arrays (trials, ensembles, items) padded with NaN.

    The table has `trial`, and whichever of these are known:

    - `level`: log2(left / right) of the judged statistic, or the mean minus the boundary
    - `left_n`, `right_n`, `left_mean`, `right_mean` (and `left_sd`, `right_sd` if SDs are judged);
      left is also the first of two intervals
    - `mean`, `sd`, `reference`: the generating values of a single ensemble
    - `training`; `condition`; `draw`, which trials with the same item values share
    - `image`, or `left_image` and `right_image`: files of a user's own displays
    """

    table: pd.DataFrame
    values: np.ndarray | None = None
    x: np.ndarray | None = None
    y: np.ndarray | None = None
    extra: np.ndarray | None = None

    @classmethod
    def from_values(cls, values: ArrayLike, right: ArrayLike | None = None) -> Self:
        """Trials from item values (n_trials, n_items): one ensemble, or a left and a right one."""
        try:
            sides = [np.asarray(side, dtype=float) for side in (values, right) if side is not None]
        except ValueError as error:
            raise InputError("values must be numbers. Pad shorter ensembles with NaN.") from error
        for side in sides:
            if side.ndim != 2 or len(side) != len(sides[0]) or not side.size:
                raise InputError(
                    f"values must have the shape (n_trials, n_items), not {side.shape}."
                )
            if np.isinf(side).any() or np.isnan(side).all(axis=1).any():
                raise InputError("every trial needs at least one item, and finite values.")
            limits.check_items(*side.shape)
        stacked = stack_padded([side[:, None] for side in sides], axis=1)
        first = np.argsort(np.isnan(stacked), axis=2, kind="stable")
        stacked = np.take_along_axis(stacked, first, axis=2)
        table = pd.DataFrame({"trial": np.arange(1, len(stacked) + 1)})
        if right is not None:
            if np.nanmin(stacked) < 0:
                raise InputError("the values of two compared ensembles are sizes: none is below 0.")
            table[["left_n", "right_n"]] = np.isfinite(stacked).sum(axis=2)
            table[["left_mean", "right_mean"]] = np.nanmean(stacked, axis=2)
            table["level"] = np.log2(table.left_mean / table.right_mean)
        return cls(table, stacked)

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """Join trials. What some parts don't have, the whole doesn't have."""
        table = pd.concat([part.table for part in parts], join="inner", ignore_index=True)
        arrays = [[getattr(part, name) for part in parts] for name in ARRAYS]
        return cls(table, *(None if any(a is None for a in x) else stack_padded(x) for x in arrays))

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        arrays = (getattr(self, name) for name in ARRAYS)
        table = self.table.iloc[rows].reset_index(drop=True)
        return type(self)(table, *(None if array is None else array[rows] for array in arrays))

    @property
    def level(self) -> np.ndarray:
        return self.table["level"].to_numpy(float)

    @property
    def two_sided(self) -> bool:
        return "left_n" in self.table or "left_image" in self.table

    @property
    def count_ratio(self) -> np.ndarray:
        """log2(left count / right count), or 0 where there are no counts."""
        if "left_n" not in self.table:
            return np.zeros(len(self))
        return np.log2(self.table.left_n / self.table.right_n).to_numpy()

    @property
    def types(self) -> pd.Series:
        """Each trial's type: its condition if it has one, else its set sizes ('6&12') or its SD."""
        if "condition" in self.table:
            return self.table.condition
        if "left_n" in self.table:
            return self.table.left_n.astype(str) + "&" + self.table.right_n.astype(str)
        if "sd" in self.table:
            return self.table.sd.map("SD {:g}".format)
        return pd.Series("all", index=self.table.index)


def stack_padded(arrays: Sequence[np.ndarray], axis: int = 0) -> np.ndarray:
    """Concatenate arrays (trials, ensembles, items), padding the items with NaN."""
    width = max(array.shape[2] for array in arrays)
    padding = ([(0, 0), (0, 0), (0, width - array.shape[2])] for array in arrays)
    padded = [np.pad(a, p, constant_values=np.nan) for a, p in zip(arrays, padding, strict=True)]
    return np.concatenate(padded, axis=axis)
