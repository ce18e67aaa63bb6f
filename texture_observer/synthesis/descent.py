"""L-BFGS, as a stream of points that the caller stops when it has seen enough.

torch's own can't be stopped between evaluations, and takes longer to import than a synthesis runs.
The algorithm is 7.4 of Nocedal & Wright (2006), with a line search by doubling and bisection.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator
from typing import Generic, NamedTuple, TypeVar

import torch
from torch import Tensor

T = TypeVar("T")
MEMORY = 50
DECREASE, CURVATURE = 1e-4, 0.9
"""The usual constants of the Wolfe conditions."""
MOST_TRIES = 20


class Point(NamedTuple, Generic[T]):
    loss: float
    gradient: Tensor
    details: T
    """Whatever else the function gave."""


def descend(function: Callable[[Tensor], tuple[Tensor, T]], start: Tensor) -> Iterator[Point[T]]:
    """The lowest point so far, after each evaluation. Ends if no step lowers the loss."""

    def evaluate(place: Tensor) -> Point[T]:
        with torch.enable_grad():
            loss, details = function((own := place.detach().requires_grad_()).view(start.shape))
            return Point(loss.item(), torch.autograd.grad(loss, own)[0], details)

    place, history = start.flatten(), deque[tuple[Tensor, Tensor, float]](maxlen=MEMORY)
    yield (here := evaluate(place))
    while True:
        direction = _direction(here, history)
        slope = float(here.gradient @ direction)
        if not slope < 0:
            return
        length, too_short, too_long = 1.0, 0.0, math.inf
        best, taken = here, 0.0
        for _ in range(MOST_TRIES):
            there = evaluate(place.add(direction, alpha=length))
            lower = there.loss < min(best.loss, here.loss + DECREASE * length * slope)
            if lower:
                best, taken, too_short = there, length, length
            else:
                too_long = length
            yield best
            if lower and there.gradient @ direction >= CURVATURE * slope:
                break
            length = 2 * length if too_long == math.inf else (too_short + too_long) / 2
        if not taken:
            return
        step, change = taken * direction, best.gradient - here.gradient
        if (curvature := float(step @ change)) > 0:
            history.append((step, change, curvature))
        place, here = place + step, best


def _direction(here: Point, history: deque[tuple[Tensor, Tensor, float]]) -> Tensor:
    direction = -here.gradient
    if not history:  # the step that would end a sum of squares, if it fell as fast all the way
        return direction * (here.loss / direction.square().sum())
    shares = []
    for step, change, curvature in reversed(history):
        shares.append(float(step @ direction) / curvature)
        direction.sub_(change, alpha=shares[-1])
    _, change, curvature = history[-1]
    direction *= curvature / float(change @ change)
    for step, change, curvature in history:
        direction.add_(step, alpha=shares.pop() - float(change @ direction) / curvature)
    return direction
