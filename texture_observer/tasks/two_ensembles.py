"""Which of two ensembles has the larger mean, or the larger SD?"""

from dataclasses import replace
from itertools import zip_longest

import numpy as np
import pandas as pd

from ..analysis import Analysis, CurveAnalysis, PseAnalysis, Section, ShiftAnalysis
from ..analysis.groupings import ByOrder, ByRank, usual_count
from ..design import Design, Trials, place
from ..design.streams import EXPERIMENT, MATCHING, TRAINING
from ..errors import InputError
from .base import Task
from .panels import BLANK, Panel, View
from .two_ensemble_columns import TWO_ENSEMBLES, TwoEnsembleColumns

OVERSIZE = 1.25
"""Items this many times the design's largest are taken to be in other units."""
MEANS_APART = 1.4
"""So is a median mean this many times beyond the design's range of means."""


class TwoEnsembles(Task):
    def __init__(self, design: Design) -> None:
        super().__init__(design)
        assert design.comparison
        self.settings = design.comparison
        self.options = ("margin",) * self.settings.by_ratio + ("link",) * self.in_sequence

    @property
    def columns(self) -> TwoEnsembleColumns:
        return TWO_ENSEMBLES[self.settings.sides]

    def analyses(self, trials: Trials, link: str = "logistic") -> list[Analysis]:
        """A shift is a ratio, which only sizes and SDs have. Without one, the PSE is the result."""
        analyses: list[Analysis] = [ShiftAnalysis()] if self.settings.by_ratio else []
        if not (analyses and np.ptp(trials.count_ratio)):
            analyses.append(PseAnalysis())
        analyses.append(CurveAnalysis())
        if self.in_sequence and self.judged == "mean" and trials.values is not None:
            count = usual_count(trials.values)
            analyses.append(self.weight_analysis([ByRank(count), ByOrder(count)], trials, link))
        return analyses

    def trials(self, repeat: int = 0) -> Trials:
        rng, pairs, set_sizes = (
            self._random(EXPERIMENT, repeat),
            self.settings.judged_pairs,
            self.settings.set_sizes,
        )
        if self.settings.swap and sorted(map(tuple, pairs)) != sorted(map(tuple, pairs[:, ::-1])):
            raise InputError(
                f"{self.design.name}: comparison.swap needs levels that are symmetric about 0."
            )
        types: list[Trials] = []
        for i, sizes in enumerate(set_sizes):
            if self.settings.swap and sizes[0] != sizes[1] and sizes[::-1] in set_sizes[:i]:
                mirrored = types[set_sizes.index(sizes[::-1])].mirrored()
                types.append(mirrored[np.argsort(mirrored.level, kind="stable")])
            else:
                types.append(self._trial_type(rng, i, pairs))
        return Trials.concatenate(types).numbered()

    def training_trials(self, repeat: int = 0) -> Trials:
        rng, pairs, ratio = (
            self._random(TRAINING, repeat),
            self.settings.judged_pairs,
            self.design.training.ratio,
        )
        easy = pairs[self.settings.at_ratio(pairs, ratio)]
        equal = [i for i, (left, right) in enumerate(self.settings.set_sizes) if left == right]
        if self.settings.has_training(ratio) and repeat:
            return Trials.concatenate([self._trial_type(rng, i, easy) for i in equal]).numbered()
        if self.settings.has_training(ratio):
            trials = self.trials()
            return trials[trials.training]
        counts, rows = np.unique(self.settings.set_sizes), np.arange(self.design.training.examples)
        larger, smaller = self._easy_pair(easy)
        judged = np.where((rows[:, None] + [0, 1]) % 2, smaller, larger)
        sizes = counts[rows // 2 % len(counts)].repeat(2).reshape(-1, 2)
        spreads = rows // (2 * len(counts)) % len(self.settings.spreads)
        drawn = replace(self._draw(rng, sizes, judged, spreads), training=np.array(True))
        return place(self.design, drawn, rng).numbered()

    def check(self, trials: Trials) -> None:
        """Image observers draw people's sizes on the design's display, so the units must agree."""
        assert trials.means is not None
        if trials.sds is not None and self.judged != "sd" and not np.diff(trials.means).any():
            raise InputError(
                f"the two means are always equal and the SDs differ, but in {self.design.name} "
                'the mean is judged. Use a design with judge = "sd".'
            )
        if not self.settings.bounds:
            self.feature.require_inside(trials.means, "a mean")
            return
        means = np.atleast_1d(self.settings.mean or self.settings.judged_pairs)
        usual = np.median(trials.means)
        if not means.min() / MEANS_APART <= usual <= means.max() * MEANS_APART:
            raise InputError(
                f"the mean sizes are about {usual:.3g}, and those of {self.design.name} from "
                f"{means.min():.3g} to {means.max():.3g}. Are they in other units, such as "
                "degrees for pixels or radii for diameters? Give them in the design's units, or "
                "write the design in theirs, with display.pixels_per_unit."
            )

    def recognize(self, trials: Trials) -> tuple[Trials, list[Section]]:
        """With levels on the design's scale, and each trial's SDs and distributions by name."""
        if not self.settings.by_ratio and trials.means is not None:
            trials = replace(trials, level=self.feature.difference(*trials.means.T).round(12))
        if (spreads := self._spreads_of(trials)) is not None and trials.conditions is None:
            trials = replace(trials, conditions=self._labels(spreads))
        return trials, []

    def matching(self, described: Trials) -> Trials:
        """A fresh display for each trial of which only the counts and means (or SDs) are known."""
        judged = described.sds if self.judged == "sd" else described.means
        if described.counts is None or judged is None:
            raise InputError(f"{self.design.name} needs each side's count and {self.judged}.")
        if (spreads := self._spreads_of(described)) is None:
            raise InputError(
                f"{self.design.name} has several SDs or distributions, and the files don't say "
                "which each trial had. Add each side's items, or join them to trials.csv with "
                "--trials."
            )
        rng = self._random(MATCHING)
        try:
            return place(
                self.design, self._draw(rng, described.counts, judged, spreads), rng
            ).numbered()
        except InputError as error:
            raise InputError(
                f"{self.design.name} can't make the displays that the responses describe: {error} "
                "Are the sizes in the design's units?"
            ) from error

    def views(self, trials: Trials) -> list[list[View]]:
        largest = np.nanmax(self.values(trials))
        if self.settings.bounds and largest > OVERSIZE * self.feature.high:
            raise InputError(
                f"an item of size {largest:g} is far above {self.design.name}'s largest, "
                f"{self.feature.high:g}. Give sizes in the design's units, or change its bounds."
            )
        trials = place(self.design, trials)
        return [[self._drawn(trials, i, side) for side in (0, 1)] for i in range(len(trials))]

    def screens(self, views: list[View]) -> dict[str, list[Panel]]:
        """Side by side, two sequences run together, and the shorter ends in blanks."""
        if not self.columns.in_intervals:
            return self._named("", [list(pair) for pair in zip_longest(*views, fillvalue=BLANK)])
        first, second = (
            self._named(f"{side}_", [[frame] for frame in view])
            for side, view in zip(self.columns.answers, views, strict=True)
        )
        return first | second

    def _easy_pair(self, at_ratio: np.ndarray) -> tuple[float, float]:
        """The larger and the smaller statistic to learn from, where no trial is for training."""
        pairs, ratio = self.settings.judged_pairs, self.design.training.ratio
        if self.settings.by_ratio:
            larger = (
                at_ratio.max() if len(at_ratio) else np.exp(np.log(pairs).mean()) * np.sqrt(ratio)
            )
            return larger, larger / ratio
        levels = self.feature.difference(*pairs.T)
        easiest = abs(levels).argmax()
        return tuple(pairs[easiest] if levels[easiest] > 0 else pairs[easiest, ::-1])

    def _spreads_of(self, trials: Trials) -> np.ndarray | None:
        """Which of the design's spreads each of people's trials had, if that can be told."""
        settings, labels = self.settings, self.settings.spread_labels
        if len(labels) == 1:
            return np.zeros(len(trials), int)
        if trials.conditions is not None and np.isin(trials.conditions, labels).all():
            return pd.Series(trials.conditions).map({n: i for i, n in enumerate(labels)}).to_numpy()
        if trials.sds is None or trials.means is None or len(settings.distribution) > 1:
            return None
        found = trials.sds if settings.cv is None else trials.sds / trials.means
        sizes = np.array([[side.size for side in sides] for sides in settings.spreads])
        return abs(found[:, None] - sizes).sum(axis=2).argmin(axis=1)

    def _labels(self, spreads: np.ndarray) -> np.ndarray | None:
        labels = self.settings.spread_labels
        return np.array(labels, object)[spreads] if len(labels) > 1 else None

    def _trial_type(self, rng: np.random.Generator, index: int, pairs: np.ndarray) -> Trials:
        """Every spread, draw and shuffle of one entry of `set_sizes`, at these pairs of means."""
        settings, sizes = self.settings, self.settings.set_sizes[index]
        judged = np.tile(pairs.repeat(settings.draws, axis=0), (len(settings.spreads), 1))
        spreads = np.arange(len(settings.spreads)).repeat(len(pairs) * settings.draws)
        drawn = replace(
            self._draw(rng, np.tile(sizes, (len(judged), 1)), judged, spreads),
            training=settings.at_ratio(judged, self.design.training.ratio) & (sizes[0] == sizes[1]),
            draws=np.arange(1, len(judged) + 1) + index * len(judged),
        )
        return place(self.design, drawn[np.arange(len(drawn)).repeat(settings.shuffles)], rng)

    def _draw(
        self, rng: np.random.Generator, sizes: np.ndarray, judged: np.ndarray, spreads: np.ndarray
    ) -> Trials:
        """Item values for rows of (left, right) set sizes and statistics, each with a spread."""
        settings, items = self.settings, self.design.items
        sides = [side for pair in settings.spreads for side in pair]
        side_index = np.array([sides.index(side) for side in sides]).reshape(-1, 2)[spreads]
        kinds = pd.DataFrame(
            {"n": sizes.ravel(), "judged": judged.ravel(), "side": side_index.ravel()}
        )
        values, moments = np.full((sizes.size, sizes.max()), np.nan), np.empty((sizes.size, 2))
        for (count, statistic, side), rows in kinds.groupby(list(kinds)).indices.items():
            source, size = settings.source(statistic, sides[side]), (len(rows), count)
            values[rows, :count] = (
                items.draw_values(rng, size, source) if items else source.ensembles(rng, size, True)
            )
            moments[rows] = source.mean, source.sd
        means, sds = moments.T.reshape(2, -1, 2)
        return Trials(
            level=settings.scale.difference(*judged.T).round(12) + 0.0,
            values=values.reshape(len(sizes), 2, -1),
            counts=sizes,
            means=means,
            sds=sds if self.judged == "sd" or settings.sds_differ else None,
            conditions=self._labels(spreads),
            draws=np.arange(1, len(sizes) + 1),
        )
