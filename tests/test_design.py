import tomllib
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from designs import design_of
from hypothesis import given, settings
from hypothesis import strategies as st

import texture_observer as tob
from texture_observer.design import is_unchanged_preset, preset_names, preset_text

PRESETS = [name for name in preset_names() if name != "faces"]


def test_cain2018_is_the_papers_experiment():
    trials = tob.make_trials(tob.load_design("cain2018"))
    table = trials.table
    assert len(trials) == 816 and table.training.sum() == 48
    assert set(table.groupby(["left_n", "right_n", "level"]).size()) == {12}
    assert (table[table.training].eval("left_n == right_n and abs(level) == 1")).all()
    np.testing.assert_allclose(np.nanmean(trials.values, 2), table[["left_mean", "right_mean"]])
    np.testing.assert_allclose(np.nanstd(trials.values, 2, ddof=1), 24)
    assert np.nanmin(trials.values) >= 15 and np.nanmax(trials.values) <= 150
    six, twelve = (trials[trials.types()[name]] for name in ("6&12", "12&6"))
    six, twelve = (t[np.argsort(t.table.draw.to_numpy(), kind="stable")] for t in (six, twelve))
    np.testing.assert_array_equal(six.values, twelve.values[:, ::-1])
    np.testing.assert_array_equal(six.x, twelve.x[:, ::-1])


@pytest.mark.parametrize("name", PRESETS)
def test_trials_follow_the_seed_and_survive_a_saved_design(name, tmp_path):
    design = tob.load_design(name)
    (tmp_path / "copy.toml").write_text(design.to_toml())
    copy = tob.load_design(tmp_path / "copy.toml")
    np.testing.assert_array_equal(tob.make_trials(design).values, tob.make_trials(copy).values)
    reseeded = design.replace({"seed": 1})
    assert np.nanmax(abs(tob.make_trials(design).values - tob.make_trials(reseeded).values)) > 0
    assert is_unchanged_preset(reseeded) and not is_unchanged_preset(design.replace({"scales": 3}))


def test_training_trials_are_generated_apart_when_the_experiment_has_none():
    training = tob.training_trials(tob.load_design("killebrew"))
    assert len(training) == 48 and set(training.types()) == {"36&36", "44&44"}
    assert set(training.level) == {-1, 1} and training.level.sum() == 0


def test_quadrants_hold_equally_many_items():
    trials = tob.make_trials(tob.load_design("killebrew"))
    assert (
        ((trials.x < 14) & (trials.y > 14)).sum(2) * 4 == trials.table[["left_n", "right_n"]]
    ).all(axis=None)


def test_uneven_off_center_standardized_ensembles():
    changes = {"boundary": 0.25, "prior_above": 0.75, "means": [-0.03, 0.05, 0.1]}
    trials = tob.make_trials(tob.load_design("degardelle2011-shape", changes))
    assert np.mean(trials.level > 0) == 0.75
    np.testing.assert_allclose(trials.values.mean((1, 2)), 0.25 + trials.level)
    np.testing.assert_allclose(trials.values.std((1, 2), ddof=1), trials.table.sd)
    assert trials.values.min() >= 0


def test_bimodal_items_sit_at_the_modes():
    trials = tob.make_trials(tob.load_design("bimodal"))
    distance = abs(trials.values[:, 0] - trials.level[:, None])
    assert distance.mean() == pytest.approx(20, abs=0.2) and distance.std() == pytest.approx(
        7, abs=0.2
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"comparison.set_size": [[6, 6]]}, "unknown key 'set_size'. Did you mean 'set_sizes'"),
        ({"items.colour": 1}, "Did you mean 'color'"),
        ({"format": 2}, "reads format 1"),
        ({"bounds": [15, 200]}, "overlap"),
        ({"width": 560}, "leave the display"),
        ({"set_sizes": [[13, 6]]}, "don't fit"),
        ({"sd": 80}, "can't all lie"),
        ({"sd": 50}, "almost never"),
        ({"draws": 10**6}, "limit"),
        ({"width": 10**6}, "limit"),
        ({"sd": "wide"}, "comparison.sd"),
        ({"kind": "grid"}, "could be"),
    ],
)
def test_an_impossible_design_is_refused_with_the_reason(changes, message):
    with pytest.raises(tob.InputError, match=message):
        tob.make_trials(tob.load_design("cain2018", changes))


SCALARS = st.one_of(
    st.integers(-3, 40), st.floats(), st.booleans(), st.text(max_size=4), st.just(10**12)
)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3), max_leaves=5)


@settings(max_examples=600)
@given(
    st.sampled_from([name for name in PRESETS if name != "killebrew"]),
    st.data(),
    VALUES,
)
def test_any_value_for_any_key_gives_valid_trials_or_a_clear_error(name, data, value):
    tables = tomllib.loads(preset_text(name))
    keys = [f"{t}.{k}" for t, table in tables.items() if isinstance(table, dict) for k in table]
    with suppress(tob.InputError):
        design = tob.load_design(name, {data.draw(st.sampled_from(keys)): value})
        trials = tob.make_trials(design)
        assert np.isfinite(trials.level).all() and np.isfinite(trials.values[..., 0]).all()
        if design.layout:
            assert np.nanmin(trials.x) >= 0 and np.nanmax(trials.x) <= design.display.width


def test_trials_cannot_be_edited_in_place_nor_through_the_array_they_came_from():
    values = np.array([[10.0, 20], [30, 40]])
    trials = replace(tob.Trials.from_values(values, values), x=values[:, None].repeat(2, axis=1))
    values[:] = 0
    for own in trials, trials[:1], trials[[1]], trials.mirrored():
        assert own.values.min() >= 10
        for array in own.values, own.x, own.level, own.counts, own.training:
            with pytest.raises(ValueError, match="read-only"):
                array[0] = 1
    table = trials.table
    table.loc[0, "left_n"] = 99
    assert trials.counts[0, 0] == trials.table.left_n[0] == 2


@given(st.integers(0, 10**6), st.integers(1, 14))
def test_scattered_items_keep_apart_inside_and_off_the_center(seed, count):
    layout = {"kind": "scatter", "spacing": 3, "margin": 4, "clear": 10}
    design = design_of("ensemble", "size").replace(
        {"layout": layout, "count": count, "seed": seed, "width": 200}
    )
    trials = tob.make_trials(design)
    radius, point = trials.values[:, 0] / 2, trials.x[:, 0] + 1j * trials.y[:, 0]
    gaps = abs(point[:, None] - point[..., None]) - radius[:, None] - radius[..., None]
    assert (gaps[:, ~np.eye(count, dtype=bool)] >= 3).all()
    assert (abs(point - (100 + 64j)) - radius >= 10).all()
    assert (abs(point.real - 100) + radius <= 96).all() and (
        abs(point.imag - 64) + radius <= 60
    ).all()


def test_scatter_favors_no_side_and_no_item():
    design = design_of("ensemble", "size", trials=6000, count=5).replace(
        {"layout": {"kind": "scatter"}}
    )
    trials = tob.make_trials(design)
    np.testing.assert_allclose([trials.x.mean(axis=0), trials.y.mean(axis=0)], 64, atol=1.7)  # 4 SE


@pytest.mark.parametrize("count", [20, 60, 1000])
def test_a_scatter_that_cannot_be_packed_is_refused(count):
    with pytest.raises(tob.InputError, match=r"can't be scattered.*Use fewer"):
        design = design_of("ensemble", "size").replace(
            {"layout": {"kind": "scatter"}, "count": count}
        )
        tob.make_trials(design)
