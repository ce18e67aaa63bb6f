"""The columns of two ensembles: left_n, left_mean, left_items, and so on for each side."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import limits
from ..analysis import Analysis, CurveAnalysis, ShiftAnalysis
from ..design import Design, Trials
from ..design.feature import Feature, Size
from ..files import Table
from .attributes import read_attributes
from .columns import ATTRIBUTES, Columns, as_lists, moments, read_lists

SIZES = Size(0, np.inf)
SIZES_ONLY = "If the items are not sizes, give a design that says what they are."
OTHER_UNITS = 0.35
"""How far stated means may usually be from their items', in the feature's unit."""


@dataclass(frozen=True)
class TwoEnsembleColumns(Columns):
    ensembles = 2

    answers: tuple[str, str]
    in_intervals: bool

    def found_in(self, table: Table) -> list[str]:
        for parts in (["n", "mean"], ["items"]):
            names = [f"{side}_{part}" for side in self.answers for part in parts]
            if all(name in table for name in names):
                return names
        return []

    def read(self, table: Table, design: Design | None = None) -> Trials:
        """If the means are always equal and SDs are given, the task was to judge the SD."""
        settings = design.comparison if design else None
        feature = settings.feature if settings else SIZES
        listed = all(name in table for name in self._names("items"))
        values = read_lists(table, self._names("items")) if listed else None
        own = (
            {}
            if values is None
            else moments(feature.near(values, feature.origins(values)[..., None]))
        )
        counts = self._statistic(table, "n", own, positive=True)
        means = self._statistic(table, "mean", own, positive=isinstance(feature, Size))
        for side, (count, items) in enumerate(zip(*map(self._names, ("n", "items")), strict=True)):
            whole = (counts[:, side] % 1 == 0) & (counts[:, side] <= limits.ITEMS)
            table.require(whole, count, f"must be a whole number up to {limits.ITEMS}.")
            if values is not None:
                counted = np.isfinite(values[:, side]).sum(axis=1) == counts[:, side]
                table.require(counted, items, f"doesn't have {count} entries.")
                if isinstance(feature, Size):
                    table.require(
                        np.nanmin(values[:, side], axis=1) >= 0, items, f"is below 0. {SIZES_ONLY}"
                    )
        if own:
            self._check_means(table, means, own["mean"], feature)
        has_sds = self._names("sd")[0] in table
        judges_sd = (settings and settings.judge == "sd") or (
            has_sds and (means[:, 0] == means[:, 1]).all()
        )
        wants_sds = judges_sd or (settings and settings.sds_differ and (has_sds or own))
        sds = self._statistic(table, "sd", own, positive=bool(judges_sd)) if wants_sds else None
        level = (
            SIZES.difference(*sds.T)
            if judges_sd and sds is not None
            else feature.difference(*means.T)
        )
        return Trials(
            level,
            values,
            counts=counts.astype(int),
            means=means,
            sds=sds,
            **read_attributes(table, self._names(""), values, design),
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

    def with_responses(self, trials: Trials, rows: np.ndarray, coded: np.ndarray) -> pd.DataFrame:
        table = self.write(trials).filter(regex="^(trial|condition)$|_(n|mean|sd|items|x|y)$")
        return table.iloc[rows].reset_index(drop=True).assign(choice=self.response.written(coded))

    def _names(self, part: str) -> list[str]:
        return [f"{side}_{part}" for side in self.answers]

    def _check_means(
        self, table: Table, stated: np.ndarray, actual: np.ndarray, feature: Feature
    ) -> None:
        """A stated mean may be the generating one, but not in other units or of the other side."""
        errors = feature.difference(stated, actual)
        exchanged = feature.difference(stated[:, ::-1], actual)
        if abs(np.median(errors)) > OTHER_UNITS * feature.unit or (
            len(table) >= 10 and abs(exchanged).mean() < abs(errors).mean() / 2
        ):
            worst = abs(errors[:, 0]) < abs(errors[:, 0]).max()
            table.require(
                worst,
                self._names("mean")[0],
                f"is not the mean of {self._names('items')[0]}. Are the units the same, and the "
                "sides?",
            )

    def _statistic(
        self, table: Table, part: str, of_items: dict[str, np.ndarray], positive: bool
    ) -> np.ndarray:
        """(trials, 2): each side's n, mean or sd, from its column or else from its items."""
        sides = []
        for side, name in enumerate(self._names(part)):
            if name in table or not of_items:
                source, statistic = name, table.numbers(name)
            else:
                source, statistic = self._names("items")[side], of_items[part][:, side]
            if positive:
                hint = f" {SIZES_ONLY}" * (part == "mean")
                table.require(statistic > 0, source, f"must give a {name} above 0.{hint}")
            sides.append(statistic)
        return np.column_stack(sides)


TWO_ENSEMBLES = {
    "left-right": TwoEnsembleColumns(("left", "right"), in_intervals=False),
    "first-second": TwoEnsembleColumns(("first", "second"), in_intervals=True),
}
