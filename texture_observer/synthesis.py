"""An image with the same texture statistics as another, by plenoptic's model and optimizer."""

import io
import warnings
from contextlib import redirect_stderr
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from PIL import Image

from . import limits
from .errors import InputError, unknown
from .files import as_gray_levels
from .images import crop_to_multiple
from .progress import track
from .statistics import SUBSETS, Pyramid

LUMINANCE = ("pixel_statistics", "skew_reconstructed", "kurtosis_reconstructed")
MATCHED = {
    "lum": LUMINANCE,
    "cov": (*LUMINANCE, "std_reconstructed", "auto_correlation_reconstructed"),
}
LBFGS = {
    "lr": 1,
    "max_iter": 10,
    "max_eval": 10,
    "history_size": 100,
    "line_search_fn": "strong_wolfe",
}


@dataclass(frozen=True)
class Synthesis:
    image: np.ndarray
    """uint8, as it is saved."""
    errors: pd.DataFrame
    """Each `family`: whether it was `matched`, and its `error` over the starting noise's."""
    notes: list[str]


def synthesize(
    image: ArrayLike,
    scales: int = 4,
    orientations: int = 4,
    neighborhood: int = 9,
    subset: str = "full",
    *,
    steps: int = 60,
    size: int = 512,
    seed: int = 0,
    device: str = "cpu",
) -> Synthesis:
    """Synthesize from a gray image (H, W), reduced first if a side is longer than `size`.

    `subset` "cov" or "lum" matches only the families of plenoptic's that correspond to that set.
    """
    import plenoptic
    import torch

    from .statistics.devices import find_device, full_precision
    from .statistics.plenoptic_set import measure_with_plenoptic, plenoptic_model

    pyramid, where = Pyramid(scales, orientations, neighborhood), find_device(device)
    if subset not in SUBSETS:
        raise InputError(unknown("subset", subset, SUBSETS))
    if steps < 1 or size < 1 or seed < 0:
        raise InputError("steps and size must be at least 1, and the seed at least 0.")
    levels, notes = _prepare(np.asarray(image), size, pyramid)
    target = torch.tensor(levels, device=where)[None, None] / 255
    measure_with_plenoptic(255 * target[0], pyramid)  # refuses what the model can't describe
    model = plenoptic_model(*levels.shape, pyramid, where)
    families = list(model.convert_to_dict(model(target)))
    matched = MATCHED.get(subset, families)
    weights = {name: 0 for name in families if name not in matched}
    loss = plenoptic.loss.portilla_simoncelli_loss_factory(model, target, weights)
    noise = torch.rand(
        target.shape, dtype=target.dtype, generator=torch.Generator().manual_seed(seed)
    ).to(where)

    metamer = plenoptic.Metamer(target, model, loss)
    metamer.setup(noise, torch.optim.LBFGS, dict(LBFGS))
    for _ in track(range(steps), "Synthesizing", steps):
        # plenoptic would draw a progress bar of its own for each step.
        with (
            full_precision(),
            redirect_stderr(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
        ):
            try:
                metamer.synthesize(1)
            except ValueError as error:
                raise InputError("the synthesis diverged. Try another --seed.") from error
    if not metamer.metamer.isfinite().all():
        raise InputError("the synthesis diverged. Try another --seed.")
    saved = (255 * metamer.metamer.detach().clamp(0, 1)).round()
    errors = _distances(model, saved / 255, target) / _distances(model, noise, target)
    table = pd.DataFrame(
        {"family": families, "matched": np.isin(families, matched), "error": errors}
    )
    return Synthesis(saved[0, 0].byte().cpu().numpy(), table, notes)


def _prepare(pixels: np.ndarray, size: int, pyramid: Pyramid) -> tuple[np.ndarray, list[str]]:
    if pixels.ndim != 2 or not pixels.size:
        raise InputError(f"the image must be gray, with the shape (H, W), not {pixels.shape}.")
    picture, notes = Image.fromarray(as_gray_levels(pixels)), []
    picture.thumbnail((size, size), reducing_gap=None)
    if picture.size != pixels.shape[::-1]:
        notes.append(
            f"reduced from {pixels.shape[0]}×{pixels.shape[1]} to {picture.height}×{picture.width}"
        )
    levels, cropped = crop_to_multiple(np.asarray(picture).clip(0, 255), pyramid.multiple)
    limits.check(
        levels.size, limits.SYNTHESIS_PIXELS, "pixels to synthesize", "Use a smaller --size."
    )
    return levels, notes + ([cropped] if cropped else [])


def _distances(model: Any, image: Any, target: Any) -> np.ndarray:
    """The distance in each family. plenoptic's loss leaves out the minimum and the maximum."""
    differences = model.convert_to_dict(model(image) - model(target))
    differences["pixel_statistics"] = differences["pixel_statistics"][..., :4]
    return np.array([float(d.square().nansum().sqrt()) for d in differences.values()])
