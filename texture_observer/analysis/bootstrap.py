"""95% bootstrap intervals for the psychometric model, whose parameters are (b1, b0, [b2,] λ)."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtri, stdtrit

from .estimate import Interval
from .likelihood import Optimum, information, log_likelihood
from .regression import regression_model

CHUNK_CELLS = 2**16
TAILS = (0.025, 0.975)

Counts = tuple[np.ndarray, np.ndarray]
"""Successes and totals."""
Refit = Callable[[np.ndarray, np.ndarray], Optimum]


def deviance_of(fitted: np.ndarray, successes: np.ndarray, totals: np.ndarray) -> np.ndarray:
    return 2 * (log_likelihood(successes / totals, successes, totals) - fitted)


def simulated_intervals(
    refit: Refit,
    predictors: np.ndarray,
    source: np.ndarray,
    totals: np.ndarray,
    rng: np.random.Generator,
    resamples: int,
) -> tuple[dict[str, Interval], np.ndarray]:
    """Intervals from data simulated at the parameters `source`, and those data's deviances.

    Few trials give too steep a fit, and so too narrow a percentile interval. The PSE's and the
    shift's are therefore extended to include the studentized interval.
    """
    (p,), _ = regression_model(predictors)(source[None])
    draws, errors, deviances = [source[None]], [_ratio_errors(predictors, source[None], totals)], []
    for size in _chunk_sizes(resamples, len(totals)):
        successes = rng.binomial(totals.astype(int), p, (size, len(totals)))
        fits = refit(successes, totals)
        draws.append(fits.parameters)
        errors.append(_ratio_errors(predictors, fits.parameters, totals))
        deviances.append(deviance_of(fits.log_likelihood, successes, totals))
    theta = np.concatenate(draws)
    intervals, values = _percentile_intervals(theta), quantities(theta)
    for name, error in zip(("pse", "shift"), np.concatenate(errors).T, strict=False):
        value, low, high = intervals[name]
        ends = value - error[0] * np.quantile((values[name][1:] - value) / error[1:], TAILS)
        intervals[name] = Interval(value, min(low, *ends), max(high, *ends))
    return intervals, np.concatenate(deviances)


def cluster_intervals(
    refit: Refit, best: np.ndarray, clusters: Counts, rng: np.random.Generator, resamples: int
) -> dict[str, Interval]:
    """Percentile intervals from resampling whole clusters, widened for their number as t is."""
    count, cells = clusters[0].shape
    draws = [best[None]]
    for size in _chunk_sizes(resamples, cells):
        weights = rng.multinomial(count, np.full(count, 1 / count), size).astype(float)
        draws.append(refit(weights @ clusters[0], weights @ clusters[1]).parameters)
    widening = np.inf
    if count > 1:
        widening = stdtrit(count - 1, TAILS[1]) / ndtri(TAILS[1]) * np.sqrt(count / (count - 1))
    return _percentile_intervals(np.concatenate(draws), widening)


def _chunk_sizes(resamples: int, cells: int) -> np.ndarray:
    return np.diff([*range(0, resamples, max(1, CHUNK_CELLS // cells)), resamples])


def quantities(theta: np.ndarray) -> dict[str, np.ndarray]:
    slope = np.maximum(theta[:, 0], 1e-12)
    values = {"pse": -theta[:, 1] / slope, "threshold": 1 / slope, "lapse": theta[:, -1]}
    return values | ({"shift": theta[:, 2] / slope} if theta.shape[1] == 4 else {})


def _ratio_errors(predictors: np.ndarray, theta: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Delta-method standard errors of b0/b1 and b2/b1."""
    p, jacobian = regression_model(predictors)(theta)
    ridge = 1e-9 * np.eye(len(predictors))
    c = np.linalg.inv(information(p, jacobian[:, :-1], totals) + ridge)
    slope = np.maximum(theta[:, :1], 1e-12)
    ratios, variances = theta[:, 1:-1] / slope, np.diagonal(c, axis1=1, axis2=2)
    return (
        np.sqrt(abs(variances[:, 1:] - 2 * ratios * c[:, 0, 1:] + ratios**2 * variances[:, :1]))
        / slope
        + 1e-12
    )


def _percentile_intervals(theta: np.ndarray, widening: float = 1) -> dict[str, Interval]:
    """The first row is the estimate. If too many others don't rise, a ratio has no bounds."""
    unbounded = np.mean(theta[1:, 0] <= 0) > TAILS[0] or np.isinf(widening)
    intervals = {}
    for name, values in quantities(theta).items():
        value, low, high = values[0], -np.inf, np.inf
        if not unbounded:
            low, high = value + widening * (np.quantile(values[1:], TAILS) - value)
        if name in ("lapse", "threshold"):
            low, high = max(low, 0), min(high, 1 if name == "lapse" else np.inf)
        intervals[name] = Interval(value, min(low, value), max(high, value))
    return intervals
