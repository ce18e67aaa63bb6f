import numpy as np
import pandas as pd
import pytest
import torch
from conftest import IMAGES
from scipy.optimize import rosen
from skimage.data import gravel

import texture_observer as tob
from texture_observer.features import Pixels
from texture_observer.features.encoders import opponent_channels
from texture_observer.images import pool
from texture_observer.statistics import SUBSETS, Pyramid
from texture_observer.statistics.portilla_simoncelli import measure
from texture_observer.synthesis.descent import descend
from texture_observer.synthesis.target import Target
from texture_observer.tasks import task_of

QUICK = {"scales": 2, "neighborhood": 5}


def family_errors(original, made, **settings):
    """Measured apart from the search, of stacks of regions, against a shuffle of our own."""
    rng = np.random.default_rng(1)
    shuffled = rng.permuted(original.reshape(len(original), -1), axis=1).reshape(original.shape)
    a, b, c = (tob.texture_statistics(own, **settings) for own in (original, made, shuffled))
    return {
        name: np.sqrt(np.nansum((b[name] - a[name]) ** 2) / np.nansum((c[name] - a[name]) ** 2))
        for name in list(a)[1:]
    }


def test_a_synthesis_is_another_image_with_the_same_statistics():
    image = gravel()[:128, :128]
    made = tob.synthesize(image)
    assert made.converged and not made.notes and made.errors.error.max() <= 0.02
    assert abs(np.corrcoef(image.ravel(), made.image.ravel())[0, 1]) < 0.3
    assert max(family_errors(image[None], made.image[None]).values()) < 0.025
    ours = tob.texture_statistics(np.stack([image, made.image]))
    np.testing.assert_allclose(
        *ours["magMeans"], rtol=0.05
    )  # at every scale, not just the coarsest
    np.testing.assert_allclose(*ours["pixelStats"][:, :2], rtol=0.02)


def test_a_reported_error_does_not_depend_on_a_lucky_shuffle():
    original, other = torch.tensor(gravel()[:64, :32], dtype=torch.float32).view(2, 1, 32, 32)
    pyramid = Pyramid(2, 4, 5)
    targets = (Target(original, pyramid, torch.Generator().manual_seed(i)) for i in range(20))
    errors = [own.errors(measure(other, pyramid, "lum"))["pixelLPStats"] for own in targets]
    assert 0 < max(errors) < 1.1 * min(errors)


@pytest.mark.parametrize("subset", ["cov", "lum"])
def test_a_subset_matches_only_its_families(subset):
    made = tob.synthesize(gravel()[:64, :64], **QUICK, subset=subset)
    errors = made.errors.set_index("family")
    assert made.converged and tuple(errors.index[errors.matched]) == SUBSETS[subset]
    assert errors[errors.matched].error.max() <= 0.02 and errors[~errors.matched].error.max() > 0.1


def test_the_seed_decides_the_image_and_resizing_is_reported():
    a, b, c = (
        tob.synthesize(gravel()[:150, :200], **QUICK, steps=1, size=70, seed=s) for s in (1, 1, 2)
    )
    assert (a.image == b.image).all() and (a.image != c.image).any()
    assert a.image.shape == (48, 64)
    assert [note.split()[0] for note in a.notes] == ["reduced", "cropped", "not"]


def test_it_stops_at_the_tolerance_and_says_when_it_has_not_reached_it():
    image = gravel()[:64, :64]
    loose = tob.synthesize(image, **QUICK, tolerance=0.1)
    assert loose.converged and 0.03 < loose.errors.error.max() <= 0.1
    short = tob.synthesize(image, **QUICK, steps=1)
    assert not short.converged and "steps ran out" in short.notes[0]
    tight = tob.synthesize(image[:16, :16], **QUICK, tolerance=1e-6, steps=10_000)
    assert not tight.converged and "stalled" in tight.notes[0]


def test_a_blank_image_is_its_own_synthesis():
    made = tob.synthesize(np.full((32, 64), 77, np.uint8))
    assert made.converged and (made.image == 77).all() and not made.errors.error.any()


def test_the_synthesis_of_a_straight_edge_is_an_upright_stripe():
    image = (255 * tob.read_image(IMAGES / "edge.png")).astype(np.uint8)
    made = tob.synthesize(image, tolerance=0.05)
    assert max(family_errors(image[None], made.image[None]).values()) < 0.06
    assert made.image.mean(axis=0).var() > 0.9 * image.var()


@pytest.mark.parametrize(("side", "scales"), [(32, 4), (4, 1), (8, 2)])
def test_the_smallest_images_that_can_be_measured_can_be_synthesized(side, scales):
    image = gravel()[:side, :side]
    made = tob.synthesize(image, scales, subset="cov", tolerance=0.05)
    assert made.converged and made.image.shape == image.shape
    assert np.isfinite(tob.synthesize(image, scales, steps=2).errors.error).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tolerance": 2}, "between 0 and 1"),
        ({"steps": 0}, "at least 1"),
        ({"subset": "cv"}, "Did you mean 'cov'"),
        ({"size": 16}, "fewer --scales"),
    ],
)
def test_bad_settings_name_the_fix(options, message):
    with pytest.raises(tob.InputError, match=message):
        tob.synthesize(gravel(), **options)


def test_the_descent_finds_the_floor_of_rosenbrocks_valley():
    def valley(x):
        return (100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum(), x.detach()

    points = list(descend(valley, torch.tensor([-1.2, 1, -1.2, 1, 0.5], dtype=torch.float64)))
    losses = [point.loss for point in points]
    assert losses == sorted(losses, reverse=True) and min(losses[:81]) < 1e-8
    assert losses[10] == pytest.approx(rosen(points[10].details.numpy()))
    np.testing.assert_allclose(points[-1].details, 1, atol=1e-6)


def regions_of(design, pixels, colors=False):
    """Those of each side-by-side panel of a trial, by the observer's own pooling."""
    light, seen = design.display.light(np.atleast_3d(pixels)), Pixels(design, colors)
    fixations = task_of(design).fixations
    panels = np.hsplit(light.astype(np.float32), len(fixations))
    pooled = [
        np.stack(
            [
                pool(own[..., i], design.pooling, at, behind, 32)
                for i, behind in enumerate(seen.background)
            ],
            axis=-1,
        )
        for own, at in zip(panels, fixations, strict=True)
    ]
    planes = [opponent_channels(own) if colors else own for own in pooled]
    return [own.reshape(-1, *pooled[0].shape[1:3]).clip(0, 255) / 255 for own in planes]


SMALL_PANELS = {"pixels_per_unit": 0.25, "scales": 3, "neighborhood": 5}


@pytest.mark.parametrize(
    ("changes", "subset"),
    [
        ({"pooling.size": 64}, "full"),
        ({"pooling.size": 64, "display.gamma": 2.2, "background": 0.2}, "cov"),
        ({"pooling.size": 32, "pooling.kind": "grid"}, "cov"),
        ({"pooling.size": 32, "pooling.kind": "eccentric", "scaling": 0.8}, "cov"),
    ],
)
def test_all_regions_of_a_trial_are_matched_together(changes, subset):
    design = tob.load_design("cain2018", SMALL_PANELS | changes)
    original = tob.Renderer(design).trial(tob.make_trials(design), 499)[..., 0]
    made = tob.synthesize_trial(design, 500, subset, tolerance=0.04)
    assert made.image.shape == original.shape and abs(made.image - 1.0 * original).mean() > 5
    pairs = zip(regions_of(design, original), regions_of(design, made.image), strict=True)
    errors = pd.DataFrame(family_errors(*pair, scales=3, neighborhood=5) for pair in pairs).max()
    assert errors[list(SUBSETS[subset][1:])].max() < 0.05
    np.testing.assert_allclose(made.errors.error[1:], errors, rtol=0.3, atol=0.003)


def test_a_display_of_hues_is_matched_in_color():
    design = tob.load_design("hue", {"pooling.size": 64, "scales": 2, "neighborhood": 5})
    original = tob.Renderer(design).trial(tob.make_trials(design), 0)
    made = tob.synthesize_trial(design, 1, steps=15)
    assert made.image.shape == original.shape and "texture-color" in made.notes[0]
    (a,), (b,) = (regions_of(design, own, colors=True) for own in (original, made.image))
    assert max(family_errors(a, b, **QUICK).values()) < 0.1
    np.testing.assert_allclose(a.std((1, 2))[1:], b.std((1, 2))[1:], rtol=0.1)


def test_what_no_region_sees_and_what_a_blank_one_sees_is_background():
    changes = {"pooling.size": 16, "pooling.kind": "eccentric", "fovea": 0.2, "larger": 40, "sd": 4}
    design = tob.load_design("cain2018", SMALL_PANELS | changes)
    original = tob.Renderer(design).trial(tob.make_trials(design), 0)[..., 0]
    made = tob.synthesize_trial(design, 1, "lum", steps=2).image
    assert not made[95:105, 155:165].any() and made.any()
    a, b = (np.concatenate(regions_of(design, own)).any((1, 2)) for own in (original, made))
    assert not a.all() and (a == b).all()


def test_a_trial_of_ones_own_files_is_that_of_the_design_that_drew_them(small, small_stimuli):
    drawn, read = (
        tob.synthesize_trial(own, 30, "lum", steps=1)
        for own in (small, small_stimuli / "displays.toml")
    )
    np.testing.assert_array_equal(drawn.image, read.image)


@pytest.mark.parametrize(
    ("design", "trial", "subset", "message"),
    [
        ("cain2018", 0, None, "numbered 1 to 816"),
        ("cain2018", 1, "plenoptic", "unknown subset"),
        ("wyart", 1, None, "needs pixels"),
        ("hue", 1, "full", "can't see hue"),
    ],
)
def test_a_trial_that_cannot_be_synthesized_is_refused(design, trial, subset, message):
    with pytest.raises(tob.InputError, match=message):
        tob.synthesize_trial(design, trial, subset)
