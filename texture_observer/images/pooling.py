"""A panel's pixels to its pooling regions."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..design.schema import Pooling
from ..errors import InputError

DEFAULT_SIZES = {"hemifield": 256, "grid": 128, "eccentric": 64}
SUPPORT = 1.5
"""A window's full extent, over its width at half height."""


class Region(NamedTuple):
    """A center, and a size at half the window's height, in the panel's pixels."""

    x: float
    y: float
    width: float
    height: float
    window: str


class Lens(NamedTuple):
    """A linear map from a panel's contrast with its background to one region's.

    The matrices are sparse. With tensors in their place, the same map has gradients.
    """

    rows: slice
    columns: slice
    """The part of the panel that it takes in."""
    down: Any
    across: Any
    """What resamples that part along each axis, and pads it to the region's size."""
    window: Any
    reduction: float
    """The panel's pixels to one of the region's, along a side."""

    def __call__(self, contrast: Any) -> Any:
        part = contrast[..., self.rows, self.columns]
        return (self.across @ (self.down @ part).mT).mT * self.window

    def reach(self) -> np.ndarray:
        """Which values of its part have any weight."""
        window = np.broadcast_to(self.window, (self.down.shape[0], self.across.shape[0]))
        return (self.down.T @ window @ self.across) > 0

    def converted(self, convert: Callable[[np.ndarray], Any]) -> "Lens":
        down, across = convert(self.down.toarray()), convert(self.across.toarray())
        return self._replace(down=down, across=across, window=convert(self.window))


def pooling_regions(pooling: Pooling, shape: tuple[int, ...], fixation: float) -> list[Region]:
    """A panel's regions. `fixation` is at its left edge (0), center (0.5) or right edge (1)."""
    height, width = shape
    if pooling.kind == "hemifield":
        return [Region(width / 2, height / 2, width, height, "none")]
    if pooling.kind == "grid":
        w, h = width / pooling.columns, height / pooling.rows
        cells = np.ndindex(pooling.rows, pooling.columns)
        return [Region((j + 0.5) * w, (i + 0.5) * h, w, h, "square") for i, j in cells]
    # Each is `scaling` × its eccentricity wide, and meets its neighbors at half height.
    regions, eccentricity = [], pooling.fovea * height
    turn = 2 * math.pi if fixation == 0.5 else math.pi
    count, outward = math.ceil(turn / pooling.scaling), -1 if fixation == 1 else 1
    while eccentricity < math.hypot(height / 2, width):
        for angle in turn * (np.arange(count) + 0.5) / count:
            x = fixation * width + outward * eccentricity * math.sin(angle)
            y = height / 2 - eccentricity * math.cos(angle)
            size = pooling.scaling * eccentricity
            if (
                abs(x - width / 2) < width / 2 + size / 4
                and abs(y - height / 2) < height / 2 + size / 4
            ):
                regions.append(Region(x, y, size, size, "round"))
        eccentricity *= (2 + pooling.scaling) / (2 - pooling.scaling)
    return regions


def pool(
    levels: np.ndarray, pooling: Pooling, fixation: float, background: float, multiple: int
) -> np.ndarray:
    """The regions of a panel as (regions, size, size), faded to the background by their windows."""
    contrast = np.subtract(levels, background, dtype=float)  # float32 would ripple a uniform gray
    regions = [lens(contrast) for lens in lenses(pooling, levels.shape, fixation, multiple)]
    return np.add(regions, background, dtype=np.float32, order="C")


@lru_cache(maxsize=8)
def lenses(
    pooling: Pooling,
    shape: tuple[int, ...],
    fixation: float,
    multiple: int,
    grain: int = 1,
    shrink: int = 1,
) -> list[Lens]:
    """One for each region, which is scaled to fit a square without distortion.

    With a `grain`, they take a panel in which each value fills a square of so many pixels a side.
    With `shrink`, the regions are that many times smaller.
    """
    found = []
    for region in pooling_regions(pooling, shape, fixation):
        if pooling.size == "native":
            sizes = [-(-length // multiple) * multiple // shrink for length in shape]
            scale = 1 / shrink
        else:
            sizes = [(pooling.size or DEFAULT_SIZES[pooling.kind]) // shrink] * 2
            scale = sizes[0] / max(region.width, region.height)
        support = 1 if region.window == "none" else SUPPORT
        height, width = (max(1, round(side * scale)) for side in (region.height, region.width))
        rows, down = _axis(region.y, support * region.height, height, sizes[0], shape[0], grain)
        columns, across = _axis(region.x, support * region.width, width, sizes[1], shape[1], grain)
        window = _window(region.window, width, height, *sizes)
        found.append(Lens(rows, columns, down, across, window, support / scale))
    return found


def _axis(
    center: float, extent: float, count: int, size: int, length: int, grain: int
) -> tuple[slice, Any]:
    """Antialiased bilinear weights, for `count` samples of an extent in the middle of `size`.

    Pixels beyond the panel's `length` have no contrast, and so need no weight.
    """
    from scipy.sparse import csr_array

    start, step = center - extent / 2, extent / count
    centers, radius = start + step * (np.arange(count)[:, None] + 0.5), max(step, 1)
    pixels = np.floor(centers - radius).astype(int) + np.arange(math.ceil(2 * radius) + 1)
    weights = np.clip(1 - abs(pixels + 0.5 - centers) / radius, 0, None)
    weights *= (pixels >= math.floor(start)) & (pixels < math.ceil(center + extent / 2))
    weights /= weights.sum(axis=1, keepdims=True)
    samples, taps = np.nonzero(weights * (pixels >= 0) * (pixels < length))
    places = pixels[samples, taps] // grain
    first, last = places.min(), places.max()
    entries = weights[samples, taps], (samples + (size - count) // 2, places - first)
    return slice(first, last + 1), csr_array(entries, shape=(size, last + 1 - first))


@cache
def _window(kind: str, width: int, height: int, rows: int, columns: int) -> np.ndarray:
    """Flat in the middle third, then a raised cosine: neighbors on a grid sum to 1."""

    def taper(distance: np.ndarray) -> np.ndarray:
        return (1 + np.cos(np.pi * np.clip(SUPPORT * distance - 0.5, 0, 1))) / 2

    if kind == "none":
        return np.ones(1)
    x, y = (
        abs(2 * (np.arange(size) - (size - n) // 2 + 0.5) / n - 1)
        for n, size in [(width, columns), (height, rows)]
    )
    return taper(np.hypot(x, y[:, None])) if kind == "round" else taper(x) * taper(y[:, None])


def crop_to_multiple(levels: np.ndarray, multiple: int) -> tuple[np.ndarray, str]:
    """The largest central part that the pyramid takes, and a note if that is not the whole."""
    height, width = levels.shape
    if min(height, width) < multiple:
        raise InputError(
            f"{height}×{width} pixels is less than the {multiple} a side that the pyramid needs. "
            "Use fewer --scales."
        )
    rows, columns = height % multiple, width % multiple
    part = levels[rows // 2 :, columns // 2 :][: height - rows, : width - columns]
    note = f"cropped from {height}×{width} to its central {part.shape[0]}×{part.shape[1]}"
    return part, note if rows or columns else ""
