"""Discs whose colors lie on a circle in CIELAB."""

import math
import warnings
from functools import lru_cache
from typing import Literal

import numpy as np
from pydantic import Field, PositiveFloat

from ...errors import InputError
from ..display import Display, srgb_to_light
from ..feature import Feature
from . import shapes
from .base import Extent, Item, Paint, Patch

PERIOD = 360
STEPS = 3600
IN_GAMUT = 0.01
"""The most, in CIELAB units, that a color may lose on its way to the monitor's three lights."""


class Hue(Item):
    """The value is the hue angle in degrees, at a constant L* and chroma.

    The monitor is taken to have sRGB's primaries and a D65 white.
    """

    kind: Literal["hue"]
    size: PositiveFloat
    lightness: float = Field(default=70, gt=0, lt=100)
    chroma: float = Field(default=35, gt=0, le=150)

    @property
    def quantity(self) -> str:
        return "hue"

    @property
    def channels(self) -> int:
        return 3

    def extent(self, value: float) -> Extent:
        return self.size, self.size

    def check_feature(self, feature: Feature) -> None:
        if not math.isclose(feature.period or 0, PERIOD):
            raise ValueError(f"hues need period = {PERIOD}.")

    def check_display(self, display: Display) -> None:
        if display.gamma is None:
            raise InputError(
                'hues need display.gamma to come out right: "sRGB" for an ordinary monitor, or '
                "the exponent that you measured."
            )
        if _circle(self.lightness, self.chroma) is None:
            fitting = (
                c
                for c in range(math.ceil(self.chroma), 0, -1)
                if _circle(self.lightness, c) is not None
            )
            raise InputError(
                f"some hues at lightness {self.lightness:g} and chroma {self.chroma:g} are out of "
                f"the monitor's gamut. At this lightness, use a chroma of up to {next(fitting, 0)}."
            )

    def paint(self, patch: Patch, value: float, extra: float) -> Paint:
        lights = _circle(self.lightness, self.chroma)
        assert lights is not None
        coverage = shapes.disc(patch.x, patch.y, self.size * patch.scale / 2)
        return coverage, lights[round(value * STEPS / PERIOD) % STEPS]


@lru_cache(maxsize=4)
def _circle(lightness: float, chroma: float) -> np.ndarray | None:
    """The share of each primary's light (hues, 3), or None if the monitor can't show them all."""
    from skimage.color import lab2rgb, rgb2lab

    angles = np.arange(STEPS) * (2 * np.pi / STEPS)
    wanted = np.c_[np.full(STEPS, lightness), chroma * np.cos(angles), chroma * np.sin(angles)]
    with warnings.catch_warnings(action="ignore"):  # it clips, and says so only sometimes
        levels = lab2rgb(wanted)
    return srgb_to_light(levels) if abs(rgb2lab(levels) - wanted).max() < IN_GAMUT else None
