"""The figures of problem set 2, and a narrow valley that the student's own solvers cross."""

from collections.abc import Callable
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy import ndarray

from helpers.demos import GUIDE, SERIES, TRUTH, LiveFigure, Slider, show

__all__ = ["draw_disagreements", "draw_race", "valley"]

N_STEPS = 80
CLOSE = 0.01  # MW² above the least MSE.
START = (2.0, -6.0)
MOST_POINTS = 60  # A longer curve is averaged, since single updates of SGD scatter widely.


def draw_disagreements(nudges: ndarray, disagreements: dict[str, ndarray]) -> None:
    """How far each surface's central differences are from its gradient, at each nudge."""
    figure = Figure()
    ax = figure.subplots()
    for role, (name, sizes) in zip(cycle(SERIES), disagreements.items()):
        ax.loglog(nudges, sizes, **role.joined, label=name)
    ax.set(xlabel="nudge δ", ylabel="relative disagreement")
    figure.legend(loc="outside upper center", ncols=2)
    show(
        figure, "Both disagreements grow at tiny δ. Only that of the exponentials does at large δ."
    )


def draw_race(gaps: dict[str, ndarray], passes: int) -> None:
    """Each solver's gaps, which are evenly spaced from its start to the last of the passes."""
    figure = Figure(figsize=(10, 4.4))
    ax = figure.subplots()
    for role, (name, gap) in zip(cycle(SERIES), gaps.items()):
        points = np.column_stack([np.linspace(0, passes, len(gap)), gap])
        stretches = np.array_split(points[1:], min(MOST_POINTS, len(gap) - 1))
        means = [points[0], *(stretch.mean(axis=0) for stretch in stretches)]
        ax.semilogy(*np.transpose(means), **role.line, label=name)
    ax.set(xlabel="passes over the simulated hours", ylabel="gap (MW²)")
    ax.set(xlim=(0, passes), ylim=(1e-11, 1e3))
    figure.legend(loc="outside right center")
    show(figure, "SGD falls fastest, and then stops. Momentum and SVRG keep falling, and pass it.")


def valley(
    X: ndarray,
    y: ndarray,
    gradient: Callable[..., Any],
    gradient_descent: Callable[..., Any],
    momentum: Callable[..., Any],
) -> LiveFigure:
    """Both solvers on the MSE of two standardised features, X (n, 2), from one starting point."""
    best, covariance = np.linalg.lstsq(X, y)[0], X.T @ X / len(y)

    def gap_of(W: ndarray) -> ndarray:
        return np.sum((W - best) @ covariance * (W - best), axis=-1)

    def grad(w: ndarray) -> ndarray:
        return np.asarray(gradient(np.asarray(w, dtype=float), X, y), dtype=float)

    live = LiveFigure(
        "The paths of gradient descent and of momentum over the contours of the MSE, and how far "
        "each is above the least MSE after every step.",
        columns=2,
    )
    plane, progress = live.axes
    grid = np.meshgrid(np.linspace(-32, 6, 120), np.linspace(-20, 14, 120))
    levels = [3, 12, 48, 192, 768]
    plane.contour(*grid, gap_of(np.stack(grid, -1)), levels, colors=GUIDE.colour, linewidths=0.8)
    plane.plot(*best, **TRUTH.points, markersize=12, label="least MSE")
    plane.set(xlim=(-32, 6), ylim=(-20, 14), title=f"{len(y):,} simulated hours")
    plane.set(xlabel="weight of temperature (MW)", ylabel="weight of vacuum (MW)")
    progress.axhline(CLOSE, **GUIDE.line, label=f"{CLOSE} MW²")
    progress.set(xlim=(0, N_STEPS), yscale="log", ylim=(1e-6, 1e4))
    progress.set(xlabel="steps", ylabel="gap (MW²)")
    roles = {"gradient descent": SERIES[0], "momentum": SERIES[1]}
    trails = [
        live.line(plane, **role.joined, markersize=3.5, linewidth=1.2, label=name)
        for name, role in roles.items()
    ]
    errors = [live.line(progress, **role.line) for role in roles.values()]
    live.legend()

    def update(step: float, beta: float) -> str:
        paths = (
            gradient_descent(grad, np.array(START), step, N_STEPS),
            momentum(grad, np.array(START), step, beta, N_STEPS),
        )
        outcomes = []
        for trail, error, result in zip(trails, errors, paths, strict=True):
            path = np.asarray(result, dtype=float)
            gaps = gap_of(path)
            trail.set_data(*path[gaps < 1e5].T)  # Farther out, a path only costs time to draw.
            error.set_data(np.arange(len(gaps)), gaps.clip(1e-12, 1e12))
            outcomes.append(_outcome(gaps))
        return (
            f"To get within {CLOSE} MW² of the least MSE and stay there, gradient descent "
            f"{outcomes[0]}, and momentum {outcomes[1]}."
        )

    return live.start(
        update,
        step=Slider("Step size", 0.02, 0.8, 0.3, step=0.01),
        beta=Slider("Momentum β", 0, 0.95, 0.8, step=0.05),
    )


def _outcome(gaps: ndarray) -> str:
    if gaps[-1] > gaps[0]:
        return "**diverges**"
    if gaps[-1] > CLOSE:
        return f"needs **more than {N_STEPS} steps**"
    return f"needs **{np.flatnonzero(gaps > CLOSE)[-1] + 1} steps**"
