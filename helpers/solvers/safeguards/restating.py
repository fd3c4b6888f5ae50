"""The same problem in other coordinates, where rounding and memory do less harm."""

from collections.abc import Callable

import numpy as np

from helpers._arguments import Array
from helpers._rounding import centre
from helpers.penalties import L1, L2, NO_PENALTY, ElasticNet, Penalty
from helpers.problem import Problem
from helpers.solvers.safeguards.svd import column_sizes, orthonormal_basis, row_span


def restated(problem: Problem, start: Array) -> tuple[Problem, Array, Callable[[Array], Array]]:
    """An easier problem with the same minimum, the start in its terms, and the way back to w."""
    X, y, weights, penalty = problem.X, problem.y, problem.weights, _simplified(problem.penalty)
    if not weights.all():
        X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
    sizes = column_sizes(X) if penalty == NO_PENALTY else None
    first = int(problem.intercept)
    b, w = start[:first], start[first:]

    # Centring the data changes only the intercept, and uncouples it from the other weights.
    x_mean, y_mean = np.zeros(len(w)), np.zeros(1)
    if problem.intercept:
        X, x_mean = centre(X, weights)
        if not problem.loss.classification:
            y, y_mean = centre(y[:, None], weights)
            y = y[:, 0]
        b = b + x_mean @ w - y_mean if start.any() else b

    expand: Callable[[Array], Array] = np.asarray
    if penalty == NO_PENALTY:
        # Only the span of the features matters. A Hessian would square their condition number.
        U, T = orthonormal_basis(X, sizes)
        if not U.size:
            U, T = np.zeros((len(X), 1)), np.zeros((len(w), 1))
        X, w, expand = U, U.T @ (X @ w), T.dot
    elif isinstance(penalty, ElasticNet) and len(w) > len(X):
        if penalty.smooth:
            span = row_span(X)
            X, w, expand = span.XV, span.coordinates(w), span.weights
        elif penalty.lam2 == 0 and np.count_nonzero(w) > len(X):
            w = 0 * w  # The lasso needs at most n weights, so 0 is the nearer start.

    def back(z: Array) -> Array:
        w = expand(z[first:])
        return np.append(z[:first] + y_mean - x_mean @ w, w)

    if X is problem.X and penalty is problem.penalty:
        return problem, np.append(b, w), back
    easier = Problem(X, y, problem.loss, penalty, weights=weights, intercept=problem.intercept)
    return easier, np.append(b, w), back


def _simplified(penalty: Penalty) -> Penalty:
    """An Lp penalty that is really none, L1 or L2, in the form that the exact methods take."""
    if isinstance(penalty, ElasticNet):
        return penalty
    if penalty.lam == 0:
        return NO_PENALTY
    return {1.0: L1(penalty.lam), 2.0: L2(penalty.lam)}.get(penalty.p, penalty)
