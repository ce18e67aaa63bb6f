"""TIFF files, as they look. Pillow misreads many of the forms that laboratories' cameras save."""

import io

import numpy as np

from .. import limits
from ..errors import InputError
from .levels import as_gray_levels

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
ORIENTATION = 274
UPRIGHT = {
    2: (0, 1, 0),
    3: (0, 1, 1),
    4: (0, 0, 1),
    5: (1, 0, 0),
    6: (1, 1, 0),
    7: (1, 1, 1),
    8: (1, 0, 1),
}
"""For each value of the orientation tag: whether to transpose, mirror, and flip upside down."""


def decode_tiff(data: bytes) -> tuple[np.ndarray, np.ndarray | None]:
    """The color (height, width, 1 or 3) from 0 to 255, and any opacity, from 0 to 1."""
    import tifffile
    from tifffile import EXTRASAMPLE, PHOTOMETRIC

    with tifffile.TiffFile(io.BytesIO(data)) as file:
        page = file.pages.first
        limits.check(
            page.imagewidth * page.imagelength, limits.IMAGE_PIXELS, "pixels", "Reduce the image."
        )
        frames = sum(not getattr(own, "is_reduced", False) for own in file.pages)  # not thumbnails
        if (
            frames > 1
            or page.imagedepth > 1
            or (file.is_imagej and file.series[0].size > page.size)
        ):
            raise InputError("the file holds several frames. Save each as an image of its own.")
        if page.samplesperpixel > 5:
            raise InputError(
                f"the file has {page.samplesperpixel} channels. Save it as gray or RGB."
            )
        planes = page.asarray(squeeze=False)[:, 0]  # (separate, height, width, interleaved)
        samples = np.moveaxis(planes, 0, -1).reshape(*planes.shape[1:3], -1)
        turn = UPRIGHT.get(page.tags.valueof(ORIENTATION), (0, 0, 0))
        kind, palette, extra = page.photometric, page.colormap, page.extrasamples
    samples = samples.swapaxes(0, 1) if turn[0] else samples
    samples = samples[:: -1 if turn[2] else 1, :: -1 if turn[1] else 1]

    if kind == PHOTOMETRIC.PALETTE and palette is not None:
        colors = palette.T / np.float32(257 if palette.max() > 255 else 1)
        if (palette % 256 == 0).all():  # some programs shift 8 bits left rather than scale them
            colors = palette.T / np.float32(256)
        return colors[samples[..., 0].astype(int)], None
    if samples.dtype.kind == "u" and page.bitspersample in range(1, 16):
        levels = samples * np.float32(255 / (2**page.bitspersample - 1))
    else:
        levels = as_gray_levels(samples, fix="Save it with 8 or 16 bits, or as floats from 0 to 1.")
    color, opacity = levels[..., : levels.shape[2] - len(extra)], None
    if extra and extra[0] != EXTRASAMPLE.UNSPECIFIED:
        opacity = levels[..., color.shape[2]] / 255
        if extra[0] == EXTRASAMPLE.ASSOCALPHA:
            color = color / np.maximum(opacity, 1e-6)[..., None]
    elif extra and color.shape[2] == 1:
        raise InputError(
            f"the file has {levels.shape[2]} channels of no stated color. Save it as gray or RGB."
        )

    decoded_to_rgb = kind == PHOTOMETRIC.YCBCR and page.compression == tifffile.COMPRESSION.JPEG
    if kind == PHOTOMETRIC.SEPARATED and color.shape[2] == 4:
        return (255 - color[..., :3]) * (1 - color[..., 3:] / 255), opacity
    if color.shape[2] == 1 and kind in (PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.MINISBLACK):
        return 255 - color if kind == PHOTOMETRIC.MINISWHITE else color, opacity
    if kind == PHOTOMETRIC.RGB or decoded_to_rgb:
        return color[..., :3], opacity
    raise InputError(f"its colors are {getattr(kind, 'name', kind)}. Save it as gray or RGB.")
