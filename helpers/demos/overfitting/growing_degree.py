"""One sample of the cosine, fitted by a polynomial of any degree."""

from functools import lru_cache

import numpy as np

from helpers.data import simulate_cosine
from helpers.demos import FIT, GUIDE, TEST, TRAINING, Integer, LiveFigure, Slider
from helpers.demos.shared.cosine import (
    DEGREES,
    GRID,
    HIGHEST_DEGREE,
    ON_GRID,
    Array,
    basis,
    draw_cosine,
    error_on_new_data,
    fit_every_degree,
    number,
)

LOWEST, HIGHEST = 1e-4, 1e2


def _fits(x: Array, y: Array) -> Array:
    """A fit for each degree. Of the many that interpolate, take the one of least mean square."""
    fits = list(fit_every_degree(x, y))
    X = basis(x)
    for degree in DEGREES[len(fits) :]:
        fits.append(np.linalg.lstsq(X * (degree >= DEGREES), y)[0])
    return np.array(fits)


def growing_degree() -> LiveFigure:
    """The fit beside its training and test errors, as degree, sample size and noise vary."""
    live = LiveFigure(
        "Left: noisy points on a cosine and the fitted polynomial. Right: training error falls "
        "with every degree, while test error falls and then climbs steeply.",
        columns=2,
    )
    left, right = live.axes
    draw_cosine(left)
    right.set(xlim=(-0.5, 15.5), yscale="log", ylim=(LOWEST / 1.5, HIGHEST * 1.5))
    right.set(xlabel="degree", ylabel="mean squared error", xticks=DEGREES[::3])
    right.minorticks_off()

    points = live.line(left, **TRAINING.points, markersize=5)
    curve = live.line(left, **FIT.line, label="fit")
    floor = live.line(right, **GUIDE.line, label="noise variance")
    training = live.line(right, **TRAINING.joined, markersize=4, label="training")
    test = live.line(right, **TEST.joined, markersize=4, label="test")
    chosen = live.line(right, **FIT.points, markersize=9)
    live.handle(chosen, point=0, x="degree")
    live.legend()

    @lru_cache
    def experiment(n: int, noise: float, sample: int) -> tuple[Array, Array, Array, Array]:
        x, y = simulate_cosine(n, noise, sample).table.to_numpy().T
        fits = _fits(x, y)
        errors = [np.mean((fits @ basis(x).T - y) ** 2, axis=1), error_on_new_data(fits, noise)]
        return x, y, fits, np.array(errors)

    def update(degree: int, n: int, noise: float, sample: int) -> str:
        x, y, fits, errors = experiment(n, noise, sample)
        shown = errors.clip(LOWEST, HIGHEST)
        points.set_data(x, y)
        curve.set_data(GRID, (ON_GRID @ fits[degree]).clip(-20, 20))
        floor.set_data([-1, 16], [noise**2] * 2)
        training.set_data(DEGREES, shown[0])
        test.set_data(DEGREES, shown[1])
        chosen.set_data([degree] * 2, shown[:, degree])

        seen, unseen = errors[:, degree]
        if degree + 1 >= n:
            seen_text = "0"
            remark = f"With {degree + 1} weights for {n} points, the curve hits every point."
            if degree + 1 > n:
                remark += " Many such curves exist; this is the one that stays closest to 0."
        else:
            seen_text = number(seen)
            remark = f"The test error is least at degree {errors[1].argmin()}."
        if not np.array_equal(shown, errors):
            remark += " Errors beyond the axis are drawn at its edge."
        return f"Training error **{seen_text}**, test error **{number(unseen)}**. {remark}"

    return live.start(
        update,
        degree=Integer("degree", 0, HIGHEST_DEGREE, value=15),
        n=Integer(
            "training points", 10, 200, value=30, step=5, recorded=(10, 15, 20, 50, 100, 200)
        ),
        noise=Slider(
            "noise level σ", 0.02, 0.5, value=0.1, step=0.02, recorded=(0.02, 0.06, 0.2, 0.3, 0.5)
        ),
        sample=Integer("sample number", 0, 20, value=0, recorded=range(4)),
    )
