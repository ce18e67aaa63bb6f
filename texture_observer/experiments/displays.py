"""Example displays for a report."""

import numpy as np

from ..design import Design, Trials
from ..features import Pixels
from ..images import pooling_regions
from ..tasks import task_of
from .result import Display

EXAMPLES = 4


def example_displays(design: Design, trials: Trials) -> list[Display]:
    """A trial of middling difficulty from each of the first trial types."""
    task, types, pixels, displays = task_of(design), trials.types(), Pixels(design), []
    for name, rows in list(types.items())[:EXAMPLES] if task.has_pixels else ():
        rows = rows[np.argsort(trials.level[rows], kind="stable")]
        for quarter in (3,) if len(types) > 1 else (1, 3):
            trial = trials[rows[[quarter * len(rows) // 4]]]
            shown = task.panels(trial)[0][: task.ensembles]
            images = [pixels.colors(panel) for panel in shown]
            regions = [
                pooling_regions(design.pooling, image.shape[:2], panel.fixation)
                for image, panel in zip(images, shown, strict=True)
            ]
            title = f"level {trial.level[0]:.3g}"
            displays.append(
                Display(f"{name}, {title}" if len(types) > 1 else title, images, regions)
            )
    return displays
