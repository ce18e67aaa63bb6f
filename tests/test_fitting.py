import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from oracle import monte_carlo
from scipy.optimize import minimize
from scipy.special import expit, ndtr
from scipy.stats import norm

import texture_observer as tob
from texture_observer.fitting import ChoiceModel, Fitter, record
from texture_observer.fitting.cross_validation import folds
from texture_observer.fitting.lattice import Lattice


def choices_from(p, seed=0):
    return (np.random.default_rng(seed).random(len(p)) < p).astype(float)


def test_kappa_and_beta_are_recovered_from_the_oracles_choices():
    design = tob.load_design("li2017", {"trials": 4000})
    trials = tob.make_trials(design)
    choices = monte_carlo(design.ensemble, trials.values[:, 0], 0.6, kappa=1.5, draws=1)
    fit = tob.fit_observer(tob.EfficientObserver(design), trials, choices)
    kappa, beta = fit.parameters["kappa"], fit.parameters["beta"]
    assert 0.8 < kappa.low < 1.5 < kappa.high < 2.5 and 0.3 < beta.low < 0.6 < beta.high < 0.9
    assert fit.aic < tob.fit_observer(tob.StandardBayesObserver(design), trials, choices).aic - 10


@pytest.mark.parametrize(
    ("kind", "truth"),
    [
        (tob.CompressiveObserver, {"gain": 6, "exponent": 0.4}),
        (tob.RobustLossObserver, {"gain": 8, "width": 12}),
    ],
)
def test_the_rivals_parameters_are_recovered(kind, truth):
    design = tob.load_design("li2017", {"trials": 6000})
    trials = tob.make_trials(design)
    fit = tob.fit_observer(
        kind(design), trials, choices_from(0.02 + 0.96 * kind(design, **truth).predict(trials))
    )
    for name, value in truth.items():
        assert value / 2 < fit.parameters[name].low < value < fit.parameters[name].high < value * 2


def test_a_guessers_parameters_are_reported_as_not_identified():
    design = tob.load_design("li2017", {"trials": 200})
    fit = tob.fit_observer(
        tob.CompressiveObserver(design), tob.make_trials(design), np.arange(200) % 2
    )
    assert "exponent is not identified" in fit.notes and "gain is at its bound" in fit.notes


def test_an_observer_without_noise_is_fitted_as_a_probit():
    design = tob.load_design("li2017", {"trials": 3000})
    trials = tob.make_trials(design)
    mean = trials.values.mean(axis=(1, 2))
    choices = choices_from(norm.cdf(0.2 + mean / 20))
    fit = tob.fit_observer(tob.TrueMeanObserver(design), trials, choices, lapse=0)
    probit = sm.Probit(choices, sm.add_constant(mean / np.sqrt(np.mean(mean**2)))).fit(disp=0)
    assert fit.log_likelihood == pytest.approx(probit.llf, abs=0.1) and fit.free_parameters == 2
    assert fit.parameters["bias"] == pytest.approx(
        [probit.params[0], *probit.conf_int()[0]], abs=2e-3
    )
    assert fit.parameters["noise"].value == pytest.approx(1 / probit.params[1], rel=5e-3)
    assert fit.cv_log_likelihood == pytest.approx(fit.log_likelihood - 2, abs=0.6)  # as AIC says


@pytest.mark.parametrize(("seed", "count"), [(0, 60), (1, 200), (2, 200)])
def test_the_maximum_an_intervals_end_and_every_fold_are_what_scipy_finds(seed, count):
    design = tob.load_design("li2017", {"trials": count, "seed": seed})
    trials, observer = tob.make_trials(design), tob.CompressiveObserver(design)
    s = trials.values[:, 0] / 45

    def scores(x):
        decision = np.exp(x[0]) * np.mean(np.sign(s) * abs(s) ** np.exp(x[1]), axis=1)
        z = norm.ppf(np.clip(expit(decision), 1e-9, 1 - 1e-9))
        p = x[3] / 2 + (1 - x[3]) * ndtr(x[2] + z)
        return np.log(np.where(choices, p, 1 - p))

    def best(cost, start, bias=(-20, 20)):
        bounds = [np.log([0.1, 1000]), np.log([0.05, 4]), bias, (0.001, 0.5)]
        return minimize(cost, start, method="L-BFGS-B", bounds=bounds)

    p = norm.cdf(0.3 + norm.ppf(observer.with_parameters(gain=3).predict(trials)))
    choices, truth = choices_from(0.02 + 0.96 * p, seed), [np.log(3), np.log(0.5), 0.3, 0.04]
    fit = tob.fit_observer(observer, trials, choices)
    found = [
        np.log(fit.values["gain"]),
        np.log(fit.values["exponent"]),
        fit.values["bias"],
        fit.values["lapse"],
    ]
    assert fit.log_likelihood == pytest.approx(scores(found).sum())
    assert fit.log_likelihood > -best(lambda x: -scores(x).sum(), truth).fun - 0.02
    end = best(lambda x: -scores(x).sum(), found, bias=[fit.parameters["bias"].low] * 2)
    assert fit.log_likelihood + end.fun == pytest.approx(1.92, abs=0.1)

    center, sd, held_out_score = [np.log(10), np.log(0.5), 0, 0.02], [1.5, 1.5, 1, 0.1], 0
    for held_out, scored in zip(*next(folds(np.arange(count), seed, 100)), strict=True):
        fold = best(
            lambda x, n=1 - held_out: -scores(x) @ n + (((x - center) / sd) ** 2).sum() / 2, truth
        )
        held_out_score += scores(fold.x) @ scored
    assert fit.cv_log_likelihood == pytest.approx(held_out_score, abs=0.1)


@given(st.integers(20, 400), st.integers(1, 300), st.integers(1, 100))
def test_every_trial_is_scored_once_and_only_when_held_out(trials, cells, batch):
    cell = pd.factorize(np.random.default_rng(cells).integers(cells, size=trials))[0]
    held_out, scored = map(np.vstack, zip(*folds(cell, 0, batch), strict=True))
    np.testing.assert_allclose(scored.sum(axis=0), np.bincount(cell))
    assert ((scored > 0) == (held_out > 0)).all() and (held_out <= np.bincount(cell)).all()


@given(st.floats(-1, 2), st.floats(0, 1))
def test_the_lattice_is_exact_for_cubics(x, y):
    lattice = Lattice(
        lambda t: np.array([t[0] ** 3 * t[1] ** 2]),
        np.array([-1, 0]),
        np.array([2, 1]),
        np.array([7, 4]),
    )
    value, slopes = lattice(np.array([[x, y]]))
    assert [*value.ravel(), *slopes.ravel()] == pytest.approx(
        [x**3 * y**2, 3 * x**2 * y**2, 2 * x**3 * y], abs=1e-9
    )


def test_a_preference_for_a_key_does_not_lower_beta():
    design = tob.load_design("li2017", {"trials": 4000})
    trials, observer = tob.make_trials(design), tob.EfficientObserver(design, kappa=1, beta=0.6)
    p = 0.01 + 0.98 * norm.cdf(0.5 + norm.ppf(observer.predict(trials)))
    # Both answers to each trial, weighted by their probabilities, leave nothing to chance.
    stimulus, (recording,) = np.arange(4000).repeat(2), record([observer], trials)
    weights, choices = np.c_[p, 1 - p].ravel(), np.tile([1.0, 0.0], 4000)
    fit = Fitter(
        recording.evidence, ChoiceModel(adds_noise=False), stimulus, choices, weights
    ).best(0)
    assert fit.values == pytest.approx(
        {"kappa": 1, "beta": 0.6, "bias": 0.5, "lapse": 0.02}, abs=0.005
    )


def test_the_fit_at_beta_zero_is_the_standard_observers():
    design = tob.load_design("li2017", {"trials": 600})
    trials, observer = tob.make_trials(design), tob.EfficientObserver(design, kappa=1)
    choices = choices_from(observer.predict(trials))
    standard = tob.fit_observer(tob.StandardBayesObserver(design), trials, choices).log_likelihood
    fit = tob.fit_observer(observer, trials, choices)
    assert (
        fit.simpler.log_likelihood == pytest.approx(standard, abs=0.01)
        and fit.log_likelihood > standard
    )


def test_the_fit_to_a_real_person_holds_when_rescored_with_the_oracle(shared):
    design, responses = (
        tob.load_design("ni2025"),
        tob.read_responses(shared / "human" / "ni2025_orientation.csv"),
    )
    person = responses[responses.people()["p1"][:600]]  # few, so that the oracle can be precise
    fit = tob.fit_observer(tob.EfficientObserver(design), person.trials, person.choices)
    kappa, beta, bias, lapse = (interval.value for interval in fit.parameters.values())
    p = monte_carlo(design.ensemble, person.trials.values[:, 0], beta, kappa, draws=25_000)
    p = lapse / 2 + (1 - lapse) * norm.cdf(bias + norm.ppf(p))
    assert np.log(np.where(person.choices, p, 1 - p)).sum() == pytest.approx(
        fit.log_likelihood, abs=1
    )


def test_a_fit_from_a_sample_of_many_trials_ends_where_one_from_all_of_them_does(monkeypatch):
    observer = tob.EquivalentNoiseObserver(
        tob.load_design("wyart", {"trials": 3000}), internal_noise=0.4
    )
    trials = tob.make_trials(observer.design)
    choices = np.random.default_rng(0).random(3000) < observer.predict(trials)
    whole = tob.fit_observer(observer, trials, choices)
    monkeypatch.setattr("texture_observer.fitting.fitter.PILOT_CELLS", 500)
    monkeypatch.setattr("texture_observer.fitting.likelihood.MOST_VALUES", 4000)
    sampled = tob.fit_observer(observer, trials, choices)
    assert sampled.log_likelihood == pytest.approx(whole.log_likelihood, abs=0.01)
    assert sampled.cv_log_likelihood == pytest.approx(whole.cv_log_likelihood, abs=0.05)


def test_folds_converge_along_a_ridge_that_ends_at_a_bound():
    design = tob.load_design("talluri2018", {"trials": 600})
    trials = tob.make_trials(design)
    settings = 0.4 * trials.level + np.random.default_rng(0).normal(0, 9, 600)
    fit = tob.fit_observer(tob.PopulationObserver(design), trials, settings)
    assert fit.converged and fit.cv_log_likelihood > fit.log_likelihood - 10


def nested_statistics(observer, source, people, trials, **nuisance):
    """Those of simulated people: the likelihood ratio's, and the one that is tested."""
    rng, found = np.random.default_rng(0), []
    (recording,) = record([observer], shown := tob.make_trials(observer.design))
    evidence = source.respond(shown).decision_value[:, None]
    for _ in range(people):
        rows = rng.permutation(len(shown))[:trials]
        values = {"bias": 0, "lapse": 0.02} | nuisance
        choices = recording.model().simulate(evidence[rows] / evidence.std(), values, rng)
        fit = tob.fit_observer(observer, shown[rows], choices)
        found.append([2 * (fit.log_likelihood - fit.simpler.log_likelihood), fit.simpler.statistic])
    return np.transpose(found)


def test_with_few_trials_the_nested_statistic_is_no_larger_than_chi_square():
    design = tob.load_design("wyart", {"trials": 1000})
    plain, adjusted = nested_statistics(
        tob.LeakyObserver(design), tob.TrueMeanObserver(design), 80, 36, noise=1.5
    )
    assert 0.4 < adjusted.mean() < 1.2 and plain.mean() > 1.5


def test_with_many_trials_the_nested_statistic_is_the_likelihood_ratios():
    observer = tob.LeakyObserver(tob.load_design("wyart", {"trials": 3000}), recency=0.04)
    plain, adjusted = nested_statistics(observer, observer, 3, 3000, noise=0.5)
    assert plain.min() > 10
    np.testing.assert_allclose(adjusted, plain, rtol=0.06)
