"""Giving items what they need to be drawn, besides their values."""

from dataclasses import replace

import numpy as np

from .distributions import MATCHING
from .schema import Design
from .trials import Trials


def place(design: Design, trials: Trials, rng: np.random.Generator | None = None) -> Trials:
    """Give the items whatever they lack to be drawn: positions, `extra` and a reference."""
    if design.layout is None or design.items is None or trials.values is None:
        return trials
    rng = rng or np.random.default_rng([design.seed, MATCHING])
    present = np.isfinite(trials.values)
    if trials.x is None or trials.y is None:
        counts, positions = present.sum(axis=2), np.full((*present.shape, 2), np.nan)
        for count in np.unique(counts):
            design.check_room(count)
            panel, chosen = design.display.size, counts == count
            positions[chosen, :count] = design.layout.draw(rng, chosen.sum(), count, panel)
        trials = replace(trials, x=positions[..., 0], y=positions[..., 1])
    if trials.extra is None:
        extra = design.items.draw_extra(rng, present.shape, trials.training)
        trials = replace(trials, extra=np.where(present, extra, np.nan))
    if trials.references is None:
        trials = replace(trials, references=design.items.draw_references(rng, len(trials)))
    return trials


def item_rows(design: Design, trials: Trials, index: int, side: int) -> np.ndarray:
    """All that decides a panel's pixels: a row of value, x, y and extra for each item."""
    arrays = [a for a in (trials.values, trials.x, trials.y, trials.extra) if a is not None]
    rows = np.stack([array[index, side] for array in arrays], axis=1)
    rows = rows[np.isfinite(rows[:, 0])]
    if design.items is None or trials.references is None:
        return rows
    return design.items.with_reference(rows, trials.references[index], design.display.center)
