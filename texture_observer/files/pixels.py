"""Image files and arrays to gray levels on the 0–255 scale."""

import io
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from .. import limits
from ..errors import InputError
from .text import read_bytes

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp")
FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP", "PPM")


def gray(color: np.ndarray) -> np.ndarray:
    """Rec. 601 luma of the last axis, which is 1 or 3 long. A gray pixel keeps its exact value."""
    if color.shape[-1] == 1:
        return color[..., 0].astype(np.float32)
    red, green, blue = np.moveaxis(color.astype(np.float32), -1, 0)
    return green + 0.299 * (red - green) + 0.114 * (blue - green)


def as_gray_levels(pixels: np.ndarray) -> np.ndarray:
    """float32 on 0–255, from uint8 (0–255), uint16 (0–65535), bool, or floats (0–1)."""
    if pixels.dtype.kind == "u" and pixels.itemsize <= 2:
        levels = pixels.astype(np.float32)
        return levels if pixels.itemsize == 1 else levels / np.float32(257)
    if pixels.dtype.kind not in "fb":
        raise InputError(
            f"pixels of type {pixels.dtype} have no known range. For 0–255, use "
            "images.astype('uint8'); otherwise scale them to floats from 0 to 1."
        )
    low, high = float(pixels.min()), float(pixels.max())
    if not (low >= -1e-6 and high <= 1 + 1e-6):
        raise InputError(
            f"float pixels must be finite and from 0 to 1, but these run from {low:g} to {high:g}. "
            "If they are on the 0–255 scale, divide them by 255."
        )
    return np.multiply(pixels, 255, dtype=np.float32)


def read_image(path: str | Path, background: float = 0) -> np.ndarray:
    """An image file as it looks, upright and gray, as floats from 0 to 1."""
    return decode_image(read_bytes(Path(path)), str(path), 255 * background) / np.float32(255)


def decode_image(data: bytes, name: str, background: float) -> np.ndarray:
    """Gray levels (0–255), with transparent parts showing the `background` level."""
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=FORMATS)
        limits.check(image.width * image.height, limits.IMAGE_PIXELS, "pixels", "Reduce the image.")
        if getattr(image, "n_frames", 1) > 1 and image.format != "MPO":
            raise InputError("the file holds several frames. Save each as an image of its own.")
        ImageOps.exif_transpose(image, in_place=True)
        return _flatten(image, background)
    except (InputError, Image.DecompressionBombError) as error:
        raise InputError(f"{name}: {error}") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"{name}: damaged, or not an image. Save it again as PNG.") from error


def _flatten(image: Image.Image, background: float) -> np.ndarray:
    if image.mode.startswith(("I", "F")):
        pixels = np.asarray(image)
        if image.mode == "I" and pixels.min() >= 0 and pixels.max() < 2**16:
            pixels = pixels.astype(np.uint16)
        levels = as_gray_levels(pixels)
        levels[pixels == image.info.get("transparency", -1)] = background
        return levels
    if not image.has_transparency_data:
        return gray(np.atleast_3d(np.asarray(image if image.mode == "L" else image.convert("RGB"))))
    pixels = np.asarray(image.convert("RGBA"))
    opacity = pixels[..., 3] / np.float32(255)
    return gray(pixels[..., :3]) * opacity + np.float32(background) * (1 - opacity)
