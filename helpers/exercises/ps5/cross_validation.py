"""cross_validate."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy import ndarray

from helpers import validation
from helpers.exercises import Case, Exercise, Lesson

Function = Callable[..., Any]
Folds = list[tuple[ndarray, ndarray]]


def splits_of(*folds: list[int]) -> Folds:
    """The splits whose validation parts are `folds`."""
    rows = {row for fold in folds for row in fold}
    return [(np.array(sorted(rows - set(fold))), np.array(fold)) for fold in folds]


def _fit_mean(X: ndarray, y: ndarray) -> Function:
    """Predicts the mean of the training targets."""
    return lambda X_new: np.full(len(X_new), np.mean(y))


def _fit_least_squares(X: ndarray, y: ndarray) -> Function:
    """Least squares, with no intercept."""
    w = np.linalg.lstsq(X, y)[0]
    return lambda X_new: X_new @ w


def _mse(y: ndarray, y_pred: ndarray) -> float:
    """The mean squared error."""
    return float(np.mean(np.subtract(y, y_pred) ** 2))


def _worst_relative_error(y: ndarray, y_pred: ndarray) -> float:
    """The largest |y - y_pred| / |y|."""
    return float(np.max(np.abs(np.subtract(y, y_pred) / y)))


def _bias(y: ndarray, y_pred: ndarray) -> float:
    """The mean of y - y_pred."""
    return float(np.mean(np.subtract(y, y_pred)))


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    X, y = np.arange(1.0, 7.0)[:, None], np.array([1.0, 3.0, 2.0, 8.0, 4.0, 9.0])
    even, uneven = splits_of([0, 1], [2, 3], [4, 5]), splits_of([0, 3, 4], [1, 5], [2])
    yield Case("three equal folds", _fit_mean, _mse, X, y, even)
    yield Case("folds of different sizes", _fit_least_squares, _mse, X, y, uneven)
    yield Case("another loss", _fit_least_squares, _worst_relative_error, X, y, uneven)
    yield Case("a single split with a negative loss", _fit_mean, _bias, X, y, even[:1])
    yield Case("rows validated on twice or never", _fit_mean, _mse, X, y, [even[0], uneven[0]])
    X, y = X.astype(int), y.astype(int)
    yield Case("integer arrays", _fit_least_squares, _mse, X, y, even, edge=True)


CROSS_VALIDATE = Exercise(
    "cross_validate", 3, validation.cross_validate, _cases, Lesson(8, "K-fold cross-validation")
)
mistake = CROSS_VALIDATE.mistake


@mistake("one-fold-only", "returns the loss of the first split. Is the `return` inside the loop?")
def _(fit: Function, loss: Function, X: ndarray, y: ndarray, folds: Folds) -> Any:
    train, val = folds[0]
    return loss(y[val], fit(X[train], y[train])(X[val]))


@mistake("last-fold-only", "returns the loss of the last split. Keep every loss, and average them.")
def _(fit: Function, loss: Function, X: ndarray, y: ndarray, folds: Folds) -> Any:
    train, val = folds[-1]
    return loss(y[val], fit(X[train], y[train])(X[val]))


@mistake(
    "training-loss",
    "scores each model on the rows that it was fitted to. That is the training loss, which "
    "rewards memorising. Score it on the validation rows.",
    lesson=Lesson(7, "Training error and test error"),
)
def _(fit: Function, loss: Function, X: ndarray, y: ndarray, folds: Folds) -> Any:
    return np.mean([loss(y[t], fit(X[t], y[t])(X[t])) for t, _ in folds])


@mistake(
    "fitted-on-all-rows",
    "fits on all the rows, so the model has already seen those that it is scored on. Each split "
    "needs a new fit, on its training rows alone.",
    lesson=Lesson(8, "Leakage"),
)
def _(fit: Function, loss: Function, X: ndarray, y: ndarray, folds: Folds) -> Any:
    return np.mean([loss(y[v], fit(X, y)(X[v])) for _, v in folds])


@mistake("fitted-on-validation", "fits on the validation rows, and then scores on the same rows.")
def _(fit: Function, loss: Function, X: ndarray, y: ndarray, folds: Folds) -> Any:
    return np.mean([loss(y[v], fit(X[v], y[v])(X[v])) for _, v in folds])


@mistake(
    "parts-swapped",
    "fits on the validation rows and scores on the training rows. A split is the pair "
    "`(train, validation)`.",
)
def _(fit: Function, loss: Function, X: ndarray, y: ndarray, folds: Folds) -> Any:
    return np.mean([loss(y[v], fit(X[t], y[t])(X[v])) for v, t in folds])


@mistake(
    "loss-arguments-swapped",
    "passes the predictions to `loss` first. The true values go first, and not every loss is "
    "symmetric.",
)
def _(fit: Function, loss: Function, X: ndarray, y: ndarray, folds: Folds) -> Any:
    return np.mean([loss(fit(X[t], y[t])(X[v]), y[v]) for t, v in folds])


@mistake("loss-ignored", "always computes the MSE. Call the `loss` that it is given.")
def _(fit: Function, loss: Function, X: ndarray, y: ndarray, folds: Folds) -> Any:
    return np.mean([np.mean((y[v] - fit(X[t], y[t])(X[v])) ** 2) for t, v in folds])


@mistake("weighted-by-size", "weights each split by its size. Here every split counts the same.")
def _(fit: Function, loss: Function, X: ndarray, y: ndarray, folds: Folds) -> Any:
    losses = [loss(y[v], fit(X[t], y[t])(X[v])) for t, v in folds]
    return np.average(losses, weights=[len(v) for _, v in folds])


@mistake(
    "predictions-pooled",
    "gathers all the predictions and scores them together. Score each split on its own, and "
    "average the scores.",
)
def _(fit: Function, loss: Function, X: ndarray, y: ndarray, folds: Folds) -> Any:
    predictions = np.concatenate([fit(X[t], y[t])(X[v]) for t, v in folds])
    return loss(np.concatenate([y[v] for _, v in folds]), predictions)


@mistake("sum-for-mean", "adds the losses of the splits, but does not divide by their number.")
def _(fit: Function, loss: Function, X: ndarray, y: ndarray, folds: Folds) -> Any:
    return sum(loss(y[v], fit(X[t], y[t])(X[v])) for t, v in folds)


@mistake("best-fold", "returns the smallest loss, which belongs to the luckiest split. Average.")
def _(fit: Function, loss: Function, X: ndarray, y: ndarray, folds: Folds) -> Any:
    return min(loss(y[v], fit(X[t], y[t])(X[v])) for t, v in folds)


@mistake("losses-not-averaged", "returns the loss of each split. Return their mean, one number.")
def _(fit: Function, loss: Function, X: ndarray, y: ndarray, folds: Folds) -> Any:
    return [loss(y[v], fit(X[t], y[t])(X[v])) for t, v in folds]
