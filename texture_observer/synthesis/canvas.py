"""The search's variables, and the image that they stand for."""

from typing import Any

import torch
from torch import Tensor

WHITENING = 0.45
"""Coarse patterns change the statistics least for their size, and so take larger steps: by this
power of their wavelength."""
MARGIN = 0.03
"""The share of the range by which a start keeps from its ends, where a pixel has no slope."""


class Canvas:
    """Free variables to images of a shape, whose values keep to the range of an original's.

    A value is lowest + range·sin²(angle). Unlike a sigmoid, that reaches the ends of the range,
    where nearly every pixel of a drawn display lies. `coarsest` is in cycles a pixel.
    """

    def __init__(self, original: Tensor, shape: tuple[int, int, int], coarsest: float) -> None:
        self.shape = shape
        self.lowest = original.amin((1, 2), keepdim=True)
        self.range = original.amax((1, 2), keepdim=True) - self.lowest
        sd, mean = torch.std_mean(self._share(original), (1, 2), keepdim=True)
        mean = mean.clamp(1e-6, 1 - 1e-6)
        self._center = mean.sqrt().asin()
        self._slope = (sd / (2 * (mean * (1 - mean)).sqrt())).clamp(min=1e-6)  # 1 unit is 1 SD
        frequency = torch.hypot(torch.fft.fftfreq(shape[1])[:, None], torch.fft.rfftfreq(shape[2]))
        gain = (frequency + coarsest) ** -WHITENING
        self._gain = (gain / gain.square().mean().sqrt()).to(original.device, torch.complex64)

    def images(self, variables: Tensor) -> Tensor:
        angles = torch.addcmul(self._center, self._slope, _Filtered.apply(variables, self._gain))
        return torch.addcmul(self.lowest + self.range / 2, self.range / -2, (2 * angles).cos())

    def variables(self, images: Tensor) -> Tensor:
        """Those that give images near these, which may be of another size."""
        resized = torch.nn.functional.interpolate(images, self.shape[1:], mode="bicubic")
        angles = self._share(resized).clamp(MARGIN, 1 - MARGIN).sqrt().asin()
        return _Filtered.apply((angles - self._center) / self._slope, 1 / self._gain)

    def noise(self, count: int, generator: torch.Generator) -> Tensor:
        return torch.randn(count, *self.shape, generator=generator).to(self.lowest)

    def _share(self, images: Tensor) -> Tensor:
        return ((images - self.lowest) / self.range).nan_to_num(0, 0, 0)


class _Filtered(torch.autograd.Function):
    """By a real, even gain, which is its own adjoint."""

    @staticmethod
    def forward(ctx: Any, images: Tensor, gain: Tensor) -> Tensor:
        ctx.gain = gain
        return torch.fft.irfft2(torch.fft.rfft2(images).mul_(gain), images.shape[-2:])

    @staticmethod
    def backward(ctx: Any, by_images: Tensor) -> tuple[Tensor, None]:
        return _Filtered.apply(by_images, ctx.gain), None
