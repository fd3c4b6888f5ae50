"""Newton's method without the Hessian, for hundreds of features.

Building H takes time n·d², but a product Hv takes only n·d:

    Hv = A.T @ (curvatures * (A @ v)) / n + 2 * lam * v

The method of conjugate gradients solves H·move = -∇f from such products alone. Unless the features
are strongly correlated, a few of them give a move that is good enough.
"""

from dataclasses import replace

import numpy as np

from helpers._arguments import Array
from helpers.problem import Problem
from helpers.solvers.result import Result
from helpers.solvers.safeguards.curvature import backtrack
from helpers.solvers.safeguards.hessians import Factored, loss_rows
from helpers.solvers.safeguards.stopping import Iterates, follow, typical_value
from helpers.solvers.second_order import newton


def truncated_newton(problem: Problem, start: Array) -> Result:
    """For a convex, smooth f. If H would be cheaper than the products, `newton` takes over."""
    unit, extra = typical_value(problem, start), np.zeros(problem.d)

    def iterates(w: Array) -> Iterates:
        passes = 0
        while True:
            extra[problem.penalised] = problem.penalty.curvature(w[problem.penalised])
            H, gradient = Factored(loss_rows(problem, w), extra), problem.gradient(w)
            move, products = _conjugate_gradients(H, -gradient, problem.d // 8)
            fall = np.inf if move is None else -float(gradient @ move)
            yield w, passes, fall / unit
            if move is None:
                return
            step, trials = backtrack(problem.value, w, move, fall)
            w, passes = w + step * move, passes + products + trials

    first = follow(iterates(start), problem, 30, 1e-18, keep_path=False)
    if first.converged:
        return first
    rest = newton(problem, first.w)
    n_steps, passes = first.n_steps + rest.n_steps, first.passes + rest.passes
    return replace(rest, n_steps=n_steps, passes=passes, path_passes=np.array([passes]))


def _conjugate_gradients(H: Factored, v: Array, most: int) -> tuple[Array | None, int]:
    """A u with Hu within 2% of v, if `most` products find one, and the number of products."""
    diagonal = np.maximum(H.diagonal(), 1e-200)  # Dividing by it removes the features' units.
    u, left, direction = np.zeros_like(v), v, v / diagonal
    size = first_size = left @ direction
    for k in range(most):
        if size <= 0.02**2 * first_size:
            return u, k
        product = H @ direction
        step = size / (direction @ product)
        u, left = u + step * direction, left - step * product
        previous, size = size, left @ (left / diagonal)
        direction = left / diagonal + size / previous * direction
    return None, most
