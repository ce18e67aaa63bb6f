"""Fitting only what lies after an observer's decision value: noise, a side preference and lapses.

P = λ/2 + (1 − λ)·mean Φ(bias + d / noise), where the mean is over the decision values d that the
observer may have on a trial, in units of their root mean square.
"""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy.special import ndtr

from ..analysis import Interval
from ..analysis.likelihood import information, log_likelihood, maximize
from ..analysis.regression import normal_density, with_lapses
from ..design import Trials
from ..observers import Observer
from .fit import LAPSE_BOUNDS, Fit, wald_intervals

FOLDS = 5
QUANTILES = 32
COUNTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
BOUNDS = (
    np.array([-20, np.log(1e-3), LAPSE_BOUNDS[0]]),
    np.array([20, np.log(100), LAPSE_BOUNDS[1]]),
)
# Weak priors on bias, log noise and lapse keep a few dozen training trials from giving certainties.
PRIOR_MEAN, PRIOR_SD = np.array([0, np.log(0.5), 0.02]), np.array([1, 1.5, 0.1])


@dataclass(frozen=True)
class Candidates:
    """An observer's decision values (settings, stimuli, samples), at each value of its count k."""

    settings: list[dict[str, float]]
    samples: np.ndarray

    @classmethod
    def of(cls, observer: Observer, displays: Trials, per_stimulus: int, most_items: int) -> Self:
        """`displays` holds `per_stimulus` consecutive displays for each stimulus."""
        counts = [k for k in COUNTS if k < most_items] + [most_items]
        settings: list[dict[str, float]] = [
            {name: k}
            for name, free in observer.free_parameters.items()
            if free.kind == "count"
            for k in counts
        ] or [{}]
        variants = (observer.with_parameters(**setting) for setting in settings)
        return cls(settings, np.array([cls.quantiles(v, displays, per_stimulus) for v in variants]))

    @staticmethod
    def quantiles(observer: Observer, displays: Trials, per_stimulus: int) -> np.ndarray:
        """Up to 32 equally likely decision values for each stimulus."""
        samples = observer.decision_samples(displays).reshape(len(displays) // per_stimulus, -1)
        groups = np.array_split(np.sort(samples), min(QUANTILES, samples.shape[1]), axis=1)
        return np.array([group.mean(axis=1) for group in groups], np.float32).T

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        """Join blocks of stimuli, and scale each setting's values to a root mean square of 1."""
        samples = np.concatenate([part.samples for part in parts], axis=1)
        size = np.sqrt(np.mean(samples**2, axis=(1, 2), keepdims=True))
        return cls(parts[0].settings, samples / np.where(size > 0, size, 1))

    def __getitem__(self, stimuli: np.ndarray) -> Self:
        return type(self)(self.settings, self.samples[:, stimuli])


def noisy_probability(decision: np.ndarray, noise: float, lapse: float) -> np.ndarray:
    """P(left) for equally likely decision values on the last axis."""
    return with_lapses(ndtr(decision / noise).mean(axis=-1), lapse)


def fit_decision_noise(
    candidates: Candidates, stimulus: np.ndarray, choices: np.ndarray, seed: int = 0
) -> Fit:
    """Fit choices, and cross-validate. `stimulus` indexes each trial's decision values."""
    fold = np.empty(len(choices), int)
    fold[np.lexsort((np.random.default_rng(seed).random(len(fold)), stimulus))] = (
        np.arange(len(fold)) % FOLDS
    )
    held_out = np.zeros((2, FOLDS + 1, candidates.samples.shape[1]))  # the last holds out nothing
    np.add.at(held_out[0], (fold, stimulus), choices)
    np.add.at(held_out[1], (fold, stimulus), 1)
    successes, totals = held_out.sum(axis=1, keepdims=True) - held_out
    precision = np.outer(np.arange(FOLDS + 1) < FOLDS, PRIOR_SD**-2)

    def model(theta: np.ndarray, samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        bias, log_noise, lapse = theta.T[..., None]
        signal = samples * np.exp(-log_noise)[..., None]
        z = signal + bias[..., None]
        p, density = ndtr(z).mean(axis=2), normal_density(z)
        slopes = (1 - lapse) * [density.mean(axis=2), -(density * signal).mean(axis=2)]
        return with_lapses(p, lapse), np.stack([*slopes, 0.5 - p], axis=1)

    start, prior = np.tile(PRIOR_MEAN, (FOLDS + 1, 1)), (PRIOR_MEAN, precision)
    fits = [
        maximize(partial(model, samples=d), start, successes, totals, BOUNDS, prior, 1e-5)
        for d in candidates.samples
    ]
    chosen = np.argmax([fit.log_likelihood for fit in fits], axis=0)  # by the training trials alone
    p = np.array([fits[setting].probabilities[i] for i, setting in enumerate(chosen)])
    best, setting = fits[chosen[-1]], candidates.settings[chosen[-1]]
    curvature = information(
        *model(best.parameters[-1:], candidates.samples[chosen[-1]]), totals[-1]
    )[0]
    names, logged = ["bias", "noise", "lapse"], np.array([False, True, False])
    intervals, notes = wald_intervals(names, best.parameters[-1], curvature, BOUNDS, logged)
    scores = np.array([fit.log_likelihood[-1] for fit in fits])
    for name, value in setting.items():
        near = [candidates.settings[i][name] for i in np.flatnonzero(scores > scores.max() - 1.92)]
        intervals[name] = Interval(value, min(near), max(near))
        if len(near) == len(scores):
            notes += (f"{name} is not identified",)
    held_out_score = float(log_likelihood(p, *held_out).sum())
    return Fit(intervals, float(best.log_likelihood[-1]), p[-1, stimulus], notes, held_out_score)
