"""The still figures of lecture 3."""

from functools import partial

import numpy as np
from matplotlib.figure import Figure

from helpers._arguments import Array
from helpers.demos import DATA, FIT, GUIDE, SERIES, TRUTH, show
from helpers.demos.shared.descent_panels import map_panel, shade_loss
from helpers.problem import Objective
from helpers.solvers import gradient_descent


def draw_nudge_errors(nudges: Array, forward: Array, central: Array) -> None:
    """The errors of the two finite differences, against the size of the nudge."""
    figure = Figure()
    ax = figure.subplots()
    ax.loglog(nudges, forward, **SERIES[1].line, label="forward difference")
    ax.loglog(nudges, central, **SERIES[0].line, label="central difference")
    ax.set(xlabel="nudge δ", ylabel="error", title="the derivative of exp(w) at w = 1")
    ax.legend(loc="upper center")
    show(figure, "Error against nudge. Both curves are V-shaped, and the central one goes lower.")


def rotated_valley(
    curvatures: tuple[float, float], step: float, degrees: float
) -> tuple[Array, Array]:
    """The Hessian of a valley that is rotated with its start, and 25 steps of descent in it."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    rotation = np.array([[cos, -sin], [sin, cos]])
    hessian = rotation @ np.diag(curvatures) @ rotation.T
    valley = Objective(lambda w: w @ hessian @ w / 2, hessian.dot)
    return hessian, gradient_descent(valley, rotation @ [-4, 1], step, 25, keep_path=True).path


def draw_rotated_valley(curvatures: tuple[float, float], step: float) -> None:
    """Descent in a valley along the first weight, and in the same valley rotated by 45°."""
    figure = Figure(figsize=(10, 3.8))
    axes = figure.subplots(1, 2)
    for ax, degrees, title in zip(axes, (0, 45), ("along w₁", "rotated by 45°"), strict=True):
        hessian, path = rotated_valley(curvatures, step, degrees)
        map_panel(ax, (-5.5, 3), (-3.8, 2))
        shade_loss(ax, partial(_height, hessian), np.zeros(2))
        ax.plot(*path.T, **FIT.joined, linewidth=1.4, markersize=4)
        ax.set_title(title)
    show(figure, "Two valleys, one a rotated copy of the other. The zigzag path is rotated too.")


def _height(hessian: Array, w: Array) -> Array:
    return np.sum(w @ hessian * w, axis=-1) / 2


def draw_tangent_and_parabola() -> None:
    """f(w) = √(1 + w²), whose curvature is at most L = 1, between its two bounds at w = 1.3."""
    grid, w = np.linspace(-1.2, 2.8, 200), 1.3
    value, slope = np.hypot(1, w), w / np.hypot(1, w)
    tangent = value + slope * (grid - w)
    marks = np.array([0, w - slope, w])

    figure = Figure(figsize=(10, 3.5))
    ax = figure.subplots()
    ax.plot(grid, tangent + (grid - w) ** 2 / 2, **SERIES[1].line, label="parabola of curvature L")
    ax.plot(grid, np.hypot(1, grid), **DATA.line, linewidth=3, label="objective f")
    ax.plot(grid, tangent, **SERIES[2].line, label="tangent at w")
    ax.vlines(marks, 0, [1, value - slope**2 / 2, value], **GUIDE.line)
    ax.plot(marks, np.hypot(1, marks), **DATA.points, markersize=9)
    ax.set(xlim=(-1.2, 2.8), ylim=(0, 3.2), xlabel="weight", ylabel="value", yticks=[])
    ax.set_xticks(marks, ["w*", "w⁺", "w"])
    figure.legend(loc="outside right center")
    show(figure, "A convex curve. At w it touches a tangent below it and a parabola above it.")


def draw_gaps(
    plant_gap: Array, plant_bound: Array, valley_gap: Array, valley_bound: Array, plant_label: str
) -> None:
    """The plant's gaps from step 0 on a log axis, and the valley's from step 1 on two."""
    figure = Figure(figsize=(10, 3.6))
    left, right = figure.subplots(1, 2)
    left.semilogy(plant_gap, **FIT.line, label="measured")
    left.semilogy(plant_bound, **TRUTH.line, label="linear bound")
    left.set(xlabel="step number k", ylabel="gap (MW²)", title=f"{plant_label}, standardised")
    steps = np.arange(1, len(valley_gap) + 1)
    right.loglog(steps, valley_gap, **FIT.line, label="measured")
    right.loglog(steps, valley_bound, **TRUTH.line, label="1/k bound")
    right.set(xlabel="step number k", ylabel="gap", title="simulated flat valley, κ = 10⁶")
    left.legend()
    right.legend()
    show(figure, "Two measured gaps. Each becomes a straight line, parallel to its bound.")
