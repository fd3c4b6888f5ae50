"""Methods that follow the full gradient, on a `Problem` or on any `Objective`.

Each stops when ‖∇f‖ < tol; with tol=0 it takes all n_steps. A step costs one pass over the data.
"""

from collections.abc import Callable
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array
from helpers.problem import Objective, Problem
from helpers.solvers.result import Iterates, Result, follow, norm, safe_step, starting_point


def gradient_descent(
    objective: Problem | Objective,
    w0: ArrayLike | None = None,
    step: float | None = None,
    n_steps: int = 1000,
    *,
    tol: float = 1e-8,
    keep_path: bool = False,
) -> Result:
    """w ← w - step·∇f(w).

    The default step is 1/L. On a quadratic, any step above 2/L diverges. Where f has kinks this
    is the subgradient method, which with a fixed step only hovers near the minimum.
    """
    start, size = starting_point(objective, w0), _step_size(objective, step)

    def iterates(w: Array) -> Iterates:
        for k in count():
            gradient = np.asarray(objective.gradient(w))
            yield w, k, norm(gradient)
            w = w - size * gradient

    smooth = isinstance(objective, Objective) or (
        objective.loss.smooth and objective.penalty.smooth
    )
    return follow(iterates(start), objective, n_steps, tol, keep_path, monotone=smooth)


def momentum(
    objective: Problem | Objective,
    w0: ArrayLike | None = None,
    step: float | None = None,
    beta: float = 0.9,
    n_steps: int = 1000,
    *,
    tol: float = 1e-8,
    keep_path: bool = False,
) -> Result:
    """Polyak's heavy ball: from v = 0, v ← beta·v - step·∇f(w), then w ← w + v.

    The velocity builds up along a valley and cancels across it.
    """
    start, size = starting_point(objective, w0), _step_size(objective, step)
    beta = check.non_negative(beta, "beta")

    def iterates(w: Array) -> Iterates:
        velocity = np.zeros_like(w)
        for k in count():
            gradient = np.asarray(objective.gradient(w))
            yield w, k, norm(gradient)
            velocity = beta * velocity - size * gradient
            w = w + velocity

    return follow(iterates(start), objective, n_steps, tol, keep_path)


def nesterov(
    objective: Problem | Objective,
    w0: ArrayLike | None = None,
    step: float | None = None,
    beta: float | None = None,
    n_steps: int = 1000,
    *,
    tol: float = 1e-8,
    keep_path: bool = False,
) -> Result:
    """Momentum that looks ahead: v ← beta·v - step·∇f(w + beta·v), then w ← w + v.

    By default beta is k/(k + 3) at step k, which with step 1/L brings the error on a smooth convex
    f down as O(1/k²), against O(1/k) for gradient descent.
    """
    start, size = starting_point(objective, w0), _step_size(objective, step)
    fixed_beta = None if beta is None else check.non_negative(beta, "beta")

    def iterates(w: Array) -> Iterates:
        velocity = np.zeros_like(w)
        for k in count():
            coast = (k / (k + 3) if fixed_beta is None else fixed_beta) * velocity
            gradient = np.asarray(objective.gradient(w + coast))
            # A small gradient ahead says that w is a minimum only if w has stopped moving.
            yield w, k, norm(gradient) + norm(coast) / size
            velocity = coast - size * gradient
            w = w + velocity

    return follow(iterates(start), objective, n_steps, tol, keep_path)


def numerical_gradient(f: Callable[[Array], float], w: ArrayLike, eps: float = 1e-6) -> Array:
    """Central differences: entry j is (f(w + eps·eⱼ) - f(w - eps·eⱼ)) / (2·eps)."""
    w, eps = check.vector(w, "w"), check.positive(eps, "eps")
    return np.array([(f(w + nudge) - f(w - nudge)) / (2 * eps) for nudge in eps * np.eye(len(w))])


def _step_size(objective: Problem | Objective, step: float | None) -> float:
    if step is not None:
        return check.positive(step, "step")
    return safe_step(objective.smoothness if isinstance(objective, Problem) else np.inf)
