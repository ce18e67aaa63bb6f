"""The cells of the leaderboard: one observer, fitted to one study. Each is kept as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from ...analysis import Condition
from ...analysis.section import label
from ...design import Design
from ...errors import NotApplicableError
from ...observers import Observer, prepare
from ...responses import Responses
from ...studies import Study
from ...tasks import task_of
from ..contest import Contest
from ..people import Sample, group_outcomes
from ..stimuli_seen import StimuliSeen, known_of
from .effects import main_effect

Rows = list[dict[str, Any]]


class Cell(TypedDict, total=False):
    """It has either a `refusal`, or all the rest."""

    refusal: str
    held_out: dict[str, float]
    """Each person's cross-validated log-likelihood, summed over conditions."""
    deviations: list[float]
    """How far other displays and training would move the sum over people."""
    df: int
    fits: int
    unconverged: int
    effect: Rows


class People(TypedDict):
    """What the leaderboard needs of a study besides its cells."""

    trials: dict[str, int]
    effect: Rows
    left_out: Rows
    alike: list[tuple[str, str]]
    known: str


def people_of(study: Study, design: Design, sample: Sample) -> People:
    responses, task, effect = sample.responses, task_of(design), []
    for condition, rows in responses.conditions().items():
        own = responses[rows]
        outcomes = group_outcomes(own, own.coded, None, design.seed)
        effect += _rows(main_effect(study.effect, task, own, outcomes), condition)
    left_out = (
        pd.concat(sample.ledger.parts).groupby("reason", as_index=False, sort=False).rows.sum()
    )
    return People(
        trials={name: len(rows) for name, rows in responses.people().items()},
        effect=effect,
        left_out=left_out.astype({"rows": int}).to_dict("records"),
        alike=[(own.record.participant, own.other.participant) for own in responses.account.alike],
        known=known_of(responses.trials).name,
    )


@dataclass(frozen=True)
class Job:
    """Observers that are best fitted together: one, or all those that share a study's pixels."""

    study: Study
    responses: Responses
    observers: Sequence[Observer]
    device: str
    threads: int

    def __call__(self) -> dict[tuple[str, str], Cell]:
        cells = dict(self._refusals())
        if able := [own for own in self.observers if own.name not in cells]:
            cells |= self._fitted(able)
        return {(self.study.name, name): cell for name, cell in cells.items()}

    def _refusals(self) -> Iterator[tuple[str, Cell]]:
        for observer in self.observers:
            try:
                observer.check_seen(self.responses.trials)
            except NotApplicableError as error:
                yield observer.name, Cell(refusal=error.reason)

    def _fitted(self, observers: list[Observer]) -> dict[str, Cell]:
        prepare(observers, self.device, self.threads)
        task, seed = observers[0].task, observers[0].design.seed
        seen = StimuliSeen.of(task, observers, self.responses.trials)
        cells = {
            own.observer.name: Cell(
                held_out={}, deviations=[0], df=own.variant_df, fits=0, unconverged=0, effect=[]
            )
            for own in seen.recordings
        }
        for condition, rows in self.responses.conditions().items():
            contest = Contest(
                self.responses[rows], seen.index[rows], seen.recordings, None, seed, 1
            )
            for recording in seen.recordings:
                cell, fits = cells[recording.observer.name], contest.fits[recording.observer.name]
                for person, fit in fits.items():
                    cell["held_out"][person] = (
                        cell["held_out"].get(person, 0) + fit.cv_log_likelihood
                    )
                moved = len(fits) * contest.score_deviations(recording)
                cell["deviations"] = np.add(cell["deviations"], moved).tolist()
                cell["fits"] += len(fits)
                cell["unconverged"] += sum(not fit.converged for fit in fits.values())
                outcomes = contest.fitted_outcomes(recording)
                cell["effect"] += _rows(
                    main_effect(self.study.effect, task, contest.responses, outcomes), condition
                )
        return cells


def _rows(effect: pd.DataFrame, condition: Condition) -> Rows:
    return effect.assign(condition=label(condition)).to_dict("records")
