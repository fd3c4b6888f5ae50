"""Gradient descent in a quadratic valley, as the step size and the condition number change."""

import numpy as np

from helpers.demos import FIT, GUIDE, LOSS_SHADES, TRUTH, LiveFigure, LogSlider, Play, Slider
from helpers.demos.shared.bowl import LIMITS, START, bowl, bowl_values
from helpers.demos.shared.descent_panels import (
    Trace,
    gap_panel,
    grid_over,
    map_panel,
    size_of,
)
from helpers.solvers import gradient_descent

STEPS = 50
RECORDED_STEPS = (*range(12), *range(12, 24, 2), *range(25, STEPS, 5))


def verdict(step: float) -> str:
    """What a step does in the steepest direction, whose curvature is L = 1."""
    if np.isclose(step, 2):
        return "At exactly 2/L the path **bounces for ever** between the walls"
    if step > 2:
        return "Above 2/L the bounces grow, and the path **diverges**"
    if step > 1 + 1e-9:
        return "Between 1/L and 2/L the path **overshoots, but converges**"
    return "Up to 1/L the path **converges without overshooting**"


def step_size() -> LiveFigure:
    """A valley with L = 1, and sliders for the step size and the condition number."""
    live = LiveFigure(
        "Left: the path of gradient descent over the elliptical contours of a valley. It zigzags "
        "across the valley and moves slowly along it. Right: the gap to the least loss at each "
        "step, which tends to a straight line on a logarithmic axis.",
        columns=2,
    )
    left, right = live.axes
    map_panel(left, *LIMITS)
    gap_panel(right, "step number k", STEPS, (1e-8, 1e4))
    left.plot(0, 0, **TRUTH.points, markersize=13, label="minimum")
    grid = grid_over(left, 60)
    surface = live.shading(left, 0, 3.6, LOSS_SHADES)
    trace = Trace(live, FIT, "gradient descent")
    level = live.line(right, **GUIDE.line, label="gap at the start")
    live.handle(trace.path, point=1, along="step")
    live.legend()

    def update(step: float, condition: float, k: int) -> str:
        surface.set_data(np.sqrt(bowl_values(grid, condition)))
        path = gradient_descent(bowl(condition), START, step, k, tol=0, keep_path=True).path
        gap = bowl_values(path, condition)
        trace.show(path, np.arange(len(path)), gap)
        level.set_data([0, STEPS + 1], gap[[0, 0]])
        return (
            f"{verdict(step)}. At step {k} the gap is {size_of(gap[-1])}.\n"
            f"Each step multiplies the error by **{1 - step:.2f}** across the valley "
            f"and by **{1 - step / condition:.3f}** along it."
        )

    return live.start(
        update,
        step=Slider("step size η", 0.05, 2.2, value=1.8, step=0.05),
        condition=LogSlider("condition number κ", 1, 100, value=20),
        k=Play("step number", 0, STEPS, value=STEPS, interval=150, recorded=RECORDED_STEPS),
    )
