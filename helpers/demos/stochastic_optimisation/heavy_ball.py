"""Gradient descent with and without momentum, in a narrow valley."""

from functools import lru_cache

import numpy as np

from helpers._arguments import Array
from helpers.demos import FIT, SERIES, LiveFigure, Play, Slider
from helpers.demos.shared.bowl import LIMITS, START, bowl, bowl_values
from helpers.demos.shared.descent_panels import Trace, gap_panel, map_panel, shade_loss, size_of
from helpers.solvers import momentum

CONDITION, STEPS = 50, 80


def verdict(step: float, beta: float) -> str:
    """Along the valley, the error obeys a damped oscillator's equation, with these regimes."""
    if np.isclose(step, 2 * (1 + beta)):
        return "At a step of exactly 2(1 + β)/L the ball **bounces for ever**."
    if step > 2 * (1 + beta):
        return "The step is above 2(1 + β)/L, so the ball **diverges**."
    if beta == 0:
        return "With β = 0 the two methods are **the same**."
    if beta > (1 - np.sqrt(step / CONDITION)) ** 2:
        return "The ball **rolls past** the minimum and swings back."
    return "The ball **does not pass** the minimum, and more momentum would help."


def heavy_ball() -> LiveFigure:
    """A valley with L = 1 and κ = 50, with sliders for the momentum and the step size."""
    live = LiveFigure(
        "Left: two paths in a narrow valley. Gradient descent is still on its way when the path "
        "with momentum has reached the minimum. Right: their gaps on a logarithmic axis, where "
        "that of momentum falls far more steeply.",
        columns=2,
    )
    left, right = live.axes
    map_panel(left, *LIMITS)
    gap_panel(right, "step number k", STEPS, (1e-10, 1e2))
    shade_loss(left, lambda w: bowl_values(w, CONDITION), np.zeros(2))
    ball = Trace(live, SERIES[2], "with momentum", linestyle="-", markersize=3)
    plain = Trace(live, FIT, "gradient descent", markersize=3)
    valley = bowl(CONDITION)
    live.legend()

    @lru_cache(maxsize=2)
    def run(step: float, beta: float) -> Array:
        return momentum(valley, START, step, beta, STEPS, tol=0, keep_path=True).path

    def update(beta: float, step: float, k: int) -> str:
        shown = []
        for trace, kept in [(plain, 0.0), (ball, beta)]:
            path = run(step, kept)[: k + 1]
            gap = bowl_values(path, CONDITION)
            trace.show(path, np.arange(len(path)), gap)
            shown.append(size_of(gap[-1]))
        note = " Plain descent needs η < 2/L." if step >= 2 else ""
        return (
            f"At step {k} the gap is **{shown[0]}** without momentum and **{shown[1]}** with it.\n"
            f"{verdict(step, beta)}{note}"
        )

    return live.start(
        update,
        beta=Slider("momentum β", 0, 0.98, value=0.7, step=0.02),
        step=Slider(
            "step size η",
            0.1,
            3,
            value=1,
            step=0.05,
            recorded=(0.1, 0.25, 0.5, 1.5, 1.9, 2, 2.5, 3),
        ),
        k=Play("step number", 0, STEPS, value=STEPS, interval=100),
    )
