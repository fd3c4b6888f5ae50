"""Fits with a closed form."""

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array


def fit_line(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """The least-squares (slope, intercept)."""
    x, y = check.vector(x, "x"), check.vector(y, "y")
    check.same_length(x=x, y=y)
    if np.ptp(x) == 0:
        raise ValueError("x is constant, so every slope fits equally well")
    dx, dy = x - x.mean(), y - y.mean()
    slope = (dx @ dy) / (dx @ dx)
    return float(slope), float(y.mean() - slope * x.mean())


def least_squares(X: ArrayLike, y: ArrayLike) -> Array:
    """A w that minimises ‖y - Xw‖²."""
    X, y = check.examples(X, y)
    scale = np.linalg.norm(X, axis=0)
    scale[scale == 0] = 1
    return np.linalg.lstsq(X / scale, y)[0] / scale


def least_absolute_deviations(X: ArrayLike, y: ArrayLike) -> Array:
    """A w that minimises mean |y - Xw|, from the multipliers of the dual linear programme."""
    from scipy.optimize import linprog

    X, y = check.examples(X, y)
    return -linprog(-y, A_eq=X.T, b_eq=np.zeros(X.shape[1]), bounds=(-1, 1)).eqlin.marginals
