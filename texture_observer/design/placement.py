"""Giving items what they need to be drawn, besides their values."""

from dataclasses import replace

import numpy as np

from ..errors import InputError
from .items import Grating, Picture
from .sampling import MATCHING
from .schema import Design
from .trials import Trials


def place(
    design: Design,
    trials: Trials,
    rng: np.random.Generator | None = None,
    training: bool | np.ndarray = False,
) -> Trials:
    """Give the items whatever they lack to be drawn: positions, `extra` and a reference."""
    if design.layout is None or trials.values is None:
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
        if isinstance(design.items, Picture):
            extra = _identities(design.items, rng, present.shape, np.asarray(training))
        else:
            extra = rng.random(present.shape)
        trials = replace(trials, extra=np.where(present, extra, np.nan))
    if isinstance(design.items, Grating) and "reference" not in trials.table:
        fixed = design.items.reference
        reference = rng.uniform(0, 180, len(trials)) if fixed == "variable" else fixed
        trials = replace(trials, table=trials.table.assign(reference=reference))
    return trials


def _identities(
    items: Picture, rng: np.random.Generator, shape: tuple[int, ...], training: np.ndarray
) -> np.ndarray:
    """Who is in each crowd: nobody twice, and nobody in both training and tested trials."""
    people = len(items.files())
    split = round(people * items.training_share)
    if min(split, people - split) < shape[2]:
        raise InputError(
            f"{items.folder}: crowds of {shape[2]} need that many people for training and as many "
            f"others for testing, but there are {split} and {people - split}. Add pictures."
        )
    priority = rng.random((*shape[:2], people))
    priority += (np.arange(people) < split) != training.reshape(-1, 1, 1)
    return np.argsort(priority, axis=2)[..., : shape[2]].astype(float)
