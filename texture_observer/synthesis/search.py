"""Finding an image with a scene's statistics: a sketch of its layout, and then the detail."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from ..errors import InputError
from ..progress import track
from ..statistics import FAMILIES, SUBSETS, Pyramid
from ..statistics.devices import full_precision, keep_freed_memory
from ..statistics.portilla_simoncelli import Families, measure
from .canvas import Canvas
from .descent import Point, descend
from .recipe import recipe_for
from .result import Synthesis
from .scenes import Scene
from .sketch import sketch
from .target import Target

EVALUATIONS_A_STEP = 10
NOISE = 0.3
"""What is added to a sketch, in SDs of the original, for detail to grow from."""
PATIENCE, LEAST_GAIN = 30, 0.1
"""An attempt has stalled if so many evaluations lower the loss by less than this share."""
ENOUGH = (1, 1, 2, 2, 2, 2)
"""For each attempt, the error that ends the search after it, in multiples of the tolerance."""
ROUNDING_MARGIN, LEAST_MARGIN = 0.8, 0.25
"""If rounding to 8 bits undoes a match, the aim is lowered by the first, as far as the second."""


class Found(NamedTuple):
    levels: np.ndarray
    """(H, W, channels), as they are saved."""
    errors: dict[str, float]
    evaluations: int = 0


@dataclass(frozen=True)
class Search:
    pyramid: Pyramid
    subset: str
    steps: int
    tolerance: float
    seed: int

    def __post_init__(self) -> None:
        self.pyramid.shapes(self.subset)
        if self.steps < 1 or self.seed < 0:
            raise InputError("steps must be at least 1, and the seed at least 0.")
        if not 0 < self.tolerance < 1:
            raise InputError(f"the tolerance must be between 0 and 1, not {self.tolerance}.")

    def synthesis(self, scenes: Sequence[Scene], notes: list[str]) -> Synthesis:
        """Of scenes side by side. A family's error is its largest in any of them."""
        keep_freed_memory()
        generator = torch.Generator().manual_seed(self.seed % 2**64)
        with torch.inference_mode(False), torch.no_grad(), full_precision():
            found = [self._find(scene, generator) for scene in scenes]
        errors = {name: max(own.errors[name] for own in found) for name in FAMILIES}
        converged = self._worst(errors) <= self.tolerance
        if not converged:
            notes = [*notes, self._shortfall(max(found, key=lambda own: self._worst(own.errors)))]
        matched = np.isin(FAMILIES, SUBSETS[self.subset])
        table = pd.DataFrame({"family": FAMILIES, "matched": matched, "error": errors.values()})
        image = np.hstack([own.levels for own in found])
        return Synthesis(image[..., 0] if image.shape[2] == 1 else image, table, notes, converged)

    def _find(self, scene: Scene, generator: torch.Generator) -> Found:
        """The best of a few attempts, which share the steps."""
        target = Target(scene.look(1)(scene.original[None]), self.pyramid, generator)
        if scene.is_uniform():  # and so the only image with its statistics
            return self._as_saved(scene, target, scene.original)
        attempts, used, most = list[Found](), 0, EVALUATIONS_A_STEP * self.steps
        for enough in ENOUGH:
            points = islice(self._descent(scene, target, generator), most - used)
            attempts.append(self._follow(track(points, "Synthesizing", most - used), scene, target))
            used += attempts[-1].evaluations
            best = min(attempts, key=lambda own: self._worst(own.errors))
            if used == most or self._worst(best.errors) <= enough * self.tolerance:
                break
        return best._replace(evaluations=used)

    def _descent(self, scene: Scene, target: Target, generator: torch.Generator) -> Iterator[Point]:
        grain, recipe = scene.grain(), recipe_for(scene.original)
        canvas = Canvas(scene.original, scene.shape(grain), scene.stride(grain))
        look, loss = scene.look(grain), target.loss(self.subset, recipe.family_weight)

        def evaluate(variables: Tensor) -> tuple[Tensor, tuple[Tensor, Families]]:
            candidates = scene.settled(canvas.images(variables))
            families = measure(look(candidates), self.pyramid, self.subset)
            return loss(families).sum(), (candidates.detach()[0], families)

        rough = sketch(
            scene, target, recipe, self.subset, EVALUATIONS_A_STEP * self.steps, generator
        )
        return descend(evaluate, canvas.variables(rough) + NOISE * canvas.noise(1, generator))

    def _follow(self, points: Iterator[Point], scene: Scene, target: Target) -> Found:
        """Until the image as it is saved is within the tolerance, or the descent stalls or ends."""
        losses, margin = list[float](), 1.0
        for point in points:
            candidate, families = point.details
            losses.append(point.loss)
            if len(losses) > PATIENCE and losses[-1] > (1 - LEAST_GAIN) * losses[-1 - PATIENCE]:
                break
            if self._worst(target.errors(families)) <= margin * self.tolerance:
                found = self._as_saved(scene, target, scene.pixels(candidate), len(losses))
                margin *= ROUNDING_MARGIN
                if self._worst(found.errors) <= self.tolerance or margin < LEAST_MARGIN:
                    return found
        return self._as_saved(scene, target, scene.pixels(candidate), len(losses))

    def _as_saved(
        self, scene: Scene, target: Target, pixels: Tensor, evaluations: int = 0
    ) -> Found:
        levels = scene.saved(pixels)
        regions = scene.look(1)(scene.loaded(levels)[None])
        return Found(levels, target.errors(measure(regions, self.pyramid, "full")), evaluations)

    def _worst(self, errors: dict[str, float]) -> float:
        return max(errors[name] for name in SUBSETS[self.subset])

    def _shortfall(self, found: Found) -> str:
        family = max(SUBSETS[self.subset], key=found.errors.__getitem__)
        why = "Every attempt stalled: try another seed."
        if found.evaluations == EVALUATIONS_A_STEP * self.steps:
            why = "The steps ran out: allow more."
        return (
            f"not converged: the error in {family} is {found.errors[family]:.2%}, and the "
            f"tolerance {100 * self.tolerance:g}%. {why}"
        )
