"""People's responses, analyzed one by one and as a group."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from ..analysis import GROUP, Analysis, Condition, Outcomes, Section, Shifts
from ..design import Design, Trials
from ..errors import InputError, counted
from ..parallel import job_count, map_processes
from ..responses import Mapping, Responses, read_responses
from ..tasks import Task
from .accounting import EVERYTHING, Ledger
from .screening import Screening, screen

Files = str | Path | Iterable[str | Path]
PARTICIPANT, OBSERVER = "participant", "observer"
CHECKED_TRIALS = 20
"""Fewer of one person's can be unlike the design by chance."""
ANALYSES_A_WORKER = 32
"""Starting a process costs about half this many."""


@dataclass(frozen=True)
class Sample:
    """The responses that can be analyzed, with an account of those that can't."""

    responses: Responses
    screenings: dict[Condition, Screening]
    ledger: Ledger
    remarks: list[Section]

    @classmethod
    def of(cls, responses: Responses, task: Task | None = None) -> Self:
        """With a task, the trials must be like its own, and get what its analyses need."""
        remarks: list[Section] = []
        if task:
            _check_against_design(task, responses)
            trials, remarks = task.recognize(responses.trials)
            responses = replace(responses, trials=trials)
        ledger = Ledger([responses.left_out.assign(scope=EVERYTHING)])
        usable, screenings = screen(responses)
        for condition, screening in screenings.items():
            for name, reason, rows in screening.unusable:
                ledger.add(rows, f"{name}: {reason.partition('.')[0]}", condition=condition)
        return cls(usable, screenings, ledger, remarks)

    def sections(self) -> list[Section]:
        return [
            *self.remarks,
            *self.screenings.values(),
            self.responses.account,
            *self.ledger.sections(),
        ]

    def with_unusable(self, section: Section) -> Section:
        """In a table of shifts, those who were left out keep a row that says why."""
        unusable = self.screenings[section.condition].unusable
        if not (isinstance(section, Shifts) and unusable):
            return section
        rows = [
            {"source": name, "kind": PARTICIPANT, "method": "none", "note": reason}
            for name, reason, _ in unusable
        ]
        return replace(
            section, shifts=pd.concat([section.shifts, pd.DataFrame(rows)], ignore_index=True)
        )


def _check_against_design(task: Task, responses: Responses) -> None:
    """All the trials together, and each person's, since one file alone may be in other units."""
    if responses.columns.ensembles != task.ensembles:
        raise InputError(
            f"{responses.files[0]} has {counted(responses.columns.ensembles, 'ensemble')} a trial, "
            f"unlike {task.design.name}. Choose a design of the same task."
        )
    if type(responses.columns.response) is not type(task.columns.response):
        raise InputError(
            f"{responses.files[0]} was read as another kind of response than {task.design.name} "
            "asks for: choices for adjustments, or the reverse. Give read_responses this design."
        )
    people = {
        f"participant {name}": rows
        for name, rows in responses.people().items()
        if len(rows) >= CHECKED_TRIALS
    }
    for whose, rows in ({str(responses.files[0]): slice(None)} | people).items():
        try:
            task.check_each(responses.trials[rows])
            task.check(responses.trials[rows])
        except InputError as error:
            raise InputError(f"{whose}: {error}") from error


def read(
    responses: Responses | Files,
    mapping: Mapping | None,
    design: Design | None,
    by: str | Sequence[str],
) -> Responses:
    by = [by] if isinstance(by, str) else list(by)
    if not isinstance(responses, Responses):
        return read_responses(responses, mapping, design=design, by=by)
    if mapping or (by and by != responses.by):
        raise InputError(
            "these responses are already read. Give `mapping` and `by` to read_responses."
        )
    return responses


def check_options(lapse: float | None, seed: int) -> None:
    if lapse is not None and not 0 <= lapse < 1:
        raise InputError(f"the lapse rate must be at least 0 and below 1, not {lapse:g}.")
    if seed < 0:
        raise InputError(f"the seed must be at least 0, not {seed}.")


def group_outcomes(
    responses: Responses, values: np.ndarray, lapse: float | None, seed: int
) -> Outcomes:
    """Outcomes on people's trials. Each person counts equally, and intervals are over people."""
    person = responses.labels.participant.factorize()[0]
    return Outcomes(values, person if person.any() else None, True, lapse=lapse, seed=seed)


def analyze_each(
    analysis: Analysis, responses: Responses, outcomes: Outcomes, jobs: int | None
) -> dict[str, Section]:
    """The section of the group, and then of each person.

    One person is no group, except where that is the mean of its people.
    """
    people, alone = responses.people(), replace(outcomes, clusters=None)
    trials = responses.trials if analysis.person_by_person else responses.trials.without_items()
    workers = min(job_count(jobs), 1 + len(people) // ANALYSES_A_WORKER)
    each = map_processes(
        _analyze,
        list(people.values()),
        workers,
        "Analyzing",
        lambda rows: (analysis, trials[rows], alone[rows]),
    )
    own = dict(zip(people, each, strict=True))
    if len(people) == 1 and not analysis.person_by_person:
        return own
    return {GROUP: analysis.of_group(trials, outcomes, own)} | own


def stack_sources(
    analysis: Analysis,
    people: dict[str, Section],
    observers: dict[str, dict[str, Section]],
    condition: Condition,
) -> Section:
    """One section for the group, each person and each observer, with columns that say whose.

    An observer has a section for the group and, if the analysis is person by person, for each.
    """
    parts = {
        (name, GROUP if name == GROUP else PARTICIPANT, name): own for name, own in people.items()
    }
    parts |= {
        (name, OBSERVER, person): own
        for name in observers
        for person, own in observers[name].items()
    }
    labels = ["source", "kind", PARTICIPANT][: 3 if analysis.person_by_person else 2]
    stacked = Section.stack({key[: len(labels)]: own for key, own in parts.items()}, *labels)
    return replace(stacked, condition=condition)


def _analyze(work: tuple[Analysis, Trials, Outcomes]) -> Section:
    analysis, trials, outcomes = work
    return analysis.of(trials, outcomes)
