"""Trials counted into cells of equal level and count ratio."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

RESOLUTION = 512
"""Levels closer than this fraction of their range share a cell, which stands at their mean."""
MAX_CLUSTERS = 1000


@dataclass(frozen=True)
class Cells:
    level: np.ndarray
    count_ratio: np.ndarray
    successes: np.ndarray
    totals: np.ndarray
    index: np.ndarray
    """Each trial's cell. Cells are in order of count ratio, then of level."""
    weights: np.ndarray
    """How much each trial counts."""

    @classmethod
    def count(
        cls,
        level: np.ndarray,
        count_ratio: np.ndarray,
        outcome: np.ndarray,
        weights: np.ndarray | None = None,
        resolution: int = RESOLUTION,
    ) -> Self:
        bins = np.rint((level - level.min()) * (resolution / (np.ptp(level) or 1))).astype(int)
        ratios, ratio_index = np.unique(count_ratio.round(9), return_inverse=True)
        keys, index = np.unique(ratio_index * (resolution + 1) + bins, return_inverse=True)
        weights = np.ones(len(level)) if weights is None else weights
        totals, successes = np.bincount(index, weights), np.bincount(index, weights * outcome)
        levels = (np.bincount(index, weights * level) / totals).round(9) + 0.0
        return cls(levels, ratios[keys // (resolution + 1)], successes, totals, index, weights)

    @property
    def predictors(self) -> np.ndarray:
        """The rows of the psychometric model: the level, 1, and the count ratio if it varies."""
        predictors = np.array([self.level, np.ones_like(self.level), self.count_ratio])
        return predictors if np.ptp(self.count_ratio) else predictors[:2]

    @property
    def spacing(self) -> float:
        """The usual gap between tested levels."""
        gaps = np.diff(np.unique(self.level))
        return float(np.median(gaps[gaps >= np.ptp(self.level) / RESOLUTION / 2]))

    def mean(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.index, self.weights * values) / self.totals

    def by_cluster(
        self, clusters: np.ndarray, outcome: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Successes and totals as (clusters, cells). Very many clusters are merged into fewer."""
        cluster = pd.factorize(clusters)[0] % MAX_CLUSTERS
        shape = cluster.max() + 1, len(self.totals)
        flat, size = np.ravel_multi_index((cluster, self.index), shape), shape[0] * shape[1]
        successes, totals = (np.bincount(flat, self.weights * y, size) for y in (outcome, 1))
        return successes.reshape(shape), totals.reshape(shape)


def equal_weights(people: np.ndarray) -> np.ndarray:
    """Weights for trials, with a mean of 1, under which every person counts equally."""
    person = pd.factorize(people)[0]
    counts = np.bincount(person)
    return counts.mean() / counts[person]
