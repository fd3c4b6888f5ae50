"""The still figures of lecture 6. The lecture computes what they show."""

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from helpers.demos import BACKGROUND, FIT, GUIDE, SERIES, SIGNAL, histogram, show
from helpers.metrics import roc_curve

Array = NDArray[np.float64]
COSTS = [(1, 4), (1, 1), (4, 1)]


def draw_small_roc(y: Array, scores: Array) -> None:
    """The ROC curve of a few events, with the lowest selected score written at each corner."""
    fpr, tpr = roc_curve(y, scores)
    figure, ax = plt.subplots(figsize=(6.4, 3.9))
    ax.fill_between(fpr, tpr, color=FIT.colour, alpha=0.12, linewidth=0)
    ax.plot([0, 1], [0, 1], **GUIDE.line, label="guessing")
    ax.plot(fpr, tpr, **FIT.joined, label="invented events")
    for score, x, height in zip(np.unique(scores)[::-1], fpr[1:], tpr[1:], strict=True):
        ax.annotate(f"≥ {score}", (x, height), (-3, 7), textcoords="offset points", ha="right")
    ax.set(xlabel="false positive rate", ylabel="true positive rate", xlim=(-0.18, 1.04))
    ax.set(ylim=(-0.04, 1.12), xticks=np.linspace(0, 1, 5), yticks=np.linspace(0, 1, 5))
    ax.legend(loc="lower right")
    show(figure, "The ROC curve of eight events: a staircase with one diagonal step, at the tie.")


def draw_costs(thresholds: Array, false_alarms: Array, misses: Array, title: str) -> None:
    """The cost of each threshold for three pairs of costs. The mistakes are counted per event."""
    figure, ax = plt.subplots(figsize=(10, 3.7))
    for (cost_fp, cost_fn), role in zip(COSTS, SERIES, strict=False):
        cost = cost_fp * false_alarms + cost_fn * misses
        ax.plot(thresholds, cost, **role.line, label=f"false alarm {cost_fp}, miss {cost_fn}")
        ax.plot(thresholds[cost.argmin()], cost.min(), "o", color=role.colour, markersize=10)
    ax.plot([], [], "ko", label="least cost")
    ax.set(xlabel="threshold t", ylabel="cost per event", ylim=(0, 1.4), title=title)
    ax.grid(axis="x", **GUIDE.line)
    figure.legend(loc="outside right center")
    show(
        figure, "Cost against threshold for three pairs of costs. Costly misses lower the best one."
    )


def draw_counts(signal: float, background: float) -> None:
    """The Poisson distributions of the selected count, without the signal and with it."""
    total, spread = signal + background, np.sqrt(background)
    counts = np.arange(max(0, int(background - 4 * spread)), int(total + 4 * np.sqrt(total)))
    edges = np.append(counts, counts[-1] + 1) - 0.5
    figure, ax = plt.subplots(figsize=(10, 3.7))
    for mean, role, name in [
        (background, BACKGROUND, "background alone"),
        (total, SIGNAL, "signal and background"),
    ]:
        probability = np.exp(counts * np.log(mean) - mean - gammaln(counts + 1))
        ax.fill(*histogram(edges, probability).T, **role.area, label=name)
        ax.axvline(mean, ymax=0.85, **GUIDE.line)
    peak = 1 / np.sqrt(2 * np.pi * background)
    for end, height, text in [
        (total, 1.1 * peak, f"signal: {signal:g}"),
        (background - spread, 0.3 * peak, f"{spread:.0f}"),
    ]:
        ax.annotate("", (background, height), (end, height), arrowprops={"arrowstyle": "<->"})
        ax.text((background + end) / 2, height + 0.03 * peak, text, ha="center")
    ax.set(xlabel="number of selected collisions", ylabel="probability", ylim=(0, 1.3 * peak))
    figure.legend(loc="outside upper center", ncols=2)
    show(figure, "Two bell-shaped distributions of a count. The signal moves it to the right.")
