"""Data split with `by`."""

import numpy as np
import pandas as pd
import pytest
from conftest import RESPONSES, save, simulated_people

import texture_observer as tob

THREE = RESPONSES / "three-conditions.csv"


@pytest.fixture
def two_shifts():
    parts = {"none": simulated_people(6, 300, 0), "much": simulated_people(6, 300, 0.53, seed=1)}
    return pd.concat(parts, names=["cue", None]).reset_index("cue").reset_index(drop=True)


def test_each_condition_is_analyzed_as_a_file_of_its_own_would_be(tmp_path):
    result, table = tob.psychometric(THREE, by="condition"), pd.read_csv(THREE)
    group = result["shifts"].query("source == 'group'")
    np.testing.assert_allclose(group["shift"], [0, 0.2, 0.4], atol=0.05)
    alone = tob.psychometric(save(table[table.condition == "mid"], tmp_path / "mid.csv"))
    for name in "shifts", "curves", "proportions":
        own = result[name].query("condition == 'mid'").drop(columns="condition")
        pd.testing.assert_frame_equal(own.reset_index(drop=True), alone[name])
    shift = result["differences"].query("measure == 'shift'").set_index(["a", "b"])
    assert shift.low["short", "long"] < -0.4 < shift.high["short", "long"] < 0
    assert shift.p["long", "others"] < 0.001 < 0.05 < shift.p["mid", "others"]
    tob.write_result(result, tmp_path / "out")
    assert all("condition" in pd.read_csv(path) for path in (tmp_path / "out").glob("*.csv"))
    assert len(list((tmp_path / "out" / "figures").glob("curves*.png"))) == 3


def test_conditions_that_are_pooled_are_counted():
    assert any(
        "3 values of the column 'condition' are pooled" in n for n in tob.psychometric(THREE).notes
    )
    assert not any("pooled" in n for n in tob.psychometric(THREE, by="Condition").notes)


def test_each_condition_has_its_own_verdict_and_winner(two_shifts, tmp_path):
    path = save(two_shifts, tmp_path / "a.csv")
    result = tob.compare("cain2018", path, ["true-mean", "total-area"], by="cue", jobs=1)
    assert result["ranking"].groupby("cue").observer.first().to_dict() == {
        "much": "total-area",
        "none": "true-mean",
    }
    tests = result["tests"].set_index(["cue", "observer"])
    assert tests.verdict["none", "total-area"] == tests.verdict["much", "true-mean"] == "different"
    assert (
        max(tests.p_equivalence["none", "true-mean"], tests.p_equivalence["much", "total-area"])
        < 0.05
    )
    assert (
        "true-mean has significantly the best"
        in tob.write_result(result, tmp_path / "out").read_text()
    )


def test_columns_cross_and_labels_match_however_they_are_spelled(two_shifts, tmp_path):
    two_shifts["type"] = np.resize(["10", "2", "10.0", "2"], len(two_shifts))
    two_shifts.loc[1000:1100, "cue"] = "None"
    result = tob.psychometric(save(two_shifts, tmp_path / "a.csv"), by=["cue", "type"], lapse=0)
    group = result["shifts"].query("source == 'group'")
    assert list(group.cue + " " + group.type) == ["none 2", "none 10", "much 2", "much 10"]
    assert set(result["curves"].type) == {"2", "10"} and "6&12" in set(result["curves"].own_type)
    assert tob.write_result(result, tmp_path / "out").exists()


def test_keys_swapped_in_one_condition_leave_that_one_out(two_shifts, tmp_path):
    swapped = (two_shifts.participant == "p2") & (two_shifts.cue == "much")
    two_shifts.loc[swapped, "choice"] = two_shifts.choice.map({"left": "right", "right": "left"})
    result = tob.psychometric(save(two_shifts, tmp_path / "a.csv"), by="cue")
    assert result["left_out"][["cue", "rows"]].to_numpy().tolist() == [["much", 300]]
    assert result["differences"].people[0] == 5
    assert any(note.startswith("cue = much: p2 is left out") for note in result.notes)


@pytest.mark.parametrize(
    ("by", "message"), [("participant", "already"), ("rt", "limit"), ("cu", "no column")]
)
def test_a_column_that_holds_no_conditions_is_refused(two_shifts, tmp_path, by, message):
    with pytest.raises(tob.InputError, match=message):
        tob.psychometric(save(two_shifts.assign(rt=two_shifts.index), tmp_path / "a.csv"), by=by)
