"""The Portilla–Simoncelli statistics as raw covariances, the convention of the MATLAB original.

The symbols are those of docs/models/texture-statistics.md.
"""

import math
from collections.abc import Iterator

import torch
from torch import Tensor

from .filters import Filters, filters_for
from .layout import Pyramid
from .transforms import autocovariance, halve, inverse, mean_products, transposed

Families = dict[str, Tensor]
PIXELS = (-2, -1)

CHUNK_PIXELS = {"cpu": 2**17, "cuda": 2**24}
"""Pixels worked on at once: few enough to stay in a CPU's cache, or enough to fill a GPU."""


@torch.inference_mode()
def measure(images: Tensor, pyramid: Pyramid, subset: str) -> Families:
    """The families of `subset`, for float32 images (n, H, W) on the 0–255 scale."""
    n, height, width = images.shape
    out = {name: images.new_zeros(n, *shape) for name, shape in pyramid.shapes(subset).items()}
    spectrum = images.new_empty((n, width // 2 + 1, height), dtype=torch.complex64)
    for rows, part in _chunks(out, height * width):
        spectrum[rows] = transposed(torch.fft.rfft2(_pixel_statistics(images[rows], part)))
    for s in range(pyramid.scales + 1):
        filters = filters_for(height >> s, width >> s, pyramid, images.device)
        for rows, part in _chunks(out, filters.height * filters.width):
            _lowpass_statistics(spectrum[rows], filters, s, part)
            if subset == "full":
                _residual_statistics(spectrum[rows], filters, s, part)
                if s < pyramid.scales:
                    _band_statistics(spectrum[rows], filters, s, part)
        if s < pyramid.scales:
            spectrum = halve(spectrum)
    return out


def _chunks(out: Families, pixels: int) -> Iterator[tuple[slice, Families]]:
    first = out["pixelStats"]
    step = max(1, CHUNK_PIXELS[first.device.type] // pixels)
    for start in range(0, len(first), step):
        rows = slice(start, start + step)
        yield rows, {name: values[rows] for name, values in out.items()}


def _moments(centered: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    square = centered * centered
    second, third = square.mean(PIXELS), (square * centered).mean(PIXELS)
    return second.double(), third.double(), square.mul_(square).mean(PIXELS).double()


def _skew_kurtosis(variance: Tensor, third: Tensor, fourth: Tensor, defined: Tensor) -> Tensor:
    skew = torch.where(defined, third / variance**1.5, 0)
    return torch.stack([skew, torch.where(defined, fourth / variance**2, 3)], dim=1)


def _pixel_statistics(images: Tensor, out: Families) -> Tensor:
    """Fill in the pixel statistics, and return the images minus their means."""
    lowest, highest = images.amin(PIXELS), images.amax(PIXELS)
    mean = images.mean(PIXELS).clamp(lowest, highest)  # so that a uniform image centers to 0
    centered = images - mean[:, None, None]
    second, third, fourth = _moments(centered)
    count = math.prod(images.shape[1:])
    variance = second * count / (count - 1)
    skew, kurtosis = _skew_kurtosis(variance, third, fourth, variance > 0).T
    out["pixelStats"][:] = torch.stack([mean, variance, skew, kurtosis, lowest, highest], dim=1)
    return centered


def _lowpass_statistics(spectrum: Tensor, filters: Filters, s: int, out: Families) -> None:
    second, third, fourth = _moments(inverse(spectrum, filters.lowpass, filters.width))
    defined = second > 1e-6 * out["pixelStats"][:, 1]
    out["pixelLPStats"][:, s] = _skew_kurtosis(second, third, fourth, defined)
    if "autoCorrReal" in out:
        lowpass = transposed(spectrum[:, :-1] * filters.lowpass)
        out["autoCorrReal"][..., s] = autocovariance(lowpass, filters)


def _residual_statistics(spectrum: Tensor, filters: Filters, s: int, out: Families) -> None:
    if s == 0:
        h = inverse(spectrum, filters.highpass, filters.width)
        out["magMeans"][:, 0] = h.abs_().mean(PIXELS)
        out["varianceHPR"][:, 0] = h.mul_(h).mean(PIXELS)
    if s == filters.pyramid.scales:
        residual = inverse(spectrum, filters.residual, filters.width)
        out["magMeans"][:, -1] = residual.abs_().mean(PIXELS)


def _band_statistics(spectrum: Tensor, filters: Filters, s: int, out: Families) -> None:
    count, height, width = filters.pyramid.orientations, filters.height, filters.width
    real, m = spectrum.real.new_empty((2, count, len(spectrum), height, width))
    for k, gain in enumerate(filters.bands):
        re, im = inverse(spectrum, gain, width)
        real[k] = re
        magnitude = im.mul_(im).addcmul_(re, re).sqrt_()
        out["magMeans"][:, 1 + s * count + k] = mean = magnitude.mean(PIXELS)
        torch.sub(magnitude, mean[:, None, None], out=m[k])
        out["autoCorrMag"][..., s, k] = autocovariance(torch.fft.rfft2(m[k]), filters)
    out["autoCorrMag"][..., s, :] /= float(height * width) ** 2
    out["cousinMagCorr"][..., s] = mean_products(m, m)
    out["cousinRealCorr"][:, :count, :count, s] = mean_products(real, real)

    if s + 1 < filters.pyramid.scales:
        for k, gain in enumerate(filters.parents):
            q = inverse(spectrum, gain, width)
            magnitude = _double_phase(q)
            out["parentMagCorr"][:, :, k, s] = mean_products(magnitude[None], m)[:, 0]
            out["parentRealCorr"][:, :count, k::count, s] = mean_products(q, real).mT
    else:
        up = inverse(spectrum, filters.parent_residual, width)
        e = torch.stack([up, up.roll(1, -1), up.roll(-1, -1), up.roll(1, -2), up.roll(-1, -2)])
        out["cousinRealCorr"][:, :5, :5, s + 1] = 4 * mean_products(e, e)
        out["parentRealCorr"][:, :count, :5, s] = mean_products(real, e)


def _double_phase(p: Tensor) -> Tensor:
    """Turn p, as (real, imaginary), into q = −conj(p)²/|p| in place, and return |p|."""
    re, im = p
    square = torch.addcmul(p.new_tensor(1e-30), re, re).addcmul_(im, im)  # no 0/0 where p is 0
    factor = square.rsqrt()
    magnitude = square.mul_(factor)
    factor.mul_(re)
    torch.addcmul(p.new_zeros(()), im, factor, value=2, out=im)
    torch.addcmul(magnitude, re, factor, value=-2, out=re)
    return magnitude
