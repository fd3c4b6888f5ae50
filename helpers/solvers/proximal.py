"""The proximal step: descend on the loss alone, and then let the penalty shrink the weights.

    for k in range(n_steps):
        z = w - step * loss_gradient(w)
        w = soft_threshold(z, step * lam)    # The lasso's penalty. Others shrink in their own way.

A subgradient step jumps across 0, and almost never lands on it. A proximal step stops there.
If the loss or the penalty is not convex, these methods may stop at a local minimum.
"""

from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array
from helpers.problem import Problem
from helpers.solvers.result import Result
from helpers.solvers.safeguards.starting import require_smooth_loss, safe_step, starting_point
from helpers.solvers.safeguards.stopping import Iterates, follow


def proximal_gradient(
    problem: Problem,
    w0: ArrayLike | None = None,
    step: float | None = None,
    n_steps: int = 10_000,
    *,
    accelerate: bool = False,
    tol: float = 1e-9,
    keep_path: bool = False,
) -> Result:
    """w ← prox(w - step·∇loss(w)): descend on the loss, then shrink. The default step is 1/L.

    For the lasso this is ISTA. `accelerate` adds Nesterov's momentum, which makes it FISTA,
    and drops the momentum whenever it points uphill.
    """
    start = starting_point(problem, w0)
    require_smooth_loss(problem, "proximal_gradient")
    size = safe_step(problem.loss_smoothness) if step is None else check.positive(step, "step")

    def iterates(w: Array) -> Iterates:
        ahead, run = w, 0
        for k in count():
            new = problem.prox(ahead - size * problem.loss_gradient(ahead), size)
            yield w, k, (np.abs(new - ahead) + np.abs(ahead - w)) / size
            run = run + 1 if accelerate and (new - ahead) @ (new - w) > 0 else 0
            w, ahead = new, new + run / (run + 3) * (new - w)

    return follow(iterates(start), problem, n_steps, tol, keep_path, monotone=not accelerate)


def coordinate_descent(
    problem: Problem,
    w0: ArrayLike | None = None,
    n_steps: int = 10_000,
    *,
    tol: float = 1e-9,
    keep_path: bool = False,
) -> Result:
    """Improve one weight at a time: wⱼ ← prox(wⱼ - ∂ⱼloss/Lⱼ). One step is a sweep over them all.

    Lⱼ bounds the curvature along wⱼ alone. For the squared loss the bound is exact, so each
    update is the best value of wⱼ given the others.
    """
    start, loss = starting_point(problem, w0), problem.loss
    require_smooth_loss(problem, "coordinate_descent")
    if loss.max_curvature == np.inf:
        raise ValueError(f"the {loss.name} loss has unbounded curvature; use solve or newton")
    columns, shares = problem.A.T.copy(), problem.weights / problem.n
    steps = np.array([safe_step(bound) for bound in loss.max_curvature * columns**2 @ shares])

    def iterates(w: Array) -> Iterates:
        z, pull = problem.c + problem.A @ w, np.full(problem.d, np.inf)
        for k in count():
            yield w, k, pull
            previous, w = w, w.copy()
            for j, column in enumerate(columns):
                w[j] -= steps[j] * column.dot(shares * loss.slope(z))
                if j > 0 or not problem.intercept:
                    w[j] = problem.penalty.prox(w[j], steps[j])
                z += (w[j] - previous[j]) * column
            pull = (w - previous) / steps

    return follow(iterates(start), problem, n_steps, tol, keep_path)
