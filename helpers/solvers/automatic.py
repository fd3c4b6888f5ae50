"""`solve`, which looks at the loss and the penalty and picks a method that reaches the minimum."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from helpers._arguments import Array
from helpers.features import add_intercept
from helpers.losses import quadratic_loss, squared_loss
from helpers.penalties import L1, L2, NO_PENALTY, ElasticNet, Lp, Penalty
from helpers.problem import Problem
from helpers.solvers.direct import ridge
from helpers.solvers.interior import interior_point
from helpers.solvers.proximal import proximal_gradient
from helpers.solvers.result import Result, starting_point
from helpers.solvers.safe_svd import orthonormal_basis
from helpers.solvers.second_order import newton, proximal_newton


def solve(problem: Problem, w0: ArrayLike | None = None) -> Result:
    """Minimise the problem. A nearby solution w0 speeds up the methods that can start from one.

    | loss                           | no penalty, L2 | L1, elastic net |
    | ------------------------------ | -------------- | --------------- |
    | squared, quadratic             | ridge          | proximal_newton |
    | logistic, exponential, sigmoid | newton         | proximal_newton |
    | absolute, hinge, perceptron    | interior_point | interior_point  |

    Other Lp penalties need a smooth loss, and go to newton (p > 2) or proximal_gradient.
    The sigmoid loss and p < 1 are not convex, so for them the minimum may be a local one.
    The perceptron loss has its minimum at w = 0; the perceptron algorithm is `sgd`.
    """
    start, penalty = starting_point(problem, w0), _simplified(problem.penalty)
    if not problem.intercept and penalty is problem.penalty:
        return _dispatch(problem, start)

    # Centring the data changes only the intercept, and uncouples it from the other weights.
    shares = problem.weights / problem.n * problem.intercept
    x_mean = shares @ problem.X
    x_mean = np.where(problem.intercept & (np.ptp(problem.X, axis=0) == 0), problem.X[0], x_mean)
    y_mean = 0.0 if problem.loss.classification else shares @ problem.y
    centred = Problem(
        problem.X - x_mean,
        problem.y - y_mean,
        problem.loss,
        penalty,
        weights=problem.weights,
        intercept=problem.intercept,
    )
    if w0 is not None:
        start[0] -= y_mean - x_mean @ start[problem.penalised]
    result = _dispatch(centred, start)
    w = result.w.copy()
    w[0] += y_mean - x_mean @ w[problem.penalised]
    return replace(result, w=w, path=w[None])


def _dispatch(problem: Problem, start: Array) -> Result:
    penalty = problem.penalty
    if not problem.loss.smooth:
        return interior_point(problem)
    if isinstance(penalty, Lp):
        if penalty.smooth:
            return newton(problem, start)
        return proximal_gradient(problem, start, accelerate=True)
    if not penalty.smooth:
        return proximal_newton(problem, start)
    if problem.loss in (squared_loss, quadratic_loss):
        return _closed_form(problem, penalty.lam2)
    return newton(problem, start) if penalty.lam2 else _newton_on_basis(problem, start)


def _newton_on_basis(problem: Problem, start: Array) -> Result:
    """With no penalty only the span of the features matters, so use an orthonormal basis of it.

    The Hessian squares the condition number of X, which high powers of x could not afford.
    """
    X = add_intercept(problem.X) if problem.intercept else problem.X
    if not X.any():
        return newton(problem, start)
    U, T = orthonormal_basis(X)
    result = newton(Problem(U, problem.y, problem.loss, weights=problem.weights), U.T @ X @ start)
    w = T @ result.w
    return replace(result, w=w, value=problem.value(w), path=w[None])


def _closed_form(problem: Problem, lam: float) -> Result:
    """Weighted ridge regression. With centred features, the best intercept is the mean of y."""
    b = problem.weights @ problem.y / problem.n if problem.intercept else 0.0
    root = np.sqrt(problem.weights)
    w = ridge(root[:, None] * problem.X, root * (problem.y - b), lam)
    w = np.append(b, w) if problem.intercept else w
    return Result(w, problem.value(w), "converged", 1, 1.0, w[None], np.ones(1))


def _simplified(penalty: Penalty) -> Penalty:
    """An Lp penalty that is really none, L1 or L2, in the form that the exact methods take."""
    if isinstance(penalty, ElasticNet):
        return penalty
    if penalty.lam == 0:
        return NO_PENALTY
    return {1.0: L1(penalty.lam), 2.0: L2(penalty.lam)}.get(penalty.p, penalty)
