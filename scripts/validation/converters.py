"""Convert every study from its authors' files, and compare with tables that were converted apart.

python -m scripts.validation.converters FOLDER_OF_THOSE_TABLES

The authors' files are downloaded, unless they were put in place by hand.
"""

import sys
import tempfile
from pathlib import Path

import pandas as pd

from texture_observer.studies import STUDIES
from texture_observer.studies.download import source_files


def by_person(table):
    """Each person's trials together, in an order that doesn't depend on how people are numbered."""
    people = [own.drop(columns="participant") for _, own in table.groupby("participant")]
    people.sort(key=lambda own: own.iloc[:, :-1].fillna(0).to_numpy().tolist())
    return pd.concat(people, ignore_index=True)


if __name__ == "__main__":
    for name, study in STUDIES.items():
        found = [Path(sys.argv[1]) / f"{name}{end}.csv" for end in ("", "_size", "_orientation")]
        if not (path := next(filter(Path.is_file, found), None)):
            print(f"{name}: no table to compare with")
            continue
        with tempfile.TemporaryDirectory() as scratch:
            ours = study.convert(source_files(study, Path(scratch))).reset_index(drop=True)
        theirs = by_person(pd.read_csv(path))  # whose settings have two decimals
        slack = 0.01 if ours.iloc[:, -1].nunique() > 2 else 1e-9
        pd.testing.assert_frame_equal(by_person(ours), theirs, check_dtype=False, atol=slack)
        print(f"{name}: the same {len(ours)} trials")
