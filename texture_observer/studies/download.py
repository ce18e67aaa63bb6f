"""A study's table: the one that is kept, or else one made from the authors' files."""

import os
import tempfile
from pathlib import Path

import platformdirs

from ..errors import InputError
from ..files import staged_file, write_table
from ..progress import track
from .base import Source, Study

FOLDER_VARIABLE = "TEXTURE_OBSERVER_DATA"
TIMEOUT = 30
"""Seconds without a byte."""


def data_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or platformdirs.user_data_dir("texture-observer"))


def study_table(study: Study) -> Path:
    """Only the converted table is kept, since the authors' files may hold names."""
    path = data_folder() / f"{study.name}.csv"
    if not path.exists():
        with tempfile.TemporaryDirectory() as scratch:
            table = study.convert(source_files(study, Path(scratch)))
        with staged_file(path) as stage:
            write_table(table, stage)
    return path


def source_files(study: Study, scratch: Path) -> list[Path]:
    """Those that a user put in the study's folder are known by their checksums, under any name."""
    import pooch

    folder, sources = data_folder() / study.name, study.sources
    by_hand = {pooch.file_hash(str(path)): path for path in folder.rglob("*") if path.is_file()}
    paths = []
    for source in track(sources, f"Downloading {study.name}", len(sources)):
        try:
            paths.append(by_hand.get(source.sha256) or _download(source, scratch))
        except (OSError, ValueError) as error:
            others = f", and the other {len(sources) - 1} files of the study," * (len(sources) > 1)
            raise InputError(
                f"{study.name}: can't download {source.url}: {_reason(error)}. Try again, or put "
                f"that file{others} in {folder} by hand. They are in "
                f"github.com/{study.repository} at commit {study.commit[:7]}, and the whole "
                "repository will do."
            ) from error
    return paths


def _download(source: Source, folder: Path) -> Path:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(
        timeout=TIMEOUT, headers={"Accept": "application/vnd.github.raw"}
    )
    name = source.sha256 + Path(source.url).suffix
    return Path(pooch.retrieve(source.url, source.sha256, name, folder, downloader=downloader))


def _reason(error: Exception) -> str:
    from requests import HTTPError, exceptions

    if isinstance(error, HTTPError) and error.response is not None:
        limited = error.response.status_code in (403, 429)
        return (
            f"the server answered {error.response.status_code}"
            + ", as GitHub does after 60 such files in an hour" * limited
        )
    if isinstance(error, exceptions.ChunkedEncodingError):
        return "the connection was cut"
    if isinstance(error, exceptions.RequestException):
        return "there is no connection"
    return (error.strerror or str(error)) if isinstance(error, OSError) else "its checksum is wrong"
