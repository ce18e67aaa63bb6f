"""The parallel map: over threads, or through joblib over local processes or a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

import joblib
from threadpoolctl import ThreadpoolController

from .errors import InputError
from .progress import track

T = TypeVar("T")
R = TypeVar("R")
S = TypeVar("S")
_on_cluster = ContextVar("cluster", default=False)


def _same(task: Any) -> Any:
    return task


def job_count(jobs: int | None) -> int:
    """The number of workers: every core unless told."""
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be at least 1, not {jobs}. Leave it out to use every core.")
    return jobs or int(joblib.cpu_count())


def map_threads(
    work: Callable[[T], R], tasks: Sequence[T], jobs: int | None, label: str
) -> Iterator[R]:
    """Results in order, for work that releases the GIL."""
    workers = max(1, min(job_count(jobs), len(tasks)))
    with ThreadPoolExecutor(workers) as pool:  # joblib's threads wait 10 ms between polls
        try:
            yield from track((pool.map if workers > 1 else map)(work, tasks), label, len(tasks))
        finally:
            pool.shutdown(cancel_futures=True)


def map_processes(
    work: Callable[[T], R],
    tasks: Sequence[S],
    jobs: int | None,
    label: str,
    prepare: Callable[[S], T] = _same,
    in_order: bool = True,
) -> Iterator[R]:
    """Results, from local processes or, inside `use_scheduler`, from the cluster.

    `prepare` makes what is sent of each task when its turn comes, so that few are held at once.
    """
    workers = -1 if _on_cluster.get() else max(1, min(job_count(jobs), len(tasks)))
    pool = joblib.Parallel(
        workers,
        # On a cluster's worker, joblib would send even these to the cluster, and wait forever.
        backend="threading" if workers == 1 else None,
        return_as="generator" if in_order else "generator_unordered",
        max_nbytes=None,
    )
    results = pool(joblib.delayed(_on_one_thread)(work, prepare(task)) for task in tasks)
    return track(results, label, len(tasks))


@contextmanager
def use_scheduler(address: str | None) -> Iterator[None]:
    """Send the sweeps, fits and power runs done inside to a Dask cluster (the `dask` extra).

    Parameters
    ----------
    address : str or None
        The scheduler's, such as "tcp://127.0.0.1:8786". None keeps the work on this machine.

    Returns
    -------
    A context manager.

    Examples
    --------
    >>> with tob.use_scheduler(None):
    ...     result = tob.sweep("cain2018", {"seed": [1, 2]}, "total-area", jobs=1)
    """
    if address is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'a scheduler needs Dask. In the project folder, run: pip install ".[dask]"'
        ) from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address}. Start one with 'dask scheduler', and give "
            "the address that it prints."
        ) from error
    token = _on_cluster.set(True)
    try:
        with client, joblib.parallel_config(backend="dask", wait_for_workers_timeout=600):
            yield
    finally:
        _on_cluster.reset(token)


def _on_one_thread(work: Callable[[T], R], task: T) -> R:
    """BLAS rounds differently on several threads, and results must not depend on the job count."""
    with _libraries().limit(limits=1, user_api="blas"):
        return work(task)


_libraries = cache(ThreadpoolController)
