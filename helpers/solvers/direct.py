"""Fits with a closed form: set the gradient of the squared error to 0, and solve for w.

    least squares    XᵀX·w = Xᵀy             w = V·diag(1/s)·Uᵀy
    ridge            (XᵀX + αI)·w = Xᵀy      w = V·diag(s / (s² + α))·Uᵀy

Here X = U·diag(s)·Vᵀ is the singular value decomposition, and α = n·lam.
"""

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array
from helpers._rounding import is_constant
from helpers.solvers.safeguards.svd import orthonormal_basis, refined, row_span, well_conditioned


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

    Uᵀy is the part of y that the columns can reach, dividing by s undoes the stretch of X, and V
    turns the result back into weights. Solving with XᵀX instead can lose twice as many digits.

    When the columns are dependent, some s are 0 and are left out. Many w then fit equally well,
    and this is the shortest of them, unless rounding would make that one a worse fit.
    """
    X, y = check.examples(X, y)
    U, V_over_s = orthonormal_basis(X)
    return refined(lambda y: V_over_s @ (U.T @ y), X, y)


def ridge(X: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """The w that minimises mean (y - Xw)² + lam·‖w‖², with no intercept. Shape (d,)."""
    X, y = check.examples(X, y)
    n, d = X.shape
    alpha = n * check.non_negative(lam, "lam")
    if alpha == 0:
        return least_squares(X, y)
    if d > n:  # w is a combination of the rows, so n numbers are enough to describe it.
        span = row_span(X)
        return span.weights(ridge(span.XV, y, lam))
    matrix = X.T @ X + alpha * np.eye(d)
    if well_conditioned(matrix):
        return np.linalg.solve(matrix, X.T @ y)
    # The penalty is the squared error of d invented examples, each saying "√α·wⱼ should be 0".
    # This form stays accurate when the columns are nearly dependent, as powers of x are.
    return least_squares(np.vstack([X, np.sqrt(alpha) * np.eye(d)]), np.append(y, np.zeros(d)))


def ridge_filter(s: ArrayLike, alpha: float) -> Array:
    """s / (s² + α), elementwise: close to 1/s where s² ≫ α, and far below it where s² ≪ α."""
    s = check.numbers(s, "s")
    return s / (s**2 + check.positive(alpha, "alpha"))
