"""Texture statistics of whole image files."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..files import IMAGE_SUFFIXES, decode_image, read_bytes
from ..images import crop_to_multiple
from ..statistics import Engine, Pyramid, TextureStatistics
from ..statistics.engine import batches_for, map_on
from .cache import StatisticsCache


@dataclass(frozen=True)
class FileStatistics:
    """The statistics of the files that could be read, and the reasons why others could not."""

    paths: list[Path]
    notes: list[str]
    """For each path, how the image was brought to a size that the pyramid takes."""
    statistics: TextureStatistics
    pyramid: Pyramid
    errors: list[str]
    inputs: list[Path]


def measure_files(
    paths: Iterable[str | Path],
    scales: int = 4,
    orientations: int = 4,
    neighborhood: int = 9,
    subset: str = "full",
    *,
    background: float = 0,
    device: str = "cpu",
    jobs: int | None = None,
) -> FileStatistics:
    """Measure the texture statistics of image files. They are cached by each file's bytes.

    Parameters
    ----------
    paths : list of str or Path
        Files, or folders of them. An image is cropped about its center to fit the pyramid.
    scales, orientations, neighborhood, subset, device, jobs
        As for `texture_statistics`.
    background : float
        The gray, from 0 to 1, that shows through transparent parts.

    Returns
    -------
    FileStatistics
        The `paths` that were read, with their `statistics` and `notes`, and the `errors` of others.

    Examples
    --------
    >>> from PIL import Image
    >>> Image.new("L", (70, 64), 100).save("gray.png")
    >>> measured = tob.measure_files(["gray.png"])
    >>> measured.statistics["pixelStats"][:, 0], measured.notes
    (array([100.]), ['cropped from 64×70 to its central 64×64'])
    """
    pyramid = Pyramid(scales, orientations, neighborhood)
    shapes, engine = pyramid.shapes(subset), Engine(pyramid, subset, device)
    files = [file for path in paths for file in _images_in(Path(path))]
    cache = StatisticsCache(pyramid, subset, background)
    records: dict[int, bytes] = {}  # the note, a zero byte, then the entries
    errors: dict[int, str] = {}

    def load(i: int) -> tuple[int, str, np.ndarray, str]:
        data = read_bytes(files[i])
        levels = decode_image(data, str(files[i]), 255 * background)
        try:
            return i, cache.key(data), *crop_to_multiple(levels, pyramid.multiple)
        except InputError as error:
            raise InputError(f"{files[i]}: {error}") from error

    def readable(batch: Sequence[int]) -> Iterable[tuple[int, str, np.ndarray, str]]:
        for i in batch:
            try:
                yield load(i)
            except InputError as error:
                errors[i] = str(error)

    def measure_batch(batch: Sequence[int]) -> None:
        """Neighbors of one small size are measured together, and large images alone."""
        for _, group in groupby(
            readable(batch), lambda x: x[2].shape if x[2].size < 2**20 else x[0]
        ):
            indices, keys, images, notes = zip(*group, strict=True)
            entries = engine.measure(np.stack(images))
            for i, key, note, row in zip(indices, keys, notes, entries, strict=True):
                records[i] = note.encode() + b"\0" + row.tobytes()
                cache.put(key, records[i])

    for i, file in enumerate(files):
        with suppress(InputError):  # an unreadable file is reported with its batch
            if stored := cache.get(cache.key(read_bytes(file))):
                records[i] = stored
    missing = [i for i in range(len(files)) if i not in records]
    list(map_on(device, measure_batch, batches_for(device, missing, 2**17), jobs))
    failures = [errors[i] for i in sorted(errors)]
    if not records:
        raise InputError("\n".join(failures) or "no images were given.")
    parts = [records[i].partition(b"\0") for i in sorted(records)]
    entries = np.array([np.frombuffer(row, np.float32) for _, _, row in parts], dtype=np.float64)
    notes = [note.decode() for note, _, _ in parts]
    done = [files[i] for i in sorted(records)]
    return FileStatistics(done, notes, TextureStatistics(entries, shapes), pyramid, failures, files)


def _images_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = sorted(p for p in path.glob("[!.]*") if p.suffix.lower() in IMAGE_SUFFIXES)
    if not found:
        raise InputError(f"{path}: the folder holds no images ({', '.join(IMAGE_SUFFIXES)}).")
    return found
