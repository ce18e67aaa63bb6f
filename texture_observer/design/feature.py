"""Features: the scale on which items' values are compared. a ⊖ b is `difference(a, b)`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np

from .trials import require

SMALLEST = 1e-12
"""Stands in for 0 under a logarithm."""
Values = np.ndarray | float


@dataclass(frozen=True)
class Feature(ABC):
    """Values from `low` to `high`. The defaults are those of a straight scale."""

    low: float
    high: float

    @abstractmethod
    def difference(self, a: Values, b: Values) -> np.ndarray:
        """How far a lies above b."""

    @property
    def span(self) -> float:
        """The length of the range, on the scale."""
        return self.high - self.low

    @property
    def center(self) -> float:
        return (self.low + self.high) / 2

    @property
    def unit(self) -> float:
        """The difference in which observers' parameters are stated: a quarter of the range."""
        return self.span / 4

    @property
    def period(self) -> float | None:
        return None

    def moved(self, values: Values, by: Values) -> np.ndarray:
        """The values that lie this far above them: the inverse of `difference`."""
        return np.add(values, by)

    def stretch(self, values: Values) -> Values:
        """How much these values change for each unit of the scale."""
        return 1.0

    def near(self, values: np.ndarray, origin: Values) -> np.ndarray:
        """The same values, written so that they can be averaged with the origin."""
        return values

    def around(self, origin: float) -> Self:
        """The range in which values near the origin are drawn."""
        return self

    def mean(self, values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """Of the last axis, which is padded with NaN, wherever in the range the values lie."""
        return weighted_mean(values, weights)

    def origins(self, values: np.ndarray) -> np.ndarray:
        """For each ensemble on the last axis, a point that has its items within half the range."""
        return np.full(values.shape[:-1], self.center)

    def wrapped(self, differences: np.ndarray) -> np.ndarray:
        """The shortest differences that are the same as these."""
        return differences

    def encode(self, values: np.ndarray) -> np.ndarray:
        """Coordinates, on a new last axis, that a linear regression can estimate."""
        return self.difference(values, self.center)[..., None]

    def decode(self, coordinates: np.ndarray) -> np.ndarray:
        return self.moved(self.center, coordinates[..., 0])

    def check(self, values: np.ndarray) -> None:
        """Refuse item values that the feature can't have."""
        self.require_inside(values, "an item")

    def outside(self, values: np.ndarray) -> np.ndarray:
        return (values < self.low - 1e-9) | (values > self.high + 1e-9)

    def require_inside(self, values: np.ndarray, what: str) -> None:
        """Refuse the first trial, on the first axis, that has a value outside the range."""
        if (outside := self.outside(values)).any():
            require(
                ~outside,
                f"{what} is {values[outside][0]:g}, outside the design's range of {self.low:g} to "
                f"{self.high:g}. Give values in its units, or widen the range.",
            )


class Linear(Feature):
    def difference(self, a: Values, b: Values) -> np.ndarray:
        return np.subtract(a, b)


class Size(Feature):
    """Differences are log₂ ratios."""

    def difference(self, a: Values, b: Values) -> np.ndarray:
        return np.log2(np.maximum(a, SMALLEST) / np.maximum(b, SMALLEST))

    @property
    def span(self) -> float:
        return float(np.log2(self.high / self.low)) if self.low else np.inf

    @property
    def center(self) -> float:
        return float(np.sqrt(self.low * self.high)) if self.low else 1.0

    @property
    def unit(self) -> float:
        """A factor of e, whatever the range, so that exp(k·difference / unit) is a k-th power."""
        return 1 / np.log(2)

    def moved(self, values: Values, by: Values) -> np.ndarray:
        return values * np.exp2(by)

    def stretch(self, values: Values) -> Values:
        return values * np.log(2)

    def check(self, values: np.ndarray) -> None:
        require(~(values < 0), "the items are sizes, so none can be below 0.")


class Circular(Feature):
    """`high` is `low` again, and differences go the shorter way round."""

    def difference(self, a: Values, b: Values) -> np.ndarray:
        return self.wrapped(np.subtract(a, b))

    @property
    def period(self) -> float:
        return self.span

    def near(self, values: np.ndarray, origin: Values) -> np.ndarray:
        return origin + self.difference(values, origin)

    def around(self, origin: float) -> Self:
        return type(self)(origin - self.span / 2, origin + self.span / 2)

    def mean(self, values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """The direction of the mean vector."""
        coordinates = np.moveaxis(self.encode(values), -1, 0)
        return self.decode(np.moveaxis(weighted_mean(coordinates, weights), 0, -1))

    def origins(self, values: np.ndarray) -> np.ndarray:
        return self.mean(values)

    def wrapped(self, differences: np.ndarray) -> np.ndarray:
        return differences - self.span * np.rint(differences / self.span)

    def encode(self, values: np.ndarray) -> np.ndarray:
        angles = (2 * np.pi / self.span) * values
        return np.stack([np.sin(angles), np.cos(angles)], axis=-1)

    def decode(self, coordinates: np.ndarray) -> np.ndarray:
        return np.arctan2(coordinates[..., 0], coordinates[..., 1]) * (self.span / (2 * np.pi))

    def outside(self, values: np.ndarray) -> np.ndarray:
        return np.zeros(values.shape, bool)


def weighted_mean(values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Σ w·s / Σ w over the last axis, without the values that are NaN."""
    present = ~np.isnan(values)
    weights = present if weights is None else np.where(present, weights, 0)
    return (np.where(present, values, 0) * weights).sum(axis=-1) / weights.sum(axis=-1)
