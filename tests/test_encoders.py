import json
import shutil

import numpy as np
import pytest
import torch
from designs import TASKS, design_of

import texture_observer as tob
from texture_observer.features import NetworkEncoder, Pixels, TextureEncoder
from texture_observer.statistics import Engine, Pyramid
from texture_observer.tasks import task_of

SMALL_NETWORK = "microsoft/resnet-18"


class Ink(tob.ImageObserver):
    def encode(self, images):
        edges = abs(np.diff(images, axis=1)).mean(axis=(1, 2))
        return np.c_[images.mean(axis=(1, 2)), edges, images.mean(axis=(1, 2)) / (edges + 1e-6)]


def correlation(observer):
    """With the level, apart from any bias toward the more numerous side."""
    trials = tob.make_trials(observer.design)
    trials = trials[trials.count_ratio == 0]
    return np.corrcoef(trials.level, observer.respond(trials).decision_value)[0, 1]


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("feature", ["hue", "color"])
def test_only_the_color_statistics_can_judge_colors(feature, task):
    design = design_of(task, feature)
    assert correlation(tob.TextureObserver(design, "color")) > 0.6
    with pytest.raises(tob.NotApplicableError, match=r"hue.*texture-color"):
        tob.TextureObserver(design)


def test_the_color_set_is_the_full_set_of_each_opponent_channel():
    colors = np.random.default_rng(0).random((2, 64, 64, 3), np.float32)
    found = TextureEncoder(Pyramid(2, 4, 5), "color").measure(255 * colors, "cpu")
    r, g, b = np.moveaxis(colors, -1, 0)
    planes = 0.299 * r + 0.587 * g + 0.114 * b, (1 + r - g) / 2, (1 + b - (r + g) / 2) / 2
    expected = np.hstack([tob.texture_statistics(own, 2, 4, 5).entries for own in planes])
    np.testing.assert_allclose(found, expected, rtol=2e-3, atol=2e-3)


def test_gray_observers_share_the_color_pass_and_answer_as_they_do_alone(monkeypatch):
    design, measured, measure = design_of("probe", "shape"), [], Engine.measure
    alone = tob.run(design, ["texture-cov"])["predictions"]
    monkeypatch.setattr(Engine, "measure", lambda e, x: measured.append(len(x)) or measure(e, x))
    tob.run(design, ["texture-color"])
    color_alone, measured[:] = sum(measured), []
    both = tob.run(design, ["texture-cov", "texture-color"])["predictions"]
    assert sum(measured) == color_alone
    np.testing.assert_allclose(both.decision_value[:96], alone.decision_value, atol=1e-4)


@pytest.mark.parametrize("colors", [False, True])
def test_a_drawn_panel_is_seen_as_its_file_is(colors, tmp_path):
    design = design_of("ensemble", "hue", trials=2)
    tob.write_stimuli(design, tmp_path)
    ((drawn,), _), pixels = task_of(design).views(tob.make_trials(design))[0], Pixels(design, True)
    read = pixels.seen(drawn._replace(source=tmp_path / "images" / "00001.png"))
    np.testing.assert_allclose(
        Pixels(design, colors).seen(drawn),
        read if colors else read @ [[0.299], [0.587], [0.114]],
        atol=1e-3,
    )


@pytest.mark.parametrize("task", TASKS)
def test_a_function_of_images_becomes_an_observer(task):
    assert correlation(Ink(design_of(task, "size"))) > 0.6


def test_a_functions_features_of_files_are_cached_until_it_changes(small_stimuli, monkeypatch):
    calls, design = [], tob.load_design(small_stimuli / "displays.toml")
    measure = tob.features.FunctionEncoder.measure
    monkeypatch.setattr(
        tob.features.FunctionEncoder, "measure", lambda *a: calls.append(1) or measure(*a)
    )

    class Squared(Ink):
        def encode(self, images):
            return super().encode(images**2)

    first = tob.run(design, [Ink])["predictions"]
    calls.clear()
    assert tob.run(design, [Ink])["predictions"].equals(first) and not calls
    tob.run(design, [Squared])
    assert calls


def test_a_function_that_gives_no_row_for_each_image_is_told_so(small):
    class Flat(tob.ImageObserver):
        def encode(self, images):
            return images.mean(axis=0)

    with pytest.raises(tob.InputError, match="a row of finite numbers for each"):
        tob.run(small, [Flat])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return shutil.copytree(
        NetworkEncoder.of(SMALL_NETWORK, -1).folder, tmp_path_factory.mktemp("model") / "own"
    )


def test_the_last_layer_is_what_the_model_itself_pools(folder):
    from transformers import ResNetModel

    colors = np.random.default_rng(0).random((2, 224, 224, 3), np.float32)
    normalized = (colors - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    with torch.no_grad():
        images = torch.tensor(normalized, dtype=torch.float32).permute(0, 3, 1, 2)
        expected = ResNetModel.from_pretrained(folder)(images).pooler_output.flatten(1)
    for model in SMALL_NETWORK, str(folder):
        np.testing.assert_allclose(
            NetworkEncoder.of(model, -1).measure(255 * colors, "cpu"), expected, atol=1e-4
        )
    assert NetworkEncoder.of(str(folder), 1).measure(255 * colors, "cpu").shape == (2, 64)
    with pytest.raises(tob.InputError, match="from 0 to 4"):
        NetworkEncoder.of(str(folder), 5).measure(colors, "cpu")


def test_pickled_weights_a_models_own_code_and_missing_weights_are_refused(folder, tmp_path):
    pixels = np.zeros((1, 64, 64, 3), np.float32)
    own, config = (
        shutil.copytree(folder, tmp_path / "own"),
        json.loads((folder / "config.json").read_text()),
    )
    (own / "config.json").write_text(json.dumps(config | {"depths": [2, 2, 2, 3]}))
    with pytest.raises(tob.InputError, match="would be random"):
        NetworkEncoder.of(str(own), -1).measure(pixels, "cpu")

    (own / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    custom = {
        "model_type": "custom",
        "auto_map": {"AutoConfig": "custom.C", "AutoModel": "custom.M"},
    }
    (own / "config.json").write_text(json.dumps(config | custom))
    with pytest.raises(tob.InputError, match="built into transformers"):
        NetworkEncoder.of(str(own), -1).measure(pixels, "cpu")
    assert not (tmp_path / "ran").exists()

    (own / "model.safetensors").rename(own / "pytorch_model.bin")
    with pytest.raises(tob.InputError, match=r"no model\.safetensors"):
        NetworkEncoder.of(str(own), -1)
