"""Finished parts of a long job, kept so that running it again resumes it."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..files import staged_file


@dataclass(frozen=True)
class Checkpoints:
    """Without a folder, nothing is kept. A key must change with anything that its value does."""

    folder: str | Path | None

    def get(self, key: str) -> Any:
        """None if it isn't there, or is damaged."""
        try:
            return json.loads(self._path(key).read_text()) if self.folder else None
        except (OSError, ValueError):
            return None

    def put(self, key: str, value: Any) -> None:
        if self.folder:
            with staged_file(self._path(key)) as stage:
                stage.write_text(json.dumps(value))

    def _path(self, key: str) -> Path:
        return Path(self.folder or "") / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"
