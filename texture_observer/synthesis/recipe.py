"""How a search goes, which differs between separate items and a continuous texture."""

from typing import NamedTuple

import torch
from torch import Tensor

TWO_TONED = 0.5
"""Items have at least this share of the variance that a black and white image of their mean has."""


class Recipe(NamedTuple):
    sketches: int
    sketch_evaluations: int
    """The most that they take, all together."""
    sketch_subset: str
    """The most of the statistics that they are fitted to."""
    family_weight: float
    """Of the reported errors in the loss, beside each scale's error over its own size. The former
    are mostly those of the coarsest scale, and alone would leave fine detail wrong."""


OF_ITEMS = Recipe(8, 400, "cov", 100)
"""From noise, items mostly end in a wrong layout, from which no small change leads away."""
OF_TEXTURE = Recipe(1, 150, "full", 8)


def recipe_for(image: Tensor) -> Recipe:
    variance, mean = torch.var_mean(image, (1, 2))
    most = (mean - image.amin((1, 2))) * (image.amax((1, 2)) - mean)
    return OF_ITEMS if (variance > TWO_TONED * most).any() else OF_TEXTURE
