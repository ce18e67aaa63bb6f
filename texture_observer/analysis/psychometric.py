"""The psychometric model: P = λ/2 + (1 − λ)·Φ(b0 + b1·level + b2·count ratio)."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

from ..errors import InputError
from .cells import Cells
from .estimate import Estimate, Interval
from .likelihood import log_likelihood
from .regression import regress, regression_model
from .steps import step_estimate

RESAMPLES = 1000
CHUNK_CELLS = 2**16
POORLY_DETERMINED = "poorly determined"

Counts = tuple[np.ndarray, np.ndarray]


def fit_psychometric(
    level: ArrayLike,
    outcome: ArrayLike,
    count_ratio: ArrayLike = 0,
    *,
    clusters: np.ndarray | None = None,
    decision: np.ndarray | None = None,
    lapse: float | None = None,
    seed: int = 0,
    resamples: int = RESAMPLES,
) -> Estimate:
    """Fit trials whose `outcome` is a choice (1 for left, first or above) or its probability.

    The bootstrap resamples `clusters` (people, or displays) if they are given, and otherwise
    simulates from the fit. A `lapse` of None is fitted. With `decision` values, a step is located
    by their zero crossing.
    """
    level, outcome, count_ratio = np.broadcast_arrays(
        *(np.asarray(x, float) for x in (level, outcome, count_ratio))
    )
    if not (
        level.size and np.isfinite(level + count_ratio).all() and (abs(outcome - 0.5) <= 0.5).all()
    ):
        raise InputError("a curve needs trials with finite levels, and outcomes from 0 to 1.")
    if lapse is not None and not 0 <= lapse < 1:
        raise InputError(f"the lapse rate must be at least 0 and below 1, not {lapse:g}.")
    cells = Cells.count(level, count_ratio, outcome)
    predictors = [cells.level, np.ones_like(cells.level), cells.count_ratio]
    predictors = np.array(predictors[: 3 if np.ptp(cells.count_ratio) else 2])
    if np.ptp(outcome) == 0:
        return Estimate("none", notes=("no PSE: the answer never changes",))
    if np.linalg.matrix_rank(predictors, rtol=1e-6) < len(predictors):
        return Estimate("none", notes=("no PSE: the level doesn't vary apart from the counts",))
    estimate = step_estimate(cells, None if decision is None else cells.mean(decision))
    if estimate is None:
        people = None if clusters is None else cells.by_cluster(clusters, outcome)
        estimate = _fit(cells, predictors, people, lapse, np.random.default_rng(seed), resamples)
    return replace(estimate, notes=(*estimate.notes, *_warnings(estimate, cells)))


def _fit(
    cells: Cells,
    predictors: np.ndarray,
    clusters: Counts | None,
    lapse: float | None,
    rng: np.random.Generator,
    resamples: int,
) -> Estimate:
    k, n = cells.successes, cells.totals
    steepest = 8 / cells.spacing  # beyond this, the tested levels can't tell slopes apart
    fit = regress(predictors, k, n, lapse, steepest=steepest)
    best = fit.parameters[0]
    if best[0] <= 1e-6 / cells.spacing:
        return Estimate("none", notes=("no PSE: the choices don't rise with the level",))
    # A curve that is a step but for lapses would simulate the same data every time.
    unresolved = best[0] > steepest / 2
    source = np.r_[best[:-1] * (steepest / 4 / best[0] if unresolved else 1), best[-1]]
    p = regression_model(predictors)(source[None], np.arange(1))[0][0]

    draws, deviances, step = [], [], max(1, CHUNK_CELLS // len(n))
    for size in np.diff(np.r_[0:resamples:step, resamples]):
        if clusters is None:
            counts = rng.binomial(n.astype(int), p, (size, len(n))), n
        else:
            count = len(clusters[0])
            weights = rng.multinomial(count, np.full(count, 1 / count), size).astype(float)
            counts = weights @ clusters[0], weights @ clusters[1]
        refit = regress(predictors, *counts, lapse, steepest=steepest, start=source)
        draws.append(refit.parameters)
        if clusters is None:
            deviances.append(_deviance(refit.log_likelihood, *counts))

    intervals = _intervals(
        best, np.concatenate(draws), None if clusters is None else len(clusters[0])
    )
    if unresolved:
        del intervals["threshold"]
    deviance = float(_deviance(fit.log_likelihood, k, n)[0])
    worse = float(np.mean(np.concatenate(deviances) >= deviance)) if deviances else np.nan
    notes = (f"{POORLY_DETERMINED}: steeper than the levels can resolve",) if unresolved else ()
    return Estimate("fit", **intervals, deviance=deviance, deviance_p=worse, notes=notes)


def _deviance(fitted: np.ndarray, successes: np.ndarray, totals: np.ndarray) -> np.ndarray:
    return 2 * (log_likelihood(successes / totals, successes, totals) - fitted)


def _intervals(best: np.ndarray, draws: np.ndarray, clusters: int | None) -> dict[str, Interval]:
    """Percentile intervals. Over few clusters they are too narrow, and are widened as t widens z."""
    widening = 1.0
    if clusters and clusters > 1:
        widening = stdtrit(clusters - 1, 0.975) / ndtri(0.975) * np.sqrt(clusters / (clusters - 1))
    theta = np.vstack([best, draws])
    slope = np.maximum(theta[:, 0], 1e-12)
    values = {"pse": -theta[:, 1] / slope, "threshold": 1 / slope, "lapse": theta[:, -1]}
    if len(best) == 4:
        values["shift"] = theta[:, 2] / slope
    intervals = {}
    for name, (value, *others) in values.items():
        low, high = value + widening * (np.quantile(others, [0.025, 0.975]) - value)
        if name != "lapse" and (np.mean(draws[:, 0] <= 0) > 0.025 or clusters == 1):
            low, high = -np.inf, np.inf
        if name in ("lapse", "threshold"):
            low = max(low, 0)
        intervals[name] = Interval(value, min(low, value), max(high, value))
    return intervals


def _warnings(estimate: Estimate, cells: Cells) -> Iterator[str]:
    if estimate.method == "none":
        return
    varied = np.ptp(cells.count_ratio) > 0
    _, low, high = estimate.shift if varied else estimate.pse
    if not high - low <= (1 if varied else np.ptp(cells.level) / 2):
        yield POORLY_DETERMINED + ("" if np.isfinite(high - low) else ": the interval is unbounded")
    for ratio in np.unique(cells.count_ratio):
        tested = cells.level[cells.count_ratio == ratio]
        pse = estimate.pse.value - (estimate.shift.value * ratio if varied else 0)
        if estimate.method == "fit" and not tested.min() <= pse <= tested.max():
            yield "a PSE is outside the tested range"
            break
    if estimate.deviance_p < 0.01:
        yield "the curve fits poorly"
