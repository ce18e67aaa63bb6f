"""Trials and image files to pixels, and pixels to pooling regions."""

from .pooling import Region, pool, pooling_regions
from .reading import as_gray_levels, crop_to_multiple, decode_image, gray, read_image
from .rendering import Renderer

__all__ = [
    "Region",
    "Renderer",
    "as_gray_levels",
    "crop_to_multiple",
    "decode_image",
    "gray",
    "pool",
    "pooling_regions",
    "read_image",
]
