"""A smooth loss with the penalty lam·Σ |wⱼ|ᵖ, by two kinds of step in turn.

    w = prox(w - steps * loss_gradient(w), steps)    # Moves weights to 0, or away from it.
    w = w - np.linalg.solve(H, gradient(w))          # On the weights that are not 0.

For p < 2 the penalty's curvature is infinite at 0, so Newton's method cannot work alone. The
proximal step could, but correlated features make it very slow. Each weight has its own step size,
so the units of the features do not matter.
"""

from itertools import count

import numpy as np

from helpers._arguments import Array
from helpers.penalties import Lp
from helpers.problem import Problem
from helpers.solvers.result import Result
from helpers.solvers.safeguards.hessians import loss_hessian
from helpers.solvers.safeguards.stopping import Iterates, follow, typical_value

SHARES = 0.25 ** np.arange(20)  # Of a full step, to be tried until the objective falls.


def minimise_lp(problem: Problem, penalty: Lp, start: Array) -> Result:
    """The minimum if the loss is convex and p > 1. Otherwise a local one, no higher than start."""
    unit = typical_value(problem, start)

    def iterates(w: Array) -> Iterates:
        left = np.inf
        for k in count():
            yield w, 2 * k, left / unit
            shrunk = _proximal_step(problem, penalty, w)
            left = problem.value(w) - problem.value(shrunk)
            w, fall = _newton_step(problem, penalty, shrunk)
            left += fall

    return follow(iterates(start), problem, 1000, 1e-15, keep_path=False)


def _proximal_step(problem: Problem, penalty: Lp, w: Array) -> Array:
    gradient, value = problem.loss_gradient(w), problem.value(w)
    steps = 1 / loss_hessian(problem, w).diagonal()
    for share in SHARES:
        new = w - share * steps * gradient
        new[problem.penalised] = penalty.prox(
            new[problem.penalised], share * steps[problem.penalised]
        )
        if problem.value(new) <= value:
            return new
    return w


def _newton_step(problem: Problem, penalty: Lp, w: Array) -> tuple[Array, float]:
    """The next w, and the fall that the slope predicts."""
    penalised = np.arange(problem.d) >= problem.intercept
    curvatures = np.where(penalised, penalty.curvature(w), 0)
    if penalty.p < 1:  # The curvature is negative. Use that of a parabola which lies above.
        curvatures /= penalty.p - 1
    moving = np.flatnonzero(np.isfinite(curvatures))
    gradient, value, move = problem.gradient(w), problem.value(w), np.zeros(problem.d)
    hessian = loss_hessian(problem, w).part(moving).plus(curvatures[moving])
    move[moving] = -hessian.solve(gradient[moving])
    fall = -float(gradient @ move)
    for share in SHARES:
        new = w + share * move
        if penalty.p < 2:  # The model of the penalty is poor beyond 0.
            new[penalised & (new * w < 0)] = 0
        if problem.value(new) <= value * (1 + 1e-14):  # Rounding hides a very small fall.
            return new, fall
    return w, fall
