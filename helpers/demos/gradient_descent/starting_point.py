"""Gradient descent on a surface with three minima, where the start decides the end."""

from functools import lru_cache

import numpy as np

from helpers._arguments import Array
from helpers.demos import (
    DATA,
    FIT,
    LOSS_SHADES,
    SERIES,
    TRUTH,
    LiveFigure,
    Play,
    Slider,
    Toggle,
)
from helpers.demos.shared.descent_panels import Trace, grid_over, map_panel
from helpers.problem import Objective
from helpers.solvers import gradient_descent

STEP, STEPS, SETTLED = 0.03, 100, 600


def height(w: Array) -> Array:
    """(w₁² - 1)² - 0.8·w₁ + w₁w₂² + w₂⁴/2 + 1, for w of shape (..., 2)."""
    a, b = w[..., 0], w[..., 1]
    return (a**2 - 1) ** 2 - 0.8 * a + a * b**2 + b**4 / 2 + 1


def slope(w: Array) -> Array:
    """The gradient of `height`. A w of shape (2m,) holds all the w₁ of m points, then their w₂."""
    a, b = w.reshape(2, -1)
    return np.concatenate([4 * a * (a * a - 1) - 0.8 + b * b, 2 * b * (a + b * b)])


SURFACE = Objective(lambda w: float(height(w.reshape(2, -1).T).sum()), slope)


def resting_places(starts: Array, n_steps: int = SETTLED) -> Array:
    """Where descent ends from each of `starts` (..., 2). They all descend as one long vector."""
    ends = gradient_descent(SURFACE, starts.reshape(-1, 2).T.ravel(), STEP, n_steps).w
    return ends.reshape(2, -1).T.reshape(starts.shape)


def starting_point() -> LiveFigure:
    """A non-convex surface, with sliders for where the descent begins."""
    best, upper, lower, saddle = resting_places(np.array([[1, 0], [-1, 1], [-1, -1], [-1, 0]]))
    places = {
        "the **global minimum**": best,
        "the upper **local minimum**": upper,
        "the lower **local minimum**": lower,
        "a **saddle point**, which is not a minimum": saddle,
    }
    live = LiveFigure(
        "Left: a path of gradient descent on a surface with one global minimum and two local "
        "ones. It ends in a local minimum. Right: the loss at each step, which falls and then "
        "levels off above the least loss.",
        columns=2,
        size=(10, 4),
    )
    left, right = live.axes
    map_panel(left, (-1.9, 1.9), (-1.7, 1.7))
    grid = grid_over(left, 120)
    x, y = grid[..., 0], grid[..., 1]
    levels = [0, 0.4, 0.8, 1.2, 1.4, 1.7, 2, 2.5, 3, 4, 6, 9, 14]
    shades = left.contourf(
        x, y, height(grid), levels, colors=LOSS_SHADES(np.linspace(0, 1, 13)), extend="max"
    )
    ends = resting_places(grid, 150)
    basin = np.where(ends[..., 0] > 0, 0, np.where(ends[..., 1] > 0, 1, 2))
    colours = [SERIES[i].colour for i in (2, 4, 5)]
    basins = left.contourf(x, y, basin, [-0.5, 0.5, 1.5, 2.5], colors=colours, alpha=0.3)
    left.contour(x, y, height(grid), levels, colors=DATA.colour, linewidths=0.4)
    left.plot(*best, **TRUTH.points, markersize=13, label="global minimum")
    left.plot(*np.transpose([upper, lower]), "ko", fillstyle="none", ms=13, label="local minimum")
    right.axhline(float(height(best)), **TRUTH.line, linewidth=1.5, label="least loss")
    right.set(xlim=(0, STEPS + 2), ylim=(0, 6), xlabel="step number k", ylabel="loss")
    trace = Trace(live, FIT, "gradient descent")
    live.handle(trace.path, point=0, x="w1", y="w2")
    live.legend()

    def arrange(colour: bool) -> None:
        shades.set_visible(not colour)
        basins.set_visible(colour)

    @lru_cache(maxsize=1)
    def run(w1: float, w2: float) -> Array:
        return gradient_descent(SURFACE, [w1, w2], STEP, STEPS, tol=0, keep_path=True).path

    def update(w1: float, w2: float, k: int, colour: bool) -> str:
        path = run(w1, w2)
        losses = height(path)
        trace.show(path[: k + 1], np.arange(k + 1), losses[: k + 1])
        name = min(places, key=lambda name: float(np.linalg.norm(places[name] - path[-1])))
        caption = f"At step {k} the loss is {losses[k]:.2f}; the least is {height(best):.2f}.\n"
        if np.linalg.norm(places[name] - path[-1]) > 0.1:
            return f"{caption}After {STEPS} steps it is **still on its way**, over flat ground."
        return f"{caption}From this start, descent ends at {name}."

    live.scenes(arrange, "colour")
    return live.start(
        update,
        w1=Slider("starting w₁", -1.7, 1.7, value=-0.1, step=0.05),
        w2=Slider("starting w₂", -1.6, 1.6, value=1.5, step=0.05),
        k=Play(
            "step number", 0, STEPS, value=STEPS, recorded=(0, 1, 2, 4, 6, 10, 15, 20, 30, 45, 70)
        ),
        colour=Toggle("colour each start by where it ends"),
    )
