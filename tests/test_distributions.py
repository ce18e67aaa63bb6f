import numpy as np
import pytest
from designs import design_of
from scipy import integrate, stats

import texture_observer as tob

SHAPES = {
    "normal": stats.norm(),
    "uniform": stats.uniform(-(3**0.5), 12**0.5),
    "skewed": stats.pearson3(1),
}


def source_of(distribution, **changes):
    return (
        design_of("ensemble", "number", distribution=distribution, **changes)
        .ensemble.cells[0]
        .source
    )


@pytest.mark.parametrize(
    ("given", "truth"), [*SHAPES.items(), ({"kind": "skewed", "skew": -0.5}, stats.pearson3(-0.5))]
)
def test_a_shape_has_the_density_and_draws_of_scipys(given, truth):
    source = source_of(given, sds=[2])
    z = np.linspace(-3, 3, 50)
    np.testing.assert_allclose(2 * source.density(source.mean + 2 * z), truth.pdf(z), atol=1e-9)
    draws = source.ensembles(np.random.default_rng(0), (2000, 10), exact=False).ravel()
    assert stats.kstest((draws - source.mean) / 2, truth.cdf).pvalue > 0.01


@pytest.mark.parametrize("kind", [*SHAPES, "two-peaked"])
def test_truncated_draws_follow_the_truncated_density(kind):
    source = source_of(kind, sds=[35])
    values = np.linspace(0, 100, 4001)
    cumulative = integrate.cumulative_trapezoid(source.density(values), values, initial=0)
    draws = source.ensembles(np.random.default_rng(0), (2000, 10), exact=False).ravel()
    assert cumulative[-1] == pytest.approx(1, abs=1e-3) and 0 <= draws.min() < draws.max() <= 100
    assert stats.kstest(draws, lambda x: np.interp(x, values, cumulative)).pvalue > 0.01


def test_two_peaks_have_the_stated_sd_and_little_between_them():
    source = source_of("two-peaked")
    z = (source.ensembles(np.random.default_rng(0), (5000, 8), exact=False) - source.mean) / 10
    assert z.std() == pytest.approx(1, abs=0.01) and np.mean(abs(z) < 0.3) < 0.02


def test_listed_values_are_shown_equally_often_or_drawn_freely():
    listed = {"kind": "listed", "values": [1, 2, 6]}
    design = design_of("ensemble", "number", distribution=listed, count=6, sds=None)
    trials = tob.make_trials(design)
    offsets = np.sort(trials.values[:, 0]) - trials.means
    np.testing.assert_allclose(offsets, np.tile([-2, -2, -1, -1, 3, 3], (96, 1)), atol=1e-9)
    free = tob.make_trials(design.replace({"standardize": False, "count": 5}))
    assert set((free.values[:, 0] - free.means).round(9).ravel()) == {-2, -1, 3}
    with pytest.raises(tob.InputError, match="multiple of 3"):
        tob.make_trials(design.replace({"count": 5}))


def test_every_combination_of_factors_has_its_share_and_its_moments():
    changes = {"sds": [0.1, 0.2], "relative": True, "distribution": ["uniform", "skewed"]}
    trials = tob.make_trials(design_of("ensemble", "size", means=[-0.2, 0, 0.2], **changes))
    table = trials.table
    assert list(table.groupby(["level", "sd", "set_size", "condition"]).size()) == [4] * 24
    means = np.nanmean(trials.values[:, 0], axis=1)
    np.testing.assert_allclose(means, 20 * 2**trials.level)
    np.testing.assert_allclose(np.nanstd(trials.values[:, 0], axis=1, ddof=1), table.sd * means)
    assert (np.isfinite(trials.values).sum(axis=2) == trials.counts).all()


def test_with_only_means_of_0_the_right_answer_follows_the_items():
    trials = tob.make_trials(design_of("ensemble", "number", means=[0], standardize=False))
    np.testing.assert_allclose(trials.level, np.nanmean(trials.values[:, 0], axis=1) - 50)


def test_two_sides_can_differ_in_sd_and_distribution():
    changes = {"sd": [[2, 9], [9, 2]], "distribution": [["normal", "two-peaked"]]}
    trials = tob.make_trials(design_of("comparison", "number", **changes))
    sds = np.nanstd(trials.values, axis=2, ddof=1)
    np.testing.assert_allclose(sds, trials.sds)
    np.testing.assert_allclose(sds[trials.types()["SD 2&9, 4&6"]], np.tile([2, 9], (30, 1)))
    np.testing.assert_allclose(-np.diff(np.nanmean(trials.values, axis=2))[:, 0], trials.level)


@pytest.mark.parametrize(
    ("task", "feature", "changes", "message"),
    [
        ("comparison", "number", {"sd": [2, 9]}, r"\[left, right\] pairs"),
        ("comparison", "number", {"sd": [[2, 9]], "swap": True}, "same SD"),
        ("comparison", "number", {"period": 10}, "give one of"),
        ("comparison", "orientation", {"levels": [-90, 90]}, "between -90 and 90"),
        ("ensemble", "size", {"means": [-5, 5]}, "log₂ ratios"),
        ("ensemble", "size", {"bounds": None, "range": [8, 40]}, "bounds = "),
        ("ensemble", "number", {"distribution": "gauss"}, "two-peaked"),
        ("ensemble", "number", {"sds": None}, "give 'sds'"),
    ],
)
def test_a_design_that_cannot_be_met_says_why(task, feature, changes, message):
    with pytest.raises(tob.InputError, match=message):
        design_of(task, feature, **changes)
