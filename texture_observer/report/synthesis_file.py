"""A synthesis, saved without loss."""

from pathlib import Path

from PIL import Image

from ..errors import InputError
from ..files import staged_file
from ..synthesis import Synthesis


def check_image_path(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".tif", ".tiff", ".bmp"):
        raise InputError(
            f"{path}: use .png, .tif or .bmp. A lossy format would change the statistics."
        )


def write_synthesis(synthesis: Synthesis, path: str | Path) -> None:
    check_image_path(Path(path))
    with staged_file(Path(path)) as stage:
        Image.fromarray(synthesis.image).save(stage)
