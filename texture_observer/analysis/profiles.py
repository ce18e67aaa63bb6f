"""Weighting profiles: how much each item counts toward the choice, by a regression."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..design.task_settings import Ensemble
from .likelihood import information
from .regression import regress, regression_model

BINS = 8
TRIALS_PER_WEIGHT = 5
MAX_WEIGHTS = 128


class Grouping(NamedTuple):
    """A way to sort items into predictors."""

    predictors: Callable[[Ensemble, np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]
    """Offsets → the predictors (trials, weights), the usable trials, and each weight's center."""
    unusable: str
    """Why the other trials are not."""


class Profile(NamedTuple):
    """Weights per unit of the feature, NaN where the trials don't determine them."""

    weights: np.ndarray
    covariance: np.ndarray

    @property
    def errors(self) -> np.ndarray:
        return np.sqrt(np.diag(self.covariance))

    @property
    def contrast(self) -> tuple[float, float]:
        """The mean weight of the middle half minus that of the rest, and its standard error."""
        count, known = len(self.weights), np.isfinite(self.weights)
        inlying = (abs(np.arange(count) - (count - 1) / 2) < count / 4)[known]
        if inlying.all() or not inlying.any():
            return np.nan, np.nan
        c = np.where(inlying, 1 / inlying.sum(), -1 / (~inlying).sum())
        return c @ self.weights[known], np.sqrt(abs(c @ self.covariance[known][:, known] @ c))


def _sorted_values(
    ensemble: Ensemble, offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    complete = np.asarray(np.isfinite(offsets).all(axis=1))
    return np.sort(offsets, axis=1), complete, np.arange(offsets.shape[1]) + 1


def _sums_in_bins(
    ensemble: Ensemble, offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    edges = np.linspace(-1, 1, BINS + 1) * (ensemble.bin_span or ensemble.span / 4)
    bins = np.digitize(offsets, edges[1:-1])
    sums = np.array([np.nansum(offsets * (bins == i), axis=1) for i in range(BINS)]).T
    return sums, np.nanmax(abs(offsets), axis=1) <= edges[-1], (edges[:-1] + edges[1:]) / 2


BY_RANK = Grouping(_sorted_values, "fewer items than the largest ensemble")
BY_BIN = Grouping(_sums_in_bins, "an item beyond bin_span")


def weighting_profile(
    predictors: np.ndarray, outcome: np.ndarray, span: float, link: str
) -> Profile:
    """Regress outcomes on predictors (trials, weights), of about `span`, and an intercept."""
    count = predictors.shape[1]
    profile = Profile(np.full(count, np.nan), np.full((count, count), np.nan))
    used = np.count_nonzero(predictors, axis=0) >= TRIALS_PER_WEIGHT
    if len(outcome) < TRIALS_PER_WEIGHT * count or count > MAX_WEIGHTS or not used.any():
        return profile
    x = np.vstack([predictors[:, used].T / span, np.ones(len(outcome))])
    fit = regress(x, outcome, np.ones(1), 0, link)
    p, jacobian = regression_model(x, link)(fit.parameters)
    curvature = information(p, jacobian[:, :-1], 1)[0]
    if -fit.log_likelihood[0] < 1 or np.linalg.cond(curvature) > 1e12:
        return profile  # choices without noise, or collinear ranks: the weights have no maximum
    profile.weights[used] = fit.parameters[0, :-2] / span
    profile.covariance[np.ix_(used, used)] = np.linalg.inv(curvature)[:-1, :-1] / span**2
    return profile


def averaging_with_lapses(
    ensemble: Ensemble, offsets: np.ndarray, outcome: np.ndarray, link: str
) -> np.ndarray:
    """The probabilities of an observer who weights all items alike, fitted to these outcomes."""
    x = np.array([np.nanmean(offsets, axis=1) / ensemble.span, np.ones(len(offsets))])
    (probabilities,), _ = regression_model(x, link)(
        regress(x, outcome, np.ones(1), None, link).parameters
    )
    return probabilities
