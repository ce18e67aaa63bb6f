"""Measuring batches of images, in parallel, with one set of statistics on one device."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ..parallel import map_threads
from .layout import Pyramid, Shapes

if TYPE_CHECKING:
    from torch import Tensor

T = TypeVar("T")
R = TypeVar("R")
BATCH_PIXELS = {"cpu": 2**20, "cuda": 2**25}


@dataclass(frozen=True)
class Engine:
    """`subset` is "full", "cov", "lum", or "plenoptic" for that library's own statistics."""

    pyramid: Pyramid
    subset: str = "full"
    device: str = "cpu"

    def __post_init__(self) -> None:
        check_device(self.device)

    @property
    def shapes(self) -> Shapes:
        if self.subset == "plenoptic":
            from .plenoptic_set import family_shapes

            return family_shapes(self.pyramid)
        return self.pyramid.shapes(self.subset)

    def measure(self, levels: np.ndarray) -> np.ndarray:
        """The entries (n, n_entries) of float32 gray levels (n, H, W) on the 0–255 scale."""
        import torch

        with torch.inference_mode():
            return self.entries(torch.from_numpy(np.ascontiguousarray(levels))).numpy()

    def entries(self, levels: "Tensor") -> "Tensor":
        """The same of a tensor, with its gradients, and back on its own device."""
        import torch

        self.pyramid.check_size(*levels.shape[1:])
        images = levels.to(self.device)
        if self.subset == "plenoptic":
            from .plenoptic_set import measure_with_plenoptic

            return measure_with_plenoptic(images, self.pyramid).to(levels.device)
        from .portilla_simoncelli import measure

        families = measure(images, self.pyramid, self.subset).values()
        return torch.cat([family.flatten(1) for family in families], dim=1).to(levels.device)


def check_device(device: str) -> None:
    if device != "cpu":
        from .devices import find_device

        find_device(device)


def batches_for(device: str, items: Sequence[T], pixels_each: int) -> list[Sequence[T]]:
    """Split work into batches of a size that suits the device, whatever the job count."""
    step = max(1, BATCH_PIXELS[device.partition(":")[0]] // pixels_each)
    return [items[start : start + step] for start in range(0, len(items), step)]


def map_on(
    device: str, work: Callable[[T], R], batches: Sequence[T], jobs: int | None
) -> Iterator[R]:
    """Run `work`, which loads a batch and gives it to torch, on every batch."""
    if not batches:
        return
    from .devices import full_precision, one_thread_each

    with one_thread_each(), full_precision():
        yield from map_threads(
            work, batches, jobs if device == "cpu" else min(jobs or 4, 4), "Measuring images"
        )
