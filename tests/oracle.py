"""Ni & Stocker's algorithm as plain Monte Carlo: the tests' oracle and the benchmark's baseline.

It shares no code with the observer that it checks.
"""

import numpy as np
from scipy.stats import truncnorm


def monte_carlo(task, values, beta, kappa=None, sigma=None, draws=2000, seed=0):
    """P(above) for each row of `values`, from likelihood tables and fresh draws for every trial."""
    rng = np.random.default_rng(seed)
    low, high = task.limits
    edges = np.linspace(low, high, 1441)
    s = (edges[1:] + edges[:-1]) / 2
    means, sds = np.array([(m, sd) for m in task.means for sd in task.sds]).T
    above = means > 0
    priors = np.where(above, task.prior_above / above.sum(), (1 - task.prior_above) / sum(~above))
    masses = 0
    for mode in task.modes:
        center = task.boundary + means + mode
        masses += truncnorm.pdf(
            s[:, None], (low - center) / sds, (high - center) / sds, center, sds
        )
    masses /= masses.sum(axis=0)
    cumulative = np.r_[0, np.cumsum(beta * masses @ priors + (1 - beta) / len(s))]
    encoded = np.interp(s, edges, cumulative)

    reach = 0 if task.period else 6 * sigma
    x = np.linspace(-reach, 1 + reach, 4097)
    if task.period:
        kernel = np.exp(kappa * (np.cos(2 * np.pi * (x[:, None] - encoded)) - 1))
        values = (values - low) % task.period + low
    else:
        kernel = np.exp(-0.5 * ((x[:, None] - encoded) / sigma) ** 2)
    table = np.log(kernel @ masses + 1e-300)

    probabilities = np.empty(len(values))
    for i, items in enumerate(np.interp(values, edges, cumulative)):
        shape = len(items), draws
        if task.period:
            measured = (items[:, None] + rng.vonmises(0, kappa, shape) / (2 * np.pi)) % 1
        else:
            measured = np.clip(items[:, None] + rng.normal(0, sigma, shape), x[0], x[-1])
        nearest = np.rint((measured - x[0]) / (x[1] - x[0])).astype(int)
        joint = table.take(nearest, axis=0).sum(axis=0) + np.log(priors)
        posterior = np.exp(joint - joint.max(axis=1, keepdims=True))
        probabilities[i] = np.mean(posterior @ np.where(above, 1, -1) > 0)
    return probabilities
