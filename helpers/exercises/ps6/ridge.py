"""fit_ridge."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy import ndarray

from helpers import solvers
from helpers.exercises import Case, Exercise, Lesson, Trial, as_array, as_parts, require_close

# With uncentred features, a direct solver can lose 8 digits of the largest weight from every
# entry, so an entry that happens to be near 0 gets this much room. Mistakes move it by 1e-3.
ABSOLUTE_TOLERANCE = 1e-7


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    X = np.array([[1.0, 4.0], [2.0, 1.0], [4.0, 3.0], [5.0, 8.0], [3.0, 9.0]])
    y = np.array([7.0, 9.0, 14.0, 12.0, 6.5])
    yield Case("two features", X, y, 0.5)
    yield Case("one feature", np.array([[1.0], [2.0], [6.0]]), np.array([-3.0, 1.0, 8.0]), 3.0)
    wide = np.array([[1.0, 0.0, 2.0, 5.0], [3.0, 1.0, -1.0, 4.0], [0.0, 2.0, 2.0, 7.0]])
    yield Case("more features than rows", wide, y[:3], 0.1, edge=True)
    yield Case("a constant column", np.column_stack([X, np.ones(5)]), y, 0.5, edge=True)
    yield Case("a repeated column", X[:, [0, 1, 0]], y, 0.5, edge=True)
    yield Case("integer arrays", X.astype(int), y.astype(int), 0.5, edge=True)


FIT_RIDGE = Exercise(
    "fit_ridge",
    4,
    solvers.fit_ridge,
    _cases,
    Lesson(9, "Ridge regression"),
    atol=ABSOLUTE_TOLERANCE,
)
mistake = FIT_RIDGE.mistake
_right = solvers.fit_ridge


@mistake(
    "lam-without-n",
    "penalises n times too weakly. The loss is a mean, so the constant that joins XᵀX is n·lam.",
)
def _(X: ndarray, y: ndarray, lam: float) -> Any:
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + lam * np.eye(X.shape[1]), Xc.T @ y)
    return w, np.mean(y - X @ w)


@mistake("lam-times-d", "multiplies `lam` by the number of features. It needs the number of rows.")
def _(X: ndarray, y: ndarray, lam: float) -> Any:
    return _right(X, y, lam * X.shape[1] / len(X))


@mistake(
    "lam-doubled",
    "solves the problem for 2·lam. Both terms give a 2 when differentiated, and the two cancel.",
)
def _(X: ndarray, y: ndarray, lam: float) -> Any:
    return _right(X, y, 2 * lam)


@mistake("lam-halved", "solves the problem for lam/2. There is no ½ in front of the penalty.")
def _(X: ndarray, y: ndarray, lam: float) -> Any:
    return _right(X, y, lam / 2)


@mistake(
    "intercept-penalised",
    "penalises the intercept like any other weight. Adding a constant to `y` must move `b` by "
    "that constant and leave `w` alone.",
)
def _(X: ndarray, y: ndarray, lam: float) -> Any:
    A = np.column_stack([np.ones(len(X)), X])
    w = np.linalg.solve(A.T @ A + len(X) * lam * np.eye(A.shape[1]), A.T @ y)
    return w[1:], w[0]


@mistake(
    "intercept-penalised-and-lam-without-n",
    "penalises the intercept, which should be free. It also adds `lam` to XᵀX, where a mean loss "
    "calls for n·lam.",
)
def _(X: ndarray, y: ndarray, lam: float) -> Any:
    A = np.column_stack([np.ones(len(X)), X])
    w = np.linalg.solve(A.T @ A + lam * np.eye(A.shape[1]), A.T @ y)
    return w[1:], w[0]


@mistake(
    "intercept-is-mean",
    "has the right weights, but returns the mean of `y` as `b`. That is the intercept for the "
    "centred features; the model is used on the original ones.",
)
def _(X: ndarray, y: ndarray, lam: float) -> Any:
    return _right(X, y, lam)[0], y.mean()


def _has_right_weights(trial: Trial) -> bool:
    require_close(as_parts(trial.result, 2)[0], _right(*trial.args)[0], atol=ABSOLUTE_TOLERANCE)
    as_array(trial.result[1], ())
    return True


@mistake(
    "intercept-wrong",
    "has the right weights but not the right `b`. The best fit passes through the point of the "
    "original means, so its residuals average to 0.",
    recognise=_has_right_weights,
)
def _(X: ndarray, y: ndarray, lam: float) -> Any:
    return _right(X, y, lam)[0], 0.0


def _solves_without_centring(trial: Trial) -> bool:
    X, y, lam = trial.args
    w = as_array(as_parts(trial.result, 2)[0], (X.shape[1],))
    return any(np.allclose(w, solvers.ridge(X, target, lam)) for target in (y, y - y.mean()))


@mistake(
    "features-not-centred",
    "solves for `w` without centring the features, so the weights have to do the intercept's job.",
    recognise=_solves_without_centring,
)
def _(X: ndarray, y: ndarray, lam: float) -> Any:
    w = np.linalg.solve(X.T @ X + len(X) * lam * np.eye(X.shape[1]), X.T @ y)
    return w, np.mean(y - X @ w)


@mistake(
    "features-rescaled",
    "standardises the features, which changes what the penalty means. Centre them, but leave "
    "their scale alone.",
)
def _(X: ndarray, y: ndarray, lam: float) -> Any:
    w, b = _right(X / X.std(axis=0), y, lam)
    return w / X.std(axis=0), b


@FIT_RIDGE.variant("features-rescaled")
def _(X: ndarray, y: ndarray, lam: float) -> Any:
    return _right((X - X.mean(axis=0)) / X.std(axis=0), y, lam)


@mistake(
    "penalty-on-every-entry",
    "adds the penalty to every entry of XᵀX. It belongs on the diagonal alone.",
)
def _(X: ndarray, y: ndarray, lam: float) -> Any:
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + len(X) * lam, Xc.T @ y)
    return w, np.mean(y - X @ w)


@mistake("penalty-subtracted", "subtracts the penalty, and so rewards large weights.")
def _(X: ndarray, y: ndarray, lam: float) -> Any:
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc - len(X) * lam * np.eye(X.shape[1]), Xc.T @ y)
    return w, np.mean(y - X @ w)


@mistake("penalty-missing", "returns plain least squares: `lam` has no effect on it.")
def _(X: ndarray, y: ndarray, lam: float) -> Any:
    w = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]
    return w, np.mean(y - X @ w)


@mistake("norm-not-squared", "minimises the loss plus lam·‖w‖. The penalty is the squared length.")
def _(X: ndarray, y: ndarray, lam: float) -> Any:
    Xc, w = X - X.mean(axis=0), np.ones(X.shape[1])
    for _ in range(40):  # The gradient of lam·‖w‖ is that of a ridge penalty lam/(2‖w‖).
        length = 2 * np.sqrt(w @ w)
        w = (
            length
            * np.linalg.lstsq(length * Xc.T @ Xc + len(X) * lam * np.eye(len(w)), Xc.T @ y)[0]
        )
    return w, np.mean(y - X @ w)
