"""A start for the search: a small image with the original's coarsest low-pass statistics.

From noise, separate items mostly end in a wrong layout, from which no small change leads away. So
several layouts of them are tried at a quarter of the size, where each costs a fiftieth as much.
"""

from itertools import islice

import torch
from torch import Tensor

from ..statistics import Pyramid
from ..statistics.portilla_simoncelli import measure
from .canvas import Canvas
from .descent import descend
from .scenes import Scene
from .target import Target

OCTAVES = 2
OF_ITEMS, OF_TEXTURE = (8, 200), (1, 60)
"""The candidates, and their most evaluations."""
TWO_TONED = 0.5
"""Items have at least this share of the variance that a black and white image of their mean has."""
NOISE = 0.2
"""In SDs of the original."""
GOOD_ENOUGH = 1e-2
"""A loss that items reach only in a right layout."""


def sketch(
    scene: Scene, target: Target, subset: str, most: int, generator: torch.Generator
) -> Tensor:
    """(1, channels, h, w), after at most so many evaluations."""
    full = target.pyramid
    octaves = min(OCTAVES, full.scales - 1)
    pyramid = Pyramid(full.scales - octaves, neighborhood=full.neighborhood)
    grain, subset = scene.grain(2**octaves), "lum" if subset == "lum" else "cov"
    canvas = Canvas(scene.original, scene.shape(grain), scene.stride(grain))
    look, loss = scene.look(grain, 2**octaves), target.coarse_loss(subset, octaves)

    def evaluate(variables: Tensor) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        candidates = canvas.images(variables)
        losses = loss(measure(look(candidates), pyramid, subset))
        return losses.sum(), (candidates.detach(), losses.detach())

    count, evaluations = OF_ITEMS if _has_items(scene.original) else OF_TEXTURE
    points = descend(evaluate, NOISE * canvas.noise(count, generator))
    for point in islice(points, min(evaluations, most)):
        candidates, losses = point.details
        if losses.min() < GOOD_ENOUGH:
            break
    return candidates[losses.argmin()][None]


def _has_items(image: Tensor) -> bool:
    variance, mean = torch.var_mean(image, (1, 2))
    most = (mean - image.amin((1, 2))) * (image.amax((1, 2)) - mean)
    return bool((variance > TWO_TONED * most).any())
