"""Whether texture-full answers a synthesis as it did the trial, near its own PSEs.

python -m scripts.validation.syntheses

The syntheses are saved as files, and the observer reads them as it would a user's own displays.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import texture_observer as tob

TRIALS = 40


def near_the_pses(trials, decisions):
    """Ten of each pair of set sizes: those whose level is nearest where its decisions cross 0."""
    chosen = []
    for counts in np.unique(trials.counts, axis=0):
        rows = np.flatnonzero((trials.counts == counts).all(axis=1))
        slope, intercept = np.polyfit(trials.level[rows], decisions[rows], 1)
        nearest = np.argsort(abs(trials.level[rows] + intercept / slope), kind="stable")
        chosen += list(rows[nearest[: TRIALS // 4]])
    return trials[chosen]


if __name__ == "__main__":
    design = tob.load_design("cain2018")
    with tempfile.TemporaryDirectory() as folder:
        stimuli = tob.write_stimuli(design, Path(folder) / "stimuli").parent
        observer = tob.TextureObserver(tob.load_design(stimuli / "displays.toml"))
        shown = observer.task.trials()
        near = near_the_pses(
            shown[~shown.training], observer.respond(shown[~shown.training]).decision_value
        )
        syntheses = Parallel(-1)(delayed(tob.synthesize_trial)(design, int(i)) for i in near.ids)
        files = [f"{folder}/{i}.png" for i in near.ids]
        for made, file in zip(syntheses, files, strict=True):
            tob.write_synthesis(made, file)
        before = observer.respond(near).decision_value
        after = observer.respond(
            replace(near, images=np.array(files, object)[:, None])
        ).decision_value
    errors = pd.concat([made.errors for made in syntheses]).groupby("family", sort=False).error
    print(errors.agg(["median", "max"]).map("{:.1%}".format))
    print(f"{sum(made.converged for made in syntheses)} of {len(near)} converged")
    print(f"{(np.sign(before) == np.sign(after)).sum()} of {len(near)} are answered alike")
    print(
        f"median decision value {np.median(abs(before)):.4f}; change "
        f"{np.median(abs(after - before)):.4f}"
    )
