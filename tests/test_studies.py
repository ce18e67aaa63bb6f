"""The published data, against values from separate fits by scipy and separate regressions."""

import numpy as np
import pytest

import texture_observer as tob

LOG_LIKELIHOODS = {
    "wyart": {
        "true-mean": -13751.7,
        "leaky": -13393.6,
        "equivalent-noise": -13732.6,
        "population": -13738.0,
    },
    "squircles": {
        "true-mean": -3846.5,
        "amplification": -3807.5,
        "equivalent-noise": -3830.3,
        "population": -3835.4,
    },
    "killebrew-scatter": {"true-mean": -1062.0, "amplification": -1031.5, "foveal": -1041.5},
    "talluri2018": {"true-mean": -104384.7, "leaky": -104183.3},
}


def compared(shared, study, observers, **options):
    return tob.compare(study, shared / "human" / f"{study}.csv", observers, **options)


@pytest.mark.parametrize("study", LOG_LIKELIHOODS)
def test_fits_reach_the_likelihoods_of_separate_fits(shared, study):
    expected = LOG_LIKELIHOODS[study]
    found = compared(shared, study, list(expected))["ranking"].set_index("observer").log_likelihood
    for name, value in expected.items():
        assert value - 4 < found[name] < value + 10


def test_late_items_weigh_more_in_each_of_wyarts_experiments(shared):
    contrasts = compared(shared, "wyart", ["true-mean"], by="experiment")["contrasts"]
    found = contrasts.query("source == 'group' and by == 'order'").set_index("experiment").contrast
    order = [
        "wyart2012",
        "cheadle2014_fmri",
        "wyart2015_focused",
        "cheadle2014_pupil",
        "wyart2015_divided",
    ]
    np.testing.assert_allclose(found[order], [0.16, 0.31, 0.55, 0.36, 1.13], atol=0.02)


def test_a_choice_between_talluris_intervals_turns_their_weights_round(shared):
    weights = compared(shared, "talluri2018", ["true-mean"], by="condition")["weights"]
    found = weights.query("source == 'group' and by == 'order'").set_index("condition").weight
    np.testing.assert_allclose(
        [found["no_choice"], found["choice"]], [[0.20, 0.25], [0.25, 0.17]], atol=0.015
    )


def test_killebrews_people_match_a_larger_probe_and_the_texture_observer_sees_the_mean(shared):
    design = tob.load_design("killebrew-scatter", {"sets": 1})
    path = shared / "human" / "killebrew-scatter.csv"
    group = tob.compare(design, path, ["true-mean"])["pses"].set_index("source").loc["group"]
    assert 2**-group.people_pse == pytest.approx(1.14, abs=0.01)
    trials = tob.read_responses(path, design=design).trials[::10]
    decision = tob.TextureObserver(design).respond(trials).decision_value
    assert np.corrcoef(trials.level, decision)[0, 1] > 0.99


def test_senguptas_second_experiment_has_its_shift_without_the_person_below_chance(shared):
    responses = tob.read_responses(shared / "human" / "sengupta2024-2.csv")
    kept = responses[np.flatnonzero(responses.labels.participant != "43")]
    fit = tob.fit_psychometric(kept.trials.level, kept.choices, kept.trials.count_ratio, lapse=0)
    assert fit.shift.value == pytest.approx(0.331, abs=0.001)
    result = tob.compare("sengupta2024-2", responses, ["count-bias"])
    assert (
        "43" not in set(result["fits"].participant) and result["fits"].participant.nunique() == 48
    )
