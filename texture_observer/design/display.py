"""The display: one panel's size, and how its light becomes the levels in a file."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, PositiveFloat, model_validator

from .. import limits
from ..files import Settings

Fraction = Annotated[float, Field(ge=0, le=1)]
Color = Fraction | tuple[Fraction, Fraction, Fraction]


class Display(Settings):
    """One panel: a hemifield, an interval, or the whole display of a single ensemble.

    With a `gamma`, a design's colors are shares of the monitor's light, and files hold the levels
    that give that light.
    """

    width: PositiveFloat = 640
    height: PositiveFloat = 800
    pixels_per_unit: PositiveFloat = 1
    background: Color = 0.0
    gamma: Annotated[float, Field(ge=0.5, le=4)] | Literal["sRGB"] | None = None

    @model_validator(mode="after")
    def _drawable(self) -> Self:
        pixels = self.width * self.height * self.pixels_per_unit**2
        limits.check(pixels, limits.IMAGE_PIXELS // 2, "pixels in a panel", "Use a smaller one.")
        if min(self.shape) < 1:
            raise ValueError("the panel is less than a pixel wide. Raise pixels_per_unit.")
        return self

    @property
    def shape(self) -> tuple[int, int]:
        """In pixels: the height, and then the width."""
        return round(self.height * self.pixels_per_unit), round(self.width * self.pixels_per_unit)

    @property
    def size(self) -> tuple[float, float]:
        return self.width, self.height

    @property
    def center(self) -> tuple[float, float]:
        return self.width / 2, self.height / 2

    @property
    def background_levels(self) -> np.ndarray:
        """The background in a file, for each of 1 or 3 channels."""
        return np.rint(self.levels(255 * np.atleast_1d(self.background)))

    def light(self, levels: np.ndarray) -> np.ndarray:
        """What the monitor makes of a file's levels. Both are on the 0–255 scale."""
        if self.gamma is None:
            return levels
        share = levels / np.float32(255)
        return 255 * (srgb_to_light(share) if self.gamma == "sRGB" else share**self.gamma)

    def levels(self, light: np.ndarray) -> np.ndarray:
        """The inverse of `light`."""
        if self.gamma is None:
            return light
        share = np.maximum(light, 0) / np.float32(255)
        return 255 * (light_to_srgb(share) if self.gamma == "sRGB" else share ** (1 / self.gamma))


def srgb_to_light(level: np.ndarray) -> np.ndarray:
    """IEC 61966-2-1, from 0 to 1."""
    return np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)


def light_to_srgb(light: np.ndarray) -> np.ndarray:
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
