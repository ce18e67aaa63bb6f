import numpy as np
import pytest
from conftest import IMAGES
from skimage.data import gravel

import texture_observer as tob

QUICK = {"scales": 2, "neighborhood": 5}


def test_a_synthesis_is_another_image_with_the_same_statistics():
    image = gravel()[:64, :64]
    made = tob.synthesize(image, **QUICK, steps=25)
    assert made.errors.error.max() < 0.05
    assert abs(np.corrcoef(image.ravel(), made.image.ravel())[0, 1]) < 0.3
    ours = tob.texture_statistics(np.stack([image, made.image]), **QUICK)
    np.testing.assert_allclose(*ours["magMeans"][:, :-1], rtol=0.1)


def test_a_subset_matches_only_its_families():
    errors = tob.synthesize(gravel()[:64, :64], **QUICK, subset="lum", steps=10).errors
    assert errors.matched.sum() == 3
    assert errors[errors.matched].error.max() < 0.05 < errors[~errors.matched].error.min()


def test_the_seed_decides_the_image_and_resizing_is_reported():
    a, b, c = (
        tob.synthesize(gravel()[:150, :200], **QUICK, steps=1, size=70, seed=s) for s in (1, 1, 2)
    )
    assert (a.image == b.image).all() and (a.image != c.image).any()
    assert a.image.shape == (48, 64) and len(a.notes) == 2


@pytest.mark.parametrize("name", ["blank", "edge"])
def test_what_the_model_cannot_describe_is_refused(name):
    with pytest.raises(tob.InputError, match="undefined"):
        tob.synthesize(tob.read_image(IMAGES / f"{name}.png"), **QUICK, steps=1)
