"""Gratings round a reference grating."""

import math
from typing import Literal

import numpy as np
from pydantic import PositiveFloat

from ...errors import InputError
from ..display import Fraction
from ..feature import Feature
from . import shapes
from .base import Extent, Item, Paint, Patch

PERIOD = 180


class Wave(Item):
    """The value is the orientation in degrees clockwise from the reference, `extra` the phase."""

    size: PositiveFloat
    wavelength: PositiveFloat
    contrast: Fraction = 1
    reference: float | Literal["variable"] = 0
    show_reference: bool = True
    """Whether a task with a boundary draws the reference too, at the center."""

    @property
    def quantity(self) -> str:
        return "orientation"

    @property
    def attribute(self) -> str:
        return "phase"

    def as_extra(self, attribute: np.ndarray) -> np.ndarray:
        return attribute % 1

    def extent(self, value: float) -> Extent:
        return self.size, self.size

    def check_feature(self, feature: Feature) -> None:
        if not math.isclose(feature.period or 0, PERIOD):
            raise ValueError(f"orientations need period = {PERIOD}.")

    def check_task(self, table: str) -> None:
        if self.reference and table != "ensemble":
            raise ValueError("only [ensemble] has a reference. Remove items.reference.")

    def check_center(self, distance: float) -> None:
        if self.show_reference and distance < self.size:
            raise InputError(
                "layout: a grating would overlap the reference at the center. Keep the center "
                "clear, or set items.show_reference = false."
            )

    def draw_references(self, rng: np.random.Generator, trials: int) -> np.ndarray:
        if self.reference == "variable":
            return rng.uniform(0, PERIOD, trials)
        return np.full(trials, self.reference)

    def with_reference(self, rows: np.ndarray, reference: float, center: Extent) -> np.ndarray:
        rows = np.vstack([rows, *[[0, *center, 0]] * self.show_reference])
        rows[:, 0] += reference
        return rows

    def paint(self, patch: Patch, value: float, extra: float) -> Paint:
        across, _ = shapes.rotated(patch.x, patch.y, value)
        wave = np.cos(2 * math.pi * (across / (self.wavelength * patch.scale) + extra))
        color = patch.background + self.contrast * patch.headroom * wave[..., None]
        return shapes.disc(patch.x, patch.y, self.size * patch.scale / 2), color


class Grating(Wave):
    """In a round window with a sharp edge."""

    kind: Literal["grating"]
