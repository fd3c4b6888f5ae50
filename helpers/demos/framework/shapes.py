"""Many strokes as one artist.

matplotlib charges by the artist, so twenty residuals drawn as one broken line cost a twentieth
of twenty lines. The first three functions feed `line.set_data`, the others `area.set_xy`.
"""

import numpy as np
from contourpy import LineType, contour_generator
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def segments(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> Array:
    """Separate strokes from (x0, y0) to (x1, y1), broadcast together. Shape (2, 3n)."""
    x0, y0, x1, y1, gap = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
    return np.array([np.stack([x0, x1, gap], -1).ravel(), np.stack([y0, y1, gap], -1).ravel()])


def curves(x: ArrayLike, ys: ArrayLike) -> Array:
    """One curve for each row of `ys` (k, m), over `x` (m,) or (k, m). Shape (2, k(m + 1))."""
    points = np.array(np.broadcast_arrays(x, np.atleast_2d(ys)), dtype=float)
    gaps = np.full((2, points.shape[1], 1), np.nan)
    return np.concatenate([points, gaps], axis=2).reshape(2, -1)


def contour_lines(x: ArrayLike, y: ArrayLike, z: ArrayLike, levels: ArrayLike) -> Array:
    """The lines where `z` (len(y), len(x)) equals each level. Shape (2, m); m may be 0."""
    tracer = contour_generator(x, y, np.asarray(z), line_type=LineType.ChunkCombinedNan)
    pieces = [np.empty((0, 2))]
    for level in np.atleast_1d(levels):
        points = tracer.lines(float(level))[0][0]
        if points is not None:
            pieces += [np.asarray(points), np.full((1, 2), np.nan)]
    return np.concatenate(pieces).T


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike) -> Array:
    """The outline of the region between two curves over `x` (m,). Shape (2m, 2)."""
    x, low, high = np.broadcast_arrays(x, low, high)
    return np.column_stack([np.r_[x, x[::-1]], np.r_[low, high[::-1]]]).astype(float)


def bars(x: ArrayLike, heights: ArrayLike, width: float = 0.8, base: float = 0.0) -> Array:
    """The outline of bars centred on `x` (m,) that run from `base` to `heights`. Shape (4m, 2)."""
    x, heights, floor = np.broadcast_arrays(x, heights, base)
    sides = x[:, None] + np.array([-0.5, -0.5, 0.5, 0.5]) * width
    return np.column_stack([sides.ravel(), np.stack([floor, heights, heights, floor], -1).ravel()])


def histogram(edges: ArrayLike, heights: ArrayLike, base: float = 0.0) -> Array:
    """The outline of a histogram with `edges` (m + 1,) and `heights` (m,). Shape (2m + 2, 2)."""
    return np.column_stack([np.repeat(edges, 2), np.r_[base, np.repeat(heights, 2), base]])
