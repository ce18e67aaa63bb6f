"""How often the intervals of PSEs, adjustments and weights cover the truth, and how often the
likelihood-ratio tests of the weighted means reject a true mean. All people are simulated.

python -m scripts.validation.tasks
"""

from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

import texture_observer as tob
from scripts.simulation import simulated_person, with_lapses
from texture_observer.analysis import Outcomes
from texture_observer.analysis.inference import ALPHA, Mean, likelihood_ratio_p
from texture_observer.observers import make_observer
from texture_observer.parallel import map_processes
from texture_observer.tasks import task_of

RUNS, PEOPLE, POOL = 200, 8, 600
NESTED = {
    "count-bias": "size-adjustment",
    "amplification": "size-probe",
    "leaky": "orientation-sequence",
    "foveal": "size-adjustment",
}


def analyzed(preset, index, respond, run, **changes):
    """The sections of one analysis, for a group of people with trials of their own."""
    design, sections = tob.load_design(preset, changes | {"items": "unset", "layout": "unset"}), []
    for person in range(PEOPLE):
        trials = tob.make_trials(design.replace({"seed": PEOPLE * run + person}))
        outcomes = Outcomes(respond(trials, np.random.default_rng([1, run, person])))
        sections.append(task_of(design).analyses(trials)[index].of(trials, outcomes))
    return sections


def covered(label, table, truths):
    for name, truth in truths.items():
        inside = (table[f"{name}_low"] <= truth) & (truth <= table[f"{name}_high"])
        _, low, high = Mean.of(table[name]).interval
        yield f"{label}: {name}", inside.mean(), low <= truth <= high


def one_run(run):
    def chooses(trials, rng):
        return 1.0 * (rng.random(len(trials)) < with_lapses(ndtr((trials.level + 0.1) / 0.2)))

    def sets(trials, rng):
        attentive = (
            trials.level
            + 0.05
            - 0.3 * (trials.level - trials.level.mean())
            + rng.normal(0, 0.12, len(trials))
        )
        return np.where(
            rng.random(len(trials)) < 0.04, rng.uniform(-1.66, 1.66, len(trials)), attentive
        )

    leak = np.exp(0.2 * np.arange(8))

    def forgets(trials, rng):
        return 1.0 * (rng.random(len(trials)) < expit(trials.values[:, 0] @ leak / leak.sum() / 5))

    pses = pd.concat(own.pses for own in analyzed("size-probe", 0, chooses, run, standardize=False))
    settings = pd.concat(own.adjustments for own in analyzed("size-adjustment", 0, sets, run))
    order = pd.concat(
        own.contrasts.query("by == 'order'")[:1]
        for own in analyzed("orientation-sequence", -1, forgets, run)
    )
    order = order.assign(
        contrast_low=order.contrast - 1.96 * order.se,
        contrast_high=order.contrast + 1.96 * order.se,
    )
    return [
        *covered("size-probe", pses, {"pse": -0.1, "threshold": 0.2}),
        *covered("size-adjustment", settings, {"bias": 0.05, "gain": 0.7, "scatter": 0.12}),
        *covered("order", order, {"contrast": (leak[4:].mean() - leak[:4].mean()) / leak.mean()}),
    ]


def against_true_mean(job):
    """One person's likelihood ratio, and the statistic that is tested."""
    name, count, person = job
    design = tob.load_design(NESTED[name])
    trials, responses = simulated_person(tob.TrueMeanObserver(design), 5000 + person)
    rows = np.random.default_rng([2, person]).permutation(len(trials))[:count]
    fit = tob.fit_observer(make_observer(design, name), trials[rows], responses[rows])
    return 2 * max(fit.log_likelihood - fit.simpler.log_likelihood, 0), fit.simpler.statistic


def rejected(statistics, people):
    """The share of 4000 groups, drawn from these people."""
    sums = np.random.default_rng(0).choice(statistics, (4000, people)).sum(axis=1)
    return np.mean([likelihood_ratio_p(own, people, False) < ALPHA for own in sums])


if __name__ == "__main__":
    rows = [row for own in map_processes(one_run, range(RUNS), None, "") for row in own]
    table = pd.DataFrame(rows, columns=["interval", "a person's", "the group's"])
    print(table.groupby("interval", sort=False).mean().round(3))
    for name, count in product(NESTED, (36, 100, 360)):
        jobs = [(name, count, person) for person in range(POOL)]
        plain, adjusted = np.transpose(list(map_processes(against_true_mean, jobs, None, "")))
        rates = (rejected(own, people) for own in (adjusted, plain) for people in (4, 24))
        print(f"| `{name}` | {count} |", " | ".join(map("{:.1%}".format, rates)), "|", flush=True)
