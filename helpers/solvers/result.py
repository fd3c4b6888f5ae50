"""What every iterative solver returns, and the loop that they share.

A solver is written as a generator of its iterates, so that it shows the method and nothing else.
`follow` does the bookkeeping: it stops, counts the cost, keeps the path and notices divergence.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array
from helpers.losses import zero_one_loss
from helpers.problem import Objective, Problem

Status = Literal["converged", "step limit", "diverged"]

# Each iterate, from the start onwards, as (w, passes spent to reach it, error to compare with tol).
Iterates = Iterator[tuple[Array, float, float]]

RUNAWAY = 1e100  # For ‖w‖². No real fit is this large, and squaring it still cannot overflow.


@dataclass(frozen=True, eq=False)
class Result:
    """Where a solver stopped, and why."""

    w: Array
    """The last iterate. It is finite even after divergence."""
    value: float
    """The objective at w."""
    status: Status
    """A run has "diverged" if w ran away, or if it ended well above its first objective."""
    n_steps: int
    passes: float
    """The cost: how many times the solver read the data, not counting its stopping tests."""
    path: Array = field(repr=False)
    """With `keep_path=True`, every iterate, one a row: shape (n_steps + 1, d). Otherwise only w."""
    path_passes: Array = field(repr=False)
    """The cost of reaching each row of the path."""
    gap: float | None = None
    """From `interior_point`, the duality gap: value is at most this far above the minimum."""

    @property
    def converged(self) -> bool:
        return self.status == "converged"

    @property
    def diverged(self) -> bool:
        return self.status == "diverged"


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
        w, passes, error = next(iterates)
        first, path, path_passes = objective.value(w), [w], [passes]
        steps, ran_away = 0, False
        for iterate in () if error < tol else islice(iterates, n_steps):
            if ran_away := not iterate[0].dot(iterate[0]) < RUNAWAY:  # True for NaN as well.
                break
            (w, passes, error), steps = iterate, steps + 1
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
    return (1e-9 if monotone else 10) * max(abs(first), typical_value(objective))


def typical_value(objective: Problem | Objective) -> float:
    """A yardstick for changes in the objective: the cost of predicting 0, or else 1."""
    if isinstance(objective, Problem):
        return objective.value(np.zeros(objective.d)) or 1.0
    return 1.0


def starting_point(objective: Problem | Objective, w0: ArrayLike | None) -> Array:
    """A copy of w0, or zeros, after checking that there is something to learn."""
    if not isinstance(objective, Problem | Objective):
        raise TypeError(f"expected a Problem or an Objective(value, gradient), got {objective!r}")
    if isinstance(objective, Objective):
        if w0 is None:
            raise ValueError("w0 is needed: an Objective does not know how many weights it has")
        return check.vector(w0, "w0").copy()
    if objective.loss is zero_one_loss:
        raise ValueError(
            "the 0/1 loss is flat wherever it has a gradient, so it shows a solver no way down; "
            "minimise a surrogate such as logistic_loss or hinge_loss"
        )
    if objective.loss.classification:
        check.both_classes(objective.y, objective.weights)
    return np.zeros(objective.d) if w0 is None else check.coefficients(w0, "w0", objective.d).copy()


def safe_step(smoothness: float) -> float:
    """1/L, for a solver that was given no step."""
    if smoothness == np.inf:
        raise ValueError(
            "give a step: no bound L on the curvature is known here, so there is no default 1/L"
        )
    return 1 / smoothness if smoothness else 1.0


def require_smooth_loss(problem: Problem, method: str) -> None:
    """Refuse a loss with a kink, and point to the methods that can take it."""
    if not problem.loss.smooth:
        raise ValueError(
            f"{method} needs a smooth loss, and the {problem.loss.name} loss has a kink; "
            "use solve, interior_point or sgd"
        )


def norm(v: Array) -> float:
    """‖v‖, at a fraction of the cost of np.linalg.norm on short vectors."""
    return v.dot(v) ** 0.5
