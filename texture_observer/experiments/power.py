"""How many people and trials an experiment needs, by simulation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtr

from .. import limits
from ..analysis import Section, fit_psychometric
from ..analysis.regression import with_lapses
from ..design import Design, Trials, load_design
from ..errors import InputError
from ..fitting import Recording
from ..observers import Observers
from ..parallel import map_processes
from ..tasks import task_of
from .accounting import Ledger
from .observing import REPEATS_TRAINING, Models, Session, observer_settings, trained_observers
from .result import Result

RESAMPLES = 400
RUNS_PER_TASK = 25


@dataclass(frozen=True, eq=False)
class Power(Section):
    power: pd.DataFrame
    simulated: pd.DataFrame
    """One such experiment, in the standard columns."""
    observer: str
    """The one that people are simulated from."""
    expected_shift: float


@dataclass(frozen=True)
class Population:
    """Simulated people who share an observer's decision values, and differ in their shift."""

    trials: Trials
    decision: np.ndarray
    """(trials, samples), scaled so that one unit is one unit of level."""
    noise: float
    lapse: float
    spread: float

    @classmethod
    def of(
        cls, recording: Recording, rows: np.ndarray, noise: float, lapse: float, spread: float
    ) -> Self:
        trials, decision = recording.displays[rows], recording.answers.decision_value[:, None]
        samples = (decision if recording.has_noise else recording.samples[0])[rows]
        predictors = np.c_[trials.level, trials.count_ratio, np.ones(len(trials))]
        slope = np.linalg.lstsq(predictors, samples.mean(axis=1))[0][0]
        if not slope > 0:
            raise InputError(
                "an observer's decision value doesn't rise with the level. Choose another."
            )
        return cls(trials.without_items(), samples / slope, noise, lapse, spread)

    def expected_shift(self) -> float:
        """The shift that the group's fit tends to."""
        p = self._probability(self.decision).mean(axis=1)
        return fit_psychometric(
            self.trials.level, p, self.trials.count_ratio, resamples=1
        ).shift.value

    def simulate(
        self, rng: np.random.Generator, people: int, count: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The trials (people, count) that people get, in shuffled passes, and their choices."""
        total = len(self.trials)
        order = rng.permuted(np.tile(np.arange(total), (people, -(-count // total), 1)), axis=2)
        rows = order.reshape(people, -1)[:, :count]
        decision = self.decision[rows, rng.integers(self.decision.shape[1], size=rows.shape)]
        decision = (
            decision + rng.normal(0, self.spread, (people, 1)) * self.trials.count_ratio[rows]
        )
        return rows, rng.random(rows.shape) < self._probability(decision)

    def _probability(self, decision: np.ndarray) -> np.ndarray:
        return with_lapses(ndtr(decision / self.noise), self.lapse)


def power(
    design: str | Path | Design,
    observers: Observers = None,
    *,
    people: Sequence[int] = (5, 10, 20, 40),
    trials: Sequence[int] = (50, 200, 800),
    noise: float = 0.25,
    lapse: float = 0.02,
    spread: float = 0.1,
    runs: int = 200,
    device: str = "cpu",
    jobs: int | None = None,
) -> Result:
    """Simulate people from the first observer, and see how often the group's 95% interval
    excludes 0, and excludes the shift of each other observer.

    `noise` is the SD of the decision noise and `spread` that of the shift between people, both in
    log2 units. The table `simulated` is one such experiment, in the standard columns.
    """
    design = load_design(design)
    if not (0 < noise < np.inf and 0 <= lapse < 1 and 0 <= spread < np.inf and runs >= 1):
        raise InputError(
            "noise must be above 0, lapse from 0 to below 1, spread at least 0, and runs at least "
            "1."
        )
    if min(people, default=0) < 2 or min(trials, default=0) < 10:
        raise InputError("simulate at least 2 people and 10 trials each.")
    limits.check(max(people) * max(trials), limits.TRIALS, "trials in one experiment", "Use fewer.")
    limits.check(
        runs * sum(people) * max(sum(trials), 1000),
        limits.SIMULATED_TRIALS,
        "simulated trials",
        "Use fewer --runs.",
    )
    shuffled, fix = max(people) * design.task_settings.trial_count, "Use fewer --people or draws."
    limits.check(shuffled, limits.SHUFFLED_TRIALS, "people × trials of the design", fix)
    task = task_of(design)
    shown = task.held_out_trials()
    if np.ptp(shown.count_ratio) == 0:
        raise InputError(
            f"power is about the set-size shift, and {design.name} has no varied set sizes."
        )
    models = trained_observers(design, observers, device, jobs)
    session = Session.of(task, models, shown)
    populations = [
        Population.of(own, session.tested, noise, lapse, spread) for own in session.recordings
    ]
    shifts = {
        model.name: own.expected_shift() for model, own in zip(models, populations, strict=True)
    }
    rivals = {"no shift": 0.0} | dict(list(shifts.items())[1:])

    sizes = list(product(sorted(set(people)), sorted(set(trials))))
    chunks = [
        range(start, min(start + RUNS_PER_TASK, runs)) for start in range(0, runs, RUNS_PER_TASK)
    ]
    work = partial(_intervals, populations[0], design.seed)
    intervals = np.concatenate(
        list(map_processes(work, list(product(sizes, chunks)), jobs, "Simulating"))
    )
    rows = []
    for (n, count), (low, high) in zip(
        sizes, intervals.reshape(len(sizes), runs, 2).mT, strict=True
    ):
        for name, shift in rivals.items():
            found = np.mean((low > shift) | (high < shift))
            rows.append((n, count, name, shift, found, np.sqrt(found * (1 - found) / runs)))
    table = pd.DataFrame(rows, columns=["people", "trials", "against", "shift", "power", "se"])
    simulated, name = (
        _simulated_table(design, populations[0], *sizes[len(sizes) // 2]),
        models[0].name,
    )
    ledger = Ledger()
    ledger.add(np.sum(~session.tested), REPEATS_TRAINING)
    sections = [Power(table, simulated, name, shifts[name]), Models.of(session.recordings)]
    settings = observer_settings(design, models, device)
    settings |= {"noise": noise, "lapse": lapse, "spread": spread, "runs": runs}
    return Result("power", design, settings, [*sections, *ledger.sections()], design.inputs)


def _intervals(
    population: Population, seed: int, task: tuple[tuple[int, int], range]
) -> np.ndarray:
    (people, count), runs = task
    level, ratio, intervals = population.trials.level, population.trials.count_ratio, []
    for run in runs:
        rng = np.random.default_rng([seed, people, count, run])
        rows, choices = (array.ravel() for array in population.simulate(rng, people, count))
        who = np.arange(people).repeat(count)
        fit = fit_psychometric(
            level[rows], choices, ratio[rows], clusters=who, seed=run, resamples=RESAMPLES
        )
        intervals.append(fit.shift[1:])
    return np.array(intervals)


def _simulated_table(
    design: Design, population: Population, people: int, count: int
) -> pd.DataFrame:
    rows, choices = population.simulate(np.random.default_rng(design.seed), people, count)
    columns = task_of(design).columns
    table = columns.conditions(population.trials[rows.ravel()]).filter(
        regex="^trial$|_(n|mean|sd)$"
    )
    table.insert(
        0, "participant", np.repeat([f"simulated{i + 1:02}" for i in range(people)], count)
    )
    return table.assign(choice=np.where(choices.ravel(), *columns.answers))
