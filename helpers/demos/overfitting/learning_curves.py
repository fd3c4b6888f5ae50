"""Training and test error against the size of the sample."""

import numpy as np

from helpers.data import true_cosine
from helpers.demos import FIT, GUIDE, TEST, TRAINING, Integer, LiveFigure, Slider
from helpers.demos.shared.cosine import (
    DEGREES,
    HIGHEST_DEGREE,
    TRUE_WEIGHTS,
    Array,
    basis,
    fit_every_degree,
    number,
)

SIZES = np.array([20, 25, 30, 40, 50, 70, 100, 150, 200, 300, 500, 1000])
SAMPLES = 75
HIGHEST = 10


def _error_polynomials(x: Array, noise: Array) -> Array:
    """Each error as (a, b, c) in a + b·σ + c·σ², so that a new noise level needs no new fit.

    x and the noise of size 1 have shape (samples, n). The result has shape (2, 16, samples, 3),
    with the training error first and the test error second.
    """
    clean, noisy = fit_every_degree(x, true_cosine(x)), fit_every_degree(x, noise)
    X = basis(x).mT

    def square(u: Array, v: Array) -> Array:
        return np.stack([np.vecdot(u, u), 2 * np.vecdot(u, v), np.vecdot(v, v)], axis=-1)

    training = square(clean @ X - true_cosine(x)[:, None], noisy @ X - noise[:, None]) / x.shape[1]
    test = square(clean - TRUE_WEIGHTS, noisy) + np.array([0, 0, 1])
    return np.array([training, test]).swapaxes(1, 2)


def learning_curves() -> LiveFigure:
    """Median errors over 75 samples of each size, and the degree that does best at each size."""
    rng = np.random.default_rng(0)
    x, errors = rng.random((SAMPLES, SIZES[-1])), rng.standard_normal((SAMPLES, SIZES[-1]))
    polynomials = np.array([_error_polynomials(x[:, :n], errors[:, :n]) for n in SIZES])

    live = LiveFigure(
        "Left: as the sample grows, the test error falls and the training error rises until they "
        "meet. Right: the best degree climbs slowly with the size of the sample.",
        columns=2,
        width_ratios=[3, 2],
    )
    left, right = live.axes
    for ax in live.axes:
        ax.set(xscale="log", xlim=(18, 1100), xlabel="training points")
        ax.set_xticks([20, 100, 1000], ["20", "100", "1000"])
    left.set(yscale="log", ylim=(3e-5, HIGHEST * 1.5), ylabel="mean squared error")
    left.set(title=f"simulated cosine, median of {SAMPLES} samples")
    right.set(ylim=(-0.5, 15.5), yticks=DEGREES[::3], ylabel="degree")
    for ax in live.axes:
        ax.minorticks_off()

    floor = live.line(left, **GUIDE.line, label="noise variance")
    training = live.line(left, **TRAINING.joined, markersize=5, label="training")
    test = live.line(left, **TEST.joined, markersize=5, label="test")
    yours = live.line(right, **FIT.line, label="your degree")
    best = live.line(right, color="black", marker="*", linewidth=1, label="best degree")
    live.handle(yours, y="degree")
    live.legend()

    def update(degree: int, noise: float) -> str:
        medians = np.median(polynomials @ [1, noise, noise**2], axis=-1)
        seen, unseen = medians[:, :, degree].T
        training.set_data(SIZES, seen)
        test.set_data(SIZES, np.minimum(unseen, HIGHEST))
        floor.set_data([10, 2000], [noise**2] * 2)
        yours.set_data([10, 2000], [degree] * 2)
        best.set_data(SIZES, medians[:, 1].argmin(axis=1))
        at = dict(zip(SIZES, map(number, unseen), strict=True))
        off_scale = " Errors above 10 are drawn at 10." if unseen.max() > HIGHEST else ""
        return (
            f"The test error is **{at[30]}** with 30 points, **{at[100]}** with 100 and "
            f"**{at[1000]}** with 1000. The noise variance is {number(noise**2)}.{off_scale}"
        )

    return live.start(
        update,
        degree=Integer("degree", 0, HIGHEST_DEGREE, value=12),
        noise=Slider("noise level σ", 0.02, 0.5, value=0.1, step=0.02),
    )
