"""How many people and trials an experiment needs, by simulation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from .. import limits
from ..analysis import Section, ShiftAnalysis
from ..design import Design, Trials, load_design
from ..errors import InputError, unknown
from ..observers import Observers
from ..parallel import map_processes
from ..tasks import Task, task_of
from .accounting import Ledger
from .observing import REPEATS_TRAINING, Models, Session, observer_settings, trained_observers
from .result import Result
from .simulated_people import (
    LAPSE,
    GroupTest,
    MeanOverPeople,
    PooledShift,
    SimulatedPeople,
    added_noise,
)

RUNS_PER_TASK = 25
FIRST_CHOICES = ("shift", "contrast_by_order")
"""Where a design has one of these measures, it is what the design is for."""


@dataclass(frozen=True, eq=False)
class Power(Section):
    power: pd.DataFrame
    simulated: pd.DataFrame
    """One such experiment, in the standard columns."""
    observer: str
    """The one that people are simulated from."""
    measure: str
    expected: float
    adds_noise: bool
    """Whether that observer got the noise of the settings, having none of its own."""


def power(
    design: str | Path | Design,
    observers: Observers = None,
    *,
    measure: str | None = None,
    people: Sequence[int] = (5, 10, 20, 40),
    trials: Sequence[int] = (50, 200, 800),
    noise: float | None = None,
    lapse: float = LAPSE,
    spread: float | None = None,
    runs: int = 200,
    device: str = "cpu",
    jobs: int | None = None,
) -> Result:
    """Simulate experiments of several sizes, to see how often each would find an effect.

    Power is the share in which the group's 95% interval for a measure excludes the value of a plain
    average, or that of a rival.

    Parameters
    ----------
    design, device, jobs
        As for `run`.
    observers
        People are simulated from the first. The others are its rivals.
    measure
        Such as "shift", "pse", "bias", "gain", "excess_by_rank" or "contrast_by_order". The default
        is the shift if the design has one, else the last for a sequence, else the PSE or the bias.
    people, trials
        The sizes of the group, and the numbers of trials that each person does.
    noise
        The SD that is added to an observer without noise, in units of the level. The default is
        0.25 for choices between sizes, half the levels' SD for other choices, and half the items'
        SD for adjustments.
    lapse
        The share of responses that are random.
    spread
        The SD of the measure between people. The default is 0.1 for the shift, and otherwise a
        third of the effect.
    runs
        The experiments at each size.

    Returns
    -------
    Result
        `power` has a row for each size and rival, and `simulated` is one such experiment.

    Examples
    --------
    >>> plan = tob.power("cain2018", "total-area", people=[8], trials=[400], runs=5, jobs=1)
    >>> plan["power"].power.tolist()
    [1.0]
    """
    design = load_design(design)
    task, people, trials = task_of(design), sorted(set(people)), sorted(set(trials))
    _check(design, people, trials, runs, noise, lapse, spread)
    shown = task.held_out_trials()
    measure, test = _test(task, shown, measure)
    models = trained_observers(design, observers, device, jobs)
    session = Session.of(task, models, shown)
    noise = added_noise(noise, session.recordings, task, shown)
    groups = [SimulatedPeople.of(own, session.tested, noise, lapse) for own in session.recordings]
    (name, expected), *rivals = [
        (m.name, test.expected(g)) for m, g in zip(models, groups, strict=True)
    ]
    if np.isnan(expected):
        raise InputError(
            f"{name} has no {measure} on these trials. Choose another observer or measure."
        )
    spread = test.default_spread(expected) if spread is None else spread

    chunks = [
        range(start, min(start + RUNS_PER_TASK, runs)) for start in range(0, runs, RUNS_PER_TASK)
    ]
    work = partial(_intervals, test, groups[0], spread, people)
    intervals = np.concatenate(
        list(map_processes(work, list(product(trials, chunks)), jobs, "Simulating"))
    )
    intervals = intervals.reshape(len(trials), runs, len(people), 3)
    against = [("no shift" if measure == "shift" else "plain averaging", test.null), *rivals]
    rows = []
    for (i, size), (j, count), (rival, value) in product(
        enumerate(people), enumerate(trials), against
    ):
        low, high, lacking = intervals[j, :, i].T
        found = np.mean((low > value) | (high < value)) if np.isfinite(value) else np.nan
        rows.append(
            (size, count, rival, value, found, np.sqrt(found * (1 - found) / runs), lacking.mean())
        )
    table = pd.DataFrame(
        rows, columns=["people", "trials", "against", measure, "power", "se", "no_value"]
    )

    middle = list(product(people, trials))[len(people) * len(trials) // 2]
    simulated = _simulated_table(task, test, groups[0], spread, *middle)
    ledger = Ledger()
    ledger.add(np.sum(~session.tested), REPEATS_TRAINING)
    section = Power(table, simulated, name, measure, expected, not session.recordings[0].has_noise)
    settings = observer_settings(design, models, device)
    settings |= {"measure": measure, "noise": noise, "lapse": lapse, "spread": spread, "runs": runs}
    sections = [section, Models.of(session.recordings), *ledger.sections()]
    return Result("power", design, settings, sections, design.inputs)


def _check(
    design: Design,
    people: list[int],
    trials: list[int],
    runs: int,
    noise: float | None,
    lapse: float,
    spread: float | None,
) -> None:
    usable_noise = noise is None or 0 < noise < np.inf
    if not (usable_noise and 0 <= lapse < 1 and 0 <= (spread or 0) < np.inf and runs >= 1):
        raise InputError(
            "noise must be above 0, lapse from 0 to below 1, spread at least 0, and runs at "
            "least 1."
        )
    if min(people, default=0) < 2 or min(trials, default=0) < 10:
        raise InputError("simulate at least 2 people and 10 trials each.")
    limits.check(max(people) * max(trials), limits.TRIALS, "trials in one experiment", "Use fewer.")
    simulated = runs * sum(people) * max(sum(trials), 1000)
    limits.check(simulated, limits.SIMULATED_TRIALS, "simulated trials", "Use fewer --runs.")
    shuffled, fix = max(people) * design.task_settings.trial_count, "Use fewer --people or draws."
    limits.check(shuffled, limits.SHUFFLED_TRIALS, "people × trials of the design", fix)


def _test(task: Task, trials: Trials, measure: str | None) -> tuple[str, GroupTest]:
    tests: dict[str, GroupTest] = {}
    for analysis in task.analyses(trials):
        if isinstance(analysis, ShiftAnalysis) and np.ptp(trials.count_ratio):
            tests["shift"] = PooledShift()
        tests |= {name: MeanOverPeople(own) for name, own in analysis.measures().items()}
    if not tests:
        raise InputError(f"{task.design.name} has no varied set sizes, and so no shift to find.")
    measure = measure or next(name for name in (*FIRST_CHOICES, *tests) if name in tests)
    if measure not in tests:
        raise InputError(f"{task.design.name}: {unknown('measure', measure, tests)}")
    return measure, tests[measure]


def _intervals(
    test: GroupTest,
    people: SimulatedPeople,
    spread: float,
    sizes: list[int],
    task: tuple[int, range],
) -> np.ndarray:
    count, runs = task
    return np.array([test.intervals(people, spread, sizes, count, run) for run in runs])


def _simulated_table(
    task: Task, test: GroupTest, group: SimulatedPeople, spread: float, people: int, count: int
) -> pd.DataFrame:
    rng = np.random.default_rng(group.seed)
    rows = group.dealt(rng, people, count)
    table = task.columns.with_responses(
        group.trials, rows.ravel(), test.responses(group, spread, rows, rng).ravel()
    )
    table.insert(
        0, "participant", np.repeat([f"simulated{i + 1:02}" for i in range(people)], count)
    )
    return table
