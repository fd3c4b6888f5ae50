"""Where the contours of a quadratic loss first touch the ball ‖w‖ₚ ≤ c."""

import numpy as np
from numpy.typing import NDArray

from helpers.demos import FIT, GUIDE, SERIES, TRUTH, LiveFigure, Slider, curves
from helpers.penalties import lp_norm

Array = NDArray[np.float64]

# The loss above its minimum is (w - w*)ᵀ·GRAM·(w - w*): two features with correlation 0.4.
GRAM = np.array([[1.0, 0.4], [0.4, 1.0]])
DISTANCE = 2.0
BUDGETS = np.linspace(0, 3, 61)
_ANGLES = np.linspace(0, 2 * np.pi, 1441)
# Rounding puts the four corners exactly on the axes.
CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).round(12) + 0.0


def unit_sphere(p: float) -> Array:
    """Points with ‖w‖ₚ = 1. Shape (1441, 2)."""
    # Below p = 2 the directions crowd towards the axes, so that spikes are sampled finely too.
    directions = np.sign(CIRCLE) * np.abs(CIRCLE) ** max(1, 2 / p)
    return directions / (np.abs(directions) ** p).sum(axis=1, keepdims=True) ** (1 / p)


def constrained_minima(centre: Array, p: float, budgets: Array) -> Array:
    """The w of least loss with ‖w‖ₚ ≤ c, for each budget c. Shape (len(budgets), 2).

    Searching the whole boundary finds the global minimum even for p < 1, which is not convex.
    """
    sphere, c = unit_sphere(p), budgets[:, None]
    # The loss at c·u, without its constant term and divided by c.
    losses = c * np.vecdot(sphere @ GRAM, sphere) - 2 * sphere @ GRAM @ centre
    return np.where(lp_norm(centre, p) <= c, centre, c * sphere[losses.argmin(axis=1)])


def lp_ball() -> LiveFigure:
    """The constrained minimum in the plane of two weights, and its path as the budget grows."""
    ellipse = CIRCLE[::16] @ np.linalg.inv(np.linalg.cholesky(GRAM))

    live = LiveFigure(
        "Left: elliptical contours of the loss touch the diamond-shaped L1 ball at a corner, where "
        "the second weight is zero. Right: both weights against the budget; the second stays at "
        "zero until the budget is large.",
        columns=2,
    )
    left, right = live.axes
    left.axhline(0, color=GUIDE.colour, linewidth=0.8)
    left.axvline(0, color=GUIDE.colour, linewidth=0.8)
    left.set(xlim=(-2.6, 4.2), ylim=(-1.6, 3.1), xlabel="weight w₁", ylabel="weight w₂")
    left.set(aspect="equal")
    right.set(xlim=(0, 3.1), ylim=(-0.1, 2.35), xlabel="budget c", ylabel="weight")

    ball = live.area(left, **SERIES[2].area | {"linestyle": "-"}, label="‖w‖ₚ ≤ c")
    contours = live.line(left, color=GUIDE.colour, linewidth=0.8)
    touching = live.line(left, **FIT.line, linewidth=1.6)
    free = live.line(left, **TRUTH.points, markersize=11, label="least squares")
    best = live.line(left, **FIT.points, markersize=8, label="best in the ball")
    first = live.line(right, **SERIES[0].line, label="w₁")
    second = live.line(right, **SERIES[1].line, label="w₂")
    marks = live.line(right, **FIT.points, markersize=8)
    corner = live.line(left, **SERIES[2].points)
    live.handle(corner, y="budget")
    live.handle(free, along="angle")
    live.legend()

    def update(p: float, budget: float, angle: float) -> str:
        centre = DISTANCE * np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        minima = constrained_minima(centre, p, np.append(BUDGETS, budget))
        path, w = minima[:-1], minima[-1]
        rings = centre + np.array([0.5, 1, 2])[:, None, None] * ellipse
        ball.set_xy(budget * unit_sphere(p)[::4])
        contours.set_data(curves(rings[..., 0], rings[..., 1]))
        touching.set_data((centre + np.sqrt((w - centre) @ GRAM @ (w - centre)) * ellipse).T)
        corner.set_data([0], [budget])
        free.set_data(centre[:, None])
        best.set_data(w[:, None])
        first.set_data(BUDGETS, path[:, 0])
        second.set_data(BUDGETS, path[:, 1])
        marks.set_data([budget] * 2, w)

        if lp_norm(centre, p) <= budget:
            remark = "The least-squares solution lies in the ball, so the budget changes nothing."
        elif p > 1:
            remark = "This ball has no corners: a weight can be small, but nothing holds it at 0."
        elif w.all():
            remark = "The contour touches a side of the ball, so both features are used."
        else:
            remark = "The contour touches a corner, so **one weight is exactly 0**."
        # On a smooth ball a weight is never 0, though the search may be too coarse to show it.
        w1, w2 = ("almost 0" if v < 0.005 and (p > 1 or v > 0) else f"{v:.2f}" for v in w)
        return f"The best weights are **({w1}, {w2})**.\n{remark}"

    return live.start(
        update,
        p=Slider("exponent p", 0.5, 6, value=1, step=0.1, recorded=(0.5, 0.7, 1.2, 1.5, 2, 3, 6)),
        budget=Slider("budget c", 0.2, 3, value=1, step=0.05),
        angle=Slider("direction of the star (°)", 5, 85, value=20, step=1),
    )
