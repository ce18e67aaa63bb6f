"""What is synthesized: a whole image, or a panel as it is seen through its pooling regions."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from torch import Tensor

from .. import limits
from ..design import Design
from ..images import lenses
from ..statistics import Pyramid

Look = Callable[[Tensor], Tensor]
"""From candidates (n, channels, h, w) to the regions of one after another, as (regions, H, W)."""
GRAINS_A_PIXEL = 1.5
"""The least, along each side of a region's pixel. Fewer could not make its sharpest edges."""


class Scene(ABC):
    """A candidate has one value for each grain: a square of pixels that are set together."""

    original: Tensor
    """(channels, H, W) on the 0–255 scale."""

    @abstractmethod
    def grain(self, shrink: int = 1) -> int:
        """The side of one that is fine enough for regions so many times smaller than usual."""

    @abstractmethod
    def look(self, grain: int, shrink: int = 1) -> Look:
        """For candidates of this grain, and such regions."""

    def stride(self, grain: int) -> Tensor | float:
        """How large a step each grain should take, beside the others."""
        return 1

    def is_uniform(self) -> bool:
        return bool((self.original == self.original[:, :1, :1]).all())

    def shape(self, grain: int) -> tuple[int, int, int]:
        channels, height, width = self.original.shape
        return channels, math.ceil(height / grain), math.ceil(width / grain)

    def pixels(self, candidate: Tensor) -> Tensor:
        """A candidate of the usual grain, at full size."""
        _, height, width = self.original.shape
        rows = candidate.repeat_interleave(self.grain(), 1)[:, :height]
        return rows.repeat_interleave(self.grain(), 2)[..., :width]

    def settled(self, candidates: Tensor) -> Tensor:
        """With the right values wherever there is nothing to search for."""
        return candidates

    def saved(self, pixels: Tensor) -> np.ndarray:
        """(H, W, channels) as a file holds them."""
        return pixels.round().byte().permute(1, 2, 0).cpu().numpy()

    def loaded(self, levels: np.ndarray) -> Tensor:
        """What is seen of such a file."""
        return torch.tensor(levels).permute(2, 0, 1).to(self.original)


class WholeImage(Scene):
    def __init__(self, levels: np.ndarray, device: torch.device) -> None:
        self.original = torch.tensor(levels, device=device)[None]

    def grain(self, shrink: int = 1) -> int:
        return shrink

    def look(self, grain: int, shrink: int = 1) -> Look:
        return lambda candidates: candidates[:, 0]


class PooledPanel(Scene):
    """`light` is (H, W, channels), and `background` one such pixel.

    `planes` makes, of colored regions, the gray images that are measured. It must be affine.
    """

    def __init__(
        self,
        light: np.ndarray,
        background: np.ndarray,
        planes: Callable[[np.ndarray], np.ndarray],
        design: Design,
        fixation: float,
        device: torch.device,
    ) -> None:
        self._tensor = partial(torch.tensor, dtype=torch.float32, device=device)
        self.original, self._display = self._tensor(light).permute(2, 0, 1), design.display
        multiple = Pyramid(design.texture.scales).multiple
        self._lenses = partial(lenses, design.pooling, light.shape[:2], fixation, multiple)
        self._check_size()

        self._background = self._tensor(background).view(-1, 1, 1)
        colors = np.vstack([background, background + np.eye(len(background))])
        blank, *brighter = planes(colors[:, None, None])
        self._blank = self._tensor(blank)  # (planes, 1, 1)
        self._mixing = self._tensor(brighter - blank)[..., 0, 0]  # (channels, planes)
        self._searched = self._seen_and_not_blank().to(device)

    def grain(self, shrink: int = 1) -> int:
        finest = min(lens.reduction for lens in self._lenses())
        return max(1, int(finest * shrink / GRAINS_A_PIXEL))

    def look(self, grain: int, shrink: int = 1) -> Look:
        own = [lens.converted(self._tensor) for lens in self._lenses(grain, shrink)]

        def regions(candidates: Tensor) -> Tensor:
            contrast = torch.einsum("nchw,cp->nphw", candidates - self._background, self._mixing)
            return (torch.stack([lens(contrast) for lens in own], 1) + self._blank).flatten(0, 2)

        return regions

    def stride(self, grain: int) -> Tensor:
        """A grain counts for less in a region that is reduced more, and so must move farther."""
        own = self._lenses(grain)
        finest = np.full(self.shape(grain)[1:], max(lens.reduction for lens in own))
        for lens in own:
            part = finest[lens.rows, lens.columns]
            np.minimum(part, lens.reduction, out=part, where=lens.reach())
        return self._tensor(finest / finest.min())

    def settled(self, candidates: Tensor) -> Tensor:
        return torch.where(self._searched, candidates, self._background)

    def saved(self, pixels: Tensor) -> np.ndarray:
        return super().saved(torch.tensor(self._display.levels(pixels.cpu().numpy())))

    def loaded(self, levels: np.ndarray) -> Tensor:
        return super().loaded(self._display.light(levels))

    def _check_size(self) -> None:
        fix = "Use a smaller display or pooling.size, or fewer regions."
        area = sum(lens.down.shape[0] * lens.across.shape[0] for lens in self._lenses())
        limits.check(area, limits.SYNTHESIS_PIXELS, "pixels of pooling regions to synthesize", fix)
        grains = math.prod(self.shape(self.grain())[1:])
        limits.check(grains, limits.SYNTHESIS_PANEL, "pixels of a panel to synthesize", fix)

    def _seen_and_not_blank(self) -> Tensor:
        """The grains that some region sees, but no blank one: only background can match that."""
        regions = self.look(1)(self.original[None]).unflatten(0, (-1, len(self._blank)))
        seen, blank = torch.zeros(2, *self.shape(self.grain())[1:], dtype=torch.bool)
        for lens, region in zip(self._lenses(self.grain()), regions, strict=True):
            marks = blank if (region == self._blank).all() else seen
            marks[lens.rows, lens.columns] |= torch.tensor(lens.reach())
        return seen & ~blank
