"""What the tasks share in which one ensemble's mean may lie anywhere in the range."""

from dataclasses import replace

import numpy as np

from ..analysis.groupings import ByBin
from ..design import Trials
from ..design.task_settings import Estimation
from ..errors import InputError
from .columns import moments
from .one_ensemble import OneEnsembleTask
from .panels import Panel, View

BINNED = 0.95
"""Without a `bin_span`, the bins cover this share of the items. The outer ones take the rest."""
OTHER_UNITS = 15
"""Items that vary this many times less than the design's are in other units, such as radians."""
PLAIN = 0.5
"""The `extra` of an item that is shown alone: the middle of its range."""


class EstimationTask(OneEnsembleTask):
    settings: Estimation
    estimates = True

    def labels(self, trials: Trials) -> np.ndarray:
        return self.mean(self.values(trials))

    def check(self, trials: Trials) -> None:
        found = moments(self.values(trials))["sd"].mean()
        expected = min(cell.source.total_sd * (cell.set_size > 1) for cell in self.settings.cells)
        if found < expected / OTHER_UNITS:
            raise InputError(
                f"the items' SD is about {found:.3g}, and the design's at least {expected:.3g}. "
                "Give them in the design's units, and use a design with the experiment's SDs."
            )

    def _bins(self, trials: Trials, count: int, from_mean: bool = False) -> ByBin:
        bins = ByBin(count, self.settings.bin_span or 0, not self.settings.bin_span, from_mean)
        if not bins.open_ended:
            return bins
        reach = np.nanquantile(abs(bins.distances(self.offsets(trials))), BINNED)
        return replace(bins, span=float(f"{reach:.2g}") or 1)

    def _completed(self, rng: np.random.Generator, trials: Trials) -> Trials:
        assert trials.values is not None and trials.means is not None
        moved = rng.uniform(-self.settings.rove, self.settings.rove, (len(trials), 1))
        return replace(trials, values=trials.values + moved[..., None], means=trials.means + moved)

    def _alone(self, value: float) -> View:
        """One item, at the center."""
        return (Panel(np.array([value, *self.design.display.center, PLAIN]).tobytes()),)
