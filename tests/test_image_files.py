import numpy as np
import pandas as pd
import pytest
import tifffile
from conftest import IMAGES
from PIL import Image, ImageOps
from scipy.io import loadmat
from skimage.data import brick

import texture_observer as tob
from texture_observer import limits
from texture_observer.features import cache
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


TIFFS = IMAGES.parent / "tiffs"
PICTURE = brick()[:40, :56]
OPAQUE = np.full_like(PICTURE, 255)


@pytest.mark.parametrize("name", ["white-is-zero16", "planar16", "float64"])
def test_awkward_tiffs_are_one_picture(name):
    mean, variance = tob.measure_files([TIFFS / f"{name}.tif"]).statistics["pixelStats"][0, :2]
    assert (mean, variance) == (pytest.approx(93.0, abs=0.05), pytest.approx(1553, abs=0.5))


@pytest.mark.parametrize(
    ("pixels", "options"),
    [
        (PICTURE, {"compression": "lzw"}),
        (PICTURE * np.uint16(257), {"byteorder": ">", "tile": (16, 16), "bigtiff": True}),
        (np.rint(PICTURE * (4095 / 255)).astype(np.uint16), {"bitspersample": 12}),
        (255 - PICTURE, {"photometric": "miniswhite"}),
        (np.dstack([PICTURE] * 3) * np.uint16(257), {"photometric": "rgb"}),
        (
            np.dstack([PICTURE, OPAQUE]),
            {"extrasamples": ["unassalpha"], "photometric": "minisblack"},
        ),
        (
            np.stack([PICTURE / 255] * 3).astype(np.float32),
            {"photometric": "rgb", "planarconfig": "separate"},
        ),
        (
            255 - PICTURE,
            {
                "photometric": "palette",
                "colormap": np.tile(np.arange(65535, -1, -257, dtype="u2"), (3, 1)),
            },
        ),
        (np.dstack([0 * PICTURE] * 3 + [255 - PICTURE]), {"photometric": "separated"}),
    ],
)
def test_a_tiff_reads_as_it_looks(tmp_path, pixels, options):
    tifffile.imwrite(tmp_path / "a.tif", pixels, **options)
    np.testing.assert_allclose(255 * tob.read_image(tmp_path / "a.tif"), PICTURE, atol=0.04)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_tiff_is_turned_upright_as_a_png_is(tmp_path, orientation):
    tifffile.imwrite(tmp_path / "a.tif", PICTURE, extratags=[(274, "H", 1, orientation)])
    image = Image.fromarray(PICTURE)
    image.getexif()[274] = orientation
    np.testing.assert_allclose(
        255 * tob.read_image(tmp_path / "a.tif"), ImageOps.exif_transpose(image), atol=1e-4
    )


@pytest.mark.parametrize(
    ("pixels", "message"),
    [
        (tifffile.imread(TIFFS / "int32.tif"), "int32 have no known range"),
        (PICTURE.astype(np.int16), "int16 have no known range"),
        (PICTURE.astype(np.float32), "from 0 to 1"),
        (np.stack([PICTURE] * 2), "several frames"),
    ],
)
def test_a_tiff_of_unknown_meaning_is_refused_with_the_cause(tmp_path, pixels, message):
    tifffile.imwrite(tmp_path / "a.tif", pixels, photometric="minisblack")
    with pytest.raises(tob.InputError, match=f"a.tif: .*{message}"):
        tob.read_image(tmp_path / "a.tif")


def test_a_tiff_that_is_cut_short_is_called_damaged(tmp_path):
    (tmp_path / "a.tif").write_bytes((TIFFS / "float64.tif").read_bytes()[:5000])
    with pytest.raises(tob.InputError, match="damaged"):
        tob.read_image(tmp_path / "a.tif")


@pytest.mark.parametrize("fault", ["flipped", "emptied", "a folder", "a file for the folder"])
def test_an_unusable_cache_only_costs_time(tmp_path, monkeypatch, fault):
    monkeypatch.setenv("TEXTURE_OBSERVER_CACHE", str(tmp_path / "cache"))
    right = tob.measure_files([IMAGES / "gray8.png"]).statistics.vector
    (entry,) = tmp_path.glob("cache/*/*")
    stored = entry.read_bytes()
    entry.unlink()
    if fault == "a folder":
        entry.mkdir()
    elif fault == "a file for the folder":
        entry.parent.rmdir()
        entry.parent.write_text("")
    else:
        entry.write_bytes(
            stored[:99] + bytes([stored[99] ^ 1]) + stored[100:] if fault == "flipped" else b""
        )
    np.testing.assert_array_equal(
        tob.measure_files([IMAGES / "gray8.png"]).statistics.vector, right
    )


def test_the_cache_stays_near_its_size(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTURE_OBSERVER_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "MOST_BYTES", 256 * 2000)
    store = cache.StatisticsCache()
    for i in range(1, 65):
        store.put(f"ab{i:02x}", bytes(100))
    assert 10 < len(list(tmp_path.glob("ab/*"))) < 16
