import numpy as np
import pandas as pd
import pytest
from conftest import save, simulated_people
from scipy.stats import norm, ttest_1samp

import texture_observer as tob


def test_counts_and_means_get_matching_displays_tests_and_a_ranking(tmp_path):
    path = save(simulated_people(8, 600, shift=0.53), tmp_path / "people.csv")
    result = tob.compare("cain2018", path, ["true-mean", "total-area", "subsample"], jobs=1)
    assert any("32 matching displays" in note for note in result.notes)
    assert result["ranking"].observer[0] == "total-area" and "significantly" in result.conclusion
    tests, shifts = result["tests"].set_index("observer"), result["shifts"]
    assert tests.verdict["true-mean"] == "different" and tests.p_equivalence["total-area"] < 0.05
    people = shifts[shifts.kind == "participant"]["shift"]
    assert tests.t["true-mean"] == pytest.approx(ttest_1samp(people, 0).statistic)
    tob.write_result(result, tmp_path / "out")
    assert {"participant", "observer", "log_likelihood", "aic", "k"} <= set(
        pd.read_csv(tmp_path / "out" / "fits.csv")
    )


def test_the_observer_and_the_k_that_made_the_choices_win(small, small_stimuli, tmp_path):
    trials = tob.make_trials(small)[np.tile(np.arange(56), 120)]
    decision = tob.LargestItemsObserver(small, k=3).respond(trials).decision_value
    left = np.random.default_rng(0).random(len(trials)) < norm.cdf(decision / 0.1)
    table = trials.table[["trial"]].assign(
        choice=np.where(left, "left", "right"), participant=np.repeat(list("abc"), 2240)
    )
    responses = tob.read_responses(
        save(table, tmp_path / "a.csv"), trials=small_stimuli / "trials.csv"
    )
    result = tob.compare(small, responses, ["texture-cov", "largest-items", "true-mean"], jobs=1)
    assert result["ranking"].observer[0] == "largest-items"
    fits = result["fits"].query("observer == 'largest-items'")
    assert (fits.k_low <= 3).all() and (fits.k_high >= 3).all() and fits.k.median() == 3
    assert (fits.trials == 48 * 40).all()  # none of the 8 training trials


def test_people_on_a_users_own_displays(small_stimuli, tmp_path):
    shown = pd.read_csv(small_stimuli / "trials.csv").sample(600, replace=True, random_state=0)
    left = np.random.default_rng(0).random(600) < norm.cdf(shown.level / 0.3)
    path = save(shown[["trial"]].assign(choice=np.where(left, "left", "right")), tmp_path / "a.csv")
    result = tob.compare(
        small_stimuli / "displays.toml", path, ["texture-lum", "true-mean"], jobs=1
    )
    assert list(result["ranking"].observer) == ["true-mean", "texture-lum"]
    assert "images that people saw" in tob.write_result(result, tmp_path / "out").read_text()


@pytest.fixture
def orientation_people(tmp_path):
    design = tob.load_design("li2017", {"trials": 6000})
    trials, rng = tob.make_trials(design), np.random.default_rng(0)
    block = np.resize(["easy", "hard"], 6000)
    easy, hard = (
        tob.CompressiveObserver(design, gain=g, exponent=0.3).predict(trials) for g in (8, 3)
    )
    table = pd.DataFrame(trials.values[:, 0], columns=[f"item_{i + 1}" for i in range(8)])
    response = rng.random(6000) < np.where(block == "easy", easy, hard)
    return table.assign(
        participant=np.resize(list("abc"), 6000), block=block, response=response.astype(int)
    )


def test_one_ensemble_is_fitted_by_condition(orientation_people, tmp_path):
    responses = tob.read_responses(save(orientation_people, tmp_path / "a.csv"), by=["block"])
    result = tob.compare("li2017", responses, ["compressive", "true-mean", "efficient"], jobs=1)
    fits = result["fits"].query("observer == 'compressive'")
    gain = fits.groupby("block").gain.median()
    assert len(fits) == 6 and gain["easy"] > 1.5 * gain["hard"]
    assert result["ranking"].observer.iloc[-1] == "true-mean"
    assert set(result["weights"].source) == {
        "group",
        "a",
        "b",
        "c",
        "compressive",
        "true-mean",
        "efficient",
    }
    assert "fitted.pdf" in tob.write_result(result, tmp_path / "out").read_text()


def test_the_wrong_task_or_units_are_refused(orientation_people, tmp_path):
    items = orientation_people.filter(like="item")
    radians = save(orientation_people.assign(**np.radians(items)), tmp_path / "radians.csv")
    with pytest.raises(tob.InputError, match="units"):
        tob.compare("li2017", radians)
    with pytest.raises(tob.InputError, match="same task"):
        tob.compare("cain2018", radians)
    with pytest.raises(tob.InputError, match="units"):
        tob.compare("killebrew", save(simulated_people(1), tmp_path / "pixels.csv"), ["true-mean"])


def test_accuracy_in_ni_and_stockers_data(shared):
    result = tob.compare(
        "ni2025", shared / "human" / "ni2025_orientation.csv", ["compressive"], jobs=1
    )
    accuracy = result["accuracy"].query("source == 'group'").sort_values("mean").accuracy
    np.testing.assert_allclose(accuracy, [0.648, 0.752, 0.883], atol=1e-3)
    assert result["ranking"].log_likelihood[0] == pytest.approx(-10951.6, abs=0.2)
