"""Straight decision boundaries in the plane."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers.demos import segments

Array = NDArray[np.float64]
REACH = 40  # Further than any panel extends.


def level_lines(w: Array, levels: ArrayLike = 0) -> Array:
    """The lines w₀ + w₁x₁ + w₂x₂ = level, for `set_data`. There are none if w₁ = w₂ = 0."""
    length = np.hypot(w[1], w[2])
    if length == 0:
        return np.empty((2, 0))
    across = w[1:] / length
    x1, x2 = np.outer(across, (np.atleast_1d(levels) - w[0]) / length)
    along1, along2 = REACH * across[1], -REACH * across[0]
    return segments(x1 - along1, x2 - along2, x1 + along1, x2 + along2)
