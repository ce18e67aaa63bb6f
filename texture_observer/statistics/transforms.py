"""Fourier transforms and second moments of stacks of images, arranged for speed."""

import math

import torch
from torch import Tensor

from .filters import Filters

TILE = 32


def transposed(source: Tensor, padding: int = 0) -> Tensor:
    """A contiguous transpose of the last two axes, with `padding` columns of zeros added.

    It is copied in tiles, since rows a power of two apart evict each other from a CPU's cache.
    """
    view = source.mT
    tiles = view.split(TILE, -1) if view.shape[-2] % 256 == 0 and view.is_cpu else (view,)
    zeros = source.new_zeros(()).expand(*view.shape[:-1], padding)
    return torch.cat([*tiles, zeros], dim=-1)


def inverse(spectrum: Tensor, gain: Tensor, width: int) -> Tensor:
    """The real images of filtered spectra. Columns beyond the filter's end are not transformed."""
    kept = gain.shape[-2]
    columns = torch.fft.ifft(spectrum.narrow(-2, 0, kept) * gain, norm="forward")
    return torch.fft.irfft(transposed(columns, width // 2 + 1 - kept), n=width, norm="forward")


def halve(spectrum: Tensor) -> Tensor:
    """The central frequencies: the spectrum of the next scale's grid."""
    columns, height = spectrum.shape[-2:]
    kept = spectrum[..., : (columns - 1) // 2 + 1, :]
    return torch.cat([kept[..., : height // 4], kept[..., -(height // 4) :]], dim=-1)


def autocovariance(spectrum: Tensor, filters: Filters) -> Tensor:
    """Σ power·e^(i·lag) as (n, dy, dx), NaN where the grid is too small.

    Unlike the others, this spectrum has the axes (ky, kx). It is overwritten.
    """
    along_y, along_x = filters.lag_waves
    size = filters.pyramid.neighborhood
    power = torch.view_as_real(spectrum).flatten(-2).square_()  # the sum over kx adds re² to im²
    partial = torch.bmm(along_y.expand(len(power), -1, -1), power)
    lower = partial.view(len(power), size // 2 + 1, -1) @ along_x[:, : power.shape[-1]].flatten(
        0, 1
    )
    lags = torch.cat([lower[:, 1:].flip(1, 2), lower], dim=1)
    beyond = size // 2 - (min(filters.height, filters.width) // 2 - 1)
    if beyond > 0:
        lags[:, :beyond] = lags[:, -beyond:] = math.nan
        lags[:, :, :beyond] = lags[:, :, -beyond:] = math.nan
    return lags


def mean_products(a: Tensor, b: Tensor) -> Tensor:
    """⟨a[j]·b[k]⟩ as (n, j, k), of stacks shaped (j, n, h, w) and (k, n, h, w).

    The sums run over a few rows at a time: one float32 sum over a whole image loses three digits.
    """
    _, n, height, width = a.shape
    block = width * math.gcd(height, 16)
    a, b = (x.view(len(x), -1, block).transpose(0, 1) for x in (a, b))
    sums = torch.bmm(a, b.mT)
    return sums.view(n, -1, *sums.shape[1:]).sum(1) / (height * width)
