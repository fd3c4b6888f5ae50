"""estimate_gravity."""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray

from helpers import features, solvers
from helpers.exercises import Case, Exercise, Lesson
from helpers.exercises.ps1.least_squares import ADD_INTERCEPT, FIT_LEAST_SQUARES


def _reference(t: ndarray, height: ndarray) -> float:
    return float(-2 * solvers.least_squares(features.polynomial_features(t, 2), height)[2])


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("four readings", np.array([0.0, 1.0, 2.0, 3.0]), np.array([20.0, 23.0, 17.0, 0.5]))
    t = np.array([0.5, 0.8, 1.5, 2.0, 3.5, 4.0])
    yield Case("a throw on the Moon", t, (2 + 4 * t - 0.81 * t**2 + rng.normal(0, 0.1, 6)).round(2))
    t = np.linspace(0, 2.7, 10)
    yield Case("a noisy drop", t, (50 - t - 4.9 * t**2 + rng.normal(0, 0.5, 10)).round(2))
    t, height = np.array([2.0, 0.5, 1.0, 2.0]), np.array([11.0, 24.0, 22.5, 10.0])
    yield Case("three different times, out of order", t, height)
    yield Case("integer arrays", np.arange(5), np.array([80, 77, 65, 43, 10]), edge=True)
    t, height = np.array([0.0, 0.1, 0.2, 0.3]), np.array([20.3, 19.6, 19.7, 19.8])
    yield Case("readings so noisy that the estimate is negative", t, height, edge=True)


ESTIMATE_GRAVITY = Exercise(
    "estimate_gravity",
    3,
    _reference,
    _cases,
    Lesson(1, "Recovering a law from data"),
    builds_on=[ADD_INTERCEPT, FIT_LEAST_SQUARES],
)


@ESTIMATE_GRAVITY.mistake(
    "coefficient-for-g", "returns the weight of t². In the law that weight is -g/2, not g."
)
def _(t: ndarray, height: ndarray) -> float:
    return np.polyfit(t, height, 2)[0]


@ESTIMATE_GRAVITY.mistake("half-of-g", "returns g/2. The law has a factor ½ in front of g·t².")
def _(t: ndarray, height: ndarray) -> float:
    return -np.polyfit(t, height, 2)[0]


@ESTIMATE_GRAVITY.mistake(
    "wrong-end-of-weights",
    "uses the constant weight instead of the weight of t². `np.polyfit` lists the highest power "
    "first; your own matrix has the order that you gave its columns.",
)
def _(t: ndarray, height: ndarray) -> float:
    return -2 * np.polyfit(t, height, 2)[2]


@ESTIMATE_GRAVITY.variant("wrong-end-of-weights")
def _(t: ndarray, height: ndarray) -> float:
    return np.polyfit(t, height, 2)[2]


@ESTIMATE_GRAVITY.mistake(
    "released-from-rest", "assumes that v0 is 0. It is unknown, so t needs a column of its own."
)
def _(t: ndarray, height: ndarray) -> float:
    return -2 * np.polyfit(t**2, height, 1)[0]


@ESTIMATE_GRAVITY.mistake(
    "intercept-missing",
    "assumes that the starting height is 0. It is unknown, so the fit needs a column of ones.",
    lesson=Lesson(2, "Many features at once"),
)
def _(t: ndarray, height: ndarray) -> float:
    return -2 * np.linalg.lstsq(np.column_stack([t, t**2]), height)[0][1]


@ESTIMATE_GRAVITY.mistake(
    "first-reading-as-h0",
    "takes the first reading as the starting height. That reading is noisy too, so fit it.",
)
def _(t: ndarray, height: ndarray) -> float:
    return -2 * np.linalg.lstsq(np.column_stack([t, t**2]), height - height[0])[0][1]


@ESTIMATE_GRAVITY.mistake(
    "sign-discarded",
    "takes an absolute value. Noise can make the estimate negative, and hiding that would bias "
    "the mean of many throws. Work out the sign from the law.",
)
def _(t: ndarray, height: ndarray) -> float:
    return abs(2 * np.polyfit(t, height, 2)[0])
