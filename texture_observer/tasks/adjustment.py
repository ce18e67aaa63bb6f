"""Set one item to the mean of an ensemble."""

from dataclasses import dataclass, replace

import numpy as np

from ..analysis import AdjustmentAnalysis, Analysis, WeightAnalysis
from ..analysis.groupings import ByBin
from ..analysis.profiles import SettingRegression
from ..design import Trials, place
from ..design.feature import Feature
from .estimation import EstimationTask
from .one_ensemble_columns import OneEnsembleColumns
from .panels import View
from .responding import Setting

DIAL_STEPS = 180


@dataclass(frozen=True)
class AdjustmentColumns(OneEnsembleColumns):
    feature: Feature

    @property
    def response(self) -> Setting:
        return Setting(self.feature)


class Adjusting(EstimationTask):
    """Levels, evidence and coded responses are values ⊖ the center of the range."""

    asks_choice = False

    @property
    def columns(self) -> AdjustmentColumns:
        return AdjustmentColumns(self.feature)

    def standards(self, trials: Trials) -> np.ndarray:
        return np.full(len(trials), self.feature.center)

    def mean(self, values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """A circular feature is averaged as vectors."""
        return self.feature.mean(values, weights)

    def evidence(self, summaries: np.ndarray, trials: Trials) -> np.ndarray:
        """A circle is cut opposite each true mean, so that a small change is never a full turn."""
        evidence = super().evidence(summaries, trials)
        if not self.feature.period or trials.values is None:
            return evidence
        return self.feature.near(evidence.T, self.mean(trials.values[:, 0])).T

    def analyses(self, trials: Trials, link: str = "logistic") -> list[Analysis]:
        regression = SettingRegression(self.feature)
        return [
            AdjustmentAnalysis.for_levels(self.feature, trials.level),
            WeightAnalysis(self.offsets, 4 * self.feature.unit, self.groupings(trials), regression),
        ]

    def views(self, trials: Trials) -> list[list[View]]:
        shown = place(self.design, trials)
        return [[self._drawn(shown, i, 0)] for i in range(len(trials))]

    def dial(self) -> dict[float, View]:
        steps = np.linspace(-0.5, 0.5, DIAL_STEPS + 1)[: DIAL_STEPS + (not self.feature.period)]
        values = self.columns.response.written(steps * self.feature.span)
        return {value: self._alone(value) for value in values.tolist()}

    def _bins(self, trials: Trials, count: int, from_mean: bool = True) -> ByBin:
        """No standard is in view, so an item is outlying by its distance from the mean."""
        return super()._bins(trials, count, from_mean)

    def _completed(self, rng: np.random.Generator, trials: Trials) -> Trials:
        trials = super()._completed(rng, trials)
        return replace(trials, level=self.true_evidence(trials).round(9) + 0.0)
