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


def people_in(table):
    """Each person's trials, however the people are numbered."""
    trials = table.drop(columns="participant").round(6).fillna(-999)
    return sorted(own.to_numpy().tolist() for _, own in trials.groupby(table.participant))


if __name__ == "__main__":
    for name, study in STUDIES.items():
        found = [Path(sys.argv[1]) / f"{name}{end}.csv" for end in ("", "_size", "_orientation")]
        if not (path := next(filter(Path.is_file, found), None)):
            print(f"{name}: no table to compare with")
            continue
        with tempfile.TemporaryDirectory() as scratch:
            ours = study.convert(source_files(study, Path(scratch))).reset_index(drop=True)
        theirs = pd.read_csv(path)
        assert list(ours) == list(theirs) and people_in(ours) == people_in(theirs), name
        print(f"{name}: the same {len(ours)} trials")
