"""Colored shapes between a square and a circle."""

import math
from typing import Literal

import numpy as np
from pydantic import PositiveFloat

from ..display import Fraction
from ..feature import Feature, Linear
from . import shapes
from .base import Extent, Item, Paint, Patch


class Superellipse(Item):
    """The value is the shape or the color, from 0 to 1. `extra` sets the other of the two."""

    kind: Literal["superellipse"]
    size: PositiveFloat
    judge: Literal["shape", "color"]
    unjudged: tuple[Fraction, Fraction] = (0.25, 0.75)

    @property
    def quantity(self) -> str:
        return self.judge

    @property
    def attribute(self) -> str:
        return "color" if self.judge == "shape" else "shape"

    def as_extra(self, attribute: np.ndarray) -> np.ndarray:
        low, high = self.unjudged
        return (attribute - low) / ((high - low) or 1)

    @property
    def channels(self) -> int:
        return 3

    def extent(self, value: float) -> Extent:
        """The diagonal of the square that has the area of a disc `size` wide."""
        diagonal = self.size * math.sqrt(math.pi / 2)
        return diagonal, diagonal

    def check_feature(self, feature: Feature) -> None:
        if feature != Linear(0, 1):
            raise ValueError("superellipses need range = [0, 1].")

    def paint(self, patch: Patch, value: float, extra: float) -> Paint:
        other = float(np.interp(extra, (0, 1), self.unjudged))
        shape, hue = (value, other) if self.judge == "shape" else (other, value)
        power = 2 / max(shape, 0.01)
        radius = shapes.equal_area_radius(self.size * patch.scale, power)
        coverage = shapes.superellipse(*shapes.rotated(patch.x, patch.y, 0), radius, radius, power)
        return coverage, np.array([hue, 0, 1 - hue])
