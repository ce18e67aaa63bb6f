"""Each rival against its equation, written out again for single trials."""

from dataclasses import replace

import numpy as np
import pytest
from designs import TASKS, design_of
from scipy.integrate import quad
from scipy.stats import norm

import texture_observer as tob
from texture_observer.observers import make_observer

SIZES = np.array([12.0, 18, 30])


def observer(name, task, feature, parameters, **changes):
    return make_observer(design_of(task, feature, **changes), name).with_parameters(**parameters)


def decision(name, feature, parameters, trials, **changes):
    return observer(name, "probe", feature, parameters, **changes).respond(trials).decision_value[0]


def test_weighted_means_follow_their_equations():
    trials = tob.Trials.from_values([[*SIZES, np.nan]], probes=[20])
    trials = replace(
        trials, x=np.array([[[64, 94, 64, np.nan]]]), y=np.array([[[64, 104, 0, np.nan]]])
    )
    for name, parameters, weights in [
        ("amplification", {"salience": 2.5}, SIZES**2.5),
        ("leaky", {"recency": -0.4}, np.exp(-0.4 * np.array([1, 2, 3]))),
        ("foveal", {"falloff": 3}, np.exp(-3 * np.array([0, 50, 64]) / 128)),
    ]:
        expected = np.log2(np.average(SIZES, weights=weights) / 20)
        assert decision(name, "size", parameters, trials, sequence=True) == pytest.approx(expected)
    assert decision("count-bias", "size", {"count_weight": 0.3}, trials) == pytest.approx(
        np.log2(3**0.3)
    )


def test_amplification_of_orientations_is_by_quarters_of_the_range():
    offsets = np.array([-20, 5, 30])
    expected = np.average(offsets, weights=np.exp(1.5 * offsets / 45))
    trials = tob.Trials.from_values([(170 + offsets) % 180], probes=[170])
    assert decision("amplification", "orientation", {"salience": 1.5}, trials) == pytest.approx(
        expected
    )


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("name", ["count-bias", "amplification", "leaky", "foveal"])
def test_at_0_a_rival_is_the_true_mean(name, task):
    rival = observer(name, task, "size", {}, sequence=True)
    trials, at_zero = tob.make_trials(rival.design), {rival.simpler.parameter: 0}
    truth = tob.TrueMeanObserver(rival.design).respond(trials).decision_value
    np.testing.assert_allclose(
        rival.with_parameters(**at_zero).respond(trials).decision_value, truth
    )
    assert abs(rival.respond(trials).decision_value - truth).max() > 0.01


def test_the_shift_of_count_bias_is_its_weight(small):
    shifts = tob.run(small, [tob.CountBiasObserver(small, count_weight=0.35)])["shifts"]
    assert shifts["shift"][0] == pytest.approx(0.35, abs=1e-6)


def test_beside_each_other_two_ensembles_are_seen_from_their_inner_edges():
    trials = tob.Trials.from_values([[10, 30]], [[10, 30]])
    trials = replace(trials, x=np.array([[[20.0, 108]] * 2]), y=np.full((1, 2, 2), 64.0))
    foveal = observer("foveal", "comparison", "size", {"falloff": 20})
    assert foveal.respond(trials).decision_value[0] == pytest.approx(np.log2(3), abs=1e-4)


def test_equivalent_noise_is_sampling_without_replacement():
    rng, logs = np.random.default_rng(0), np.log2([10, 14, 17, 25, 33, 38])
    samples = rng.permuted(np.tile(logs, (200_000, 1)), axis=1)[:, :2]
    estimates = (samples + rng.normal(0, 0.3, samples.shape)).mean(axis=1)
    own = observer("equivalent-noise", "probe", "size", {"internal_noise": 0.3, "samples": 2})
    expected = norm.sf(np.log2(17), estimates.mean(), estimates.std())
    assert own.predict(tob.Trials.from_values([2**logs], probes=[17])) == pytest.approx(
        expected, abs=2e-3
    )


def test_equivalent_noise_adds_the_variances_of_two_ensembles():
    own = observer(
        "equivalent-noise", "comparison", "number", {"internal_noise": 6, "samples": 2.5}
    )
    variance = 36 / 2 + (36 + np.var([40, 50, 66], ddof=1) * 0.5 / 3) / 2.5
    p = own.predict(tob.Trials.from_values([[50, 60]], [[40, 50, 66]]))
    assert p == pytest.approx(norm.cdf(3 / np.sqrt(variance)))


def unnormalized(items, strength, tuning, period=np.inf):
    def density(theta):
        apart = abs(theta - np.array(items))
        apart = np.minimum(apart % period, period - apart % period)
        return np.exp(strength * np.mean(np.exp(-(apart**2) / (2 * tuning**2))))

    return density


def test_the_population_observer_is_the_integral_of_its_density():
    parameters = {"strength": 9, "tuning": 0.3}
    f = unnormalized(np.log2(SIZES), **parameters)
    expected = quad(f, np.log2(19), np.log2(40))[0] / quad(f, 3, np.log2(40))[0]
    own = observer("population", "probe", "size", parameters)
    assert own.predict(tob.Trials.from_values([SIZES], probes=[19])) == pytest.approx(
        expected, abs=1e-3
    )

    f = unnormalized([80, 100, 130], 6, 20, period=180)
    own = observer("population", "probe", "orientation", {"strength": 6, "tuning": 20})
    p = own.predict(tob.Trials.from_values([[80, -80, 130]], probes=[90]))
    assert p == pytest.approx(quad(f, 90, 180)[0] / quad(f, 0, 180)[0], abs=1e-3)


def test_the_population_observer_draws_one_value_from_each_side():
    theta, rng = np.linspace(0, 100, 5001), np.random.default_rng(0)
    sides = [45, 60, 62], [30, 55, 70]
    masses = [np.array([*map(unnormalized(side, 12, 10), theta)]) for side in sides]
    left, right = (rng.choice(theta, 400_000, p=own / own.sum()) for own in masses)
    own = observer("population", "comparison", "number", {"strength": 12, "tuning": 10})
    p = own.predict(tob.Trials.from_values(*([side] for side in sides)))
    assert p == pytest.approx(np.mean(left > right), abs=3e-3)


def test_with_a_probe_the_efficient_observer_is_that_of_a_boundary_which_moves():
    probe, boundary = (design_of(task, "orientation") for task in ("probe", "ensemble"))
    trials = tob.make_trials(probe)
    relative = tob.Trials.from_values(trials.values[:, 0] - trials.probes[:, None] + 85)
    np.testing.assert_allclose(
        tob.EfficientObserver(probe).predict(trials),
        tob.EfficientObserver(boundary).predict(relative),
        atol=1e-4,
    )


@pytest.mark.parametrize(
    ("name", "task", "feature", "changes", "reason"),
    [
        ("leaky", "probe", "size", {}, "come together"),
        ("foveal", "probe", "number", {}, "no .layout."),
        ("count-bias", "probe", "hue", {}, "sizes"),
        ("total-area", "probe", "size", {}, "another set"),
        ("compressive", "comparison", "size", {}, "boundary or a probe"),
        ("efficient", "ensemble", "number", {"means": [0]}, "always 0"),
        ("population", "comparison", "size", {"bounds": [0, 40]}, "bounds"),
    ],
)
def test_an_observer_that_means_nothing_in_a_task_says_why(name, task, feature, changes, reason):
    with pytest.raises(tob.NotApplicableError, match=reason):
        observer(name, task, feature, {}, **changes)


def test_foveal_weighting_means_nothing_on_a_ring():
    with pytest.raises(tob.NotApplicableError, match="equally far"):
        tob.FovealObserver(tob.load_design("li2017"))


@pytest.mark.parametrize("name, parameter", [("robust-loss", "width"), ("population", "tuning")])
def test_answers_do_not_depend_on_what_was_asked_before(name, parameter):
    design = tob.load_design("li2017", {"trials": 60})
    trials, others = (tob.make_trials(design.replace({"seed": seed})) for seed in (0, 1))
    used = tob.OBSERVERS[name](design)
    before = used.predict(trials)
    for shown, value in (trials, 7), (others, 7), (trials, 20):
        fresh = tob.OBSERVERS[name](design, **{parameter: value}).predict(shown)
        assert not np.allclose(fresh, before)
        np.testing.assert_array_equal(
            used.with_parameters(**{parameter: value}).predict(shown), fresh
        )
