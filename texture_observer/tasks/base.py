"""The protocol that every task follows."""

import math
from abc import ABC, abstractmethod
from dataclasses import replace
from pathlib import Path

import numpy as np

from .. import limits
from ..analysis import Analysis, Grouping, Section, WeightAnalysis
from ..analysis.profiles import ChoiceRegression
from ..analysis.weights import level_step
from ..design import Design, Trials, frame_rows
from ..design.feature import Size, weighted_mean
from ..design.placement import check_positions
from ..errors import InputError, counted
from .categories import Categories
from .columns import Columns
from .panels import CENTER, Panel, View


class Task(ABC):
    """Decides how trials are drawn and read, and how an observer's summaries become evidence."""

    repeatable = True
    """Whether fresh displays can be made."""
    asks_choice = True
    """If not, the response is a value that is set."""
    estimates = False
    """Whether an image observer must estimate values, having no two like displays to compare."""
    options: tuple[str, ...] = ()
    """The options of a command that only some tasks' analyses have a use for."""

    def __init__(self, design: Design) -> None:
        settings = design.task_settings
        self.design, self.feature, self.judged = design, settings.feature, settings.judged
        self.ensembles: int = settings.ensembles
        self.in_sequence = settings.in_sequence

    # Trials

    @property
    @abstractmethod
    def columns(self) -> Columns:
        """Those of its tables of trials."""

    @abstractmethod
    def trials(self, repeat: int = 0) -> Trials:
        """Those of the experiment, or of a fresh repeat of it. They follow from the seed."""

    @abstractmethod
    def training_trials(self, repeat: int = 0) -> Trials:
        """Those for an image observer to learn from. Each repeat is independent."""

    def training_sets(self) -> list[Trials]:
        sets = self.design.training.sets if self.repeatable else 1
        return [self.training_trials(repeat) for repeat in range(sets)]

    def held_out_trials(self) -> Trials:
        trials = self.trials()
        if trials.training.all():
            raise InputError(f"{self.design.name}: every trial is a training trial. Add levels.")
        return trials[~trials.training]

    def with_more(self, held_out: Trials, displays: int | None = None) -> Trials:
        """These trials, and fresh repeats until there are so many: `testing.displays` if None."""
        displays = displays or self.design.testing.displays
        repeats = math.ceil(displays / len(held_out)) if self.repeatable else 1
        parts = [held_out]
        for repeat in range(1, repeats):
            more = self.trials(repeat)
            assert more.values is not None and more.draws is not None
            limits.check_items(repeats * len(held_out), more.values[0].size, " to test")
            parts.append(replace(more, draws=more.draws + repeat * len(more))[~more.training])
        return Trials.concatenate(parts)

    # People's trials

    def check_each(self, trials: Trials) -> None:
        """Raise a TrialError for the first trial that the design can't have shown."""
        if trials.values is not None and self.judged:
            self.values(trials)
        check_positions(self.design, trials)

    def check(self, trials: Trials) -> None:  # noqa: B027
        """Refuse trials that together contradict the design, as those in other units do."""

    def recognize(self, trials: Trials) -> tuple[Trials, list[Section]]:
        """People's trials with what the analyses need, and remarks on them."""
        return trials, []

    def matching(self, described: Trials) -> Trials:
        """A fresh display for each trial whose items are not known."""
        raise InputError(f"{self.design.name} needs the value of each item, which the files lack.")

    @abstractmethod
    def analyses(self, trials: Trials, link: str = "logistic") -> list[Analysis]:
        """Those that apply to these trials. `link` is that of any regression on the items."""

    def weight_analysis(
        self, groupings: list[Grouping], trials: Trials, link: str
    ) -> WeightAnalysis:
        unit, step = 4 * self.feature.unit, level_step(trials.level)
        return WeightAnalysis(self.offsets, unit, groupings, ChoiceRegression(link), step)

    # What item observers are given

    @property
    def quantity(self) -> str | None:
        """What an item's value is, such as its size, if that is known."""
        if self.design.items:
            return self.design.items.quantity
        return "size" if self.judged and isinstance(self.feature, Size) else None

    @property
    def categories(self) -> Categories | None:
        """How items lie about what they are judged against, if that is one value in view."""
        return None

    def values(self, trials: Trials) -> np.ndarray:
        """The items (trials, ensembles, items), written so that they can be averaged."""
        if trials.values is None:
            raise InputError("these trials don't list their items' values.")
        if trials.values.shape[1] != self.ensembles:
            raise InputError(
                f"{self.design.name} shows {counted(self.ensembles, 'ensemble')} a trial, but "
                f"these trials have {trials.values.shape[1]}."
            )
        self.feature.check(trials.values)
        return self.feature.near(trials.values, self.origins(trials.values)[..., None])

    def origins(self, values: np.ndarray) -> np.ndarray:
        """(trials, ensembles): a circle is cut opposite these."""
        return self.feature.origins(values)

    def mean(self, values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """Of each ensemble's `values`."""
        return weighted_mean(values, weights)

    def standards(self, trials: Trials) -> np.ndarray | None:
        """The value that each trial's ensemble is judged against. None if it is another's mean."""
        return None

    def evidence(self, summaries: np.ndarray, trials: Trials) -> np.ndarray:
        """Evidence for left, first or above, from summaries (trials, ensembles, …)."""
        if (standards := self.standards(trials)) is None:
            return self.feature.difference(summaries[:, 0], summaries[:, 1])
        return self.feature.difference(summaries[:, 0].T, standards).T

    def true_evidence(self, trials: Trials) -> np.ndarray:
        return self.evidence(self.mean(self.values(trials)), trials)

    def offsets(self, trials: Trials) -> np.ndarray:
        """Each item as evidence, so that an ensemble's mean offset is its own true evidence.

        Two ensembles are measured from the point between their means.
        """
        values = self.values(trials)
        means = self.mean(values)
        levels = np.outer(self.evidence(means, trials), [1, -1][: self.ensembles]) / self.ensembles
        deviations = (values - means[..., None]) / self.feature.stretch(means[..., None])
        return (levels[..., None] + deviations).round(12)

    def eccentricities(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """(…, ensembles, items): distances from fixation, over the panel's height."""
        width, height = self.design.display.size
        across = x - width * np.array(self.fixations)[:, None]
        return np.hypot(across, y - height / 2) / height

    # What image observers and people are shown

    @property
    def has_pixels(self) -> bool:
        return self.design.items is not None

    @property
    def has_color(self) -> bool:
        """Whether its displays may be other than gray."""
        items = self.design.items
        return items is None or max(items.channels, np.size(self.design.display.background)) > 1

    @property
    def fixations(self) -> tuple[float, ...]:
        """Where the eyes are, across the width of each ensemble's panel."""
        side_by_side = self.ensembles == 2 and not self.columns.in_intervals
        return (1.0, 0.0) if side_by_side else (CENTER,) * self.ensembles

    @abstractmethod
    def views(self, trials: Trials) -> list[list[View]]:
        """For each trial, what is judged, and then what it is judged against, if anything."""

    def labels(self, trials: Trials) -> np.ndarray:
        """What an image observer is told in training: the level, or else each view's value."""
        return trials.level[:, None]

    def screens(self, views: list[View]) -> dict[str, list[Panel]]:
        """The images that show people one trial, in order: each one's column, and its panels."""
        return self._named("", [[frame] for frame in views[0]])

    def dial(self) -> dict[float, View]:
        """The item that people adjust, at each of its settings, if there is one."""
        return {}

    def files(self) -> list[Path]:
        """Every file that the displays are made from."""
        return self.design.items.files() if self.design.items else []

    def _random(self, *stream: int) -> np.random.Generator:
        return np.random.default_rng([self.design.seed, *stream])

    def _drawn(self, trials: Trials, index: int, side: int) -> View:
        frames, fixation = frame_rows(self.design, trials, index, side), self._pooled_about(side)
        return tuple(Panel(rows.tobytes(), None, fixation) for rows in frames)

    def _pooled_about(self, side: int) -> float:
        """Only eccentric pooling depends on fixation. Otherwise a panel is alike on both sides."""
        return self.fixations[side] if self.design.pooling.kind == "eccentric" else CENTER

    def _named(self, prefix: str, screens: list[list[Panel]]) -> dict[str, list[Panel]]:
        if not self.in_sequence:
            return {f"{prefix}image": screens[0]}
        return {f"{prefix}frame_{i + 1}": screen for i, screen in enumerate(screens)}
