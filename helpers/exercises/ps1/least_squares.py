"""add_intercept and fit_least_squares."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy import ndarray

from helpers import features, solvers
from helpers.exercises import Case, Exercise, Lesson, Trial, Wrong, as_array

MATRIX_FORM = Lesson(2, "Many features at once")
STABILITY = Lesson(2, "Why code uses QR or the SVD")

# At condition number 1e9, stable solvers agree on the predictions to about 1e-7 of ‖y‖. Losing
# the weak direction moves them by 1e-2 or more.
PREDICTION_TOLERANCE = 1e-5
SOLVERS = ("solve", "cholesky", "cho_factor", "lu_factor", "eigh", "pinv", "lstsq", "qr", "svd")


def _intercept_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("three rows", np.array([[2.5, 3.0], [4.0, -5.5], [6.0, 7.0]]))
    yield Case("one feature", np.array([[0.5], [-2.0]]))
    yield Case("more features than rows", rng.normal(size=(2, 4)).round(2))
    yield Case("a single row", np.array([[2.5, 3.0]]))
    yield Case("a feature that is already constant", np.array([[1.0, 0.5], [1.0, 3.0]]), edge=True)
    yield Case("an integer array", np.array([[2, 3], [4, 5]]), edge=True)


ADD_INTERCEPT = Exercise("add_intercept", 1, features.add_intercept, _intercept_cases, MATRIX_FORM)


@ADD_INTERCEPT.mistake("intercept-last", "puts the column of ones last. It goes first.")
def _(X: ndarray) -> ndarray:
    return np.column_stack([X, np.ones(len(X))])


@ADD_INTERCEPT.mistake("zeros-for-ones", "adds a column of zeros, which no weight can act on.")
def _(X: ndarray) -> ndarray:
    return np.column_stack([np.zeros(len(X)), X])


@ADD_INTERCEPT.mistake("row-for-column", "adds a row, which is a new example. Add a column.")
def _(X: ndarray) -> ndarray:
    return np.vstack([np.ones(X.shape[1]), X])


@ADD_INTERCEPT.mistake("intercept-doubled", "adds two columns of ones. One is enough.")
def _(X: ndarray) -> ndarray:
    return np.column_stack([np.ones((len(X), 2)), X])


@ADD_INTERCEPT.mistake("intercept-missing", "returns `X` as it was, without the new column.")
def _(X: ndarray) -> ndarray:
    return X


def _fit_cases(rng: np.random.Generator) -> Iterator[Case]:
    X = np.array([[1.0, 0.0], [2.0, 1.0], [0.0, 3.0], [1.0, 5.0]])
    y = np.array([1.0, 4.0, 2.0, 7.0])
    yield Case("four examples", X, y)
    yield Case("one feature", np.array([[1.0], [2.0], [4.0]]), np.array([3.0, 3.5, 9.0]))
    yield Case("three features", rng.normal(size=(8, 3)).round(1), rng.normal(3, 2, 8).round(1))
    scales = np.column_stack([np.ones(6), rng.normal(20, 7, 6), rng.normal(0, 0.1, 6)]).round(2)
    yield Case("features on different scales", scales, rng.normal(450, 17, 6).round(1))
    yield Case("integer arrays", X.astype(int), y.astype(int), edge=True)
    # The large first column keeps the rounding noise of the repeated pair under every cut-off.
    repeated = np.column_stack([100 * X[:, 0], X[:, 1], X[:, 1]])
    yield Case("a repeated column", repeated, y, edge=True)
    close = np.column_stack([np.ones(4), 1 + 2e-9 * np.array([1.0, -1.0, 1.0, -1.0])])
    yield Case("nearly dependent columns", close, y, edge=True)


def _judge_predictions(result: Any, X: ndarray, y: ndarray) -> None:
    w = as_array(result, (X.shape[1],))
    best = X @ solvers.least_squares(X, y)
    if not np.linalg.norm(X @ w - best) <= PREDICTION_TOLERANCE * np.linalg.norm(y):
        yours, least = np.linalg.norm(y - X @ w), np.linalg.norm(y - best)
        raise Wrong(
            f"With your weights ‖y - Xw‖ is {yours:.9g}; the least possible is {least:.9g}."
        )


FIT_LEAST_SQUARES = Exercise(
    "fit_least_squares", 4, solvers.least_squares, _fit_cases, MATRIX_FORM, judge=_judge_predictions
)


def _is_ill_conditioned(trial: Trial) -> bool:
    return trial.case.edge and np.linalg.cond(trial.args[0]) > 1e7


def _has_repeated_column(trial: Trial) -> bool:
    X = trial.args[0]
    return trial.case.edge and np.linalg.matrix_rank(X) < X.shape[1]


@FIT_LEAST_SQUARES.mistake(
    "intercept-added",
    "returns one weight too many, as if it added its own column of ones. Use `X` as it is given.",
    recognise=lambda trial: trial.right_for(features.add_intercept(trial.args[0]), trial.args[1]),
)
def _(X: ndarray, y: ndarray) -> ndarray:
    return np.linalg.lstsq(np.column_stack([np.ones(len(X)), X]), y)[0]


@FIT_LEAST_SQUARES.mistake(
    "whole-lstsq-result",
    "returns all four things that `lstsq` gives back. The weights are the first of them.",
    recognise=lambda trial: (
        trial.called("lstsq") and isinstance(trial.result, tuple) and len(trial.result) == 4
    ),
)
def _(X: ndarray, y: ndarray) -> Any:
    return np.linalg.lstsq(X, y)


@FIT_LEAST_SQUARES.mistake("predictions-for-weights", "returns the predictions Xw instead of w.")
def _(X: ndarray, y: ndarray) -> ndarray:
    return X @ np.linalg.lstsq(X, y)[0]


@FIT_LEAST_SQUARES.mistake(
    "one-feature-at-a-time",
    "fits each column on its own, which is right only for orthogonal columns. Solve for all the "
    "weights together.",
)
def _(X: ndarray, y: ndarray) -> ndarray:
    return X.T @ y / np.sum(X**2, axis=0)


@FIT_LEAST_SQUARES.mistake(
    "explicit-inverse",
    "inverts a matrix. With dependent columns the inverse does not exist, and with nearly "
    "dependent ones it is mostly rounding error. Give `X` itself to a least-squares solver.",
    lesson=STABILITY,
    recognise=lambda trial: _is_ill_conditioned(trial) and trial.called("inv"),
)
def _(X: ndarray, y: ndarray) -> ndarray:
    return np.linalg.inv(X.T @ X) @ X.T @ y


@FIT_LEAST_SQUARES.mistake(
    "no-cut-off",
    "factorises `X` well, but then divides by a number that is zero up to rounding. A repeated "
    "column leaves a direction that the data cannot fix, and a solver has to drop it.",
    lesson=STABILITY,
    recognise=lambda trial: (
        _has_repeated_column(trial) and trial.called("qr", "svd") and not trial.called("pinv")
    ),
)
def _(X: ndarray, y: ndarray) -> ndarray:
    Q, R = np.linalg.qr(X)
    return np.linalg.solve(R, Q.T @ y)


@FIT_LEAST_SQUARES.mistake(
    "normal-equations",
    "fails when columns are dependent or nearly so. That is typical of the normal "
    "equations, since forming XᵀX squares the condition number, or of a cut-off for small "
    "singular values that is set too high. Work on `X` itself, with the default cut-off.",
    lesson=STABILITY,
    recognise=lambda trial: _is_ill_conditioned(trial) and trial.called(*SOLVERS),
)
def _(X: ndarray, y: ndarray) -> ndarray:
    return np.linalg.solve(X.T @ X, X.T @ y)
