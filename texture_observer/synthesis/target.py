"""The statistics to match, and what an error in each of them counts for."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import pad

from ..statistics import SUBSETS, Pyramid
from ..statistics.portilla_simoncelli import Families, measure

SHUFFLES = 7
FLOOR = 0.01
"""A scale that the original lacks is matched to this share of what a shuffle has there."""
Loss = Callable[[Families], Tensor]
"""Of each of several candidates, whose regions follow one another."""


class Target:
    """The statistics of some regions (n, H, W), all of which a synthesis must match together."""

    def __init__(self, regions: Tensor, pyramid: Pyramid, generator: torch.Generator) -> None:
        self.pyramid = pyramid
        self.wanted = measure(regions, pyramid, "full")
        shuffled = measure(_shuffled(regions, generator), pyramid, "full")
        units = {name: _norm(own - shuffled[name]) for name, own in self.wanted.items()}
        units["pixelStats"] = _norm(self.wanted["pixelStats"])
        units["pixelLPStats"] = self._usual_lowpass_error(regions)
        self._by_family = {
            name: _inverse(units[name]).expand_as(own) for name, own in self.wanted.items()
        }
        self._by_scale = {
            name: _inverse(size).expand_as(self.wanted[name]) / len(regions) ** 0.5
            for name, size in _sizes(self.wanted, shuffled).items()
        }

    def errors(self, found: Families) -> dict[str, float]:
        """Each family's root summed squares over a shuffle's, as `Synthesis` reports them."""
        return {
            name: float(_norm((own.detach() - self.wanted[name]) * self._by_family[name]))
            for name, own in found.items()
        }

    def loss(self, subset: str, family_weight: float, octaves: int = 0) -> Loss:
        """For regions that are so many octaves smaller, and so have only the coarser scales."""
        growth = 4**octaves  # of a value, from the finest scale to theirs
        parts = [self.wanted, self._by_scale, self._by_family]
        if octaves:
            factors = 1 / growth, growth, growth
            parts = [self._coarser(*own, octaves) for own in zip(parts, factors, strict=True)]
        wanted, by_scale, by_family = ({n: own[n] for n in SUBSETS[subset]} for own in parts)
        return _loss(wanted, by_scale, by_family, family_weight)

    def _usual_lowpass_error(self, regions: Tensor) -> Tensor:
        """One shuffle's skew and kurtosis rest on few values, and could halve a reported error."""
        generator = torch.Generator().manual_seed(0)
        each = (
            measure(_shuffled(regions, generator), self.pyramid, "lum") for _ in range(SHUFFLES)
        )
        errors = [_norm(own["pixelLPStats"] - self.wanted["pixelLPStats"]) for own in each]
        return torch.stack(errors).median()

    def _coarser(self, families: Families, factor: float, octaves: int) -> Families:
        """With values times a factor, and 0 for what smaller regions would have differently."""
        kept = {
            name: own[:, :, :, octaves:] * factor**2
            for name, own in families.items()
            if "Corr" in name
        }
        mean, bands = families["pixelStats"][:, :1], families["magMeans"][:, 1:]
        kept["pixelStats"] = pad(mean, (0, 5))
        kept["pixelLPStats"] = families["pixelLPStats"][:, octaves:]
        kept["magMeans"] = pad(bands[:, octaves * self.pyramid.orientations :] * factor, (1, 0))
        kept["varianceHPR"] = torch.zeros_like(mean)
        return kept


def _loss(wanted: Families, by_scale: Families, by_family: Families, family_weight: float) -> Loss:
    """The squared errors of every scale, and a soft maximum of those of the families."""
    center, scale_weights, family_weights = map(_flat, (wanted, by_scale, by_family))
    lengths = torch.tensor([own[0].numel() for own in wanted.values()])
    members = torch.eye(len(wanted)).repeat_interleave(lengths, dim=0).to(center)

    def loss(found: Families) -> Tensor:
        difference = (_flat(found).view(-1, *center.shape) - center).nan_to_num()
        families = (difference * family_weights).square().sum(1) @ members
        scales = (difference * scale_weights).square().sum((1, 2))
        return scales + family_weight * families.norm(dim=1)

    return loss


def _sizes(wanted: Families, shuffled: Families) -> Families:
    """The size of an error that counts as 1, so that every family and scale counts alike."""
    sizes = {}
    for name, own in wanted.items():
        if name.startswith("pixel"):
            continue
        square = _scale_squares(own) + FLOOR**2 * _scale_squares(shuffled[name])
        sizes[name] = ((square + square.mean(0)) / 2).sqrt()  # a faint region counts for less
    for name in "magMeans", "varianceHPR":  # whose every entry is a group of its own
        sizes[name] = 2 * sizes[name]
    for part in "Mag", "Real":  # near 0 where two scales are unrelated, and no easier to match
        cousins = sizes[f"cousin{part}Corr"]
        parents = torch.where(cousins[..., 1:] > 0, cousins[..., 1:] / 16, cousins[..., :-1])
        sizes[f"parent{part}Corr"] = (cousins[..., :-1] * parents).sqrt()

    _, variance, _, kurtosis, lowest, highest = wanted["pixelStats"].T
    variance, reach = (variance + variance.mean()) / 2, (highest - lowest).max().expand_as(lowest)
    sizes["pixelStats"] = torch.stack(
        [variance.sqrt(), variance, 2 * kurtosis.sqrt(), 2 * kurtosis, 2 * reach, 2 * reach], dim=1
    )
    kurtosis = wanted["pixelLPStats"][..., 1]  # whose root is the most that a skew can be
    sizes["pixelLPStats"] = 2 * torch.stack([kurtosis.sqrt(), kurtosis], dim=2)
    return {name: sizes[name] for name in wanted}


def _shuffled(regions: Tensor, generator: torch.Generator) -> Tensor:
    order = torch.randperm(regions[0].numel(), generator=generator).to(regions.device)
    return regions.flatten(1)[:, order].view_as(regions)


def _scale_squares(family: Tensor) -> Tensor:
    """Summed over the entries of each region and scale."""
    squares = family.nan_to_num().square()
    within = [axis for axis in (1, 2, 4) if axis < family.ndim]
    return squares if family.ndim == 2 else squares.sum(within, keepdim=True)


def _flat(families: Families) -> Tensor:
    return torch.cat([own.flatten(1) for own in families.values()], dim=1)


def _norm(values: Tensor) -> Tensor:
    return values.nan_to_num().norm()


def _inverse(size: Tensor) -> Tensor:
    """0 for what is 0 in every image."""
    return torch.where(size > 0, 1 / size, 0)
