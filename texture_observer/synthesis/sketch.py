"""A start for the search: a small image with the original's coarsest statistics.

Those are the slowest to match, and at a quarter of the size an evaluation costs far less.
"""

from itertools import islice

import torch
from torch import Tensor

from ..statistics import SUBSETS, Pyramid
from ..statistics.portilla_simoncelli import measure
from .canvas import Canvas
from .descent import descend
from .recipe import Recipe
from .scenes import Scene
from .target import Target

OCTAVES = 2
NOISE = 0.2
"""In SDs of the original."""
GOOD_ENOUGH = 1e-2
"""A loss that ends the sketch. Items reach it only in a right layout."""


def sketch(
    scene: Scene, target: Target, recipe: Recipe, subset: str, most: int, generator: torch.Generator
) -> Tensor:
    """(1, channels, h, w), after at most so many evaluations."""
    full = target.pyramid
    octaves = min(OCTAVES, full.scales - 1)
    pyramid = Pyramid(full.scales - octaves, full.orientations, full.neighborhood)
    subset = min(subset, recipe.sketch_subset, key=lambda name: len(SUBSETS[name]))
    grain = scene.grain(2**octaves)
    canvas = Canvas(scene.original, scene.shape(grain), scene.stride(grain))
    look, loss = scene.look(grain, 2**octaves), target.loss(subset, recipe.family_weight, octaves)

    def evaluate(variables: Tensor) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        candidates = canvas.images(variables)
        losses = loss(measure(look(candidates), pyramid, subset))
        return losses.sum(), (candidates.detach(), losses.detach())

    points = descend(evaluate, NOISE * canvas.noise(recipe.sketches, generator))
    for point in islice(points, min(recipe.sketch_evaluations, most)):
        candidates, losses = point.details
        if losses.min() < GOOD_ENOUGH:
            break
    return candidates[losses.argmin()][None]
