"""The share of each pixel that a shape covers. `x` and `y` are pixel edges, from its center."""

import math

import numpy as np


def disc(x: np.ndarray, y: np.ndarray, radius: float) -> np.ndarray:
    """Exact: the mixed difference of the disc's area between its center and each pixel corner."""
    if radius <= 0:
        return np.zeros((len(y) - 1, len(x) - 1), np.float32)
    u, v = np.minimum(abs(x) / radius, 1), np.minimum(abs(y) / radius, 1)[:, None]
    strip_u, strip_v = ((t * np.sqrt(1 - t * t) + np.arcsin(t)) / 2 for t in (u, v))
    area = (strip_u - math.pi / 4) + strip_v
    np.copyto(area, u * v, where=u * u <= 1 - v * v)
    area *= np.sign(x) * radius
    area *= np.sign(y)[:, None] * radius
    columns = area[1:] - area[:-1]
    return (columns[:, 1:] - columns[:, :-1]).astype(np.float32)


def rotated(x: np.ndarray, y: np.ndarray, degrees: float) -> tuple[np.ndarray, np.ndarray]:
    """Pixel centers across and along an axis that is turned clockwise from the vertical."""
    x, y = (x[:-1] + 0.5).astype(np.float32), (y[:-1, None] + 0.5).astype(np.float32)
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cos + y * sin, y * cos - x * sin


def ellipse(u: np.ndarray, v: np.ndarray, a: float, b: float) -> np.ndarray:
    """`superellipse` at a power of 2, which needs no powers and so is several times faster."""
    if min(a, b) <= 0:
        return np.zeros_like(u)
    u, v = u * u / a**2 + 1e-6, v * v / b**2 + 1e-6
    squared = u + v
    distance = (squared - np.sqrt(squared)) / np.sqrt(u / a**2 + v / b**2)
    return np.minimum(np.maximum(0.5 - distance, 0), 1)


def superellipse(u: np.ndarray, v: np.ndarray, a: float, b: float, power: float) -> np.ndarray:
    """|u/a|^power + |v/b|^power ≤ 1, antialiased by each pixel center's distance to the edge."""
    if min(a, b) <= 0:
        return np.zeros_like(u)
    u, v = np.maximum(abs(u) / a, 1e-3), np.maximum(abs(v) / b, 1e-3)
    largest = np.maximum(u, v)
    norm = largest * ((u / largest) ** power + (v / largest) ** power) ** (1 / power)
    slope = np.sqrt(((u / norm) ** (power - 1) / a) ** 2 + ((v / norm) ** (power - 1) / b) ** 2)
    return np.clip(0.5 - (norm - 1) / slope, 0, 1)


def equal_area_radius(diameter: float, power: float) -> float:
    """The half width of the superellipse that has the area of a disc."""
    fill = math.gamma(1 + 1 / power) ** 2 / math.gamma(1 + 2 / power)
    return diameter / 2 * math.sqrt(math.pi / (4 * fill))
