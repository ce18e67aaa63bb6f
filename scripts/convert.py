"""Convert a laboratory's published files to the standard columns.

    python scripts/convert.py killebrew FOLDER_OF_MAT_FILES killebrew.csv
    python scripts/convert.py ni2025 data.mat ni2025.csv
    python scripts/convert.py sengupta2024 FOLDER_OF_CSV_FILES sengupta.csv

docs/studies.md says where each source is.
"""

import argparse
import filecmp
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import loadmat

import texture_observer as tob
from texture_observer.files import check_replaceable, staged_file, write_table

INTERVALS = ("-900..-450", "-450..0", "0", "0..450", "450..900")


def killebrew(folder: Path) -> pd.DataFrame:
    people = []
    for file in sorted(folder.glob("*_Ens_Behavioral_*.mat")):
        raw = loadmat(file)["rawdata"].astype(float)
        mean, _, numerous, first, _, choice = raw[raw[:, 2] == 2, 1:7].T  # task 2 is size
        test = np.c_[
            np.where(numerous == 1, 44, 36), np.take([1, 1.1, 1.25, 1.5, 2], mean.astype(int) - 1)
        ]
        reference = np.c_[80 - test[:, 0], np.ones(len(test))]
        shown = np.where(first[:, None] == 1, np.c_[test, reference], np.c_[reference, test])
        table = pd.DataFrame(shown, columns=["first_n", "first_mean", "second_n", "second_mean"])
        table.insert(0, "participant", file.stem.partition("_Ens")[0])
        people.append(table.assign(choice=pd.Series(choice).map({1: "first", 2: "second"})))
    if not people:
        raise tob.InputError(f"{folder}: no files named like 02_Ens_Behavioral_001.mat.")
    return pd.concat(people)


def ni2025(file: Path) -> pd.DataFrame:
    data, blocks = loadmat(str(file), simplify_cells=True)["dat"], []
    for person, interval in np.ndindex(data["resp"].shape[::-1]):
        items, (mean, sd), responses = (data[k][interval, person] for k in ("smSet", "cnd", "resp"))
        labels = {"participant": f"p{person + 1}", "isi_ms": INTERVALS[interval]}
        table = pd.DataFrame(labels | {"mean": mean, "sd": sd, "response": responses[0]})
        blocks.append(table.join(pd.DataFrame(items.T).rename(columns=lambda i: f"item_{i + 1}")))
    return pd.concat(blocks)


def sengupta2024(folder: Path) -> pd.DataFrame:
    responses = tob.read_responses(folder, tob.load_mapping("sengupta2024"))
    shown = responses.columns.conditions(responses.trials).drop(columns="level")
    return responses.labels.join(shown).assign(
        choice=np.where(responses.choices, "first", "second")
    )


if __name__ == "__main__":
    studies = {study.__name__: study for study in (killebrew, ni2025, sengupta2024)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("study", choices=studies)
    parser.add_argument("source", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--replace", action="store_true", help="write over a different file")
    arguments = parser.parse_args()
    try:
        converted = studies[arguments.study](arguments.source)
        with staged_file(arguments.out) as stage:
            write_table(converted, stage)
            inputs = [arguments.source, *arguments.source.glob("*")]
            check_replaceable(arguments.out, inputs, arguments.replace, partial(filecmp.cmp, stage))
    except (tob.InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    print(f"{len(converted)} trials of {converted.participant.nunique()} people: {arguments.out}")
