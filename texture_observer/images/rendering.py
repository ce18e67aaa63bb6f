"""Trials to 8-bit pixels."""

import math
from functools import cached_property

import numpy as np
from PIL import Image, ImageOps

from ..design import Design, Trials
from ..design.items import Patch
from ..errors import InputError
from ..files import decode_image, gray, read_bytes
from ..tasks import Panel, task_of


class Renderer:
    """Draws a design's trials as uint8 arrays (height, width, 1 or 3), as files hold them.

    Parameters
    ----------
    design : Design
        With [items] and a [layout].

    Examples
    --------
    >>> design = tob.load_design("cain2018")
    >>> tob.Renderer(design).trial(tob.make_trials(design), 0).shape
    (800, 1280, 1)
    """

    def __init__(self, design: Design) -> None:
        if design.items is None:
            raise InputError(f"{design.name} has no [items] and [layout], so nothing can be drawn.")
        self.design, self.items, self.display = design, design.items, design.display
        self.scale = design.display.pixels_per_unit
        self.background = np.atleast_1d(design.display.background)
        self.channels = max(self.items.channels, len(self.background))
        self._files = self.items.files()
        self._pictures: dict[int, np.ndarray] = {}

    def trial(self, trials: Trials, index: int) -> np.ndarray:
        """All that a trial shows, side by side and in order."""
        task = task_of(self.design)
        screens = task.screens(task.views(trials[[index]])[0])
        return np.hstack([self.screen(panels) for panels in screens.values()])

    def screen(self, panels: list[Panel]) -> np.ndarray:
        drawn = [self.draw(_rows(panel)) for panel in panels]
        return np.hstack(drawn) if len(drawn) > 1 else drawn[0]

    def draw(self, rows: np.ndarray) -> np.ndarray:
        canvas = self._blank.copy()
        for value, x, y, extra in rows.tolist():
            self._draw(canvas, value, x, y, extra)
        return canvas

    def boxes(self, panel: Panel) -> list[tuple[slice, slice]]:
        """The rows and columns round each item. All the rest is background."""
        return [self._box(value, x, y) for value, x, y, _ in _rows(panel).tolist()]

    @cached_property
    def _blank(self) -> np.ndarray:
        return np.full(
            (*self.display.shape, self.channels), self.display.background_levels, np.uint8
        )

    def _box(self, value: float, x: float, y: float) -> tuple[slice, slice]:
        reach = max(self.items.extent(value)) * self.scale / 2 + 1
        rows, columns = (
            slice(max(math.floor(center - reach), 0), max(math.ceil(center + reach), 0))
            for center in (y * self.scale, x * self.scale)
        )
        return rows, columns

    def _draw(self, canvas: np.ndarray, value: float, cx: float, cy: float, extra: float) -> None:
        rows, columns = self._box(value, cx, cy)
        pixels = canvas[rows, columns]
        x = np.arange(columns.start, columns.start + pixels.shape[1] + 1) - cx * self.scale
        y = np.arange(rows.start, rows.start + pixels.shape[0] + 1) - cy * self.scale
        patch = Patch(x, y, self.scale, self.background, self._picture)
        coverage, color = self.items.paint(patch, value, extra)
        light = self.display.light(pixels)  # edges blend in light, so that areas are right
        change = (np.float32(255) * color.astype(np.float32) - light) * coverage[..., None]
        pixels[:] = np.rint(self.display.levels(change + light))

    def _picture(self, index: int) -> np.ndarray:
        if index not in self._pictures:
            path = self._files[index]
            levels = decode_image(
                read_bytes(path), str(path), float(gray(self.display.levels(255 * self.background)))
            )
            width, height = (max(1, round(side * self.scale)) for side in self.items.extent(0))
            fitted = ImageOps.contain(Image.fromarray(self.display.light(levels)), (width, height))
            self._pictures[index] = np.clip(np.asarray(fitted) / 255, 0, 1)
        return self._pictures[index]


def _rows(panel: Panel) -> np.ndarray:
    assert isinstance(panel.source, bytes)
    return np.frombuffer(panel.source).reshape(-1, 4)
