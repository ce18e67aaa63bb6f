"""Discs and rings."""

from typing import Literal

import numpy as np
from pydantic import NonNegativeFloat

from ...errors import InputError
from ..display import Color, Display, Fraction
from . import shapes
from .base import Item, Paint, Patch


class Disc(Item):
    """The value is the diameter. `extra` is the gray level if random, or seeds the noise."""

    kind: Literal["disc"]
    color: Color = 1.0
    outline: NonNegativeFloat = 0
    fill: Literal["solid", "random", "noise"] = "solid"
    luminances: tuple[Fraction, Fraction] = (0.25, 1.0)

    @property
    def channels(self) -> int:
        return np.size(self.color)

    @property
    def attribute(self) -> str | None:
        return {"random": "luminance", "noise": "noise"}.get(self.fill)

    def as_extra(self, attribute: np.ndarray) -> np.ndarray:
        low, high = self.luminances
        return (attribute - low) / ((high - low) or 1) if self.fill == "random" else attribute

    @property
    def unused(self) -> dict[str, str]:
        owners = {"color": "solid", "luminances": "random"}
        return {
            key: f'it needs items.fill = "{fill}"'
            for key, fill in owners.items()
            if fill != self.fill
        }

    def check_display(self, display: Display) -> None:
        if self.fill == "noise" and not 0 < np.mean(display.background) < 1:
            raise InputError("noise of the background's mean luminance needs a gray background.")

    def paint(self, patch: Patch, value: float, extra: float) -> Paint:
        coverage = shapes.disc(patch.x, patch.y, value * patch.scale / 2)
        if self.outline:
            coverage -= shapes.disc(patch.x, patch.y, (value / 2 - self.outline) * patch.scale)
        if self.fill == "random":
            return coverage, np.interp([extra], (0, 1), self.luminances)
        if self.fill == "noise":
            noise = np.random.default_rng(round(extra * 1e6)).uniform(-1, 1, (*coverage.shape, 1))
            return coverage, patch.background + patch.headroom * noise
        return coverage, np.atleast_1d(self.color)
