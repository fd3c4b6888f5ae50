"""mse, rmse, mae and r2."""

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


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("three predictions", np.array([1.0, 2.0, 6.0]), np.array([2.0, 2.5, 3.0]))
    yield Case("a poor forecast", np.array([4.0, 1.0, 3.0, 2.0]), np.array([0.5, 5.0, 3.0, 7.0]))
    yield Case("values of both signs", np.array([-2.0, 1.5, 3.0]), np.array([1.0, -0.5, 4.5]))
    y = rng.normal(450, 17, 12).round(1)
    yield Case("twelve hours of output", y, (y + rng.normal(2, 5, 12)).round(1))
    yield Case("integer arrays", np.array([1, 2, 7]), np.array([2, 4, 3]), edge=True)


def _mse(y: np.ndarray, y_pred: np.ndarray | float) -> float:
    """In a student's `r2` it may be given one number as the prediction."""
    return metrics.mse(*np.broadcast_arrays(y, y_pred))


MSE = Exercise("mse", 2, _mse, _cases, SCORES)
RMSE = Exercise("rmse", 1, metrics.rmse, _cases, SCORES, builds_on=[MSE])
MAE = Exercise("mae", 1, metrics.mae, _cases, SCORES)
R2 = Exercise("r2", 2, metrics.r2, _cases, SCORES, builds_on=[MSE, RMSE])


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


@MSE.mistake("variance-of-errors", "returns the variance of the errors, which forgives an offset.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.var(y - y_pred)


@MSE.mistake("squared-before-subtracting", "subtracts the squares. Square each difference instead.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.mean(y**2 - y_pred**2)


@MSE.mistake("caret-for-power", "uses `^`, which in Python acts on bits. A power is written `**`.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.mean((y - y_pred) ^ 2)


@MSE.mistake("column-broadcast", BROADCAST, lesson=SHAPES)
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.mean((y.reshape(-1, 1) - y_pred) ** 2)


@RMSE.mistake("root-missing", "returns the MSE: the square root is missing.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.mean((y - y_pred) ** 2)


@RMSE.mistake("root-before-mean", "takes the root of each square, which gives the MAE. Root last.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.mean(np.sqrt((y - y_pred) ** 2))


@RMSE.mistake("sum-for-mean", "takes the root of the sum of the squared errors, not of their mean.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.sqrt(np.sum((y - y_pred) ** 2))


@RMSE.mistake("divided-outside-root", "divides by n after the root. The division belongs under it.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.sqrt(np.sum((y - y_pred) ** 2)) / len(y)


@RMSE.mistake("halved-for-root", "returns half the MSE. Python reads `x**1/2` as `(x**1)/2`.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.mean((y - y_pred) ** 2) / 2


@RMSE.mistake(
    "spread-of-errors", "returns the standard deviation of the errors, which forgives an offset."
)
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.std(y - y_pred)


@RMSE.mistake("column-broadcast", BROADCAST, lesson=SHAPES)
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.sqrt(np.mean((y.reshape(-1, 1) - y_pred) ** 2))


@MAE.mistake("sum-for-mean", "adds up the absolute errors but does not divide by their number.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.sum(np.abs(y - y_pred))


@MAE.mistake("absolute-after-mean", "averages first, so errors of opposite sign cancel.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.abs(np.mean(y - y_pred))


@MAE.mistake("absolute-missing", "averages the signed errors: the absolute value is missing.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.mean(y - y_pred)


@MAE.mistake("median-for-mean", "returns the median of the absolute errors, not their mean.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.median(np.abs(y - y_pred))


@MAE.mistake("column-broadcast", BROADCAST, lesson=SHAPES)
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.mean(np.abs(y.reshape(-1, 1) - y_pred))


@R2.mistake(
    "mean-of-predictions",
    "measures the spread of `y` about the mean of the predictions. The baseline is the mean of "
    "`y` itself.",
)
def _(y: ndarray, y_pred: ndarray) -> float:
    return 1 - np.sum((y - y_pred) ** 2) / np.sum((y - y_pred.mean()) ** 2)


@R2.mistake(
    "squared-correlation",
    "returns the squared correlation. That equals R² only for a least-squares fit on its own "
    "training data; it ignores a wrong offset or scale and is never negative.",
)
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.corrcoef(y, y_pred)[0, 1] ** 2


@R2.mistake(
    "explained-over-total",
    "divides the spread of the predictions by the spread of `y`. That equals R² only for a "
    "least-squares fit on its own training data; in general you need the errors.",
)
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.sum((y_pred - y.mean()) ** 2) / np.sum((y - y.mean()) ** 2)


@R2.mistake("arguments-swapped", "divides by the spread of the predictions, not by that of `y`.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return 1 - np.mean((y - y_pred) ** 2) / np.var(y_pred)


@R2.mistake("one-minus-missing", "returns the share of the variance that is left unexplained.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.mean((y - y_pred) ** 2) / np.var(y)


@R2.mistake("variance-of-errors", "uses the variance of the errors, which forgives an offset.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return 1 - np.var(y - y_pred) / np.var(y)


@R2.mistake("mean-over-sum", "divides a mean by a sum. Use two sums, or two means.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return 1 - np.mean((y - y_pred) ** 2) / np.sum((y - y.mean()) ** 2)


@R2.mistake("n-minus-one", "divides the errors by n but the spread of `y` by n - 1.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return 1 - np.mean((y - y_pred) ** 2) / np.var(y, ddof=1)


@R2.mistake("clipped-at-zero", "never goes below 0, but R² does for a fit worse than the mean.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return max(0.0, 1 - np.mean((y - y_pred) ** 2) / np.var(y))
