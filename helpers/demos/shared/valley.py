"""Least-squares problems whose curvatures are known exactly, for measuring rates."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import hadamard

from helpers._arguments import Array
from helpers.losses import squared_loss
from helpers.penalties import NO_PENALTY
from helpers.problem import Problem
from helpers.solvers import least_squares


def simulate_valley(condition: float, d: int, n: int = 256, noise: float = 2.0) -> Problem:
    """Least squares with d curvatures, evenly spaced in the logarithm from 1 to 1/condition.

    The minimum is at w = (1, …, 1), where the residuals have root mean square `noise`.
    n must be a power of 2, and larger than d.
    """
    if not (condition >= 1 and 0 < d < n and noise >= 0):
        raise ValueError("simulate_valley needs condition ≥ 1, 0 < d < n and noise ≥ 0.")
    rng = np.random.default_rng(0)
    # Columns of ±1 that are exactly orthogonal make the Hessian diagonal.
    signs = hadamard(n)[:, rng.permutation(n)[:d]]
    X = signs * np.sqrt(np.geomspace(1, 1 / condition, d) / 2)
    residuals = rng.standard_normal(n)
    residuals -= signs @ (residuals @ signs) / n
    residuals *= noise / np.sqrt(np.mean(residuals**2))
    return Problem(X, X.sum(axis=1) + residuals, squared_loss)


def gaps(problem: Problem, path: ArrayLike) -> Array:
    """f(w) - f(w*) of a least-squares problem, for each w in `path` (..., d).

    It is computed as ½·zᵀHz with z = w - w*, since subtracting two losses would lose a small gap.
    """
    if problem.loss is not squared_loss or problem.penalty is not NO_PENALTY:
        raise ValueError("gaps needs a problem with the squared loss and no penalty.")
    root = np.sqrt(problem.weights)
    best = least_squares(root[:, None] * problem.A, -root * problem.c)
    errors = np.asarray(path) - best
    return np.sum(errors @ problem.hessian(best) * errors, axis=-1) / 2
