"""Ridge regression on the polynomial of degree 15."""

import numpy as np

from helpers.data import true_cosine
from helpers.demos import FIT, GUIDE, TEST, TRAINING, LiveFigure, bars
from helpers.demos.regularisation._degree_15 import (
    POWERS,
    STRONGEST,
    WEAKEST,
    sample,
    scaled_powers,
    strength_slider,
)
from helpers.demos.shared.cosine import GRID, draw_cosine, number
from helpers.solvers import regularisation_path

LAMS = np.geomspace(WEAKEST, STRONGEST, 109)
SMALLEST_WEIGHT = 1e-5


def tame_the_polynomial() -> LiveFigure:
    """The fit, its weights and its errors, for every strength of the penalty."""
    x, y = sample()
    X, x_test = scaled_powers(x, x), (np.arange(2000) + 0.5) / 2000
    W, b = regularisation_path(X, y, LAMS, mix=0)
    fitted, drawn, predicted = (W @ scaled_powers(x, at).T + b[:, None] for at in (x, GRID, x_test))
    training = np.mean((fitted - y) ** 2, axis=1)
    test = 0.1**2 + np.mean((predicted - true_cosine(x_test)) ** 2, axis=1)

    live = LiveFigure(
        "Left: with a small penalty the fit of degree 15 follows the cosine, and without one it "
        "swings wildly. Middle: the sizes of its weights. Right: training error rises with the "
        "penalty, while test error is least at a moderate one.",
        columns=3,
        size=(10, 3.8),
    )
    left, middle, right = live.axes
    draw_cosine(left)
    left.plot(GRID, drawn[0], **GUIDE.line, linewidth=1.6, label="no penalty")
    left.plot(x, y, **TRAINING.points, markersize=5)
    middle.plot(POWERS, np.abs(W[0]), **GUIDE.line, linewidth=1.6)
    middle.set(xlim=(0.3, 15.7), xticks=[1, 5, 10, 15], xlabel="power of x")
    middle.set(yscale="log", ylim=(SMALLEST_WEIGHT, 1e10), ylabel="size of its weight")
    middle.set(yticks=[1e-4, 1, 1e4, 1e8])
    right.loglog(LAMS, training, **TRAINING.line, label="training")
    right.loglog(LAMS, test, **TEST.line, label="test")
    right.set(xlim=(WEAKEST / 5, STRONGEST * 5), xticks=[1e-24, 1e-12, 1], ylim=(4e-3, 20))
    right.set(xlabel="penalty strength λ", ylabel="mean squared error")
    for ax in (middle, right):
        ax.minorticks_off()

    curve = live.line(left, **FIT.line, label="ridge")
    weights = live.area(middle, **FIT.area)
    marks = live.line(right, **FIT.points, markersize=9)
    live.handle(marks, point=1, x="lam")
    live.legend()

    def update(lam: float) -> str:
        row = np.abs(np.log(LAMS / lam)).argmin()
        sizes = np.abs(W[row])
        curve.set_data(GRID, drawn[row])
        weights.set_xy(bars(POWERS, np.maximum(sizes, SMALLEST_WEIGHT), base=SMALLEST_WEIGHT))
        marks.set_data([LAMS[row]] * 2, [training[row], test[row]])
        return (
            f"Training error **{number(training[row])}**, test error **{number(test[row])}**, "
            f"largest weight **{number(sizes.max())}**.\n"
            f"The test error is least at λ = {LAMS[test.argmin()]:.1g}."
        )

    return live.start(update, lam=strength_slider())
