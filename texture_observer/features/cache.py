"""Statistics of image files on disk, under a hash of the file's bytes and of the settings."""

import hashlib
import os
import sqlite3
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import diskcache
import platformdirs

FOLDER_VARIABLE = "TEXTURE_OBSERVER_CACHE"
DISK_ERRORS = (OSError, sqlite3.Error, diskcache.Timeout)


class BytesOnly(diskcache.Disk):
    """Never unpickles what it reads."""

    def fetch(self, mode: int, filename: str, value: Any, read: bool) -> Any:
        pickled = mode == diskcache.core.MODE_PICKLE
        return None if pickled else super().fetch(mode, filename, value, read)


class StatisticsCache:
    """A cache that can't be read or written, as on a full disk, only costs time."""

    def __init__(self, *settings: object) -> None:
        self._settings = repr((version("texture-observer"), settings))
        folder = os.environ.get(FOLDER_VARIABLE) or platformdirs.user_cache_dir("texture-observer")
        self._store: Any = {}
        with suppress(*DISK_ERRORS):
            self._store = diskcache.Cache(folder, disk=BytesOnly)

    def key(self, data: bytes, *part: object) -> str:
        return hashlib.sha256(f"{self._settings}{part}".encode() + data).hexdigest()

    def get(self, key: str) -> bytes | None:
        with suppress(*DISK_ERRORS):
            return self._store.get(key)
        return None

    def put(self, key: str, value: bytes) -> None:
        with suppress(*DISK_ERRORS):
            self._store[key] = value
