import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from conftest import save
from designs import design_of
from PIL import Image
from scipy import optimize, stats
from scipy.integrate import trapezoid

import texture_observer as tob
from texture_observer.analysis import Outcomes
from texture_observer.fitting import record
from texture_observer.observers import make_observer
from texture_observer.tasks import task_of

HUES = {"means": list(range(0, 360, 60)), "rove": 30}


def settings(trials, bias, gain, scatter, lapse, span, seed=0):
    """On the feature's scale, from the center of its range."""
    rng = np.random.default_rng(seed)
    coded = bias + gain * trials.level + rng.normal(0, scatter, len(trials))
    return np.where(
        rng.random(len(trials)) < lapse, rng.uniform(-span / 2, span / 2, len(trials)), coded
    )


def people(design, count=4, **truth):
    task, trials = task_of(design), tob.make_trials(design)
    shown = task.columns.write(trials).filter(regex="^item")
    each = (settings(trials, **truth, span=task.feature.span, seed=i) for i in range(count))
    return pd.concat(
        shown.assign(participant=i, response=task.columns.response.written(own))
        for i, own in enumerate(each)
    ).reset_index(drop=True)


def analyzed(design, trials, coded, **options):
    return task_of(design).analyses(trials)[0].of(trials, Outcomes(coded, **options))


def test_a_circular_mean_is_that_of_vectors():
    design, hues = design_of("adjustment", "hue"), np.array([350, 20, 100])
    leaky = tob.LeakyObserver(design.replace({"sequence": True}), recency=0.5)
    expected = np.angle(np.exp(0.5 * np.arange(3)) @ np.exp(1j * np.radians(hues)), deg=True)
    assert leaky.predict(tob.Trials.from_values([hues])) == pytest.approx(expected)
    assert tob.TrueMeanObserver(design).predict(tob.Trials.from_values([hues])) == pytest.approx(
        stats.circmean(hues, 180, -180)
    )


@pytest.mark.parametrize("feature", ["size", "hue"])
def test_the_likelihood_is_scipys_and_so_is_its_maximum(feature):
    design = design_of("adjustment", feature, trials=400)
    task, trials = task_of(design), tob.make_trials(design)
    span = task.feature.span
    coded = settings(trials, span / 50, 0.8, span / 25, 0.05, span)

    def log_likelihood(bias, gain, noise, lapse):
        errors = coded - bias - gain * trials.level
        density = stats.norm.pdf(errors, 0, noise)  # for each log₂ unit
        if feature == "hue":
            density = stats.vonmises.pdf(np.radians(errors), np.radians(noise) ** -2) * np.pi / 180
        return np.log((1 - lapse) * density + lapse / span).sum()

    fit = tob.fit_observer(
        tob.TrueMeanObserver(design), trials, task.columns.response.written(coded)
    )
    assert fit.log_likelihood == pytest.approx(log_likelihood(**fit.values), abs=1e-3)
    bounds = [(None, None), (None, None), (1e-3, None), (1e-3, 0.5)]
    best = optimize.minimize(
        lambda p: -log_likelihood(*p), [0, 1, span / 10, 0.1], bounds=bounds, method="Nelder-Mead"
    )
    assert fit.log_likelihood == pytest.approx(-best.fun, abs=0.01) and fit.converged


@pytest.mark.parametrize("feature", ["size", "hue"])
@pytest.mark.parametrize("name", ["equivalent-noise", "population"])
def test_an_observers_own_scatter_is_a_density_that_its_draws_follow(name, feature):
    observer = make_observer(design_of("adjustment", feature), name)
    trials, span = tob.make_trials(observer.design)[[0]], observer.task.feature.span
    (recording,), grid = record([observer], trials), np.linspace(-span / 2, span / 2, 2001)
    model, evidence = recording.model(), recording.samples[0]
    values = {"bias": 0, "gain": 1, "lapse": 0.0}
    density = np.exp(model.scores(evidence.repeat(2001, 0), values, grid))
    assert trapezoid(density, grid) == pytest.approx(1, abs=2e-3)
    draws = model.simulate(evidence.repeat(3000, 0), values, np.random.default_rng(0))
    cumulative = np.cumsum(density) / density.sum()
    assert stats.kstest(draws, lambda x: np.interp(x, grid, cumulative)).pvalue > 0.01


def test_the_population_observers_settings_follow_its_equation():
    observer = tob.PopulationObserver(design_of("adjustment", "number"), strength=8, tuning=6)
    items, theta = np.array([30, 35, 70]), np.linspace(0, 100, 1001)
    expected = np.exp(8 * np.exp(-((theta[:, None] - items) ** 2) / 72).mean(axis=1))
    (recording,) = record([observer], tob.Trials.from_values([items]))
    values = {"bias": 0, "gain": 1, "lapse": 0.0}
    scores = recording.model().scores(recording.samples[0].repeat(1001, 0), values, theta - 50)
    np.testing.assert_allclose(np.exp(scores), expected / trapezoid(expected, theta), rtol=1e-3)


def test_without_lapses_the_analysis_is_a_regression():
    design = design_of("adjustment", "number", trials=300)
    trials = tob.make_trials(design)
    coded = settings(trials, 2, 0.7, 4, 0, 100)
    row = analyzed(design, trials, coded, lapse=0).adjustments.iloc[0]
    fit = sm.OLS(coded - trials.level.mean(), sm.add_constant(trials.level - trials.level.mean()))
    fit = fit.fit(cov_type="HC3", use_t=True)
    np.testing.assert_allclose(
        [row.bias, row.gain, row.scatter], [*fit.params, fit.scale**0.5], atol=1e-6
    )
    ends = [[row.bias_low, row.bias_high], [row.gain_low, row.gain_high]]
    np.testing.assert_allclose(ends, fit.conf_int(), atol=1e-6)


def test_intervals_cover_the_truth_in_each_cell_despite_lapses():
    design = design_of("adjustment", "hue", trials=240, **HUES)
    trials, covered = tob.make_trials(design), []
    scatter = np.where(trials.counts[:, 0] == 4, 8, 16)
    for seed in range(150):
        cells = analyzed(
            design, trials, settings(trials, 5, 1, scatter, 0.08, 360, seed)
        ).adjustment_cells
        truth = {"bias": 5, "gain": 1, "scatter": [8, 16]}
        covered.append(
            [(cells[f"{k}_low"] < v) & (v < cells[f"{k}_high"]) for k, v in truth.items()]
        )
    coverage = np.mean(covered, axis=(0, 2))
    assert (coverage > 0.91).all() and (coverage < 0.985).all()  # 0.95 ± 3 SE


def test_people_and_a_fitted_observer_get_the_same_analysis(tmp_path):
    design = design_of("adjustment", "size", trials=300, sequence=True)
    path = save(people(design, bias=0.1, gain=0.6, scatter=0.12, lapse=0.03), tmp_path / "a.csv")
    result = tob.compare(design, path, ["true-mean", "leaky"], jobs=1)
    groups = result["adjustments"].query("participant == 'group'").set_index("source")
    bias = 0.1 - 0.4 * tob.make_trials(design).level.mean()
    np.testing.assert_allclose(
        groups[["bias", "gain", "scatter"]], [[bias, 0.6, 0.12]] * 3, atol=0.03
    )
    assert set(result["adjustment_cells"].set_size) == {4, 6} and "accuracy" not in result.tables
    by_order = result["weights"].query("source == 'group' and by == 'order'").weight
    assert by_order.sum() == pytest.approx(0.6, abs=0.05)
    assert result["likelihood_ratios"].p[0] > 0.01
    tob.write_result(result, tmp_path / "out")
    assert (tmp_path / "out" / "figures" / "adjustments.png").is_file()


def test_observers_set_values_in_the_items_units():
    design = design_of("adjustment", "size")
    result = tob.run(design, ["true-mean", "count-bias"])
    predictions = result["predictions"].query("observer == 'true-mean'")
    np.testing.assert_allclose(
        predictions.response, np.nanmean(tob.make_trials(design).values, 2)[:, 0], atol=1e-5
    )
    cells = result["adjustment_cells"].query("source == 'count-bias'")
    np.testing.assert_allclose(cells.bias, 0.05 * np.log2([4, 6]), atol=1e-6)
    np.testing.assert_allclose(cells[["gain", "scatter"]], [[1, 0]] * 2, atol=1e-6)


def test_stimuli_come_with_the_right_answer_and_a_dial(tmp_path):
    design = design_of("adjustment", "size", trials=4).replace({"background": 0, "gamma": "unset"})
    table, dial = (
        pd.read_csv(tob.write_stimuli(design, tmp_path)),
        pd.read_csv(tmp_path / "dial.csv"),
    )
    np.testing.assert_allclose(table.correct, table.filter(like="item").mean(axis=1), atol=1e-5)
    assert (dial.setting.min(), dial.setting.max()) == (8, 40)
    area = np.asarray(Image.open(tmp_path / dial.dial_image[100])).sum() / 255
    assert area == pytest.approx(np.pi * dial.setting[100] ** 2 / 4, rel=0.005)


def test_the_wrong_kind_of_response_is_refused_with_the_fix(tmp_path):
    design = design_of("adjustment", "shape")
    table = people(design, 1, bias=0, gain=1, scatter=0.03, lapse=0)
    with pytest.raises(tob.InputError, match=r"line 2.*look like adjustments.*\[adjustment\]"):
        tob.compare(design_of("ensemble", "shape"), save(table, tmp_path / "a.csv"))
    for words in (1, 0), ("above", "below"), (1, 2):
        choices = table.assign(response=np.where(table.response > 0.5, *words))
        with pytest.raises(tob.InputError, match=r"holds choices.*\[ensemble\] or \[probe\]"):
            tob.compare(design, save(choices, tmp_path / "a.csv"))
    table.loc[8, "response"] = 99
    with pytest.raises(tob.InputError, match=r"line 10.*outside the design's range"):
        tob.compare(design, save(table, tmp_path / "a.csv"))
    ignoring = tob.load_mapping(None, ["keys.ignore=99"])
    assert tob.read_responses(tmp_path / "a.csv", ignoring, design=design).left_out.rows.sum() == 1


def test_a_copy_is_refused_and_a_reversed_dial_is_left_out(tmp_path):
    design = design_of("adjustment", "hue", **HUES)
    table = people(design, 3, bias=0, gain=1, scatter=10, lapse=0)
    table.loc[table.participant == 1, "response"] *= -1
    result = tob.compare(design, save(table, tmp_path / "a.csv"), ["true-mean"], jobs=1)
    assert set(result["fits"].participant) == {"0", "2"}
    assert any("sign reversed" in note for note in result.notes)
    copy = table[table.participant == 2].assign(participant=7)
    with pytest.raises(tob.InputError, match="there twice"):
        tob.read_responses(save(pd.concat([table, copy]), tmp_path / "a.csv"), design=design)
