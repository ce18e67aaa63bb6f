"""The Portilla–Simoncelli statistics as raw covariances, the convention of the MATLAB original.

The symbols are those of docs/models/texture-statistics.md. Every step is differentiable.
"""

from collections.abc import Callable, Iterable, Sequence

import torch
from torch import Tensor

from . import filters
from .grid import Grid, grid_for, halved, total
from .layout import Pyramid
from .products import DoubledPhase, Magnitude, SummedProducts

Families = dict[str, Tensor]
Parts = tuple[Tensor, ...]
"""What a step finds, each with a first axis that runs over the images."""
PIXELS = (-2, -1)
SHIFTS = 5
"""The residual as it is, and moved a pixel each way."""


def measure(images: Tensor, pyramid: Pyramid, subset: str) -> Families:
    """The families of `subset`, for float images (n, H, W) on the 0–255 scale."""
    n, height, width = images.shape
    out = {name: images.new_zeros(n, *shape) for name, shape in pyramid.shapes(subset).items()}
    grids = [
        grid_for(height >> s, width >> s, pyramid, images.dtype, images.device)
        for s in range(pyramid.scales + 1)
    ]
    spectrum = _pixel_statistics(images, grids[0], out)
    moments = []
    for s, grid in enumerate(grids):
        spectrum = halved(spectrum) if s else spectrum
        moments.append(_lowpass_statistics(spectrum, grid, s, out))
        if subset == "full":
            _residual_statistics(spectrum, grid, s, out)
            if s < pyramid.scales:
                _band_statistics(spectrum, grid, s, out)
    second, third, fourth = torch.stack(moments, dim=1).double().unbind(2)
    defined = second > 1e-6 * out["pixelStats"][:, 1:2]
    out["pixelLPStats"][:] = _skew_kurtosis(second, third, fourth, defined)
    return out


def _pixel_statistics(images: Tensor, grid: Grid, out: Families) -> Tensor:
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
    skew, kurtosis = _skew_kurtosis(variance, third, fourth, variance > 0).T
    out["pixelStats"][:] = torch.stack([mean, variance, skew, kurtosis, lowest, highest], dim=1)
    return spectrum


def _lowpass_statistics(spectrum: Tensor, grid: Grid, s: int, out: Families) -> Tensor:
    """Also returns the second, third and fourth moments, as (n, 3)."""

    def step(some: Tensor) -> Parts:
        blocks = list(grid.filtered(some, filters.lowpass))
        sums = _power_sums(grid.image(blocks))
        return (sums, grid.autocovariance(blocks)) if "autoCorrReal" in out else (sums,)

    sums, *lags = _in_turn(step, spectrum, grid)
    if lags:
        out["autoCorrReal"][..., s] = lags[0]
    return sums / grid.pixels


def _residual_statistics(spectrum: Tensor, grid: Grid, s: int, out: Families) -> None:
    def mean_size_and_square(by: filters.Filter) -> list[Tensor]:
        def step(some: Tensor) -> Parts:
            strips = list(grid.image(grid.filtered(some, by)))
            sizes = total(strip.abs().sum(PIXELS) for strip in strips)
            return sizes, total((strip * strip).sum(PIXELS) for strip in strips)

        return [sums / grid.pixels for sums in _in_turn(step, spectrum, grid)]

    if s == 0:
        out["magMeans"][:, 0], out["varianceHPR"][:, 0] = mean_size_and_square(filters.highpass)
    if s == grid.pyramid.scales:
        out["magMeans"][:, -1], _ = mean_size_and_square(filters.residual)


def _band_statistics(spectrum: Tensor, grid: Grid, s: int, out: Families) -> None:
    count, is_last = grid.pyramid.orientations, s + 1 == grid.pyramid.scales

    def step(some: Tensor) -> Parts:
        real = list(grid.image(grid.filtered(some, filters.band_real)))  # strips of (k, n, y, x)
        real_real = _products(real, real)
        imaginary = grid.image(grid.filtered(some, filters.band_imaginary))
        m = [Magnitude.apply(re, im) for re, im in zip(real, imaginary, strict=True)]
        means = total(strip.sum(PIXELS, keepdim=True) for strip in m) / grid.pixels
        m = [strip.sub_(means) for strip in m]
        m_m, lags = _products(m, m), grid.autocovariance(grid.spectrum(m))
        parents = (
            _with_residual(some, real, grid) if is_last else _with_parents(some, real, m, grid)
        )
        return means.flatten(1).T, lags.movedim(0, -1), m_m, real_real, *parents

    means, *sums = _in_turn(step, spectrum, grid, count)
    lags, m_m, real_real, real_parent, other = (own / grid.pixels for own in sums)
    out["magMeans"][:, 1 + s * count : 1 + (s + 1) * count] = means
    out["autoCorrMag"][..., s, :] = lags / grid.pixels
    out["cousinMagCorr"][..., s] = m_m
    out["cousinRealCorr"][:, :count, :count, s] = real_real
    out["parentRealCorr"][:, :count, : real_parent.shape[2], s] = real_parent
    if is_last:
        out["cousinRealCorr"][:, :SHIFTS, :SHIFTS, s + 1] = 4 * other
    else:
        out["parentMagCorr"][..., s] = other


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


def _skew_kurtosis(variance: Tensor, third: Tensor, fourth: Tensor, defined: Tensor) -> Tensor:
    variance = torch.where(defined, variance, 1)  # 0/0 would reach the gradient even if unused
    skew = torch.where(defined, third / variance**1.5, 0)
    return torch.stack([skew, torch.where(defined, fourth / variance**2, 3)], dim=-1)
