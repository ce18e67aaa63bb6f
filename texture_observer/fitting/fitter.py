"""The one fitter: any observer's evidence, any response model, one person's trials."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..analysis import Interval
from ..errors import InputError
from ..observers import Simpler
from .cross_validation import cross_validate
from .evidence import Evidence
from .fit import Fit, Nested
from .likelihood import Likelihood
from .nested import nested_fit
from .profile import Z, profile_ends
from .response_model import ResponseModel

MOST_PARAMETERS = 4
"""Of the observer's own. Each more makes a fit four times as slow."""
FINENESS = (1, 3, 9)
INTERPOLATION_ERROR = 0.25
"""In log-likelihood, and as much again for each 2500 trials. Past it the lattice is refined."""
PILOT_CELLS = 10_000
PILOT_DOUBT = 10
"""A maximum this far behind on the sample is no better on the whole."""
AT_BOUND = 1e-3
"""As a share of the range. Along a flat ridge, interpolation can't place a maximum more finely."""
NOT_CONVERGED = "the fit did not converge"


class Peak(NamedTuple):
    """A local maximum."""

    likelihood: Likelihood
    theta: np.ndarray
    value: float
    converged: bool


class Fitter:
    """Maximizes the likelihood of `responses`. `stimulus` indexes each one's evidence."""

    def __init__(
        self,
        evidence: Evidence,
        model: ResponseModel,
        stimulus: np.ndarray,
        responses: np.ndarray,
        weights: np.ndarray | None = None,
        seed: int = 0,
    ) -> None:
        if len(evidence.continuous) > MOST_PARAMETERS:
            raise InputError(
                f"at most {MOST_PARAMETERS} of an observer's parameters can be fitted."
            )
        self.seed = seed
        answers, answer = np.unique(responses, return_inverse=True)
        self.cell, keys = pd.factorize(stimulus * len(answers) + answer)
        self.counts = np.bincount(self.cell, weights).astype(float)
        self.stimulus, shown = pd.factorize(keys // len(answers))
        self.evidence, self.model = evidence[shown], model
        self.responses = answers[keys % len(answers)]

    def best(self, setting: int) -> Fit:
        """The maximum alone, at one setting of the observer's counts."""
        return self._refined([setting], lambda peaks: self._fit(peaks[0], {}, peaks[0].converged))

    def fit(self, simpler: Simpler | None = None) -> Fit:
        """The maximum with its intervals, its cross-validation, and the `simpler` observer's."""
        settings = list(range(len(self.evidence.settings)))
        return self._refined(settings, lambda peaks: self._full_fit(peaks, simpler))

    def _refined(self, settings: list[int], finish: Callable[[list[Peak]], Fit]) -> Fit:
        """Finish a fit from its local maxima, on finer lattices until it converges."""
        lattices = FINENESS if self.evidence.continuous else FINENESS[:1]
        for fineness in lattices:
            peaks = []
            for setting in settings:
                likelihood = Likelihood(
                    self.evidence, setting, self.model, self.stimulus, self.responses, fineness
                )
                peaks += self._peaks(likelihood, self._starts(likelihood))
            peaks.sort(key=lambda peak: -peak.value)
            exact = peaks[0].likelihood.exact(peaks[0].theta) @ self.counts
            smooth = abs(exact - peaks[0].value) < INTERPOLATION_ERROR * (1 + len(self.cell) / 2500)
            if smooth or fineness == lattices[-1]:
                fit = finish(peaks)
                if smooth and fit.converged:
                    return fit
        return replace(fit, converged=False, notes=(*fit.notes, NOT_CONVERGED))

    def _full_fit(self, peaks: list[Peak], simpler: Simpler | None) -> Fit:
        # On a flat likelihood the last steps gain next to nothing, but may lead to a bound.
        polished = peaks[0].likelihood.maximize(peaks[0].theta[None], self.counts, tolerance=1e-8)
        best = peaks[0]._replace(theta=polished.parameters[0], value=polished.values[0])
        peaks = [best, *peaks[1:]]
        ends, likeliest = profile_ends(best.likelihood, best.theta, best.value, self.counts)
        if (again := self._peaks(best.likelihood, likeliest[None])[0]).value > best.value + 0.01:
            peaks, best = [again, *peaks], again
            ends, _ = profile_ends(best.likelihood, best.theta, best.value, self.counts)
        low, high = map(best.likelihood.values, ends)
        intervals = {name: (low[name], high[name]) for name in low} | self._count_ends(peaks)
        held_out, folds_converged = cross_validate(
            [peak[:2] for peak in peaks], self.cell, self.seed
        )
        fit = self._fit(best, intervals, best.converged and folds_converged)
        return replace(
            fit,
            notes=tuple(self._notes(best, ends, intervals)),
            cv_log_likelihood=held_out,
            simpler=self._nested(peaks, simpler, fit.log_likelihood) if simpler else Nested(),
        )

    def _starts(self, likelihood: Likelihood) -> np.ndarray:
        """With very many trials, the hills are first found on a sample of them."""
        if len(self.counts) <= 2 * PILOT_CELLS:
            return likelihood.starts(self.counts)
        cells = np.random.default_rng(self.seed).choice(len(self.counts), PILOT_CELLS, False)
        evidence, counts = self.evidence[self.stimulus[cells]], self.counts[cells]
        pilot = Likelihood(
            evidence,
            likelihood.setting,
            self.model,
            np.arange(len(cells)),
            self.responses[cells],
            1,
        )
        maxima = pilot.maximize(pilot.starts(counts), counts)
        _, distinct = np.unique(maxima.values.round(1), return_index=True)
        return maxima.parameters[
            distinct[maxima.values[distinct] > maxima.values.max() - PILOT_DOUBT]
        ]

    def _peaks(self, likelihood: Likelihood, starts: np.ndarray) -> list[Peak]:
        """Those reached from the starts. Starts that end equally high count as one."""
        maxima = zip(*likelihood.maximize(starts, self.counts)[:3], strict=True)
        peaks = sorted((Peak(likelihood, *own) for own in maxima), key=lambda peak: -peak.value)
        return [p for i, p in enumerate(peaks) if not i or peaks[i - 1].value - p.value > 0.01]

    def _fit(self, peak: Peak, ends: dict[str, tuple[float, float]], converged: bool) -> Fit:
        likelihood = peak.likelihood
        evidence = likelihood.evidence_at(peak.theta)
        counts = self.evidence.settings[likelihood.setting]
        values = counts | likelihood.values(peak.theta)
        return Fit(
            parameters={
                name: Interval(value, *ends.get(name, ())) for name, value in values.items()
            },
            free_parameters=len(counts) + int(np.sum(likelihood.low < likelihood.high)),
            setting=likelihood.setting,
            log_likelihood=float(self.model.scores(evidence, values, self.responses) @ self.counts),
            outcomes=self.model.outcomes(
                evidence, values, np.random.default_rng([self.seed, len(self.cell)])
            )[self.cell],
            converged=bool(converged),
        )

    def _count_ends(self, peaks: list[Peak]) -> dict[str, tuple[float, float]]:
        likely = (peak for peak in peaks if peak.value > peaks[0].value - Z**2 / 2)
        settings = pd.DataFrame([self.evidence.settings[p.likelihood.setting] for p in likely])
        return {name: (own.min(), own.max()) for name, own in settings.items()}

    def _nested(self, peaks: list[Peak], simpler: Simpler, highest: float) -> Nested:
        likelihood = peaks[0].likelihood
        own = [peak.theta for peak in peaks if peak.likelihood is likelihood]
        starts = np.vstack([*own, self._starts(likelihood)])
        return nested_fit(likelihood, starts, self.counts, simpler, highest)

    def _notes(
        self, best: Peak, ends: np.ndarray, intervals: dict[str, tuple[float, float]]
    ) -> Iterator[str]:
        low, high = best.likelihood.low, best.likelihood.high
        for i, name in enumerate(best.likelihood.parameters):
            width = high[i] - low[i]
            if width and ends[1, i] - ends[0, i] > 0.8 * width:
                yield f"{name} is not identified"
            if min(best.theta[i] - low[i], high[i] - best.theta[i]) < AT_BOUND * width:
                yield f"{name} is at its bound"
        for name, tried in pd.DataFrame(self.evidence.settings).items():
            if intervals[name] == (tried.min(), tried.max()):
                yield f"{name} is not identified"
