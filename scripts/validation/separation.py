"""What separating trials are worth to fresh simulated people, who are fitted as `compare` would.

python -m scripts.validation.separation
"""

import numpy as np
import pandas as pd

import texture_observer as tob
from texture_observer.analysis.inference import Mean
from texture_observer.experiments.simulated_people import LAPSE, SimulatedPeople
from texture_observer.fitting import Fitter, record
from texture_observer.parallel import map_processes

PAIRS = {"li2017": ["efficient", "compressive"], "cain2018": ["texture-cov", "count-bias"]}
PEOPLE, TRIALS = 40, 8000
"""For the evidence: enough that the cost of fitting parameters is a small part of it."""
CONTESTS = 200


def margins(pair, noise, people, count):
    """For each person who follows the first recording, by how many bits it wins held out."""
    source = SimulatedPeople.of(pair[0], np.arange(len(pair[0].displays)), noise, LAPSE)
    rng, found = np.random.default_rng([1, people]), []
    for rows in source.dealt(rng, people, count):
        coded = source.model.simulate(source.evidence[rows], source.values, rng)
        truth, rival = (Fitter(own.evidence, own.model(), rows, coded).fit(None) for own in pair)
        found.append((truth.cv_log_likelihood - rival.cv_log_likelihood) / np.log(2))
    return np.array(found)


def checked(preset):
    found = tob.separate(preset, PAIRS[preset], jobs=1)
    chosen = record(found.observers, found.trials)
    plain = record(found.observers, tob.make_trials(found.design.replace({"seed": 1})))
    rows = []
    for step, row in zip((1, -1), found.table.itertuples(), strict=True):
        with_chosen, with_plain = (
            Mean.of(margins(own[::step], found.noise, PEOPLE, TRIALS) / TRIALS)
            for own in (chosen, plain)
        )
        wins = margins(chosen[::step], found.noise, CONTESTS, int(row.trials_needed)) > 0
        rows.append(
            {
                "truth": row.truth,
                "plain": np.round(with_plain.interval, 5),
                "chosen": np.round(with_chosen.interval, 5),
                "ratio": with_chosen.interval[0] / with_plain.interval[0],
                "said": row.bits / row.plain_bits,
                "needed": row.trials_needed,
                "plainly": row.plain_trials_needed,
                "wins": wins.mean(),
            }
        )
    return rows


if __name__ == "__main__":
    rows = [row for own in map_processes(checked, list(PAIRS), None, "") for row in own]
    print(pd.DataFrame(rows).to_string(index=False))
