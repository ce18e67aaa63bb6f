"""The tasks in which one ensemble's mean may lie anywhere in the range."""

from dataclasses import replace
from itertools import product

import numpy as np
from pydantic import Field, NonNegativeFloat

from ..feature import Feature
from .one_ensemble import OneEnsemble, Target


class Estimation(OneEnsemble):
    """`means` are in the items' units. Each trial's is moved at random by up to ±`rove`."""

    rove: NonNegativeFloat = 0

    def check_means(self) -> None:
        self.require_inside("means", np.array(self.roved_means))

    @property
    def roved_means(self) -> tuple[float, float]:
        return min(self.means) - self.rove, max(self.means) + self.rove

    def require_inside(self, what: str, values: np.ndarray) -> None:
        low, high = self.limits
        if not (self.period or low <= values.min() <= values.max() <= high):
            raise ValueError(
                f"the {what} run from {values.min():.4g} to {values.max():.4g}, outside the range "
                f"of {low:g} to {high:g}. Widen the range, or bring the {what} in."
            )

    def room(self, mean: float) -> Feature:
        """Narrow enough that roving can't carry an item out of the range."""
        room = self.feature.around(mean)
        return (
            room
            if self.period
            else replace(room, low=room.low + self.rove, high=room.high - self.rove)
        )


class Probe(Estimation):
    """[probe]: is the mean above or below one item, shown apart? `levels` are mean ⊖ probe."""

    levels: list[float] = Field(min_length=1, max_length=64)

    def check_means(self) -> None:
        super().check_means()
        if self.period and max(map(abs, self.levels)) >= self.period / 2:
            raise ValueError(
                f"'levels' must lie between {-self.period / 2:g} and {self.period / 2:g}."
            )
        probes = self.feature.moved(np.array(self.roved_means)[:, None], -np.array(self.levels))
        self.require_inside("probes", probes)

    @property
    def targets(self) -> list[Target]:
        share = 1 / (len(self.means) * len(self.levels))
        return [Target(mean, level, share) for mean, level in product(self.means, self.levels)]


class Adjustment(Estimation):
    """[adjustment]: set one item to the mean."""

    @property
    def targets(self) -> list[Target]:
        levels = self.feature.difference(np.array(self.means), self.feature.center)
        return [Target(*own, 1 / len(levels)) for own in zip(self.means, levels, strict=True)]
