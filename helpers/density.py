"""The Gaussian kernel density estimate in one dimension: a bump on each training point,

    density(x) = mean over i of exp(-(x - xᵢ)² / (2·width²)) / (width·√(2π)).

The width is a hyperparameter. The likelihood of the training points grows without limit as the
width goes to 0, so judge it on other points.
"""

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array

__all__ = ["kde_density", "kde_log_density", "kde_log_likelihood"]


def kde_log_density(train: ArrayLike, points: ArrayLike, width: float) -> Array:
    """ln density at each point. It stays finite far from the data, where the density is 0.0."""
    train, points = check.vector(train, "train"), check.vector(points, "points")
    width = check.positive(width, "width")
    # In blocks, so that the table of points by training points stays small.
    blocks = np.array_split(points, 1 + len(points) * len(train) // 100_000)
    logs = [_log_mean_exp(-0.5 * ((block[:, None] - train) / width) ** 2) for block in blocks]
    return np.concatenate(logs) - np.log(width * np.sqrt(2 * np.pi))


def kde_density(train: ArrayLike, points: ArrayLike, width: float) -> Array:
    """The density at each of the points."""
    return np.exp(kde_log_density(train, points, width))


def kde_log_likelihood(train: ArrayLike, val: ArrayLike, width: float) -> float:
    """The mean of ln density over the held-out points `val`. Higher is better."""
    return float(kde_log_density(train, check.vector(val, "val"), width).mean())


def _log_mean_exp(exponents: Array) -> Array:
    """ln mean exp along each row. With the largest term factored out, the mean cannot be 0."""
    largest = exponents.max(axis=1)
    return largest + np.log(np.exp(exponents - largest[:, None]).mean(axis=1))
