"""The synthesis of an array."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from .. import limits
from ..errors import InputError
from ..files import as_gray_levels
from ..images import crop_to_multiple
from ..statistics import Pyramid
from .result import Synthesis

STEPS = 60
TOLERANCE = 0.02


def synthesize(
    image: ArrayLike,
    scales: int = 4,
    orientations: int = 4,
    neighborhood: int = 9,
    subset: str = "full",
    *,
    steps: int = STEPS,
    tolerance: float = TOLERANCE,
    size: int = 512,
    seed: int = 0,
    device: str = "cpu",
) -> Synthesis:
    """Make, from noise, an image with the same texture statistics as another.

    Parameters
    ----------
    image : array, (H, W)
        uint8 is 0–255, uint16 is 0–65535, and floats are 0–1.
    scales, orientations, neighborhood, subset
        The statistics to match, as for `texture_statistics`.
    steps : int
        The most that are taken, of 10 evaluations each.
    tolerance : float
        The search stops when no matched family has a larger error.
    size : int
        An image with a longer side is reduced first. It is then cropped to fit the pyramid.
    seed : int
        Of the starting noise.
    device : str
        "cpu" or "cuda".

    Returns
    -------
    Synthesis
        The image, the errors that remain, and whether it converged.

    Examples
    --------
    >>> from skimage.data import gravel
    >>> made = tob.synthesize(gravel()[:64, :64], subset="cov", tolerance=0.05)
    >>> made.image.shape, made.converged
    ((64, 64), True)
    """
    from ..statistics.devices import find_device
    from .scenes import WholeImage
    from .search import Search

    search = Search(Pyramid(scales, orientations, neighborhood), subset, steps, tolerance, seed)
    levels, notes = _prepared(np.asarray(image), size, search.pyramid)
    return search.synthesis([WholeImage(levels, find_device(device))], notes)


def _prepared(pixels: np.ndarray, size: int, pyramid: Pyramid) -> tuple[np.ndarray, list[str]]:
    if pixels.ndim != 2 or not pixels.size:
        raise InputError(f"the image must be gray, with the shape (H, W), not {pixels.shape}.")
    if size < 1:
        raise InputError(f"size must be at least 1, not {size}.")
    picture, notes = Image.fromarray(as_gray_levels(pixels)), []
    picture.thumbnail((size, size), reducing_gap=None)
    if picture.size != pixels.shape[::-1]:
        notes.append(
            f"reduced from {pixels.shape[0]}×{pixels.shape[1]} to {picture.height}×{picture.width}"
        )
    levels, cropped = crop_to_multiple(np.asarray(picture).clip(0, 255), pyramid.multiple)
    limits.check(
        levels.size, limits.SYNTHESIS_PIXELS, "pixels to synthesize", "Use a smaller --size."
    )
    return levels, notes + ([cropped] if cropped else [])
