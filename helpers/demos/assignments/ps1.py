"""A failing meter, seen through the student's own line and scores."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.data import simulate_power_plant
from helpers.demos import DATA, FIT, SIGNAL, TRUTH, Integer, LiveFigure, Slider

__all__ = ["faulty_meter"]

HOURS = 60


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
    ax.plot(ends, np.polyval(clean_line, ends), label="line before the fault", **TRUTH.line)
    sound = live.line(ax, label="sound readings", **DATA.points)
    faulty = live.line(ax, label="faulty readings", **SIGNAL.points)
    refitted = live.line(ax, label="your line, refitted", **FIT.line)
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
