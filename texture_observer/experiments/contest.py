"""Observers set against people's responses: the one place where they are fitted."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, product

import numpy as np

from ..analysis import Outcomes
from ..fitting import Evidence, Fit, Fitter, Recording, ResponseModel
from ..observers import Simpler
from ..parallel import job_count, map_processes
from ..responses import Responses
from .people import group_outcomes

BATCH_TRIALS = 2500
"""People are fitted in batches of this many trials, which can share an observer's answers."""


@dataclass(frozen=True)
class Contest:
    """One condition's responses, and the observers that compete to explain them."""

    responses: Responses
    stimulus: np.ndarray
    """That of each response, in the recordings."""
    recordings: list[Recording]
    lapse: float | None
    seed: int
    jobs: int | None

    def model(self, recording: Recording) -> ResponseModel:
        return recording.model(self.lapse)

    def outcomes(self, values: np.ndarray) -> Outcomes:
        return group_outcomes(self.responses, values, self.lapse, self.seed)

    @cached_property
    def people(self) -> dict[str, np.ndarray]:
        return self.responses.people()

    @cached_property
    def fits(self) -> dict[str, dict[str, Fit]]:
        """By observer, and then by person."""

        def prepare(
            task: tuple[Recording, list[np.ndarray]],
        ) -> tuple[list[Fitter], Simpler | None]:
            recording, people = task
            return [self._fitter(recording, rows) for rows in people], recording.observer.simpler

        people = list(self.people.values())
        size = int(
            np.clip(
                len(people) // job_count(self.jobs),
                1,
                max(1, BATCH_TRIALS * len(people) // len(self.stimulus)),
            )
        )
        tasks = list(
            product(self.recordings, [people[i : i + size] for i in range(0, len(people), size)])
        )
        fits = chain(*map_processes(_fit_each, tasks, self.jobs, "Fitting observers", prepare))
        return {
            own.observer.name: {name: next(fits) for name in self.people} for own in self.recordings
        }

    def fitted_outcomes(self, recording: Recording) -> Outcomes:
        """The observer's on each trial, as fitted to the person who did it."""
        each = [fit.outcomes for fit in self.fits[recording.observer.name].values()]
        return self.outcomes(
            np.concatenate(each)[np.argsort(np.concatenate([*self.people.values()]))]
        )

    def pooled_outcomes(self, recording: Recording) -> Iterator[Outcomes]:
        """The observer's with the group's noise, and then those of each variant."""
        weights = self.outcomes(self.responses.coded).weights
        fit = self._fitter(recording, slice(None), weights).best(setting=0)
        model, rng = self.model(recording), np.random.default_rng(self.seed)
        for evidence in recording.evidence, *recording.variants(self.seed):
            yield self.outcomes(
                model.outcomes(evidence.fitted(fit), fit.values, rng)[self.stimulus]
            )

    def score_deviations(self, recording: Recording) -> np.ndarray:
        """How far each variant moves the mean log-likelihood of a person, at their fit."""
        fits, model = self.fits[recording.observer.name], self.model(recording)

        def score(evidence: Evidence, fit: Fit, rows: np.ndarray) -> float:
            own = evidence[self.stimulus[rows]].fitted(fit)
            return model.scores(own, fit.values, self.responses.coded[rows]).sum()

        scores = [
            np.mean([score(evidence, fits[name], rows) for name, rows in self.people.items()])
            for evidence in recording.variants(self.seed)
        ]
        # Half the displays also fit a little worse than all of them, which is no chance.
        return np.array(scores) - np.mean(scores) if scores else np.zeros(1)

    def _fitter(
        self, recording: Recording, rows: np.ndarray | slice, weights: np.ndarray | None = None
    ) -> Fitter:
        stimulus, choices = self.stimulus[rows], self.responses.coded[rows]
        return Fitter(
            recording.evidence, self.model(recording), stimulus, choices, weights, self.seed
        )


def _fit_each(batch: tuple[list[Fitter], Simpler | None]) -> list[Fit]:
    fitters, simpler = batch
    return [fitter.fit(simpler) for fitter in fitters]
