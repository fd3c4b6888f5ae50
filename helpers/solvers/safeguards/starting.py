"""Before a solver's first step: does it suit the problem, and where does it start?"""

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array
from helpers.losses import zero_one_loss
from helpers.problem import Objective, Problem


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
