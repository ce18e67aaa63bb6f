import numpy as np
import pandas as pd
import pytest
from conftest import DATA
from oracle import monte_carlo
from scipy.stats import norm

import texture_observer as tob

REFERENCE = pd.read_csv(DATA / "reference" / "efficient-coding" / "li2017.csv")
UNDRAWN = {"items": "unset", "layout": "unset", "standardize": False}
LI = tob.load_design("li2017")


def rms(a, b):
    return np.sqrt(np.mean((a - b) ** 2))


@pytest.mark.parametrize("column", REFERENCE.columns[8:])
def test_matches_the_authors_code(column):
    parameters = {key: float(value) for key, value in (part.split("=") for part in column.split())}
    trials = tob.Trials.from_values(REFERENCE.iloc[:, :8])
    assert rms(tob.EfficientObserver(LI, **parameters).predict(trials), REFERENCE[column]) <= 0.005


def test_the_oracle_matches_the_authors_code_too():
    p = monte_carlo(LI.ensemble, REFERENCE.iloc[:, :8].to_numpy(), 0.9, kappa=1, draws=20_000)
    assert rms(p, REFERENCE["kappa=1 beta=0.9"]) < 0.004


@pytest.mark.parametrize("count", [2, 5, 24])
@pytest.mark.parametrize(
    ("preset", "changes", "parameters"),
    [
        ("degardelle2011-color", {"boundary": 0.25}, {"sigma": 0.15, "beta": 0.7}),
        ("li2017", {"prior_above": 0.3, "means": [-15, 4, 12]}, {"kappa": 1.5, "beta": 0.4}),
        ("bimodal", {}, {"kappa": 5, "beta": 0.8}),
    ],
)
def test_matches_the_oracle_on_other_designs(preset, changes, parameters, count):
    design = tob.load_design(preset, UNDRAWN | changes | {"count": count, "trials": 30})
    trials = tob.make_trials(design)
    oracle = monte_carlo(design.ensemble, trials.values[:, 0], draws=20_000, **parameters)
    assert rms(tob.EfficientObserver(design, **parameters).predict(trials), oracle) < 0.006


def test_the_standard_observer_on_a_line_is_a_probit_of_the_mean():
    design = tob.load_design("degardelle2011-shape", {"sds": [0.05], "trials": 60})
    trials = tob.make_trials(design)
    expected = norm.cdf(trials.level / (0.2 / 8**0.5))
    assert rms(tob.StandardBayesObserver(design).predict(trials), expected) < 0.004


def test_beta_zero_is_the_standard_observer():
    trials = tob.make_trials(LI)[::20]
    standard = tob.StandardBayesObserver(LI, kappa=2).predict(trials)
    np.testing.assert_array_equal(
        tob.EfficientObserver(LI, kappa=2, beta=0).predict(trials), standard
    )


def test_orientations_wrap_and_their_order_and_padding_do_not_matter():
    values = [[179, 3, -8, np.nan], [-8, -1, np.nan, 183], [-1, 3, -8, 20]]
    p = tob.EfficientObserver(LI).predict(tob.Trials.from_values(values))
    assert p[0] == pytest.approx(p[1], abs=1e-6) and p[2] > p[0] + 0.1


@pytest.mark.parametrize("kappa", [1e-4, 1e3, 1e7])
@pytest.mark.parametrize("beta", [0, 1])
def test_stays_finite_with_100_items_at_extreme_kappa(kappa, beta):
    design = tob.load_design("li2017", UNDRAWN | {"count": 100, "trials": 16})
    trials = tob.make_trials(design)
    decision, p = tob.EfficientObserver(design, kappa=kappa, beta=beta).respond(trials)
    assert np.isfinite(decision).all()
    np.testing.assert_allclose(p, trials.level > 0 if kappa > 1 else 0.5, atol=0.03)


@pytest.mark.parametrize(("name", "start"), [("kappa", 1.0), ("beta", 0.3)])
def test_probabilities_are_smooth_in_the_parameters(name, start):
    trials = tob.make_trials(LI)[::30]
    p = [tob.EfficientObserver(LI, **{name: start + 0.005 * i}).predict(trials) for i in range(20)]
    assert abs(np.diff(p, 2, axis=0)).max() < 0.1 * abs(np.diff(p, axis=0)).max()
