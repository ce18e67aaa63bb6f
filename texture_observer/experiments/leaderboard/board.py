"""The command: which cells are missing, their fitting, and the table."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ...analysis import Section
from ...design import Design, load_design
from ...errors import InputError, NotApplicableError, unknown
from ...files.manifest import checksum
from ...observers import (
    OBSERVERS,
    Observer,
    Observers,
    TrueMeanObserver,
    chosen_observers,
    fingerprint,
    make_observer,
    tell_apart,
)
from ...observers.registry import SLOW
from ...parallel import job_count, map_processes
from ...responses import read_responses
from ...studies import STUDIES, Study, study_table
from ...tasks import task_of
from ..accounting import EVERYTHING, LeftOut
from ..checkpoints import Checkpoints
from ..effects import check_effects
from ..people import Sample
from ..result import Result
from ..stimuli_seen import Known
from .cells import Cell, Job, People, people_of
from .standings import BASELINE, standings

PEOPLE = "people"


class StudyFacts(NamedTuple):
    """What a report must say of a study."""

    study: Study
    design: Design
    known: Known
    alike: list[tuple[str, str]]
    """Pairs of people whose records are alike beyond chance, but who are both analyzed."""


@dataclass(frozen=True, eq=False)
class Leaderboard(Section):
    leaderboard: pd.DataFrame
    leaderboard_people: pd.DataFrame
    effects: pd.DataFrame
    """Each study's main effect: people's, and that of each observer as fitted to them."""
    studies: list[StudyFacts]
    resumed: int
    """The cells that were taken from an earlier run."""


class Column:
    """One study: its table, its observers, and those of its cells that are known so far."""

    def __init__(self, study: Study, design: Design, given: Observers, kept: Checkpoints) -> None:
        self.study, self.design, self.kept = study, design, kept
        made: list[Observer | tuple[str, Cell]] = []
        chosen = (own for own in chosen_observers(design, given) if own is not TrueMeanObserver)
        for own in dict.fromkeys([BASELINE, *chosen]):
            try:
                made.append(make_observer(design, own))
            except NotApplicableError as error:
                made.append(
                    (own if isinstance(own, str) else error.observer, Cell(refusal=error.reason))
                )
        self.observers = [own for own in made if isinstance(own, Observer)]
        tell_apart(self.observers)
        self.observers[0].name = BASELINE
        self.cells: dict[str, Cell | None] = dict(
            (own.name, None) if isinstance(own, Observer) else own for own in made
        )

    @cached_property
    def table(self) -> Path:
        return study_table(self.study)

    @cached_property
    def keys(self) -> dict[str, str]:
        """Each changes with the table, the design, and the observer's settings and code."""
        common = checksum(self.table) + self.design.model_dump_json()
        return {own.name: common + fingerprint(own) for own in self.observers}

    @cached_property
    def sample(self) -> Sample:
        responses = read_responses(self.table, design=self.design, by=self.study.conditions)
        return Sample.of(responses, task_of(self.design))

    @cached_property
    def people(self) -> People:
        if not (people := self.kept.get(key := self.keys[BASELINE] + PEOPLE)):
            self.kept.put(key, people := people_of(self.study, self.design, self.sample))
        return people

    def resume(self) -> int:
        """Take the cells that are kept, and count them."""
        self.cells |= (found := {name: self.kept.get(key) for name, key in self.keys.items()})
        return sum(map(bool, found.values()))

    def missing(self) -> list[list[Observer]]:
        """In groups that are fitted together. Those that see pixels share their measuring."""
        missing = [own for own in self.observers if not self.cells[own.name]]
        groups = [[own for own in missing if own.sees_pixels]]
        return [
            group for group in groups + [[own] for own in missing if not own.sees_pixels] if group
        ]


def leaderboard(
    studies: str | Sequence[str] | None = None,
    observers: Observers = None,
    *,
    changes: dict[str, Any] | None = None,
    checkpoints: str | Path | None = None,
    device: str = "cpu",
    jobs: int | None = None,
) -> Result:
    """Fit every observer to every person of the published studies, and score their held-out trials.

    Parameters
    ----------
    studies
        Their names. The default is all of them. Data are downloaded the first time.
    observers
        Names, objects or classes. The default is all in `OBSERVERS` but "network" and
        "texture-plenoptic", which are slow. "true-mean" always takes part, as the baseline.
    changes
        To every study's design, such as ``{"seed": 1}`` or ``{"network.layer": 2}``.
    checkpoints
        A folder that keeps each finished cell. One is fitted again only if its table, its design,
        or the observer's settings or code have changed.
    device, jobs
        As for `run`.

    Returns
    -------
    Result
        Its `leaderboard` has each observer's held-out bits a trial above the true mean's, in each
        study.

    Examples
    --------
    A table in the folder that TEXTURE_OBSERVER_DATA names is used without a download. This one is
    simulated.

    >>> import os
    >>> plan = tob.power("sengupta2024", "count-bias", people=[3], trials=[100], runs=2)
    >>> plan["simulated"].to_csv(f"{os.environ['TEXTURE_OBSERVER_DATA']}/sengupta2024.csv")
    >>> board = tob.leaderboard("sengupta2024", "count-bias", jobs=1)["leaderboard"]
    >>> sorted(board.observer)
    ['count-bias', 'true-mean']
    """
    names = list(dict.fromkeys([studies] if isinstance(studies, str) else studies or STUDIES))
    for name in set(names) - STUDIES.keys():
        raise InputError(unknown("study", name, STUDIES))
    given, kept = (
        observers or [name for name in OBSERVERS if name not in SLOW],
        Checkpoints(checkpoints),
    )
    columns = {
        name: Column(STUDIES[name], load_design(name, changes), given, kept) for name in names
    }
    designs = [(own.design, own.observers) for own in columns.values()]
    check_effects(map(designs[0][0].full_key, changes or ()), designs, "compare")
    resumed = sum(column.resume() for column in columns.values())
    _fill(columns, device, jobs)

    tables, each, effects, left_out, facts = {}, {}, {}, [], []
    for name, column in columns.items():
        cells, people = {own: cell for own, cell in column.cells.items() if cell}, column.people
        tables[name], each[name] = standings(cells, people)
        sources = {PEOPLE: people["effect"]} | {
            own: cell.get("effect", []) for own, cell in cells.items()
        }
        effects[name] = pd.DataFrame(
            [{"source": own} | row for own, rows in sources.items() for row in rows]
        )
        left_out += [{"study": name} | row | {"scope": EVERYTHING} for row in people["left_out"]]
        facts.append(
            StudyFacts(column.study, column.design, Known[people["known"]], people["alike"])
        )
    table, by_person, effect = (
        pd.concat(own, names=["study", None]).reset_index(0).reset_index(drop=True)
        for own in (tables, each, effects)
    )
    sections: list[Section] = [Leaderboard(table, by_person, effect, facts, resumed)]
    sections += [LeftOut(pd.DataFrame(left_out))] if left_out else []
    settings = {
        "seed": designs[0][0].seed,
        "studies": names,
        "changes": changes or {},
        "device": device,
    }
    return Result("leaderboard", None, settings, sections, [own.table for own in columns.values()])


def _fill(columns: dict[str, Column], device: str, jobs: int | None) -> None:
    """Fit the missing cells, the slowest first, and keep each as soon as it is done."""
    work = [(column, group) for column in columns.values() for group in column.missing()]
    work.sort(
        key=lambda own: (own[1][0].sees_pixels, len(own[0].sample.responses.trials)), reverse=True
    )
    threads = max(1, job_count(jobs) // max(1, sum(group[0].sees_pixels for _, group in work)))

    def job(own: tuple[Column, list[Observer]]) -> Job:
        return Job(own[0].study, own[0].sample.responses, own[1], device, threads)

    for cells in map_processes(operator.call, work, jobs, "Fitting", job, in_order=False):
        for (study, name), cell in cells.items():
            columns[study].cells[name] = cell
            columns[study].kept.put(columns[study].keys[name], cell)
