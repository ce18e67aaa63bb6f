"""Which of two ensembles has the larger mean, or the larger SD?"""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..design import Design, Trials, place
from ..design.distributions import EXPERIMENT, MATCHING, TRAINING
from ..design.task_settings import at_ratio
from ..errors import InputError
from .base import CENTER, Panel, Task
from .two_ensemble_columns import TWO_ENSEMBLES, TwoEnsembleColumns

OVERSIZE = 1.25
"""Items this many times the design's largest are taken to be in other units."""
MEANS_APART = 1.4
"""So is a median mean this many times beyond the design's range of means."""


class TwoEnsembles(Task):
    def __init__(self, design: Design) -> None:
        super().__init__(design)
        assert design.comparison and design.items
        self.settings, self.items = design.comparison, design.items
        self.judged = self.settings.judge

    @property
    def columns(self) -> TwoEnsembleColumns:
        return TWO_ENSEMBLES[self.settings.sides]

    def evidence(self, summaries: np.ndarray) -> np.ndarray:
        return self.feature.difference(summaries[:, 0], summaries[:, 1])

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
        easy = pairs[at_ratio(pairs, ratio)]
        equal = [i for i, (left, right) in enumerate(self.settings.set_sizes) if left == right]
        if self.settings.has_training(ratio) and repeat:
            return Trials.concatenate([self._trial_type(rng, i, easy) for i in equal]).numbered()
        if self.settings.has_training(ratio):
            trials = self.trials()
            return trials[trials.training]
        larger = easy.max() if len(easy) else np.exp(np.log(pairs).mean()) * np.sqrt(ratio)
        counts, rows = np.unique(self.settings.set_sizes), np.arange(self.design.training.examples)
        judged = np.where((rows[:, None] + [0, 1]) % 2, larger / ratio, larger)
        sizes = counts[rows // 2 % len(counts)].repeat(2).reshape(-1, 2)
        drawn = replace(self._draw(rng, sizes, judged), training=np.array(True))
        return place(self.design, drawn, rng).numbered()

    def check(self, trials: Trials) -> None:
        """Image observers draw people's sizes on the design's display, so the units must agree."""
        if trials.sds is not None and self.judged != "sd":
            raise InputError(
                f"the two means are always equal and the SDs differ, but in {self.design.name} "
                'the mean is judged. Use a design with judge = "sd".'
            )
        assert trials.means is not None
        means = np.atleast_1d(self.settings.mean or self.settings.judged_pairs)
        usual = np.median(trials.means)
        if not means.min() / MEANS_APART <= usual <= means.max() * MEANS_APART:
            raise InputError(
                f"the mean sizes are about {usual:.3g}, and those of {self.design.name} from "
                f"{means.min():.3g} to {means.max():.3g}. Are they in other units, such as "
                "degrees for pixels or radii for diameters? Give them in the design's units, or "
                "write the design in theirs, with display.pixels_per_unit."
            )

    def matching(self, described: Trials) -> Trials:
        """A fresh display for each trial of which only the counts and means (or SDs) are known."""
        judged = described.sds if self.judged == "sd" else described.means
        if described.counts is None or judged is None:
            raise InputError(f"{self.design.name} needs each side's count and {self.judged}.")
        rng = self._random(MATCHING)
        try:
            return place(self.design, self._draw(rng, described.counts, judged), rng).numbered()
        except InputError as error:
            raise InputError(
                f"{self.design.name} can't make the displays that the responses describe: {error} "
                "Are the sizes in the design's units?"
            ) from error

    def panels(self, trials: Trials) -> list[list[Panel]]:
        if (largest := np.nanmax(self.values(trials))) > OVERSIZE * self.feature.high:
            raise InputError(
                f"an item of size {largest:g} is far above {self.design.name}'s largest, "
                f"{self.feature.high:g}. Give sizes in the design's units, or change its bounds."
            )
        trials = place(self.design, trials)
        fixations = (CENTER, CENTER) if self.columns.in_sequence else self._fixations_between_sides
        return [
            [self._drawn(trials, i, side, fixation) for side, fixation in enumerate(fixations)]
            for i in range(len(trials))
        ]

    def _trial_type(self, rng: np.random.Generator, index: int, pairs: np.ndarray) -> Trials:
        """Every draw and shuffle of one entry of `set_sizes`, at these pairs of means."""
        sizes, judged = self.settings.set_sizes[index], pairs.repeat(self.settings.draws, axis=0)
        drawn = replace(
            self._draw(rng, np.tile(sizes, (len(judged), 1)), judged),
            training=at_ratio(judged, self.design.training.ratio) & (sizes[0] == sizes[1]),
            draws=np.arange(1, len(judged) + 1) + index * len(judged),
        )
        return place(self.design, drawn[np.arange(len(drawn)).repeat(self.settings.shuffles)], rng)

    def _draw(self, rng: np.random.Generator, sizes: np.ndarray, judged: np.ndarray) -> Trials:
        """Item values for rows of (left, right) set sizes and judged statistics."""
        values = np.full((sizes.size, sizes.max()), np.nan)
        kinds = pd.DataFrame({"count": sizes.ravel(), "judged": judged.ravel()})
        for (count, statistic), rows in kinds.groupby(["count", "judged"]).indices.items():
            mean, sd = self.settings.moments(statistic)
            values[rows, :count] = self.items.draw_values(
                rng, (len(rows), count), mean, sd, self.feature
            )
        common_mean = self.settings.mean
        return Trials(
            level=self.evidence(judged).round(12) + 0.0,
            values=values.reshape(len(sizes), 2, -1),
            counts=sizes,
            means=np.full(judged.shape, common_mean) if common_mean else judged,
            sds=judged if common_mean else None,
            draws=np.arange(1, len(sizes) + 1),
        )
