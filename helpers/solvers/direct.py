"""Fits with a closed form: least squares and ridge regression.

None of them forms XᵀX. Doing so squares the condition number, and so loses twice as many digits.
"""

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array
from helpers._rounding import is_constant
from helpers.solvers.safe_svd import pseudo_inverse_times


def fit_line(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """The least-squares (slope, intercept): slope = cov(x, y) / var(x), through the means."""
    x, y = check.vector(x, "x"), check.vector(y, "y")
    check.same_length(x=x, y=y)
    if is_constant(x):
        raise ValueError("x is constant, so every slope fits equally well")
    dx, dy = x - x.mean(), y - y.mean()  # Centred first: raw sums of large x would cancel.
    slope = (dx @ dy) / (dx @ dx)
    return float(slope), float(y.mean() - slope * x.mean())


def least_squares(X: ArrayLike, y: ArrayLike) -> Array:
    """A w that minimises ‖y - Xw‖², by the singular value decomposition. Shape (d,).

    Write X = U·diag(s)·Vᵀ. Then Uᵀy is the part of y that the columns can reach, dividing by s
    undoes the stretch of X, and V turns the result back into weights:

        U, s, Vt = np.linalg.svd(X, full_matrices=False)
        w = Vt.T @ (U.T @ y / s)

    When the columns are dependent, some s are 0 and are left out. Many w then fit equally well,
    and this is the shortest of them. `safe_svd.py` does the same with care for rounding.
    """
    X, y = check.examples(X, y)
    return pseudo_inverse_times(X, y)


def ridge(X: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """The w that minimises mean (y - Xw)² + lam·‖w‖², with no intercept. Shape (d,).

    With α = n·lam, w = (XᵀX + αI)⁻¹Xᵀy = V·diag(s / (s² + α))·Uᵀy.
    """
    X, y = check.examples(X, y)
    n, d = X.shape
    alpha = n * check.non_negative(lam, "lam")
    if alpha == 0:
        return least_squares(X, y)
    if d > n:
        U, s, Vt = np.linalg.svd(X, full_matrices=False)
        return Vt.T @ (ridge_filter(s, alpha) * (U.T @ y))
    # The penalty is the squared error of d invented examples, each saying "√α·wⱼ should be 0".
    # This form stays accurate when the columns differ vastly in size, as powers of x do.
    return least_squares(np.vstack([X, np.sqrt(alpha) * np.eye(d)]), np.append(y, np.zeros(d)))


def ridge_filter(s: ArrayLike, alpha: float) -> Array:
    """s / (s² + α), elementwise: close to 1/s for a large singular value, and to 0 for a small."""
    s = check.numbers(s, "s")
    return s / (s**2 + check.positive(alpha, "alpha"))
