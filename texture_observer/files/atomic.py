"""Writes that either finish or change nothing, and never replace an input."""

import os
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import InputError


@contextmanager
def staged_folder(
    folder: Path, inputs: Iterable[Path] = (), outdated: Iterable[Path] = ()
) -> Iterator[Path]:
    """Give an empty folder to write in. Its files move to `folder` only once all are complete.

    The `outdated` files, those of an earlier result, are then removed unless they were replaced.
    """
    protected = {_identity(path) for path in inputs} - {None}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".partial-", dir=folder) as name:
            stage = Path(name)
            yield stage
            files = [path for path in stage.rglob("*") if path.is_file()]
            moves = {folder / path.relative_to(stage): path for path in files}
            for target, source in moves.items():
                if _identity(target) in protected or target.is_dir():
                    raise InputError(
                        f"{target} is an input or a folder, and is not replaced. "
                        "Choose another --out."
                    )
                target.parent.mkdir(parents=True, exist_ok=True)
                with source.open("rb+") as file:
                    os.fsync(file.fileno())
            with _uninterrupted():
                for target, source in moves.items():
                    source.replace(target)
                for path in outdated:
                    if path not in moves and _identity(path) not in protected:
                        path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"can't write to {folder}: {error.strerror or error}. "
            "Free some space, or choose another --out."
        ) from error


@contextmanager
def staged_file(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Give a path to write to, which becomes `path` once complete."""
    with staged_folder(path.parent, inputs) as stage:
        yield stage / path.name


def _identity(path: Path) -> tuple[int, int] | None:
    """What stays the same through links and other spellings of a path."""
    if not path.exists():
        return None
    status = path.stat()
    return status.st_dev, status.st_ino


@contextmanager
def _uninterrupted() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handlers = {s: signal.signal(s, signal.SIG_IGN) for s in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
