"""Estimate g from one noisy drop, and see where that estimate lies among many repeats."""

import numpy as np

from helpers.data import GRAVITY, simulate_falling_body
from helpers.demos import (
    DATA,
    FIT,
    TRUTH,
    Integer,
    LiveFigure,
    Slider,
    histogram,
)
from helpers.features import polynomial_features

REPEATS, MOST_READINGS = 1000, 200


def measure_gravity() -> LiveFigure:
    """A falling body, with controls for the noise and the number of readings."""
    errors = np.random.default_rng(1).standard_normal((MOST_READINGS, REPEATS))
    times, heights = simulate_falling_body(60, noise=0).table.to_numpy().T
    powers = polynomial_features(times, 2)
    edges = np.linspace(GRAVITY - 6, GRAVITY + 6, 62)

    live = LiveFigure(
        "Left: noisy readings of a falling body's height, with the fitted parabola. Right: a "
        f"histogram of the estimates of g from {REPEATS:,} such drops, centred on the true value.",
        columns=2,
    )
    left, right = live.axes
    left.plot(times, heights, **TRUTH.line, linewidth=1.5, label="truth")
    left.set(xlim=(-0.1, 3.1), ylim=(-5, 62), xlabel="time (s)", ylabel="height (m)")
    left.set_title("one simulated drop")
    right.axvline(GRAVITY, **TRUTH.line, linewidth=1.5)
    right.set(xlim=edges[[0, -1]], ylim=(0, 1.1), yticks=[], title=f"{REPEATS:,} simulated drops")
    right.set(xlabel="estimate of g (m/s²)", ylabel="drops (tallest bar = 1)")

    readings = live.line(left, **DATA.points, markersize=4, zorder=3, label="readings")
    parabola = live.line(left, **FIT.line, label="fit to this drop")
    spread = live.area(right, **DATA.area)
    estimate = live.line(right, **FIT.joined, markevery=[1])
    live.legend()

    def update(noise: float, n: int, drop: int) -> str:
        t, exact = simulate_falling_body(n, noise=0).table.to_numpy().T
        measured = exact[:, None] + noise * errors[:n]
        # Every drop is read at the same times, so one pseudo-inverse fits them all.
        weights = np.linalg.pinv(polynomial_features(t, 2)) @ measured
        g = -2 * weights[2]
        counts = np.histogram(g, edges)[0]
        readings.set_data(t, measured[:, drop - 1])
        parabola.set_data(times, powers @ weights[:, drop - 1])
        spread.set_xy(histogram(edges, counts / counts.max()))
        estimate.set_data(np.full(2, g[drop - 1].clip(*edges[[0, -1]])), [0, 1.05])
        exactly = " A parabola passes through any three readings." if n == 3 else ""
        return (
            f"This drop gives g = **{g[drop - 1]:.2f} m/s²**.{exactly}\nAll {REPEATS:,} drops give "
            f"{g.mean():.2f} on average, with a standard deviation of **{g.std():.2f} m/s²**."
        )

    return live.start(
        update,
        noise=Slider("noise (m)", 0, 3, value=2, step=0.1),
        n=Integer("readings", 3, MOST_READINGS, value=20, recorded=(3, 5, 10, 40, 80, 120, 200)),
        drop=Integer("drop number", 1, 50, value=1, recorded=range(1, 13)),
    )
