"""The psychometric model: P = λ/2 + (1 − λ)·Φ(b0 + b1·level + b2·count ratio)."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from .bootstrap import Counts, cluster_intervals, deviance_of, simulated_intervals
from .cells import Cells, equal_weights
from .estimate import Estimate, Interval
from .regression import regress
from .steps import step_estimate

RESAMPLES = 1000
FEW_TRIALS = 100
POORLY_DETERMINED = "poorly determined"


def fit_psychometric(
    level: ArrayLike,
    outcome: ArrayLike,
    count_ratio: ArrayLike = 0,
    *,
    clusters: np.ndarray | None = None,
    equal_clusters: bool = False,
    decision: np.ndarray | None = None,
    lapse: float | None = None,
    seed: int = 0,
    resamples: int = RESAMPLES,
) -> Estimate:
    """Fit trials whose `outcome` is a choice (1 for left, first or above) or its probability.

    The bootstrap resamples `clusters` (people, or displays) if they are given, and otherwise
    simulates from the fit. With `equal_clusters` each counts equally, however many trials it has.
    A `lapse` of None is fitted. With `decision` values, a step is located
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
    weights = equal_weights(clusters) if equal_clusters and clusters is not None else None
    cells = Cells.count(level, count_ratio, outcome, weights)
    predictors = np.array([cells.level, np.ones_like(cells.level), cells.count_ratio])
    predictors = predictors if np.ptp(cells.count_ratio) else predictors[:2]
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
    fit = partial(regress, predictors, lapse=lapse, steepest=steepest)
    (best,), _, (score,) = fit(k, n)
    if best[0] <= 1e-6 / cells.spacing:
        return Estimate("none", notes=("no PSE: the choices don't rise with the level",))
    source, unresolved = best.copy(), best[0] > steepest / 2
    if unresolved:  # a step but for lapses would simulate the same data every time
        gentle = np.clip(fit(k, n, lapse=0).parameters[0, 0], steepest / 1000, steepest / 4)
        source[:-1] *= gentle / best[0]

    deviance, worse = float(deviance_of(score, k, n)), np.nan
    refit = partial(fit, start=source)
    if clusters is None:
        intervals, deviances = simulated_intervals(refit, predictors, source, n, rng, resamples)
        worse = float(np.mean(deviances >= deviance))
    else:
        intervals = cluster_intervals(refit, source, clusters, rng, resamples)
    if not unresolved:
        return Estimate("fit", **intervals, deviance=deviance, deviance_p=worse, notes=())
    # Anywhere between two levels would fit as well.
    reach = {"pse": cells.spacing / 2, "shift": cells.spacing / (np.ptp(cells.count_ratio) or 1)}
    for name in reach.keys() & intervals.keys():
        value, low, high = intervals[name]
        intervals[name] = Interval(
            value, min(low, value - reach[name]), max(high, value + reach[name])
        )
    del intervals["threshold"]
    note = f"{POORLY_DETERMINED}: steeper than the levels can resolve"
    return Estimate("fit", **intervals, deviance=deviance, deviance_p=worse, notes=(note,))


def _warnings(estimate: Estimate, cells: Cells) -> Iterator[str]:
    if estimate.method == "none":
        return
    varied = np.ptp(cells.count_ratio) > 0
    _, low, high = estimate.shift if varied else estimate.pse
    if not high - low <= (1 if varied else np.ptp(cells.level) / 2):
        yield POORLY_DETERMINED + ("" if np.isfinite(high - low) else ": the interval is unbounded")
    elif estimate.method == "midpoint" and cells.totals.sum() < FEW_TRIALS:
        yield f"{POORLY_DETERMINED}: so few trials can form a step by chance"
    for ratio in np.unique(cells.count_ratio):
        tested = cells.level[cells.count_ratio == ratio]
        pse = estimate.pse.value - (estimate.shift.value * ratio if varied else 0)
        if estimate.method == "fit" and not tested.min() <= pse <= tested.max():
            yield "a PSE is outside the tested range"
            break
    if estimate.deviance_p < 0.01:
        yield "the curve fits poorly"
