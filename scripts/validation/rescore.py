"""Fit Ni & Stocker's (2025) people, then score each fit again with the Monte Carlo oracle.

python -m scripts.validation.rescore ni2025.csv
"""

import sys

import numpy as np
from scipy.special import ndtr, ndtri

import texture_observer as tob
from tests.oracle import monte_carlo
from texture_observer.parallel import map_processes

DRAWS = 30_000  # leaves the oracle's own log-likelihood an SD near sqrt(2400 / DRAWS) = 0.3


def rescore(task):
    observer, person = task
    fit = tob.fit_observer(observer, person.trials, person.choices)
    values = {"beta": 0} | {name: interval.value for name, interval in fit.parameters.items()}
    lapse, bias = values.pop("lapse"), values.pop("bias")
    p = monte_carlo(observer.design.ensemble, person.trials.values[:, 0], **values, draws=DRAWS)
    p = lapse / 2 + (1 - lapse) * ndtr(bias + ndtri(p))
    return fit.log_likelihood, np.log(np.where(person.choices, p, 1 - p)).sum()


if __name__ == "__main__":
    design, responses = tob.load_design("ni2025"), tob.read_responses(sys.argv[1])
    tasks = [
        (tob.EfficientObserver(design), responses[rows]) for rows in responses.people().values()
    ]
    for name, (fitted, oracle) in zip(
        responses.people(), map_processes(rescore, tasks, None, ""), strict=True
    ):
        print(
            f"{name}: fitted {fitted:.2f}, oracle {oracle:.2f}, difference {fitted - oracle:+.2f}",
            flush=True,
        )
