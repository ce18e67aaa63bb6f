"""Whether verdicts hold: the t test's false alarms, and what the seed moves.

python -m scripts.validation.verdicts killebrew.csv ni2025.csv
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import ndtr

import texture_observer as tob
from scripts.simulation import THRESHOLD, with_lapses
from scripts.validation.seeds import SEEDS, print_coverage
from texture_observer.analysis import ShiftAnalysis
from texture_observer.experiments.compare import analyze_contest
from texture_observer.experiments.contest import Contest
from texture_observer.experiments.fits import Fits
from texture_observer.experiments.observing import trained_observers
from texture_observer.experiments.shift_tests import ShiftTests
from texture_observer.experiments.stimuli_seen import StimuliSeen
from texture_observer.parallel import map_processes
from texture_observer.tasks import task_of

TRUE_OBSERVERS = "largest-items", "texture-cov"
RUNS_A_SEED = 20


def compare_at(task):
    """The steps of `compare`, keeping the observers' answers for the simulated runs."""
    seed, people = task
    design = tob.load_design("killebrew", {"seed": seed})
    seen = StimuliSeen.of(task_of(design), trained_observers(design, None, "cpu", 1), people.trials)
    contest = Contest(people, seen.index, seen.recordings, None, seed, 1)
    shifts = analyze_contest(ShiftAnalysis(), people, contest, ()).shifts.query(
        "kind == 'observer'"
    )
    kept = {
        own.observer.name: own for own in seen.recordings if own.observer.name in TRUE_OBSERVERS
    }
    return shifts, Fits.of(contest, ()).ranking, seen.index, kept


def false_alarms(task):
    """People follow the observer at one seed, with noise, and are tested at another."""
    seed, people, stimulus, truth, tested = task
    decision, displays = truth.answers.decision_value, truth.displays
    decision = decision / np.polyfit(displays.level, decision, 1)[0]
    person, rejected = people.labels.participant.factorize()[0], []
    for run in range(RUNS_A_SEED):
        rng = np.random.default_rng([seed, run])
        noise, bias = rng.lognormal(np.log(THRESHOLD), 0.3, 47), rng.normal(0, 0.2, 47)
        shown = stimulus * truth.per_stimulus + rng.integers(truth.per_stimulus, size=len(stimulus))
        p = with_lapses(ndtr(bias[person] + decision[shown] / noise[person]))
        simulated = replace(people, choices=(rng.random(len(p)) < p).astype(float))
        contest = Contest(simulated, stimulus, [tested], None, run, 1)
        shifts = analyze_contest(ShiftAnalysis(), simulated, contest, ())
        rejected.append(ShiftTests.of(contest, shifts, margin=0.1).tests.p[0] < 0.05)
    return rejected


def print_steadiness(study, rankings):
    """Each observer's distance from the usual winner: its SD over seeds, in standard errors."""
    winners = pd.Series([ranking.observer[0] for ranking in rankings]).value_counts()
    table = pd.concat([own.set_index("observer") for own in rankings], keys=range(len(rankings)))
    behind = table.behind.unstack()
    moved = behind.sub(behind[winners.index[0]], axis=0).drop(columns=winners.index[0])
    error = table.se.unstack().loc[behind[winners.index[0]] == 0, moved.columns].mean()
    print(f"{study}: winners {winners.to_dict()}")
    print(f"  SD over seeds / SE: {(moved.std() / error).round(3).to_dict()}")
    print(
        f"  largest move / SE: {((moved - moved.mean()).abs().max() / error).round(3).to_dict()}",
        flush=True,
    )


if __name__ == "__main__":
    people = tob.read_responses(sys.argv[1])
    results = map_processes(compare_at, [(seed, people) for seed in range(SEEDS)], None, "")
    shifts, rankings, stimuli, recordings = zip(*results, strict=True)
    print_coverage("compare killebrew", pd.concat(shifts))
    print_steadiness("killebrew", rankings)
    for name in TRUE_OBSERVERS:
        tasks = [
            (s, people, stimuli[s], recordings[s - 1][name], recordings[s][name])
            for s in range(SEEDS)
        ]
        rejected = np.concatenate(list(map_processes(false_alarms, tasks, None, "")))
        print(
            f"A true {name} is rejected in {rejected.mean():.1%} of {len(rejected)} runs",
            flush=True,
        )
    designs = [tob.load_design("ni2025", {"seed": seed}) for seed in range(6)]
    print_steadiness("ni2025", [tob.compare(design, sys.argv[2])["ranking"] for design in designs])
