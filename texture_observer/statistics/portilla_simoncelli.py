"""The Portilla–Simoncelli statistics as raw covariances, the convention of the MATLAB original.

The symbols are those of docs/models/texture-statistics.md. Every step is differentiable.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn.functional import pad

from . import filters
from .grid import Grid, grid_for, halved, total
from .layout import Pyramid
from .products import DoubledPhase, Magnitude, SummedProducts

Families = dict[str, Tensor]
Parts = tuple[Tensor, ...]
"""What a step finds, each with a first axis that runs over the images."""
PIXELS = (-2, -1)
Scale = tuple[Tensor, Grid]
"""The images' spectra on one grid."""


def measure(images: Tensor, pyramid: Pyramid, subset: str) -> Families:
    """The families of `subset`, for float images (n, H, W) on the 0–255 scale."""
    _, height, width = images.shape
    grids = [
        grid_for(height >> s, width >> s, pyramid, images.dtype, images.device)
        for s in range(pyramid.scales + 1)
    ]
    pixel_statistics, spectrum = _pixel_statistics(images, grids[0])
    spectra = list(accumulate(grids[1:], lambda finer, _: halved(finer), initial=spectrum))
    scales = list(zip(spectra, grids, strict=True))
    families = {"pixelStats": pixel_statistics}
    families |= _lowpass_families(scales, pixel_statistics[:, 1:2], with_lags=subset != "lum")
    return families | _band_families(scales) if subset == "full" else families


def _pixel_statistics(images: Tensor, grid: Grid) -> tuple[Tensor, Tensor]:
    """Also returns the spectra, without the mean, scaled so that power sums to the variance."""

    def step(some: Tensor) -> Parts:
        lowest, highest, mean = some.amin(PIXELS), some.amax(PIXELS), some.mean(PIXELS)
        mean = mean + (mean.clamp(lowest, highest) - mean).detach()  # a uniform image centers to 0
        centered = [strip - mean[:, None, None] for strip in grid.strips(some)]
        blocks = [block * (1 / grid.pixels) for block in grid.spectrum(centered)]
        return mean, lowest, highest, _power_sums(centered), grid.whole(blocks)

    mean, lowest, highest, sums, spectrum = _in_turn(step, images, grid)
    second, third, fourth = sums.T.double() / grid.pixels
    variance = second * grid.pixels / (grid.pixels - 1)
    skew, kurtosis = _skew_kurtosis(variance, third, fourth, variance > 0)
    statistics = torch.stack([mean, variance, skew, kurtosis, lowest, highest], dim=1)
    return statistics.to(images.dtype), spectrum


def _lowpass_families(scales: list[Scale], variance: Tensor, with_lags: bool) -> Families:
    def step(grid: Grid, some: Tensor) -> Parts:
        blocks = list(grid.filtered(some, filters.lowpass))
        moments = _power_sums(grid.image(blocks)) / grid.pixels
        return (moments, grid.autocovariance(blocks)) if with_lags else (moments,)

    each = (_in_turn(partial(step, grid), spectrum, grid) for spectrum, grid in scales)
    moments, *lags = (torch.stack(own, dim=-1) for own in zip(*each, strict=True))
    second, third, fourth = moments.double().unbind(1)
    shapes = _skew_kurtosis(second, third, fourth, second > 1e-6 * variance)
    families = {"pixelLPStats": torch.stack(shapes, dim=2).to(variance.dtype)}
    return families | {"autoCorrReal": lags[0]} if with_lags else families


def _band_families(scales: list[Scale]) -> Families:
    """Entries that the original leaves unused are padded with 0."""
    h_size, h_square = _mean_size_and_square(*scales[0], filters.highpass)
    l_size, _ = _mean_size_and_square(*scales[-1], filters.residual)
    count, last = scales[0][1].pyramid.orientations, len(scales) - 2
    each = [
        _in_turn(partial(_band_sums, grid, s == last), spectrum, grid, count)
        for s, (spectrum, grid) in enumerate(scales[:-1])
    ]
    means, lags, m_m, real_real, real_parent, (*m_p, e_e) = zip(*each, strict=True)
    pixels = h_size.new_tensor([grid.pixels for _, grid in scales])  # of each scale

    def by_scale(sums: Sequence[Tensor], size: int, length: int) -> Tensor:
        """Their means, as (n, size, size, length)."""
        full = [pad(own, (0, size - own.shape[2], 0, size - own.shape[1])) for own in sums]
        blank = [h_size.new_zeros(len(h_size), size, size)] * (length - len(sums))
        return torch.stack([*full, *blank], dim=3) / pixels[:length]

    return {
        "autoCorrMag": torch.stack(lags, dim=3) / pixels[:-1, None] ** 2,
        "magMeans": torch.cat([h_size, *means, l_size], dim=1),
        "cousinMagCorr": by_scale(m_m, count, len(scales)),
        "parentMagCorr": by_scale(m_p, count, len(scales) - 1),
        # The definition's 4·⟨e·e⟩ is this: its grid has four times the pixels of the last scale's.
        "cousinRealCorr": by_scale([*real_real, e_e], 2 * count, len(scales)),
        "parentRealCorr": by_scale(real_parent, 2 * count, len(scales) - 1),
        "varianceHPR": h_square,
    }


def _mean_size_and_square(spectrum: Tensor, grid: Grid, by: filters.Filter) -> list[Tensor]:
    """Of a residual, each as (n, 1)."""

    def step(some: Tensor) -> Parts:
        strips = list(grid.image(grid.filtered(some, by)))
        sizes = total(strip.abs().sum(PIXELS) for strip in strips)
        return sizes, total((strip * strip).sum(PIXELS) for strip in strips)

    return [sums[:, None] / grid.pixels for sums in _in_turn(step, spectrum, grid)]


def _band_sums(grid: Grid, is_last: bool, spectrum: Tensor) -> Parts:
    """The mean magnitudes; and sums of m's lags, of m·m, of Re b·Re b, and two with the parents."""
    real = list(grid.image(grid.filtered(spectrum, filters.band_real)))  # strips of (k, n, y, x)
    real_real = _products(real, real)
    imaginary = grid.image(grid.filtered(spectrum, filters.band_imaginary))
    m = [Magnitude.apply(re, im) for re, im in zip(real, imaginary, strict=True)]
    means = total(strip.sum(PIXELS, keepdim=True) for strip in m) / grid.pixels
    m = [strip.sub_(means) for strip in m]
    m_m, lags = _products(m, m), grid.autocovariance(grid.spectrum(m))
    if is_last:
        parents = _with_residual(spectrum, real, grid)
    else:
        parents = _with_parents(spectrum, real, m, grid)
    return means.flatten(1).T, lags.movedim(0, -1), m_m, real_real, *parents


def _with_parents(
    spectrum: Tensor, real: Sequence[Tensor], m: Sequence[Tensor], grid: Grid
) -> Parts:
    """Σ Re b·(Re q, Im q), and Σ m·|p|."""
    p_re = grid.image(grid.filtered(spectrum, filters.band_real, octave=2))
    p_im = grid.image(grid.filtered(spectrum, filters.band_imaginary, octave=2))
    real_q, m_p = [], []
    for re, im, real_strip, m_strip in zip(p_re, p_im, real, m, strict=True):
        *q, magnitude = DoubledPhase.apply(re, im)
        real_q.append(torch.cat([SummedProducts.apply(real_strip, part) for part in q], dim=2))
        m_p.append(SummedProducts.apply(m_strip, magnitude))
    return total(real_q), total(m_p)


def _with_residual(spectrum: Tensor, real: Sequence[Tensor], grid: Grid) -> Parts:
    """Σ Re b·e, and Σ e·e. The residual stands in for the coarsest band's parent."""
    up = grid.whole(list(grid.image(grid.filtered(spectrum, filters.residual, octave=2))))
    moved = [up, up.roll(1, -1), up.roll(-1, -1), up.roll(1, -2), up.roll(-1, -2)]
    e = grid.strips(torch.stack(moved))
    return _products(real, e), _products(e, e)


def _in_turn(step: Callable[[Tensor], Parts], stack: Tensor, grid: Grid, bands: int = 1) -> Parts:
    """Do a step on as many images at a time as the cache holds, if each becomes so many bands."""
    if len(stack) <= (size := grid.images_at_once(bands)):
        return step(stack)
    return tuple(map(torch.cat, zip(*map(step, stack.split(size)), strict=True)))


def _products(a: Sequence[Tensor], b: Sequence[Tensor]) -> Tensor:
    return total(map(SummedProducts.apply, a, b))


def _power_sums(strips: Iterable[Tensor]) -> Tensor:
    """Σx², Σx³ and Σx⁴, as (n, 3)."""

    def sums(x: Tensor) -> Tensor:
        square = x * x
        powers = square, square * x, square * square
        return torch.stack([power.sum(PIXELS) for power in powers], dim=1)

    return total(map(sums, strips))


def _skew_kurtosis(variance: Tensor, third: Tensor, fourth: Tensor, defined: Tensor) -> Parts:
    variance = torch.where(defined, variance, 1)  # 0/0 would reach the gradient even if unused
    skew = torch.where(defined, third / variance**1.5, 0)
    return skew, torch.where(defined, fourth / variance**2, 3)
