"""Newton's method: replace f by its quadratic model at w, and move to the model's minimum.

    for k in range(n_steps):
        w = w - np.linalg.solve(hessian(w), gradient(w))

Near a minimum with positive curvature, that takes very few steps. Further away the model may be
poor, so a line search shortens the move. Both solvers stop when the fall that the model predicts
is below tol, relative to a typical value of f, so the units of X and y do not matter.
"""

import numpy as np
from numpy.typing import ArrayLike

from helpers._arguments import Array
from helpers.losses import quadratic_loss, squared_loss
from helpers.penalties import ElasticNet
from helpers.problem import Objective, Problem
from helpers.solvers.active_set import minimise_l1_quadratic
from helpers.solvers.result import Result
from helpers.solvers.safeguards.curvature import backtrack, convex_hessian, newton_direction
from helpers.solvers.safeguards.starting import require_smooth_loss, starting_point
from helpers.solvers.safeguards.stopping import Iterates, follow, typical_value


def newton(
    objective: Problem | Objective,
    w0: ArrayLike | None = None,
    n_steps: int = 100,
    *,
    line_search: bool = True,
    tol: float = 1e-18,
    keep_path: bool = False,
) -> Result:
    """w ← w - η·H⁻¹∇f, with H the Hessian. It solves least squares in one step, up to rounding.

    The line search halves η until f falls enough, and treats negative curvature as positive so
    that every step leads downhill. Without it η = 1: the pure method, which may overshoot from
    a poor start and is drawn to saddles and maxima as much as to minima.
    """
    start, hessian = starting_point(objective, w0), objective.hessian
    if hessian is None:
        raise ValueError(
            "Newton's method needs a Hessian: pass Objective(value, gradient, hessian)"
        )
    unit = typical_value(objective, start)

    def iterates(w: Array) -> Iterates:
        passes = 0
        while True:
            gradient, H = np.asarray(objective.gradient(w)), np.asarray(hessian(w))
            move, fall = newton_direction(H, gradient, downhill=line_search)
            yield w, passes, fall / unit
            step, trials = backtrack(objective.value, w, move, fall) if line_search else (1, 1)
            w, passes = w + step * move, passes + trials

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
    unit = typical_value(problem, start)
    is_quadratic = problem.loss in (squared_loss, quadratic_loss)  # Then H never changes.

    def iterates(w: Array) -> Iterates:
        passes = 0
        while True:
            gradient = problem.loss_gradient(w) + 2 * lam2 * w
            if passes == 0 or not is_quadratic:
                movable = (w != 0) | (np.abs(gradient) >= lam1)
                hessian = convex_hessian(problem, w, 2 * lam2, movable)
            target = minimise_l1_quadratic(gradient, hessian, lam1, w)
            fall = float(gradient @ (w - target) + lam1 @ (np.abs(w) - np.abs(target)))
            yield w, passes, abs(fall) / unit
            step, trials = backtrack(problem.value, w, target - w, fall)
            w, passes = w + step * (target - w), passes + trials

    return follow(iterates(start), problem, n_steps, tol, keep_path)
