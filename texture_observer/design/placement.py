"""Giving items what they need to be drawn, besides their values."""

from dataclasses import replace

import numpy as np

from .schema import Design
from .streams import MATCHING
from .trials import Trials, require


def place(design: Design, trials: Trials, rng: np.random.Generator | None = None) -> Trials:
    """Give the items whatever they lack to be drawn: positions, `extra` and a reference."""
    if design.layout is None or design.items is None or trials.values is None:
        return trials
    rng = rng or np.random.default_rng([design.seed, MATCHING])
    present = np.isfinite(trials.values)
    if trials.x is None or trials.y is None:
        counts, positions = present.sum(axis=2), np.full((*present.shape, 2), np.nan)
        diameters = design.items.diameters(trials.values)
        for count in np.unique(counts):
            design.check_room(count)
            own = counts == count
            positions[own, :count] = design.layout.draw(
                rng, diameters[own, :count], design.display.size
            )
        trials = replace(trials, x=positions[..., 0], y=positions[..., 1])
    if trials.extra is None:
        extra = design.items.draw_extra(rng, present.shape, trials.training)
        trials = replace(trials, extra=np.where(present, extra, np.nan))
    if trials.references is None and design.ensemble:
        trials = replace(trials, references=design.items.draw_references(rng, len(trials)))
    return trials


def frame_rows(design: Design, trials: Trials, index: int, side: int) -> list[np.ndarray]:
    """All that decides an ensemble's pixels: in each frame, a row of value, x, y and extra an item.

    Items that are shown together make one frame.
    """
    arrays = [a for a in (trials.values, trials.x, trials.y, trials.extra) if a is not None]
    rows = np.stack([array[index, side] for array in arrays], axis=1)
    rows = rows[np.isfinite(rows[:, 0])]
    frames = list(rows[:, None]) if design.task_settings.in_sequence else [rows]
    if design.items is None or design.ensemble is None or trials.references is None:
        return frames
    reference, center = trials.references[index], design.display.center
    return [design.items.with_reference(frame, reference, center) for frame in frames]


def check_positions(design: Design, trials: Trials) -> None:
    """Refuse positions that were given, if the design's display can't have shown them."""
    if design.items is None or trials.values is None or trials.x is None or trials.y is None:
        return
    (width, height), x, y = design.display.size, trials.x, trials.y
    off = (x < 0) | (x > width) | (y < 0) | (y > height)
    if off.any():
        require(
            ~off,
            f"an item at ({x[off][0]:g}, {y[off][0]:g}) is off the display, which is {width:g} by "
            f"{height:g}. Give positions in the design's units from the top left. If yours are "
            "from the center with y up, add --map origin=center.",
        )
    apart = np.hypot(*(np.nanmax(axis, axis=2) - np.nanmin(axis, axis=2) for axis in (x, y)))
    heaped = apart < np.nanmax(design.items.diameters(trials.values), axis=2) / 2
    several = np.isfinite(x).sum(axis=2) > 1
    if not design.task_settings.in_sequence and heaped[several].sum() > several.sum() / 2:
        require(
            ~(heaped & several),
            "the items lie on top of each other. Give positions in the design's units, or set "
            "sequence = true if the items took turns.",
        )
