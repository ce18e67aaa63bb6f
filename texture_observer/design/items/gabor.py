"""Gabors: gratings that fade into the background."""

from typing import Literal

import numpy as np
from pydantic import PositiveFloat

from ...errors import InputError
from ..display import Display
from . import shapes
from .base import Paint, Patch
from .grating import Wave


class Gabor(Wave):
    """The Gaussian envelope has an SD of `sigma`, and is cut off at the diameter `size`."""

    kind: Literal["gabor"]
    sigma: PositiveFloat | None = None
    """A sixth of the size if it is not given, which leaves 1% of the contrast at the edge."""
    show_reference: bool = False

    def check_display(self, display: Display) -> None:
        if not 0 < np.mean(display.background) < 1:
            raise InputError("a Gabor needs a gray background. Set display.background = 0.5.")

    def paint(self, patch: Patch, value: float, extra: float) -> Paint:
        coverage, color = super().paint(patch, value, extra)
        x, y = shapes.rotated(patch.x, patch.y, 0)
        sigma = (self.sigma or self.size / 6) * patch.scale
        return coverage * np.exp(-(x**2 + y**2) / (2 * sigma**2)), color
