"""One scale's grid, and the Fourier transforms on it.

An image is held as strips of rows (…, y, x), and a spectrum as blocks of columns (…, kx ≥ 0, ky).
Each pass of a transform then runs along contiguous memory, and no temporary outgrows a CPU's
cache by much, however large the image. A small image is a single strip.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce

import torch
from torch import Tensor

from .filters import Filter
from .layout import Pyramid
from .products import RowSpectra, SummedPower

PIECE_VALUES = {"cpu": 2**18, "cuda": 2**26}
"""Values worked on at once: few enough to stay in a CPU's cache, or enough to fill a GPU."""
MOST_PIECES = 48
"""Every strip meets every block, so their number must not grow with the image."""
TILE_ROWS = 32
KEPT_PIXELS = 2**20
"""The filters of a larger grid are made as they are needed, since they would double its memory."""


class Grid:
    @torch.inference_mode(False)  # or what it keeps would be of no use to a later gradient
    def __init__(
        self, height: int, width: int, pyramid: Pyramid, dtype: torch.dtype, device: torch.device
    ) -> None:
        self.height, self.width, self.pyramid = height, width, pyramid
        self.pixels = height * width
        self._room = PIECE_VALUES[device.type]
        pieces = min(math.ceil(pyramid.orientations * self.pixels / self._room), MOST_PIECES)
        self.strip_rows = 16 * math.ceil(
            height / pieces / 16
        )  # which `SummedProducts` sums at once
        self.block_columns = math.ceil((width // 2 + 1) / pieces)

        ux = 2 * torch.fft.rfftfreq(width, dtype=torch.float64)[:, None]
        uy = 2 * torch.fft.fftfreq(height, dtype=torch.float64)
        self._ux, self._uy, self._waves_x, self._waves_y = (
            own.to(device, dtype) for own in (ux, uy, *_lag_waves(ux, uy, pyramid.neighborhood))
        )
        self._kept: dict[tuple[Filter, int], list[Tensor]] = {}

    def strips(self, images: Tensor) -> Sequence[Tensor]:
        return _split(images, self.strip_rows)

    def whole(self, pieces: Sequence[Tensor]) -> Tensor:
        return torch.cat(tuple(pieces), dim=-2) if len(pieces) > 1 else pieces[0]

    def images_at_once(self, bands: int) -> int:
        return max(1, self._room // (bands * self.pixels))

    def spectrum(self, strips: Iterable[Tensor]) -> Iterator[Tensor]:
        rows = map(RowSpectra.apply, strips)
        columns = _turned(rows, self.block_columns, self.height)
        return (torch.fft.fft(block) for block in columns)

    def image(self, blocks: Iterable[Tensor]) -> Iterator[Tensor]:
        """The inverse of `spectrum`, times the pixels. Columns of zeros may be left off the end."""
        columns = (torch.fft.ifft(block, norm="forward") for block in blocks)
        rows = _turned(columns, self.strip_rows, self.width // 2 + 1)
        return (torch.fft.irfft(strip, self.width, norm="forward") for strip in rows)

    def filtered(self, spectrum: Tensor, by: Filter, octave: int = 1) -> Iterator[Tensor]:
        """The blocks of a spectrum times a filter. At octave 2 it is the next scale's filter."""
        reach = self.width // (2 * octave) + 1  # beyond which the filter is 0
        blocks = _split(spectrum if octave == 1 else spectrum[..., :reach, :], self.block_columns)
        keep = self._kept_gains if self.pixels <= KEPT_PIXELS else self._gains
        return map(torch.mul, blocks, keep(by, octave, reach))

    def autocovariance(self, blocks: Iterable[Tensor]) -> Tensor:
        """Σ power·e^(i·lag) as (…, dy, dx), NaN where the grid is too small. Uses up the blocks."""
        size = self.pyramid.neighborhood
        parts = (torch.view_as_real(block).flatten(-2) for block in blocks)  # re² and im² add up
        over_y = torch.cat([SummedPower.apply(own, self._waves_y) for own in parts], dim=-1)
        lower = over_y.view(*over_y.shape[:-2], size // 2 + 1, -1) @ self._waves_x
        lags = torch.cat([lower[..., 1:, :].flip(-2, -1), lower], dim=-2)
        beyond = size // 2 - (min(self.height, self.width) // 2 - 1)
        if beyond > 0:
            lags[..., :beyond, :] = lags[..., -beyond:, :] = math.nan
            lags[..., :beyond] = lags[..., -beyond:] = math.nan
        return lags

    def _gains(self, by: Filter, octave: int, reach: int) -> Iterable[Tensor]:
        for ux in self._ux[:reach].split(self.block_columns):
            yield by(octave * ux, octave * self._uy, self.pyramid)

    def _kept_gains(self, by: Filter, octave: int, reach: int) -> Iterable[Tensor]:
        if (by, octave) not in self._kept:
            with torch.inference_mode(False):
                self._kept[by, octave] = list(self._gains(by, octave, reach))
        return self._kept[by, octave]


grid_for = lru_cache(maxsize=10)(Grid)


def total(sums: Iterable[Tensor]) -> Tensor:
    """Over the grid, from a sum over each strip."""
    return reduce(torch.add, sums)


def halved(spectrum: Tensor) -> Tensor:
    """The central frequencies: the spectrum of the next scale's grid, where values are fourfold."""
    columns, height = spectrum.shape[-2:]
    kept = spectrum[..., : (columns - 1) // 2 + 1, :]
    return torch.cat([kept[..., : height // 4], kept[..., -(height // 4) :]], dim=-1).mul_(4)


def _lag_waves(ux: Tensor, uy: Tensor, neighborhood: int) -> tuple[Tensor, Tensor]:
    """The few columns of the inverse DFT that reach every dx, and those that reach dy ≥ 0."""
    half = neighborhood // 2
    lags = torch.arange(-half, half + 1, dtype=torch.float64)
    x, y = math.pi * ux * lags, math.pi * uy * lags[half:, None]
    mirrored = torch.full_like(ux, 2)  # each kx stands for −kx too, but the two ends
    mirrored[0] = mirrored[-1] = 1
    along_x = torch.cat([x.cos() * mirrored, -x.sin() * mirrored])
    along_y = torch.stack([y.cos(), y.sin()], dim=1).flatten(0, 1)
    return along_x, along_y.repeat_interleave(2, dim=1)


def _split(whole: Tensor, step: int) -> Sequence[Tensor]:
    """Along the last axis but one. Splitting into one piece would cost its gradient a copy."""
    return whole.split(step, dim=-2) if whole.shape[-2] > step else [whole]


def _turned(pieces: Iterable[Tensor], step: int, length: int) -> Iterator[Tensor]:
    """Pieces of an array (…, a, b) as pieces of its transpose, with zeros from a up to `length`."""
    split = [_split(tile, step) for piece in pieces for tile in _tiles(piece.mT)]
    missing = length - sum(own[0].shape[-1] for own in split)
    for parts in zip(*split, strict=True):
        zeros = [parts[0].new_zeros(()).expand(*parts[0].shape[:-1], missing)] if missing else []
        yield torch.cat([*parts, *zeros], dim=-1)


def _tiles(turned: Tensor) -> Sequence[Tensor]:
    """Rows a power of two apart evict each other from a CPU's cache, so few are copied at once."""
    crowded = turned.is_cpu and turned.shape[-2] % 256 == 0
    return turned.split(TILE_ROWS, dim=-1) if crowded else [turned]
