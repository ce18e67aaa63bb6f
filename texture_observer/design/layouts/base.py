"""What every layout provides."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from ...files import Settings

Size = tuple[float, float]


class Footprint(NamedTuple):
    """What a layout must know of the items."""

    largest: Size
    smallest: Size
    rounded: bool
    together: bool
    """Whether they are shown at once, and so must not overlap."""


class Layout(Settings):
    @abstractmethod
    def draw(self, rng: np.random.Generator, diameters: np.ndarray, panel: Size) -> np.ndarray:
        """Positions (ensembles, items, 2), for items that fit in circles of these diameters."""

    @abstractmethod
    def check(self, count: int, panel: Size, items: Footprint) -> None:
        """Refuse a layout in which `count` items could overlap or leave the panel."""

    @abstractmethod
    def least_eccentricity(self, count: int, panel: Size, diameter: float) -> float:
        """How near to the panel's center the center of an item can come."""

    def places(self, counts: set[int], panel: Size) -> tuple[np.ndarray, float]:
        """Its fixed positions (n, 2), if it has any, and how far items stray from them."""
        return np.empty((0, 2)), 0
