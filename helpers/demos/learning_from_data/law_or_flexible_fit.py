"""Fit the law of free fall and a flexible polynomial to the start of a drop, then extrapolate."""

import numpy as np

from helpers.data import GRAVITY
from helpers.demos import (
    DATA,
    FIT,
    GUIDE,
    SERIES,
    TRUTH,
    Integer,
    LiveFigure,
    Slider,
    Toggle,
    band,
)
from helpers.features import polynomial_features
from helpers.metrics import rmse
from helpers.solvers import least_squares

READINGS, NOISE, TOP, END = 40, 0.3, 200.0, 6.0
TERMINAL_SPEED = 20.0  # In m/s: about that of a tennis ball.


def true_height(t: np.ndarray, drag: bool) -> np.ndarray:
    """Free fall from rest, in a vacuum or against a drag that grows as the speed squared."""
    if drag:
        return TOP - TERMINAL_SPEED**2 / GRAVITY * np.log(np.cosh(GRAVITY * t / TERMINAL_SPEED))
    return TOP - GRAVITY * t**2 / 2


def law_or_flexible_fit() -> LiveFigure:
    """A parabola and a polynomial of any degree, inside and outside the range of the data."""
    errors = NOISE * np.random.default_rng(3).standard_normal((20, READINGS))
    times = np.linspace(0, END, 150)

    live = LiveFigure(
        "Left: the height of a falling body, read during the first seconds only. Two fits agree "
        "there; later the parabola follows the truth and the polynomial turns away. "
        "Right: the error of each fit against time, on a logarithmic axis.",
        columns=2,
    )
    left, right = live.axes
    left.set(xlim=(0, END), ylim=(0, 250), xlabel="time (s)", ylabel="height (m)")
    right.set(xlim=(0, END), ylim=(1e-3, 1e5), yscale="log", xlabel="time (s)")
    right.set(ylabel="distance from the truth (m)", yticks=[1e-2, 1, 1e2, 1e4])
    watched = [live.area(ax, color=GUIDE.colour, alpha=0.15, linewidth=0) for ax in live.axes]
    readings = live.line(left, **DATA.points, markersize=5, label="simulated readings")
    law = [live.line(ax, **FIT.line, label="law (degree 2)") for ax in live.axes]
    flexible = [live.line(ax, **SERIES[2].line, label="flexible fit") for ax in live.axes]
    truth = live.line(left, **TRUTH.line, linewidth=1.5, label="truth")
    edge = live.line(left, **GUIDE.points)
    live.handle(edge, x="until")
    live.legend()

    def update(degree: int, until: float, drop: int, drag: bool) -> str:
        t = np.linspace(0, until, READINGS)
        height, exact = true_height(t, drag) + errors[drop - 1], true_height(times, drag)
        readings.set_data(t, height)
        truth.set_data(times, exact)
        edge.set_data([until], [40])
        for shade, ax in zip(watched, live.axes, strict=True):
            shade.set_xy(band([0, until], *ax.get_ylim()))
        seen, everywhere = (polynomial_features(x, max(degree, 2)) for x in (t, times))
        inside, outside = [], []
        for (curve, miss), columns in [(law, 3), (flexible, degree + 1)]:
            w = least_squares(seen[:, :columns], height)
            predicted = everywhere[:, :columns] @ w
            curve.set_data(times, predicted.clip(-500, 750))
            miss.set_data(times, np.abs(predicted - exact).clip(1e-3, 1e6))
            inside.append(rmse(height, seen[:, :columns] @ w))
            outside.append(abs(predicted[-1] - exact[-1]))
        return (
            f"The law misses the readings by {inside[0]:.2f} m (root mean square), and the "
            f"flexible fit by {inside[1]:.2f} m.\nAt {END:g} s the law is wrong by "
            f"**{outside[0]:,.1f} m**, and the flexible fit by **{outside[1]:,.1f} m**."
        )

    return live.start(
        update,
        degree=Integer("flexible degree", 1, 10, value=7),
        until=Slider("readings end at (s)", 1.5, END, value=3, step=0.1),
        drop=Integer("drop number", 1, len(errors), value=1, recorded=range(1, 5)),
        drag=Toggle("air resistance"),
    )
