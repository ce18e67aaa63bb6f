"""Whether parameters are recovered, and their intervals, differences and nested tests hold.

python -m scripts.validation.parameters

Fits are slow, so each population is a pool of simulated people who are fitted once, and the
experiments draw their groups from it.
"""

import numpy as np
import pandas as pd
from scipy.special import ndtr

import texture_observer as tob
from scripts.simulation import SHIFT, SPREAD, THRESHOLD, boundary_person, with_lapses
from texture_observer.analysis import Outcomes, ShiftAnalysis
from texture_observer.analysis.differences import differences
from texture_observer.analysis.inference import Mean, likelihood_ratio_p
from texture_observer.parallel import map_processes

GROUP, EXPERIMENTS = 10, 2000
NUISANCE = {"bias": (0.5, 0.1), "lapse": (0.05, 0.015)}
POPULATIONS = [
    # the observer, its pool's size, each parameter's mean and SD, and a second condition's change
    (tob.EfficientObserver, 200, {"kappa": (1, 0.15), "beta": (0.4, 0.08)}, {"beta": 0.2}),
    (tob.CompressiveObserver, 1000, {"gain": (4, 0.5), "exponent": (0.5, 0.1)}, {"exponent": 0.2}),
]
DESIGN = tob.load_design("ni2025", {"trials": 1200, "count": 8})


def fit(task):
    kind, seed, truth = task
    observer = kind(DESIGN, **{name: truth[name] for name in truth.keys() - NUISANCE.keys()})
    return tob.fit_observer(
        observer, *boundary_person(observer, seed, truth["bias"], truth["lapse"])
    )


def fit_pool(kind, truths, first_seed):
    tasks = [(kind, first_seed + i, dict(row)) for i, row in truths.iterrows()]
    return list(map_processes(fit, tasks, None, ""))


def groups(pool):
    return np.random.default_rng(0).integers(pool, size=(EXPERIMENTS, GROUP))


def covers(interval, truth):
    return interval.low <= truth <= interval.high


def difference_coverage(first, second, truth):
    rows = (
        differences(pd.DataFrame({"b": second[g], "a": first[g]}))[0] for g in groups(len(first))
    )
    return np.mean([row["low"] <= truth <= row["high"] for row in rows])


def recovery(kind, pool, moments, added):
    rng, moments = np.random.default_rng(0), moments | NUISANCE
    truths = pd.DataFrame({n: abs(rng.normal(*own, pool)) for n, own in moments.items()})
    first = fit_pool(kind, truths, 0)
    second = fit_pool(kind, truths + pd.Series(added).reindex(truths.columns, fill_value=0), pool)
    for name, truth in truths.items():
        a, b = (np.array([own.values[name] for own in fits]) for fits in (first, second))
        person = np.mean(
            [covers(own.parameters[name], t) for own, t in zip(first, truth, strict=True)]
        )
        group = np.mean([covers(Mean.of(a[g]).interval, truth.mean()) for g in groups(pool)])
        difference = difference_coverage(a, b, added.get(name, 0))
        print(
            f"| {kind.name} | {name} | {truth.mean():.3f} | {a.mean():.3f} | {person:.1%} | "
            f"{group:.1%} | {difference:.1%} |",
            flush=True,
        )
    null = fit_pool(kind, truths.assign(**{kind.simpler.parameter: kind.simpler.value}), 2 * pool)
    gains = np.array([own.simpler.statistic for own in null])
    at_boundary = kind.simpler.value == 0
    p = np.array([likelihood_ratio_p(gains[g].sum(), GROUP, at_boundary) for g in groups(pool)])
    converged = np.mean([own.converged for own in first + second + null])
    print(
        f"{kind.name}: a true {kind.simpler.name} is rejected in {np.mean(p < 0.05):.1%}; "
        f"{converged:.1%} converged"
    )


def shifts_in_two_conditions(seed):
    rng, shown = (
        np.random.default_rng(seed),
        tob.make_trials(tob.load_design("cain2018", {"draws": 1})),
    )
    own, found = rng.normal(SHIFT, SPREAD), []
    for shift in own, own + 0.2:
        p = with_lapses(ndtr((shown.level + shift * shown.count_ratio) / THRESHOLD))
        outcomes = Outcomes((rng.random(len(p)) < p).astype(float), seed=seed)
        found.append(ShiftAnalysis().of(shown, outcomes).averageable["shift"][0])
    return found


if __name__ == "__main__":
    print(
        "| observer | parameter | true mean | fitted mean | a person's covers | the group's | a "
        "difference's |"
    )
    for population in POPULATIONS:
        recovery(*population)
    first, second = np.array(list(map_processes(shifts_in_two_conditions, range(1000), None, ""))).T
    print(f"A difference of shifts is covered in {difference_coverage(first, second, 0.2):.1%}")
