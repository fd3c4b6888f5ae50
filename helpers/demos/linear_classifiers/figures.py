"""The still figures of lecture 5. The lecture computes what they show."""

from collections.abc import Callable, Sequence

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

from helpers.demos import BACKGROUND, FIT, GUIDE, SERIES, SIGNAL, TRUTH, show
from helpers.losses import Loss

Array = NDArray[np.float64]
SIZE = (10, 3.6)


def draw_margins(X: Array, y: Array, w: Array, margins: Array) -> None:
    """Two classes in the plane with the boundary of w, beside their margins."""
    figure, (plane, line) = plt.subplots(1, 2, figsize=SIZE, width_ratios=[1, 1.2])
    for label, role in [(1, SIGNAL), (-1, BACKGROUND)]:
        plane.plot(*X[y == label].T, **role.points)
        line.plot(margins[y == label], y[y == label], **role.points, alpha=0.8)
    wrong = margins <= 0
    ring = {"s": 170, "facecolors": "none", "edgecolors": "black"}
    plane.scatter(*X[wrong].T, **ring)
    line.scatter(margins[wrong], y[wrong], **ring, label="mistake")
    along = np.array([-w[1], w[0]])
    plane.axline((0, 0), along, **FIT.line)
    foot = 2.8 * along
    plane.annotate("w", foot, foot + 1.3 * w, arrowprops={"arrowstyle": "<-", "lw": 2})
    plane.set(xlim=(-5, 5), ylim=(-3.6, 4), aspect="equal", title=f"{len(y)} simulated points")
    plane.set(xlabel="feature x₁", ylabel="feature x₂")
    line.axvline(0, **FIT.line)
    line.set(xlabel="margin M", ylabel="label y", ylim=(-2, 2))
    line.set_yticks([-1, 1], ["−1", "+1"])
    line.legend(loc="center right")
    show(figure, "Two classes with a boundary, and their margins. Mistakes have negative margins.")


def draw_staircase(angles: Array, error_rates: Array, mean_losses: Array) -> None:
    """The error rate and the mean logistic loss against the direction of w, in degrees."""
    figure, (wanted, used) = plt.subplots(1, 2, figsize=SIZE)
    wanted.plot(angles, 100 * error_rates, color=TRUTH.colour)
    wanted.set(ylabel="error rate (%)", ylim=(0, 60), title="what we want (simulated points)")
    used.plot(angles, mean_losses, **FIT.line)
    used.set(ylabel="mean logistic loss (base 2)", ylim=(0, 2), title="what we shall minimise")
    for ax in (wanted, used):
        ax.set(xlabel="direction of w (degrees)", xticks=[-45, 0, 45, 90, 135])
    show(
        figure, "Against the direction of w, the error rate is a staircase and a surrogate a bowl."
    )


def draw_race(newton_excess: Array, descent_excess: Array, pixel_weights: Array) -> None:
    """How far each solver is above the minimum after each step, and the weights as a picture."""
    figure, (race, picture) = plt.subplots(1, 2, figsize=SIZE, width_ratios=[1.6, 1])
    for excess, style, name in [
        (newton_excess, SERIES[1].joined, "Newton's method"),
        (descent_excess, SERIES[0].line, "gradient descent"),
    ]:
        race.loglog(range(1, len(excess)), np.maximum(excess[1:], 1e-16), **style, label=name)
    race.axhline(1e-12, **GUIDE.line)
    race.set(xlabel="step", ylabel="f minus its minimum", title="handwritten digits: is it a 3?")
    race.legend(loc="center right")
    largest = np.abs(pixel_weights).max()
    image = picture.imshow(pixel_weights.reshape(8, 8), "RdBu_r", vmin=-largest, vmax=largest)
    picture.set(xticks=[], yticks=[], xlabel="pixel column", ylabel="pixel row")
    picture.set_title("fitted weights")
    figure.colorbar(image, label="weight (red votes for 3)")
    show(figure, "Newton's method converges in nine steps, and descent slowly. The fitted weights.")


def draw_best_scores(expected_loss: Callable[..., Array], losses: Sequence[Loss]) -> None:
    """`expected_loss(loss, share, score)` at a share of 0.8, and its minimiser at every share."""
    scores, shares = np.linspace(-5, 5, 1001), np.linspace(0.01, 0.99, 196)
    figure, (one, every) = plt.subplots(1, 2, figsize=SIZE)
    for loss, role in zip(losses, SERIES, strict=False):
        expected = expected_loss(loss, 0.8, scores)
        one.plot(scores, expected, **role.line, label=loss.name)
        best = scores[expected_loss(loss, shares[:, None], scores).argmin(axis=1)]
        every.plot(shares, best, **role.line)
        one.plot(scores[expected.argmin()], expected.min(), **role.points, markersize=9)
        every.plot(0.8, scores[expected.argmin()], **role.points, markersize=9)
    one.set(xlim=(-1.5, 3), ylim=(0, 2), xlabel="score ŷ", ylabel="expected loss at 80%")
    every.axvline(0.8, **GUIDE.line)
    every.set(xlim=(0, 1), ylim=(-3, 3), xlabel="true probability of +1", ylabel="best score")
    figure.legend(loc="outside upper center", ncols=len(losses))
    show(
        figure,
        "The best score rises smoothly with the probability under the logistic and quadratic "
        "losses. Under the hinge loss it jumps from -1 to 1 at one half.",
    )
