"""One faulty reading pulls on the least-squares line and on the least-absolute-error line."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from helpers.data import load_power_plant
from helpers.demos import DATA, FIT, GUIDE, SERIES, LiveFigure, Slider
from helpers.solvers import fit_line

Array = NDArray[np.float64]
READINGS = np.arange(300.0, 601.0, 5.0)


def least_absolute_lines(x: Array, ys: Array) -> Array:
    """The (slope, intercept) of least absolute error for each row of `ys` (k, n). Shape (k, 2).

    Some best line passes through two of the points, and with so few points it is quicker to try
    every pair than to solve a linear programme.
    """
    i, j = np.nonzero(x[:, None] < x)
    slopes = (ys[:, j] - ys[:, i]) / (x[j] - x[i])
    intercepts = ys[:, i] - slopes * x[i]
    errors = np.zeros_like(slopes)
    for x_point, y_point in zip(x, ys.T, strict=True):
        errors += np.abs(y_point[:, None] - intercepts - slopes * x_point)
    best = np.arange(len(ys)), errors.argmin(axis=1)
    return np.column_stack([slopes[best], intercepts[best]])


def move_an_outlier() -> LiveFigure:
    """Twenty hours of the power plant and a 21st that can be put anywhere."""
    plant = load_power_plant(quiet=True)
    x, y = plant.table[["AT", "PE"]].to_numpy()[:20].T
    clean_slope, clean_intercept = fit_line(x, y)
    ends = np.array([0, 37])

    live = LiveFigure(
        "Left: 20 hours and one faulty reading, fitted under squared and under absolute loss. "
        "Right: each fitted slope against the faulty reading. Under squared loss it changes "
        "without limit; under absolute loss it soon stops changing.",
        columns=2,
    )
    left, right = live.axes
    left.plot(x, y, **DATA.points, label=plant.label)
    left.plot(ends, clean_intercept + clean_slope * ends, **GUIDE.line, label="no fault")
    left.set(xlim=ends, ylim=(290, 610), xlabel="air temperature (°C)", ylabel="output (MW)")
    right.axhline(clean_slope, **GUIDE.line)
    right.set(xlim=(290, 610), ylim=(-5, 1.5), xlabel="faulty reading (MW)")
    right.set(ylabel="fitted slope (MW/°C)")

    losses = {"squared loss": FIT, "absolute loss": SERIES[2]}
    lines = [live.line(left, **role.line, label=name) for name, role in losses.items()]
    traces = [live.line(right, **role.line) for role in losses.values()]
    marks = [live.line(right, **role.points, markersize=9) for role in losses.values()]
    fault = live.line(left, **SERIES[1].points | {"marker": "X"}, markersize=12, label="fault")
    live.handle(fault, x="temperature", y="reading")
    live.legend()

    @lru_cache
    def fits(temperature: float) -> tuple[Array, Array]:
        """Both lines, for every reading that the slider offers."""
        x_all = np.append(x, temperature)
        ys = np.column_stack([np.tile(y, (len(READINGS), 1)), READINGS])
        return np.polyfit(x_all, ys.T, 1).T, least_absolute_lines(x_all, ys)

    def update(reading: float, temperature: float) -> str:
        row = np.abs(READINGS - reading).argmin()
        fault.set_data([temperature], [READINGS[row]])
        for fit, line, trace, mark in zip(fits(temperature), lines, traces, marks, strict=True):
            slope, intercept = fit[row]
            line.set_data(ends, intercept + slope * ends)
            trace.set_data(READINGS, fit[:, 0])
            mark.set_data([READINGS[row]], [slope])
        squared, absolute = (fit[row, 0] for fit in fits(temperature))
        return (
            f"The slope is **{squared:.2f}** under squared loss and **{absolute:.2f}** under "
            f"absolute loss.\nWithout the fault, least squares gives {clean_slope:.2f} MW/°C."
        )

    return live.start(
        update,
        reading=Slider("reading (MW)", 300, 600, value=560, step=5),
        temperature=Slider("temperature (°C)", 1, 36, value=34, step=1),
    )
