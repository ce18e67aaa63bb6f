"""One observer as the truth, and a rival that imitates it as well as it can."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax, ndtri

from ...fitting import Fit, Fitter, Recording
from ..simulated_people import SimulatedPeople

SURE = 0.95
"""How often the true observer is to win."""
NEGLIGIBLE = 1e-6
"""A response that is less likely than this is left out of a rival's fit."""
CHUNK = 2**18


class Divergence(NamedTuple):
    """The mean and the mean square, for each trial, of ln(the truth's likelihood / the rival's)."""

    mean: np.ndarray
    square: np.ndarray


@dataclass(frozen=True, eq=False)
class Duel:
    """Both have answered the same candidate trials, and `rows` are among those."""

    truth: Recording
    rival: Recording
    noise: float
    lapse: float

    @cached_property
    def people(self) -> SimulatedPeople:
        everything = np.arange(len(self.truth.displays))
        return SimulatedPeople.of(self.truth, everything, self.noise, self.lapse)

    def refitted(self, rows: np.ndarray) -> Fit:
        """The rival, fitted to the probability of every response to these trials."""
        support, chances = self.people.model.support, np.exp(self._true_logs(rows))
        trial, response = np.nonzero(chances > NEGLIGIBLE)
        evidence = self.rival.evidence[rows]
        fitter = Fitter(
            evidence, self.rival.model(), trial, support[response], chances[trial, response]
        )
        return max(
            map(fitter.best, range(len(evidence.settings))), key=lambda fit: fit.log_likelihood
        )

    def divergence(self, fit: Fit, rows: np.ndarray) -> Divergence:
        evidence, model, parts = self.rival.evidence[rows].fitted(fit), self.rival.model(), []
        step = max(
            1, CHUNK // (len(model.support) * max(evidence.shape[1], self.people.evidence.shape[1]))
        )
        for start in range(0, len(rows), step):
            true = self._true_logs(rows[start : start + step])
            ratio = true - log_softmax(
                model.scores_of_all(evidence[start : start + step], fit.values), axis=1
            )
            parts.append([(np.exp(true) * ratio**power).sum(axis=1) for power in (1, 2)])
        return Divergence(*np.hstack(parts))

    def outcome(self, rows: np.ndarray) -> tuple[float, float]:
        """The evidence a trial, in bits, that is left once the rival is refitted to these trials,
        and how many of them a person must do for the truth to win the cross-validation."""
        fit = self.refitted(rows)
        mean, square = (own.mean() for own in self.divergence(fit, rows))
        if mean < NEGLIGIBLE:
            return 0.0, np.inf
        # The held-out difference is about Normal. Each fitted parameter costs its observer a half,
        # and adds as much to the variance.
        own, others = (
            len(one.observer.free_parameters) + len(one.model().parameters)
            for one in (self.truth, self.rival)
        )
        cost, spread = (
            (own - others) / 2,
            abs(own - others) / 2 + len(self.rival.observer.free_parameters),
        )
        z = ndtri(SURE)
        # n·mean − cost = z·√(n·variance + spread), as a quadratic in n
        b, c = 2 * mean * cost + z**2 * (square - mean**2), cost**2 - z**2 * spread
        trials = (b + math.sqrt(max(b**2 - 4 * mean**2 * c, 0))) / (2 * mean**2)
        return mean / math.log(2), math.ceil(trials)

    def _true_logs(self, rows: np.ndarray) -> np.ndarray:
        """(trials, responses)."""
        return log_softmax(
            self.people.model.scores_of_all(self.people.evidence[rows], self.people.values), axis=1
        )
