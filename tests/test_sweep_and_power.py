import numpy as np
import pandas as pd
import pytest
from designs import TASKS, design_of
from scipy.stats import nct, t

import texture_observer as tob

VARY = {"features": ["raw", "z-scored"], "sd": [10, 24]}


def test_each_point_of_a_sweep_is_that_run(small, tmp_path):
    result = tob.sweep(small, VARY, ["texture-cov", "efficient"], jobs=1)
    table = result["sweep"].set_index(["texture.features", "comparison.sd", "source"])
    alone = tob.run(small.replace({"features": "z-scored", "sd": 10}), ["texture-cov"])
    assert table["shift"]["z-scored", 10, "texture-cov"] == alone["shifts"]["shift"][0]
    assert table["shift"].nunique() == 4 and "doesn't apply" in table.note["raw", 24, "efficient"]
    assert "sweep.pdf" in tob.write_result(result, tmp_path).read_text()


def test_a_sweep_resumes_and_takes_no_point_of_other_settings(small, tmp_path):
    options = {"observers": ["total-area"], "checkpoints": tmp_path, "jobs": 1}
    tob.sweep(small, {"sd": [10, 20]}, **options)
    resumed = tob.sweep(small, {"sd": [10, 20, 24]}, **options)
    assert resumed.notes == ["2 of 3 points were taken from an earlier run."]
    pd.testing.assert_frame_equal(
        resumed["sweep"], tob.sweep(small, {"sd": [10, 20, 24]}, ["total-area"], jobs=1)["sweep"]
    )
    assert not tob.sweep(small.replace({"seed": 1}), {"sd": [10]}, **options).notes


def test_an_oversized_sweep_is_refused(small):
    with pytest.raises(tob.InputError, match="limit"):
        tob.sweep(small, {"seed": range(1000), "sd": range(1000)})


def test_power_is_the_false_alarm_rate_without_a_shift_and_follows_the_t_test_with_one(tmp_path):
    options = {"people": [8], "trials": [1500], "spread": 0.5, "noise": 0.4, "runs": 200, "jobs": 1}
    result = tob.power("cain2018", ["true-mean", "total-area"], **options)
    none, rival = result["power"].itertuples()
    assert 0.015 < none.power < 0.1
    expected = nct.sf(t.ppf(0.975, 7), 7, rival.shift / 0.5 * np.sqrt(8))
    assert rival.power == pytest.approx(expected, abs=0.15)
    tob.write_result(result, tmp_path)
    people = tob.read_responses(tmp_path / "simulated.csv").people()
    assert len(people) == 8 and all(name.startswith("simulated") for name in people)


@pytest.mark.parametrize(
    ("task", "feature", "measure"),
    [
        ("probe", "size", "pse"),
        ("adjustment", "hue", "bias"),
        ("ensemble", "number", "contrast_by_order"),
    ],
)
def test_without_an_effect_power_is_the_false_alarm_rate(task, feature, measure):
    design = design_of(task, feature, sequence=task == "ensemble")
    result = tob.power(design, ["true-mean"], people=[4], trials=[150], runs=300, jobs=1)
    assert result.settings["measure"] == measure and 0.015 < result["power"].power[0] < 0.09


def test_the_power_to_find_a_bias_is_that_of_the_t_test():
    design = design_of("adjustment", "size")
    options = {"people": [6], "trials": [96], "noise": 0.1, "spread": 0.1, "runs": 300, "jobs": 1}
    (row,) = tob.power(design, ["count-bias"], lapse=0, **options)["power"].itertuples()
    effect = 0.05 * np.log2([4, 6]).mean() / np.hypot(0.1, 0.1 / 96**0.5)
    assert row.power == pytest.approx(nct.sf(t.ppf(0.975, 5), 5, effect * 6**0.5), abs=3 * row.se)


@pytest.mark.parametrize("task", TASKS)
def test_simulated_people_of_any_task_can_be_compared(task, tmp_path):
    design, observers = design_of(task, "size", sequence=True), ["equivalent-noise", "leaky"]
    plan = tob.power(design, observers, people=[3], trials=[96], runs=2, jobs=1)
    tob.write_result(plan, tmp_path)
    assert len(tob.compare(design, tmp_path / "simulated.csv", observers, jobs=1)["fits"]) == 6
    with pytest.raises(tob.InputError, match="unknown measure 'recency'"):
        tob.power(design, observers, measure="recency")


@pytest.mark.parametrize(("task", "measure"), [("probe", "pse"), ("adjustment", "bias")])
def test_a_sweep_gives_each_tasks_own_measures(task, measure, tmp_path):
    design, weights = design_of(task, "size", sequence=True, count=4), [-0.05, 0, 0.05]
    result = tob.sweep(design, {"count_weight": weights}, ["count-bias", "leaky"], jobs=1)
    table = result["sweep"].set_index("source")
    sign = -1 if task == "probe" else 1
    np.testing.assert_allclose(
        table[measure]["count-bias"], sign * np.multiply(weights, 2), atol=1e-6
    )
    leak = np.exp(0.2 * np.arange(4))
    np.testing.assert_allclose(
        table.contrast_by_order["leaky"], leak @ [-0.5, -0.5, 0.5, 0.5] / leak.mean(), atol=0.01
    )
    assert "sweep.pdf" in tob.write_result(result, tmp_path).read_text()
