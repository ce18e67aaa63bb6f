"""Statistics of image files on disk, under a hash of the file's bytes and of the settings.

Each entry is a file of its own, renamed into place and checked when read. There is no lock or
index, so the cache works on NFS, and one that is damaged, full or read-only only costs time.
"""

import hashlib
import os
import uuid
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import platformdirs

FOLDER_VARIABLE = "TEXTURE_OBSERVER_CACHE"
MOST_BYTES = 10**9
SHARDS = 256
SUFFIX = ".statistics"


class StatisticsCache:
    def __init__(self, *settings: object) -> None:
        self._settings = repr((version("texture-observer"), settings))
        self._folder = Path(
            os.environ.get(FOLDER_VARIABLE) or platformdirs.user_cache_dir("texture-observer")
        )

    def key(self, data: bytes, *part: object) -> str:
        return hashlib.sha256(f"{self._settings}{part}".encode() + data).hexdigest()

    def get(self, key: str) -> bytes | None:
        with suppress(OSError):
            if (path := self._path(key)).is_file():
                stored = path.read_bytes()
                return stored[32:] if stored[:32] == _seal(key, stored[32:]) else None
        return None

    def put(self, key: str, value: bytes) -> None:
        path = self._path(key)
        partial = path.with_stem(uuid.uuid4().hex)
        with suppress(OSError):
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                partial.write_bytes(_seal(key, value) + value)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
            if key.endswith("0"):  # one time in 16
                _trim(path.parent)

    def _path(self, key: str) -> Path:
        return self._folder / key[:2] / f"{key}{SUFFIX}"


def _seal(key: str, value: bytes) -> bytes:
    return hashlib.sha256(key.encode() + value).digest()


def _trim(shard: Path) -> None:
    """Remove the oldest entries beyond the shard's share."""
    entries, total = [(path.stat(), path) for path in shard.glob(f"*{SUFFIX}")], 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        total += status.st_size
        if total > MOST_BYTES / SHARDS:
            path.unlink(missing_ok=True)
