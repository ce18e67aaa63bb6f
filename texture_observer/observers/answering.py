"""Several observers answering the same trials."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ..design import Trials
from ..features import Extractor
from ..parallel import job_count
from ..progress import track
from .base import Observer

R = TypeVar("R")


def prepare(observers: Sequence[Observer], device: str = "cpu", jobs: int | None = None) -> None:
    """Train those that learn. Their designs differ at most in the readout, so pixels are shared."""
    job_count(jobs)
    if observers:
        extractor = Extractor(observers[0].design, device, jobs)
        for observer in observers:
            observer.share(extractor)
        for observer in observers:
            observer.prepare()


def in_blocks(work: Callable[[Trials], R], trials: Trials, size: int) -> list[R]:
    """Do `work` on a block of trials at a time. Observers share the statistics of each block."""
    starts = range(0, len(trials), size)
    return list(track((work(trials[s : s + size]) for s in starts), "Answering", len(starts)))
