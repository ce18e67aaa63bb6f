"""Texture statistics of arrays."""

import numpy as np
from numpy.typing import ArrayLike

from .. import limits
from ..errors import InputError
from ..files import as_gray_levels
from .engine import Engine, batches_for, map_on
from .layout import Pyramid
from .result import TextureStatistics


def texture_statistics(
    images: ArrayLike,
    scales: int = 4,
    orientations: int = 4,
    neighborhood: int = 9,
    subset: str = "full",
    *,
    device: str = "cpu",
    jobs: int | None = None,
) -> TextureStatistics:
    """The Portilla–Simoncelli statistics of gray images (n, H, W), or of one image (H, W).

    uint8 is 0–255, uint16 is 0–65535, and floats are 0–1; the statistics are always on the 0–255
    scale. `subset` is "full", "cov" or "lum". `jobs` defaults to torch's number of threads.

    >>> texture_statistics(np.zeros((256, 256)))["autoCorrMag"].shape
    (1, 9, 9, 4, 4)
    """
    import torch

    pixels = np.asarray(images)
    if pixels.ndim not in (2, 3) or pixels.shape[-1] in (3, 4) or not pixels.size:
        raise InputError(
            f"images must be gray, with the shape (n, H, W) or (H, W), not {pixels.shape}. "
            "Convert color with skimage.color.rgb2gray, or read files with read_image."
        )
    pixels = pixels[None] if pixels.ndim == 2 else pixels
    limits.check(pixels[0].size, limits.IMAGE_PIXELS, "pixels in an image", "Reduce it.")
    pyramid = Pyramid(scales, orientations, neighborhood)
    shapes = pyramid.shapes(subset)
    engine, threads = (
        Engine(pyramid, subset, device),
        torch.get_num_threads() if jobs is None else jobs,
    )
    batches = batches_for(device, range(len(pixels)), pixels[0].size)
    parts = map_on(
        device, lambda b: engine.measure(as_gray_levels(pixels[b[0] : b[-1] + 1])), batches, threads
    )
    return TextureStatistics(np.concatenate(list(parts), dtype=np.float64), shapes)
