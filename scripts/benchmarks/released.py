"""Whole commands beside those of an earlier commit, in the same run.

python -m scripts.benchmarks.released [COMMIT]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import texture_observer as tob
from scripts.benchmarks.process import COMMAND, timed_process
from scripts.simulation import boundary_people

FIRST_RELEASE = "895ebfb"
ROOT = Path(__file__).parents[2]

if __name__ == "__main__":
    commit = sys.argv[1] if sys.argv[1:] else FIRST_RELEASE
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        archive = subprocess.check_output(["git", "archive", "--prefix=old/", commit], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
        (folder / "old" / "stimuli").rename(folder / "old" / "texture_observer" / "presets")
        people = ROOT.parent / "shared" / "human" / "ni2025_orientation.csv"
        if not people.exists():  # simulated, at the same size
            observer = tob.EfficientObserver(tob.load_design("ni2025"), kappa=1)
            boundary_people(observer, 9, 0).to_csv(people := folder / "people.csv", index=False)
        little = ["run", "li2017", "--set", "trials=100"]  # nearly all imports and figures
        for arguments in little, ["run", "cain2018"], ["compare", "ni2025", people]:
            times = {"old": [], "new": []}
            for side in [*times] * 3:
                command = [*COMMAND, *arguments, "--out", f"{side}-{arguments[0]}"]
                environment = os.environ | {"PYTHONPATH": str(folder / side)}
                times[side].append(timed_process(command, cwd=folder, env=environment)[0])
            old, new = map(min, times.values())
            print(
                f"{' '.join(arguments[:2])}: {new:.1f} s, {new / old:.2f} of {commit}'s {old:.1f} s"
            )
