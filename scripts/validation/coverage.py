"""How often the 95% intervals of the shift cover the truth, in simulated experiments.

python -m scripts.validation.coverage [RUNS]
"""

import sys

import numpy as np
import pandas as pd

import texture_observer as tob
from scripts.simulation import SHIFT, two_sided_people
from texture_observer.analysis import shift_row
from texture_observer.parallel import map_processes

SIZES = [("cain2018", 20, 1600), ("cain2018", 47, 100), ("killebrew", 47, 100)]
PEOPLE_SCORED = 4


def experiment(task):
    shown, people, count, seed = task
    table = two_sided_people(shown, people, count, seed)
    trials, choices, who = (
        tob.Trials(table),
        (table.choice == "left").to_numpy(float),
        table.participant.to_numpy(),
    )
    rows = [shift_row(trials, choices, clusters=who, seed=seed) | {"of": "group", "truth": SHIFT}]
    for own in (who == person for person in range(PEOPLE_SCORED)):
        truth = table["shift"][own].iloc[0]
        rows.append(
            shift_row(trials[own], choices[own], seed=seed) | {"of": "person", "truth": truth}
        )
    return rows


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 500
    print(
        "| design | interval of | intervals | cover | flagged | unbounded | cover if not flagged |"
    )
    print("|---|---|---|---|---|---|---|")
    for preset, people, count in SIZES:
        shown = tob.Trials(tob.make_trials(tob.load_design(preset)).table)
        tasks = [(shown, people, count, seed) for seed in range(runs)]
        table = pd.DataFrame(
            row for rows in map_processes(experiment, tasks, None, "") for row in rows
        )
        for of, own in table.groupby("of"):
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
