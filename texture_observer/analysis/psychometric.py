"""The psychometric model: P = λ/2 + (1 − λ)·Φ(b0 + b1·level + b2·count ratio)."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from .bootstrap import Counts, cluster_intervals, deviance_of, quantities, simulated_intervals
from .cells import RESOLUTION, Cells, equal_weights
from .crossings import crossing_estimate, with_limits
from .estimate import Estimate, Interval
from .likelihood import is_noiseless
from .regression import MAX_LAPSE, regress
from .steps import is_step, midpoint_estimate

RESAMPLES = 1000
FEW_TRIALS = 100
MANY_CELLS = 128
"""More come from levels that never repeat, and would slow the bootstrap for nothing."""
CELLS_A_THRESHOLD = 8
POORLY_DETERMINED = "poorly determined"
LAPSE_AT_LIMIT = f"the lapse rate is at its limit of {MAX_LAPSE}"
STEEPEST = 8
"""In slope × the spacing of the levels. Beyond half of it, they can't tell slopes apart."""
NEARLY_A_STEP = 2
"""On the same scale. Beyond it a fit follows the levels' places more than the observer."""


def fit_psychometric(
    level: ArrayLike,
    outcome: ArrayLike,
    count_ratio: ArrayLike = 0,
    *,
    clusters: np.ndarray | None = None,
    equal_clusters: bool = False,
    decision: np.ndarray | None = None,
    alternatives: np.ndarray | None = None,
    lapse: float | None = None,
    seed: int = 0,
    resamples: int = RESAMPLES,
) -> Estimate:
    """Fit a psychometric function, with 95% intervals.

    Parameters
    ----------
    level, outcome, count_ratio
        For each trial. An outcome is a choice (1 for left, first or above) or its probability.
    clusters
        The person or display of each trial. The bootstrap resamples them if they are given, and
        otherwise simulates from the fit.
    equal_clusters
        Whether each cluster counts equally, however many trials it has.
    decision
        An observer's decision values, whose zero crossing locates a step.
    alternatives
        (trials, n): the decision values that other training might have given it.
    lapse
        The lapse rate, which is fitted if None.
    seed, resamples
        Of the bootstrap.

    Returns
    -------
    Estimate
        Its `pse`, `threshold`, `lapse` and `shift`, each as (value, low, high); the `method`; and
        `notes` on anything doubtful.

    Examples
    --------
    >>> level = np.linspace(-1, 1, 9).repeat(200)
    >>> choices = np.random.default_rng(0).normal(level, 0.4) > 0.2  # a simulated person
    >>> print(round(tob.fit_psychometric(level, choices).pse.value, 1))
    0.2
    """
    level, outcome, count_ratio = _vectors(level, outcome, count_ratio)
    if not (
        level.size and np.isfinite(level + count_ratio).all() and (abs(outcome - 0.5) <= 0.5).all()
    ):
        raise InputError("a curve needs trials with finite levels, and outcomes from 0 to 1.")
    if lapse is not None and not 0 <= lapse < 1:
        raise InputError(f"the lapse rate must be at least 0 and below 1, not {lapse:g}.")
    weights = equal_weights(clusters) if equal_clusters and clusters is not None else None
    center, unit = _frame(level)
    cells = Cells.count((level - center) / unit, count_ratio, outcome, weights)
    if np.ptp(outcome) == 0:
        return Estimate("none", notes=("no PSE: the answer never changes",))
    if np.linalg.matrix_rank(predictors := cells.predictors, rtol=1e-6) < len(predictors):
        return Estimate("none", notes=("no PSE: the level doesn't vary apart from the counts",))

    estimate, step = None, is_step(cells, in_line=decision is None)
    if decision is not None and (step or _is_nearly_a_step(cells, outcome)):
        estimate = crossing_estimate(cells, decision, clusters, alternatives)
    if estimate is None and step:
        estimate = midpoint_estimate(cells)
        if decision is not None:
            estimate = with_limits(estimate, cells, decision, clusters, alternatives)
    if estimate is None:
        rough, best = cells, None
        if len(cells.level) > MANY_CELLS:
            best = regress(
                cells.predictors,
                cells.successes,
                cells.totals,
                lapse,
                steepest=STEEPEST / cells.spacing,
            ).parameters
            wanted = CELLS_A_THRESHOLD * best[0, 0] * np.ptp(cells.level)
            rough = Cells.count(
                (level - center) / unit,
                count_ratio,
                outcome,
                weights,
                int(np.clip(wanted, 32, RESOLUTION)),
            )
        counts = None if clusters is None else rough.by_cluster(clusters, outcome)
        estimate = _fit(rough, counts, alternatives, lapse, np.random.default_rng(seed), resamples)
        estimate = estimate if best is None else _moved_to(estimate, best)
    notes = [*estimate.notes, *_warnings(estimate, cells)]
    if lapse is None and estimate.lapse.value > MAX_LAPSE - 1e-6:
        notes.append(LAPSE_AT_LIMIT)
    return replace(estimate.rescaled(center, unit), notes=tuple(notes))


def _vectors(*arrays: ArrayLike) -> tuple[np.ndarray, ...]:
    """A row or a column, as MATLAB has them, is a vector too."""
    try:
        vectors = [np.atleast_1d(np.squeeze(np.asarray(array, float))) for array in arrays]
    except (TypeError, ValueError) as error:
        raise InputError("levels, outcomes and count ratios must be numbers.") from error
    if vectors[0].ndim > 1 or any(v.shape not in (vectors[0].shape, (1,)) for v in vectors[1:]):
        shapes = ", ".join(str(np.shape(array)) for array in arrays)
        raise InputError(
            f"give one level, outcome and count ratio a trial, not the shapes {shapes}."
        )
    return np.broadcast_arrays(*vectors)


def _frame(level: np.ndarray) -> tuple[float, float]:
    """An origin and a unit to fit in, since levels near 4000, say, would look constant."""
    half = np.ptp(level) / 2
    center = 0 if level.min() <= 0 <= level.max() else level.min() + half
    return float(center), 1.0 if not half or 0.01 < half < 100 else float(
        2 ** np.round(np.log2(half))
    )


def _moved_to(estimate: Estimate, best: np.ndarray) -> Estimate:
    """Intervals from pooled levels, moved to the values that the levels themselves give."""
    moved: dict[str, Any] = {}
    for name, (value,) in quantities(best).items():
        if np.isfinite((own := getattr(estimate, name)).value):
            least = 0 if name in ("threshold", "lapse") else -np.inf
            moved[name] = Interval(*np.maximum(np.add(own, value - own.value), least))
    return replace(estimate, **moved)


def _is_nearly_a_step(cells: Cells, outcome: np.ndarray) -> bool:
    if not is_noiseless(outcome):
        return False
    steepest = STEEPEST / cells.spacing
    fit = regress(cells.predictors, cells.successes, cells.totals, 0, steepest=steepest)
    return bool(fit.parameters[0, 0] * cells.spacing > NEARLY_A_STEP)


def _fit(
    cells: Cells,
    clusters: Counts | None,
    alternatives: np.ndarray | None,
    lapse: float | None,
    rng: np.random.Generator,
    resamples: int,
) -> Estimate:
    k, n, predictors = cells.successes, cells.totals, cells.predictors
    steepest = STEEPEST / cells.spacing
    fit = partial(regress, predictors, lapse=lapse, steepest=steepest)
    found = fit(k, n)
    best, score = found.parameters[0], found.log_likelihood[0]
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
    if alternatives is not None:
        successes = n * np.array([cells.mean((np.sign(d) + 1) / 2) for d in alternatives.T])
        for name, others in quantities(refit(successes, n).parameters).items():
            intervals[name] = intervals[name].widened_by(others - intervals[name].value)
        intervals["threshold"] = intervals["threshold"]._replace(
            low=max(intervals["threshold"].low, 0)
        )
    if unresolved:
        intervals = _anywhere_between_levels(intervals, cells)
    notes = (f"{POORLY_DETERMINED}: steeper than the levels can resolve",) if unresolved else ()
    pse, shift, threshold, rate = (
        intervals.get(name, Interval()) for name in ("pse", "shift", "threshold", "lapse")
    )
    return Estimate(
        "fit", pse, shift, threshold, rate, deviance=deviance, deviance_p=worse, notes=notes
    )


def _anywhere_between_levels(intervals: dict[str, Interval], cells: Cells) -> dict[str, Interval]:
    """A curve too steep for the levels has no threshold, and fits as well half a gap away."""
    reach = {"pse": cells.spacing / 2, "shift": cells.spacing / (np.ptp(cells.count_ratio) or 1)}
    widened = {"lapse": intervals["lapse"]}
    for name in reach.keys() & intervals.keys():
        value, low, high = intervals[name]
        widened[name] = Interval(
            value, min(low, value - reach[name]), max(high, value + reach[name])
        )
    return widened


def _warnings(estimate: Estimate, cells: Cells) -> Iterator[str]:
    if estimate.method == "none":
        return
    varied = np.ptp(cells.count_ratio) > 0
    _, low, high = estimate.shift if varied else estimate.pse
    if estimate.method != "fit":
        low, high = estimate.shift_bracket if varied else estimate.pse_bracket
    if not high - low <= (1 if varied else np.ptp(cells.level) / 2):
        unbounded = estimate.method == "fit" and not np.isfinite(high - low)
        yield POORLY_DETERMINED + (": the interval is unbounded" if unbounded else "")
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
