import numpy as np
import pandas as pd
import pytest
from conftest import RESPONSES, save, simulated_people
from scipy.stats import norm, ttest_1samp

import texture_observer as tob
from texture_observer.tasks import task_of


def test_counts_and_means_get_matching_displays_tests_and_a_ranking(tmp_path):
    path = save(simulated_people(8, 600, shift=0.53), tmp_path / "people.csv")
    result = tob.compare("cain2018", path, ["true-mean", "total-area", "subsample"], jobs=1)
    assert any("32 matching displays" in note for note in result.notes)
    assert result["ranking"].observer[0] == "total-area" and "significantly" in result.conclusion
    tests, shifts = result["tests"].set_index("observer"), result["shifts"]
    assert tests.verdict["true-mean"] == "different" and tests.p_equivalence["total-area"] < 0.05
    people = shifts[shifts.kind == "participant"]["shift"]
    assert tests.t["true-mean"] == pytest.approx(ttest_1samp(people, 0).statistic)
    assert tests.people_mean["true-mean"] == shifts.people_mean[0] == pytest.approx(people.mean())
    assert f"own shifts, which t tests are of, is {people.mean():.2f}" in result.conclusion
    assert "differs from that of true-mean and subsample" in result.conclusion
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
    assert result["left_out"][["reason", "rows"]].to_numpy().tolist() == [
        ["repeats a training trial", 960]
    ]


def test_people_on_a_users_own_displays(small_stimuli, tmp_path):
    shown = pd.read_csv(small_stimuli / "trials.csv").sample(600, replace=True, random_state=0)
    left = np.random.default_rng(0).random(600) < norm.cdf(shown.stimulus_level / 0.3)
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
    assert list(result["ranking"].groupby("block").observer.last()) == ["true-mean"] * 2
    assert all("block" in table for table in result.tables.values())
    gains = result["differences"].query("measure == 'gain'").iloc[0]
    assert (gains.a, gains.b) == ("easy", "hard") and gains.low < 5 < gains.high
    assert set(result["weights"].source) == {
        "group",
        "a",
        "b",
        "c",
        "compressive",
        "true-mean",
        "efficient",
    }
    assert "fitted_2_hard.pdf" in tob.write_result(result, tmp_path / "out").read_text()


def test_the_wrong_task_or_units_are_refused(orientation_people, tmp_path):
    items = orientation_people.filter(like="item")
    radians = save(orientation_people.assign(**np.radians(items)), tmp_path / "radians.csv")
    with pytest.raises(tob.InputError, match="units"):
        tob.compare("li2017", radians)
    with pytest.raises(tob.InputError, match="same task"):
        tob.compare("cain2018", radians)
    with pytest.raises(tob.InputError, match="units"):
        tob.compare("killebrew", save(simulated_people(1), tmp_path / "pixels.csv"), ["true-mean"])


def test_compressive_people_who_favor_a_key_are_found_to_be_compressive(tmp_path):
    design = tob.load_design("li2017", {"trials": 9600})
    trials, rng = tob.make_trials(design), np.random.default_rng(0)
    z = norm.ppf(tob.CompressiveObserver(design, gain=5, exponent=0.3).predict(trials))
    table = pd.DataFrame(trials.values[:, 0]).rename(columns=lambda i: f"item_{i + 1}")
    table["participant"], table["response"] = (
        np.arange(9600) % 8,
        rng.random(9600) < norm.cdf(0.5 + z),
    )
    result = tob.compare(
        design, save(table, tmp_path / "a.csv"), ["true-mean", "compressive"], jobs=1
    )
    assert result.conclusion.startswith("compressive has the best cross-validated likelihood, sig")
    assert result["fits"][["bias", "cv_log_likelihood"]].notna().all(axis=None)
    parameters = result["parameters"].query("observer == 'compressive'").set_index("parameter")
    for name, truth in {"gain": 5, "exponent": 0.3, "bias": 0.5}.items():
        assert truth / 2 < parameters.low[name] < truth < parameters.high[name] < 2 * truth
    assert result["likelihood_ratios"].p[0] < 0.001


def test_one_ensemble_gives_people_curves_and_takes_the_lapse_rate(orientation_people, tmp_path):
    path = save(orientation_people, tmp_path / "a.csv")
    result = tob.compare("li2017", path, ["compressive"], lapse=0.07, jobs=1)
    curves = result["curves"].query("kind != 'observer'")
    assert set(curves.source) == {"group", *"abc"} and curves.threshold.notna().all()
    assert set(curves.lapse) == set(result["fits"].lapse) == {0.07}


def test_trials_that_a_weighting_profile_cannot_use_are_counted(orientation_people, tmp_path):
    orientation_people.loc[:3999, "item_8"] = np.nan
    beyond = (orientation_people.filter(like="item").abs().max(axis=1) > 45).sum()
    result = tob.compare(
        "li2017", save(orientation_people, tmp_path / "a.csv"), ["true-mean"], jobs=1
    )
    counted = dict(zip(result["left_out"].scope, result["left_out"].rows, strict=True))
    assert counted == {"weights by bin": beyond}
    assert any(note.startswith(f"{beyond} trials are left out") for note in result.notes)
    assert set(result["weights"].query("by == 'rank' and source == 'group'").trials) == {
        len(orientation_people)
    }


def test_a_fit_that_does_not_converge_is_reported(orientation_people, tmp_path):
    class Jagged(tob.CompressiveObserver):
        def estimate(self, trials):
            rng = np.random.default_rng(hash(self.parameters["gain"]) % 2**32)
            return super().estimate(trials) + rng.normal(0, 0.3, len(trials))

    path = save(orientation_people[::10], tmp_path / "a.csv")
    result = tob.compare("li2017", path, [Jagged, "compressive"], jobs=1)
    assert result["fits"].groupby("observer").converged.all().to_dict() == {
        "compressive": True,
        "jagged": False,
    }
    assert any("fits of jagged did not converge" in note for note in result.notes)


def test_the_test_allows_for_the_chance_in_an_observers_displays(tmp_path):
    path = save(simulated_people(6, 200), tmp_path / "people.csv")
    tests = pd.concat(
        tob.compare(
            tob.load_design("cain2018", {"seed": seed, "k": 1}), path, ["largest-items"], jobs=1
        )["tests"]
        for seed in range(12)
    )
    assert 0.6 < tests.expected_shift.std() / tests.expected_se.mean() < 1.6
    np.testing.assert_allclose(tests.se, np.hypot(tests.people_se, tests.expected_se))


def test_ni_and_stockers_data(shared):
    path = shared / "human" / "ni2025_orientation.csv"
    result = tob.compare("ni2025", path, ["standard-bayes"], jobs=1)
    accuracy = result["accuracy"].query("source == 'group'").sort_values("mean").accuracy
    np.testing.assert_allclose(accuracy, [0.648, 0.752, 0.883], atol=1e-3)
    assert result["ranking"].log_likelihood[0] == pytest.approx(-10948.8, abs=0.3)


def test_beta_is_highest_when_ni_and_stockers_reference_is_simultaneous(shared):
    path = shared / "human" / "ni2025_orientation.csv"
    result = tob.compare("ni2025", path, ["efficient"], by="isi_ms", jobs=1)
    beta = result["parameters"].query("parameter == 'beta'")
    np.testing.assert_allclose(beta["mean"], [0.09, 0.27, 0.47, 0.08, 0.03], atol=0.02)
    assert "beta is higher at isi_ms = 0 " in result.conclusion.splitlines()[0]
    assert "t(8) = 3.6" in result.conclusion
    assert result["likelihood_ratios"].statistic[2] == pytest.approx(24, abs=0.5)


@pytest.mark.parametrize("observer", ["true-mean", "texture-lum"])
def test_sizes_in_degrees_are_refused_by_a_design_in_pixels(observer, tmp_path):
    with pytest.raises(tob.InputError, match=r"about 2, .* degrees for pixels"):
        tob.compare("cain2018", RESPONSES / "degrees.csv", [observer])
    people = simulated_people(4, 100)
    people.loc[people.participant == "p3", ["left_mean", "right_mean"]] /= 48
    with pytest.raises(tob.InputError, match=r"participant p3: .* units"):
        tob.compare("cain2018", save(people, tmp_path / "a.csv"), [observer])


def test_orientations_from_the_vertical_are_refused_and_the_fix_gives_the_same_fits():
    with pytest.raises(tob.InputError, match="absolute=true"):
        tob.compare("li2017", RESPONSES / "absolute.csv")
    fixed = tob.read_responses(
        RESPONSES / "absolute.csv", tob.load_mapping(None, ["absolute=true"])
    )
    fits = [
        tob.compare("li2017", own, ["compressive"])["fits"]
        for own in (fixed, RESPONSES / "relative.csv")
    ]
    assert fits[0].log_likelihood[0] == pytest.approx(fits[1].log_likelihood[0], abs=1e-3)


@pytest.mark.parametrize("preset", ["li2017", "ni2025", "bimodal"])
@pytest.mark.parametrize(
    ("reference", "stated"), [(4, True), (20, False), (90, False), ("any", True), ("any", False)]
)
def test_any_reference_left_in_the_items_is_found(preset, reference, stated):
    task = task_of(tob.load_design(preset, {"trials": 600, "reference": "variable"}))
    trials = task.trials()
    task.check(trials)  # as `stimuli` writes them: with a reference, and relative to it
    references = trials.references if reference == "any" else np.full(600, reference)
    values = trials.values + references[:, None, None]
    with pytest.raises(tob.InputError, match="from the reference"):
        task.check(tob.Trials(trials.level, values, references=references if stated else None))


@pytest.mark.parametrize(
    "preset",
    [
        "li2017",
        "bimodal",
        "degardelle2011-color",
        "cain2018",
        "sengupta2024",
        "killebrew",
        "variance",
    ],
)
def test_a_designs_own_trials_never_contradict_it(preset):
    task, rng = task_of(tob.load_design(preset)), np.random.default_rng(0)
    trials = task.trials()
    for _ in range(100):
        task.check(trials[rng.choice(len(trials), 20, replace=False)])


def test_means_of_the_other_side_than_the_items_are_refused(small_stimuli, tmp_path):
    table = pd.read_csv(small_stimuli / "trials.csv").assign(choice="left")
    exchanged = table.rename(columns={"left_mean": "right_mean", "right_mean": "left_mean"})
    with pytest.raises(tob.InputError, match="is not the mean of left_items"):
        tob.read_responses(save(exchanged, tmp_path / "a.csv"))


def test_people_who_saw_the_same_stimuli_share_an_observers_answers(small, tmp_path):
    asked = []

    class Counting(tob.CountBiasObserver):
        def respond(self, trials):
            asked.append(self.parameters["count_weight"])
            return super().respond(trials)

    result = tob.compare(small, save(simulated_people(), tmp_path / "a.csv"), [Counting], jobs=1)
    assert result["parameters"].set_index("parameter")["mean"]["count_weight"] == pytest.approx(
        0.3, abs=0.04
    )
    assert len(asked) < len(set(asked)) + 5  # but for the first look at the displays
