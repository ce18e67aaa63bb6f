"""The steerable pyramid's filters, on the half spectrum of one scale's grid.

A spectrum here has the axes (kx ≥ 0, ky in FFT order). With kx first, the pass along y runs
over contiguous memory, and a filter that is zero at high kx is simply shorter.
"""

import math
from functools import cached_property, lru_cache

import torch
from torch import Tensor

from .layout import Pyramid


def high(r: Tensor) -> Tensor:
    return torch.sin(math.pi / 2 * (torch.log2(r.clamp(0.5, 1)) + 1))


def low(r: Tensor) -> Tensor:
    return torch.sin(-math.pi / 2 * torch.log2(r.clamp(0.5, 1)))


class Filters:
    """The filters of one grid, each made when first used.

    Each includes the inverse transform's 1/(h·w). Those of a band come in pairs that give the real
    and the imaginary part as separate images, on which arithmetic is faster than on complex ones.
    """

    def __init__(self, height: int, width: int, pyramid: Pyramid, device: torch.device) -> None:
        self.height, self.width, self.pyramid, self.device = height, width, pyramid, device
        self._ux = 2 * torch.fft.rfftfreq(width, dtype=torch.float64)[:, None]
        self._uy = 2 * torch.fft.fftfreq(height, dtype=torch.float64)

    @cached_property
    def highpass(self) -> Tensor:
        return self._finish(high(self._radius(self.width // 2 + 1)))

    @cached_property
    def lowpass(self) -> Tensor:
        return self._finish(self._low_without_mean(1) ** 2)

    @cached_property
    def residual(self) -> Tensor:
        return self._finish(self._low_without_mean(1))

    @cached_property
    def parent_residual(self) -> Tensor:
        return self._finish(self._low_without_mean(2))

    @cached_property
    def bands(self) -> list[Tensor]:
        return self._oriented(1)

    @cached_property
    def parents(self) -> list[Tensor]:
        """The next scale's bands, upsampled to this grid."""
        return self._oriented(2)

    @cached_property
    def lag_waves(self) -> tuple[Tensor, Tensor]:
        """The rows of the inverse DFT that reach the lags dy ≥ 0, and those for every dx."""
        half = self.pyramid.neighborhood // 2
        lags = torch.arange(-half, half + 1, dtype=torch.float64)
        y, x = math.pi * lags[half:, None] * self._uy, math.pi * self._ux * lags
        mirrored = torch.full_like(self._ux, 2)  # each kx stands for −kx too, but the two ends
        mirrored[0] = mirrored[-1] = 1
        along_y = torch.stack([y.cos(), y.sin()], dim=1).flatten(0, 1)
        along_x = (torch.stack([x.cos(), -x.sin()]) * mirrored).repeat_interleave(2, dim=1)
        return along_y.to(self.device, torch.float32), along_x.to(self.device, torch.float32)

    def _radius(self, columns: int) -> Tensor:
        return torch.hypot(self._ux[:columns], self._uy)

    def _low_without_mean(self, octave: int) -> Tensor:
        gain = low(octave * self._radius(self.width // (2 * octave)))
        gain[0, 0] = 0
        return gain

    def _oriented(self, octave: int) -> list[Tensor]:
        count, columns = self.pyramid.orientations, self.width // (2 * octave)
        order = count - 1
        r, theta = octave * self._radius(columns), torch.atan2(self._uy, self._ux[:columns])
        c = 4**order / (count * math.comb(2 * order, order))
        radial = math.sqrt(c) * low(r) * high(2 * r)
        phases = torch.tensor([(-1j) ** order, (-1j) ** count], device=self.device)
        pairs = []
        for k in range(count):
            cosine = (theta - math.pi * k / count).cos_()
            gain = self._finish(cosine.pow(order).mul_(radial))
            pair = torch.stack([gain, gain * cosine.sign_().to(self.device, torch.float32)])
            pairs.append(pair[:, None].mul_(phases.view(2, 1, 1, 1)))
        return pairs

    def _finish(self, gain: Tensor) -> Tensor:
        return (gain / (self.height * self.width)).to(self.device, torch.complex64)


filters_for = lru_cache(maxsize=10)(Filters)
