"""Accuracy and weighting profiles for one ensemble against a boundary."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..design import Trials
from ..design.task_settings import Ensemble
from ..errors import InputError, unknown
from .likelihood import information
from .regression import regress, regression_model

BINS = 8
LINKS = ("logistic", "probit")
TRIALS_PER_WEIGHT = 5
MAX_RANKS = 128


class Profile(NamedTuple):
    """Weights per unit of the feature, NaN where the trials don't determine them."""

    weights: np.ndarray
    covariance: np.ndarray

    @property
    def contrast(self) -> tuple[float, float]:
        """The mean weight of the middle half minus that of the rest, and its standard error."""
        count, known = len(self.weights), np.isfinite(self.weights)
        inlying = (abs(np.arange(count) - (count - 1) / 2) < count / 4)[known]
        if inlying.all() or not inlying.any():
            return np.nan, np.nan
        c = np.where(inlying, 1 / inlying.sum(), -1 / (~inlying).sum())
        return c @ self.weights[known], np.sqrt(abs(c @ self.covariance[known][:, known] @ c))


def bin_edges(task: Ensemble) -> np.ndarray:
    return np.linspace(-1, 1, BINS + 1) * (task.bin_span or task.span / 4)


def weighting_profile(
    task: Ensemble, offsets: np.ndarray, outcome: np.ndarray, by: str, link: str = "logistic"
) -> Profile:
    """Regress outcomes on the sorted values (by "rank"), or on their sum in each "bin"."""
    if by == "rank":
        predictors, rows = np.sort(offsets, axis=1), np.isfinite(offsets).all(axis=1)
    else:
        edges = bin_edges(task)
        bins = np.digitize(offsets, edges[1:-1])
        predictors = np.array([np.nansum(offsets * (bins == i), axis=1) for i in range(BINS)]).T
        rows = np.nanmax(abs(offsets), axis=1) <= edges[-1]
    count, outcome = predictors.shape[1], outcome[rows]
    profile = Profile(np.full(count, np.nan), np.full((count, count), np.nan))
    used = np.count_nonzero(predictors[rows], axis=0) >= TRIALS_PER_WEIGHT
    if len(outcome) < TRIALS_PER_WEIGHT * count or count > MAX_RANKS or not used.any():
        return profile
    x = np.vstack([predictors[rows][:, used].T / task.span, np.ones(len(outcome))])
    fit = regress(x, outcome, np.ones(1), 0, link)
    p, jacobian = regression_model(x, link)(fit.parameters)
    curvature = information(p, jacobian[:, :-1], 1)[0]
    if -fit.log_likelihood[0] < 1 or np.linalg.cond(curvature) > 1e12:
        return profile  # choices without noise, or collinear ranks: the weights have no maximum
    profile.weights[used] = fit.parameters[0, :-2] / task.span
    profile.covariance[np.ix_(used, used)] = np.linalg.inv(curvature)[:-1, :-1] / task.span**2
    return profile


def weighting_tables(
    task: Ensemble, trials: Trials, outcome: np.ndarray, link: str = "logistic"
) -> dict[str, pd.DataFrame]:
    """`accuracy` by mean and SD, `weights` by rank and by bin, and their `contrasts`.

    Beside each weight and contrast, `averaging` is that of plain averaging with lapses, fitted to
    the same outcomes. Robust averaging is the excess over it.
    """
    if link not in LINKS:
        raise InputError(unknown("link", link, LINKS))
    assert trials.values is not None and trials.sds is not None
    offsets, sd = task.offsets(trials.values[:, 0]), trials.sds[:, 0]
    x = np.array([np.nanmean(offsets, axis=1) / task.span, np.ones(len(offsets))])
    plain = regress(x, outcome, np.ones(1), None, link).probabilities[0]
    centers = {
        "rank": np.arange(offsets.shape[1]) + 1,
        "bin": np.convolve(bin_edges(task), [0.5, 0.5], "valid"),
    }
    groups = {np.nan: sd == sd} | ({s: sd == s for s in np.unique(sd)} if np.ptp(sd) else {})
    weights, contrasts = [], []
    for by, center in centers.items():
        for spread, rows in groups.items():
            own, averaging = (
                weighting_profile(task, offsets[rows], y[rows], by, link) for y in (outcome, plain)
            )
            contrasts.append((by, spread, *own.contrast, averaging.contrast[0]))
            if np.isnan(spread):
                columns = {"by": by, "position": np.arange(len(center)) + 1, "center": center}
                errors = np.sqrt(np.diag(own.covariance))
                values = {"weight": own.weights, "se": errors, "averaging": averaging.weights}
                weights.append(pd.DataFrame(columns | values))
    right = np.where(trials.level > 0, outcome, 1 - outcome)
    table = pd.DataFrame({"mean": abs(trials.level).round(9), "sd": sd, "accuracy": right})
    grouped = table[trials.level != 0].groupby(["mean", "sd"], as_index=False).accuracy
    return {
        "accuracy": grouped.agg(accuracy="mean", se="sem", trials="size"),
        "weights": pd.concat(weights),
        "contrasts": pd.DataFrame(contrasts, columns=["by", "sd", "contrast", "se", "averaging"]),
    }
