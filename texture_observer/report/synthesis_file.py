"""A synthesis, saved without loss."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd
from PIL import Image, PngImagePlugin

from ..errors import InputError
from ..files import check_replaceable, staged_file
from ..synthesis import Synthesis
from .formatting import formatted

SOFTWARE = "texture-observer"
TIFF_SOFTWARE = 305


def check_image_path(path: Path, inputs: Sequence[Path] = (), replace: bool = False) -> None:
    if path.suffix.lower() not in (".png", ".tif", ".tiff", ".bmp"):
        raise InputError(
            f"{path}: use .png, .tif or .bmp. A lossy format would change the statistics."
        )
    check_replaceable(path, inputs, replace, _is_synthesis)


def write_synthesis(synthesis: Synthesis, path: str | Path, *, replace: bool = False) -> None:
    """Save a synthesis without loss.

    Parameters
    ----------
    synthesis : Synthesis
    path : str or Path
        A .png, .tif or .bmp file.
    replace : bool
        Whether to replace an image that is no synthesis.

    Examples
    --------
    >>> tob.write_synthesis(tob.synthesize(np.eye(32), subset="lum", steps=1), "made.png")
    >>> tob.read_image("made.png").shape
    (32, 32)
    """
    check_image_path(Path(path), replace=replace)
    info = PngImagePlugin.PngInfo()
    info.add_text("Software", SOFTWARE)
    with staged_file(Path(path)) as stage:
        Image.fromarray(synthesis.image).save(stage, pnginfo=info, software=SOFTWARE)


def synthesis_table(synthesis: Synthesis) -> tuple[str, pd.DataFrame]:
    errors = synthesis.errors.assign(error=synthesis.errors.error.map("{:.1%}".format))
    return "Remaining error, as a share of a pixel shuffle's", formatted(errors)


def _is_synthesis(path: Path) -> bool:
    """A BMP has no place to say so."""
    with suppress(OSError, Image.DecompressionBombError), Image.open(path) as image:
        return SOFTWARE in (
            image.info.get("Software"),
            getattr(image, "tag_v2", {}).get(TIFF_SOFTWARE),
        )
    return False
