"""The protocol that every task follows."""

import math
from abc import ABC, abstractmethod
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .. import limits
from ..analysis import Analysis, CurveAnalysis, Section, ShiftAnalysis
from ..analysis.weights import check_link
from ..design import Design, Trials, item_rows
from ..errors import InputError
from .columns import Columns

CENTER = 0.5


class Panel(NamedTuple):
    """Enough to get one ensemble's pixels. Equal panels are measured once."""

    source: bytes | Path
    """The item rows to draw, or an image file."""
    half: int | None = None
    """The half of a screenshot, if the file shows both ensembles."""
    fixation: float = CENTER
    """Where the eyes are, across the panel's width."""


class Task(ABC):
    """Decides how trials are drawn and read, and how an observer's summaries become evidence."""

    judged: str | None = "mean"
    """The statistic of the items that the right answer follows, if it is known."""
    repeatable = True
    """Whether fresh displays can be made."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.feature = design.task_settings.feature
        self.ensembles: int = design.task_settings.ensembles

    @property
    @abstractmethod
    def columns(self) -> Columns:
        """Those of its tables of trials."""

    @abstractmethod
    def trials(self, repeat: int = 0) -> Trials:
        """Those of the experiment, or of a fresh repeat of it. They follow from the seed."""

    @abstractmethod
    def training_trials(self, repeat: int = 0) -> Trials:
        """The easiest trials, for an image observer to learn from. Each repeat is independent."""

    @abstractmethod
    def panels(self, trials: Trials) -> list[list[Panel]]:
        """For each trial, the panel to judge, and then the one to judge it against, if any."""

    @abstractmethod
    def evidence(self, summaries: np.ndarray) -> np.ndarray:
        """Evidence for left, first or above, from summaries (trials, ensembles, …)."""

    def analyses(self, link: str = "logistic") -> list[Analysis]:
        """Those that apply. `link` is that of any regression on the items."""
        check_link(link)
        return [ShiftAnalysis(), CurveAnalysis()]

    @property
    def quantity(self) -> str | None:
        """What an item's value is, such as its size, if that is known."""
        return self.design.items.quantity if self.design.items else None

    @property
    def has_pixels(self) -> bool:
        return self.design.items is not None

    def training_sets(self) -> list[Trials]:
        sets = self.design.training.sets if self.repeatable else 1
        return [self.training_trials(repeat) for repeat in range(sets)]

    def held_out_trials(self) -> Trials:
        trials = self.trials()
        if trials.training.all():
            raise InputError(f"{self.design.name}: every trial is a training trial. Add levels.")
        return trials[~trials.training]

    def with_more(self, held_out: Trials) -> Trials:
        """These trials, and then fresh repeats of them until there are `testing.displays`."""
        repeats = math.ceil(self.design.testing.displays / len(held_out)) if self.repeatable else 1
        parts = [held_out]
        for repeat in range(1, repeats):
            more = self.trials(repeat)
            assert more.values is not None and more.draws is not None
            limits.check_items(repeats * len(held_out), more.values[0].size, " to test")
            parts.append(replace(more, draws=more.draws + repeat * len(more))[~more.training])
        return Trials.concatenate(parts)

    def check(self, trials: Trials) -> None:  # noqa: B027
        """Refuse people's trials if they contradict the design, as those in other units do."""

    def recognize(self, trials: Trials) -> tuple[Trials, list[Section]]:
        """People's trials with what the analyses need, and remarks on them."""
        return trials, []

    def matching(self, described: Trials) -> Trials:
        """A fresh display for each trial whose items are not known."""
        raise InputError(f"{self.design.name} needs the value of each item, which the files lack.")

    def values(self, trials: Trials) -> np.ndarray:
        """The items (trials, ensembles, items), on a scale where they can be averaged."""
        if trials.values is None:
            raise InputError("these trials don't list their items' values.")
        if trials.values.shape[1] != self.ensembles:
            raise InputError(
                f"{self.design.name} shows {self.ensembles} ensemble(s) a trial, but these trials "
                f"have {trials.values.shape[1]}."
            )
        return trials.values

    def files(self) -> list[Path]:
        """Every file that the displays are made from."""
        return self.design.items.files() if self.design.items else []

    def _random(self, *stream: int) -> np.random.Generator:
        return np.random.default_rng([self.design.seed, *stream])

    def _drawn(self, trials: Trials, index: int, side: int, fixation: float = CENTER) -> Panel:
        return Panel(item_rows(self.design, trials, index, side).tobytes(), None, fixation)

    @property
    def _fixations_between_sides(self) -> tuple[float, float]:
        """Only eccentric pooling depends on them. Otherwise a panel is the same on either side."""
        return (1.0, 0.0) if self.design.pooling.kind == "eccentric" else (CENTER, CENTER)
