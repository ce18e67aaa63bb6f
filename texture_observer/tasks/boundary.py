"""Is the mean of one ensemble above or below a boundary?"""

from dataclasses import replace

import numpy as np

from ..design import Design, Trials, place
from ..design.distributions import EXPERIMENT, TRAINING, NormalMixture, standardized
from .base import Panel, Task
from .boundary_columns import ONE_ENSEMBLE, OneEnsembleColumns


class AgainstBoundary(Task):
    def __init__(self, design: Design) -> None:
        super().__init__(design)
        assert design.ensemble
        self.settings = design.ensemble

    @property
    def columns(self) -> OneEnsembleColumns:
        return ONE_ENSEMBLE

    def offsets(self, trials: Trials) -> np.ndarray:
        """(trials, items): how far each value lies above the boundary."""
        return self.settings.offsets(super().values(trials)[:, 0])

    def values(self, trials: Trials) -> np.ndarray:
        """A circle is cut opposite the boundary."""
        return self.settings.boundary + self.offsets(trials)[:, None]

    def evidence(self, summaries: np.ndarray) -> np.ndarray:
        return self.feature.difference(summaries[:, 0], self.settings.boundary)

    def trials(self, repeat: int = 0) -> Trials:
        shares = self.settings.conditions.probability
        return self._draw(self._random(EXPERIMENT, repeat), shares, self.settings.trials)

    def training_trials(self, repeat: int = 0) -> Trials:
        mean = self.settings.conditions.mean
        easiest = (mean == mean.min()) | (mean == mean.max())
        shares, total = easiest / easiest.sum(), self.design.training.examples
        return replace(
            self._draw(self._random(TRAINING, repeat), shares, total), training=np.array(True)
        )

    def panels(self, trials: Trials) -> list[list[Panel]]:
        """Each display is judged against itself with every item at the boundary."""
        at_boundary = 0 * self.values(trials) + self.settings.boundary
        shown = place(self.design, trials)
        neutral = replace(shown, values=at_boundary)
        return [[self._drawn(shown, i, 0), self._drawn(neutral, i, 0)] for i in range(len(trials))]

    def _draw(self, rng: np.random.Generator, shares: np.ndarray, total: int) -> Trials:
        """`total` trials, divided among the conditions in these shares."""
        mean, sd, _ = self.settings.conditions
        counts = np.diff(np.round(np.cumsum(shares) * total), prepend=0).astype(int)
        conditions = zip(self.settings.distributions, counts, strict=True)
        values = np.concatenate([self._ensembles(rng, source, n) for source, n in conditions if n])
        trials = Trials(
            level=mean.repeat(counts),
            values=values[:, None],
            means=mean.repeat(counts)[:, None] + self.settings.boundary,
            sds=sd.repeat(counts)[:, None],
            draws=np.arange(1, total + 1),
        )
        return place(self.design, trials, rng).numbered()

    def _ensembles(self, rng: np.random.Generator, source: NormalMixture, n: int) -> np.ndarray:
        def draw(rows: int) -> np.ndarray:
            return source.sample(rng, (rows, self.settings.count))

        if not self.settings.standardize:
            return draw(n)
        return standardized(draw, n, source.mean, source.total_sd, self.feature)
