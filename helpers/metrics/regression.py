"""How far predicted numbers are from the truth. y and y_pred have shape (n,).

With `weights`, every mean is a weighted mean.
"""

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array
from helpers._rounding import is_constant


def mse(y: ArrayLike, y_pred: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """Mean squared error: mean (y - ŷ)²."""
    residuals, weights = _residuals(y, y_pred, weights)
    return float(weights @ residuals**2 / weights.sum())


def rmse(y: ArrayLike, y_pred: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """Root mean squared error: √MSE, which has the units of y."""
    return float(np.sqrt(mse(y, y_pred, weights=weights)))


def mae(y: ArrayLike, y_pred: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """Mean absolute error: mean |y - ŷ|."""
    residuals, weights = _residuals(y, y_pred, weights)
    return float(weights @ np.abs(residuals) / weights.sum())


def r2(y: ArrayLike, y_pred: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """R² = 1 - MSE(y, ŷ) / MSE(y, mean of y).

    It is 1 for a perfect fit, 0 for predicting the mean, and negative for anything worse.
    """
    y = check.vector(y, "y")
    weights = check.sample_weights(weights, y)
    if is_constant(y[weights > 0]):
        raise ValueError("y is constant, so R² is undefined: there is no variance to explain")
    baseline = np.full_like(y, np.average(y, weights=weights))
    return 1 - mse(y, y_pred, weights=weights) / mse(y, baseline, weights=weights)


def _residuals(y: ArrayLike, y_pred: ArrayLike, weights: ArrayLike | None) -> tuple[Array, Array]:
    y, y_pred = check.vector(y, "y"), check.vector(y_pred, "y_pred")
    check.same_length(y=y, y_pred=y_pred)
    weights = check.sample_weights(weights, y)
    return np.where(weights > 0, y - y_pred, 0), weights
