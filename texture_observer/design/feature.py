"""Features: the scale on which items' values are compared."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from ..errors import InputError

SMALLEST = 1e-12
"""Stands in for 0 under a logarithm."""


@dataclass(frozen=True)
class Feature(ABC):
    """Values from `low` to `high`."""

    low: float
    high: float

    @property
    def span(self) -> float:
        return self.high - self.low

    @abstractmethod
    def difference(self, a: np.ndarray, b: np.ndarray | float) -> np.ndarray:
        """How far a lies above b."""

    def check(self, values: np.ndarray) -> None:  # noqa: B027
        """Refuse values that the feature can't have."""


class Size(Feature):
    """Differences are log₂ ratios."""

    def difference(self, a: np.ndarray, b: np.ndarray | float) -> np.ndarray:
        return np.log2(np.maximum(a, SMALLEST) / np.maximum(b, SMALLEST))


class Linear(Feature):
    def difference(self, a: np.ndarray, b: np.ndarray | float) -> np.ndarray:
        return a - b

    def check(self, values: np.ndarray) -> None:
        least, most = np.nanmin(values), np.nanmax(values)
        if least < self.low - 1e-9 or most > self.high + 1e-9:
            raise InputError(
                f"item values run from {least:g} to {most:g}, outside the design's range of "
                f"{self.low:g} to {self.high:g}. Give them in its units, or widen the range."
            )


class Circular(Feature):
    """`high` is `low` again, and differences go the shorter way round."""

    def difference(self, a: np.ndarray, b: np.ndarray | float) -> np.ndarray:
        return (a - b) - self.span * np.round((a - b) / self.span)
