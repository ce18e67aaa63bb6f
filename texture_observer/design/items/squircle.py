"""Shapes from a square to a circle, in colors of equal luminance."""

import math
from typing import Literal

import numpy as np
from pydantic import Field, PositiveFloat

from ..feature import Feature, Linear
from . import shapes
from .base import Extent, Item, Paint, Patch

LUMINANCES = np.array([0.30, 0.59, 0.11])
"""Of the red, green and blue lights."""


class Squircle(Item):
    """|x|^S + |y|^S = r^S turned 45°, where S − 1 is the value. `extra` is blue to red."""

    kind: Literal["squircle"]
    area: PositiveFloat
    luminance: float = Field(default=0.09, gt=0, le=LUMINANCES[2])

    @property
    def quantity(self) -> str:
        return "shape"

    @property
    def attribute(self) -> str:
        return "color"

    @property
    def channels(self) -> int:
        return 3

    def extent(self, value: float) -> Extent:
        diagonal = math.sqrt(2 * self.area)
        return diagonal, diagonal

    def check_feature(self, feature: Feature) -> None:
        if feature != Linear(0, 1):
            raise ValueError("squircles need range = [0, 1].")

    def paint(self, patch: Patch, value: float, extra: float) -> Paint:
        power, diameter = 1 + value, 2 * math.sqrt(self.area / math.pi) * patch.scale
        radius = shapes.equal_area_radius(diameter, power)
        coverage = shapes.superellipse(*shapes.rotated(patch.x, patch.y, 45), radius, radius, power)
        color = np.array([extra, 0, 1 - extra])
        return coverage, color * self.luminance / (color @ LUMINANCES)
