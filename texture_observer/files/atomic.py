"""Writes that either finish or change nothing, and never replace a user's own file."""

import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from .manifest import Manifest

PARTIAL = ".partial-"
REPORT = "report.html"


@contextmanager
def staged_file(path: Path) -> Iterator[Path]:
    """Give a path to write to, which becomes `path` once complete."""
    with _stage(path.parent) as stage:
        yield stage / path.name
        _flush(stage / path.name)
        (stage / path.name).replace(path)


def check_replaceable(
    path: Path, inputs: Iterable[Path], replace: bool, is_ours: Callable[[Path], bool]
) -> None:
    """Refuse to write over an input or a folder, or without `replace` over another's file."""
    if not os.path.lexists(path):
        return
    if path.is_dir() or _identity(path) in set(map(_identity, inputs)) - {None}:
        raise InputError(
            f"{path} is an input or a folder, and is not replaced. Choose another --out."
        )
    if not replace and not is_ours(path):
        raise InputError(
            f"{path} is not as this program wrote it, and would be replaced. Choose another --out, "
            "or add --replace."
        )


@dataclass(frozen=True)
class OutputFolder:
    """A folder in which one set of files, which a manifest lists, is replaced whole."""

    path: Path
    manifest: str
    inputs: list[Path]
    replace: bool

    def earlier(self) -> Manifest | None:
        return next(iter(self._manifests()), None)

    def check(self, names: Iterable[str]) -> None:
        """Refuse if files of these names can't be written."""
        present = [
            self.path / name
            for name in [self.manifest, *names]
            if os.path.lexists(self.path / name)
        ]
        ours, inputs = self._ours() if present else set(), set(map(_identity, self.inputs))
        for path in present:
            check_replaceable(
                path, [path] * (_identity(path) in inputs), self.replace, ours.__contains__
            )

    @contextmanager
    def staged(self, provenance: dict[str, Any]) -> Iterator[Path]:
        """Give an empty folder to write in, whose files take the place of the earlier ones."""
        with _stage(self.path) as stage:
            (new := stage / "new").mkdir()
            yield new
            names = [*Manifest.write(new / self.manifest, provenance).checksums, self.manifest]
            self.check(names)
            for name in names:
                _flush(new / name)
            inputs = set(map(_identity, self.inputs))
            old = {
                path.relative_to(self.path).as_posix()
                for path in self._ours()
                if _identity(path) not in inputs
            }
            old |= {name for name in names if os.path.lexists(self.path / name)}

            # All the old go before any new comes, and what makes a folder look like a result goes
            # first and comes last. So even a kill leaves no mixture, and no half that looks whole.
            def last(name: str) -> int:
                return {REPORT: 1, self.manifest: 2}.get(name, 0)

            moves = [
                (self.path / n, stage / "old" / n) for n in sorted(old, key=last, reverse=True)
            ]
            moves += [(new / n, self.path / n) for n in sorted(names, key=last)]
            interrupted = [own for own in self._interrupted() if own != stage]
            with _uninterrupted():
                _move_all(moves)
            for own in interrupted:
                shutil.rmtree(own, ignore_errors=True)

    def _interrupted(self) -> list[Path]:
        """The stages of writes that were killed while moving their files."""
        stages = self.path.glob(f"{PARTIAL}*")
        return [stage for stage in stages if (stage / "new" / self.manifest).exists()]

    def _manifests(self) -> list[Manifest]:
        folders = [
            self.path,
            *(stage / part for stage in self._interrupted() for part in ("old", "new")),
        ]
        return [own for folder in folders if (own := Manifest.read(folder / self.manifest))]

    def _ours(self) -> set[Path]:
        files = {path for manifest in self._manifests() for path in manifest.unchanged(self.path)}
        return files | (
            {self.path / self.manifest} if Manifest.read(self.path / self.manifest) else set()
        )


class StrandedError(InputError):
    """Files could be moved neither in nor back, so their stage must be kept."""


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """If one fails, as when a spreadsheet has the file open, those done are undone."""
    done: list[tuple[Path, Path]] = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
            done.append((source, target))
    except OSError as error:
        fault = f"can't replace {moves[len(done)][0].name}: {error.strerror or error}."
        try:
            for source, target in reversed(done):
                target.replace(source)
        except OSError:
            raise StrandedError(
                f"{fault} The earlier files are under {moves[0][1].parent}."
            ) from error
        raise InputError(
            f"{fault} Close any program that has it open. Nothing was changed."
        ) from error


@contextmanager
def _stage(folder: Path) -> Iterator[Path]:
    stage = None
    try:
        folder.mkdir(parents=True, exist_ok=True)
        stage = Path(tempfile.mkdtemp(prefix=PARTIAL, dir=folder))
        yield stage
    except StrandedError:
        stage = None
        raise
    except OSError as error:
        raise InputError(
            f"can't write to {folder}: {error.strerror or error}. "
            "Free some space, close any open file, or choose another --out."
        ) from error
    finally:
        if stage:
            shutil.rmtree(stage, ignore_errors=True)


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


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
