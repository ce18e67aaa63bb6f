"""Texture statistics of a batch of images."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .layout import Shapes, entry_names


@dataclass(frozen=True, eq=False)
class TextureStatistics(Mapping[str, Any]):
    """A mapping from each family's name to an array whose first axis runs over the images.

    Lags that don't fit the coarsest grids are NaN in the families, and left out of `vector`.

    Attributes
    ----------
    vector : array, (n_images, n_features)
    names : list of str
        The labels of its columns.
    entries, shapes
        All the families side by side, NaN included, and the shape of each.

    Examples
    --------
    >>> statistics = tob.texture_statistics(np.eye(256), subset="lum")
    >>> list(statistics), statistics.vector.shape, statistics.names[0]
    (['pixelStats', 'pixelLPStats'], (1, 16), 'pixelStats[0]')
    """

    entries: Any
    """An array or tensor (n_images, n_entries): the families flattened row-major, in order."""
    shapes: Shapes

    def __getitem__(self, family: str) -> Any:
        return self.entries[:, self._columns[family]].reshape(-1, *self.shapes[family])

    def __iter__(self) -> Iterator[str]:
        return iter(self.shapes)

    def __len__(self) -> int:
        return len(self.shapes)

    def __repr__(self) -> str:
        return f"<TextureStatistics of {len(self.entries)} images: {', '.join(self)}>"

    @cached_property
    def vector(self) -> Any:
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
        return np.array((self.entries == self.entries).all(0).tolist())  # of arrays or tensors

    @cached_property
    def _columns(self) -> dict[str, slice]:
        ends = np.cumsum([0, *map(math.prod, self.shapes.values())])
        return dict(zip(self.shapes, map(slice, ends, ends[1:]), strict=True))
