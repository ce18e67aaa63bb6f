import ast
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from designs import design_of
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from skimage.color import rgb2lab

import texture_observer as tob
from texture_observer.design.schema import Pooling
from texture_observer.features import Pixels
from texture_observer.images import lenses, pool, pooling_regions
from texture_observer.tasks import task_of


def draw(preset, rows, **changes):
    return tob.Renderer(tob.load_design(preset, changes)).draw(np.array(rows, float)) / 255


@given(st.floats(3, 150), st.floats(200, 201), st.floats(300, 301))
def test_a_disc_has_its_area_at_any_subpixel_size_and_position(diameter, x, y):
    area = draw("cain2018", [[diameter, x, y, 0]]).sum()
    assert area == pytest.approx(np.pi * diameter**2 / 4, rel=0.005)


def test_a_ring_and_an_ellipse_have_their_areas():
    assert draw("cain2018", [[100, 200, 300, 0]], outline=5).sum() == pytest.approx(
        np.pi * (50**2 - 45**2), rel=0.005
    )
    ink = 1 - draw("killebrew", [[2, 9, 9, 0.2]], outline=0, background=1)
    assert ink.sum() == pytest.approx(np.pi * 30 * 15, rel=0.005)


def test_a_mirrored_trial_is_the_mirror_image():
    design = tob.load_design("sengupta2024")
    trials, renderer = tob.make_trials(design), tob.Renderer(design)
    mirrored = replace(
        trials, values=trials.values[:, ::-1], x=750 - trials.x[:, ::-1], y=trials.y[:, ::-1]
    )
    for i in 0, 200, 431:
        np.testing.assert_array_equal(
            renderer.trial(mirrored, i), renderer.trial(trials, i)[:, ::-1]
        )


@pytest.mark.parametrize("degrees", [0, 20, -35])
def test_a_grating_leans_clockwise_by_its_value(degrees):
    dy, dx = np.gradient(draw("li2017", [[degrees, 5, 5, 0.3]])[210:270, 210:270, 0])
    angle = np.degrees(np.arctan2(2 * (dx * dy).sum(), (dx**2 - dy**2).sum())) / 2
    assert angle == pytest.approx(degrees, abs=0.5)


@pytest.mark.parametrize("shape", [0, 0.3, 1])
def test_superellipses_have_equal_area_and_their_color(shape):
    pixels = draw("degardelle2011-shape", [[shape, 4.01, 4.5, 1]], background=0)
    assert pixels.sum() == pytest.approx(np.pi * 36**2, rel=0.005)
    np.testing.assert_allclose(pixels[216, 192], [0.75, 0, 0.25], atol=0.003)


def test_noise_discs_keep_the_mean_luminance():
    pixels = draw("cain2018", [[150, 200, 300, 0.4]], fill="noise", background=0.5)[
        260:340, 160:240
    ]
    assert pixels.mean() == pytest.approx(0.5, abs=0.015) and pixels.std() > 0.25


def test_stimuli_are_full_size_with_a_table_that_psychopy_can_load(small_stimuli):
    table = pd.read_csv(small_stimuli / "trials.csv")
    assert all(name.isidentifier() for name in table) and table.notna().all(axis=None)
    pixels = np.asarray(Image.open(small_stimuli / table.image[5]))
    assert pixels.shape == (800, 1280)
    diameters = np.array(ast.literal_eval(table.right_items[5]))
    assert pixels[:, 640:].sum() / 255 == pytest.approx(np.pi * (diameters**2).sum() / 4, rel=1e-3)


def test_a_hemifield_is_scaled_to_fit_and_padded():
    (region,) = pool(np.full((800, 640), 200, np.float32), Pooling(), 0.5, 10, 32)
    assert region.shape == (256, 256)
    assert np.isclose(region, 200).sum() == 205 * 256 and (region[:, :25] == 10).all()


def test_eccentric_regions_grow_with_eccentricity_and_mirror_across_fixation():
    left, right = (pooling_regions(Pooling(kind="eccentric"), (800, 640), at) for at in (1, 0))
    assert [r.width for r in right] == pytest.approx(
        [0.5 * np.hypot(r.x, r.y - 400) for r in right]
    )
    assert [640 - r.x for r in left] == pytest.approx([r.x for r in right])


def test_grid_windows_share_an_item_without_losing_any():
    levels = draw("cain2018", [[100, 300, 420, 0]])[..., 0].astype(np.float32)
    regions = pool(levels, Pooling(kind="grid"), 0.5, 0, 32)
    assert regions.shape == (4, 128, 128) and (regions.sum((1, 2)) > 0).all()
    assert regions.sum() * (480 / 102) * (600 / 128) == pytest.approx(levels.sum(), rel=0.01)


@pytest.mark.parametrize("preset", ["cain2018", "killebrew", "li2017", "degardelle2011-color"])
def test_a_table_avoids_builders_names_and_gives_the_same_displays_back(preset, tmp_path):
    task = task_of(tob.load_design(preset))
    trials = task.trials()[::20]
    table = task.columns.write(trials)
    assert not set(table) & {"level", "x", "y", "t", "items", "buttons", "filename", "win"}
    table.assign(choice=task.columns.answers[0]).to_csv(tmp_path / "a.csv")
    read = tob.read_responses(tmp_path / "a.csv").trials
    for name in "values", "x", "y", "extra":
        np.testing.assert_allclose(getattr(read, name), getattr(trials, name), atol=1e-6)


@pytest.mark.parametrize(("gamma", "gray"), [(2.2, 186), ("sRGB", 188)])
def test_gamma_is_applied_to_the_files_and_observers_see_the_light(small, gamma, gray):
    plain = small.replace({"background": 0.5, "color": 0.1})
    corrected, trials = plain.replace({"gamma": gamma}), tob.make_trials(plain)[:1]
    assert tob.Renderer(corrected).trial(trials, 0)[0, 0] == gray
    panel = task_of(plain).views(trials)[0][0][0]
    # The background and then each edge is rounded in both, at up to 1.5 of light for a level.
    np.testing.assert_allclose(Pixels(corrected).seen(panel), Pixels(plain).seen(panel), atol=2.5)


def test_files_read_back_with_their_gamma_give_the_same_answers(small, tmp_path):
    design = small.replace({"gamma": 2.2, "background": 0.2, "sets": 1})
    own = tob.write_stimuli(design, tmp_path).with_name("displays.toml")
    drawn, read = (tob.run(d, ["texture-lum"])["predictions"] for d in (design, own))
    np.testing.assert_allclose(read.decision_value, drawn.decision_value, atol=1e-4)


def test_each_frame_of_a_sequence_has_its_own_column_and_shows_one_item(tmp_path):
    design = design_of("ensemble", "size", sequence=True, trials=12).replace(
        {"layout": {"kind": "center"}}
    )
    table = pd.read_csv(tob.write_stimuli(design, tmp_path))
    assert (table.filter(like="frame_").count(axis=1) == table.set_size).all()
    for name, size in zip(table.frame_3, table.item_3, strict=True):
        light = design.display.light(np.asarray(Image.open(tmp_path / name), float)) / 255
        area = (light - light[0, 0]).sum() / (1 - light[0, 0])
        assert area == pytest.approx(np.pi * size**2 / 4, rel=0.01)


def test_two_sequences_run_side_by_side_or_in_turn(tmp_path):
    design = design_of("comparison", "size", sequence=True, draws=1, set_sizes=[[2, 3]])
    table = pd.read_csv(tob.write_stimuli(design, tmp_path / "a"))
    left, right = np.hsplit(np.asarray(Image.open(tmp_path / "a" / table.frame_3[0])), 2)
    assert np.ptp(left) == 0 < np.ptp(right)
    table = pd.read_csv(
        tob.write_stimuli(design.replace({"sides": "first-second"}), tmp_path / "b")
    )
    assert list(table.filter(like="frame")) == [f"first_frame_{i}" for i in "12"] + [
        f"second_frame_{i}" for i in "123"
    ]


def test_plain_numbers_get_a_table_and_no_images(tmp_path):
    table = pd.read_csv(tob.write_stimuli(design_of("ensemble", "number"), tmp_path))
    assert len(table) == 96 and "item_6" in table and not list(tmp_path.rglob("*.png"))


def test_a_gabor_follows_its_equation():
    items = {"kind": "gabor", "size": 2, "wavelength": 0.5, "contrast": 0.8, "sigma": 0.25}
    drawn = draw("li2017", [[30, 6, 6, 0.25]], items=items)[..., 0]
    y, x = (np.indices(drawn.shape) + 0.5) / 48 - 6
    across = x * np.cos(np.radians(30)) + y * np.sin(np.radians(30))
    wave = np.cos(2 * np.pi * (across / 0.5 + 0.25)) * np.exp(-(x**2 + y**2) / (2 * 0.25**2))
    np.testing.assert_allclose(drawn, 0.5 + 0.4 * wave, atol=1.01 / 255)
    with pytest.raises(tob.InputError, match="gray background"):
        tob.load_design("li2017", {"items": items, "background": 0})


@given(st.floats(-360, 720))
def test_a_hue_is_on_its_circle_in_cielab(hue):
    pixel = tob.Renderer(design_of("ensemble", "hue")).draw(np.array([[hue, 64, 64, 0]]))[64, 64]
    wanted = 70, 35 * np.cos(np.radians(hue)), 35 * np.sin(np.radians(hue))
    np.testing.assert_allclose(rgb2lab(pixel), wanted, atol=0.6)  # 8-bit steps


def test_hues_need_a_gamma_and_a_circle_that_the_monitor_can_show():
    design = design_of("ensemble", "hue")
    with pytest.raises(tob.InputError, match=r"need display\.gamma"):
        design.replace({"gamma": "unset"})
    with pytest.raises(tob.InputError, match=r"out of the monitor's gamut.* up to (\d+)") as error:
        design.replace({"chroma": 60})
    most = int(str(error.value).split()[-1][:-1])
    design.replace({"chroma": most})
    with pytest.raises(tob.InputError, match="gamut"):
        design.replace({"chroma": most + 1})


@given(st.floats(0, 1), st.floats(0, 1))
def test_a_squircle_keeps_its_area_and_its_luminance(shape, color):
    items = {"kind": "squircle", "area": 800}
    design = design_of("ensemble", "shape").replace({"items": items, "background": 0})
    light = design.display.light(tob.Renderer(design).draw(np.array([[shape, 64, 64, color]])))
    luminance = light @ [0.30, 0.59, 0.11] / 255
    assert luminance[64, 64] == pytest.approx(0.09, rel=0.015)
    assert luminance.sum() / luminance[64, 64] == pytest.approx(800, rel=0.01)
    if shape < 0.02 or shape > 0.9:  # only a square, with upright sides, fills this corner
        assert (luminance[76, 76] > 0.08) == (shape < 0.02)


@pytest.mark.parametrize(("shape", "size"), [((800, 640), 256), ((90, 203), 64), ((50, 50), 128)])
def test_a_hemifield_is_resampled_as_pillow_does_it(shape, size):
    levels = np.random.default_rng(0).uniform(0, 255, shape).astype(np.float32)
    (region,) = pool(levels, Pooling(size=size), 0.5, 7, 32)
    height, width = (round(side * size / max(shape)) for side in shape)
    expected = np.full((size, size), 7.0)
    top, left = (size - height) // 2, (size - width) // 2
    expected[top : top + height, left : left + width] = Image.fromarray(levels).resize(
        (width, height), Image.Resampling.BILINEAR
    )
    np.testing.assert_allclose(region, expected, atol=1e-3)


@pytest.mark.parametrize(
    "settings", [{}, {"kind": "grid"}, {"kind": "eccentric"}, {"size": "native"}]
)
def test_lenses_pool_a_grainy_tensor_as_its_pixels_are_pooled(settings):
    coarse = np.random.default_rng(0).uniform(0, 255, (34, 27))
    pixels = coarse.repeat(3, 0).repeat(3, 1)[:100, :80]
    pooling = Pooling(**settings)
    own = [lens.converted(torch.tensor) for lens in lenses(pooling, (100, 80), 0, 32, grain=3)]
    regions = torch.stack([lens(torch.tensor(coarse - 9)) + 9 for lens in own])
    np.testing.assert_allclose(regions, pool(pixels, pooling, 0, 9, 32), atol=1e-4)


def test_a_uniform_panel_stays_uniform():
    assert np.ptp(pool(np.full((333, 333), 201.3, np.float32), Pooling(), 0.5, 10, 32)) == 0
