"""Trials to pixels, and pixels to pooling regions."""

from .pooling import Lens, Region, crop_to_multiple, lenses, pool, pooling_regions
from .rendering import Renderer

__all__ = ["Lens", "Region", "Renderer", "crop_to_multiple", "lenses", "pool", "pooling_regions"]
