"""Giving items what they need to be drawn, besides their values."""

from dataclasses import replace

import numpy as np

from .distributions import MATCHING
from .schema import Design
from .trials import Trials


def place(
    design: Design,
    trials: Trials,
    rng: np.random.Generator | None = None,
    training: bool | np.ndarray = False,
) -> Trials:
    """Give the items whatever they lack to be drawn: positions, `extra` and a reference."""
    if design.layout is None or design.items is None or trials.values is None:
        return trials
    rng = rng or np.random.default_rng([design.seed, MATCHING])
    present = np.isfinite(trials.values)
    if trials.x is None or trials.y is None:
        counts, positions = present.sum(axis=2), np.full((*present.shape, 2), np.nan)
        for count in np.unique(counts):
            design.check_room(count)
            panel, chosen = (design.display.width, design.display.height), counts == count
            positions[chosen, :count] = design.layout.draw(rng, chosen.sum(), count, panel)
        trials = replace(trials, x=positions[..., 0], y=positions[..., 1])
    if trials.extra is None:
        extra = design.items.draw_extra(rng, present.shape, np.asarray(training))
        trials = replace(trials, extra=np.where(present, extra, np.nan))
    if "reference" not in trials.table:
        reference = design.items.draw_references(rng, len(trials))
        if reference is not None:
            trials = replace(trials, table=trials.table.assign(reference=reference))
    return trials
