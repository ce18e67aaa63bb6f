"""Is the mean of one ensemble above or below a probe, a single item that is shown apart?"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..analysis import Analysis, CurveAnalysis, PseAnalysis
from ..design import Trials, place
from ..design.task_settings import Probe
from ..errors import InputError
from ..files import Table
from .categories import Categories
from .estimation import EstimationTask
from .one_ensemble_columns import OneEnsembleColumns
from .panels import Panel, View

SAME_LEVEL = 0.05
"""Levels within this share of the design's least gap from its own differ only by rounding."""


@dataclass(frozen=True)
class ProbeColumns(OneEnsembleColumns):
    def found_in(self, table: Table) -> list[str]:
        items = super().found_in(table)
        return ["probe", *items] if items and "probe" in table else []

    def probes(self, table: Table) -> np.ndarray:
        return table.numbers("probe")


class AgainstProbe(EstimationTask):
    """The level is the items' own mean ⊖ the probe."""

    settings: Probe
    options = ("link",)

    @property
    def columns(self) -> ProbeColumns:
        return ProbeColumns()

    @cached_property
    def categories(self) -> Categories:
        return Categories.of(self.feature, self.settings.cells)

    def standards(self, trials: Trials) -> np.ndarray:
        if trials.probes is None:
            raise InputError(
                f"{self.design.name} needs each trial's probe. Give it in a column named probe, "
                "or name yours with --map probe=COLUMN."
            )
        self.feature.require_inside(trials.probes, "the probe")
        return trials.probes

    def check_each(self, trials: Trials) -> None:
        super().check_each(trials)
        self.standards(trials)

    def labels(self, trials: Trials) -> np.ndarray:
        return np.c_[super().labels(trials), self.standards(trials)]

    def analyses(self, trials: Trials, link: str = "logistic") -> list[Analysis]:
        weights = self.weight_analysis(self.groupings(trials), trials, link)
        return [PseAnalysis(), CurveAnalysis(), weights]

    def views(self, trials: Trials) -> list[list[View]]:
        shown, probes = place(self.design, trials), self.standards(trials)
        return [[self._drawn(shown, i, 0), self._alone(probe)] for i, probe in enumerate(probes)]

    def screens(self, views: list[View]) -> dict[str, list[Panel]]:
        return super().screens(views) | {"probe_image": list(views[1])}

    def _likeliest(self, trials: Trials) -> tuple[np.ndarray, np.ndarray, bool]:
        level, sds, inferred = super()._likeliest(trials)
        own = np.unique(self.settings.levels)
        nearest = own[np.searchsorted((own[1:] + own[:-1]) / 2, level)]
        rounded = abs(level - nearest).max() < SAME_LEVEL * np.diff(own).min(
            initial=self.feature.unit
        )
        return nearest if rounded else level, sds, inferred

    def _completed(self, rng: np.random.Generator, trials: Trials) -> Trials:
        trials = super()._completed(rng, trials)
        assert trials.means is not None
        trials = replace(trials, probes=self.feature.moved(trials.means[:, 0], -trials.level))
        return replace(trials, level=self.true_evidence(trials).round(9) + 0.0)
