"""What the tasks with one ensemble a trial share."""

from abc import abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from ..analysis import Grouping, Section
from ..analysis.groupings import ByBin, ByOrder, ByRank, by_place, usual_count
from ..design import Design, Trials, place
from ..design.streams import EXPERIMENT, TRAINING
from ..design.task_settings import OneEnsemble
from .base import Task
from .columns import moments

MOST_CONDITIONS = 64
"""A column with more values than this holds each trial's own mean or SD, not a generating one."""


@dataclass(frozen=True, eq=False)
class Recognized(Section):
    """How people's trials differ from the design's."""

    trials: int
    other_counts: int
    """The trials that don't have one of the design's numbers of items."""
    means_inferred: bool


class OneEnsembleTask(Task):
    settings: OneEnsemble

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        assert isinstance(design.task_settings, OneEnsemble)
        self.settings = design.task_settings

    @abstractmethod
    def standards(self, trials: Trials) -> np.ndarray: ...

    def values(self, trials: Trials) -> np.ndarray:
        values = super().values(trials)
        self.feature.require_inside(values, "an item")
        return values

    def trials(self, repeat: int = 0) -> Trials:
        rng, cells = self._random(EXPERIMENT, repeat), self.settings.cells
        shares = np.array([cell.probability for cell in cells])
        return self._draw(rng, self._divide(rng, shares, self.settings.trials))

    def training_trials(self, repeat: int = 0) -> Trials:
        rng, shares = self._random(TRAINING, repeat), self._training_shares()
        trials = self._draw(rng, self._divide(rng, shares, self.design.training.examples))
        return replace(trials, training=np.array(True))

    def recognize(self, trials: Trials) -> tuple[Trials, list[Section]]:
        """SDs are the file's generating values, or else the design's nearest to the items' own."""
        counts = np.isfinite(self.values(trials)).sum(axis=2)
        level, sds, inferred = self._likeliest(trials)
        given = generating(trials.sds)
        trials = replace(
            trials,
            level=level,
            sds=(sds if given is None else given)[:, None],
            counts=counts if len(self.settings.counts) > 1 else None,
        )
        others = np.sum(~np.isin(counts, list(self.settings.counts)))
        return trials, [Recognized(len(trials), int(others), inferred)]

    def groupings(self, trials: Trials) -> list[Grouping]:
        """The ways in which these trials' items can be sorted, to find the weight of each sort."""
        count = usual_count(self.values(trials))
        groupings: list[Grouping] = [ByRank(count), self._bins(trials, count)]
        if self.in_sequence:
            groupings.append(ByOrder(count))
        if (layout := self.design.layout) and trials.x is not None:
            fixed = layout.places(self.settings.counts, self.design.display.size)
            groupings += by_place(count, trials, self.design.display.center, *fixed)
        return groupings

    @abstractmethod
    def _bins(self, trials: Trials, count: int) -> ByBin: ...

    def _likeliest(self, trials: Trials) -> tuple[np.ndarray, np.ndarray, bool]:
        """Each trial's level and SD, and whether the level is only a guess."""
        items = moments(self.values(trials))
        own = (items["sd"] / items["mean"] if self.settings.relative else items["sd"])[:, 0]
        sds = np.unique([cell.sd for cell in self.settings.cells])
        nearest = sds[np.searchsorted((sds[1:] + sds[:-1]) / 2, own)]
        return self.true_evidence(trials).round(9) + 0.0, nearest, False

    def _training_shares(self) -> np.ndarray:
        return np.array([cell.probability for cell in self.settings.cells])

    def _divide(self, rng: np.random.Generator, shares: np.ndarray, total: int) -> np.ndarray:
        """How many of the trials each cell gets. Those that get one more are picked at random."""
        order = rng.permutation(len(shares))
        return in_proportion(shares[order], total)[np.argsort(order)]

    def _draw(self, rng: np.random.Generator, each: np.ndarray) -> Trials:
        """So many trials of each cell."""
        settings, cells = self.settings, self.settings.cells
        values = np.full((each.sum(), 1, max(settings.counts)), np.nan)
        for cell, n, end in zip(cells, each, each.cumsum(), strict=True):
            if n:
                drawn = cell.source.ensembles(rng, (n, cell.set_size), settings.standardize)
                values[end - n : end, 0, : cell.set_size] = drawn
        described = [
            (c.level, c.source.mean, c.sd, c.set_size, c.source.shape.label) for c in cells
        ]
        level, mean, sd, count, shape = (
            np.repeat(own, each) for own in zip(*described, strict=True)
        )
        trials = Trials(
            level=level.astype(float),
            values=values,
            counts=count[:, None] if len(settings.counts) > 1 else None,
            means=mean[:, None],
            sds=sd[:, None].astype(float),
            conditions=shape.astype(object) if len(settings.distribution) > 1 else None,
            draws=np.arange(1, each.sum() + 1),
        )
        return place(self.design, self._completed(rng, trials), rng).numbered()

    def _completed(self, rng: np.random.Generator, trials: Trials) -> Trials:
        """Freshly drawn trials, with whatever else the task gives them."""
        return trials


def in_proportion(shares: np.ndarray, total: int) -> np.ndarray:
    return np.diff(np.round(np.cumsum(shares) * total), prepend=0).astype(int)


def generating(column: np.ndarray | None) -> np.ndarray | None:
    """A file's means or SDs, if they are those of conditions."""
    return None if column is None or len(np.unique(column)) > MOST_CONDITIONS else column[:, 0]
