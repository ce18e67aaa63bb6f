"""Accuracy and weighting profiles, for one ensemble against a boundary."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from ..design import Trials
from ..design.task_settings import Ensemble
from ..errors import InputError, unknown
from .profiles import BY_BIN, BY_RANK, Grouping, averaging_with_lapses, weighting_profile
from .protocol import Analysis, Outcomes, accuracy
from .section import Section

LINKS = ("logistic", "probit")
GROUPINGS: dict[str, Grouping] = {"rank": BY_RANK, "bin": BY_BIN}


@dataclass(frozen=True, eq=False)
class Weights(Section):
    """Beside each weight and contrast, `averaging` is that of plain averaging with lapses, fitted
    to the same outcomes. Robust averaging is the excess over it."""

    measures = ("accuracy", *(f"excess_by_{by}" for by in GROUPINGS))

    accuracy: pd.DataFrame
    weights: pd.DataFrame
    contrasts: pd.DataFrame
    summary: pd.DataFrame

    @property
    def overview(self) -> pd.DataFrame:
        return self.summary

    @property
    def unused(self) -> dict[tuple[str, str], int]:
        overall = self.contrasts[self.contrasts.sd.isna()].drop_duplicates("by")
        return {
            (f"weights by {row.by}", GROUPINGS[row.by].unusable): int(row.left_out)
            for row in overall.itertuples()
            if row.left_out
        }


@dataclass(frozen=True)
class WeightAnalysis(Analysis[Weights]):
    person_by_person = True
    options = ("link",)

    ensemble: Ensemble
    link: str = "logistic"

    def __post_init__(self) -> None:
        check_link(self.link)

    def of(self, trials: Trials, outcomes: Outcomes) -> Weights:
        assert trials.values is not None and trials.sds is not None
        offsets, sd = self.ensemble.offsets(trials.values[:, 0]), trials.sds[:, 0]
        noisy = _with_noise(outcomes)
        weights, contrasts = self._profiles(
            offsets, sd, outcomes.values if noisy is None else noisy
        )
        summary = {"accuracy": accuracy(trials.level, outcomes.values)}
        for row in contrasts[contrasts.sd.isna()].itertuples():
            summary[f"contrast_by_{row.by}"] = row.contrast
            summary[f"averaging_by_{row.by}"] = row.averaging
            summary[f"excess_by_{row.by}"] = row.contrast - row.averaging
        summary["noise_added"] = noisy is not None
        by_condition = _accuracy_table(trials.level, sd, outcomes.values)
        return Weights(by_condition, weights, contrasts, pd.DataFrame([summary]))

    def of_group(self, trials: Trials, outcomes: Outcomes, people: dict[str, Weights]) -> Weights:
        """The mean over people, with its standard error."""
        own = Weights.stack(people, "participant")
        return Weights(
            _mean_over_people(own.accuracy, ["mean", "sd"], "accuracy"),
            _mean_over_people(own.weights, ["by", "position", "center"], "weight"),
            _mean_over_people(own.contrasts, ["by", "sd"], "contrast"),
            own.summary.drop(columns="participant")
            .mean()
            .to_frame()
            .T.astype({"noise_added": bool}),
        )

    def _profiles(
        self, offsets: np.ndarray, sd: np.ndarray, outcome: np.ndarray
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The weights over all trials, and the contrasts over all and for each SD."""
        plain = averaging_with_lapses(self.ensemble, offsets, outcome, self.link)
        subsets = {np.nan: sd == sd} | ({s: sd == s for s in np.unique(sd)} if np.ptp(sd) else {})
        weights, contrasts = [], []
        for by, grouping in GROUPINGS.items():
            predictors, usable, centers = grouping.predictors(self.ensemble, offsets)
            for spread, subset in subsets.items():
                rows = subset & usable
                own, averaging = (
                    weighting_profile(predictors[rows], y[rows], self.ensemble.span, self.link)
                    for y in (outcome, plain)
                )
                counts = rows.sum(), (subset & ~usable).sum()
                contrasts.append((by, spread, *own.contrast, averaging.contrast[0], *counts))
                if np.isnan(spread):
                    places = {"by": by, "position": np.arange(len(centers)) + 1, "center": centers}
                    values = {
                        "weight": own.weights,
                        "se": own.errors,
                        "averaging": averaging.weights,
                    }
                    weights.append(pd.DataFrame(places | values | {"trials": rows.sum()}))
        columns = ["by", "sd", "contrast", "se", "averaging", "trials", "left_out"]
        return pd.concat(weights, ignore_index=True), pd.DataFrame(contrasts, columns=columns)


def check_link(link: str) -> None:
    if link not in LINKS:
        raise InputError(unknown("link", link, LINKS))


def _with_noise(outcomes: Outcomes) -> np.ndarray | None:
    """Choices without noise have no finite weights, so an observer's get some, for those alone."""
    if outcomes.decision is None or not np.isin(outcomes.values, (0, 0.5, 1)).all():
        return None
    size = np.sqrt(np.mean(outcomes.decision**2))
    return expit(2 * outcomes.decision / size) if size else None


def _accuracy_table(level: np.ndarray, sd: np.ndarray, outcome: np.ndarray) -> pd.DataFrame:
    right = np.where(level > 0, outcome, 1 - outcome)
    table = pd.DataFrame({"mean": abs(level).round(9), "sd": sd, "accuracy": right})
    grouped = table[level != 0].groupby(["mean", "sd"], as_index=False).accuracy
    return grouped.agg(accuracy="mean", se="sem", trials="size")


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
