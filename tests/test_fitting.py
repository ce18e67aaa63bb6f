import numpy as np
import pytest
import statsmodels.api as sm
from oracle import monte_carlo
from scipy.stats import norm

import texture_observer as tob
from texture_observer.fitting import Candidates, fit_decision_noise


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


def test_decision_noise_is_a_probit_and_cross_validation_costs_something():
    d = np.random.default_rng(1).uniform(-1.5, 1.5, 3000)
    choices = choices_from(norm.cdf(0.2 + d / 0.8))
    fit = fit_decision_noise(Candidates([{}], d[None, :, None]), np.arange(3000), choices)
    probit = sm.Probit(choices, sm.add_constant(d)).fit(disp=0)
    assert probit.llf - 0.1 < fit.log_likelihood < probit.llf + 1
    assert fit.parameters["noise"].low < 1 / probit.params[1] < fit.parameters["noise"].high
    assert fit.log_likelihood - 10 < fit.cv_log_likelihood < fit.log_likelihood


def test_the_fit_to_a_real_person_holds_when_rescored_with_the_oracle(shared):
    design, responses = (
        tob.load_design("ni2025"),
        tob.read_responses(shared / "human" / "ni2025_orientation.csv"),
    )
    person = responses[responses.people()["p1"][:600]]  # few, so that the oracle can be precise
    fit = tob.fit_observer(tob.EfficientObserver(design), person.trials, person.choices)
    kappa, beta, lapse = (interval.value for interval in fit.parameters.values())
    p = lapse / 2 + (1 - lapse) * monte_carlo(
        design.ensemble, person.trials.values[:, 0], beta, kappa, draws=25_000
    )
    assert np.log(np.where(person.choices, p, 1 - p)).sum() == pytest.approx(
        fit.log_likelihood, abs=1
    )
