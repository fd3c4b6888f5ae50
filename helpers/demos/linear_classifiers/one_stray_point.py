"""How far one stray point moves the boundary under each loss."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from helpers import losses
from helpers.data import simulate_blobs
from helpers.demos import BACKGROUND, FIT, GUIDE, SIGNAL, Choice, LiveFigure, Slider, bars
from helpers.demos.linear_classifiers.plane import level_lines
from helpers.penalties import L2
from helpers.problem import Problem
from helpers.solvers import solve

Array = NDArray[np.float64]
NOISE, PENALTY = 0.7, L2(0.003)
LOSSES = {
    loss.name: loss
    for loss in (
        losses.exponential_loss,
        losses.quadratic_loss,
        losses.logistic_loss,
        losses.hinge_loss,
        losses.sigmoid_loss,
        losses.perceptron_loss,
    )
}


def true_error(w: Array) -> float:
    """The chance of a mistake on a new point of the blobs, whose margins are normal."""
    spread = NOISE * np.hypot(w[1], w[2])
    if spread == 0:
        return 0.5
    mean_margins = w[1] + w[2] + np.array([w[0], -w[0]])
    return float(ndtr(-mean_margins / spread).mean())


def one_stray_point() -> LiveFigure:
    """Thirty well-behaved points, and one of class -1 that can be put anywhere."""
    X, y = simulate_blobs(30, NOISE, seed=3).xy("y")

    def fit(X: Array, y: Array) -> dict[str, Array]:
        return {
            name: solve(Problem(X, y, loss, PENALTY, intercept=True)).w
            for name, loss in LOSSES.items()
            # Its minimum is known without a solver.
            if loss is not losses.perceptron_loss
        } | {"perceptron": np.zeros(3)}

    clean = fit(X, y)
    compared = [name for name in LOSSES if name != "perceptron"]
    rows = np.arange(len(compared))

    live = LiveFigure(
        "Left: two clouds, one stray point and the fitted boundary with and without it. Right: the "
        "error on new points under five losses. A stray point on the wrong side does most harm "
        "under the exponential loss, and little under the hinge and sigmoid losses.",
        columns=2,
        size=(10, 3.6),
        width_ratios=[1.6, 1],
    )
    left, right = live.axes
    left.plot(*X[y > 0].T, **SIGNAL.points, label="y = +1")
    left.plot(*X[y < 0].T, **BACKGROUND.points, label="y = −1")
    left.set(xlim=(-9.6, 9.6), ylim=(-5.5, 5.5), xlabel="feature x₁", ylabel="feature x₂")
    left.set(aspect="equal", xticks=range(-8, 9, 4), title="simulated points")
    right.set(xlim=(0, 27), ylim=(len(rows) - 0.5, -0.5), xlabel="error on new points (%)")
    right.set_yticks(rows, compared)

    stray = live.line(left, **BACKGROUND.points | {"marker": "X"}, markersize=13, label="stray −1")
    boundary = live.line(left, **FIT.line, label="with it")
    before = live.line(left, **GUIDE.line, label="without it")
    errors = live.area(right, **FIT.area)
    chosen = live.area(right, color=FIT.colour)
    clean_errors = [100 * true_error(clean[name]) for name in compared]
    live.line(right, color="black", linestyle="none", marker="|", markersize=24).set_data(
        clean_errors, rows
    )
    live.handle(stray, x="x1", y="x2")
    live.legend()

    @lru_cache(maxsize=1)
    def fits_with(x1: float, x2: float) -> dict[str, Array]:
        return fit(np.vstack([X, [x1, x2]]), np.append(y, -1))

    def update(name: str, x1: float, x2: float) -> str:
        fits = fits_with(x1, x2)
        percent = {name: 100 * true_error(w) for name, w in fits.items()}
        heights = np.array([percent[name] for name in compared])
        errors.set_xy(bars(rows, heights, 0.6)[:, ::-1])
        chosen.set_xy(bars(rows, heights * (np.array(compared) == name), 0.6)[:, ::-1])
        stray.set_data([x1], [x2])
        boundary.set_data(level_lines(fits[name]))
        before.set_data(level_lines(clean[name]))
        if name == "perceptron":
            return (
                "There is **no boundary**. The perceptron loss is least at w = 0, where every "
                "margin is 0 and costs nothing."
            )
        return (
            f"Under the {name} loss the error on new points is **{percent[name]:.1f}%**, and the "
            f"stray point's margin is {-fits[name] @ [1, x1, x2]:.1f}.\nWithout that point "
            f"the error is {100 * true_error(clean[name]):.1f}% (the black ticks)."
        )

    return live.start(
        update,
        x1=Slider("stray point's x₁", -9, 9, value=9, step=0.5),
        x2=Slider("stray point's x₂", -5, 5, value=5, step=0.5),
        name=Choice("loss", list(LOSSES)),
    )
