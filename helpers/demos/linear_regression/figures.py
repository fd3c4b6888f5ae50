"""The still figures of lecture 2."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from helpers.demos import DATA, FIT, GUIDE, RESIDUAL, SERIES, show


def draw_hours(temperature: np.ndarray, output: np.ndarray, source: str) -> None:
    figure, ax = plt.subplots()
    ax.plot(temperature, output, **DATA.points)
    ax.set(xlabel="air temperature (°C)", ylabel="output (MW)")
    ax.set_title(f"{len(output)} hours, {source}")
    show(figure, "Output against air temperature. The points fall along a roughly straight line.")


def draw_slopes(slopes: np.ndarray, source: str) -> None:
    figure, ax = plt.subplots(figsize=(7.5, 3))
    ax.hist(slopes, bins=30, histtype="stepfilled", **DATA.area)
    ax.set(xlabel="fitted slope (MW/°C)", ylabel="groups")
    ax.set_title(f"{source}: standard deviation {slopes.std():.2f}")
    show(
        figure, f"A histogram of the fitted slopes, shaped like a bell around {slopes.mean():.1f}."
    )


def draw_projection() -> None:
    figure, ax = plt.subplots(figsize=(8, 2.9))
    ax.fill([-1.5, 7, 9.5, 1], [-0.9, -0.9, 1.1, 1.1], color="0.92")
    origin, fit, target = (0, 0), (5, 0), (5, 3)
    for start, end, role in [(origin, target, DATA), (origin, fit, FIT), (fit, target, RESIDUAL)]:
        arrow = {"arrowstyle": "-|>", "color": role.colour, "lw": 2.5, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", end, start, arrowprops=arrow)
    ax.plot([4.65, 4.65, 5], [0, 0.35, 0.35], color=GUIDE.colour, linewidth=1.2)
    ax.text(2.7, 1.9, "targets $y$", ha="right")
    ax.text(2.5, -0.55, "best fit $Xw^*$", ha="center")
    ax.text(5.2, 1.9, "residuals $y - Xw^*$")
    ax.text(5.5, 0.05, "all possible\npredictions $Xw$", color="0.3")
    ax.set(xlim=(-1.6, 9.6), ylim=(-1, 3.1))
    ax.axis("off")
    show(
        figure,
        "The vector of targets rises out of the plane of possible predictions. The best fit lies "
        "in the plane, directly below it, and the residual joins the two at a right angle.",
    )


def nearby_means(x: np.ndarray, residuals: np.ndarray) -> pd.DataFrame:
    """The means of x and of the residuals in 15 groups of equal size, from low x to high."""
    return pd.DataFrame({"x": x, "r": residuals}).groupby(pd.qcut(x, 15)).mean()


def draw_residuals(temperature: np.ndarray, residuals: np.ndarray, source: str) -> None:
    means = nearby_means(temperature, residuals)
    figure, ax = plt.subplots(figsize=(8.5, 3.7))
    ax.plot(temperature, residuals, **DATA.points, markersize=2, alpha=0.15)
    ax.plot(means["x"], means["r"], **FIT.joined, label="mean of nearby residuals")
    ax.axhline(0, **GUIDE.line)
    ax.set(xlabel="air temperature (°C)", ylabel="residual (MW)", ylim=(-15, 15), title=source)
    ax.legend(loc="lower left", frameon=True)
    show(figure, "Residuals against temperature. Their mean is above zero only at the two ends.")


def draw_solver_errors(conditions: np.ndarray, errors: Mapping[str, Sequence[float]]) -> None:
    figure, ax = plt.subplots(figsize=(9.5, 3.8))
    for method, role in zip(errors, [SERIES[1], SERIES[0], SERIES[2]], strict=True):
        ax.loglog(conditions, errors[method], **role.joined, label=method)
    ax.axhline(0.1, **GUIDE.line, label="no correct digit")
    ax.set(xlabel="condition number of X", ylabel="relative error of w", title="simulated matrices")
    figure.legend(loc="outside right center")
    show(figure, "Error against condition number. The normal equations lose digits twice as fast.")
