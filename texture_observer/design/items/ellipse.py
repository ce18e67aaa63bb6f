"""Ellipses at random angles."""

from typing import Literal

import numpy as np
from pydantic import Field, NonNegativeFloat

from ..display import Color
from . import shapes
from .base import Item, Paint, Patch


class Ellipse(Item):
    """The value is the long axis, and `extra` the angle, as a fraction of 180°."""

    kind: Literal["ellipse"]
    color: Color = 1.0
    outline: NonNegativeFloat = 0
    aspect: float = Field(default=2, ge=1)

    @property
    def channels(self) -> int:
        return np.size(self.color)

    @property
    def attribute(self) -> str:
        return "angle"

    def as_extra(self, attribute: np.ndarray) -> np.ndarray:
        return attribute / 180 % 1

    def paint(self, patch: Patch, value: float, extra: float) -> Paint:
        across, along = shapes.rotated(patch.x, patch.y, 180 * extra)
        long = value * patch.scale / 2
        short, line = long / self.aspect, self.outline * patch.scale
        coverage = shapes.ellipse(along, across, long, short)
        if line:
            coverage -= shapes.ellipse(along, across, long - line, short - line)
        return coverage, np.atleast_1d(self.color)
