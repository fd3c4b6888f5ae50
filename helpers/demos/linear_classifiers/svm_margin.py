"""The strip of a support vector machine widens as the penalty grows."""

import numpy as np
from numpy.typing import NDArray

from helpers.data import simulate_blobs
from helpers.demos import BACKGROUND, FIT, SIGNAL, Choice, LiveFigure, LogSlider
from helpers.demos.linear_classifiers.plane import level_lines
from helpers.losses import hinge_loss
from helpers.penalties import L2
from helpers.problem import Problem
from helpers.solvers import solve

Array = NDArray[np.float64]
NOISES = {"separable": 0.55, "overlapping": 1.0}
LAMS = np.logspace(-4, 1, 51)
ON_THE_EDGE = 1e-4  # The solver stops just short of a margin of exactly 1.


def fit(X: Array, y: Array, lam: float) -> Array:
    return solve(Problem(X, y, hinge_loss, L2(lam), intercept=True)).w


def width(w: Array) -> float:
    """The distance between the lines where the score is -1 and +1."""
    return float(2 / np.hypot(w[1], w[2]))


def svm_margin() -> LiveFigure:
    """The boundary, the strip and the support vectors of 40 points, against λ."""
    samples = {name: simulate_blobs(40, noise, seed=3).xy("y") for name, noise in NOISES.items()}
    widths = {name: [width(fit(X, y, lam)) for lam in LAMS] for name, (X, y) in samples.items()}

    live = LiveFigure(
        "Left: two classes, the boundary of a support vector machine and the strip around it, with "
        "rings on the support vectors. Right: the width of the strip, which is constant for small "
        "penalties and then grows.",
        columns=2,
        size=(10, 3.9),
        width_ratios=[1.4, 1],
    )
    left, right = live.axes
    (positives,) = left.plot([], [], **SIGNAL.points, label="y = +1")
    (negatives,) = left.plot([], [], **BACKGROUND.points, label="y = −1")
    left.set(xlim=(-6, 6), ylim=(-3.7, 3.7), xlabel="feature x₁", ylabel="feature x₂")
    left.set(aspect="equal", title="simulated points")
    (trace,) = right.loglog(LAMS, widths["separable"], **FIT.line)
    right.set(xlim=(7e-5, 14), ylim=(0.3, 40), xlabel="penalty strength λ")
    right.set_ylabel("width of the strip, 2/‖w‖")
    right.set_yticks([0.5, 1, 2, 5, 10, 20], ["0.5", "1", "2", "5", "10", "20"])
    right.minorticks_off()

    boundary = live.line(left, **FIT.line, label="boundary")
    edges = live.line(left, color=FIT.colour, linestyle="--", linewidth=1.3, label="margin 1")
    ring = {"marker": "o", "markersize": 12, "markerfacecolor": "none", "linestyle": "none"}
    rings = live.line(left, color="black", **ring, label="support vector")
    mark = live.line(right, **FIT.points, markersize=10)
    live.handle(mark, x="lam")
    live.legend()

    def arrange(classes: str) -> None:
        X, y = samples[classes]
        positives.set_data(X[y > 0].T)
        negatives.set_data(X[y < 0].T)
        trace.set_ydata(widths[classes])

    def update(lam: float, classes: str) -> str:
        X, y = samples[classes]
        w = fit(X, y, lam)
        margins = y * (w[0] + X @ w[1:])
        support = margins < 1 + ON_THE_EDGE
        boundary.set_data(level_lines(w))
        edges.set_data(level_lines(w, [-1, 1]))
        rings.set_data(X[support].T)
        mark.set_data([lam], [width(w)])
        inside = np.sum(margins < 1 - ON_THE_EDGE)
        if inside == 0:
            remark = "Every hinge loss is 0: this is the widest empty strip."
        elif inside == len(y):
            remark = "The strip holds every point, and all of them pull equally."
        else:
            mistakes = np.sum(margins <= 0)
            remark = f"Points with a positive loss: {inside}. Points on the wrong side: {mistakes}."
        return (
            f"The strip is **{width(w):.2f}** wide, and **{support.sum()}** of the {len(y)} "
            f"points are support vectors.\n{remark}"
        )

    live.scenes(arrange, "classes")
    return live.start(
        update,
        lam=LogSlider("penalty strength λ", 1e-4, 10, value=0.1, step=0.1),
        classes=Choice("classes", list(NOISES)),
    )
