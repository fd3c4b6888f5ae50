"""The figures of problem set 3, and a sorting office that runs on the student's own model."""

from collections.abc import Callable
from functools import cache
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from numpy import ndarray

from helpers.demos import (
    BACKGROUND,
    GUIDE,
    SIGNAL,
    LiveFigure,
    LogSlider,
    Slider,
    band,
    histogram,
    show,
)

__all__ = ["draw_margins", "draw_pictures", "sorting_office"]

EDGES = np.linspace(0, 1, 21)
TOP = 100
COUNTS = [0, 1, 2, 5, 10, 20, 50, 100]


def draw_pictures(pictures: ndarray, labels: ndarray, description: str) -> None:
    """A row of 3s (label +1) and 8s (label -1)."""
    figure, axes = plt.subplots(1, len(pictures), figsize=(10, 1.4))
    for ax, picture, label in zip(axes, pictures, labels, strict=True):
        ax.imshow(picture, cmap="gray_r")
        ax.set_title("a 3" if label > 0 else "an 8")
        ax.axis("off")
    show(figure, description)


def draw_margins(margins: ndarray, y: ndarray) -> None:
    """The template's margins, as one histogram for each digit."""
    figure, ax = plt.subplots(figsize=(7.5, 2.8))
    for label, role, name in [(1, SIGNAL, "3s"), (-1, BACKGROUND, "8s")]:
        bins = range(-12, 25, 2)
        ax.hist(margins[y == label], bins, histtype="stepfilled", **role.area, label=name)
    ax.axvline(0, **GUIDE.line)
    ax.set(xlabel="margin under the template", ylabel="new pictures")
    ax.legend()
    show(figure, "Most margins are well above 0, with a tail, mostly of 3s, below it.")


def sorting_office(
    training: tuple[ndarray, ndarray],
    new: tuple[ndarray, ndarray],
    fit_logistic: Callable[..., Any],
    sigmoid: Callable[..., Any],
) -> LiveFigure:
    """Fit on `training`, and pass the doubtful ones of `new` to a clerk. Each is a pair (X, y)."""
    X, y = new

    @cache
    def chance_of_three(lam: float) -> ndarray:
        w = np.asarray(fit_logistic(*(part.copy() for part in training), lam), dtype=float)
        return np.asarray(sigmoid(X @ w), dtype=float)

    live = LiveFigure(
        "Histograms of the model's probability of a 3, for new pictures of 3s and of 8s. A grey "
        "band around one half marks the pictures that go to a clerk."
    )
    (ax,) = live.axes
    ax.set_yscale("symlog", linthresh=2, linscale=0.5)  # The few errors are what matters.
    ax.set_yticks(COUNTS, map(str, COUNTS))
    ax.set(xlim=(0, 1), ylim=(0, TOP), title=f"{len(y)} new handwritten digits")
    ax.set(xlabel="your model's probability of a 3", ylabel="pictures (log scale)")
    doubt = live.area(ax, facecolor=(GUIDE.colour, 0.2), label="sent to the clerk")
    eights = live.area(ax, **BACKGROUND.area, linewidth=2, label="really an 8")
    threes = live.area(ax, **SIGNAL.area, linewidth=2, label="really a 3")
    live.legend()

    def update(lam: float, confidence: float) -> str:
        p = chance_of_three(lam)
        for area, label in ((eights, -1), (threes, 1)):
            area.set_xy(histogram(EDGES, np.histogram(p[y == label], EDGES)[0]))
        doubt.set_xy(band([1 - confidence, confidence], 0, TOP))
        by_machine = np.maximum(p, 1 - p) >= confidence
        wrong = np.sum(by_machine & (y * (p - 0.5) <= 0))
        if not by_machine.any():
            return f"The model is never that sure, so the clerk reads **all {len(y)}** pictures."
        return (
            f"The clerk reads **{np.sum(~by_machine)}** pictures. The machine sorts the other "
            f"{by_machine.sum()}, and gets **{wrong}** of them wrong."
        )

    return live.start(
        update,
        lam=LogSlider("Penalty strength λ", 1e-3, 1, 0.01, step=0.25),
        confidence=Slider("Confidence needed", 0.5, 0.99, 0.7, step=0.01),
    )
