"""The columns of two ensembles: left_n, left_mean, left_items, and so on for each side."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import limits
from ..analysis import Analysis, CurveAnalysis, ShiftAnalysis
from ..design import Trials
from ..files import Table
from .columns import ATTRIBUTES, Columns, as_lists, read_attributes, read_lists


@dataclass(frozen=True)
class TwoEnsembleColumns(Columns):
    ensembles = 2

    answers: tuple[str, str]
    in_sequence: bool

    def found_in(self, table: Table) -> list[str]:
        for parts in (["n", "mean"], ["items"]):
            names = [f"{side}_{part}" for side in self.answers for part in parts]
            if all(name in table for name in names):
                return names
        return []

    def read(self, table: Table, judged: str | None = None) -> Trials:
        """If the means are always equal and SDs are given, the task was to judge the SD."""
        listed = all(name in table for name in self._names("items"))
        values = read_lists(table, self._names("items")) if listed else None
        counts, means = (self._statistic(table, part, values) for part in ("n", "mean"))
        for side, (count, items) in enumerate(zip(*map(self._names, ("n", "items")), strict=True)):
            whole = (counts[:, side] % 1 == 0) & (counts[:, side] <= limits.ITEMS)
            table.require(whole, count, f"must be a whole number up to {limits.ITEMS}.")
            if values is not None:
                counted = np.isfinite(values[:, side]).sum(axis=1) == counts[:, side]
                table.require(counted, items, f"doesn't have {count} entries.")
                table.require(np.nanmin(values[:, side], axis=1) >= 0, items, "is below 0.")
        if values is not None:
            self._check_means(table, means, np.nanmean(values, axis=2))
        only_sds_differ = self._names("sd")[0] in table and (means[:, 0] == means[:, 1]).all()
        sds = self._statistic(table, "sd", values) if judged == "sd" or only_sds_differ else None
        left, right = (means if sds is None else sds).T
        return Trials(
            np.log2(left / right),
            values,
            counts=counts.astype(int),
            means=means,
            sds=sds,
            **read_attributes(table, self._names(""), values),
        )

    def analyses(self) -> list[Analysis]:
        return [ShiftAnalysis(), CurveAnalysis()]

    def conditions(self, trials: Trials) -> pd.DataFrame:
        first, second = self._names("")
        return trials.table.rename(
            columns=lambda name: name.replace("left_", first).replace("right_", second)
        )

    def items(self, trials: Trials) -> dict[str, np.ndarray]:
        arrays = {"items": trials.values} | {name: getattr(trials, name) for name in ATTRIBUTES}
        return {
            name: as_lists(array[:, side])
            for part, array in arrays.items()
            if array is not None
            for side, name in enumerate(self._names(part))
        }

    def _names(self, part: str) -> list[str]:
        return [f"{side}_{part}" for side in self.answers]

    def _check_means(self, table: Table, stated: np.ndarray, actual: np.ndarray) -> None:
        """A stated mean may be the generating one, but not in other units or of the other side."""
        errors = np.log2(stated / np.maximum(actual, 1e-12))
        exchanged = errors + np.diff(np.log2(stated))[:, :1] * [1, -1]
        if abs(np.median(errors)) > 0.5 or (
            len(table) >= 10 and abs(exchanged).mean() < abs(errors).mean() / 2
        ):
            worst = abs(errors[:, 0]) < abs(errors[:, 0]).max()
            table.require(
                worst,
                self._names("mean")[0],
                f"is not the mean of {self._names('items')[0]}. Are the units the same, and the "
                "sides?",
            )

    def _statistic(self, table: Table, part: str, values: np.ndarray | None) -> np.ndarray:
        """(trials, 2): each side's n, mean or sd, from its column or else from its items."""
        sides = []
        for side, name in enumerate(self._names(part)):
            if name in table or values is None:
                source, statistic = name, table.numbers(name)
            else:
                source, statistic = self._names("items")[side], _moments(values[:, side])[part]
            table.require(statistic > 0, source, f"must give a {name} above 0.")
            sides.append(statistic)
        return np.column_stack(sides)


def _moments(items: np.ndarray) -> dict[str, np.ndarray]:
    count, mean = np.isfinite(items).sum(axis=1), np.nanmean(items, axis=1)
    squares = np.nansum((items - mean[:, None]) ** 2, axis=1)
    return {"n": count, "mean": mean, "sd": np.sqrt(squares / np.maximum(count - 1, 1))}


TWO_ENSEMBLES = {
    "left-right": TwoEnsembleColumns(("left", "right"), in_sequence=False),
    "first-second": TwoEnsembleColumns(("first", "second"), in_sequence=True),
}
