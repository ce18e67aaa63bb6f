"""Layouts of fixed positions."""

from abc import abstractmethod
from typing import Literal

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat

from ...errors import InputError
from .base import Footprint, Layout, Size


class Slots(Layout):
    """Items take some of a list of positions, at random."""

    jitter: NonNegativeFloat = 0

    @abstractmethod
    def slots(self, count: int, panel: Size) -> np.ndarray:
        """The positions that `count` items are drawn from."""

    def draw(self, rng: np.random.Generator, diameters: np.ndarray, panel: Size) -> np.ndarray:
        n, count = diameters.shape
        slots = self.slots(count, panel)
        chosen = np.argsort(self._priority(rng, n, slots, panel), axis=1)[:, :count]
        positions = slots[rng.permuted(chosen, axis=1)]
        if self.jitter:
            positions += rng.uniform(-self.jitter, self.jitter, positions.shape)
        return positions

    def check(self, count: int, panel: Size, items: Footprint) -> None:
        slots, extent = self.slots(count, panel), items.largest
        if len(slots) < count:
            raise InputError(f"layout: {count} items don't fit in {len(slots)} positions.")
        size, half = f"items up to {max(extent):g} wide", np.array(extent) / 2 + self.jitter
        fix = "Move the positions, or reduce the items' size or the jitter."
        outside = ((slots - half < -1e-9) | (slots + half > np.array(panel) + 1e-9)).any(axis=1)
        if outside.any():
            x, y = slots[outside.argmax()]
            raise InputError(f"layout: {size} would leave the display at ({x:g}, {y:g}). {fix}")
        for i, (x, y) in enumerate(slots[:-1] if items.together else ()):
            gaps = np.maximum(abs(slots[i + 1 :] - (x, y)) - 2 * self.jitter, 0) / extent
            if (np.hypot(*gaps.T) if items.rounded else gaps.max(axis=1)).min() < 1 - 1e-9:
                raise InputError(f"layout: {size} would overlap at ({x:g}, {y:g}). {fix}")

    def least_eccentricity(self, count: int, panel: Size, diameter: float) -> float:
        from_center = self.slots(count, panel) - np.array(panel) / 2
        return float(np.hypot(*from_center.T).min() - 2**0.5 * self.jitter)

    def places(self, counts: set[int], panel: Size) -> tuple[np.ndarray, float]:
        slots = np.vstack([self.slots(count, panel) for count in counts])
        return np.unique(slots.round(6), axis=0), self.jitter

    def _priority(
        self, rng: np.random.Generator, n: int, slots: np.ndarray, panel: Size
    ) -> np.ndarray:
        return rng.random((n, len(slots)))


class Spots(Slots):
    """Lists of positions. A set takes the shortest list that can hold it."""

    kind: Literal["spots"]
    spots: list[list[tuple[float, float]]] = Field(min_length=1)

    def slots(self, count: int, panel: Size) -> np.ndarray:
        lists = sorted(self.spots, key=len)
        return np.array(next((s for s in lists if len(s) >= count), lists[-1])).reshape(-1, 2)


class Grid(Slots):
    """Cells centered on the panel. With a `gap`, four quadrants that hold equally many items."""

    kind: Literal["grid"]
    rows: int = Field(ge=1, le=64)
    columns: int = Field(ge=1, le=64)
    cell: PositiveFloat | tuple[PositiveFloat, PositiveFloat]
    gap: NonNegativeFloat = 0

    def slots(self, count: int, panel: Size) -> np.ndarray:
        x, y = (np.arange(n) - (n - 1) / 2 for n in (self.columns, self.rows))
        cells = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
        return cells * self.cell + np.sign(cells) * self.gap / 2 + np.array(panel) / 2

    def _priority(
        self, rng: np.random.Generator, n: int, slots: np.ndarray, panel: Size
    ) -> np.ndarray:
        priority = rng.random((n, len(slots)))
        if self.gap:
            quadrants = (slots > np.array(panel) / 2) @ [1, 2]
            for quadrant in np.unique(quadrants):
                inside = np.flatnonzero(quadrants == quadrant)
                priority[:, inside] += rng.permuted(np.tile(range(len(inside)), (n, 1)), axis=1)
        return priority


class Ring(Slots):
    """Equal steps round the panel's center."""

    kind: Literal["ring"]
    radius: PositiveFloat

    def slots(self, count: int, panel: Size) -> np.ndarray:
        angles = 2 * np.pi * np.arange(count) / count
        return self.radius * np.c_[np.sin(angles), -np.cos(angles)] + np.array(panel) / 2


class Center(Slots):
    """Every item at the panel's center, for a sequence."""

    kind: Literal["center"]

    def slots(self, count: int, panel: Size) -> np.ndarray:
        return np.tile(np.array(panel) / 2, (count, 1))

    def check(self, count: int, panel: Size, items: Footprint) -> None:
        if items.together and count > 1:
            raise InputError("layout: items at the center must take turns. Set sequence = true.")
        super().check(count, panel, items)
