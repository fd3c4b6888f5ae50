"""Fit a line by hand, and watch it move as a point on the loss surface."""

import numpy as np

from helpers.data import load_power_plant
from helpers.demos import (
    DATA,
    FIT,
    LOSS_SHADES,
    RESIDUAL,
    TRUTH,
    LiveFigure,
    Slider,
    Toggle,
    segments,
)
from helpers.metrics import mse
from helpers.solvers import fit_line

GRIPS = np.array([2.0, 34.0])  # The temperatures at which the line can be held.


def fit_by_hand() -> LiveFigure:
    """Twenty hours of the power plant, with sliders for a line's slope and intercept."""
    plant = load_power_plant(quiet=True)
    x, y = plant.table[["AT", "PE"]].to_numpy()[:20].T
    best_slope, best_intercept = fit_line(x, y)
    least = mse(y, best_intercept + best_slope * x)

    live = LiveFigure(
        "Left: output against temperature for 20 hours, with your line and its residuals. "
        "Right: the mean squared error over slope and intercept, a long diagonal valley, "
        "on which your line is one point.",
        columns=2,
    )
    left, right = live.axes
    left.plot(x, y, **DATA.points, label=plant.label)
    left.set(xlim=(0, 37), ylim=(400, 525), xlabel="air temperature (°C)", ylabel="output (MW)")
    slopes, intercepts = np.linspace(-3.6, 0.1, 120), np.linspace(448, 527, 120)
    surface = ((y - intercepts[:, None, None] - slopes[:, None] * x) ** 2).mean(axis=2)
    levels = [0, 50, 100, 200, 400, 800, 1600, 3200, 6400]
    shades = LOSS_SHADES(np.linspace(0, 1, len(levels)))
    right.contourf(slopes, intercepts, surface, levels, colors=shades, extend="max")
    rings = right.contour(
        slopes, intercepts, surface, levels[1:7:2], colors=DATA.colour, linewidths=0.7
    )
    right.clabel(rings)
    right.set(xlabel="slope (MW/°C)", ylabel="intercept (MW)", title="mean squared error (MW²)")

    ends = np.array([0, 37])
    residuals = live.line(left, **RESIDUAL.line, zorder=1, label="residuals")
    line = live.line(left, **FIT.line, label="your line")
    here = live.line(right, **FIT.points, markersize=10)
    best_line = live.line(left, **TRUTH.line, linewidth=1.5, label="best line")
    best_point = live.line(right, **TRUTH.points, markersize=12)
    best_line.set_data(ends, best_intercept + best_slope * ends)
    best_point.set_data([best_slope], [best_intercept])
    grips = live.line(left, **FIT.points)
    live.handle(grips, point=0, along="intercept")
    live.handle(grips, point=1, along="slope")
    live.handle(here, x="slope", y="intercept")
    live.legend()

    def update(slope: float, intercept: float, reveal: bool) -> str:
        predicted = intercept + slope * x
        residuals.set_data(segments(x, y, x, predicted))
        line.set_data(ends, intercept + slope * ends)
        grips.set_data(GRIPS, intercept + slope * GRIPS)
        here.set_data([slope], [intercept])
        best_line.set_visible(reveal)
        best_point.set_visible(reveal)
        error = mse(y, predicted)
        caption = f"Your line has a mean squared error of **{error:.1f} MW²**. "
        caption += f"The least possible is {least:.1f} MW²"
        if reveal:
            return f"{caption}, at slope {best_slope:.2f} and intercept {best_intercept:.1f}."
        return caption + (". You are within 5% of it." if error < 1.05 * least else ".")

    return live.start(
        update,
        slope=Slider("slope", -3.5, 0, value=-0.8, step=0.02),
        intercept=Slider("intercept", 450, 525, value=480, step=0.5),
        reveal=Toggle("reveal the best line"),
    )
