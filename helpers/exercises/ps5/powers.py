"""polynomial_features."""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray

from helpers import features
from helpers.exercises import Case, Exercise, Lesson


def _reference(x: ndarray, degree: int) -> ndarray:
    return features.polynomial_features(x, degree)  # The core calls its argument X.


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("three points", np.array([2.0, -3.0, 0.5]), 3)
    yield Case("degree 1", np.array([1.5, 0.0, -4.0]), 1)
    yield Case("a single point", np.array([-1.5]), 5)
    yield Case("degree 0", np.array([2.5, 0.0, -1.0]), 0, edge=True)
    yield Case("an integer array", np.array([2, -3, 10]), 4, edge=True)
    yield Case("an integer array with large powers", np.array([-1000, 2]), 6, edge=True)


POLYNOMIAL_FEATURES = Exercise(
    "polynomial_features", 1, _reference, _cases, Lesson(7, "Polynomials of growing degree")
)
mistake = POLYNOMIAL_FEATURES.mistake


@mistake(
    "degree-off-by-one",
    "stops one power short. Counting from x⁰, a polynomial has one more column than its degree.",
)
def _(x: ndarray, degree: int) -> ndarray:
    return x[:, None] ** np.arange(degree)


@mistake("power-too-many", "goes one power too far. The last column is x to the power `degree`.")
def _(x: ndarray, degree: int) -> ndarray:
    return x[:, None] ** np.arange(degree + 2)


@mistake("constant-missing", "starts at x¹. The first column is x⁰, which carries the intercept.")
def _(x: ndarray, degree: int) -> ndarray:
    return x[:, None] ** np.arange(1, degree + 1)


@mistake("highest-first", "puts the highest power first, as `np.vander` does by default.")
def _(x: ndarray, degree: int) -> ndarray:
    return np.vander(x, degree + 1)


@mistake("transposed", "gives each power a row. Rows are examples, so each power is a column.")
def _(x: ndarray, degree: int) -> ndarray:
    return np.array([x**power for power in range(degree + 1)])


@mistake("multiples-for-powers", "multiplies x by 0, 1, 2, … instead of raising it to them.")
def _(x: ndarray, degree: int) -> ndarray:
    return x[:, None] * np.arange(degree + 1)


@mistake("caret-for-power", "uses `^`, which in Python is a bitwise operation. A power is `**`.")
def _(x: ndarray, degree: int) -> ndarray:
    return np.column_stack([x ^ power for power in range(degree + 1)])


@POLYNOMIAL_FEATURES.variant("caret-for-power")
def _(x: ndarray, degree: int) -> list[list[int]]:
    return [[value ^ power for power in range(degree + 1)] for value in x.tolist()]


@mistake("always-linear", "includes x itself even at degree 0, where only the constant is left.")
def _(x: ndarray, degree: int) -> ndarray:
    return x[:, None] ** np.arange(max(degree, 1) + 1)
