"""Is the mean of one ensemble above or below a boundary?"""

from dataclasses import dataclass, replace

import numpy as np

from ..analysis import Analysis, CurveAnalysis, Section, WeightAnalysis
from ..design import Design, Trials, place
from ..design.distributions import EXPERIMENT, TRAINING, NormalMixture, standardized
from ..errors import InputError
from .base import Panel, Task
from .boundary_columns import ONE_ENSEMBLE, OneEnsembleColumns

MOST_CONDITIONS = 64
"""A column with more values than this holds each trial's own mean or SD, not a generating one."""


@dataclass(frozen=True, eq=False)
class Recognized(Section):
    """How people's trials differ from the design's."""

    trials: int
    other_counts: int
    """The trials that don't have the design's number of items."""
    means_inferred: bool


SCALES = (0.2, 2.5)
"""The items' RMS distance from the boundary must be within these multiples of the design's."""
OFF_CENTER = 0.5
"""And their mean within this share of that distance of the design's, unless by chance."""
FROM_REFERENCE = (
    "Orientations must be degrees from the reference. If yours are not, add --map absolute=true, "
    "with the reference in a column named reference or as --map constants.reference=VALUE."
)


class AgainstBoundary(Task):
    def __init__(self, design: Design) -> None:
        super().__init__(design)
        assert design.ensemble
        self.settings = design.ensemble

    @property
    def columns(self) -> OneEnsembleColumns:
        return ONE_ENSEMBLE

    def analyses(self, link: str = "logistic") -> list[Analysis]:
        return [CurveAnalysis(), WeightAnalysis(self.settings, link)]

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

    def recognize(self, trials: Trials) -> tuple[Trials, list[Section]]:
        """Levels and SDs are the file's generating values, or else the likeliest condition's."""
        offsets, (mean, sd, _) = self.offsets(trials), self.settings.conditions
        likeliest = self._log_likelihoods(offsets).argmax(axis=1)
        means, sds = _generating(trials.means), _generating(trials.sds)
        level = mean[likeliest] if means is None else self._levels(means)
        spread = sd[likeliest] if sds is None else sds
        other_counts = np.sum(np.isfinite(offsets).sum(axis=1) != self.settings.count)
        remarks = Recognized(len(trials), int(other_counts), means is None)
        return replace(trials, level=level, sds=spread[:, None]), [remarks]

    def _levels(self, means: np.ndarray) -> np.ndarray:
        """A file's means are in the items' units, unless their signs show them to be relative."""
        relative = (
            means.min() < 0 < means.max() and self.feature.low >= 0 and not self.settings.period
        )
        return means if relative else self.settings.offsets(means)

    def check(self, trials: Trials) -> None:
        """An observer's prior is the design's distribution, so people's items must be from it."""
        offsets, (mean, sd, probability) = self.offsets(trials), self.settings.conditions
        hint = FROM_REFERENCE if self.settings.period else ""
        if trials.references is not None and self.settings.period:
            turned = self.feature.difference(offsets, trials.references[:, None])
            gain = np.logaddexp.reduce(self._log_likelihoods(turned), axis=1) - np.logaddexp.reduce(
                self._log_likelihoods(offsets), axis=1
            )
            if _surely_above(gain, 0):
                raise InputError(f"the items lie round each trial's reference, not round 0. {hint}")

        expected = np.sqrt(probability @ (mean**2 + sd**2) + np.var(self.settings.modes))
        found, evenly = np.sqrt(np.nanmean(offsets**2)), self.feature.span / np.sqrt(12)
        all_round = self.settings.period and found > 0.85 * evenly > 1.5 * expected
        if all_round or not SCALES[0] < found / expected < SCALES[1]:
            raise InputError(
                f"the items lie about {found:.3g} from the boundary, and the design's about "
                f"{expected:.3g}. Give them in the design's units, and use a design with the "
                f"experiment's means and SDs. {hint}"
            )
        averages, usual = np.nanmean(offsets, axis=1), probability @ mean
        if _surely_above(averages - usual, OFF_CENTER * expected) or _surely_above(
            usual - averages, OFF_CENTER * expected
        ):
            raise InputError(
                f"the items' mean is {averages.mean():.3g} from the boundary, and the design's "
                f"{usual:z.3g}. Use a design with the experiment's boundary and means. {hint}"
            )
        if (means := _generating(trials.means)) is not None and np.ptp(means):
            products = (averages - averages.mean()) * (
                self._levels(means) - self._levels(means).mean()
            )
            if _surely_above(-products, 0):
                raise InputError(
                    "the items fall as the column 'mean' rises. Reverse the sign of one of them."
                )

    def _log_likelihoods(self, offsets: np.ndarray) -> np.ndarray:
        """(trials, conditions), with each condition's prior."""
        chunks = np.array_split(offsets, 1 + offsets.size // 2**16)
        scores = [np.nansum(np.log(self.settings.density(chunk)), axis=1) for chunk in chunks]
        return np.concatenate(scores) + np.log(self.settings.conditions.probability)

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


def _generating(column: np.ndarray | None) -> np.ndarray | None:
    return None if column is None or len(np.unique(column)) > MOST_CONDITIONS else column[:, 0]


def _surely_above(values: np.ndarray, bound: float) -> bool:
    """Whether their mean is, by more than chance."""
    return bool(values.mean() > max(bound, 4 * values.std() / np.sqrt(len(values))))
