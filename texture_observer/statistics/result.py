"""Texture statistics of a batch of images."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .layout import Shapes, entry_names


@dataclass(frozen=True, eq=False)
class TextureStatistics(Mapping[str, np.ndarray]):
    """A mapping from each family's name to an array whose first axis runs over the images.

    Lags that don't fit the coarsest grids are NaN in the families, and left out of `vector`.
    """

    entries: np.ndarray
    """Every family flattened row-major, side by side: (n_images, n_entries)."""
    shapes: Shapes

    def __getitem__(self, family: str) -> np.ndarray:
        return self.entries[:, self._columns[family]].reshape(-1, *self.shapes[family])

    def __iter__(self) -> Iterator[str]:
        return iter(self.shapes)

    def __len__(self) -> int:
        return len(self.shapes)

    def __repr__(self) -> str:
        return f"<TextureStatistics of {len(self.entries)} images: {', '.join(self)}>"

    @cached_property
    def vector(self) -> np.ndarray:
        """(n_images, n_features), finite."""
        return self.entries[:, self.defined]

    @property
    def names(self) -> list[str]:
        """The labels of the columns of `vector`."""
        return [name for name, kept in zip(self.entry_names, self.defined, strict=True) if kept]

    @property
    def entry_names(self) -> list[str]:
        return [name for family in self for name in entry_names(family, self.shapes[family])]

    @cached_property
    def defined(self) -> np.ndarray:
        return ~np.isnan(self.entries).any(axis=0)

    @cached_property
    def _columns(self) -> dict[str, slice]:
        ends = np.cumsum([0, *map(math.prod, self.shapes.values())])
        return dict(zip(self.shapes, map(slice, ends, ends[1:]), strict=True))
