"""Check every preset's trials.csv against PsychoPy's own reader and Builder's namespace.

python -m scripts.validation.builder PYTHON_WITH_PSYCHOPY [FACES_FOLDER]

PsychoPy pins many libraries, so it runs in an environment of its own.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import texture_observer as tob
from texture_observer.design import preset_names

IN_PSYCHOPY = """
import pathlib, sys
import psychopy
from psychopy.data import importConditions
from psychopy.experiment import Experiment

namespace, faults = Experiment().namespace, 0
for table in map(pathlib.Path, sys.argv[1:]):
    rows, names = importConditions(str(table), returnFieldNames=True)
    refused = [n for n in names if namespace.exists(n) or namespace.isPossiblyDerivable(n)]
    refused += [n for n in names if not namespace.isValid(n)]
    shown = [name for name in names if name.endswith("image") or "frame_" in name]
    images = [table.parent / row[name] for row in rows for name in shown]
    whole = len(rows) == len(table.read_text().splitlines()) - 1
    drawn = (table.parent / "images").is_dir()
    found = bool(images) == drawn and all(image.is_file() for image in images)
    faults += bool(refused) or not whole or not found
    print(table.parent.name, len(rows), "rows; refused", refused, "whole", whole, "images", found)
print("PsychoPy", psychopy.__version__, "-", faults, "table(s) with faults")
sys.exit(bool(faults))
"""

if __name__ == "__main__":
    python, *faces = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        tables = []
        for name in preset_names():
            design = tob.load_design(name)
            if name == "faces" and not faces:
                print("faces is not checked: it needs a folder of pictures")
                continue
            changes = {"pixels_per_unit": design.display.pixels_per_unit / 8}  # only for speed
            changes |= {"folder": faces[0]} if name == "faces" else {}
            tables.append(tob.write_stimuli(design.replace(changes), Path(folder) / name))
        sys.exit(subprocess.run([python, "-c", IN_PSYCHOPY, *tables]).returncode)
