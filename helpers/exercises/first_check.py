"""mse. It opens ps1, and stands apart because lecture 0 checks it in every handout."""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray

from helpers import metrics
from helpers.exercises import Case, Exercise, Lesson

SCORES = Lesson(2, "Four ways to score a fit")
SHAPES = Lesson(0, "The NumPy you need")
BROADCAST = (
    "compares every true value with every prediction. A column of shape (n, 1) minus an array of "
    "shape (n,) is an n by n table; keep both flat."
)


def score_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("three predictions", np.array([1.0, 2.0, 6.0]), np.array([2.0, 2.5, 3.0]))
    yield Case("a poor forecast", np.array([4.0, 1.0, 3.0, 2.0]), np.array([0.5, 5.0, 3.0, 7.0]))
    yield Case("values of both signs", np.array([-2.0, 1.5, 3.0]), np.array([1.0, -0.5, 4.5]))
    y = rng.normal(450, 17, 12).round(1)
    yield Case("twelve hours of output", y, (y + rng.normal(2, 5, 12)).round(1))
    yield Case("very small values", np.array([1e-3, 2e-3, 4e-3]), np.array([2e-3, 2.5e-3, 3e-3]))
    yield Case("integer arrays", np.array([1, 2, 7]), np.array([2, 4, 3]), edge=True)
    whole, fractions = np.array([1, 2, 7]), np.array([1.5, 4.25, 3.0])
    yield Case("integer values with fractional predictions", whole, fractions, edge=True)
    yield Case("perfect predictions", fractions, fractions.copy(), edge=True)


def error_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield from score_cases(rng)
    yield Case("a single example", np.array([3.0]), np.array([0.5]), edge=True)


def _mse(y: np.ndarray, y_pred: np.ndarray | float) -> float:
    """In a student's `r2` it may be given one number as the prediction."""
    return metrics.mse(*np.broadcast_arrays(y, y_pred))


MSE = Exercise("mse", 2, _mse, error_cases, SCORES)
EXERCISES = (MSE,)


@MSE.mistake("sum-for-mean", "adds up the squared errors but does not divide by their number.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.sum((y - y_pred) ** 2)


@MSE.mistake("divided-twice", "divides by n twice. A mean has already divided by n.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.mean((y - y_pred) ** 2) / len(y)


@MSE.mistake("n-minus-one", "divides by n - 1, as a sample variance does. A mean divides by n.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.sum((y - y_pred) ** 2) / (len(y) - 1)


@MSE.mistake("halved", "is half the right value. Some books put a ½ in the loss; we do not.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.mean((y - y_pred) ** 2) / 2


@MSE.mistake("rmse-for-mse", "takes a square root at the end, which makes it the RMSE.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.sqrt(np.mean((y - y_pred) ** 2))


@MSE.mistake("squared-after-mean", "averages before it squares, so errors of opposite sign cancel.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.mean(y - y_pred) ** 2


@MSE.mistake("variance-of-errors", "returns the variance of the errors, which ignores an offset.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.var(y - y_pred)


@MSE.mistake("squared-before-subtracting", "subtracts the squares. Square each difference instead.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.mean(y**2 - y_pred**2)


@MSE.variant("squared-before-subtracting")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.mean(y_pred**2 - y**2)


@MSE.mistake(
    "caret-for-power",
    "uses `^`, which in Python acts on bits. A power is written `**`.",
    recognise=lambda trial: any(sign in trial.outcome.failure.message for sign in ("^", "_xor")),
)
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.mean((y - y_pred) ^ 2)


@MSE.mistake("column-broadcast", BROADCAST, lesson=SHAPES)
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.mean((y.reshape(-1, 1) - y_pred) ** 2)
