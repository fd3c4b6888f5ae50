"""rmse, mae and r2."""

import numpy as np
from numpy import ndarray

from helpers import metrics
from helpers.exercises import Exercise
from helpers.exercises.first_check import BROADCAST, MSE, SCORES, SHAPES, error_cases, score_cases

RMSE = Exercise("rmse", 1, metrics.rmse, error_cases, SCORES, builds_on=[MSE])
MAE = Exercise("mae", 1, metrics.mae, error_cases, SCORES)
R2 = Exercise("r2", 2, metrics.r2, score_cases, SCORES, builds_on=[MSE, RMSE])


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
    "spread-of-errors", "returns the standard deviation of the errors, which ignores an offset."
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


@MAE.variant("absolute-missing")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.mean(y_pred - y)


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
    "returns the squared correlation. That equals R² for a least-squares line on its own "
    "training data, but in general it ignores a wrong offset or scale and is never negative.",
)
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.corrcoef(y, y_pred)[0, 1] ** 2


@R2.mistake(
    "explained-over-total",
    "divides the spread of the predictions by the spread of `y`. That equals R² for a "
    "least-squares line on its own training data, but in general you need the errors.",
)
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.sum((y_pred - y.mean()) ** 2) / np.sum((y - y.mean()) ** 2)


@R2.mistake("arguments-swapped", "divides by the spread of the predictions, not by that of `y`.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return 1 - np.mean((y - y_pred) ** 2) / np.var(y_pred)


@R2.mistake("one-minus-missing", "returns the share of the variance that is left unexplained.")
def _(y: ndarray, y_pred: ndarray) -> float:
    return np.mean((y - y_pred) ** 2) / np.var(y)


@R2.mistake("variance-of-errors", "uses the variance of the errors, which ignores an offset.")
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
