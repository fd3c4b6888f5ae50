"""Making a Newton step safe: a direction that leads downhill, and a length that lowers f."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from helpers._arguments import Array
from helpers.problem import Problem
from helpers.solvers.safeguards.hessians import FLAT, Hessian, Whole, loss_hessian


def newton_direction(hessian: Array, gradient: Array, downhill: bool) -> tuple[Array, float]:
    """-H⁻¹g, and the fall in f that the slope predicts for it. H may be singular.

    With `downhill`, negative curvature counts as positive.
    """
    curvatures, axes, scale = _principal_curvatures(hessian)
    curvatures[np.abs(curvatures) < FLAT] = 1  # Along a flat axis, take a gradient step.
    slopes = axes.T @ (gradient / scale)
    fall = float(slopes @ (slopes / np.abs(curvatures)))
    return -axes @ (slopes / (np.abs(curvatures) if downhill else curvatures)) / scale, fall


def backtrack(
    f: Callable[[Array], float], w: Array, direction: Array, fall: float
) -> tuple[float, int]:
    """Armijo's rule: the first step of 1, 1/2, 1/4, … that earns a share of the predicted fall.

    Returns the step and the number of points tried.
    """
    value = f(w)
    ceiling = value + 1e-13 * abs(value)  # Near the minimum, the fall is lost in rounding.
    step, trials = 1.0, 1
    while step > 0 and not f(w + step * direction) <= ceiling - 0.1 * step * fall:
        step, trials = step / 2, trials + 1
    return step, trials


def convex_hessian(problem: Problem, w: Array, extra: Array, movable: NDArray[np.bool_]) -> Hessian:
    """The loss's Hessian plus diag(extra), changed if need be so that its model has one minimum."""
    assert problem.loss.curvature is not None
    if problem.d > 2 * problem.n or problem.loss.curvature(problem.c + problem.A @ w).min() >= 0:
        return loss_hessian(problem, w).plus(extra)
    hessian = problem.loss_hessian(w) + np.diag(extra)
    if _principal_curvatures(hessian)[0].min() < -1e-8:
        # Turning a curvature round mixes the weights, so those that stay at 0 stand aside.
        hessian = np.where(np.outer(movable, movable), hessian, np.eye(problem.d))
    curvatures, axes, scale = _principal_curvatures(hessian)
    axes = scale[:, None] * axes
    return Whole((axes * np.maximum(np.abs(curvatures), 10 * FLAT)) @ axes.T)


def _principal_curvatures(hessian: Array) -> tuple[Array, Array, Array]:
    """Eigenvalues and eigenvectors of H / (scale·scaleᵀ), whose diagonal is ±1, and the scale."""
    scale = np.sqrt(np.abs(hessian.diagonal()))
    scale[scale < 1e-100] = 1
    scaled = hessian / scale / scale[:, None]
    if not np.isfinite(scaled).all():  # The NaNs reach w, and the run is reported as diverged.
        return np.full(len(scale), np.nan), np.eye(len(scale)), scale
    curvatures, axes = np.linalg.eigh(scaled)
    return curvatures, axes, scale
