"""Finding the response files in folders, and saying why any other file is not read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ..errors import InputError
from ..files import TABLE_SUFFIXES
from ..files.manifest import RESULT, STIMULI, Manifest

OURS = "written by this program"
HIDDEN = "hidden, or an editor's lock file"
OTHER_FORMAT = "not a format that is read"
AGAIN = "a link to what was already found"


@dataclass
class Search:
    """Every file that was met is either among `files` or, with a reason, among `not_read`."""

    skip: Sequence[str]
    """Patterns of the names or paths to leave out."""
    joined: Path | None
    """The table that trial ids refer to."""
    files: list[Path] = field(default_factory=list)
    not_read: dict[Path, str] = field(default_factory=dict)
    used_patterns: set[str] = field(default_factory=set)
    _met: dict[Path, Path] = field(default_factory=dict)

    def add(self, paths: Iterable[str | Path]) -> None:
        """Files that are named are read whatever they are."""
        for path in map(Path, paths):
            if not path.exists():
                raise InputError(f"{path}: No such file or directory. Check the path.")
            self._visit(path, "", skippable=not path.is_dir())

    def _visit(self, path: Path, reason: str, skippable: bool = True) -> None:
        if patterns := [own for own in self.skip if skippable and _matches(path, own)]:
            self.used_patterns.update(patterns)
            reason = f"skip={patterns[0]}"
        elif not reason and self.joined and path.samefile(self.joined):
            reason = "the table of trials"
        if reason:
            self.not_read[path] = reason
        elif (real := path.resolve()) in self._met:
            if self._met[real] != path:
                self.not_read[path] = AGAIN
        else:
            self._met[real] = path
            if path.is_dir():
                self._folder(path)
            else:
                self.files.append(path)

    def _folder(self, folder: Path) -> None:
        """Only the files that one of our own manifests lists are passed over for being ours."""
        ours = set()
        for name in RESULT, STIMULI:
            if manifest := Manifest.read(folder / name):
                ours |= {folder / name, *(folder / own for own in manifest.checksums)}
        self._walk(folder, ours)

    def _walk(self, folder: Path, ours: set[Path]) -> None:
        holding_ours = {path.parent for path in ours}
        for path in sorted(folder.iterdir()):
            if path in holding_ours and path.is_dir():
                self._walk(path, ours)
            else:
                self._visit(path, OURS if path in ours else _reason(path))


def _reason(path: Path) -> str:
    if path.name.startswith((".", "~$")) or path.name == "__MACOSX":
        return HIDDEN
    if not path.exists():
        return "a broken link"
    readable = path.is_file() and path.suffix.lower() in TABLE_SUFFIXES
    return "" if readable or path.is_dir() else OTHER_FORMAT


def _matches(path: Path, pattern: str) -> bool:
    """From the right, as `*.csv` and `pilot/*.csv` are meant, in any letter case."""
    pattern = pattern.replace("\\", "/").casefold()
    return bool(pattern) and PurePosixPath(path.as_posix().casefold()).match(pattern)
