"""The search's variables, and the image that they stand for."""

import torch
from torch import Tensor

MARGIN = 0.03
"""The share of the range by which a start keeps from its ends, where a pixel has no slope."""


class Canvas:
    """Free variables to images of a shape, whose values keep to the range of an original's.

    A value is lowest + range·sin²(angle). Unlike a sigmoid, that reaches the ends of the range,
    where nearly every pixel of a drawn display lies. A step of 1 in a variable is about `stride`
    SDs of the original.
    """

    def __init__(
        self, original: Tensor, shape: tuple[int, int, int], stride: Tensor | float = 1
    ) -> None:
        self.shape, self._stride = shape, stride
        self._lowest = original.amin((1, 2), keepdim=True)
        self._range = original.amax((1, 2), keepdim=True) - self._lowest
        sd, mean = torch.std_mean(self._share(original), (1, 2), keepdim=True)
        mean = mean.clamp(1e-6, 1 - 1e-6)
        self._center = mean.sqrt().asin()
        self._slope = stride * (sd / (2 * (mean * (1 - mean)).sqrt())).clamp(min=1e-6)

    def images(self, variables: Tensor) -> Tensor:
        angles = torch.addcmul(self._center, self._slope, variables)
        return torch.addcmul(self._lowest, self._range, angles.sin().square())

    def variables(self, images: Tensor) -> Tensor:
        """Those that give images near these, which may be of another size."""
        resized = torch.nn.functional.interpolate(images, self.shape[1:], mode="bicubic")
        angles = self._share(resized).clamp(MARGIN, 1 - MARGIN).sqrt().asin()
        return (angles - self._center) / self._slope

    def noise(self, count: int, generator: torch.Generator) -> Tensor:
        """Variables for white noise with the original's SD."""
        return torch.randn(count, *self.shape, generator=generator).to(self._lowest) / self._stride

    def _share(self, images: Tensor) -> Tensor:
        return ((images - self._lowest) / self._range).nan_to_num(0, 0, 0)
