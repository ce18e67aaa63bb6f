"""Drawing item values with an exact mean and SD, inside bounds."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr, ndtri

from ..errors import InputError
from .tasks import Ensemble

EXPERIMENT, TRAINING, MATCHING = range(3)
"""Separate random streams, so that no training display is also a tested one."""
TRIES = 100_000
"""An ensemble that fewer than one draw in this many would give counts as impossible."""


def standardized(
    draw: Callable[[int], np.ndarray], n: int, mean: float, sd: float, bounds: tuple[float, float]
) -> np.ndarray:
    """n rows from `draw(rows)`, each rescaled to `mean` and `sd`, redrawn until inside `bounds`."""
    low, high = bounds
    count = draw(0).shape[1]
    what = f"{count} items with mean {mean:.4g} and SD {sd:.4g}"
    fix = "Widen the bounds, or change the mean or the SD."
    if count == 1:
        sd = 0
    if not low <= mean <= high or sd**2 * (count - 1) > count * (high - mean) * (mean - low):
        raise InputError(f"{what} can't all lie between {low:g} and {high:g}. {fix}")
    if sd == 0:
        return np.full((n, count), float(mean))
    kept, found, tried = [], 0, 0
    while found < n:
        if tried > TRIES * (found + 3) or (not found and tried * count > 100 * TRIES):
            raise InputError(f"{what} almost never all lie between {low:g} and {high:g}. {fix}")
        raw = draw(min(max(2 * n, tried, 64), 2**20 // count))
        raw -= raw.mean(axis=1, keepdims=True)
        values = mean + raw * (sd / raw.std(axis=1, ddof=1, keepdims=True))
        kept.append(values[(values.min(axis=1) >= low) & (values.max(axis=1) <= high)])
        found, tried = found + len(kept[-1]), tried + len(raw)
    return np.concatenate(kept)[:n]


def condition_values(
    rng: np.random.Generator, task: Ensemble, mean: float, sd: float, n: int
) -> np.ndarray:
    """n ensembles of one condition, from Normals truncated to the feature's range."""
    center = task.boundary + mean

    def draw(rows: int) -> np.ndarray:
        modes = center + rng.choice(task.modes, (rows, task.count))
        low, high = (ndtr((limit - modes) / sd) for limit in task.limits)
        return modes + sd * ndtri(rng.uniform(low, high))

    if not task.standardize:
        return draw(n)
    return standardized(draw, n, center, np.hypot(sd, np.std(task.modes)), task.limits)
