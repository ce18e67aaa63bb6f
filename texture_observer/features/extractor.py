"""Trials to features, measured once for all the observers that read them."""

import hashlib
import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from .. import limits
from ..design import Design, Trials
from ..design.schema import Pooling
from ..errors import InputError
from ..files import read_bytes
from ..images import pool, pooling_regions
from ..images.pooling import DEFAULT_SIZES
from ..progress import track
from ..statistics.engine import batches_for, check_device
from ..tasks import Panel, task_of
from ..tasks.panels import CENTER
from .cache import StatisticsCache
from .encoders import Encoder
from .pixels import Pixels

H = TypeVar("H", bound=Hashable)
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
        check_device(device)
        self.design, self.device, self.jobs = design, device, jobs
        self._widest: dict[str, Encoder] = {}
        self._latest: dict[str, tuple[Trials, Features]] = {}
        self._training: dict[str, list[Features]] = {}
        self._shape: tuple[int, ...] | None = None

    def __getstate__(self) -> dict[str, Any]:
        """Measurements are not sent to other processes."""
        return vars(self) | {"_latest": {}, "_training": {}}

    def require(self, encoder: Encoder) -> Encoder:
        """Declare an encoder that will be asked for. Gives the one whose pass serves its family."""
        self._widest[encoder.family] = encoder.covering(self._widest.get(encoder.family, encoder))
        return self._widest[encoder.family]

    def features(self, trials: Trials, encoder: Encoder) -> Features:
        """Features that begin with the encoder's."""
        key = repr(encoder := self.require(encoder))
        if self._latest.get(key, (None,))[0] is not trials:
            self._latest.pop(key, None)
            self._latest[key] = trials, self._extract(trials, encoder)
        return self._latest[key][1]

    def training_sets(self, encoder: Encoder) -> list[Features]:
        """Those of each of the design's training sets."""
        key = repr(encoder := self.require(encoder))
        if key not in self._training:
            sets = task_of(self.design).training_sets()
            held = 2 * sum(map(len, sets)) * self._values_a_panel(encoder)
            fix = "Use fewer regions, or fewer training.sets."
            limits.check(held, limits.FEATURE_VALUES, "features of training trials", fix)
            measured = (self._extract(trials, encoder) for trials in sets)
            self._training[key] = list(track(measured, "Training", len(sets)))
        return self._training[key]

    def block_size(self, encoder: Encoder) -> int:
        """How many trials' features to hold at a time."""
        settings = self.design.task_settings
        frames = max(settings.counts) if settings.in_sequence else 1
        return max(1, BLOCK_VALUES // (frames * self._values_a_panel(self.require(encoder))))

    def _values_a_panel(self, encoder: Encoder) -> int:
        shape = self._shape or self.design.display.shape
        return len(pooling_regions(self.design.pooling, shape, CENTER)) * encoder.usual_entries

    def _extract(self, trials: Trials, encoder: Encoder) -> Features:
        task = task_of(self.design)
        rows = task.views(trials)
        views = _numbered(view for row in rows for view in row)
        panels = _numbered(panel for view in views for panel in view)
        index = np.array([[views[view] for view in row] for row in rows])
        statistics, digests = self._measure(list(panels), encoder)
        if task.in_sequence:  # its features are the mean of its frames'
            frames = [[panels[panel] for panel in view] for view in views]
            statistics = np.array([statistics[own].mean(axis=0) for own in frames])
            digests = [b"".join(digests[i] for i in own) for own in frames]

        families, groups = encoder.kinds(statistics.shape[2])
        largest = np.zeros(groups.max() + 1)
        np.fmax.at(largest, groups, np.maximum(statistics.max((0, 1)), -statistics.min((0, 1))))
        round_off = np.broadcast_to(ROUND_OFF * largest[groups], statistics.shape[1:])
        identities = [frozenset(digests[i] for i in row) for row in index[:, : task.ensembles]]
        return Features(statistics, index, families, round_off, task.labels(trials), identities)

    def _measure(self, wanted: list[Panel], encoder: Encoder) -> tuple[np.ndarray, list[bytes]]:
        """(panels, regions, entries), and each panel's identity.

        Only one batch of pixels exists at a time in each thread.
        """
        pixels = Pixels(self.design, encoder.colors, encoder.sees_light)
        pooling = self.design.pooling.model_copy(
            update={"size": self.design.pooling.size or encoder.region_size}
        )
        self._shape = shape = self._shape or pixels.in_file(wanted[0]).shape[:2]
        count, area = _regions(pooling, shape, wanted[0].fixation)
        limits.check(
            len(wanted) * count * encoder.usual_entries,
            limits.FEATURE_VALUES,
            "feature values",
            "Use fewer regions.",
        )
        settings = encoder, pooling, pixels.background.tolist(), shape, self.design.display.gamma
        cache = StatisticsCache(*settings) if isinstance(wanted[0].source, Path) else None
        records: list[bytes | None] = [None] * len(wanted)  # each an identity, and then entries

        def regions(panel: Panel, data: bytes | None) -> np.ndarray:
            seen = pixels.seen(panel, data)
            if seen.shape[:2] != shape:
                raise InputError(
                    f"{panel.source!s}: {seen.shape[0]}×{seen.shape[1]} pixels an ensemble, "
                    f"but others have {shape[0]}×{shape[1]}. Save all displays at one size."
                )
            channels = zip(np.moveaxis(seen, -1, 0), pixels.background.tolist(), strict=True)
            return np.stack(
                [
                    pool(own, pooling, panel.fixation, behind, encoder.multiple)
                    for own, behind in channels
                ],
                axis=-1,
            )

        def measure_batch(batch: Sequence[int]) -> None:
            keys, images = [], []
            for panel in (wanted[i] for i in batch):
                data = read_bytes(panel.source) if isinstance(panel.source, Path) else None
                keys.append(cache.key(data, *panel[1:]) if cache and data else None)
                images.append(regions(panel, data))
            measured = np.split(encoder.measure(np.concatenate(images), self.device), len(batch))
            for i, key, image, entries in zip(batch, keys, images, measured, strict=True):
                records[i] = record = (
                    hashlib.sha1(image.data, usedforsecurity=False).digest() + entries.tobytes()
                )
                if cache and key:
                    cache.put(key, record)

        for i, panel in enumerate(wanted):
            if cache and isinstance(panel.source, Path):
                records[i] = cache.get(cache.key(read_bytes(panel.source), *panel[1:]))
        missing = [i for i, record in enumerate(records) if not record]
        batches = batches_for(self.device, missing, area * len(pixels.background))
        for some in batches[:1], batches[1:]:  # the first loads whatever the threads will share
            list(encoder.map(measure_batch, some, self.device, self.jobs))
        found = [record for record in records if record]
        statistics = np.array(
            [np.frombuffer(record, np.float32, offset=DIGEST) for record in found]
        )
        return statistics.reshape(len(wanted), count, -1), [record[:DIGEST] for record in found]


def _regions(pooling: Pooling, shape: tuple[int, ...], fixation: float) -> tuple[int, int]:
    """How many a panel has, and their pixels together."""
    if pooling.size == "native":
        return 1, math.prod(shape)
    count = len(pooling_regions(pooling, shape, fixation))
    area = count * (pooling.size or DEFAULT_SIZES[pooling.kind]) ** 2
    fix = "Use a smaller pooling.size, or fewer regions."
    limits.check(area, limits.REGION_PIXELS, "pixels in a panel's regions", fix)
    return count, area


def _numbered(things: Iterable[H]) -> dict[H, int]:
    return {thing: i for i, thing in enumerate(dict.fromkeys(things))}
