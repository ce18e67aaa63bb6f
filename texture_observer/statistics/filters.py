"""The steerable pyramid's filters: complex gains at frequencies ux and uy, where Nyquist's is 1."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from .layout import Pyramid

Filter = Callable[[Tensor, Tensor, Pyramid], Tensor]


def highpass(ux: Tensor, uy: Tensor, pyramid: Pyramid) -> Tensor:
    """Hi(r)."""
    return _complex(_bump(_octaves(ux * ux + uy * uy).clamp_(max=0)))


def residual(ux: Tensor, uy: Tensor, pyramid: Pyramid) -> Tensor:
    """Lo(r), without the mean."""
    return _complex(_low(ux * ux + uy * uy))


def lowpass(ux: Tensor, uy: Tensor, pyramid: Pyramid) -> Tensor:
    """Lo(r)², without the mean."""
    return _complex(_low(ux * ux + uy * uy).square_())


def band_real(ux: Tensor, uy: Tensor, pyramid: Pyramid) -> Tensor:
    """(orientations, 1, kx, ky). Two real images are faster to work with than one complex one."""
    return _band(ux, uy, pyramid.orientations, imaginary=False)


def band_imaginary(ux: Tensor, uy: Tensor, pyramid: Pyramid) -> Tensor:
    return _band(ux, uy, pyramid.orientations, imaginary=True)


def _band(ux: Tensor, uy: Tensor, count: int, imaginary: bool) -> Tensor:
    """(−i)^order·Lo(r)·Hi(2r)·cos^order; or −i times that, times the cosine's sign."""
    order = count - 1
    phase = (-1j) ** (order + imaginary)
    c = 4**order / (count * math.comb(2 * order, order))
    square = (ux * ux + uy * uy).clamp_(min=1 / 16)  # the band is 0 up to r = 1/4
    radial = _bump(_octaves(4 * square)).mul_(math.sqrt(c) * (phase.real + phase.imag))
    directions = math.pi / count * torch.arange(count).to(ux).view(-1, 1, 1, 1)
    cosine = (ux * directions.cos() + uy * directions.sin()).mul_(square.rsqrt_())
    gain = cosine.pow(order - 1).mul_(radial).mul_(cosine.abs_() if imaginary else cosine)
    return _complex(gain, times_i=bool(phase.imag))


def _low(square: Tensor) -> Tensor:
    return _bump(_octaves(4 * square).clamp_(min=0)).mul_(square.sign())


def _octaves(square: Tensor) -> Tensor:
    """log₂ r, from r²."""
    return square.log2().mul_(0.5)


def _bump(octaves: Tensor) -> Tensor:
    """cos(π/2·octaves) within an octave of 0, and exactly 0 beyond. Hi and Lo are its halves."""
    return (1 - octaves.abs_()).clamp_(min=0).mul_(math.pi / 2).sin_()


def _complex(gain: Tensor, times_i: bool = False) -> Tensor:
    zeros = torch.zeros_like(gain)
    return torch.complex(zeros, gain) if times_i else torch.complex(gain, zeros)
