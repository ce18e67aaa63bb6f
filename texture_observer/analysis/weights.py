"""Accuracy, and the weights of items by their rank, value, order and place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from ..design import Trials
from .groupings import Grouping
from .profiles import Profile, Regression, set_size_terms
from .protocol import Analysis, Measure, Outcomes, accuracy
from .section import Section

MOST_LEVELS = 32
LEVEL_BINS = 5
"""For accuracy, where there are more levels than that."""


@dataclass(frozen=True, eq=False)
class Weights(Section):
    """Beside each weight and contrast, `averaging` is that of plain averaging with lapses, fitted
    to the same outcomes. Robust averaging is the excess over it."""

    measures = (
        "accuracy",
        "excess_by_rank",
        "excess_by_bin",
        "contrast_by_order",
        "contrast_by_place",
    )
    accuracy: pd.DataFrame | None = field(default=None, kw_only=True)
    weights: pd.DataFrame
    contrasts: pd.DataFrame
    summary: pd.DataFrame

    @property
    def overview(self) -> pd.DataFrame:
        return self.summary

    @property
    def unused(self) -> dict[tuple[str, str], int]:
        overall = self.contrasts[self.contrasts.sd.isna()].drop_duplicates("by")
        counts = dict(zip(overall.by, overall.left_out.astype(int), strict=True))
        far = counts["rank"]  # which has a use for every trial but these
        unused = {
            ("weights", "a setting over a quarter turn from the mean"): far,
            ("weights by bin", "an item beyond bin_span"): counts.get("bin", far) - far,
        }
        return {why: count for why, count in unused.items() if count}


@dataclass(frozen=True)
class WeightAnalysis(Analysis[Weights]):
    person_by_person = True
    offsets: Callable[[Trials], np.ndarray]
    """As `Task.offsets` gives."""
    unit: float
    """The usual size of an offset."""
    groupings: Sequence[Grouping]
    regression: Regression
    level_step: float = 0
    """Accuracy is counted in bins of the level that are this wide, or else at each level."""

    def of(self, trials: Trials, outcomes: Outcomes) -> Weights:
        sd = np.full(len(trials), np.nan) if trials.sds is None else trials.sds.mean(axis=1)
        targets = self.regression.targets(trials.level, outcomes)
        weights, contrasts = self._profiles(trials, sd, targets)
        summary, by_condition = {}, None
        if self.regression.has_accuracy:
            summary["accuracy"] = accuracy(trials.level, outcomes.values)
            by_condition = self._accuracy(trials.level, sd, outcomes.values)
        for row in contrasts[contrasts.sd.isna()].itertuples():
            summary[f"contrast_by_{row.by}"] = row.contrast
            summary[f"averaging_by_{row.by}"] = row.averaging
            summary[f"excess_by_{row.by}"] = row.contrast - row.averaging
        summary["noise_added"] = self.regression.adds_noise(outcomes)
        return Weights(weights, contrasts, pd.DataFrame([summary]), accuracy=by_condition)

    def of_group(self, trials: Trials, outcomes: Outcomes, people: dict[str, Weights]) -> Weights:
        """The mean over people, with its standard error."""
        own = Weights.stack(people, "participant")
        summary = own.summary.drop(columns="participant").mean().to_frame().T
        return Weights(
            _mean_over_people(own.weights, ["by", "position", "center"], "weight"),
            _mean_over_people(own.contrasts, ["by", "sd"], "contrast"),
            summary.astype({"noise_added": bool}),
            accuracy=None
            if own.accuracy is None
            else _mean_over_people(own.accuracy, ["mean", "sd"], "accuracy"),
        )

    def measures(self) -> dict[str, Measure]:
        """Lapses alone bend a profile by rank or bin, so there only the excess means anything."""
        return {
            f"{'contrast' if own.relative else 'excess'}_by_{own.name}": Measure(
                partial(self._contrast, own), 0
            )
            for own in self.groupings
            if own.sides.min() < 0 < own.sides.max()
        }

    def _contrast(self, grouping: Grouping, trials: Trials, outcomes: Outcomes) -> float:
        offsets, targets = self.offsets(trials), self.regression.targets(trials.level, outcomes)
        rows = grouping.usable(offsets) & np.isfinite(targets)
        predictors = _against_the_other(grouping.predictors(offsets, trials))[rows]

        def contrast(y: np.ndarray) -> float:
            profile = self._profile(predictors, y[rows], offsets[rows])
            return profile.contrast(grouping.sides, grouping.relative)[0]

        return contrast(targets) - (
            0 if grouping.relative else contrast(self._plain(offsets, targets))
        )

    def _profile(self, predictors: np.ndarray, targets: np.ndarray, offsets: np.ndarray) -> Profile:
        return self.regression.profile(
            predictors / self.unit, targets, *self._sizes_and_means(offsets)
        ).per(self.unit)

    def _plain(self, offsets: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """What is expected of plain averaging with lapses, fitted to these targets."""
        known, plain = np.isfinite(targets), targets.copy()
        sizes, mean = self._sizes_and_means(offsets[known])
        plain[known] = self.regression.plain(
            np.c_[mean, set_size_terms(sizes, mean)].T, targets[known]
        )
        return plain

    def _sizes_and_means(self, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A number for each trial's set size or pair of them, and its evidence in units."""
        counts = np.isfinite(offsets).sum(axis=2)
        sizes = counts @ (offsets.shape[2] + 1) ** np.arange(counts.shape[1])
        return sizes, _against_the_other(np.nansum(offsets, axis=2) / counts) / self.unit

    def _profiles(
        self, trials: Trials, sd: np.ndarray, targets: np.ndarray
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The weights over all trials, and the contrasts over all and for each SD."""
        offsets, known = self.offsets(trials), np.isfinite(targets)
        plain = self._plain(offsets, targets)
        subsets = {np.nan: np.ones(len(sd), bool)} | {
            s: sd == s for s in np.unique(sd) if np.ptp(sd) > 0
        }
        weights, contrasts = [], []
        for grouping in self.groupings:
            predictors = _against_the_other(grouping.predictors(offsets, trials))
            usable, contrast = grouping.usable(offsets) & known, (grouping.sides, grouping.relative)
            for spread, subset in subsets.items():
                rows = subset & usable
                own, averaging = (
                    self._profile(predictors[rows], y[rows], offsets[rows])
                    for y in (targets, plain)
                )
                values = *own.contrast(*contrast), averaging.contrast(*contrast)[0]
                contrasts.append(
                    (grouping.name, spread, *values, rows.sum(), (subset & ~usable).sum())
                )
                if np.isnan(spread):
                    table = {"by": grouping.name, "position": np.arange(len(own.weights)) + 1}
                    table |= {"center": grouping.centers, "weight": own.weights, "se": own.errors}
                    table |= {"averaging": averaging.weights, "trials": rows.sum()}
                    weights.append(
                        pd.DataFrame(table | {"relative": own.relative} | grouping.details)
                    )
        columns = ["by", "sd", "contrast", "se", "averaging", "trials", "left_out"]
        return pd.concat(weights, ignore_index=True), pd.DataFrame(contrasts, columns=columns)

    def _accuracy(self, level: np.ndarray, sd: np.ndarray, outcome: np.ndarray) -> pd.DataFrame:
        right, distance, step = (
            np.where(level > 0, outcome, 1 - outcome),
            abs(level),
            self.level_step,
        )
        if step:
            distance = (np.minimum(distance // step, LEVEL_BINS - 1) + 0.5) * step
        table = pd.DataFrame({"mean": distance.round(9), "sd": sd, "accuracy": right})
        grouped = table[level != 0].groupby(["mean", "sd"], as_index=False, dropna=False).accuracy
        return grouped.agg(accuracy="mean", se="sem", trials="size")


def level_step(level: np.ndarray) -> float:
    """A width for bins of these levels' sizes, or 0 if they are few enough to need none."""
    if len(np.unique(abs(level).round(9))) <= MOST_LEVELS:
        return 0
    return float(f"{np.quantile(abs(level), 0.95) / LEVEL_BINS:.2g}")


def _against_the_other(each: np.ndarray) -> np.ndarray:
    """The first ensemble's, minus the second's if there is one."""
    return each[:, 0] - each[:, 1:].sum(axis=1)


def _mean_over_people(table: pd.DataFrame, keys: list[str], value: str) -> pd.DataFrame:
    """`people` counts those who have the value: too few trials leave a person without weights."""
    table = table.drop(columns="participant")
    if "averaging" in table:
        table = table.assign(averaging=table.averaging.where(table[value].notna()))
    groups = table.groupby(keys, sort=False, dropna=False)
    counts = list(table.columns.intersection(["trials", "left_out"]))
    means = groups.mean().assign(
        se=groups[value].sem().fillna(groups["se"].first()), people=groups[value].count()
    )
    means[counts] = groups[counts].sum()
    return means.reset_index()
