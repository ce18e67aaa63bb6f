"""How often the 95% intervals of the shift cover the truth, in simulated experiments.

python -m scripts.validation.coverage [RUNS]
"""

import sys

import numpy as np
import pandas as pd

import texture_observer as tob
from scripts.simulation import SHIFT, two_sided_trials
from texture_observer.analysis import Outcomes, ShiftAnalysis
from texture_observer.parallel import map_processes

SIZES = [("cain2018", 20, 1600), ("cain2018", 47, 100), ("killebrew", 47, 100)]
PEOPLE_SCORED = 4


def shift_row(trials, outcomes):
    return ShiftAnalysis().of(trials, outcomes).shifts.iloc[0].to_dict()


def experiment(task):
    shown, people, count, seed = task
    trials, shifts, choices = two_sided_trials(shown, people, count, seed)
    who = np.arange(people).repeat(count)
    rows = [
        shift_row(trials, Outcomes(choices, who, True, seed=seed)) | {"of": "group", "truth": SHIFT}
    ]
    for own in (who == person for person in range(PEOPLE_SCORED)):
        row = shift_row(trials[own], Outcomes(choices[own], seed=seed))
        rows.append(row | {"of": "person", "truth": shifts[own][0]})
    return rows


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 500
    print(
        "| design | interval of | intervals | cover | flagged | unbounded | cover if not flagged |"
    )
    print("|---|---|---|---|---|---|---|")
    for preset, people, count in SIZES:
        shown = tob.make_trials(tob.load_design(preset)).without_items()
        tasks = [(shown, people, count, seed) for seed in range(runs)]
        table = pd.DataFrame(
            row for rows in map_processes(experiment, tasks, None, "") for row in rows
        )
        for of, own in table.groupby("of"):
            own = own[own.method != "midpoint"]  # a step has a bracket, and no interval
            covers, flagged = own.truth.between(own.low, own.high), own.note != ""
            unbounded = (~np.isfinite(own.high - own.low)).sum()
            cells = (
                len(own),
                f"{covers.mean():.1%}",
                flagged.sum(),
                unbounded,
                f"{covers[~flagged].mean():.1%}",
            )
            print(
                f"| {preset}, {people} × {count} | {of} |",
                " | ".join(map(str, cells)),
                "|",
                flush=True,
            )
