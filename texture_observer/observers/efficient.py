"""Ni & Stocker's Bayesian observer with efficient coding. Equation numbers are the paper's."""

from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.special import i0e, i1e, ndtri

from ..design import Trials
from .base import Answers, StandardObserver
from .choice_integral import QUANTILES, integrate_choices
from .interpolation import lookup
from .parameter import Parameter, Simpler

STIMULI = 721
MEASUREMENTS = 257
NODES = 96
NARROWEST = 0.00199


class EfficientObserver(StandardObserver):
    """Ni & Stocker (2023): encodes common values most precisely, then infers the category.

    Parameters
    ----------
    design : Design
        With a boundary or a probe.
    kappa : float
        The von Mises concentration of the sensory noise, for a circular feature.
    sigma : float
        The SD of that noise, for any other feature.
    beta : float
        From 0 to 1: the weight of the experiment's own distribution in the prior.

    Examples
    --------
    >>> observer = tob.EfficientObserver(tob.load_design("li2017"), kappa=3, beta=0.5)
    >>> observer.predict(tob.Trials.from_values([[-20] * 8, [0] * 8, [20] * 8])).round(1)
    array([0. , 0.5, 1. ])
    """

    name = "efficient"
    parameter_names = ("kappa", "sigma", "beta")
    expects_design = True
    simpler: ClassVar[Simpler | None] = Simpler("standard-bayes", "beta", 0)

    def check_applies(self) -> None:
        super().check_applies()
        cells = self.categories.cells
        if not any(cell.level for cell in cells):
            raise self.refuse("it infers the side of the generating mean, which is always 0")
        if not all(cell.source.shape.has_density for cell in cells):
            raise self.refuse("its prior needs a density, which listed values don't have")
        if self.categories.sds.min() < NARROWEST * self.feature.span:
            raise self.refuse(f"its prior needs SDs of at least {NARROWEST:.1%} of the range")

    @property
    def free_parameters(self) -> dict[str, Parameter]:
        if self.feature.period:
            return {"kappa": Parameter(3, 0.02, 200), "beta": Parameter(0.5, 0, 1, "fraction")}
        return {"sigma": Parameter(0.2, 0.01, 5), "beta": Parameter(0.5, 0, 1, "fraction")}

    def has_noise(self, answers: Answers) -> bool:
        return True

    def derived(self, parameters: dict[str, float]) -> dict[str, float]:
        """κ as a circular SD in radians, as in the paper's Figure 5C."""
        if not (kappa := parameters.get("kappa")):
            return {}
        return {"circular_sd": float(np.sqrt(-2 * np.log(i1e(kappa) / i0e(kappa))))}

    @cached_property
    def stimuli(self) -> np.ndarray:
        """A fine grid over the feature's range, relative to the standard."""
        low, high = self.categories.limits
        return np.linspace(
            low, high, max(STIMULI, 2 * int(2 * (high - low) / self.categories.sds.min()) + 1)
        )

    @cached_property
    def _densities(self) -> np.ndarray:
        return self.categories.density(self.stimuli)

    def prior(self) -> np.ndarray:
        """p(s) on `stimuli`."""
        beta = self.parameters.get("beta", 0)
        return beta * self._densities @ self.categories.probabilities + (1 - beta) / np.ptp(
            self.stimuli
        )

    def encoding(self) -> np.ndarray:
        """F(s) on `stimuli`, from 0 to 1 (3). Measurements x are in these units too."""
        prior = self.prior()
        cumulative = np.r_[0, np.cumsum(prior[1:] + prior[:-1])]
        return cumulative / cumulative[-1]

    def likelihood(self, x: np.ndarray) -> np.ndarray:
        """p(x | s) as (x, stimuli), each row scaled to a peak of 1 (4)."""
        encoded = self.encoding()
        if self.feature.period:
            waves = np.exp(2j * np.pi * x).view(float).reshape(-1, 2)
            log = (
                self.parameters["kappa"]
                * waves
                @ [np.cos(2 * np.pi * encoded), np.sin(2 * np.pi * encoded)]
            )
        else:
            log = -0.5 * ((x[:, None] - encoded) / self.parameters["sigma"]) ** 2
        log -= log.max(axis=1, keepdims=True)
        return np.exp(np.maximum(log, -700, out=log), out=log)

    def respond(self, trials: Trials) -> Answers:
        """The decision value is the mean log posterior ratio (6); the probability is (7)."""
        noise = self._noise_quantiles()
        reach = 0 if self.feature.period else noise[-1]
        x = np.linspace(-reach, 1 + reach, MEASUREMENTS)
        masses = self._densities.copy()
        masses[[0, -1]] /= 2
        log_likelihoods = np.log(self.likelihood(x) @ masses)  # ∫ p(x|s)·p(s|condition) ds
        log_likelihoods -= log_likelihoods.max(axis=1, keepdims=True)

        # Nodes evenly spaced in s + F(s) resolve both the stimulus and its encoding.
        encoded = self.encoding()
        blend = encoded + np.linspace(0, 1, len(encoded))
        nodes = np.interp(np.linspace(0, 2, NODES), blend, self.stimuli)
        measured = np.interp(nodes, self.stimuli, encoded)[:, None] + noise
        position = (measured % 1 if self.feature.period else measured) + reach
        position *= (MEASUREMENTS - 1) / (1 + 2 * reach)
        below = np.minimum(position.astype(int), MEASUREMENTS - 2)
        evidence = lookup(log_likelihoods.astype(np.float32), below, position - below)
        priors, above = self.categories.probabilities, self.categories.above
        return integrate_choices(self.offsets(trials), nodes, evidence, np.log(priors), above)

    def _noise_quantiles(self) -> np.ndarray:
        if not self.feature.period:
            return self.parameters["sigma"] * ndtri(QUANTILES)
        kappa = self.parameters["kappa"]
        angles = np.linspace(-1, 1, 2049) * min(np.pi, 8 / np.sqrt(kappa))
        density = np.exp(-2 * kappa * np.sin(angles / 2) ** 2)
        cumulative = np.r_[0, np.cumsum(density[1:] + density[:-1])]
        return np.interp(QUANTILES * cumulative[-1], cumulative, angles) / (2 * np.pi)


class StandardBayesObserver(EfficientObserver):
    """The same inference with a uniform encoding: the efficient observer at beta = 0.

    Parameters
    ----------
    design, kappa, sigma
        As for `EfficientObserver`.

    Examples
    --------
    >>> observer = tob.StandardBayesObserver(tob.load_design("li2017"), kappa=3)
    >>> observer.predict(tob.Trials.from_values([[0] * 8])).round(2)
    array([0.5])
    """

    name = "standard-bayes"
    simpler = None

    @property
    def free_parameters(self) -> dict[str, Parameter]:
        return {name: free for name, free in super().free_parameters.items() if name != "beta"}
