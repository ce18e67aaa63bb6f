"""Manifests: which of a folder's files this program wrote."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Self

RESULT, STIMULI = "result.json", "stimuli.json"
FORMAT = 1
SAME_TIME = 60
"""In seconds. Without checksums, a file that is this much newer than its manifest was edited."""


@dataclass(frozen=True)
class Manifest:
    record: dict[str, Any]
    written: float
    """When, in seconds."""

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """None if there is no such file, or it is another program's."""
        try:
            record = json.loads(path.read_bytes())
            ours = "texture-observer" in record["versions"] and isinstance(record["files"], list)
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            return None
        return cls(record, path.stat().st_mtime) if ours else None

    @classmethod
    def write(cls, path: Path, provenance: dict[str, Any]) -> Self:
        """List every file in the manifest's folder."""
        files = sorted(file for file in path.parent.rglob("*") if file.is_file())
        sums = {file.relative_to(path.parent).as_posix(): checksum(file) for file in files}
        record = {"format": FORMAT, **provenance, "files": list(sums), "checksums": sums}
        path.write_text(json.dumps(record, indent=1, default=str), "utf-8")
        return cls(record, path.stat().st_mtime)

    @property
    def checksums(self) -> dict[str, str | None]:
        """Of each file inside the folder. The first release kept none."""
        inside = (
            name
            for name in map(str, self.record["files"])
            if not (
                PurePosixPath(name).is_absolute()
                or ".." in name.split("/")
                or ":" in name
                or "\\" in name
            )
        )
        return {name: self.record.get("checksums", {}).get(name) for name in inside}

    def unchanged(self, folder: Path) -> set[Path]:
        """Its files that are in the folder as written. One that was edited is a user's."""
        present = {
            folder / name: own for name, own in self.checksums.items() if (folder / name).is_file()
        }
        return {
            path
            for path, own in present.items()
            if (own == checksum(path) if own else path.stat().st_mtime < self.written + SAME_TIME)
        }


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
