"""The demo and figures of problem set 5, which show what the student's own functions compute."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from numpy import ndarray

from helpers.data import simulate_power_plant
from helpers.demos import (
    DATA,
    FIT,
    GUIDE,
    SERIES,
    TRAINING,
    VALIDATION,
    Choice,
    Integer,
    LiveFigure,
    curves,
    show,
)
from helpers.metrics import mse

__all__ = ["audit_the_curve", "draw_choices", "draw_curves", "draw_widths"]

DEGREES = range(1, 10)
FOLDS = 6  # Divides every number of hours, so an answer that misses an edge still drives the demo.
HOURS = {"24": 24, "48": 48, "96": 96}
TOP_RMSE = 100


def _fit(X: ndarray, y: ndarray) -> Callable[[ndarray], ndarray]:
    w = np.linalg.lstsq(X, y)[0]
    return lambda X_new: X_new @ w


def audit_the_curve(
    polynomial_features: Callable[..., Any],
    kfold: Callable[..., Any],
    cross_validate: Callable[..., Any],
) -> LiveFigure:
    """The fit of each split, beside the training and cross-validated error of every degree."""
    draft = simulate_power_plant(24, seed=10).table
    later = simulate_power_plant(72, seed=11).table
    temperature, output = (np.append(draft[name], later[name]) for name in ("AT", "PE"))
    grid = np.linspace(2, 36, 120)

    def powers(celsius: ndarray, degree: int) -> ndarray:
        return np.asarray(polynomial_features((celsius - 20) / 10, degree), dtype=float)

    @lru_cache
    def audit(n: int, shuffle: int) -> tuple[list[Any], ndarray, ndarray]:
        splits = kfold(n, FOLDS, np.random.default_rng(shuffle))
        folds = [tuple(np.array(list(part)) for part in split) for split in splits]
        y, designs = output[:n], [powers(temperature[:n], degree) for degree in DEGREES]
        training = [mse(y, _fit(X, y)(X)) for X in designs]
        validation = [float(cross_validate(_fit, mse, X, y.copy(), folds)) for X in designs]
        return folds, np.sqrt(training), np.sqrt(validation)

    live = LiveFigure(
        "Left: simulated output against temperature, with one polynomial for each of six splits. "
        "Right: training and cross-validated RMSE against the degree.",
        columns=2,
    )
    left, right = live.axes
    left.set(xlim=(2, 36), ylim=(405, 510), title="simulated hours")
    left.set(xlabel="air temperature (°C)", ylabel="output (MW)")
    right.set(xlim=(0.5, 9.5), xticks=DEGREES, yscale="log", ylim=(2.5, 1.15 * TOP_RMSE))
    right.set(xlabel="degree", ylabel="RMSE (MW)", title="all six splits")
    right.set_yticks([3, 5, 10, 30, TOP_RMSE], ["3", "5", "10", "30", f"{TOP_RMSE}+"])
    others = live.line(left, color=GUIDE.colour, linewidth=0.8, label="other splits")
    curve = live.line(left, **FIT.line, label="this split's fit")
    seen = live.line(left, **TRAINING.points, markersize=5, label="training")
    unseen = live.line(left, **VALIDATION.points, markersize=8, label="validation")
    marker = live.line(right, **GUIDE.line)
    training_line = live.line(right, **TRAINING.joined)
    validation_line = live.line(right, **VALIDATION.joined)
    live.legend()

    def update(degree: int, split: int, shuffle: int, hours: str) -> str:
        n = HOURS[hours]
        folds, training, validation = audit(n, shuffle)
        X, on_grid = powers(temperature[:n], degree), powers(grid, degree)
        models = [_fit(X[train], output[train]) for train, _ in folds]
        heights = np.clip([predict(on_grid) for predict in models], 300, 600)
        train, held_out = folds[split - 1]
        others.set_data(curves(grid, np.delete(heights, split - 1, axis=0)))
        curve.set_data(grid, heights[split - 1])
        seen.set_data(temperature[train], output[train])
        unseen.set_data(temperature[held_out], output[held_out])
        marker.set_data([degree, degree], right.get_ylim())
        training_line.set_data(DEGREES, training)
        validation_line.set_data(DEGREES, np.minimum(validation, TOP_RMSE))
        miss = np.sqrt(mse(output[held_out], models[split - 1](X[held_out])))
        return (
            f"Degree {degree} has a training RMSE of {training[degree - 1]:.1f} MW. It scores "
            f"**{miss:,.1f} MW** on split {split} and **{validation[degree - 1]:,.1f} MW** over "
            f"all six. Cross-validation picks **degree {DEGREES[np.argmin(validation)]}**."
        )

    return live.start(
        update,
        degree=Integer("Degree", 1, 9, 9),
        split=Integer("Split shown", 1, FOLDS, 1),
        shuffle=Integer("Shuffle", 1, 20, 1),
        hours=Choice("Hours of records", list(HOURS)),
    )


def draw_curves(
    temperature: ndarray,
    output: ndarray,
    grid: ndarray,
    heights: Mapping[int, ndarray],
    errors: Mapping[int, float],
) -> None:
    """The records, and each degree's curve on the grid with its training RMSE."""
    figure, ax = plt.subplots(figsize=(10, 3.8))
    for (degree, curve), role in zip(heights.items(), SERIES, strict=False):
        ax.plot(grid, curve, **role.line, label=f"degree {degree}: RMSE {errors[degree]:.1f} MW")
    ax.plot(temperature, output, **DATA.points, label=f"{len(output)} simulated hours")
    ax.set(xlabel="air temperature (°C)", ylabel="output (MW)", ylim=(410, 510))
    figure.legend(loc="outside right center")
    show(figure, "Degree 9 passes closest to the points, and leaves the plot at both ends.")


def draw_choices(choices: Mapping[str, list[int]]) -> None:
    """For each way of splitting, how many referees chose each degree."""
    figure, axes = plt.subplots(1, len(choices), sharey=True, figsize=(10, 3.4))
    for ax, (name, chosen) in zip(axes, choices.items(), strict=True):
        ax.bar_label(ax.bar(DEGREES, [chosen.count(p) for p in DEGREES], color=FIT.colour))
        ax.set(xlabel="degree chosen", xticks=DEGREES, ylim=(0, 1.1 * len(chosen)), title=name)
    axes[0].set(ylabel="simulated referees")
    show(figure, "One split chooses almost any degree. Six folds nearly always choose degree 2.")


def draw_widths(
    widths: ndarray,
    on_training: Sequence[float],
    held_out: Sequence[float],
    grid: ndarray,
    densities: Mapping[float, ndarray],
) -> None:
    """Both scores against the width, beside the draft's density and the best one on the grid."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4))
    left.plot(widths, on_training, **TRAINING.line, label="training points")
    left.plot(widths, held_out, **VALIDATION.line, label="held-out points")
    left.plot(widths[np.argmax(held_out)], max(held_out), **FIT.points)
    left.set(xscale="log", ylim=(-6.5, -3.5), xlabel="width (GeV)", ylabel="mean log-likelihood")
    left.set_xticks([0.25, 1, 4, 16, 64], ["0.25", "1", "4", "16", "64"])
    left.legend(loc="lower right")

    styles = [DATA.line | {"linewidth": 1}, FIT.line]
    for (width, density), style in zip(densities.items(), styles, strict=False):
        peaks = np.sum((density[1:-1] > density[:-2]) & (density[1:-1] > density[2:]))
        right.plot(grid, density, **style, label=f"width {width:.3g} GeV, peaks: {peaks}")
    right.set(xlabel="simulated mass (GeV)", ylabel="density (per GeV)", ylim=(0, 0.035))
    right.legend(loc="upper right")
    show(figure, "The training score only rises as the width shrinks; the held-out score peaks.")
