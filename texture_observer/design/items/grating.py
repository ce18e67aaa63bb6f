"""Gratings round a reference grating."""

import math
from typing import Literal

import numpy as np
from pydantic import PositiveFloat

from ...errors import InputError
from ..display import Fraction
from ..feature import Circular, Feature
from . import shapes
from .base import Extent, Item, Paint, Patch

PERIOD = 180


class Grating(Item):
    """The value is the orientation in degrees clockwise from the reference, `extra` the phase."""

    kind: Literal["grating"]
    size: PositiveFloat
    wavelength: PositiveFloat
    contrast: Fraction = 1
    reference: float | Literal["variable"] = 0

    @property
    def quantity(self) -> str:
        return "orientation"

    def extent(self, value: float) -> Extent:
        return self.size, self.size

    def check_feature(self, feature: Feature) -> None:
        if not (isinstance(feature, Circular) and math.isclose(feature.span, PERIOD)):
            raise ValueError(f"gratings need [ensemble] with period = {PERIOD}.")

    def check_center(self, distance: float) -> None:
        if distance < self.size:
            raise InputError("layout: a grating would overlap the reference at the center.")

    def draw_references(self, rng: np.random.Generator, trials: int) -> np.ndarray:
        if self.reference == "variable":
            return rng.uniform(0, PERIOD, trials)
        return np.full(trials, self.reference)

    def with_reference(self, rows: np.ndarray, reference: float, center: Extent) -> np.ndarray:
        rows = np.vstack([rows, [0, *center, 0]])
        rows[:, 0] += reference
        return rows

    def paint(self, patch: Patch, value: float, extra: float) -> Paint:
        across, _ = shapes.rotated(patch.x, patch.y, value)
        wave = np.cos(2 * math.pi * (across / (self.wavelength * patch.scale) + extra))
        color = patch.background + self.contrast * patch.headroom * wave[..., None]
        return shapes.disc(patch.x, patch.y, self.size * patch.scale / 2), color
