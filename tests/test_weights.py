from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from designs import design_of
from scipy.special import expit

import texture_observer as tob
from texture_observer.analysis import Outcomes
from texture_observer.tasks import task_of


def weights_of(design, trials, outcomes):
    return task_of(design).analyses(trials)[-1].of(trials, Outcomes(outcomes))


def test_weights_by_order_and_their_relative_contrast_are_statsmodels():
    design = design_of("ensemble", "number", sequence=True, count=4, trials=3000)
    trials = tob.make_trials(design)
    x = trials.values[:, 0] - 50
    choices = (np.random.default_rng(0).random(3000) < expit(x @ [0.02, 0.04, 0.06, 0.08])) * 1.0
    found, fit = (
        weights_of(design, trials, choices),
        sm.Logit(choices, sm.add_constant(x)).fit(disp=0),
    )
    own = found.weights.query("by == 'order'")
    np.testing.assert_allclose(own.weight, fit.params[1:], atol=1e-6)
    np.testing.assert_allclose(own.relative, fit.params[1:] / fit.params[1:].mean(), atol=1e-4)
    draws = np.random.default_rng(0).multivariate_normal(fit.params, fit.cov_params(), 20_000)[
        :, 1:
    ]
    contrasts = draws @ [-0.5, -0.5, 0.5, 0.5] / draws.mean(axis=1)
    row = found.contrasts.query("by == 'order'").iloc[0]
    assert (row.contrast, row.se) == pytest.approx((contrasts.mean(), contrasts.std()), rel=0.03)


@pytest.mark.parametrize("feature", ["size", "orientation", "shape"])
def test_plain_averaging_weights_all_alike_with_mixed_set_sizes(feature):
    design = design_of(
        "ensemble", feature, sequence=True, count=[2, 3, 8], trials=1800, standardize=False
    )
    trials = tob.make_trials(design)
    evidence = tob.TrueMeanObserver(design).respond(trials).decision_value
    weights = weights_of(design, trials, expit(evidence / evidence.std())).weights.dropna(
        subset="weight"
    )
    assert set(weights.by) == {"rank", "bin", "order", "place"}
    np.testing.assert_allclose(weights.weight, 1 / evidence.std() / 8, rtol=1e-3)
    assert set(weights.trials[weights.by != "bin"]) == {1800}


def test_a_place_that_counts_more_is_found_through_the_jitter():
    design = design_of("ensemble", "shape", count=9, trials=600).replace({"jitter": 2})
    trials = tob.make_trials(design)
    top = (abs(trials.x - 64) < 3) & (trials.y < 30)
    p = expit(((trials.values - 0.5) * np.where(top, 6, 2)).sum(axis=(1, 2)))
    own = weights_of(design, trials, p).weights.query("by == 'place'").set_index(["x", "y"]).weight
    assert own.pop((64, 22)) == pytest.approx(6, rel=1e-3)
    np.testing.assert_allclose(own, [2] * 8, rtol=1e-3)


def test_items_at_many_places_are_weighted_by_their_distance_from_fixation():
    design, rng = design_of("ensemble", "shape", count=8, trials=900), np.random.default_rng(0)
    x, y = rng.uniform(0, 128, (2, 900, 1, 8))
    trials, distance = replace(tob.make_trials(design), x=x, y=y), np.hypot(x - 64, y - 64)
    p = expit(
        ((trials.values - 0.5) * np.where(distance < np.median(distance), 3, 1)).sum(axis=(1, 2))
    )
    found = weights_of(design, trials, p)
    np.testing.assert_allclose(found.weights.query("by == 'place'").weight, [3, 3, 1, 1], rtol=1e-3)
    assert found.summary.contrast_by_place[0] == pytest.approx(1, rel=1e-3)


def test_two_sequences_have_weights_by_order():
    design = design_of("comparison", "number", sequence=True, set_sizes=[[4, 4]], draws=60)
    trials, truth = tob.make_trials(design), np.array([0.01, 0.02, 0.03, 0.06])
    p = expit((trials.values[:, 0] - trials.values[:, 1]) @ truth)
    weights = weights_of(design, trials, p).weights
    np.testing.assert_allclose(weights.query("by == 'order'").weight, truth, rtol=1e-3)


def test_a_bias_toward_larger_sets_is_not_taken_for_unequal_weights():
    design = design_of("adjustment", "size", count=[3, 9], trials=400)
    weights = tob.run(design, [tob.CountBiasObserver(design, count_weight=0.3)])["weights"]
    np.testing.assert_allclose(weights.weight, 1 / 9, rtol=1e-6)


def test_better_sensitivity_to_larger_sets_is_not_taken_for_unequal_weights():
    design = design_of("ensemble", "shape", count=[2, 8], trials=800)
    design = design.replace({"layout": {"kind": "ring", "radius": 45}, "items.size": 20})
    trials = tob.make_trials(design)  # pairs are always at the top and the bottom
    weights = weights_of(design, trials, expit(trials.level * 2 * trials.counts[:, 0])).weights
    np.testing.assert_allclose(weights.weight, 2, rtol=1e-3)
