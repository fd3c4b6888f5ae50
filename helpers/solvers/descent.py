"""Gradient descent: the gradient points uphill, so take a short step the other way, and repeat.

    for k in range(n_steps):
        w = w - step * gradient(w)

Each method here is such a loop, on a `Problem` or on any `Objective`. The loop yields its iterates
to `follow`, which stops it once the gradient is below tol, relative to the sizes of X and y. With
tol=0 it takes all n_steps. A step costs one pass over the data.
"""

from collections.abc import Callable
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array
from helpers.problem import Objective, Problem
from helpers.solvers.result import Result
from helpers.solvers.safeguards.starting import safe_step, starting_point
from helpers.solvers.safeguards.stopping import Iterates, follow


def gradient_descent(
    objective: Problem | Objective,
    w0: ArrayLike | None = None,
    step: float | None = None,
    n_steps: int = 1000,
    *,
    tol: float = 1e-9,
    keep_path: bool = False,
) -> Result:
    """w ← w - step·∇f(w).

    The default step is 1/L. On a quadratic whose largest curvature is L, a step above 2/L diverges
    from almost every start. Where f has kinks this is the subgradient method, which with a fixed
    step may only get near the minimum.
    """
    start, size = starting_point(objective, w0), _step_size(objective, step)

    def iterates(w: Array) -> Iterates:
        for k in count():
            gradient = np.asarray(objective.gradient(w))
            yield w, k, gradient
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
    tol: float = 1e-9,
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
            yield w, k, gradient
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
    tol: float = 1e-9,
    keep_path: bool = False,
) -> Result:
    """Momentum that looks ahead: v ← beta·v - step·∇f(w + beta·v), then w ← w + v.

    By default beta is k/(k + 3) at step k. If f is convex, has a minimum and has curvature at
    most L, the step 1/L then brings f(w) - f(w*) down as O(1/k²), against O(1/k) for gradient
    descent.
    """
    start, size = starting_point(objective, w0), _step_size(objective, step)
    fixed_beta = None if beta is None else check.non_negative(beta, "beta")

    def iterates(w: Array) -> Iterates:
        velocity = np.zeros_like(w)
        for k in count():
            coast = (k / (k + 3) if fixed_beta is None else fixed_beta) * velocity
            gradient = np.asarray(objective.gradient(w + coast))
            # A small gradient ahead says that w is a minimum only if w has stopped moving.
            yield w, k, np.abs(gradient) + np.abs(coast) / size
            velocity = coast - size * gradient
            w = w + velocity

    return follow(iterates(start), objective, n_steps, tol, keep_path)


def numerical_gradient(f: Callable[[Array], float], w: ArrayLike, eps: float = 1e-6) -> Array:
    """Central differences: entry j is (f(w + δ·eⱼ) - f(w - δ·eⱼ)) / (2δ), with δ = eps."""
    w, eps = check.vector(w, "w"), check.positive(eps, "eps")
    nudges = (eps * (np.arange(len(w)) == j) for j in range(len(w)))
    return np.array([(f(w + nudge) - f(w - nudge)) / (2 * eps) for nudge in nudges])


def _step_size(objective: Problem | Objective, step: float | None) -> float:
    if step is not None:
        return check.positive(step, "step")
    return safe_step(objective.smoothness if isinstance(objective, Problem) else np.inf)
