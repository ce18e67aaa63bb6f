"""The distributions that item values are drawn from."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from ..errors import InputError
from .feature import Feature

EXPERIMENT, TRAINING, MATCHING, RESAMPLING = range(4)
"""Separate random streams, so that no training display is also a tested one."""
TRIES = 100_000
"""An ensemble that fewer than one draw in this many would give counts as impossible."""


def standardized(
    draw: Callable[[int], np.ndarray], n: int, mean: float, sd: float, on: Feature
) -> np.ndarray:
    """n rows from `draw(rows)`, each rescaled to `mean` and `sd`, redrawn until in range."""
    low, high = on.low, on.high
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


@dataclass(frozen=True)
class NormalMixture:
    """Equally likely Normals at `mean` + each of `modes`, each truncated to the feature's range."""

    feature: Feature
    mean: float
    sd: float
    modes: tuple[float, ...]

    @property
    def total_sd(self) -> float:
        """The SD of the whole mixture, before truncation."""
        return float(np.hypot(self.sd, np.std(self.modes)))

    def sample(self, rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
        centers = self.mean + rng.choice(self.modes, shape)
        return centers + self.sd * ndtri(rng.uniform(*self._ends(centers)))

    def density(self, values: np.ndarray) -> np.ndarray:
        total = np.zeros(values.shape)
        for center in self.mean + np.array(self.modes):
            low, high = self._ends(center)
            total += np.exp(-0.5 * ((values - center) / self.sd) ** 2) / (self.sd * (high - low))
        return np.maximum(total / (np.sqrt(2 * np.pi) * len(self.modes)), 1e-290)

    def _ends(self, centers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The untruncated cumulative probability at each end of the range."""
        low, high = self.feature.low, self.feature.high
        return ndtr((low - centers) / self.sd), ndtr((high - centers) / self.sd)
