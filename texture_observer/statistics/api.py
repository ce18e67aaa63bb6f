"""Texture statistics of arrays and tensors."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from .. import limits
from ..errors import InputError
from ..files import as_gray_levels
from .engine import Engine, batches_for, map_on
from .layout import Pyramid
from .result import TextureStatistics

if TYPE_CHECKING:
    from torch import Tensor


def texture_statistics(
    images: "ArrayLike | Tensor",
    scales: int = 4,
    orientations: int = 4,
    neighborhood: int = 9,
    subset: str = "full",
    *,
    device: str | None = None,
    jobs: int | None = None,
) -> TextureStatistics:
    """Measure the Portilla–Simoncelli statistics of gray images.

    Parameters
    ----------
    images : array or torch.Tensor, (n, H, W) or (H, W)
        uint8 is 0–255, uint16 is 0–65535, and floats are 0–1. The statistics are always on the
        0–255 scale. H and W must be multiples of 2^(scales + 1).
    scales, orientations : int
        Of the steerable pyramid.
    neighborhood : int
        The width of the autocovariances, which is odd.
    subset : {"full", "cov", "lum"}
        Which of Cain & Cain's sets to measure.
    device : str, optional
        "cpu" or "cuda". By default a tensor's own, and else the CPU.
    jobs : int, optional
        The cores to spread images over. By default, torch's number of threads.

    Returns
    -------
    TextureStatistics
        Of NumPy arrays. From a tensor it has tensors instead, on the same device and with first
        derivatives. They are float64 if the images are, and else float32.

    Examples
    --------
    >>> tob.texture_statistics(np.zeros((256, 256)))["autoCorrMag"].shape
    (1, 9, 9, 4, 4)
    >>> import torch
    >>> image = torch.rand(64, 64, requires_grad=True)
    >>> tob.texture_statistics(image)["magMeans"].sum().backward()
    >>> image.grad.shape
    torch.Size([64, 64])
    """
    import torch

    pixels = images if isinstance(images, torch.Tensor) else np.asarray(images)
    _check_shape(tuple(pixels.shape))
    pixels = pixels[None] if pixels.ndim == 2 else pixels
    pyramid = Pyramid(scales, orientations, neighborhood)
    shapes, engine = pyramid.shapes(subset), Engine(pyramid, subset, device or str(pixels.device))
    with_gradients = torch.is_grad_enabled()

    def measure(batch: Sequence[int]) -> "np.ndarray | Tensor":
        some = pixels[batch[0] : batch[-1] + 1]
        if isinstance(some, np.ndarray):
            return engine.measure(as_gray_levels(some))
        with torch.set_grad_enabled(with_gradients):  # each thread has a mode of its own
            return engine.entries(_tensor_levels(some))

    batches = batches_for(engine.device, range(len(pixels)), math.prod(pixels.shape[1:]))
    parts: list = list(
        map_on(engine.device, measure, batches, torch.get_num_threads() if jobs is None else jobs)
    )
    if isinstance(pixels, np.ndarray):
        return TextureStatistics(np.concatenate(parts, dtype=np.float64), shapes)
    return TextureStatistics(torch.cat(parts), shapes)


def _check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) not in (2, 3) or shape[-1] in (3, 4) or 0 in shape:
        raise InputError(
            f"images must be gray, with the shape (n, H, W) or (H, W), not {shape}. "
            "Convert color with skimage.color.rgb2gray, or read files with read_image."
        )
    limits.check(shape[-2] * shape[-1], limits.IMAGE_PIXELS, "pixels in an image", "Reduce it.")


def _tensor_levels(pixels: "Tensor") -> "Tensor":
    """As `as_gray_levels`, and by its rules."""
    import torch

    if not pixels.is_floating_point():
        return torch.from_numpy(as_gray_levels(pixels.cpu().numpy())).to(pixels.device)
    as_gray_levels(np.array([extreme.item() for extreme in pixels.detach().aminmax()]))
    return 255 * pixels.to(torch.promote_types(pixels.dtype, torch.float32)).contiguous()
