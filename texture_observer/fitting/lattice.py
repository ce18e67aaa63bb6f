"""Evidence as a smooth function of an observer's parameters, from few of its answers.

Asking an observer can be slow, and a cross-validated fit needs thousands of nearby answers. So it
is asked only at the points of a lattice that the fits come near, once each, and cubic
interpolation gives the values and slopes between them.
"""

import math
from collections.abc import Callable

import numpy as np

CUBIC = np.linalg.inv(np.vander(np.arange(4), increasing=True))
"""Row k, times four values at 0 to 3, is the k-th coefficient of the cubic through them."""


class Lattice:
    def __init__(
        self,
        function: Callable[[np.ndarray], np.ndarray],
        low: np.ndarray,
        high: np.ndarray,
        steps: np.ndarray,
    ) -> None:
        """`function` takes parameters between `low` and `high`, which `steps` equal steps span."""
        self.function, self.low, self.steps = function, low, steps
        self.spacing = (high - low) / steps
        self._strides = np.array([math.prod(steps[:i] + 1) for i in range(len(steps))], int)
        self._known: dict[int, np.ndarray] = {}

    def point(self, indices: np.ndarray) -> np.ndarray:
        return self.low + indices * self.spacing

    def at(self, indices: np.ndarray) -> np.ndarray:
        return self._node(int(indices @ self._strides))

    def __call__(self, theta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The values (fits, …) and slopes (fits, parameters, …) at each row of `theta`."""
        fits, dimensions = theta.shape
        if not dimensions:
            values = self._node(0)
            return values[None], np.empty((fits, 0, *values.shape))
        position = (theta - self.low) / self.spacing
        first = np.clip(position.astype(int) - 1, 0, self.steps - 3)
        powers = (position - first)[..., None] ** np.arange(4)
        for_value = powers @ CUBIC
        for_slope = (powers[..., :3] * [1, 2, 3]) @ CUBIC[1:] / self.spacing[:, None]

        # The 4 × 4 × … nodes round each point, and their weights in its value and in each slope.
        nodes, weights = np.zeros((fits, 1), int), np.ones((fits, 1 + dimensions, 1))
        for i, stride in enumerate(self._strides):
            along = np.repeat(for_value[:, None, i], 1 + dimensions, axis=1)
            along[:, 1 + i] = for_slope[:, i]
            weights = (weights[..., None] * along[:, :, None]).reshape(fits, 1 + dimensions, -1)
            line = stride * (first[:, i, None] + np.arange(4))
            nodes = (nodes[..., None] + line[:, None]).reshape(fits, -1)
        needed, columns = np.unique(nodes, return_inverse=True)
        spread = np.zeros((fits, 1 + dimensions, len(needed)))
        np.put_along_axis(spread, columns.reshape(fits, 1, -1), weights, axis=2)
        table = np.array([self._node(node) for node in needed.tolist()])
        result = spread.reshape(-1, len(needed)) @ table.reshape(len(needed), -1)
        result = result.reshape(fits, 1 + dimensions, *table.shape[1:])
        return result[:, 0], result[:, 1:]

    def _node(self, node: int) -> np.ndarray:
        if node not in self._known:
            self._known[node] = self.function(self.point(node // self._strides % (self.steps + 1)))
        return self._known[node]
