import json

import numpy as np
import pytest
import torch
from conftest import DATA
from hypothesis import given
from hypothesis import strategies as st
from literal_statistics import literal_statistics
from PIL import Image
from skimage.data import gravel

import texture_observer as tob
from texture_observer.statistics import Pyramid, grid, portilla_simoncelli

REFERENCES = DATA / "reference" / "texture"
GPU = pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))


def assert_matches(statistics, expected, tolerance=1e-4):
    """Each scale against its own largest value: the finest can be 1e-7 of the coarsest."""
    assert list(statistics) == list(expected)
    for family, values in expected.items():
        ours = statistics[family][0]
        theirs = np.array(values, float).reshape(ours.shape)
        assert (np.isnan(ours) == np.isnan(theirs)).all(), family
        axes = (0, 1) if ours.ndim > 2 else (1,) if ours.ndim == 2 else ()
        error, size = np.nanmax(abs(ours - theirs), axes), np.nanmax(abs(theirs), axes)
        assert (error <= tolerance * size).all(), family


@pytest.mark.parametrize("device", ["cpu", GPU])
@pytest.mark.parametrize("name", ["brick", "small", "gravel", "circles6"])
def test_matches_the_matlab_reference(name, device):
    reference = json.loads((REFERENCES / f"{name}.json").read_text())
    expected = reference.pop("statistics")
    image = np.asarray(Image.open(REFERENCES / f"{name}.png"))
    assert_matches(tob.texture_statistics(image, **reference, device=device), expected)


@pytest.mark.parametrize(
    ("shape", "settings"),
    [
        ((96, 160), (3, 3, 7)),
        ((64, 32), (2, 6, 5)),
        ((24, 44), (1, 5, 3)),
        ((128, 256), (5, 4, 11)),
        ((512, 480), (4, 4, 3)),
    ],
)
def test_other_settings_and_shapes_follow_the_definition(shape, settings):
    image = gravel()[: shape[0], : shape[1]]
    assert_matches(
        tob.texture_statistics(image, *settings), literal_statistics(image.astype(float), *settings)
    )


def test_subsets_are_the_first_columns_of_the_full_set():
    images = gravel().reshape(4, 256, 256)
    full = tob.texture_statistics(images)
    assert full.vector.shape == (4, 2456)
    for subset, count in ("cov", 421), ("lum", 16):
        part = tob.texture_statistics(images, subset=subset)
        assert part.names == full.names[:count]
        np.testing.assert_array_equal(part.vector, full.vector[:, :count])


def test_an_image_measures_the_same_alone_in_a_batch_and_on_any_number_of_jobs():
    images = np.random.default_rng(0).integers(0, 256, (70, 128, 128), np.uint8)
    batch = tob.texture_statistics(images, jobs=2).vector
    np.testing.assert_array_equal(batch, tob.texture_statistics(images, jobs=1).vector)
    alone = tob.texture_statistics(images[37]).vector[0]
    np.testing.assert_array_equal(alone[:16], batch[37, :16])
    np.testing.assert_allclose(alone, batch[37], rtol=1e-5, atol=1e-3)


def test_undefined_lags_are_nan_in_families_and_absent_from_the_vector():
    statistics = tob.texture_statistics(gravel()[:64, :64])
    assert np.isnan(statistics["autoCorrReal"][0, 0, 0, 4])
    assert np.isfinite(statistics.vector).all()
    assert len(statistics.names) == statistics.vector.shape[1] < 2456


@given(st.floats(0, 1))
def test_a_uniform_image_has_no_covariance_or_skew(level):
    statistics = tob.texture_statistics(np.full((32, 96), level))
    assert statistics["pixelStats"][0, 1:4].tolist() == [0, 0, 3]
    assert (statistics["pixelLPStats"] == [0, 3]).all()
    assert not statistics.vector[:, 16:].any()


@given(st.integers(0, 3), st.integers(0, 3))
def test_circular_shifts_by_the_coarsest_step_change_nothing(dy, dx):
    image = gravel()[:32, :32]
    shifted = tob.texture_statistics(np.roll(image, (4 * dy, 4 * dx), (0, 1)), 2, 4, 5)
    assert_matches(shifted, {k: v[0] for k, v in tob.texture_statistics(image, 2, 4, 5).items()})


def test_dtypes_follow_scikit_image():
    image = gravel()[:64, :64]
    expected = {k: v[0] for k, v in tob.texture_statistics(image).items()}
    for other in image / 255, image.astype(np.uint16) * 257:
        assert_matches(tob.texture_statistics(other), expected)


@pytest.mark.parametrize(
    ("images", "options", "message"),
    [
        (np.full((64, 64), 200.0), {}, "divide them by 255"),
        (np.full((64, 64), np.nan), {}, "finite"),
        (np.zeros((64, 64), int), {}, "astype"),
        (np.zeros((64, 64, 3)), {}, "gray"),
        (np.zeros((64, 50)), {}, "multiples of 32"),
        (np.zeros((64, 64)), {"neighborhood": 4}, "odd"),
        (np.zeros((64, 64)), {"subset": "cv"}, "Did you mean 'cov'"),
        (np.zeros((64, 64)), {"device": "cuda:99"}, "isn't there"),
    ],
)
def test_bad_input_names_the_fix(images, options, message):
    with pytest.raises(tob.InputError, match=message):
        tob.texture_statistics(images, **options)


def test_a_programs_own_low_precision_setting_costs_no_accuracy_and_is_restored():
    image = gravel()[:256, :256]
    exact = tob.texture_statistics(image).vector
    torch.set_float32_matmul_precision("medium")
    try:
        np.testing.assert_array_equal(tob.texture_statistics(image).vector, exact)
        assert torch.get_float32_matmul_precision() == "medium"
    finally:
        torch.set_float32_matmul_precision("highest")


def test_every_tensor_stays_on_the_images_device(monkeypatch):
    """torch's meta device has no values, but refuses to mix with the CPU, as a GPU does."""
    monkeypatch.setitem(grid.PIECE_VALUES, "meta", 2**24)
    families = portilla_simoncelli.measure(torch.empty(3, 64, 96, device="meta"), Pyramid(), "full")
    assert {family.device.type for family in families.values()} == {"meta"}


@pytest.fixture
def small_pieces(monkeypatch):
    """Small images are then cut into strips, and their filters not kept, as large ones' are."""
    monkeypatch.setitem(grid.PIECE_VALUES, "cpu", 2**10)
    monkeypatch.setattr(grid, "KEPT_PIXELS", 2**9)
    grid.grid_for.cache_clear()
    yield
    grid.grid_for.cache_clear()


@pytest.mark.parametrize(
    ("shape", "settings"), [((256, 96), (3, 4, 9)), ((72, 200), (2, 5, 7)), ((52, 12), (1, 3, 3))]
)
def test_an_image_in_strips_follows_the_definition(small_pieces, shape, settings):
    image = gravel()[: shape[0], : shape[1]]
    expected = literal_statistics(image.astype(float), *settings)
    assert_matches(tob.texture_statistics(image, *settings), expected)
    assert (
        grid.grid_for(*shape, Pyramid(*settings), torch.float32, torch.device("cpu")).strip_rows
        < shape[0]
    )


def check_gradients(shape, settings, subset, device="cpu"):
    """Against central differences in float64, for every entry, along random directions."""
    generator = torch.Generator().manual_seed(0)
    images = (0.1 + 0.8 * torch.rand(shape, dtype=torch.float64, generator=generator)).to(device)

    def vector(x):
        return tob.texture_statistics(x, *settings, subset).vector

    sizes = vector(images).abs().amax(0).clamp(min=1e-3)  # so that no entry hides under another
    assert torch.autograd.gradcheck(
        lambda x: vector(x) / sizes,
        images.requires_grad_(),
        eps=1e-7,
        atol=1e-6,
        rtol=1e-5,
        fast_mode=True,
    )


@pytest.mark.parametrize("device", ["cpu", GPU])
@pytest.mark.parametrize(
    ("shape", "settings", "subset"),
    [
        ((32, 64), (4, 4, 9), "full"),
        ((3, 24, 16), (2, 3, 5), "full"),
        ((2, 256, 8), (2, 6, 3), "full"),
        ((2, 32, 32), (3, 4, 7), "cov"),
        ((32, 32), (3, 4, 7), "lum"),
    ],
)
def test_gradients_agree_with_differences(shape, settings, subset, device):
    check_gradients(shape, settings, subset, device)


def test_gradients_agree_with_differences_in_strips_and_turns(small_pieces):
    check_gradients((2, 48, 40), (2, 4, 5), "full")


def test_the_whole_jacobian_agrees_with_differences():
    image = torch.tensor(gravel()[:8, :8] / 300 + np.arange(64).reshape(8, 8) / 1e3)
    weights = 1 / tob.texture_statistics(image, 2, 3, 3).vector.abs().clamp(min=1e-3)

    def families(x):
        scaled = tob.texture_statistics(x, 2, 3, 3).vector * weights
        return torch.stack([part.sum() for part in scaled[0].tensor_split(40)])

    assert torch.autograd.gradcheck(families, image.requires_grad_(), eps=1e-7, rtol=1e-4)


@pytest.mark.parametrize("device", ["cpu", GPU])
def test_a_tensor_gives_the_arrays_values_on_its_own_device(device):
    images = gravel().reshape(16, 128, 128)
    expected = tob.texture_statistics(images)
    floats = torch.tensor(images / np.float32(255), device=device, requires_grad=True)
    for tensor in torch.tensor(images, device=device), floats:
        measured = tob.texture_statistics(tensor)
        assert measured.vector.device == tensor.device and measured.names == expected.names
        assert measured.vector.requires_grad == tensor.requires_grad
        assert_matches(
            {name: own.detach().cpu().numpy() for name, own in measured.items()},
            {name: own[0] for name, own in expected.items()},
        )
    assert (floats.detach().cpu().numpy() == images / np.float32(255)).all()
    with torch.no_grad():
        assert not tob.texture_statistics(floats.repeat(5, 1, 1), jobs=2).vector.requires_grad
    with pytest.raises(tob.InputError, match="divide them by 255"):
        tob.texture_statistics(255 * floats)


@pytest.mark.parametrize("edge", [0, 16])
def test_a_blank_image_and_a_straight_edge_have_finite_gradients(edge):
    tob.texture_statistics(np.zeros((32, 32)), 2)  # which leaves filters behind, made without them
    image = torch.zeros(32, 32).index_fill(1, torch.arange(edge), 1).requires_grad_()
    tob.texture_statistics(image, 2).vector.sum().backward()
    assert image.grad.isfinite().all() and image.grad.any()
