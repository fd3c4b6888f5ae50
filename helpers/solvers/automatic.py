"""`solve`: the loss and the penalty decide which method can reach the minimum.

| loss                           | no penalty, L2 | L1, elastic net | other Lp    |
| ------------------------------ | -------------- | --------------- | ----------- |
| squared, quadratic             | ridge          | proximal_newton | minimise_lp |
| logistic, exponential, sigmoid | newton         | proximal_newton | minimise_lp |
| absolute, hinge, perceptron    | interior_point | interior_point  |             |

For p > 2 the penalty is smooth, so newton serves too, unless the Hessian is larger than the data.
With many features, truncated_newton does the work of newton in less time.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from helpers._arguments import Array
from helpers.losses import exponential_loss, logistic_loss, quadratic_loss, squared_loss
from helpers.penalties import L1, Lp
from helpers.problem import Problem
from helpers.solvers.direct import ridge
from helpers.solvers.interior import interior_point
from helpers.solvers.lp import minimise_lp
from helpers.solvers.result import Result
from helpers.solvers.safeguards.restating import restated
from helpers.solvers.safeguards.starting import starting_point
from helpers.solvers.second_order import newton, proximal_newton
from helpers.solvers.truncated import truncated_newton


def solve(problem: Problem, w0: ArrayLike | None = None) -> Result:
    """Minimise the problem. A nearby solution w0 speeds up the methods that can start from one.

    The sigmoid loss and p < 1 are not convex, so for them the minimum may be a local one.
    The perceptron loss has its minimum at w = 0; the perceptron algorithm is `sgd`.
    """
    easier, start, back = restated(problem, starting_point(problem, w0))
    result = _by_suitable_method(easier, start)
    w = back(result.w)
    return replace(result, w=w, path=w[None])


def _by_suitable_method(problem: Problem, start: Array) -> Result:
    penalty = problem.penalty
    if not problem.loss.smooth:
        return interior_point(problem)
    if isinstance(penalty, Lp):
        if penalty.p < 1:  # w = 0 is then always a local minimum, and often a poor one.
            start = min([start, *_convex_fits(problem)], key=problem.value)
        if penalty.smooth and problem.d <= problem.n:
            return newton(problem, start)
        return minimise_lp(problem, penalty, start)
    if not penalty.smooth:
        return proximal_newton(problem, start)
    if problem.loss in (squared_loss, quadratic_loss):
        return _closed_form(problem, penalty.lam2)
    if problem.d > 120 and problem.loss in (logistic_loss, exponential_loss):
        return truncated_newton(problem, start)
    return newton(problem, start)


def _convex_fits(problem: Problem) -> Iterator[Array]:
    """Fits with L1 penalties from strong to none, on features that are brought to one size."""
    X, y, loss, penalised = problem.X, problem.y, problem.loss, problem.penalised
    sizes = np.ones(problem.d)
    sizes[penalised] = np.where(X.any(axis=0), np.abs(X).max(axis=0), 1)
    X, w = X / sizes[penalised], np.zeros(problem.d)
    steepest = np.abs(problem.loss_gradient(w) / sizes)[penalised].max()
    for lam in steepest * np.array([0.3, 0.1, 0.01, 0.001, 0]):
        convex = Problem(X, y, loss, L1(lam), weights=problem.weights, intercept=problem.intercept)
        w = solve(convex, w).w
        yield w / sizes


def _closed_form(problem: Problem, lam: float) -> Result:
    """Weighted ridge regression. With centred features, the best intercept is the mean of y."""
    b = problem.weights @ problem.y / problem.n if problem.intercept else 0.0
    root = np.sqrt(problem.weights)
    X = problem.X if (root == 1).all() else root[:, None] * problem.X
    w = ridge(X, root * (problem.y - b), lam)
    w = np.append(b, w) if problem.intercept else w
    return Result(w, problem.value(w), "converged", 1, 1.0, w[None], np.ones(1))
