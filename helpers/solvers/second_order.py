"""Newton's method: replace f by its quadratic model at w, and move to the model's minimum.

Both solvers stop when the fall that the model predicts is below tol·f(0), so the test does not
depend on the units of the features or of y. (For an `Objective` the fall is compared with tol.)
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from helpers._arguments import Array
from helpers.penalties import ElasticNet
from helpers.problem import Objective, Problem
from helpers.solvers.active_set import minimise_l1_quadratic
from helpers.solvers.result import (
    Iterates,
    Result,
    follow,
    require_smooth_loss,
    starting_point,
    typical_value,
)

FLAT = 1e-14  # Curvature below this, with the Hessian's diagonal scaled to 1, is rounding error.


def newton(
    objective: Problem | Objective,
    w0: ArrayLike | None = None,
    n_steps: int = 100,
    *,
    line_search: bool = True,
    tol: float = 1e-18,
    keep_path: bool = False,
) -> Result:
    """w ← w - t·H⁻¹∇f, with H the Hessian. It solves least squares in one step.

    The line search halves t until f falls enough, and treats negative curvature as positive so
    that every step leads downhill. Without it t = 1: the pure method, which may overshoot from
    a poor start and is drawn to saddles and maxima as much as to minima.
    """
    start, hessian = starting_point(objective, w0), objective.hessian
    if hessian is None:
        raise ValueError(
            "Newton's method needs a Hessian: pass Objective(value, gradient, hessian)"
        )
    unit = typical_value(objective)

    def iterates(w: Array) -> Iterates:
        passes = 0
        while True:
            gradient = np.asarray(objective.gradient(w))
            curvatures, axes, scale = _principal_curvatures(np.asarray(hessian(w)))
            curvatures[np.abs(curvatures) < FLAT] = 1  # Along a flat axis, take a gradient step.
            slopes = axes.T @ (gradient / scale)
            fall = float(slopes @ (slopes / np.abs(curvatures)))
            yield w, passes, fall / unit
            if line_search:
                curvatures = np.abs(curvatures)
            direction = -axes @ (slopes / curvatures) / scale
            t, trials = _backtrack(objective.value, w, direction, fall) if line_search else (1, 1)
            w, passes = w + t * direction, passes + trials

    return follow(iterates(start), objective, n_steps, tol, keep_path)


def proximal_newton(
    problem: Problem,
    w0: ArrayLike | None = None,
    n_steps: int = 200,
    *,
    tol: float = 1e-15,
    keep_path: bool = False,
) -> Result:
    """Newton's method for a smooth loss with an L1 or elastic-net penalty.

    Only the smooth part of f is replaced by its quadratic model. The model plus lam1·‖w‖₁ is a
    lasso, which is solved exactly, so dropped weights are exactly 0.
    """
    start, penalty = starting_point(problem, w0), problem.penalty
    require_smooth_loss(problem, "proximal_newton")
    if not isinstance(penalty, ElasticNet):
        raise ValueError(f"proximal_newton cannot take {penalty}; use proximal_gradient")
    lam1, lam2 = np.zeros((2, problem.d))
    lam1[problem.penalised], lam2[problem.penalised] = penalty.lam1, penalty.lam2
    unit = typical_value(problem)

    def iterates(w: Array) -> Iterates:
        passes = 0
        while True:
            gradient = problem.loss_gradient(w) + 2 * lam2 * w
            hessian = problem.loss_hessian(w) + np.diag(2 * lam2)
            if _principal_curvatures(hessian)[0].min() < -1e-8:
                # Turning a curvature round mixes the weights, so those that stay at 0 stand aside.
                free = (w != 0) | (np.abs(gradient) >= lam1)
                hessian = np.where(np.outer(free, free), hessian, np.eye(problem.d))
            hessian = _made_convex(hessian)
            target = minimise_l1_quadratic(gradient, hessian, lam1, w)
            fall = gradient @ (w - target) + lam1 @ (np.abs(w) - np.abs(target))
            yield w, passes, abs(fall) / unit
            t, trials = _backtrack(problem.value, w, target - w, fall)
            w, passes = w + t * (target - w), passes + trials

    return follow(iterates(start), problem, n_steps, tol, keep_path)


def _backtrack(
    f: Callable[[Array], float], w: Array, direction: Array, fall: float
) -> tuple[float, int]:
    """Armijo's rule: the first t of 1, 1/2, 1/4, … that earns a share of the predicted fall.

    Returns t and the number of points tried.
    """
    value = f(w)
    ceiling = value + 1e-13 * abs(value)  # Near the minimum, the fall is lost in rounding.
    t, trials = 1.0, 1
    while t > 0 and not f(w + t * direction) <= ceiling - 0.1 * t * fall:
        t, trials = t / 2, trials + 1
    return t, trials


def _principal_curvatures(hessian: Array) -> tuple[Array, Array, Array]:
    """Eigenvalues and eigenvectors of H / (scale·scaleᵀ), whose diagonal is ±1, and the scale."""
    scale = np.sqrt(np.abs(hessian.diagonal()))
    scale[scale < 1e-100] = 1
    scaled = hessian / scale / scale[:, None]
    if not np.isfinite(scaled).all():  # The NaNs reach w, and the run is reported as diverged.
        return np.full(len(scale), np.nan), np.eye(len(scale)), scale
    curvatures, axes = np.linalg.eigh(scaled)
    return curvatures, axes, scale


def _made_convex(hessian: Array) -> Array:
    """The Hessian with every curvature made positive, so that its model has a single minimum."""
    curvatures, axes, scale = _principal_curvatures(hessian)
    axes = scale[:, None] * axes
    return (axes * np.maximum(np.abs(curvatures), 10 * FLAT)) @ axes.T
