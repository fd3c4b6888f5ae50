"""fit_line."""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray

from helpers import solvers
from helpers.exercises import Case, Exercise, Lesson


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("three points", np.array([0.0, 1.0, 5.0]), np.array([1.0, 4.0, 8.0]))
    yield Case("a falling line", np.array([3.0, 1.0, 4.0, 2.0]), np.array([2.5, 9.0, 2.0, 5.0]))
    x = rng.uniform(5, 35, 10).round(1)
    yield Case("ten hours of output", x, (497 - 2.2 * x + rng.normal(0, 5, 10)).round(1))
    yield Case("two points", np.array([2.0, -1.0]), np.array([1.0, 5.5]))
    yield Case("x with a small spread", np.array([1e-3, 2e-3, 5e-3]), np.array([3.0, 4.5, 5.0]))
    yield Case("integer arrays", np.array([1, 2, 4]), np.array([3, 4, 9]), edge=True)
    far = 1e8 + np.array([0.1, 2.7, 5.3, 9.9])
    yield Case("x near 1e8", far, np.array([1.0, 2.0, 2.5, 4.0]), edge=True)


FIT_LINE = Exercise(
    "fit_line", 3, solvers.fit_line, _cases, Lesson(2, "The best line in closed form")
)


@FIT_LINE.mistake("through-origin", "fits a line through the origin. Subtract the means first.")
def _(x: ndarray, y: ndarray) -> tuple[float, float]:
    return np.sum(x * y) / np.sum(x * x), 0.0


@FIT_LINE.mistake(
    "means-not-subtracted", "finds the slope from the raw values, not their deviations."
)
def _(x: ndarray, y: ndarray) -> tuple[float, float]:
    slope = np.sum(x * y) / np.sum(x * x)
    return slope, y.mean() - slope * x.mean()


@FIT_LINE.mistake(
    "mixed-divisors",
    "has a slope too steep by n/(n - 1). `np.cov` divides by n - 1, but `np.var` divides by n.",
)
def _(x: ndarray, y: ndarray) -> tuple[float, float]:
    slope = np.cov(x, y)[0, 1] / np.var(x)
    return slope, y.mean() - slope * x.mean()


@FIT_LINE.mistake("spread-of-y", "divides by the spread of `y`. The slope needs that of `x`.")
def _(x: ndarray, y: ndarray) -> tuple[float, float]:
    slope = np.cov(x, y)[0, 1] / np.var(y, ddof=1)
    return slope, y.mean() - slope * x.mean()


@FIT_LINE.mistake(
    "intercept-left-centred",
    "has the right slope, but gives the line's height at the mean of `x`. The intercept is its "
    "height at x = 0.",
)
def _(x: ndarray, y: ndarray) -> tuple[float, float]:
    return np.polyfit(x, y, 1)[0], y.mean()


@FIT_LINE.mistake(
    "intercept-sign",
    "has the right slope, but its line misses the point of means: check the intercept's signs.",
)
def _(x: ndarray, y: ndarray) -> tuple[float, float]:
    slope = np.polyfit(x, y, 1)[0]
    return slope, y.mean() + slope * x.mean()


@FIT_LINE.mistake(
    "not-centred",
    "loses its digits when `x` is far from 0. Squares near 1e16 are stored only to the nearest 2, "
    "and a solver can hardly tell such an `x` from the column of ones. Subtract the mean first.",
    recognise=lambda trial: trial.case.edge and np.abs(trial.args[0]).min() > 1e7,
)
def _(x: ndarray, y: ndarray) -> tuple[float, float]:
    slope = (np.mean(x * y) - x.mean() * y.mean()) / (np.mean(x * x) - x.mean() ** 2)
    return slope, y.mean() - slope * x.mean()
