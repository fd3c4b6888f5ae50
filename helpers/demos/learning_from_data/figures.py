"""The still figures of lecture 1."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from helpers.demos import DATA, FIT, show


def draw_digits(pictures: np.ndarray, labels: np.ndarray) -> None:
    figure, axes = plt.subplots(1, len(labels), figsize=(9.8, 1.5))
    for ax, picture, label in zip(axes, pictures, labels, strict=True):
        ax.imshow(picture.reshape(8, 8), cmap="gray_r")
        ax.set_title(f"y = {label:+d}", fontweight="bold" if label == 1 else "normal")
        ax.axis("off")
    show(figure, "Coarse pictures of digits. The 3s are labelled +1, and the others -1.")


def draw_votes(average: np.ndarray, votes: np.ndarray) -> None:
    figure, (left, right) = plt.subplots(1, 2, figsize=(7.5, 3.2))
    left.imshow(average.reshape(8, 8), cmap="gray_r")
    image = right.imshow(votes.reshape(8, 8), cmap="PuOr_r", vmin=-0.2, vmax=0.2)
    left.set(title="the average 3", xticks=[], yticks=[])
    right.set(title="each pixel's vote", xticks=[], yticks=[])
    figure.colorbar(image, ticks=[-0.2, 0, 0.2]).set_ticklabels(["against", "0", "for a 3"])
    show(figure, "The average 3 beside the learned votes, which are negative in its left gaps.")


def draw_drop(t: np.ndarray, height: np.ndarray, w: np.ndarray) -> None:
    figure, ax = plt.subplots(figsize=(7.5, 3.1))
    ax.plot(t, height, **DATA.points, label="simulated readings")
    ax.plot(t, np.polyval(w[::-1], t), **FIT.line, label="{:.2f} {:+.2f} t {:+.2f} t²".format(*w))
    ax.set(xlabel="time (s)", ylabel="height (m)")
    ax.legend()
    show(figure, "The height of a falling body against time. A parabola passes among the readings.")


def draw_planets(planets: pd.DataFrame, c: float, p: float) -> None:
    figure, ax = plt.subplots(figsize=(8.5, 4))
    ends = np.array([0.3, 40])
    ax.loglog(ends, c * ends**p, **FIT.line, label=f"fitted line, slope {p:.3f}")
    ax.loglog("distance_au", "period_years", data=planets, **DATA.points, label="the eight planets")
    for name, distance, period in planets.itertuples(index=False):
        ax.annotate(name, (distance, period), xytext=(8, -11), textcoords="offset points")
    ax.set(xlabel="distance from the Sun (au)", ylabel="period (years)")
    ax.set(xlim=(0.25, 80), ylim=(0.1, 400))
    ax.legend()
    show(
        figure, f"Period against distance on log axes. The planets lie on a line of slope {p:.1f}."
    )
