"""Simulated participants in the standard columns, for the benchmarks and the validation."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

import texture_observer as tob
from texture_observer.fitting import record

SHIFT, SPREAD, THRESHOLD, LAPSE = 0.3, 0.1, 0.25, 0.02


def with_lapses(p, lapse=LAPSE):
    return lapse / 2 + (1 - lapse) * p


def two_sided_trials(shown: tob.Trials, people: int, count: int, seed: int):
    """People who follow the psychometric model: their trials, true shifts and choices."""
    rng = np.random.default_rng(seed)
    passes = np.tile(np.arange(len(shown)), (people, -(-count // len(shown))))
    trials = shown.without_items()[rng.permuted(passes, axis=1)[:, :count].ravel()]
    shift = rng.normal(SHIFT, SPREAD, people).repeat(count)
    p = with_lapses(ndtr((trials.level + shift * trials.count_ratio) / THRESHOLD))
    return trials, shift, (rng.random(len(p)) < p).astype(float)


def two_sided_people(shown: tob.Trials, people: int, count: int, seed: int) -> pd.DataFrame:
    trials, _, choices = two_sided_trials(shown, people, count, seed)
    return trials.table.filter(regex="^(left|right)_").assign(
        participant=np.arange(people).repeat(count), choice=np.where(choices, "left", "right")
    )


def boundary_person(observer: tob.Observer, seed: int, bias: float = 0, lapse: float = LAPSE):
    """The trials and choices of someone who follows an observer, on fresh trials of its design."""
    trials = tob.make_trials(observer.design.replace({"seed": seed}))
    p = with_lapses(ndtr(bias + ndtri(observer.predict(trials))), lapse)
    return trials, (np.random.default_rng([1, seed]).random(len(p)) < p).astype(int)


def boundary_people(observer: tob.Observer, people: int, seed: int) -> pd.DataFrame:
    tables = []
    for person in range(people):
        trials, choices = boundary_person(observer, 1000 * seed + person)
        table = pd.DataFrame(trials.values[:, 0]).rename(columns=lambda i: f"item_{i + 1}")
        tables.append(table.assign(participant=person, response=choices, mean=trials.means[:, 0]))
    return pd.concat(tables)


def simulated_person(observer: tob.Observer, seed: int, **nuisance: float):
    """Fresh trials of any design, and the responses of someone who follows the observer.

    Added noise is about half the spread of the evidence, unless it is given.
    """
    trials = tob.make_trials(observer.design.replace({"seed": seed}))
    (recording,), task = record([observer], trials, most_settings=1), observer.task
    evidence = recording.evidence.at(
        0, {n: observer.parameters[n] for n in recording.evidence.continuous}
    )
    noise = 0.5 if task.asks_choice else min(evidence[:, 0].std() / 2, task.feature.span / 20)
    values = {"bias": 0, "gain": 1, "noise": noise, "lapse": LAPSE} | nuisance
    coded = recording.model().simulate(evidence, values, np.random.default_rng([1, seed]))
    return trials, coded if task.asks_choice else task.columns.response.written(coded)
