"""What every kind of item provides."""

from abc import abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np

from ...files import Settings
from ..display import Display
from ..distributions import Distribution
from ..feature import Feature, Size

Extent = tuple[float, float]
Paint = tuple[np.ndarray, np.ndarray]
"""The covered share of each pixel (h, w), and a color that broadcasts to (h, w, channels)."""


class Patch(NamedTuple):
    """The pixels round one item. `x` and `y` are their edges, from the item's center."""

    x: np.ndarray
    y: np.ndarray
    scale: float
    """Pixels in one of the design's units."""
    background: np.ndarray
    picture: Callable[[int], np.ndarray]
    """The item kind's n-th file, scaled to fit its extent, from 0 to 1."""

    @property
    def headroom(self) -> np.ndarray:
        """How far a color can swing to both sides of the background."""
        return np.minimum(self.background, 1 - self.background)


class Item(Settings):
    """An item has a value, which is judged, and an `extra`, which is random and is not.

    The defaults are those of an item whose value is its size.
    """

    rounded: ClassVar[bool] = True
    """Whether it fits in an ellipse of its extent, rather than a rectangle."""

    @abstractmethod
    def paint(self, patch: Patch, value: float, extra: float) -> Paint: ...

    @property
    def quantity(self) -> str:
        """What the value is."""
        return "size"

    @property
    def attribute(self) -> str | None:
        """What `extra` sets, under the name that it has in response files. None if nothing."""
        return None

    def as_extra(self, attribute: np.ndarray) -> np.ndarray:
        """The `extra` that gives the attribute these values. Those from 0 to 1 can be drawn."""
        return attribute

    @property
    def channels(self) -> int:
        return 1

    def extent(self, value: float) -> Extent:
        return value, value

    def diameters(self, values: np.ndarray) -> np.ndarray:
        """Those of the circles that hold items of these values."""
        width, height = self.extent(values)  # type: ignore[arg-type]
        across = np.maximum(width, height) if self.rounded else np.hypot(width, height)
        return np.broadcast_to(across, values.shape)

    def check_task(self, table: str) -> None:
        """Refuse the task that this table of the design states, if the item has no place in it."""

    def check_feature(self, feature: Feature) -> None:
        if not isinstance(feature, Size):
            raise ValueError(
                "these items differ in size, so give the task bounds = [smallest, largest]."
            )

    def check_display(self, display: Display) -> None:
        """Refuse a display on which the item can't be drawn."""

    def check_center(self, distance: float) -> None:
        """Refuse items that come this near the panel's center, if something is drawn there."""

    def draw_values(
        self, rng: np.random.Generator, size: tuple[int, int], source: Distribution
    ) -> np.ndarray:
        """(ensembles, items) values with exactly the source's mean and SD."""
        return source.ensembles(rng, size, exact=True)

    def draw_extra(
        self, rng: np.random.Generator, shape: tuple[int, ...], training: np.ndarray
    ) -> np.ndarray:
        """(trials, ensembles, items). `training` says which trials are for learning."""
        return rng.random(shape)

    def draw_references(self, rng: np.random.Generator, trials: int) -> np.ndarray | None:
        """Each trial's reference, if values are relative to one."""
        return None

    def with_reference(self, rows: np.ndarray, reference: float, center: Extent) -> np.ndarray:
        """A panel's rows of value, x, y and extra, as they are drawn round this reference."""
        return rows

    def files(self) -> list[Path]:
        """The files that drawing reads."""
        return []
