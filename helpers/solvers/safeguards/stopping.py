"""The loop that the solvers share: it stops, counts the cost, keeps the path and sees divergence.

"Small" has no meaning without a unit. So what is left of a gradient, or of the fall in f, is
compared with a yardstick that is taken from the data and changes with their units.
"""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from helpers import _arguments as check
from helpers._arguments import Array
from helpers.problem import Objective, Problem
from helpers.solvers.result import Result, Status

# Each iterate, from the start onwards, as (w, passes spent to reach it, what is left to do).
# The last is a gradient, or else a number without units, which is compared with tol as it is.
Iterates = Iterator[tuple[Array, float, Array | float]]

RUNAWAY = 1e100  # For ‖w‖². No real fit is this large, and squaring it still cannot overflow.


def follow(
    iterates: Iterates,
    objective: Problem | Objective,
    n_steps: int,
    tol: float,
    keep_path: bool,
    *,
    monotone: bool = False,
) -> Result:
    """Take at most n_steps from `iterates`, stopping early once the error is below tol."""
    n_steps, tol = check.count(n_steps, "n_steps"), check.non_negative(tol, "tol")
    with np.errstate(all="ignore"):  # Overflow is reported through the status.
        w, passes, left = next(iterates)
        measure = _measure(objective, left) if tol else lambda _: np.inf
        error = measure(left)
        first, path, path_passes = objective.value(w), [w], [passes]
        steps, ran_away = 0, False
        for iterate in () if error < tol else islice(iterates, n_steps):
            if ran_away := not iterate[0].dot(iterate[0]) < RUNAWAY:  # True for NaN as well.
                break
            (w, passes, left), steps = iterate, steps + 1
            error = measure(left)
            if keep_path:
                path.append(w)
                path_passes.append(passes)
            if error < tol:
                break
        value = float(objective.value(w))

    status: Status = "converged" if error < tol else "step limit"
    climbed = status != "converged" and value - first > _allowed_rise(objective, first, monotone)
    if ran_away or climbed or not np.isfinite(value):
        status = "diverged"
    if not keep_path:
        path, path_passes = [w], [passes]
    return Result(w, value, status, steps, passes, np.array(path), np.array(path_passes, float))


def _allowed_rise(objective: Problem | Objective, first: float, monotone: bool) -> float:
    """How far above its first objective a run may end without having diverged."""
    if isinstance(objective, Problem) and not objective.loss.smooth:
        return np.inf  # The slope is bounded, so a long step makes w rattle but not explode.
    # A monotone method climbs only by rounding when its step is safe. Others may overshoot.
    at_zero = objective.value(np.zeros(objective.d)) if isinstance(objective, Problem) else 0
    return (1e-9 if monotone else 10) * max(abs(first), at_zero or 1.0)


def typical_value(objective: Problem | Objective, start: Array) -> float:
    """A yardstick for changes in f: the loss of a typical poor prediction."""
    if isinstance(objective, Problem):
        return float(objective.loss(_typical_argument(objective))) or 1.0
    with np.errstate(all="ignore"):  # There are no data, so the first value must serve.
        return min(1.0, abs(float(objective.value(start)))) or 1.0


def _typical_argument(problem: Problem) -> Array:
    """A margin of 0, or a residual of one standard deviation of y."""
    if problem.loss.classification:
        return np.array(0.0)
    mean = problem.weights @ problem.c / problem.n
    spread = np.sqrt(problem.weights @ (problem.c - mean) ** 2 / problem.n)
    return np.array(max(spread, 1e-5 * abs(mean)) or 1.0)  # Finer than that, rounding hides it.


def _measure(
    objective: Problem | Objective, first: Array | float
) -> Callable[[Array | float], float]:
    """How to turn what is left to do into a number without units."""
    if not isinstance(first, np.ndarray):
        return float
    units: Array | float
    if isinstance(objective, Objective):  # There are no data, so the first gradient must serve.
        units = min(1.0, float(np.linalg.norm(first))) or 1.0
    else:
        # Entry j of the gradient is a mean of feature j times the slope of the loss.
        sizes = np.sqrt(np.einsum("i,ij,ij->j", objective.weights, objective.A, objective.A))
        slope = abs(objective.loss.slope(_typical_argument(objective)))
        units = slope * np.where(sizes > 0, sizes / np.sqrt(objective.n), 1)

    def measure(left: Array | float) -> float:
        scaled = np.divide(left, units)
        return scaled.dot(scaled) ** 0.5

    return measure
