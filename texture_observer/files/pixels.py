"""Image files to gray levels on the 0–255 scale."""

import io
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from .. import limits
from ..errors import InputError
from .levels import as_gray_levels, gray
from .text import read_bytes
from .tiff import SIGNATURES, decode_tiff

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp")
FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "PPM")


def read_image(path: str | Path, background: float = 0) -> np.ndarray:
    """Read an image file as it looks: upright, through its palette, and with color as luma.

    Parameters
    ----------
    path : str or Path
    background : float
        The gray, from 0 to 1, that shows through transparent parts.

    Returns
    -------
    array, (H, W)
        Floats from 0 to 1.

    Examples
    --------
    >>> from PIL import Image
    >>> Image.new("RGBA", (2, 1)).save("clear.png")
    >>> tob.read_image("clear.png", background=0.5)
    array([[0.5, 0.5]], dtype=float32)
    """
    return decode_image(read_bytes(Path(path)), str(path), 255 * background) / np.float32(255)


def decode_image(data: bytes, name: str, background: float, colors: bool = False) -> np.ndarray:
    """Gray levels (0–255), with transparent parts showing the `background` level.

    With `colors`, a color image keeps its three channels.
    """
    try:
        if data.startswith(SIGNATURES):
            return _on_background(*decode_tiff(data), background, colors)
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=FORMATS)
        limits.check(image.width * image.height, limits.IMAGE_PIXELS, "pixels", "Reduce the image.")
        if getattr(image, "n_frames", 1) > 1 and image.format != "MPO":
            raise InputError("the file holds several frames. Save each as an image of its own.")
        ImageOps.exif_transpose(image, in_place=True)
        return _flatten(image, background, colors)
    except (InputError, Image.DecompressionBombError) as error:
        raise InputError(f"{name}: {error}") from error
    except MemoryError:
        raise
    except Exception as error:  # the decoders' errors have no common type
        raise InputError(f"{name}: damaged, or not an image. Save it again as PNG.") from error


def _flatten(image: Image.Image, background: float, colors: bool) -> np.ndarray:
    if image.mode.startswith(("I", "F")):
        pixels = np.asarray(image)
        if image.mode == "I" and pixels.min() >= 0 and pixels.max() < 2**16:
            pixels = pixels.astype(np.uint16)
        levels = as_gray_levels(pixels)
        levels[pixels == image.info.get("transparency", -1)] = background
        return levels
    if not image.has_transparency_data:
        pixels = np.atleast_3d(np.asarray(image if image.mode == "L" else image.convert("RGB")))
        return _on_background(pixels, None, background, colors)
    pixels = np.asarray(image.convert("RGBA"))
    return _on_background(pixels[..., :3], pixels[..., 3] / np.float32(255), background, colors)


def _on_background(
    color: np.ndarray, opacity: np.ndarray | None, background: float, colors: bool
) -> np.ndarray:
    levels = color.astype(np.float32) if colors else gray(color)
    if opacity is None:
        return levels
    opacity = opacity[..., None] if colors else opacity
    return levels * opacity + np.float32(background) * (1 - opacity)
