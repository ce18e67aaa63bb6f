"""Simulated participants in the standard columns, for the benchmarks and the validation."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

import texture_observer as tob

SHIFT, SPREAD, THRESHOLD, LAPSE = 0.3, 0.1, 0.25, 0.02


def two_sided_people(shown: tob.Trials, people: int, count: int, seed: int) -> pd.DataFrame:
    """People who follow the psychometric model. `shift` is each one's true value."""
    rng = np.random.default_rng(seed)
    passes = np.tile(np.arange(len(shown)), (people, -(-count // len(shown))))
    trials = shown.without_items()[rng.permuted(passes, axis=1)[:, :count].ravel()]
    shift = rng.normal(SHIFT, SPREAD, people).repeat(count)
    p = LAPSE / 2 + (1 - LAPSE) * ndtr((trials.level + shift * trials.count_ratio) / THRESHOLD)
    return trials.table.filter(regex="level|^(left|right)_").assign(
        participant=np.arange(people).repeat(count),
        shift=shift,
        choice=np.where(rng.random(len(p)) < p, "left", "right"),
    )


def boundary_people(observer: tob.Observer, people: int, seed: int) -> pd.DataFrame:
    """People who follow an observer, with lapses, each on their own trials of its design."""
    tables = []
    for person in range(people):
        trials = tob.make_trials(observer.design.replace({"seed": 1000 * seed + person}))
        p = LAPSE / 2 + (1 - LAPSE) * observer.predict(trials)
        response = np.random.default_rng([seed, person]).random(len(p)) < p
        table = pd.DataFrame(trials.values[:, 0]).rename(columns=lambda i: f"item_{i + 1}")
        tables.append(
            table.assign(participant=person, response=response * 1, mean=trials.table["mean"])
        )
    return pd.concat(tables)
