"""Progress bars, drawn only inside `show_progress`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from rich.console import Console
from rich.progress import track as rich_track

T = TypeVar("T")
_shown = ContextVar("progress", default=False)


@contextmanager
def show_progress(shown: bool = True) -> Iterator[None]:
    """Draw progress bars on standard error, if it is a terminal, for the work done inside.

    Parameters
    ----------
    shown : bool
        False hides them again, within an outer block.

    Returns
    -------
    A context manager.

    Examples
    --------
    >>> with tob.show_progress():
    ...     result = tob.run("cain2018", "true-mean")
    """
    token = _shown.set(shown)
    try:
        yield
    finally:
        _shown.reset(token)


def track(steps: Iterable[T], label: str, total: int) -> Iterator[T]:
    """Yield the steps under one bar. Loops inside them draw none of their own."""
    if not _shown.get() or total < 2 or not (console := Console(stderr=True)).is_terminal:
        yield from steps
        return
    bar = iter(rich_track(steps, label, total=total, console=console, transient=True))
    while True:
        with show_progress(False):
            try:
                step = next(bar)
            except StopIteration:
                return
        yield step
