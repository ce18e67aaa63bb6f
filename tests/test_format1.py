"""What the first release wrote still opens."""

import json
import os
import shutil

import numpy as np
import pandas as pd
import pytest
from conftest import DATA, save

import texture_observer as tob


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(DATA / "format1", tmp_path / "stored", copy_function=shutil.copyfile)


def test_a_design_gives_the_trials_it_gave_and_a_result_its_design(stored):
    design = tob.load_design(stored / "design.toml")
    record = json.loads((stored / "result" / "result.json").read_text())
    assert tob.Design.parse(record["design"], "result.json").to_toml() == design.to_toml()
    before = pd.read_csv(stored / "result" / "predictions.csv").query("observer == 'true-mean'")
    now = tob.run(design)["predictions"].query("observer == 'true-mean'")
    np.testing.assert_allclose(now.decision_value, before.decision_value, atol=1e-8)


def test_stimuli_open_as_displays_and_under_a_mapping(stored):
    assert tob.run(stored / "two-sides" / "displays.toml")["shifts"].accuracy[1] == 1
    table = pd.read_csv(stored / "two-sides" / "trials.csv")
    table["key_resp.keys"], table["block"] = np.where(table.level > 0, "f", "j"), "main"
    mapping = tob.load_mapping(stored / "mapping.toml")
    for joined in None, stored / "two-sides" / "trials.csv":
        trials = tob.read_responses(save(table, stored / "p1.csv"), mapping, trials=joined).trials
        shown = tob.make_trials(tob.load_design(stored / "design.toml"))
        np.testing.assert_allclose([trials.values, trials.x], [shown.values, shown.x], atol=1e-6)


def test_positions_of_one_ensemble_are_read_from_lists(stored):
    table = pd.read_csv(stored / "one-ensemble" / "trials.csv").assign(response=1)
    trials = tob.read_responses(save(table, stored / "p1.csv")).trials
    shown = tob.make_trials(tob.load_design("li2017", {"trials": 8}))
    np.testing.assert_allclose([trials.x, trials.y], [shown.x, shown.y], atol=1e-6)


def test_the_same_stimuli_and_any_result_replace_the_stored_ones(stored):
    design = tob.load_design(stored / "design.toml")
    with pytest.raises(tob.InputError, match="other stimuli"):
        tob.write_stimuli(design.replace({"seed": 1}), stored / "two-sides")
    assert "stimulus_level" in pd.read_csv(tob.write_stimuli(design, stored / "two-sides"))
    tob.write_result(tob.sweep(design, {"sd": [1]}, ["true-mean"]), stored / "result")
    assert [path.name for path in (stored / "result").glob("*.csv")] == ["sweep.csv"]


def test_a_stored_table_that_was_edited_later_is_the_users(stored):
    later = (stored / "two-sides" / "stimuli.json").stat().st_mtime + 3600
    os.utime(stored / "two-sides" / "trials.csv", (later, later))
    with pytest.raises(tob.InputError, match=r"trials\.csv.*--replace"):
        tob.write_stimuli(stored / "design.toml", stored / "two-sides")
