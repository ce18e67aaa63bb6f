"""plenoptic's version of the statistics: fewer, and normalized to correlations."""

from functools import cache, lru_cache
from typing import Any

import plenoptic
import torch
from torch import Tensor

from ..errors import InputError
from .layout import Pyramid, Shapes


def smallest_side(pyramid: Pyramid) -> int:
    """The coarsest grid must hold the whole neighborhood."""
    return -(-max(pyramid.neighborhood, 4) // 2) * pyramid.multiple


@lru_cache(maxsize=4)
def _model(height: int, width: int, pyramid: Pyramid, device: torch.device) -> Any:
    pyramid.check_size(height, width)
    if min(height, width) < smallest_side(pyramid):
        raise InputError(
            f"plenoptic's model needs {smallest_side(pyramid)} pixels a side at these settings, "
            f"not {height}×{width}. Use fewer --scales or a smaller --neighborhood."
        )
    settings = pyramid.scales, pyramid.orientations, pyramid.neighborhood
    return plenoptic.models.PortillaSimoncelli((height, width), *settings).to(device)


@torch.no_grad()
def measure_with_plenoptic(levels: Tensor, pyramid: Pyramid) -> Tensor:
    model = _model(*levels.shape[1:], pyramid, levels.device)
    values = torch.cat([model(part[:, None] / 255)[:, 0] for part in levels.split(4)])
    if not values.isfinite().all():
        raise InputError(
            "plenoptic's statistics are undefined for a blank image or region, and for one that "
            "has only straight edges of one orientation. They divide by a variance of 0."
        )
    return values


@cache
def family_shapes(pyramid: Pyramid) -> Shapes:
    side = smallest_side(pyramid)
    model = _model(side, side, pyramid, torch.device("cpu"))
    families = model.convert_to_dict(torch.ones_like(model(torch.zeros(1, 1, side, side))))
    return {name: (int(entries.nansum()),) for name, entries in families.items()}
