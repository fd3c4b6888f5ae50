"""The figures of ps1, and a failing meter seen through the student's own line and scores."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from helpers.data import GRAVITY, simulate_power_plant
from helpers.demos import DATA, FIT, SIGNAL, TRUTH, Integer, LiveFigure, Slider, show

__all__ = ["draw_estimates", "draw_records", "draw_residuals", "faulty_meter"]

HOURS = 60


def draw_records(temperature: np.ndarray, output: np.ndarray, rule: np.ndarray) -> None:
    figure, ax = plt.subplots()
    ends = [temperature.argmin(), temperature.argmax()]
    ax.plot(temperature, output, **DATA.points, markersize=3, label="simulated hours")
    ax.plot(temperature[ends], rule[ends], **TRUTH.line, label="rule of thumb")
    ax.set(xlabel="air temperature (°C)", ylabel="output (MW)")
    ax.legend()
    show(figure, "Output falls with temperature. The rule's line runs below most warm hours.")


def draw_residuals(
    temperature: np.ndarray,
    output: np.ndarray,
    forecasts: Mapping[str, np.ndarray],
    rmse: Callable[..., Any],
) -> None:
    figure, axes = plt.subplots(1, 2, sharey=True, figsize=(9, 3.4))
    for ax, (name, forecast) in zip(axes, forecasts.items(), strict=True):
        ax.plot(temperature, output - forecast, **DATA.points, markersize=3)
        ax.axhline(0, **FIT.line)
        ax.set(xlabel="air temperature (°C)", title=f"{name}: RMSE {rmse(output, forecast):.2f} MW")
    axes[0].set(ylabel="simulated residual (MW)")
    show(figure, "The rule's residuals rise with temperature. The fitted line's lie around zero.")


def draw_estimates(estimates: Mapping[tuple[int, float], Sequence[float]]) -> None:
    """A histogram of the estimates of g for each (number of readings, seconds)."""
    figure, axes = plt.subplots(1, len(estimates), sharex=True, figsize=(10, 3.4))
    for ax, ((readings, seconds), values) in zip(axes, estimates.items(), strict=True):
        ax.hist(values, bins=54, range=(6, 14), color=FIT.colour)
        ax.axvline(GRAVITY, **TRUTH.line)
        title = f"{readings} readings in {seconds:g} s\nstandard deviation {np.std(values):.2f}"
        ax.set(xlabel="estimate of g (m/s²)", title=title)
    axes[0].set(ylabel="simulated throws")
    show(figure, "Three histograms around 9.81. More readings narrow it; a longer fall does more.")


def faulty_meter(
    fit_line: Callable[..., Any], rmse: Callable[..., Any], mae: Callable[..., Any]
) -> LiveFigure:
    """The meter reads too low in the hottest hours. How far do the line and the scores move?"""
    table = simulate_power_plant(HOURS, seed=3).table.sort_values("AT")
    x, y = table["AT"].to_numpy(), table["PE"].to_numpy()
    ends = np.array([0.0, 38.0])
    clean_line = tuple(fit_line(x, y))
    forecast = np.polyval(clean_line, x)

    live = LiveFigure(
        "Simulated output against air temperature, with the least-squares line before and after "
        "a meter reads too low in the hottest hours."
    )
    (ax,) = live.axes
    ax.set(xlim=ends, ylim=(310, 510), title=f"{HOURS} simulated hours")
    ax.set(xlabel="air temperature (°C)", ylabel="recorded output (MW)")
    ax.plot(ends, np.polyval(clean_line, ends), label="line before", **TRUTH.line)
    sound = live.line(ax, label="good readings", **DATA.points)
    faulty = live.line(ax, label="faulty readings", **SIGNAL.points)
    refitted = live.line(ax, label="line after", **FIT.line)
    live.legend()

    def update(count: int, error: float) -> str:
        broken = np.arange(HOURS) >= HOURS - count
        recorded = y - error * broken
        line = tuple(fit_line(x, recorded))
        sound.set_data(x[~broken], recorded[~broken])
        faulty.set_data(x[broken], recorded[broken])
        refitted.set_data(ends, np.polyval(line, ends))
        return (
            f"The slope goes from {clean_line[0]:.2f} to **{line[0]:.2f} MW/°C**. Scored against "
            f"these readings, the old line's RMSE goes from {rmse(y, forecast):.1f} to "
            f"**{rmse(recorded, forecast):.1f} MW**, and its MAE from {mae(y, forecast):.1f} to "
            f"**{mae(recorded, forecast):.1f} MW**."
        )

    return live.start(
        update,
        count=Integer("Faulty hours", 0, 20, 2),
        error=Slider("Meter reads too low by (MW)", 0, 100, 80, step=1),
    )
