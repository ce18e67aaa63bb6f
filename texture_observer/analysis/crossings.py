"""Locating an observer's step: where its mean decision value crosses zero between two levels."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from .cells import Cells
from .estimate import Bracket, Estimate, Interval
from .steps import STEP, Brackets


def crossing_estimate(
    cells: Cells, decision: np.ndarray, clusters: np.ndarray | None, alternatives: np.ndarray | None
) -> Estimate | None:
    """The least-squares line through each count ratio's crossing. None if too few cross.

    The intervals are by the delta method, over displays and over the `alternatives`' training.
    """
    brackets, means = Brackets.of(cells), cells.mean(decision)
    each = [_crossing(cells.level, means, cells.count_ratio == r) for r in brackets.ratios]
    crossings, gradients = map(np.array, zip(*each, strict=True))
    found = np.isfinite(crossings)
    if found.sum() < min(2, len(found)):
        return None
    ends = np.array([np.minimum(brackets.low, crossings), np.maximum(brackets.high, crossings)])

    def combine(weights: np.ndarray) -> tuple[Interval, Bracket]:
        value, gradient = round(weights @ crossings[found], 12) + 0.0, weights @ gradients[found]
        interval = Interval(value, value, value).widened(
            *_display_error(cells, gradient, decision - means[cells.index], clusters)
        )
        if alternatives is not None:
            moved = np.array([cells.mean(other) - means for other in alternatives.T])
            interval = interval.widened_by(moved @ gradient)
        used = abs(weights) > 1e-9
        extremes = np.sort(ends[:, found][:, used] * weights[used], axis=0).sum(axis=1)
        return Interval(*np.round(interval, 12) + 0.0), Bracket(*extremes.round(12))

    notes = (STEP,) if found.all() else (STEP, "a PSE is outside the tested range")
    if len(found) == 1:
        pse, bracket = combine(np.ones(1))
        return Estimate("zero crossing", pse, pse_bracket=bracket, notes=notes)
    line = np.linalg.pinv(np.c_[np.ones(found.sum()), -brackets.ratios[found]])
    (pse, pse_bracket), (shift, bracket) = map(combine, line)
    return Estimate(
        "zero crossing", pse, shift, pse_bracket=pse_bracket, shift_bracket=bracket, notes=notes
    )


def with_limits(
    estimate: Estimate,
    cells: Cells,
    decision: np.ndarray,
    clusters: np.ndarray | None,
    alternatives: np.ndarray | None,
) -> Estimate:
    """95% limits for a step without crossings: the levels whose mean decision is surely not 0."""
    means = cells.mean(decision)
    groups = pd.Series(np.arange(len(decision)) if clusters is None else clusters).groupby(
        cells.index
    )
    df = np.maximum(groups.nunique().to_numpy() - 1, 1)
    reach = stdtrit(df, 0.975) * np.sqrt(cells.mean((decision - means[cells.index]) ** 2) / df)
    if alternatives is not None:
        moved = np.array([cells.mean(other) - means for other in alternatives.T])
        reach = np.hypot(reach, stdtrit(len(moved) - 1, 0.975) * np.sqrt(np.mean(moved**2, axis=0)))
    sure = Brackets.between(cells, means + reach < 0, means - reach > 0)
    if len(sure.ratios) == 1:
        return replace(estimate, pse=Interval(estimate.pse.value, sure.low[0], sure.high[0]))
    return replace(estimate, shift=Interval(estimate.shift.value, *sorted(sure.shifts)))


def _crossing(level: np.ndarray, mean: np.ndarray, own: np.ndarray) -> tuple[float, np.ndarray]:
    """The median crossing among the cells `own`, and its derivative by each cell's mean."""
    rising = (mean[:-1] <= 0) & (mean[1:] >= 0) & (np.diff(mean) > 0)
    rises, gradient = np.flatnonzero(rising & own[:-1] & own[1:]), np.zeros(len(mean))
    if not len(rises):
        return np.nan, gradient
    middle = rises[(len(rises) - 1) // 2 : len(rises) // 2 + 1]
    run, rise = np.diff(level)[middle], np.diff(mean)[middle]
    gradient[middle] -= run * mean[middle + 1] / rise**2 / len(middle)
    gradient[middle + 1] += run * mean[middle] / rise**2 / len(middle)
    return float(np.mean(level[middle] - mean[middle] * run / rise)), gradient


def _display_error(
    cells: Cells, gradient: np.ndarray, residuals: np.ndarray, clusters: np.ndarray | None
) -> tuple[float, float]:
    """The standard error of gradient @ cell means, over clusters, and its degrees of freedom.

    There is none if a cell that matters has only one cluster.
    """
    rows = np.flatnonzero(abs(gradient[cells.index]) > 1e-9 * abs(gradient).max())
    cell, cluster = cells.index[rows], rows if clusters is None else clusters[rows]
    counts = pd.Series(cluster).groupby(cell).transform("nunique").to_numpy()
    if not len(rows) or counts.min() < 2:
        return np.nan, 1
    pulls = (gradient / cells.totals)[cell] * cells.weights[rows] * residuals[rows]
    pulls = pd.Series(pulls * np.sqrt(counts / (counts - 1)))
    variance = (pulls.groupby(cluster).sum() ** 2).sum()
    # Satterthwaite's df. Cells that share their clusters, as mirrored ones do, add none.
    parts = (pulls.groupby([cell, cluster]).sum() ** 2).groupby(level=0).agg(["sum", "size"])
    df = parts["sum"].sum() ** 2 / ((parts["sum"] ** 2 / (parts["size"] - 1)).sum() or np.inf)
    shared = len(set(cluster)) / parts["size"].sum()
    return float(np.sqrt(variance)), max(df * shared, 1)
