import subprocess
import sys

import numpy as np
import pytest
from conftest import ROOT

import texture_observer as tob


def convert(study, source, folder):
    subprocess.run(
        [sys.executable, ROOT / "scripts" / "convert.py", study, source, folder / "out.csv"],
        check=True,
    )
    return tob.read_responses(folder / "out.csv")


def test_ni_and_stockers_file(shared, tmp_path):
    ours = convert("ni2025", shared / "human" / "source-files" / "ni2025_data.mat", tmp_path)
    theirs = tob.read_responses(shared / "human" / "ni2025_orientation.csv")
    np.testing.assert_array_equal(ours.choices, theirs.choices)
    np.testing.assert_allclose(ours.trials.values, theirs.trials.values, atol=0.0051)


def test_killebrews_files(shared, tmp_path):
    def people(responses):
        rows = np.c_[responses.trials.table, responses.choices]
        return {rows[own].tobytes() for own in responses.people().values()}

    ours = people(convert("killebrew", shared / "human" / "source-files", tmp_path))
    assert len(ours) == 2 and ours < people(
        tob.read_responses(shared / "human" / "killebrew_size.csv")
    )


def test_senguptas_files(shared, tmp_path):
    ours = convert("sengupta2024", shared / "human" / "sengupta2024", tmp_path)
    fit = tob.fit_psychometric(ours.trials.level, ours.choices, ours.trials.count_ratio, lapse=0)
    assert fit.shift.value == pytest.approx(0.459, abs=5e-4)
