"""After Dakin (2001) and Solomon (2010): a few samples of the items, each with noise."""

import numpy as np
from scipy.special import ndtr

from ..design import Trials
from ..tasks.columns import moments
from .base import Answers, NoisyObserver
from .parameter import Parameter
from .scatter import Scatter, bell

MOST_SAMPLES = 64
"""Where the design doesn't say how many items there are."""


class EquivalentNoiseObserver(NoisyObserver):
    """Averages a few noisy samples, after Dakin (2001) and Solomon (2010).

    Its estimate is Normal about the mean, with a variance of (σ² + S²·(n − k)/n) / k, where S² is
    the variance of the n items.

    Parameters
    ----------
    design : Design
    internal_noise : float
        σ, on the feature's scale.
    samples : float
        k, or n if that is less. It need not be whole.

    Examples
    --------
    >>> design = tob.load_design("li2017")
    >>> observer = tob.EquivalentNoiseObserver(design, internal_noise=10, samples=4)
    >>> observer.predict(tob.Trials.from_values([[5] * 8])).round(3)  # one SD above the boundary
    array([0.841])
    """

    name = "equivalent-noise"
    parameter_names = ("internal_noise", "samples")

    @property
    def free_parameters(self) -> dict[str, Parameter]:
        unit, most = self.task.feature.unit, max(self.design.task_settings.counts or [MOST_SAMPLES])
        return {
            "internal_noise": Parameter(unit / 5, unit / 200, 10 * unit),
            "samples": Parameter(min(3, max(most, 2)), 1, max(most, 2)),
        }

    def variance(self, n: np.ndarray, sd: np.ndarray) -> np.ndarray:
        """Of its estimate of ensembles with so many items, and such an SD."""
        sigma, k = self.parameters["internal_noise"], np.minimum(self.parameters["samples"], n)
        return (sigma**2 + sd**2 * (n - k) / n) / k

    def respond(self, trials: Trials) -> Answers:
        def described() -> np.ndarray:
            means, deviations = self.on_scale(trials)
            items = moments(deviations)
            return np.array([means, items["n"], items["sd"]])

        means, n, sd = self._kept.get(trials, "moments", described)
        evidence = self.task.evidence(means, trials)
        return Answers(evidence, ndtr(evidence / np.sqrt(self.variance(n, sd).sum(axis=1))))

    @property
    def scatter(self) -> Scatter:
        return bell(self.task.feature)

    def scatter_terms(self, means: np.ndarray, deviations: np.ndarray) -> np.ndarray:
        items = moments(deviations)
        return np.log(self.variance(items["n"], items["sd"])) / 2
