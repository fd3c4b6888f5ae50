"""Telling a real difference between numbers from one that rounding made."""

import numpy as np
from numpy.typing import NDArray

from helpers._arguments import Array

ROUNDING = 100 * np.finfo(float).eps  # What a long sum may lose, as a share of its size.


def is_constant(X: Array) -> NDArray[np.bool_]:
    """For each column, whether its values differ only by rounding, as 0.3 and 0.1 + 0.2 do."""
    low, high = X.min(axis=0), X.max(axis=0)
    return high - low <= ROUNDING * np.maximum(high, -low)


def centre(X: Array, weights: Array | None = None) -> tuple[Array, Array]:
    """X less the mean of each column, and the means. A constant column becomes exactly 0."""
    shares = np.full(len(X), 1 / len(X)) if weights is None else weights / weights.sum()
    centred = X - X[0]  # The mean of what is left is small, and so is its rounding error.
    centred[..., is_constant(X)] = 0
    rest = shares @ centred
    centred -= rest
    return centred, X[0] + rest
