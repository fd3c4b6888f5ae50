"""Regression."""

import numpy as np
from numpy.random import Generator

from classroom.quizzes.declaration import Ask, calculation, wrong_line
from classroom.quizzes.printed_numbers import fraction, shown, table
from classroom.quizzes.questions.small_numbers import (
    different,
    one_of,
    signed,
    whole,
)


@calculation(
    "mse",
    ["sum-for-mean", "divided-twice", "n-minus-one", "halved", "rmse-for-mse",
     "squared-after-mean", "variance-of-errors", "squared-before-subtracting"],
)  # fmt: skip
def mean_squared_error(rng: Generator) -> Ask:
    """Subtract each prediction from its true value, square, and average the five squares."""
    y = whole(rng, 4, 9, 5)
    y_pred = y + whole(rng, -4, 3, 5)
    data = table({"true value": y, "prediction": y_pred})
    return Ask(f"What is the mean squared error of these five predictions?{data}", y, y_pred)


@calculation(
    "mae",
    ["sum-for-mean", "absolute-after-mean", "absolute-missing", "median-for-mean"],
    choices=3,
)
def mean_absolute_error(rng: Generator) -> Ask:
    """Take the size of each error, whatever its sign, and average the four sizes."""
    y = whole(rng, 11, 25, 4)
    y_pred = y + whole(rng, -7, 7, 4)
    data = table({"measured": y, "forecast": y_pred})
    return Ask(
        f"What is the mean absolute error of this forecast of four temperatures?{data}",
        y,
        y_pred,
    )


@calculation(
    "r2",
    ["mean-of-predictions", "squared-correlation", "explained-over-total", "arguments-swapped",
     "one-minus-missing", "variance-of-errors", "mean-over-sum", "n-minus-one", "clipped-at-zero"],
    style=fraction,
)  # fmt: skip
def share_explained(rng: Generator) -> Ask | None:
    """Divide the sum of the squared errors by the sum of the squared deviations of the true
    values from their own mean, and subtract that from 1."""
    y = different(rng, 1, 9, 3)
    y_pred = y + whole(rng, -3, 3, 3)
    if y.sum() % 3 or y_pred.sum() % 3 or np.ptp(y_pred) == 0:
        return None
    data = table({"true value": y, "prediction": y_pred})
    return Ask(f"What is R² for these predictions on three test examples?{data}", y, y_pred)


@calculation(
    "fit_line",
    ["through-origin", "means-not-subtracted", "mixed-divisors", "spread-of-y",
     "intercept-left-centred", "intercept-sign"],
    style=fraction,
)  # fmt: skip
def intercept_of_a_line(rng: Generator) -> Ask | None:
    """The slope is Σ(x − x̄)(y − ȳ) / Σ(x − x̄)². The line passes through the point of the means,
    so the intercept is ȳ − slope · x̄."""
    x, y = np.sort(different(rng, -3, 5, 3)), whole(rng, -3, 8, 3)
    if x.sum() % 3 or y.sum() % 3 or x.sum() == 0 or np.ptp(y) == 0:
        return None
    return Ask(
        "A straight line is fitted to these three points by least squares. What is its "
        f"intercept?{table({'x': x, 'y': y})}",
        x,
        y,
        part=lambda line: line[1],
    )


@wrong_line(
    "estimate_gravity",
    """
    def estimate_gravity(t, height):
        # The lowest power comes first.
        powers_of_time = [t**0, t**1, t**2]
        weights = np.linalg.lstsq(np.column_stack(powers_of_time), height)[0]
        weight_of_t2 = weights[-1]
        return -2 * weight_of_t2
    """,
    {
        "released-from-rest": ("t**0, t**1, t**2", "t**0, t**2"),
        "intercept-missing": ("t**0, t**1, t**2", "t**1, t**2"),
        "wrong-end-of-weights": ("weights[-1]", "weights[0]"),
        "half-of-g": ("-2 * weight_of_t2", "-1 * weight_of_t2"),
        "coefficient-for-g": ("-2 * weight_of_t2", "weight_of_t2"),
    },
)
def estimating_gravity(rng: Generator) -> Ask:
    t, g = np.arange(4.0), one_of(rng, 2, 4, 6, 8, 10)
    height = rng.integers(50, 100) + signed(rng, 1, 2, 3, 4) * t - g * t**2 / 2
    return Ask(
        "This function should estimate g in the law height = height₀ + v₀t − ½gt², where "
        "height₀ and v₀ are unknown too. "
        f"For the heights {shown(height)} at the times {shown(t)}, it gives",
        t,
        height,
    )
