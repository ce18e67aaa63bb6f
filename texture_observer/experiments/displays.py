"""Example displays for a report."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..analysis import Section
from ..design import Trials
from ..features import Pixels
from ..images import Region, pooling_regions
from ..tasks import Task

EXAMPLES = 4
MOST_PANELS = 6


class Display(NamedTuple):
    """An example trial: its panels (0–255), and the pooling regions of each."""

    type: str | None
    level: float
    panels: list[np.ndarray]
    regions: list[list[Region]]
    abridged: bool
    """Whether the frames before the last are left out, after the first few."""


@dataclass(frozen=True, eq=False)
class Examples(Section):
    displays: list[Display]
    pooled: bool
    """Whether an observer looked at them through the regions."""


def example_displays(task: Task, trials: Trials, pooled: bool) -> list[Examples]:
    """A trial of middling difficulty from each of the first trial types."""
    types, pixels, displays = trials.types(), Pixels(task.design, colors=True), []
    for name, rows in list(types.items())[:EXAMPLES] if task.has_pixels else ():
        rows = rows[np.argsort(trials.level[rows], kind="stable")]
        for quarter in (3,) if len(types) > 1 else (1, 3):
            trial = trials[rows[[quarter * len(rows) // 4]]]
            screens = task.screens(task.views(trial)[0])
            shown = [panel for screen in screens.values() for panel in screen]
            if omitted := len(shown) > MOST_PANELS:
                shown = shown[: MOST_PANELS - task.ensembles] + shown[-task.ensembles :]
            images = [pixels.in_file(panel) for panel in shown]
            regions = [
                pooling_regions(task.design.pooling, image.shape[:2], panel.fixation)
                for image, panel in zip(images, shown, strict=True)
            ]
            displays.append(
                Display(name if len(types) > 1 else None, trial.level[0], images, regions, omitted)
            )
    return [Examples(displays, pooled)] if displays else []
