"""Trials to pixels, and pixels to pooling regions."""

from .pooling import Region, crop_to_multiple, pool, pooling_regions
from .rendering import Renderer

__all__ = ["Region", "Renderer", "crop_to_multiple", "pool", "pooling_regions"]
