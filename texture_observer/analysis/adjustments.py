"""The bias, gain and scatter of adjustments: overall, and by set size and SD."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import pandas as pd

from ..design import Trials
from ..design.feature import Feature
from .errors_of_setting import ErrorFit
from .estimate import Interval
from .inference import Mean
from .protocol import Analysis, Measure, Outcomes
from .section import Section

MEASURES = ("bias", "gain", "scatter")
POINTS = 12
"""The most values of the true mean that responses are averaged at."""


@dataclass(frozen=True, eq=False)
class Adjustments(Section):
    measures = MEASURES
    adjustments: pd.DataFrame
    """Over all trials, on the feature's scale."""
    adjustment_cells: pd.DataFrame
    """The same for each set size and SD."""
    adjustment_means: pd.DataFrame
    """The mean response, without lapses, at each true mean. Both are in the items' units."""

    @property
    def overview(self) -> pd.DataFrame:
        return self.adjustments


@dataclass(frozen=True)
class AdjustmentAnalysis(Analysis[Adjustments]):
    """Outcomes are coded responses: one a trial, or for an observer several equally likely ones."""

    person_by_person = True
    feature: Feature
    edges: np.ndarray
    """Between the levels whose responses are averaged together."""

    @classmethod
    def for_levels(cls, feature: Feature, level: np.ndarray) -> Self:
        points = np.unique(level.round(6))
        if len(points) > POINTS:
            return cls(feature, np.linspace(level.min(), level.max(), POINTS + 1)[1:-1])
        return cls(feature, (points[1:] + points[:-1]) / 2)

    def of(self, trials: Trials, outcomes: Outcomes) -> Adjustments:
        assert trials.values is not None and trials.sds is not None
        factors = pd.DataFrame(
            ({} if trials.conditions is None else {"condition": trials.conditions})
            | {"set_size": np.isfinite(trials.values[:, 0]).sum(axis=1), "sd": trials.sds[:, 0]}
        )
        groups = factors.groupby(list(factors))
        overall, fit = self._table(trials.level, outcomes, np.zeros(len(trials), int))
        cells, _ = self._table(trials.level, outcomes, groups.ngroup().to_numpy())
        names = groups.size().index.to_frame(index=False)
        return Adjustments(overall, names.join(cells), self._means(trials.level, fit))

    def of_group(
        self, trials: Trials, outcomes: Outcomes, people: dict[str, Adjustments]
    ) -> Adjustments:
        """The means over people, with t intervals."""
        own = Adjustments.stack(people, "participant")
        factors = list(own.adjustment_cells.columns.intersection(["condition", "set_size", "sd"]))
        cells = [
            dict(zip(factors, key, strict=True)) | _over_people(rows)
            for key, rows in own.adjustment_cells.groupby(factors)
        ]
        points = own.adjustment_means.groupby("point", as_index=False).agg(
            level=("level", "mean"),
            error=("error", "mean"),
            se=("error", "sem"),
            trials=("trials", "sum"),
        )
        overall = pd.DataFrame([_over_people(own.adjustments)])
        return Adjustments(overall, pd.DataFrame(cells), self._in_units(points))

    def measures(self) -> dict[str, Measure]:
        return {
            name: Measure(partial(self._overall, name), null)
            for name, null in (("bias", 0), ("gain", 1))
        }

    def _overall(self, name: str, trials: Trials, outcomes: Outcomes) -> float:
        responses, cell = outcomes.values.reshape(len(trials), -1), np.zeros(len(trials), int)
        return ErrorFit(self.feature, trials.level, responses, cell, None).estimates()[name][0, 0]

    def _table(
        self, level: np.ndarray, outcomes: Outcomes, cell: np.ndarray
    ) -> tuple[pd.DataFrame, ErrorFit]:
        def fit(responses: np.ndarray) -> ErrorFit:
            return ErrorFit(
                self.feature, level, responses.reshape(len(level), -1), cell, outcomes.lapse
            )

        own = fit(outcomes.values)
        others = (
            []
            if outcomes.alternatives is None
            else [fit(a).estimates() for a in outcomes.alternatives.T]
        )
        rows = [{"trials": count} for count in own.counts]
        for name, estimates in own.estimates().items():
            for i, interval in enumerate(map(Interval._make, estimates)):
                if others:  # the chance in an observer's training
                    interval = interval.widened_by(
                        np.array([o[name][i, 0] for o in others]) - interval.value
                    )
                rows[i] |= interval.columns(name)
        table = pd.DataFrame(rows)
        return table.assign(scatter_low=table.scatter_low.clip(0), lapse=own.lapse), own

    def _means(self, level: np.ndarray, fit: ErrorFit) -> pd.DataFrame:
        weights = fit.attended.mean(axis=1) + 1e-12
        errors = (fit.attended * fit.errors).mean(axis=1) / weights
        points, index = np.unique(np.digitize(level, self.edges), return_inverse=True)
        totals = np.bincount(index, weights)
        mean_level, error = (np.bincount(index, weights * own) / totals for own in (level, errors))
        se = np.sqrt(np.bincount(index, (weights * (errors - error[index])) ** 2)) / totals
        columns = {"point": points + 1, "level": mean_level, "error": error, "se": se}
        return self._in_units(pd.DataFrame(columns).assign(trials=np.bincount(index)))

    def _in_units(self, points: pd.DataFrame) -> pd.DataFrame:
        true_mean = self.feature.moved(self.feature.center, points.level.to_numpy())
        return points.assign(
            true_mean=true_mean, response=self.feature.moved(true_mean, points.error.to_numpy())
        )


def _over_people(rows: pd.DataFrame) -> dict[str, float]:
    """One person's interval is their own."""
    row = {"trials": rows.trials.sum()}
    for name in MEASURES:
        known = rows.dropna(subset=name)
        own = (
            Interval(*known[[name, f"{name}_low", f"{name}_high"]].iloc[0])
            if len(known) == 1
            else None
        )
        row |= (own or Mean.of(known[name]).interval).columns(name)
    row["scatter_low"] = np.maximum(row["scatter_low"], 0)
    return row | {"lapse": rows.lapse.mean(), "people": rows.bias.count()}
