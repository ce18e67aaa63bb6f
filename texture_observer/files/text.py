"""Bytes, text and TOML."""

import tomllib
from pathlib import Path
from typing import Any

import charset_normalizer

from .. import limits
from ..errors import InputError


def read_bytes(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        limits.check(size, limits.FILE_BYTES, f"bytes in {path}", "Split the file.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from error


def read_text(path: Path) -> str:
    encodings = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
    matches = charset_normalizer.from_bytes(read_bytes(path), cp_isolation=encodings, threshold=100)
    match = max(matches, key=lambda match: match.encoding == "utf_8", default=None)
    if match is None:
        raise InputError(f"{path}: this is not text in an encoding that is read. Save it as UTF-8.")
    return str(match)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}.") from error


def parse_value(text: str) -> Any:
    """A value typed on the command line: TOML if it is that, and otherwise plain text."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text
