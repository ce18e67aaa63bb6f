"""The panels of a design's trials: each is one ensemble's pixels, drawn or read from a file."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..design import Design, Trials, place
from ..errors import InputError
from ..files import decode_image, gray, read_bytes
from ..images import Renderer


class Panel(NamedTuple):
    """Enough to get a panel's pixels. Equal panels are measured once."""

    source: bytes | Path
    """The item rows to draw, or an image file."""
    half: int | None
    """The half of a screenshot, if the file shows both ensembles."""
    fixation: float
    """Where the eyes are, across the panel's width."""


class Panels:
    def __init__(self, design: Design) -> None:
        self.design = design
        self._renderer = None if design.images else Renderer(design)
        self.background = float(gray(np.rint(255 * np.atleast_1d(design.display.background))))

    def of(self, trials: Trials) -> list[list[Panel]]:
        """For each trial, its panel and then the one to subtract, if there is one."""
        task = self.design.comparison
        beside = self.design.two_sided and not (task and task.sides == "first-second")
        fixations = (1.0, 0.0) if beside and self.design.pooling.kind == "eccentric" else (0.5, 0.5)
        if self.design.images:
            return self._files(trials, fixations)
        assert self._renderer and trials.values is not None
        if task and np.nanmax(trials.values) > 1.25 * task.bounds[1]:
            raise InputError(
                f"an item of size {np.nanmax(trials.values):g} is far above {self.design.name}'s "
                f"largest, {task.bounds[1]:g}. Give sizes in the design's units, or change its "
                "bounds."
            )
        trials = place(self.design, trials)
        sides = [(trials, 0), (trials, 1)]
        if self.design.ensemble:
            assert trials.values is not None
            sides[1] = replace(trials, values=0 * trials.values + self.design.ensemble.boundary), 0
        return [
            [
                Panel(self._renderer.item_rows(source, i, side).tobytes(), None, fixation)
                for (source, side), fixation in zip(sides, fixations, strict=True)
            ]
            for i in range(len(trials))
        ]

    def levels(self, panel: Panel, data: bytes | None = None) -> np.ndarray:
        """Gray levels on the 0–255 scale. `data` is the file's content, if already read."""
        if isinstance(panel.source, bytes):
            assert self._renderer
            return gray(self._renderer.draw(np.frombuffer(panel.source).reshape(-1, 4)))
        levels = decode_image(data or read_bytes(panel.source), str(panel.source), self.background)
        if panel.half is None:
            return levels
        width = max(1, levels.shape[1] // 2)
        return levels[:, -width:] if panel.half else levels[:, :width]

    def _files(self, trials: Trials, fixations: tuple[float, float]) -> list[list[Panel]]:
        assert self.design.images
        table, reference = trials.table, self.design.images.reference
        if "left_image" in table:
            pairs = zip(table.left_image, table.right_image, strict=True)
            return [
                [Panel(Path(left), None, fixations[0]), Panel(Path(right), None, fixations[1])]
                for left, right in pairs
            ]
        if self.design.two_sided:
            return [[Panel(Path(f), half, fixations[half]) for half in (0, 1)] for f in table.image]
        subtracted = [Panel(reference, None, 0.5)] if reference else []
        return [[Panel(Path(file), None, 0.5), *subtracted] for file in table.image]
