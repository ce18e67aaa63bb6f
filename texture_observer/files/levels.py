"""Colors and pixel types to gray levels on the 0–255 scale."""

import numpy as np

from ..errors import InputError


def gray(color: np.ndarray) -> np.ndarray:
    """Rec. 601 luma of the last axis, which is 1 or 3 long. A gray pixel keeps its exact value."""
    if color.shape[-1] == 1:
        return color[..., 0].astype(np.float32)
    red, green, blue = np.moveaxis(color.astype(np.float32), -1, 0)
    return green + 0.299 * (red - green) + 0.114 * (blue - green)


def as_gray_levels(pixels: np.ndarray, fix: str | None = None) -> np.ndarray:
    """float32 on 0–255, from uint8 (0–255), uint16 (0–65535), bool, or floats (0–1)."""
    if pixels.dtype.kind == "u" and pixels.itemsize <= 2:
        levels = pixels.astype(np.float32)
        return levels if pixels.itemsize == 1 else levels / np.float32(257)
    if pixels.dtype.kind not in "fb":
        fix = (
            fix
            or "For 0–255, use images.astype('uint8'); otherwise scale them to floats from 0 to 1."
        )
        raise InputError(f"pixels of type {pixels.dtype} have no known range. {fix}")
    low, high = float(pixels.min()), float(pixels.max())
    if not (low >= -1e-6 and high <= 1 + 1e-6):
        fix = fix or "If they are on the 0–255 scale, divide them by 255."
        raise InputError(
            f"float pixels must be finite and from 0 to 1, but these run from {low:g} to "
            f"{high:g}. {fix}"
        )
    return np.multiply(pixels, 255, dtype=np.float32)
