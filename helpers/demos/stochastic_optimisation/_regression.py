"""The small regression on which the paths of SGD are drawn."""

import numpy as np

from helpers.demos import LiveFigure
from helpers.demos.shared.descent_panels import map_panel, shade_loss
from helpers.losses import squared_loss
from helpers.problem import Problem
from helpers.solvers import least_squares

START = np.array([-2.2, 1.6])


def mapped_regression(live: LiveFigure, n: int) -> Problem:
    """n simulated examples with two correlated features. Their loss is drawn on the first panel."""
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (n, 2)) @ np.array([[1.3, 0.9], [-0.5, 0.9]])
    y = X @ [0.5, 0.0] + rng.standard_normal(n)
    problem = Problem(X, y, squared_loss)
    map_panel(live.axes[0], (-3, 2.2), (-1.4, 2.5))
    shade_loss(live.axes[0], problem.values, least_squares(X, y))
    live.axes[1].set_title(f"{n:,} simulated examples")
    return problem
