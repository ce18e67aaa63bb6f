import numpy as np
import pandas as pd
import pytest
from conftest import IMAGES
from PIL import Image
from scipy.io import loadmat
from skimage.data import brick

import texture_observer as tob
from texture_observer import limits
from texture_observer.statistics import Engine


@pytest.mark.parametrize("name", ["gray16", "rgb", "rgba-opaque", "palette", "exif-rotated"])
def test_one_picture_in_any_form_has_the_same_statistics(name):
    plain, other = (tob.measure_files([IMAGES / f"{n}.png"]).statistics for n in ("gray8", name))
    np.testing.assert_array_equal(plain.vector, other.vector)


def test_transparent_pixels_show_the_background():
    for background in 0, 0.5:
        image = tob.read_image(IMAGES / "transparent-disc.png", background)
        assert (image[0, 0], image[64, 64]) == (background, 1)


def test_blank_and_edge_are_finite():
    vector = tob.measure_files([IMAGES / "blank.png", IMAGES / "edge.png"]).statistics.vector
    assert np.isfinite(vector).all() and vector.shape[1] > 2400


def test_an_odd_size_is_cropped_and_says_so():
    measured = tob.measure_files([IMAGES / "odd-size.png"])
    assert measured.notes == ["cropped from 225×225 to its central 224×224"]
    part = np.asarray(Image.open(IMAGES / "odd-size.png"))[:224, :224]
    np.testing.assert_array_equal(measured.statistics.vector, tob.texture_statistics(part).vector)


def test_a_damaged_file_is_named_and_the_rest_are_kept():
    measured = tob.measure_files([IMAGES])
    assert len(measured.paths) == 10
    assert len(measured.errors) == 1 and "truncated.png" in measured.errors[0]


def test_an_oversized_image_is_refused(tmp_path):
    Image.new("1", (12000, 12000)).save(tmp_path / "huge.png")
    with pytest.raises(tob.InputError, match=r"huge\.png.*limit"):
        tob.measure_files([tmp_path / "huge.png"])


def test_every_output_format_holds_the_values(tmp_path):
    measured = tob.measure_files([IMAGES / "gray8.png", IMAGES / "edge.png"])
    for suffix in "npz", "mat", "csv":
        tob.write_statistics(measured, tmp_path / f"out.{suffix}")
    statistics = measured.statistics
    np.testing.assert_array_equal(np.load(tmp_path / "out.npz")["vector"], statistics.vector)
    assert np.load(tmp_path / "out.npz")["names"].tolist() == statistics.names
    np.testing.assert_array_equal(
        loadmat(tmp_path / "out.mat")["autoCorrMag"], statistics["autoCorrMag"]
    )
    np.testing.assert_allclose(
        pd.read_csv(tmp_path / "out.csv")[statistics.names], statistics.vector, 1e-8
    )


def test_the_cache_serves_repeats_but_no_changed_pixel_or_setting(tmp_path, monkeypatch):
    calls, measure = [], Engine.measure
    monkeypatch.setattr(Engine, "measure", lambda *a: calls.append(1) or measure(*a))
    path, pixels = tmp_path / "a.png", brick()[100:164, 7:71].copy()
    Image.fromarray(pixels).save(path)
    first = tob.measure_files([path]).statistics.vector
    np.testing.assert_array_equal(tob.measure_files([path]).statistics.vector, first)
    assert len(calls) == 1
    tob.measure_files([path], background=0.5)
    pixels[0, 0] += 1
    Image.fromarray(pixels).save(path)
    assert tob.measure_files([path]).statistics.vector[0, 0] > first[0, 0]
    assert len(calls) == 3


def test_a_file_too_large_to_read_does_not_cost_the_batch(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 20_000)
    measured = tob.measure_files([IMAGES / "rgb.png", IMAGES / "gray8.png"])
    assert measured.paths == [IMAGES / "gray8.png"] and "rgb.png" in measured.errors[0]
