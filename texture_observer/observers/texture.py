"""Cain & Cain's observer: a linear readout of texture statistics."""

import numpy as np

from ..design import Design
from ..errors import InputError, unknown
from ..features import Features, TextureEncoder
from ..features.encoders import NESTED
from ..statistics import FAMILIES, SUBSETS, Pyramid
from .image import ImageObserver


class TextureObserver(ImageObserver):
    """Cain & Cain (2018): a linear readout of texture statistics. It trains itself on first use.

    Parameters
    ----------
    design : Design
        With items to draw, or images of its own. It gives the pooling, pyramid and training.
    subset : {"full", "cov", "lum", "color", "plenoptic"}
        One of the paper's three sets, the full set of three color channels, or plenoptic's.

    Examples
    --------
    >>> design = tob.load_design("cain2018", {"pooling.size": 64, "training.sets": 1})
    >>> observer = tob.TextureObserver(design, "cov")
    >>> observer.predict(tob.Trials.from_values([[120] * 6], [[60] * 6]))
    array([1.])
    """

    def __init__(self, design: Design, subset: str = "full") -> None:
        if subset not in (subsets := [*NESTED, "plenoptic"]):
            raise InputError(unknown("subset", subset, subsets))
        self.subset = subset
        if type(self) is TextureObserver:
            self.name = f"texture-{subset}"
        super().__init__(design)

    def check_applies(self) -> None:
        super().check_applies()
        settings = self.design.texture
        for family, anything in (settings.only, "all"), (settings.without, "none"):
            if family not in (valid := [anything, *FAMILIES]):
                raise InputError(unknown("family", family, valid))
        self.families = [
            family
            for family in SUBSETS.get(self.subset, FAMILIES)
            if settings.only in ("all", family) and family != settings.without
        ]
        if self.subset == "plenoptic" and len(self.families) < len(FAMILIES):
            raise self.refuse("texture.only and texture.without name families that it doesn't have")
        if not self.families:
            raise self.refuse("texture.only and texture.without leave it no statistics")

    @property
    def colors(self) -> bool:  # type: ignore[override]
        """On a gray display its two other channels are blank, and needn't be measured."""
        return self.subset == "color" and self.task.has_color

    def make_encoder(self) -> TextureEncoder:
        own = self.design.texture
        subset = "full" if self.subset == "color" and not self.colors else self.subset
        return TextureEncoder(Pyramid(own.scales, own.orientations, own.neighborhood), subset)

    def readable(self, features: Features) -> np.ndarray:
        names = (
            np.char.rpartition(features.families, " ")[:, 2] if self.colors else features.families
        )
        return np.isin(names, self.families) | (self.subset == "plenoptic")

    def uses(self, key: str) -> bool:
        read = set(self.families)
        idle = {
            "texture.orientations": read <= {*SUBSETS["cov"], "varianceHPR"},
            "texture.neighborhood": not read & {"autoCorrReal", "autoCorrMag"},
            "texture.scales": read == {"pixelStats"},
            "texture.only": False,
            "texture.without": self.design.texture.without
            not in ("none", *SUBSETS.get(self.subset, FAMILIES)),
        }
        return not idle[key] if key in idle else super().uses(key)

    def encoding(self) -> str:
        own = self.design.texture
        words = (
            f"Portilla–Simoncelli statistics with {own.scales} scales, {own.orientations} "
            f"orientations and a neighborhood of {own.neighborhood}"
        )
        if (own.only, own.without) != ("all", "none"):
            words += f" (families read: {own.only}; left out: {own.without})"
        return words + ", of three opponent channels" * self.colors
