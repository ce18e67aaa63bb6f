"""A panel's pixels to its pooling regions."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import Image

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
    if pooling.size == "native":
        height, width = (-(-length // multiple) * multiple for length in levels.shape)
        return _centered(levels, height, width, background)[None]
    size = pooling.size or DEFAULT_SIZES[pooling.kind]
    regions = pooling_regions(pooling, levels.shape, fixation)
    return np.stack([_cut(levels, region, size, background) for region in regions])


def _cut(levels: np.ndarray, region: Region, size: int, background: float) -> np.ndarray:
    """Scale the region to fit a square, without distortion, and pad it with the background."""
    scale = size / max(region.width, region.height)
    target = max(1, round(region.width * scale)), max(1, round(region.height * scale))
    if region.window == "none":
        resized = Image.fromarray(levels).resize(target, Image.Resampling.BILINEAR)
        return _centered(np.asarray(resized), size, size, background)
    half_x, half_y = SUPPORT * region.width / 2, SUPPORT * region.height / 2
    left, top = math.floor(region.x - half_x), math.floor(region.y - half_y)
    right, bottom = math.ceil(region.x + half_x), math.ceil(region.y + half_y)
    inside = levels[max(top, 0) : bottom, max(left, 0) : right]
    contrast = np.zeros((bottom - top, right - left), np.float32)
    contrast[max(-top, 0) :, max(-left, 0) :][: len(inside), : inside.shape[1]] = (
        inside - background
    )
    x, y = region.x - left, region.y - top
    box = x - half_x, y - half_y, x + half_x, y + half_y
    resized = Image.fromarray(contrast).resize(target, Image.Resampling.BILINEAR, box)
    windowed = np.asarray(resized) * _window(region.window, *target) + np.float32(background)
    return _centered(windowed, size, size, background)


@cache
def _window(kind: str, width: int, height: int) -> np.ndarray:
    """Flat in the middle third, then a raised cosine: neighbors on a grid sum to 1."""

    def taper(distance: np.ndarray) -> np.ndarray:
        return np.cos(np.pi / 2 * np.clip(SUPPORT * distance - 0.5, 0, 1)) ** 2

    x, y = (abs(2 * (np.arange(n) + 0.5) / n - 1) for n in (width, height))
    window = taper(np.hypot(x, y[:, None])) if kind == "round" else taper(x) * taper(y[:, None])
    return window.astype(np.float32)


def _centered(levels: np.ndarray, height: int, width: int, background: float) -> np.ndarray:
    padded = np.full((height, width), background, np.float32)
    top, left = (height - levels.shape[0]) // 2, (width - levels.shape[1]) // 2
    padded[top : top + levels.shape[0], left : left + levels.shape[1]] = levels
    return padded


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
