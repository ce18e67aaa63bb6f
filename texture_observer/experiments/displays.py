"""Example displays for a report."""

import numpy as np

from ..design import Design, Trials, place
from ..features import Panels
from ..images import Renderer, pooling_regions
from .result import Display

EXAMPLES = 4


def example_displays(design: Design, trials: Trials) -> list[Display]:
    """A trial of middling difficulty from each of the first trial types."""
    if design.items is None and design.images is None:
        return []
    types, panels, displays = trials.types, Panels(design), []
    names = sorted(types.unique()[:EXAMPLES], key=lambda name: (len(name), name))
    for name in names:
        rows = np.flatnonzero(types == name)
        rows = rows[np.argsort(trials.level[rows], kind="stable")]
        for quarter in (3,) if len(names) > 1 else (1, 3):
            trial = place(design, trials[rows[[quarter * len(rows) // 4]]])
            shown = panels.of(trial)[0][: 1 + design.two_sided]
            if design.images:
                pixels = [panels.levels(panel)[..., None] for panel in shown]
            else:
                pixels = [Renderer(design).panel(trial, 0, side) for side in range(len(shown))]
            regions = [
                pooling_regions(design.pooling, image.shape[:2], panel.fixation)
                for image, panel in zip(pixels, shown, strict=True)
            ]
            title = f"level {trial.level[0]:.3g}"
            displays.append(
                Display(f"{name}, {title}" if len(names) > 1 else title, pixels, regions)
            )
    return displays
