"""fit_logistic, which is judged by its objective: any method is right."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy import ndarray

from helpers import losses, solvers
from helpers.exercises import Case, Exercise, Lesson, Trial, Wrong, as_array
from helpers.exercises.ps3.logistic import (
    LOGISTIC_GRADIENT,
    LOGISTIC_HESSIAN,
    LOGISTIC_OBJECTIVE,
    NEWTON,
    logistic_problem,
)
from helpers.features import add_intercept
from helpers.penalties import L2
from helpers.problem import Problem

# The reference is within 1e-15 of the minimum, and descent with step 1/L gets within this gap in
# about 12,000 steps. Halving or doubling lam costs 1e-3 or more on some case.
GAP = 1e-6
# At or below this lam, the bowl can be flat enough for descent to be slow.
WEAK_PENALTY = 0.1
LEAST_LAM = 1e-3


def _standardised(X: ndarray) -> ndarray:
    return (X - X.mean(axis=0)) / X.std(axis=0)


def _correlated(n: int, d: int, rng: np.random.Generator) -> ndarray:
    """Standardised features, any two with a correlation of 0.97. At d = 30, cond(XᵀX) is 971."""
    uncorrelated = np.sqrt(n) * np.linalg.qr(_standardised(rng.normal(size=(n, d)))).Q
    return uncorrelated @ np.linalg.cholesky(0.97 + 0.03 * np.eye(d)).T


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    X = _standardised(np.array([[-2.0, 1], [-1, -1], [0, 2], [1, 0], [2, -2]]))
    y = np.array([-1.0, 1.0, 1.0, -1.0, 1.0])
    yield Case("five examples", X, y, 0.3)
    yield Case("a strong penalty", X, y, 1.0)
    X = _standardised(rng.normal(size=(40, 3)))
    yield Case("unequal classes", X, np.sign(X @ [2, -1, 0] + rng.normal(1, 1, 40)), 0.02)
    X = _standardised(rng.normal(size=(120, 8)) + 1.5 * rng.normal(size=(120, 1)))
    yield Case("separable classes and a weak penalty", X, np.sign(X[:, 0] - X[:, 1]), 1e-3)
    # As many steps of Newton's method as any hidden case needs.
    X = _standardised(np.array([[-2.0, 1], [-1, 2], [1, -2], [2, -1]]))
    yield Case("classes far apart and a weak penalty", X, np.sign(X[:, 0]), 1e-3)
    signs = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    yield Case("integer arrays", signs, np.array([1, 1, 1, -1]), 0.2, edge=True)
    yield Case("one feature", X[:, :1], np.array([-1.0, 1.0, -1.0, 1.0]), 0.3)
    # No bowl within the limits is steeper, so a fixed step that is too long fails here.
    X = _correlated(40, 30, rng)
    yield Case("correlated features and a strong penalty", X, rng.choice([-1.0, 1.0], 40), 1.0)
    X = _correlated(500, 30, rng)
    yield Case("data at the stated limits", X, np.sign(X.sum(axis=1)), 1e-3, edge=True)


@lru_cache(maxsize=64)
def _minimum(X: bytes, y: bytes, lam: float) -> float:
    """A grader needs it for every student. Bytes, because an array is no key."""
    labels = np.frombuffer(y)
    features = np.frombuffer(X).reshape(len(labels), -1)
    best = solvers.fit_logistic(features, labels, lam)
    return logistic_problem(features, labels, lam).value(best)


def _judge(result: Any, X: ndarray, y: ndarray, lam: float) -> None:
    w, problem = as_array(result, (X.shape[1],)), logistic_problem(X, y, lam)
    if not np.isfinite(w).all():
        raise Wrong("Some weights are `nan` or `inf`.")
    yours = problem.value(w)
    least = _minimum(X.astype(float).tobytes(), y.astype(float).tobytes(), lam)
    if not yours - least <= GAP:
        seen = f"With your weights the objective is {yours:.9g}; its minimum is {least:.9g}."
        if not yours <= np.log(2):
            seen += " Even w = 0 does better: are the steps too long, or uphill?"
        raise Wrong(seen)


FIT_LOGISTIC = Exercise(
    "fit_logistic",
    3,
    solvers.fit_logistic,
    _cases,
    NEWTON,
    _judge,
    time_factor=2,
    builds_on=[LOGISTIC_OBJECTIVE, LOGISTIC_GRADIENT, LOGISTIC_HESSIAN],
)


def _heads_for(trial: Trial, used: float) -> bool:
    """Below the stated range of lam, a sound solver may get only most of the way."""
    X, y, lam = trial.args
    value = logistic_problem(X, y, used).value
    right, least = (value(solvers.fit_logistic(X, y, strength)) for strength in (lam, used))
    return value(as_array(trial.result, (X.shape[1],))) - least < (right - least) / 4


def _declare_other_lam(id: str, message: str, other: Callable[[float, int], float]) -> None:
    def fitted_with_it(trial: Trial) -> bool:
        X, y, lam = trial.args
        used = other(lam, len(y))
        return trial.right_for(X, y, used) or (used < LEAST_LAM and _heads_for(trial, used))

    @FIT_LOGISTIC.mistake(id, message, recognise=fitted_with_it)
    def _(X: ndarray, y: ndarray, lam: float) -> ndarray:
        return solvers.fit_logistic(X, y, other(lam, len(y)))


_declare_other_lam(
    "penalty-halved",
    "finds the minimum for lam/2. The gradient of lam·‖w‖² has a factor of 2.",
    lambda lam, n: lam / 2,
)
_declare_other_lam(
    "penalty-doubled",
    "finds the minimum for 2·lam, as if the penalty or its factor of 2 came in twice.",
    lambda lam, n: 2 * lam,
)
_declare_other_lam(
    "sum-for-mean",
    "finds the minimum for lam/n. Either the losses are summed instead of averaged, or the "
    "penalty is divided by n with them.",
    lambda lam, n: lam / n,
)
_declare_other_lam(
    "c-for-lam",
    "finds the minimum for 1/lam, so it treats lam like the constant C of some libraries. A "
    "larger lam means a stronger penalty.",
    lambda lam, n: 1 / lam,
)


def _with_intercept(X: ndarray, y: ndarray, lam: float) -> ndarray:
    return solvers.solve(Problem(X, y, losses.logistic_loss, L2(lam), intercept=True)).w


def _fits_an_intercept(trial: Trial) -> bool:
    X, y, lam = trial.args
    w, free = as_array(trial.result, (None,)), _with_intercept(X, y, lam)
    first = add_intercept(X)
    return any(trial.right_for(wide, y, lam) for wide in (first, np.roll(first, -1, 1))) or any(
        w.shape == other.shape and np.allclose(w, other, rtol=1e-3, atol=1e-4)
        for other in (free, np.roll(free, -1), free[1:])
    )


FIT_LOGISTIC.mistake(
    "intercept-added",
    "fits an intercept as well. Use `X` as it is given.",
    recognise=_fits_an_intercept,
)(_with_intercept)


def _balances(trial: Trial, gradient: Callable[..., ndarray]) -> bool:
    """Whether the result is a zero of another gradient, and clearly not of the right one."""
    X, y, lam = trial.args
    w = as_array(trial.result, (X.shape[1],))
    right = logistic_problem(X, y, lam).gradient(w)
    return bool(np.linalg.norm(gradient(w, X, y, lam)) < 0.1 * np.linalg.norm(right))


def _zero_one_gradient(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    return X.T @ (losses.sigmoid(X @ w) - y) / len(y) + 2 * lam * w


@FIT_LOGISTIC.mistake(
    "zero-one-labels",
    "stops where Xᵀ(sigmoid(Xw) - y) balances the penalty. That gradient is for labels 0 and 1; "
    "these labels are -1 and +1.",
    recognise=lambda trial: _balances(trial, _zero_one_gradient),
)
def _(X: ndarray, y: ndarray, lam: float) -> ndarray:
    w = np.zeros(X.shape[1])
    for _ in range(30):
        p = 1 / (1 + np.exp(-X @ w))
        hessian = (X.T * (p * (1 - p))) @ X / len(y) + 2 * lam * np.eye(len(w))
        w = w - np.linalg.solve(hessian, X.T @ (p - y) / len(y) + 2 * lam * w)
    return w


def _fits_the_loss_alone(trial: Trial) -> bool:
    X, y, _ = trial.args
    loss = logistic_problem(X, y, 0)
    # At any huge w the penalty's gradient dwarfs the loss's, so the fit must also be a good one.
    good = loss.value(as_array(trial.result, (X.shape[1],))) < np.log(2)
    return good and _balances(trial, lambda w, *_: loss.gradient(w))


@FIT_LOGISTIC.mistake(
    "penalty-missing",
    "minimises the mean loss with next to no penalty. Check that `lam` reaches the gradient.",
    recognise=_fits_the_loss_alone,
)
def _(X: ndarray, y: ndarray, lam: float) -> ndarray:
    return solvers.fit_logistic(X, y, 0)


def _stopped_on_the_way(trial: Trial) -> bool:
    """Every case with a strong penalty has passed, and this result is short of the minimum."""
    X, y, lam = trial.args
    w, best = as_array(trial.result, (X.shape[1],)), solvers.fit_logistic(X, y, lam)
    downhill = logistic_problem(X, y, lam).value(w) < np.log(2)
    return bool(lam <= WEAK_PENALTY and downhill and w @ w < best @ best)


@FIT_LOGISTIC.mistake(
    "too-few-iterations",
    "is right when lam is large, but stops short of the minimum when lam is small and the bowl "
    "is flat. Keep going until the gradient is tiny, rather than for a few fixed steps.",
    lesson=Lesson(3, "Choosing the step size"),
    recognise=_stopped_on_the_way,
)
def _(X: ndarray, y: ndarray, lam: float) -> ndarray:
    w, step = np.zeros(X.shape[1]), 1 / (np.linalg.norm(X, 2) ** 2 / (4 * len(y)) + 2 * lam)
    for _ in range(100):
        w = w - step * (-X.T @ (y / (1 + np.exp(y * (X @ w)))) / len(y) + 2 * lam * w)
    return w
