from itertools import combinations

import numpy as np
import pytest
from scipy.special import expit
from sklearn.svm import SVC

import texture_observer as tob
from texture_observer.fitting import record
from texture_observer.observers import make_observers, prepare
from texture_observer.observers.linear import train_svm
from texture_observer.statistics import Engine
from texture_observer.tasks import task_of


def test_item_rules_are_log_ratios(small):
    trials = tob.Trials.from_values([[10, 20, 60]], [[30, 30]])
    assert tob.TrueMeanObserver(small).predict(trials) == [0.5]
    assert tob.TotalAreaObserver(small).respond(trials).decision_value == pytest.approx(
        np.log2(4100 / 1800)
    )
    assert tob.LargestItemsObserver(small, k=2).respond(trials).decision_value == pytest.approx(
        np.log2(40 / 30)
    )


def test_subsample_agrees_with_enumerating_every_subset(small):
    trials = tob.make_trials(small)[::5]
    exact = []
    for sides in trials.values:
        left, right = (np.mean(list(combinations(s[np.isfinite(s)], 3)), axis=1) for s in sides)
        exact.append(np.mean(left[:, None] > right))
    np.testing.assert_allclose(tob.SubsampleObserver(small, k=3).predict(trials), exact, atol=0.025)


def test_compressive_follows_its_equation():
    values = np.array([[-30, 5, 10, 179]])
    observer = tob.CompressiveObserver(tob.load_design("li2017"), gain=4, exponent=0.5)
    expected = expit(4 * (-(30**0.5) + 5**0.5 + 10**0.5 - 1) / 45**0.5 / 4)
    assert observer.predict(tob.Trials.from_values(values)) == pytest.approx(expected)


def test_robust_loss_ignores_an_outlier_when_narrow_and_averages_when_wide():
    design, trials = tob.load_design("li2017"), tob.Trials.from_values([[8, 10, 12, -50]])
    for width, estimate in (6, 10), (2000, -5):
        decision = (
            tob.RobustLossObserver(design, gain=45, width=width).respond(trials).decision_value
        )
        assert decision == pytest.approx(estimate, abs=0.1)


def test_texture_observers_share_one_measurement_of_each_distinct_panel(small, monkeypatch):
    measured, measure = [], Engine.measure
    monkeypatch.setattr(Engine, "measure", lambda e, x: measured.append(len(x)) or measure(e, x))
    observers, trials = make_observers(small), tob.make_trials(small)
    prepare(observers)
    record(observers, trials[~trials.training])
    assert sum(measured) == 2 * 3 * 7 * 2 + 7 * 16  # no swapped trials; seven more training sets


def test_z_scoring_leaves_out_columns_that_are_only_round_off(small):
    observer = tob.TextureObserver(small.replace({"features": "z-scored"}), "lum").fit()
    assert (observer.weights[0, 4:6] == 0).all() and observer.weights[0, :4].all()  # min and max


def test_texture_observers_say_that_they_cannot_see_hue():
    with pytest.raises(tob.NotApplicableError, match="hue"):
        tob.TextureObserver(tob.load_design("degardelle2011-color"))


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"kapa": 1}, "Did you mean 'kappa'"),
        ({"beta": 2}, "from 0 to 1"),
        ({"kappa": -1}, "kappa must be"),
    ],
)
def test_bad_parameters_are_refused(parameters, message):
    with pytest.raises(tob.InputError, match=message):
        tob.EfficientObserver(tob.load_design("li2017"), **parameters)


def test_training_sets_are_independent_and_the_alternatives_stray_as_other_training_does(small):
    design = small.replace({"features": "z-scored"})
    sets = task_of(design).training_sets()
    assert len({trials.values.tobytes() for trials in sets}) == 8
    trials, decisions, variances = tob.make_trials(design)[3::7], [], []
    for seed in range(12):
        observer = tob.TextureObserver(design.replace({"seed": seed}), "lum")
        decisions.append(observer.respond(trials).decision_value)
        variances.append(np.mean((observer.alternatives(trials) - decisions[-1][:, None]) ** 2))
    assert 0.5 < np.mean(variances) / np.var(decisions, axis=0, ddof=1).mean() < 2


def test_a_readout_converges_on_large_features_that_are_not_separable():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(200, 3))
    answers = np.sign(x[:, 0] + rng.normal(0, 0.7, 200))
    readout, softened = train_svm(1e7 * x, answers, z_scored=False, differences=True)
    exact = SVC(C=100, kernel="linear").fit(np.r_[x, -x], np.r_[answers, -answers]).coef_[0]
    cosine = readout.weights[0] @ exact / np.linalg.norm(readout.weights) / np.linalg.norm(exact)
    assert softened and cosine > 0.999
