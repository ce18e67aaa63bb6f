"""Choices that rise as a step. They have no slope to fit, and only bracket the PSE."""

import numpy as np
from scipy.special import betainc

from .cells import Cells
from .estimate import Estimate, Interval

STEP = "the choices are a step, so the interval is a bracket"


def step_estimate(cells: Cells, decision: np.ndarray | None) -> Estimate | None:
    """The bracket if the choices are a step, else None. `decision` is each cell's mean value."""
    ratios, types = np.unique(cells.count_ratio, return_inverse=True)
    k, n = cells.successes, cells.totals

    def edges(below: np.ndarray, above: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        low, high = np.full(len(ratios), -np.inf), np.full(len(ratios), np.inf)
        np.maximum.at(low, types[below], cells.level[below])
        np.minimum.at(high, types[above], cells.level[above])
        return low, high

    low, high = edges(k < n - 1e-9, k > 1e-9)
    if (low > high).any():
        return None
    least, most = _shift_range(ratios, low, high)
    if decision is None and least > most + 1e-9:
        return None  # each type is a step by chance, but no one line parts them all
    # A level with both answers narrows the bracket only if it is significantly off one half.
    low, high = edges(
        (k < 1e-9) | (betainc(n - k + 1e-9, k + 1, 0.5) < 0.025),
        (k > n - 1e-9) | (betainc(k + 1e-9, n - k + 1, 0.5) < 0.025),
    )
    if decision is not None:
        own = (types == t for t in range(len(ratios)))
        crossings = np.array([_zero_crossing(cells.level[t], decision[t]) for t in own])
        if np.isfinite(crossings).sum() >= min(2, len(ratios)):
            return _from_crossings(ratios, crossings, low, high)
    return _from_brackets(ratios, low, high)


def _shift_range(ratios: np.ndarray, low: np.ndarray, high: np.ndarray) -> tuple[float, float]:
    """The shifts for which one line, PSE = a − shift·count ratio, passes through every bracket."""
    t, u = np.triu_indices(len(ratios), 1)
    gap = ratios[u] - ratios[t]
    return np.max((low[t] - high[u]) / gap, initial=-np.inf), np.min(
        (high[t] - low[u]) / gap, initial=np.inf
    )


def _zero_crossing(level: np.ndarray, decision: np.ndarray) -> float:
    rises = np.flatnonzero((decision[:-1] <= 0) & (decision[1:] >= 0) & (np.diff(decision) > 0))
    crossings = [np.interp(0, decision[i : i + 2], level[i : i + 2]) for i in rises]
    return float(np.median(crossings)) if crossings else np.nan


def _from_crossings(
    ratios: np.ndarray, crossings: np.ndarray, low: np.ndarray, high: np.ndarray
) -> Estimate:
    """The least-squares line through the crossings, and the extremes that the brackets allow."""
    found = np.isfinite(crossings)
    ends = np.array([np.minimum(low, crossings), np.maximum(high, crossings)])[:, found]

    def combine(weights: np.ndarray) -> Interval:
        used = abs(weights) > 1e-9
        terms = ends[:, used] * weights[used]
        value = round(weights @ crossings[found], 12) + 0.0
        return Interval(value, *np.sort(terms, axis=0).sum(axis=1).round(12))

    notes = (STEP,) if found.all() else (STEP, "a PSE is outside the tested range")
    if len(ratios) == 1:
        return Estimate("zero crossing", combine(np.ones(1)), notes=notes)
    line = np.linalg.pinv(np.c_[np.ones(found.sum()), -ratios[found]])
    return Estimate("zero crossing", combine(line[0]), combine(line[1]), notes=notes)


def _from_brackets(ratios: np.ndarray, low: np.ndarray, high: np.ndarray) -> Estimate:
    def midpoint(least: float, most: float) -> Interval:
        return Interval(
            (least + most) / 2 if np.isfinite([least, most]).all() else np.nan, least, most
        )

    if len(ratios) == 1:
        return Estimate("midpoint", midpoint(low[0], high[0]), notes=(STEP,))
    shift = midpoint(*_shift_range(ratios, low, high))
    if np.isnan(shift.value) or shift.low > shift.high + 1e-9:
        shift = Interval(np.nan, *sorted(shift[1:]))
        return Estimate("midpoint", shift=shift, notes=(STEP,))
    offsets = np.linspace(shift.low, shift.high, 101)[:, None] * ratios
    pse = midpoint((low + offsets).max(axis=1).min(), (high + offsets).min(axis=1).max())
    return Estimate("midpoint", pse, shift, notes=(STEP,))
