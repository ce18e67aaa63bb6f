"""Trials to 8-bit pixels."""

import math

import numpy as np
from PIL import Image, ImageOps

from ..design import Design, Trials
from ..design.items import Disc, Ellipse, Grating, Picture, Superellipse
from ..errors import InputError
from ..files import read_bytes
from . import shapes
from .reading import decode_image, gray

Paint = tuple[np.ndarray, np.ndarray]
"""An item's coverage (h, w), and its color, which broadcasts to (h, w, channels)."""


class Renderer:
    """Draws a design's trials as uint8 arrays (height, width, 1 or 3)."""

    def __init__(self, design: Design) -> None:
        if design.items is None:
            raise InputError(f"{design.name} has no [items] and [layout], so nothing can be drawn.")
        self.items, self.display = design.items, design.display
        self.scale = design.display.pixels_per_unit
        self.background = np.atleast_1d(design.display.background)
        colors = [self.background, getattr(self.items, "color", 0)]
        self.channels = 3 if isinstance(self.items, Superellipse) else max(map(np.size, colors))
        self._pictures: dict[tuple[int, int], np.ndarray] = {}
        self._files = self.items.files() if isinstance(self.items, Picture) else []
        if getattr(self.items, "fill", None) == "noise" and not 0 < self.background.mean() < 1:
            raise InputError("noise of the background's mean luminance needs a gray background.")

    def trial(self, trials: Trials, index: int) -> np.ndarray:
        """A trial's panels, side by side."""
        assert trials.values is not None
        return np.hstack([self.panel(trials, index, s) for s in range(trials.values.shape[1])])

    def panel(self, trials: Trials, index: int, side: int) -> np.ndarray:
        return self.draw(self.item_rows(trials, index, side))

    def draw(self, item_rows: np.ndarray) -> np.ndarray:
        canvas = np.empty((*self.display.shape, self.channels), np.uint8)
        canvas[:] = np.rint(255 * self.background)
        for value, x, y, extra in item_rows.tolist():
            self._draw(canvas, value, x * self.scale, y * self.scale, extra)
        return canvas

    def item_rows(self, trials: Trials, index: int, side: int) -> np.ndarray:
        """All that decides a panel's pixels: a row of value, x, y and extra for each item."""
        arrays = [a for a in (trials.values, trials.x, trials.y, trials.extra) if a is not None]
        rows = np.stack([array[index, side] for array in arrays], axis=1)
        rows = rows[np.isfinite(rows[:, 0])]
        if isinstance(self.items, Grating):
            rows = np.vstack([rows, [0, self.display.width / 2, self.display.height / 2, 0]])
            rows[:, 0] += trials.table["reference"].iat[index]
        return rows

    def _draw(self, canvas: np.ndarray, value: float, cx: float, cy: float, extra: float) -> None:
        match self.items:
            case Picture(size=size):
                reach = max(size)
            case Grating(size=reach) | Superellipse(extent=reach):
                pass
            case _:
                reach = value
        reach = reach * self.scale / 2 + 1
        top, left = max(math.floor(cy - reach), 0), max(math.floor(cx - reach), 0)
        patch = canvas[top : max(math.ceil(cy + reach), 0), left : max(math.ceil(cx + reach), 0)]
        x = np.arange(left, left + patch.shape[1] + 1) - cx
        y = np.arange(top, top + patch.shape[0] + 1) - cy
        coverage, color = self._paint(x, y, value, extra)
        change = (np.float32(255) * color.astype(np.float32) - patch) * coverage[..., None]
        patch[:] = np.rint(change + patch)

    def _paint(self, x: np.ndarray, y: np.ndarray, value: float, extra: float) -> Paint:
        items, scale = self.items, self.scale
        match items:
            case Disc():
                coverage = shapes.disc(x, y, value * scale / 2)
                if items.outline:
                    coverage -= shapes.disc(x, y, (value / 2 - items.outline) * scale)
                return coverage, self._fill(items, coverage.shape, extra)
            case Ellipse():
                across, along = shapes.rotated(x, y, 180 * extra)
                a, b, line = (
                    value * scale / 2,
                    value * scale / 2 / items.aspect,
                    items.outline * scale,
                )
                coverage = shapes.superellipse(along, across, a, b)
                if line:
                    coverage -= shapes.superellipse(along, across, a - line, b - line)
                return coverage, np.atleast_1d(items.color)
            case Grating():
                across, _ = shapes.rotated(x, y, value)
                wave = np.cos(2 * math.pi * (across / (items.wavelength * scale) + extra))
                color = self.background + items.contrast * self._headroom * wave[..., None]
                return shapes.disc(x, y, items.size * scale / 2), color
            case Superellipse():
                other = float(np.interp(extra, (0, 1), items.unjudged))
                shape, hue = (value, other) if items.judge == "shape" else (other, value)
                power = 2 / max(shape, 0.01)
                radius = shapes.equal_area_radius(items.size * scale, power)
                coverage = shapes.superellipse(*shapes.rotated(x, y, 0), radius, radius, power)
                return coverage, np.array([hue, 0, 1 - hue])
            case Picture():
                picture = self._picture(items, round(extra), round(value))
                rows, columns = (
                    np.floor(edges[:-1] + 0.5 + size / 2).astype(int)
                    for edges, size in zip((y, x), picture.shape, strict=True)
                )
                inside = np.outer(rows // len(picture) == 0, columns // picture.shape[1] == 0)
                return inside, picture.take(rows, 0, mode="clip").take(columns, 1, mode="clip")[
                    ..., None
                ]

    @property
    def _headroom(self) -> np.ndarray:
        return np.minimum(self.background, 1 - self.background)

    def _fill(self, items: Disc, shape: tuple[int, ...], extra: float) -> np.ndarray:
        if items.fill == "random":
            return np.interp([extra], (0, 1), items.luminances)
        if items.fill == "noise":
            noise = np.random.default_rng(round(extra * 1e6)).uniform(-1, 1, (*shape, 1))
            return self.background + self._headroom * noise
        return np.atleast_1d(items.color)

    def _picture(self, items: Picture, identity: int, label: int) -> np.ndarray:
        """The picture scaled to fit the item's size, from 0 to 1."""
        if (identity, label) not in self._pictures:
            path = self._files[identity][label]
            levels = decode_image(read_bytes(path), str(path), 255 * float(gray(self.background)))
            width, height = (max(1, round(length * self.scale)) for length in items.size)
            fitted = ImageOps.contain(Image.fromarray(levels), (width, height))
            self._pictures[identity, label] = np.clip(np.asarray(fitted) / 255, 0, 1)
        return self._pictures[identity, label]
