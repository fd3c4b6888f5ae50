"""standardize."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy import ndarray

from helpers import features
from helpers.exercises import Case, Exercise, Lesson, Trial, as_array, as_parts


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    X_train = np.array([[1.0, 10.0], [2.0, 40.0], [6.0, 25.0]])
    X_val = np.array([[4.0, 0.0], [0.5, 30.0]])
    yield Case("two features", X_train, X_val)
    yield Case("one validation row", np.array([[0.1], [0.5], [0.2], [0.8]]), np.array([[1.5]]))
    constant = np.array([[1.0, 7.0], [2.0, 7.0], [6.0, 7.0]])
    yield Case("a column that is constant in training", constant, X_val, edge=True)
    faint = np.array([[0.0, 3.0], [2e-5, 3.0]]), np.array([[4e-5, 1.0]])
    yield Case("a constant column beside one that varies very little", *faint, edge=True)
    yield Case("integer arrays", X_train.astype(int), X_val.astype(int), edge=True)


STANDARDIZE = Exercise("standardize", 2, features.standardize, _cases, Lesson(8, "Leakage"))
mistake = STANDARDIZE.mistake


def _centres_the_validation_rows(trial: Trial) -> bool:
    X_val = trial.args[1]
    Z_val = as_array(as_parts(trial.result, 2)[1], X_val.shape)
    # Scaled by itself, a column that does not vary becomes 0 or nan, depending on the answer.
    varies = np.ptp(X_val, axis=0) > 0
    if not varies.any():
        return not np.nan_to_num(Z_val).any()
    return np.allclose(Z_val[:, varies], ((X_val - X_val.mean(0)) / X_val.std(0))[:, varies])


@mistake(
    "validation-scaled-by-itself",
    "scales the validation rows by their own mean and deviation. The same measurement then gets "
    "different values in the two sets. Use the training statistics for both.",
    recognise=_centres_the_validation_rows,
)
def _(X_train: ndarray, X_val: ndarray) -> Any:
    return [(X - X.mean(0)) / np.where(X.std(0) > 0, X.std(0), 1) for X in (X_train, X_val)]


@mistake(
    "pooled-statistics",
    "takes the mean and deviation of both sets together, which leaks the validation rows into "
    "the fit. Use the training rows alone.",
)
def _(X_train: ndarray, X_val: ndarray) -> Any:
    both = np.vstack([X_train, X_val])
    return [(X - both.mean(0)) / both.std(0) for X in (X_train, X_val)]


@mistake("divisor-n-minus-1", "divides the variance by n - 1, as pandas does by default. Use n.")
def _(X_train: ndarray, X_val: ndarray) -> Any:
    return [(X - X_train.mean(0)) / X_train.std(0, ddof=1) for X in (X_train, X_val)]


@mistake("variance-for-deviation", "divides by the variance. Divide by its square root.")
def _(X_train: ndarray, X_val: ndarray) -> Any:
    return [(X - X_train.mean(0)) / X_train.var(0) for X in (X_train, X_val)]


@mistake(
    "axis-missing",
    "uses one mean and one deviation for the whole matrix. Each column needs its own.",
    lesson=Lesson(0, "The NumPy you need"),
)
def _(X_train: ndarray, X_val: ndarray) -> Any:
    return [(X - X_train.mean()) / X_train.std() for X in (X_train, X_val)]


@mistake("not-centred", "divides by the deviation without subtracting the mean first.")
def _(X_train: ndarray, X_val: ndarray) -> Any:
    return X_train / X_train.std(0), X_val / X_train.std(0)


@mistake("validation-not-scaled", "leaves the validation rows as they were. Transform both sets.")
def _(X_train: ndarray, X_val: ndarray) -> Any:
    return (X_train - X_train.mean(0)) / X_train.std(0), X_val


@mistake(
    "division-by-zero",
    "divides a constant column by its deviation of 0. Such a column is only centred.",
)
def _(X_train: ndarray, X_val: ndarray) -> Any:
    return [(X - X_train.mean(0)) / X_train.std(0) for X in (X_train, X_val)]


@mistake(
    "constant-column-zeroed",
    "sets a column that is constant in training to 0 in both sets. Centre it, so that a "
    "validation value that differs from the constant still shows.",
)
def _(X_train: ndarray, X_val: ndarray) -> Any:
    scale = np.where(X_train.std(0) > 0, X_train.std(0), np.inf)
    return [(X - X_train.mean(0)) / scale for X in (X_train, X_val)]


def _blows_up_a_constant_column(trial: Trial) -> bool:
    X_train, X_val = trial.args
    Z_val = as_array(as_parts(trial.result, 2)[1], X_val.shape)
    largest = np.abs(Z_val[:, np.ptp(X_train, axis=0) == 0]).max(initial=0)
    return bool(1e3 * np.abs(X_val - X_train[0]).max() < largest < 1e100)


@mistake(
    "tiny-divisor",
    "divides a constant column by a tiny number. That avoids 0/0 in training, but makes any other "
    "value in validation enormous. Such a column is only centred.",
    recognise=_blows_up_a_constant_column,
)
def _(X_train: ndarray, X_val: ndarray) -> Any:
    return [(X - X_train.mean(0)) / (X_train.std(0) + 1e-9) for X in (X_train, X_val)]
