"""Trials to texture features, measured once for all the observers that read them."""

import hashlib
import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from .. import limits
from ..design import Design, Trials
from ..errors import InputError
from ..files import read_bytes
from ..images import pool, pooling_regions
from ..images.pooling import DEFAULT_SIZES
from ..progress import track
from ..statistics import Engine, Pyramid
from ..statistics.layout import entry_groups
from ..tasks import Panel, task_of
from ..tasks.panels import CENTER
from .cache import StatisticsCache
from .pixels import Pixels

H = TypeVar("H", bound=Hashable)
NESTED_SUBSETS = ("lum", "cov", "full")
ROUND_OFF = 1e-5
BLOCK_VALUES = 20_000_000
DIGEST = 20
"""The bytes of a panel's identity, which is the SHA-1 of its regions."""


@dataclass(frozen=True)
class Features:
    statistics: np.ndarray
    """(views, regions, entries), for each distinct ensemble or probe. NaN if undefined."""
    index: np.ndarray
    """(trials, views): the rows of what is judged, and of what it is judged against."""
    families: np.ndarray
    """The family of each entry."""
    round_off: np.ndarray
    """(regions, entries): the size below which a value is only numerical noise."""
    labels: np.ndarray
    """As `Task.labels` gives. They are for training alone."""
    identities: list[frozenset[bytes]]
    """Equal for trials that show the same pixels, on whichever sides."""


class Extractor:
    """Measures panels, and keeps those of the latest trials for the next observer that asks."""

    def __init__(self, design: Design, device: str = "cpu", jobs: int | None = None) -> None:
        settings = design.texture
        pyramid = Pyramid(settings.scales, settings.orientations, settings.neighborhood)
        self.design, self._engine = design, Engine(pyramid, "lum", device, jobs)
        self._latest: dict[str, tuple[Trials, Features]] = {}
        self._training: dict[str, list[Features]] = {}
        self._shape: tuple[int, ...] | None = None

    def __getstate__(self) -> dict[str, Any]:
        """Measurements are not sent to other processes."""
        return vars(self) | {"_latest": {}, "_training": {}}

    def require(self, subset: str) -> None:
        """Declare a subset that will be asked for, so that one pass can serve them all."""
        if subset in NESTED_SUBSETS:
            widest = max(subset, self._engine.subset, key=NESTED_SUBSETS.index)
            self._engine = replace(self._engine, subset=widest)

    def features(self, trials: Trials, subset: str) -> Features:
        """Features that include those of `subset`."""
        engine = self._engine_for(subset)
        if self._latest.get(engine.subset, (None,))[0] is not trials:
            self._latest.pop(engine.subset, None)
            self._latest[engine.subset] = trials, self._extract(trials, engine)
        return self._latest[engine.subset][1]

    def training_sets(self, subset: str) -> list[Features]:
        """Those of each of the design's training sets."""
        engine = self._engine_for(subset)
        if engine.subset not in self._training:
            sets = task_of(self.design).training_sets()
            held = sum(map(len, sets)) * BLOCK_VALUES / self.block_size(subset)
            fix = "Use fewer regions, or fewer training.sets."
            limits.check(held, limits.FEATURE_VALUES, "features of training trials", fix)
            measured = (self._extract(trials, engine) for trials in sets)
            self._training[engine.subset] = list(track(measured, "Training", len(sets)))
        return self._training[engine.subset]

    def _engine_for(self, subset: str) -> Engine:
        self.require(subset)
        return self._engine if subset in NESTED_SUBSETS else replace(self._engine, subset=subset)

    def block_size(self, subset: str) -> int:
        """How many trials' features to hold at a time."""
        shape = self._shape or self.design.display.shape
        regions = len(pooling_regions(self.design.pooling, shape, CENTER))
        entries = sum(map(math.prod, self._engine_for(subset).shapes.values()))
        settings = self.design.task_settings
        frames = max(settings.counts) if settings.in_sequence else 1
        return max(1, BLOCK_VALUES // (regions * entries * frames))

    def _check_regions(self, shape: tuple[int, ...], fixation: float) -> None:
        pooling = self.design.pooling
        if pooling.size != "native":
            pixels = (
                len(pooling_regions(pooling, shape, fixation))
                * (pooling.size or DEFAULT_SIZES[pooling.kind]) ** 2
            )
            fix = "Use a smaller pooling.size, or fewer regions."
            limits.check(pixels, limits.REGION_PIXELS, "pixels in a panel's regions", fix)

    def _extract(self, trials: Trials, engine: Engine) -> Features:
        task = task_of(self.design)
        rows = task.views(trials)
        views = _numbered(view for row in rows for view in row)
        panels = _numbered(panel for view in views for panel in view)
        index = np.array([[views[view] for view in row] for row in rows])
        statistics, digests = self._measure(Pixels(self.design), list(panels), engine)
        if task.in_sequence:  # its features are the mean of its frames'
            frames = [[panels[panel] for panel in view] for view in views]
            statistics = np.array([statistics[own].mean(axis=0) for own in frames])
            digests = [b"".join(digests[i] for i in own) for own in frames]
        shapes = engine.shapes
        families = np.repeat(list(shapes), [math.prod(shape) for shape in shapes.values()])
        groups = np.concatenate([1000 * i + entry_groups(s) for i, s in enumerate(shapes.values())])
        largest = np.zeros(groups.max() + 1)
        np.fmax.at(largest, groups, np.maximum(statistics.max((0, 1)), -statistics.min((0, 1))))
        round_off = np.broadcast_to(ROUND_OFF * largest[groups], statistics.shape[1:])
        identities = [frozenset(digests[i] for i in row) for row in index[:, : task.ensembles]]
        return Features(statistics, index, families, round_off, task.labels(trials), identities)

    def _measure(
        self, panels: Pixels, wanted: list[Panel], engine: Engine
    ) -> tuple[np.ndarray, list[bytes]]:
        """(panels, regions, entries), and each panel's identity.

        Only one batch of pixels exists at a time in each thread.
        """
        pooling, multiple = self.design.pooling, engine.pyramid.multiple
        self._shape = shape = self._shape or panels.levels(wanted[0]).shape
        self._check_regions(shape, wanted[0].fixation)
        sample = pool(np.zeros(shape, np.float32), pooling, wanted[0].fixation, 0, multiple)
        engine.pyramid.check_size(*sample.shape[1:])
        size = len(wanted), len(sample), sum(map(math.prod, engine.shapes.values()))
        limits.check(math.prod(size), limits.FEATURE_VALUES, "feature values", "Use fewer regions.")
        statistics, digests = np.empty(size, np.float32), [b""] * len(wanted)
        settings = (
            engine.pyramid,
            engine.subset,
            pooling,
            panels.background,
            shape,
            self.design.display.gamma,
        )
        cache = StatisticsCache(*settings) if isinstance(wanted[0].source, Path) else None

        def regions(panel: Panel, data: bytes | None) -> np.ndarray:
            levels = panels.levels(panel, data)
            if levels.shape != shape:
                raise InputError(
                    f"{panel.source!s}: {levels.shape[0]}×{levels.shape[1]} pixels an ensemble, "
                    f"but others have {shape[0]}×{shape[1]}. Save all displays at one size."
                )
            return pool(levels, pooling, panel.fixation, panels.background, multiple)

        def measure_batch(batch: Sequence[int]) -> None:
            keys, images = [], []
            for panel in (wanted[i] for i in batch):
                data = read_bytes(panel.source) if isinstance(panel.source, Path) else None
                keys.append(cache.key(data, *panel[1:]) if cache and data else None)
                images.append(regions(panel, data))
            statistics[batch] = engine.measure(np.concatenate(images)).reshape(-1, *size[1:])
            for i, key, image in zip(batch, keys, images, strict=True):
                digests[i] = hashlib.sha1(image.data, usedforsecurity=False).digest()
                if cache and key:
                    cache.put(key, digests[i] + statistics[i].tobytes())

        missing = []
        for i, panel in enumerate(wanted):
            stored = None
            if cache and isinstance(panel.source, Path):
                stored = cache.get(cache.key(read_bytes(panel.source), *panel[1:]))
            if stored and len(stored) == DIGEST + statistics[i].nbytes:
                digests[i] = stored[:DIGEST]
                statistics[i] = np.frombuffer(stored[DIGEST:], np.float32).reshape(size[1:])
            else:
                missing.append(i)
        list(engine.map(measure_batch, engine.batches(missing, sample.size)))
        return statistics, digests


def _numbered(things: Iterable[H]) -> dict[H, int]:
    return {thing: i for i, thing in enumerate(dict.fromkeys(things))}
