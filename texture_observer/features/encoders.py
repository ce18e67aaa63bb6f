"""Encoders: the pixels of a pooling region to a row of features."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..files import gray
from ..parallel import map_threads
from ..statistics import Engine, Pyramid
from ..statistics.engine import map_on
from ..statistics.layout import entry_groups

T = TypeVar("T")
NESTED = ("lum", "cov", "full", "color")
"""Sets of texture statistics, each of which begins with the entries of the one before."""


class Encoder(ABC):
    """Its `repr` says all that its features depend on, and is the key of their cache."""

    colors: bool = False
    """Whether it takes red, green and blue, rather than gray."""
    sees_light: ClassVar[bool] = True
    """Whether it takes the monitor's light, rather than the levels in a file."""
    region_size: ClassVar[int | None] = None
    """The side of a region, where the design gives none."""

    @abstractmethod
    def measure(self, regions: np.ndarray, device: str) -> np.ndarray:
        """(n, entries), from float32 (n, height, width, channels) on the 0–255 scale."""

    @property
    def family(self) -> str:
        """Encoders of one family can be served by one measurement."""
        return repr(self)

    def covering(self, other: Self) -> Self:
        """An encoder of the family whose entries begin with those of this one, and of the other."""
        return self

    @property
    def multiple(self) -> int:
        """What a region's sides must be multiples of."""
        return 1

    @property
    def usual_entries(self) -> int:
        """About how many there are, to plan memory by."""
        return 2048

    def kinds(self, entries: int) -> tuple[np.ndarray, np.ndarray]:
        """Each entry's name, and a number that it shares with those of the same units and scale."""
        return np.full(entries, ""), np.arange(entries)

    def map(
        self, work: Callable[[T], None], batches: Sequence[T], device: str, jobs: int | None
    ) -> Iterator[None]:
        """Run `work`, which loads a batch and calls `measure`, on every batch."""
        return map_on(device, work, batches, jobs)


@dataclass(frozen=True)
class TextureEncoder(Encoder):
    """`subset` is one of `NESTED`, or "plenoptic". "color" is the full set of three channels."""

    pyramid: Pyramid
    subset: str

    @property
    def colors(self) -> bool:  # type: ignore[override]
        return self.subset == "color"

    @property
    def family(self) -> str:
        return repr((self.pyramid, self.subset in NESTED))

    def covering(self, other: Self) -> Self:
        if self.subset not in NESTED:
            return self
        return replace(self, subset=max(self.subset, other.subset, key=NESTED.index))

    @property
    def multiple(self) -> int:
        return self.pyramid.multiple

    @property
    def usual_entries(self) -> int:
        return len(self.kinds(0)[0])

    def kinds(self, entries: int) -> tuple[np.ndarray, np.ndarray]:
        channels = ("", "red-green ", "blue-yellow ") if self.colors else ("",)
        shapes = {
            channel + name: shape
            for channel in channels
            for name, shape in self._engine("cpu").shapes.items()
        }
        groups = [1000 * i + entry_groups(shape) for i, shape in enumerate(shapes.values())]
        return np.repeat(list(shapes), list(map(len, groups))), np.concatenate(groups)

    @property
    def subset_of_a_plane(self) -> str:
        return "full" if self.colors else self.subset

    def planes(self, regions: np.ndarray) -> np.ndarray:
        """(n, planes, height, width): the gray images that are measured of each region."""
        return opponent_channels(regions) if self.colors else regions[:, None, ..., 0]

    def measure(self, regions: np.ndarray, device: str) -> np.ndarray:
        planes = self.planes(regions).reshape(-1, *regions.shape[1:3])
        return self._engine(device).measure(planes).reshape(len(regions), -1)

    def _engine(self, device: str) -> Engine:
        return Engine(self.pyramid, self.subset_of_a_plane, device)


def opponent_channels(colors: np.ndarray) -> np.ndarray:
    """(n, 3, height, width): luma, red against green, and blue against yellow, each 0–255."""
    red, green, blue = np.moveaxis(colors, -1, 0)
    middle = np.float32(127.5)
    return np.stack(
        [gray(colors), middle + (red - green) / 2, middle + (blue - (red + green) / 2) / 2], axis=1
    )


class FunctionEncoder(Encoder):
    """A user's own. `identity` must change whenever the function does."""

    def __init__(
        self, function: Callable[[np.ndarray], ArrayLike], colors: bool, identity: str
    ) -> None:
        self.function, self.colors, self.identity = function, colors, identity

    def __repr__(self) -> str:
        return f"FunctionEncoder({self.identity})"

    def measure(self, regions: np.ndarray, device: str) -> np.ndarray:
        features = np.asarray(
            self.function((regions if self.colors else regions[..., 0]) / 255), np.float32
        )
        if features.shape[:1] != regions.shape[:1] or not features.size or np.isinf(features).any():
            raise InputError(
                f"encode was given {len(regions)} images, and must return a row of finite numbers "
                f"for each, not the shape {features.shape}."
            )
        return features.reshape(len(regions), -1)

    def map(
        self, work: Callable[[T], None], batches: Sequence[T], device: str, jobs: int | None
    ) -> Iterator[None]:
        """One batch at a time, since the function may not bear two threads."""
        return map_threads(work, batches, 1, "Encoding")
