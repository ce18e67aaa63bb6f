"""The steps that touch every pixel of every band, with their derivatives.

Autograd's own would take three times as many passes over memory, and be NaN where a band is 0.
Where no gradient is wanted, a step writes over its input, which is still in the cache.
"""

import math
from typing import Any

import torch
from torch import Tensor
from torch.autograd import Function
from torch.autograd.function import once_differentiable

TINY = 2.0**-100
"""Added to a square so that nothing is divided by 0. It is far below any round-off."""


class Magnitude(Function):
    """(Re b, Im b) → |b|. Uses up Im b."""

    @staticmethod
    def forward(ctx: Any, re: Tensor, im: Tensor) -> Tensor:
        ctx.save_for_backward(re, im)
        return torch.mul(im, im, out=_spare(ctx, im)).addcmul_(re, re).sqrt_()

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, by_magnitude: Tensor) -> tuple[Tensor, Tensor]:
        re, im = ctx.saved_tensors
        outward = _square(re, im).rsqrt_().mul_(by_magnitude)
        return re * outward, outward.mul_(im)


class DoubledPhase(Function):
    """(Re p, Im p) → (Re q, Im q, |p|), where q = −conj(p)²/|p|. Uses up p."""

    @staticmethod
    def forward(ctx: Any, re: Tensor, im: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        square = _square(re, im)
        inverse = square.rsqrt()
        magnitude = square.mul_(inverse)
        cosine = torch.mul(re, inverse, out=_spare(ctx, inverse))
        q_re = torch.addcmul(magnitude, re, cosine, value=-2, out=_spare(ctx, re))
        q_im = torch.addcmul(re.new_zeros(()), im, cosine, value=2, out=cosine)
        ctx.save_for_backward(re, im, q_re, q_im, inverse)
        return q_re, q_im, magnitude

    @staticmethod
    @once_differentiable
    def backward(
        ctx: Any, by_re: Tensor, by_im: Tensor, by_magnitude: Tensor
    ) -> tuple[Tensor, Tensor]:
        """q grows in proportion to |p|, and turns twice as fast as p, the other way."""
        re, im, q_re, q_im, inverse = ctx.saved_tensors
        outward = (by_re * q_re).addcmul_(by_im, q_im)
        outward = torch.addcmul(by_magnitude, outward, inverse, out=outward).mul_(inverse)
        around = (by_re * q_im).addcmul_(by_im, q_re, value=-1).mul_(inverse).mul_(inverse)
        return (
            (re * outward).addcmul_(im, around, value=-2),
            outward.mul_(im).addcmul_(re, around, value=2),
        )


class RowSpectra(Function):
    """The real FFT of rows of an even length. torch's own derivative takes a complex one."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor) -> Tensor:
        return torch.fft.rfft(rows)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, by_spectra: Tensor) -> Tensor:
        halves = by_spectra.new_full(by_spectra.shape[-1:], 0.5)  # irfft mirrors all but the ends
        halves[0] = halves[-1] = 1
        return torch.fft.irfft(by_spectra.contiguous() * halves, norm="forward")


class SummedPower(Function):
    """Σ weights[j, b]·x[…, a, b]² over b, as (…, j, a). Uses up x."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weights: Tensor) -> Tensor:
        ctx.save_for_backward(x, weights)
        power = torch.mul(x, x, out=_spare(ctx, x))
        return weights.expand(*x.shape[:-2], -1, -1) @ power.mT

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, by_sums: Tensor) -> tuple[Tensor, None]:
        x, weights = ctx.saved_tensors
        return ((2 * by_sums).mT @ weights).mul_(x), None


class SummedProducts(Function):
    """Σ a[j]·b[k] over pixels as (n, j, k), of stacks shaped (j, n, y, x) and (k, n, y, x)."""

    @staticmethod
    def forward(ctx: Any, a: Tensor, b: Tensor) -> Tensor:
        ctx.save_for_backward(a, b)
        ctx.same = a is b
        _, n, rows, width = a.shape
        run = width * math.gcd(rows, 16)  # one float32 sum over a whole image loses three digits
        a, b = (x.view(len(x), -1, run).transpose(0, 1) for x in (a, b))
        sums = torch.bmm(a, b.mT)
        return sums.view(n, -1, *sums.shape[1:]).sum(1)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, by_sums: Tensor) -> tuple[Tensor, Tensor | None]:
        a, b = ctx.saved_tensors
        if ctx.same:
            return _mixed(by_sums + by_sums.mT, a), None
        return _mixed(by_sums, b), _mixed(by_sums.mT, a)


def _spare(ctx: Any, x: Tensor) -> Tensor | None:
    """x as a place for a result, unless a gradient will need it."""
    return None if any(ctx.needs_input_grad) else x


def _square(re: Tensor, im: Tensor) -> Tensor:
    return torch.addcmul(re.new_tensor(TINY), re, re).addcmul_(im, im)


def _mixed(weights: Tensor, stack: Tensor) -> Tensor:
    """Σ weights[j, k]·stack[k] for each image, as (j, n, y, x)."""
    mixed = torch.bmm(weights.contiguous(), stack.flatten(2).transpose(0, 1))
    return mixed.transpose(0, 1).unflatten(2, stack.shape[2:])
