"""Is the mean of one ensemble above or below a boundary?"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ..analysis import Analysis, CurveAnalysis, PseAnalysis
from ..analysis.groupings import ByBin
from ..design import Trials, place
from ..design.distributions import Normal
from ..design.task_settings import Ensemble
from ..errors import InputError
from .categories import Categories
from .one_ensemble import OneEnsembleTask, generating, in_proportion
from .one_ensemble_columns import ONE_ENSEMBLE, OneEnsembleColumns
from .panels import View

SCALES = (0.2, 2.5)
"""The items' RMS distance from the boundary must be within these multiples of the design's."""
OFF_CENTER = 0.5
"""And their mean within this share of that distance of the design's, unless by chance."""
FROM_REFERENCE = (
    "Orientations must be degrees from the reference. If yours are not, add --map absolute=true, "
    "with the reference in a column named reference or as --map constants.reference=VALUE."
)


class AgainstBoundary(OneEnsembleTask):
    """The right answer follows the generating mean, or the items' own if all of those are 0."""

    settings: Ensemble
    options = ("link",)

    @property
    def columns(self) -> OneEnsembleColumns:
        return ONE_ENSEMBLE

    @cached_property
    def categories(self) -> Categories:
        return Categories.of(self.feature, self.settings.cells)

    def standards(self, trials: Trials) -> np.ndarray:
        return np.full(len(trials), self.settings.boundary)

    def origins(self, values: np.ndarray) -> np.ndarray:
        """The range's center, which on a circle is the boundary."""
        return np.full(values.shape[:-1], self.feature.center)

    def analyses(self, trials: Trials, link: str = "logistic") -> list[Analysis]:
        weights = self.weight_analysis(self.groupings(trials), trials, link)
        return [PseAnalysis(), CurveAnalysis(), weights]

    def views(self, trials: Trials) -> list[list[View]]:
        """Each display is judged against itself with every item at the boundary."""
        at_boundary = 0 * self.values(trials) + self.settings.boundary
        shown = place(self.design, trials)
        neutral = replace(shown, values=at_boundary)
        return [[self._drawn(shown, i, 0), self._drawn(neutral, i, 0)] for i in range(len(trials))]

    def check(self, trials: Trials) -> None:
        """An observer's prior is the design's distribution, so people's items must be from it."""
        if trials.probes is not None and np.ptp(trials.probes):
            raise InputError(
                "the trials have a probe that varies, and the design a fixed boundary. Use a "
                "design with [probe], or rename the column if it is something else."
            )
        offsets, cells = self._from_boundary(trials), self.settings.cells
        hint = FROM_REFERENCE if self.settings.period else ""
        if trials.references is not None and self.settings.period:
            turned = self.feature.difference(offsets, trials.references[:, None])
            as_turned, as_given = (
                np.logaddexp.reduce(self._log_likelihoods(own), axis=1) for own in (turned, offsets)
            )
            if _surely_above(as_turned - as_given, 0):
                raise InputError(f"the items lie round each trial's reference, not round 0. {hint}")
        shares, levels = np.array([(cell.probability, cell.level) for cell in cells]).T
        sds = np.array([c.source.total_sd / self.feature.stretch(c.source.mean) for c in cells])
        expected = np.sqrt(shares @ (levels**2 + sds**2))
        found, evenly = np.sqrt(np.nanmean(offsets**2)), self.feature.span / np.sqrt(12)
        all_round = self.settings.period and found > 0.85 * evenly > 1.5 * expected
        if all_round or not SCALES[0] * expected < found < SCALES[1] * expected:
            raise InputError(
                f"the items lie about {found:.3g} from the boundary, and the design's about "
                f"{expected:.3g}. Give them in the design's units, and use a design with the "
                f"experiment's means and SDs. {hint}"
            )
        averages, usual = self.true_evidence(trials), shares @ levels
        if any(_surely_above(s * (averages - usual), OFF_CENTER * expected) for s in (1, -1)):
            raise InputError(
                f"the items' mean is {averages.mean():.3g} from the boundary, and the design's "
                f"{usual:z.3g}. Use a design with the experiment's boundary and means. {hint}"
            )
        if (means := generating(trials.means)) is not None and np.ptp(means):
            stated = self._levels(means)
            if _surely_above((averages.mean() - averages) * (stated - stated.mean()), 0):
                raise InputError(
                    "the items fall as the column 'mean' rises. Reverse the sign of one of them."
                )

    def _from_boundary(self, trials: Trials) -> np.ndarray:
        return self.feature.difference(self.values(trials)[:, 0], self.settings.boundary)

    def _bins(self, trials: Trials, count: int) -> ByBin:
        return ByBin(count, self.settings.bin_span or self.feature.span / 4)

    def _likeliest(self, trials: Trials) -> tuple[np.ndarray, np.ndarray, bool]:
        """Levels are the file's generating values, or else those of the likeliest condition."""
        levels, sds = np.array([(cell.level, cell.sd) for cell in self.categories.cells]).T
        likeliest = self._log_likelihoods(self._from_boundary(trials)).argmax(axis=1)
        if not levels.any():
            return self.true_evidence(trials), sds[likeliest], False
        if (means := generating(trials.means)) is None:
            return levels[likeliest], sds[likeliest], True
        return self._levels(means), sds[likeliest], False

    def _levels(self, means: np.ndarray) -> np.ndarray:
        """A file's means are in the items' units, unless their signs show them to be relative."""
        if means.min() < 0 < means.max() and self.feature.low >= 0 and not self.settings.period:
            if self.settings.bounds:
                raise InputError("the column 'mean' must hold sizes, as the items' columns do.")
            return means
        self.feature.require_inside(means, "a mean")
        return self.feature.difference(means, self.settings.boundary).round(6) + 0.0

    def _log_likelihoods(self, offsets: np.ndarray) -> np.ndarray:
        """(trials, conditions), with their priors. As Normals, so that no trial is ruled out."""
        least = (self.feature.high - self.feature.low) / 500
        conditions = [
            own._replace(
                cells=[
                    cell._replace(
                        source=replace(cell.source, shape=Normal(), sd=max(cell.source.sd, least))
                    )
                    for cell in own.cells
                ]
            )
            for own in self.categories.conditions
        ]
        rough = replace(self.categories, conditions=conditions)
        chunks = np.array_split(offsets, 1 + offsets.size // 2**16)
        scores = [np.nansum(np.log(rough.density(chunk)), axis=1) for chunk in chunks]
        # A level of 0 is two conditions, of half its probability each.
        whole = [sum(cell.probability for cell in own.cells) for own in conditions]
        return np.concatenate(scores) + np.log(whole)

    def _training_shares(self) -> np.ndarray:
        """The easiest means."""
        level = np.array([cell.level for cell in self.settings.cells])
        easiest = (level == level.min()) | (level == level.max())
        return easiest / easiest.sum()

    def _divide(self, rng: np.random.Generator, shares: np.ndarray, total: int) -> np.ndarray:
        """In the order of the means, so that each side has its share to within one trial."""
        return in_proportion(shares, total)

    def _completed(self, rng: np.random.Generator, trials: Trials) -> Trials:
        if any(self.settings.means):
            return trials
        return replace(trials, level=self.true_evidence(trials).round(12))


def _surely_above(values: np.ndarray, bound: float) -> bool:
    """Whether their mean is, by more than chance."""
    return bool(values.mean() > max(bound, 4 * values.std() / np.sqrt(len(values))))
