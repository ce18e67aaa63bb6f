import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import norm
from statsmodels.stats.proportion import proportion_confint

import texture_observer as tob
from texture_observer.analysis import CurveAnalysis, Outcomes, ShiftAnalysis
from texture_observer.analysis.proportions import proportions
from texture_observer.tasks import task_of

LEVELS = np.linspace(-1, 1, 17)


def simulate(n, shift=0.3, preference=0.1, lapse=0.0, levels=LEVELS, seed=0):
    rng = np.random.default_rng(seed)
    level, ratio = rng.choice(levels, n), rng.choice([-1.0, 0, 1], n)
    p = lapse / 2 + (1 - lapse) * norm.cdf((level + shift * ratio + preference) / 0.25)
    return level, (rng.random(n) < p).astype(float), ratio


@pytest.mark.parametrize(
    "levels", [LEVELS, LEVELS[7:], np.random.default_rng(0).uniform(-1, 1, 5000)]
)
def test_the_fit_is_statsmodels_probit(levels):
    level, choice, ratio = simulate(3000, levels=levels)
    probit = sm.Probit(choice, sm.add_constant(np.c_[level, ratio])).fit(disp=0)
    b0, b1, b2 = probit.params
    fit = tob.fit_psychometric(level, choice, ratio, lapse=0)
    assert (fit.shift.value, fit.pse.value, fit.threshold.value) == pytest.approx(
        (b2 / b1, -b0 / b1, 1 / b1), abs=1e-4
    )
    gradient = np.array([0, -b2 / b1**2, 1 / b1])
    error = np.sqrt(gradient @ probit.cov_params() @ gradient)
    assert fit.shift.high - fit.shift.low == pytest.approx(3.92 * error, rel=0.12)


@pytest.mark.parametrize("seed", range(6))
def test_the_fit_with_lapses_is_the_maximum_that_scipy_finds(seed):
    level, choice, ratio = simulate(600, lapse=0.06, seed=seed)

    def cost(x):
        p = x[3] / 2 + (1 - x[3]) * norm.cdf((level + x[0] * ratio - x[1]) / x[2])
        return -np.log(np.where(choice, p, 1 - p) + 1e-300).sum()

    bounds = [(-1, 1), (-1, 1), (0.02, 2), (0, 0.25)]
    best = minimize(cost, [0.3, -0.1, 0.25, 0.06], method="Nelder-Mead", bounds=bounds, tol=1e-8)
    fit = tob.fit_psychometric(level, choice, ratio, resamples=20)
    assert (
        cost([x.value for x in (fit.shift, fit.pse, fit.threshold, fit.lapse)]) <= best.fun + 1e-5
    )


@given(st.floats(-0.5, 0.5), st.floats(-0.2, 0.2), st.floats(0.1, 0.4), st.floats(0, 0.1))
def test_parameters_are_recovered_from_exact_probabilities(shift, preference, sd, lapse):
    level, ratio = (x.ravel().repeat(20) for x in np.meshgrid(LEVELS, [-1.0, 0, 1]))
    p = lapse / 2 + (1 - lapse) * norm.cdf((level + shift * ratio + preference) / sd)
    fit = tob.fit_psychometric(level, p, ratio, resamples=2)
    found = fit.shift.value, -fit.pse.value, fit.threshold.value, fit.lapse.value
    assert found == pytest.approx((shift, preference, sd, lapse), abs=2e-3)


def test_a_step_gets_a_bracket_and_no_slope():
    level, ratio = (x.ravel() for x in np.meshgrid(LEVELS, [-1.0, 0, 1]))
    decision = np.sinh(level + 0.29 * ratio + 1e-4)
    blind = tob.fit_psychometric(level, decision > 0, ratio)
    assert blind.method == "midpoint" and blind.shift.value == pytest.approx(0.3125)
    fit = tob.fit_psychometric(level, decision > 0, ratio, decision=decision)
    assert fit.method == "zero crossing" and fit.shift.value == pytest.approx(0.29, abs=1e-3)
    assert blind.shift_bracket == fit.shift_bracket == pytest.approx((0.25, 0.375))
    assert np.isnan([blind.threshold, fit.threshold]).all() and np.isnan(blind.shift.low)


@pytest.mark.parametrize(("noise", "method"), [(0.02, "zero crossing"), (0.25, "fit")])
def test_an_observers_interval_covers_over_displays_and_training(noise, method):
    level, ratio = (x.ravel().repeat(12) for x in np.meshgrid(LEVELS, [-1.0, 0, 1]))
    covered, without_training = [], []
    for seed in range(200):
        rng = np.random.default_rng(seed)
        shifts = rng.normal(0.29, 0.5 * noise, 8)  # of eight readouts, which are averaged
        decision = level + shifts.mean() * ratio + rng.normal(0, noise, len(level))
        others = decision[:, None] + np.outer(ratio, shifts - shifts.mean()) / np.sqrt(7)
        options = {"clusters": np.arange(len(level)), "decision": decision, "resamples": 200}
        for found, alternatives in (covered, others), (without_training, None):
            fit = tob.fit_psychometric(
                level, decision > 0, ratio, lapse=0, alternatives=alternatives, **options
            )
            found.append(fit.method == method and fit.shift.low < 0.29 < fit.shift.high)
    assert 0.92 <= np.mean(covered) <= 0.99 and np.mean(without_training) < 0.8


def test_a_lapse_rate_at_its_limit_is_noted():
    level, choice, ratio = simulate(3000, lapse=0.5)
    assert (
        "the lapse rate is at its limit of 0.25" in tob.fit_psychometric(level, choice, ratio).notes
    )
    assert not tob.fit_psychometric(*simulate(3000, lapse=0.1)).notes


def test_doubtful_estimates_are_flagged():
    level, choice, _ = simulate(2000, shift=0, levels=LEVELS[9:])
    assert "a PSE is outside the tested range" in tob.fit_psychometric(level, choice).notes
    level, _, ratio = simulate(40, seed=3)
    guessing = tob.fit_psychometric(
        level, np.random.default_rng(1).random(40) < 0.5 + 0.1 * level, ratio
    )
    assert guessing.shift.high == np.inf and "poorly determined" in guessing.notes[0]
    level, choice, ratio = simulate(3000)
    choice[level == 0.5] = 0
    assert "the curve fits poorly" in tob.fit_psychometric(level, choice, ratio).notes


@pytest.mark.parametrize(("sign", "side"), [(1, "above 1"), (-1, "below -1")])
def test_a_value_beyond_the_tested_levels_is_only_a_bound(sign, side):
    level, ratio = (x.ravel().repeat(40) for x in np.meshgrid(LEVELS, [-1.0, 0, 1]))
    trials = tob.Trials(level, counts=np.c_[6 * 2**ratio, 6 + 0 * ratio].astype(int))
    outcomes = Outcomes(norm.cdf((level + sign * 3 * ratio) / 2), lapse=0)
    (row,) = ShiftAnalysis().of(trials, outcomes).shifts.itertuples()
    assert np.isnan(row.shift) and row.method == "bound" and row.note.startswith(side)
    assert sorted([sign * row.low, sign * row.high]) == [1, np.inf]
    assert list(CurveAnalysis().of(trials, outcomes).curves.method) == ["bound", "fit", "bound"]
    inside = Outcomes(norm.cdf((level + sign * 0.9 * ratio) / 2), lapse=0)
    assert ShiftAnalysis().of(trials, inside).shifts["shift"][0] == pytest.approx(sign * 0.9)


def test_the_limit_of_a_step_beyond_the_levels_allows_for_training():
    level, ratio = (x.ravel().repeat(4) for x in np.meshgrid(LEVELS, [-1.0, 0, 1]))
    decision = level + 1.1 * ratio
    others = decision[:, None] + np.outer(ratio, [-0.1, 0.1] * 4)
    fit = tob.fit_psychometric(level, decision > 0, ratio, decision=decision, alternatives=others)
    assert fit.shift_bracket == (1, np.inf) and fit.shift[1:] == (0.75, np.inf)


@pytest.mark.parametrize(("link", "model"), [("logistic", sm.Logit), ("probit", sm.Probit)])
def test_weights_and_their_errors_are_statsmodels(link, model):
    design = tob.load_design("li2017", {"trials": 4000})
    trials = tob.make_trials(design)
    values = trials.values[:, 0]
    choice = (np.random.default_rng(0).random(4000) < expit(values.mean(1) / 10)).astype(float)
    weights = task_of(design).analyses(trials, link)[-1].of(trials, Outcomes(choice)).weights
    sums = np.array([np.histogram(row, 8, (-45, 45), weights=row)[0] for row in values])
    inside = abs(values).max(1) <= 45
    for by, x, y in ("rank", np.sort(values), choice), ("bin", sums[inside], choice[inside]):
        fit = model(y, sm.add_constant(x)).fit(disp=0)
        np.testing.assert_allclose(weights[weights.by == by].weight, fit.params[1:], atol=1e-5)
        np.testing.assert_allclose(weights[weights.by == by].se, fit.bse[1:], rtol=0.02)


def test_plain_averaging_with_lapses_has_a_hump_but_no_excess():
    design = tob.load_design("li2017")
    trials = tob.make_trials(design)
    p = 0.1 + 0.8 * expit(trials.values.mean((1, 2)) / 4)
    contrast = (
        task_of(design)
        .analyses(trials)[-1]
        .of(trials, Outcomes(p))
        .contrasts.query("by == 'bin'")
        .iloc[0]
    )
    assert contrast.contrast > 0.005 and contrast.averaging == pytest.approx(
        contrast.contrast, rel=1e-3
    )


@pytest.mark.parametrize(
    ("origin", "unit"), [(4000, 1), (-1e9, 50), (0, 1e-9), (3e-6, 1e-7), (0, 1e8)]
)
def test_a_fit_follows_its_levels_to_any_origin_and_unit(origin, unit):
    level, choice, ratio = simulate(600)
    plain, moved = (tob.fit_psychometric(x, choice, ratio) for x in (level, origin + unit * level))
    np.testing.assert_allclose((np.array(moved.pse) - origin) / unit, plain.pse, atol=1e-3)
    np.testing.assert_allclose(
        np.array([moved.shift, moved.threshold]) / unit, [plain.shift, plain.threshold], atol=1e-3
    )


def test_a_column_is_a_vector_and_other_shapes_are_refused():
    level, choice, _ = simulate(200)
    assert (
        tob.fit_psychometric(level[:, None], choice).pse == tob.fit_psychometric(level, choice).pse
    )
    for wrong in level[:-1], level.reshape(2, -1):
        with pytest.raises(tob.InputError, match="shapes"):
            tob.fit_psychometric(wrong, choice)


@pytest.mark.parametrize("threshold", [0.02, 0.4])
def test_levels_that_never_repeat_give_the_fit_of_a_probit_regression(threshold):
    rng = np.random.default_rng(0)
    level = rng.uniform(-1, 1, 5000)
    choice = level + rng.normal(0, threshold, 5000) > 0.1
    b0, b1 = sm.Probit(choice * 1.0, sm.add_constant(level)).fit(disp=0).params
    fit = tob.fit_psychometric(level, choice, lapse=0)
    assert fit.pse.value == pytest.approx(-b0 / b1, abs=0.1 * (fit.pse.high - fit.pse.low))
    assert fit.threshold.value == pytest.approx(
        1 / b1, abs=0.1 * (fit.threshold.high - fit.threshold.low)
    )


def test_a_persons_points_have_wilson_intervals():
    level, choices = np.repeat([0, 1, 2], 12), np.r_[np.zeros(12), np.arange(12) < 5, np.ones(12)]
    table = proportions(level, Outcomes(choices))
    expected = proportion_confint([0, 5, 12], 12, method="wilson")
    np.testing.assert_allclose([table.low, table.high], expected, atol=1e-12)
    assert proportions(level, Outcomes(choices, decision=level)).low.isna().all()


@pytest.mark.parametrize(("people", "trials", "spread"), [(5, 40, 0.6), (20, 4, 0.3), (8, 30, 0)])
def test_the_groups_points_cover_the_populations_share(people, trials, spread):
    rng, z = np.random.default_rng(0), np.linspace(-1.5, 1.5, 30)
    level, person = (own.ravel() for own in np.meshgrid(z, np.arange(people).repeat(trials)))
    covered = []
    for _ in range(40):
        own = rng.normal(0, spread, (people, 30))[person, np.searchsorted(z, level)]
        choices = 1.0 * (rng.normal(level + own) > 0)
        table, truth = (
            proportions(level, Outcomes(choices, person, True)),
            norm.cdf(z / np.hypot(1, spread)),
        )
        covered.append((table.low <= truth) & (truth <= table.high))
    assert 0.935 < np.mean(covered) < 0.985
