import shutil

import numpy as np
import pandas as pd
import pytest
from conftest import save
from PIL import Image

import texture_observer as tob
from texture_observer.experiments.displays import Examples
from texture_observer.statistics import Engine

UNTESTABLE = "can't be tested without the authors' data"


def test_cain_and_cain_from_pixels(tmp_path):
    result = tob.run("cain2018")
    shifts = result["shifts"].set_index("source")["shift"]
    assert shifts[["texture-full", "texture-cov"]].between(0.25, 0.375).all()
    assert 0.5 < shifts["texture-lum"] < 0.625 and shifts["true-mean"] == 0
    assert shifts["total-area"] == pytest.approx(0.528, abs=0.002)
    p = result["predictions"].pivot(index="trial", columns="observer", values="probability")
    training = tob.training_trials(result.design).table.trial
    assert len(p) == 768 and (p["texture-full"] == p["texture-cov"]).mean() >= 0.99
    assert not p.index.isin(training).any()
    assert list(result["claims"].verdict) == ["held"] * 8 + [UNTESTABLE] * 3
    html = tob.write_result(result, tmp_path).read_text()
    assert (
        "depends on choices" in html
        and "0.286 with an SEM of 0.020, is derived" in html
        and "256 × 256" in html
    )
    assert {path.suffix for path in (tmp_path / "figures").glob("curves.*")} == {".pdf", ".png"}


def test_claims_are_checked_only_on_an_unchanged_preset(small):
    result = tob.run(small, ["total-area"])
    assert "claims" not in result.tables and not result.notes
    mine = tob.LargestItemsObserver(tob.load_design("cain2018"))
    mine.name = "total-area"
    assert "claims" not in tob.run("cain2018", [mine]).tables


def test_figure_6_on_a_linear_design(tmp_path):
    result = tob.run("degardelle2011-color")
    summary = result["beta_summary"]
    np.testing.assert_allclose(summary.accuracy, [0.734, 0.862, 0.925], atol=0.005)
    assert (
        abs(summary.contrast_by_rank[0]) < 0.1 and summary.contrast_by_rank.is_monotonic_increasing
    )
    assert list(result["claims"].verdict) == ["held"] * 7 + [UNTESTABLE]
    tob.write_result(result, tmp_path)
    assert {"source", "by", "position", "weight"} <= set(pd.read_csv(tmp_path / "weights.csv"))


def test_a_claim_fails_when_an_observer_does_not_bear_it_out(monkeypatch):
    monkeypatch.setitem(tob.OBSERVERS, "true-mean", tob.TotalAreaObserver)
    assert list(tob.run("cain2018", ["true-mean"])["claims"].verdict) == ["failed"]


def test_on_orientation_the_claims_are_extensions_and_one_does_not_carry_over():
    verdicts = list(tob.run("li2017", ["efficient"])["claims"].verdict)
    assert verdicts == [
        "extension: doesn't carry over",
        *["extension: carries over"] * 6,
        UNTESTABLE,
    ]


def test_more_displays_narrow_an_interval_and_leave_the_predictions_as_they_were(small):
    few, many = (tob.run(small.replace({"displays": n}), ["largest-items"]) for n in (0, 4800))
    pd.testing.assert_frame_equal(few["predictions"], many["predictions"])
    wide, narrow = (result["shifts"].iloc[0] for result in (few, many))
    assert narrow.trials == 4800 and wide.low < narrow.low < narrow.high < wide.high


def test_only_the_efficient_profile_follows_a_bimodal_distribution(tmp_path):
    result = tob.run("bimodal")
    contrast = result["summary"].set_index("source").contrast_by_bin
    assert contrast["efficient"] < 0 < min(contrast["compressive"], contrast["robust-loss"])
    assert list(result["claims"].verdict) == ["held"] * 3
    assert "bimodal.pdf" in tob.write_result(result, tmp_path).read_text()


def test_orientation_from_pixels_and_a_flat_profile_for_the_true_mean():
    result = tob.run(
        tob.load_design("orientation", {"trials": 160, "pooling.size": 128}),
        ["texture-cov", "true-mean"],
    )
    assert result["summary"].accuracy[0] > 0.85
    flat = result["weights"].query("source == 'true-mean' and by == 'rank'").weight
    assert flat.min() > 0 and np.ptp(flat) < 1e-3 * flat.mean()


@pytest.mark.parametrize("kind", ["grid", "eccentric"])
def test_many_pooling_regions_do_the_task(small, kind, tmp_path):
    result = tob.run(small.replace({"pooling.kind": kind}), ["texture-cov"])
    assert result["shifts"].accuracy[0] > 0.8
    assert len(result.find(Examples)[0].displays[0].regions[0]) >= 4
    assert "pooling regions are outlined" in tob.write_result(result, tmp_path).read_text()


def test_pictures_train_on_some_people_and_test_on_others(tmp_path):
    rng = np.random.default_rng(0)
    for person in range(32):
        face = rng.integers(100, 120, (20, 16), np.uint8)
        Image.fromarray(face).save(tmp_path / f"{person}_neutral.png")
        face[14:17, 4:12] = 255
        Image.fromarray(face).save(tmp_path / f"{person}_Smiling.PNG")
    design = tob.load_design("faces", {"folder": tmp_path, "draws": 3, "pooling.size": 64})
    trials = tob.make_trials(design)
    training = trials.table.training.to_numpy()
    assert not set(trials.extra[training].ravel()) & set(trials.extra[~training].ravel())
    assert tob.run(design, ["texture-full"])["shifts"].accuracy[0] > 0.9


def test_written_stimuli_read_back_give_the_presets_result(small, small_stimuli):
    own, preset = (
        tob.run(small_stimuli / "displays.toml"),
        tob.run(small.replace({"training.sets": 1})),
    )
    np.testing.assert_allclose(own["shifts"]["shift"], preset["shifts"]["shift"], atol=1e-3)
    assert not own.notes


@pytest.fixture
def own(small_stimuli, tmp_path):
    """A user's folder: screenshots, and a table with only the columns that are needed."""
    folder = shutil.copytree(small_stimuli, tmp_path / "own")
    table = pd.read_csv(folder / "trials.csv")[["image", "stimulus_level", "training"]]
    save(table.assign(condition=np.resize(["a", "b"], len(table))), folder / "trials.csv")
    return folder


def test_files_are_measured_once_until_a_pixel_or_setting_changes(own, monkeypatch):
    measured, measure = [], Engine.measure
    monkeypatch.setattr(Engine, "measure", lambda e, x: measured.append(len(x)) or measure(e, x))

    def count(**changes):
        measured.clear()
        tob.run(tob.load_design(own / "displays.toml", {"scales": 3} | changes), ["texture-cov"])
        return sum(measured)

    assert [count(), count(), count(neighborhood=5), count(background=0.5)] == [112, 0, 112, 112]
    with Image.open(own / "images" / "00009.png") as image:
        image.putpixel((0, 0), 1)
        image.save(own / "images" / "00009.png")
    assert count() == 2


def test_a_tested_trial_that_repeats_a_training_trial_is_left_out(own, tmp_path):
    pixels = np.array(Image.open(own / "images" / "00001.png"))
    Image.fromarray(np.roll(pixels, 640, axis=1)).save(own / "images" / "00004.png")
    pixels[:, 640:] = np.array(Image.open(own / "images" / "00005.png"))[:, 640:]
    Image.fromarray(pixels).save(own / "images" / "00005.png")
    for _ in "measured", "cached":
        result = tob.run(own / "displays.toml", ["texture-lum"])
        assert set(result["predictions"].trial) & {4, 5} == {5} and result["shifts"].trials[0] == 47
        assert result["left_out"][["reason", "rows"]].to_numpy().tolist() == [
            ["repeats a training trial", 1]
        ]
    assert result.notes[0].startswith("1 tested trial had an image")
    assert tob.write_result(result, tmp_path / "out").exists()


def test_one_image_a_trial_against_a_boundary(tmp_path):
    rng, levels = np.random.default_rng(0), np.resize([-2, -1, 1, 2], 48)
    for i, level in enumerate(levels):
        Image.fromarray(
            rng.normal(128, 30 + 5 * level, (64, 64)).clip(0, 255).astype(np.uint8)
        ).save(tmp_path / f"{i}.png")
    save(
        pd.DataFrame(
            {
                "image": [f"{i}.png" for i in range(48)],
                "level": levels,
                "training": abs(levels) == 2,
            }
        ),
        tmp_path / "t.csv",
    )
    (tmp_path / "d.toml").write_text(
        'format = 1\nimages = {table = "t.csv", ensembles = 1}\npooling.size = 64'
    )
    result = tob.run(tmp_path / "d.toml", ["texture-lum"])
    assert result["shifts"].accuracy[0] == 1
    assert tob.write_result(result, tmp_path / "out").exists()
