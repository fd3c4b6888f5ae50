"""logistic_objective, logistic_gradient and logistic_hessian."""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray

from helpers import losses
from helpers.exercises import Case, Exercise, Lesson, Trial, as_array
from helpers.exercises.ps3.margins import MARGINS
from helpers.exercises.ps3.penalised import declare_weighting_mistakes, penalised_cases
from helpers.exercises.ps3.probabilities import (
    LIKELIHOOD,
    LOGISTIC_LOSS,
    SIGMOID,
    declare_math_overflow,
    overflows,
)
from helpers.penalties import L2
from helpers.problem import Problem

NEWTON = Lesson(5, "Logistic regression by Newton's method")


def logistic_problem(X: ndarray, y: ndarray, lam: float) -> Problem:
    return Problem(X, y, losses.logistic_loss, L2(lam))


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield from penalised_cases(rng)
    # Long weights and small features, so that a sigmoid that is right to 1e-9 is good enough.
    X = np.array([[2.0, 0.0], [1.8, 1.0], [-1.0, 2.0], [-1.6, 0.0], [0.0, 1.0]])
    y = np.array([1.0, -1.0, 1.0, -1.0, 1.0])
    yield Case("margins up to 1e4 in size", np.array([5000.0, 0.5]), X, y, 0.001, edge=True)


def _objective(w: ndarray, X: ndarray, y: ndarray, lam: float) -> float:
    return logistic_problem(X, y, lam).value(w)


LOGISTIC_OBJECTIVE = Exercise(
    "logistic_objective",
    1,
    _objective,
    _cases,
    LIKELIHOOD,
    builds_on=[MARGINS, SIGMOID, LOGISTIC_LOSS],
)
declare_weighting_mistakes(LOGISTIC_OBJECTIVE)
declare_math_overflow(LOGISTIC_OBJECTIVE)


@LOGISTIC_OBJECTIVE.mistake("norm-not-squared", "penalises ‖w‖. The penalty is its square.")
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> float:
    return np.mean(np.logaddexp(0, -y * (X @ w))) + lam * np.linalg.norm(w)


@LOGISTIC_OBJECTIVE.mistake(
    "labels-left-out", "takes the loss of the scores ⟨w, x⟩. It is a function of the margins."
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> float:
    return np.mean(np.logaddexp(0, -X @ w)) + lam * w @ w


@LOGISTIC_OBJECTIVE.mistake(
    "zero-one-labels",
    "uses the cross-entropy formula for labels 0 and 1. These labels are -1 and +1, and enter "
    "through the margin.",
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> float:
    p = 1 / (1 + np.exp(-X @ w))
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)) + lam * w @ w


@LOGISTIC_OBJECTIVE.mistake(
    "overflow-in-loss",
    "overflows on large margins, although the objective is an ordinary number. Build it on a "
    "`logistic_loss` that passes its own edge case.",
    recognise=overflows,
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> float:
    return np.mean(np.log(1 + np.exp(-y * (X @ w)))) + lam * w @ w


def _caps_the_loss(trial: Trial) -> bool:
    w, X, y, lam = trial.args
    each = losses.logistic_loss(losses.margins(w, X, y))
    # Clipping a probability at 1e-3 caps the loss near 7; the smallest float caps it near 745.
    least, most = (np.minimum(each, cap).mean() + lam * w @ w for cap in (5, 750))
    return bool(each.max() > 750 and least < as_array(trial.result, ()) < most)


@LOGISTIC_OBJECTIVE.mistake(
    "probabilities-clipped",
    "is far too small when some margins are very negative, as if margins or probabilities were "
    "clipped. The true loss keeps growing like -m.",
    recognise=_caps_the_loss,
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> float:
    return -np.mean(np.log(1 / (1 + np.exp(-y * (X @ w))) + 1e-15)) + lam * w @ w


def _gradient(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    return logistic_problem(X, y, lam).gradient(w)


LOGISTIC_GRADIENT = Exercise(
    "logistic_gradient", 2, _gradient, _cases, NEWTON, builds_on=[MARGINS, SIGMOID]
)
declare_weighting_mistakes(LOGISTIC_GRADIENT)
declare_math_overflow(LOGISTIC_GRADIENT)


@LOGISTIC_GRADIENT.mistake(
    "zero-one-labels",
    "uses Xᵀ(sigmoid(Xw) - y), the formula for labels 0 and 1. These labels are -1 and +1.",
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    return X.T @ (1 / (1 + np.exp(-X @ w)) - y) / len(y) + 2 * lam * w


@LOGISTIC_GRADIENT.mistake(
    "exponent-sign",
    "gives each example the pull sigmoid(M), so the ones that are already right pull hardest. "
    "The pull is the probability of the wrong class.",
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    return -X.T @ (y / (1 + np.exp(-y * (X @ w)))) / len(y) + 2 * lam * w


@LOGISTIC_GRADIENT.mistake(
    "chain-rule-label", "lacks a factor of y. The derivative of the margin y·⟨w, x⟩ is y·x."
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    return -X.T @ (1 / (1 + np.exp(y * (X @ w)))) / len(y) + 2 * lam * w


@LOGISTIC_GRADIENT.mistake(
    "penalty-gradient-scalar",
    "adds the same number, 2·lam·Σwⱼ, to every entry. The gradient of the penalty is a vector: "
    "entry j depends on wⱼ alone.",
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    return -X.T @ (y / (1 + np.exp(y * (X @ w)))) / len(y) + 2 * lam * np.sum(w)


@LOGISTIC_GRADIENT.mistake(
    "penalty-gradient-norm",
    "adds the same number, 2·lam·‖w‖, to every entry. The gradient of the penalty is a vector: "
    "entry j depends on wⱼ alone.",
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    return -X.T @ (y / (1 + np.exp(y * (X @ w)))) / len(y) + 2 * lam * np.linalg.norm(w)


@LOGISTIC_GRADIENT.mistake(
    "inf-over-inf",
    "overflows on large margins: a ratio of two huge exponentials is inf/inf, which is `nan`. "
    "Build it on a `sigmoid` that passes its own edge case.",
    recognise=overflows,
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    e = np.exp(-y * (X @ w))
    return -X.T @ (y * e / (1 + e)) / len(y) + 2 * lam * w


def _hessian(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    return logistic_problem(X, y, lam).hessian(w)


LOGISTIC_HESSIAN = Exercise(
    "logistic_hessian", 2, _hessian, _cases, NEWTON, builds_on=[MARGINS, SIGMOID]
)
declare_weighting_mistakes(LOGISTIC_HESSIAN)
declare_math_overflow(LOGISTIC_HESSIAN)


def _is_weighted_by_p(trial: Trial) -> bool:
    w, X, y, lam = trial.args
    loss_term = as_array(trial.result, (len(w), len(w))) - 2 * lam * np.eye(len(w))
    return any(
        np.allclose(loss_term, (X.T * losses.sigmoid(sign * (X @ w))) @ X / len(y))
        for sign in (1, -1, y, -y)
    )


@LOGISTIC_HESSIAN.mistake(
    "weights-p",
    "multiplies each example by one probability. The slope of the sigmoid is the product "
    "sigmoid(M)·sigmoid(-M), which is small for confident examples on either side.",
    recognise=_is_weighted_by_p,
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    p = 1 / (1 + np.exp(-X @ w))
    return (X.T * p) @ X / len(y) + 2 * lam * np.eye(len(w))


@LOGISTIC_HESSIAN.mistake(
    "label-not-squared",
    "gives the examples of class -1 a negative factor. The chain rule brings y twice, and y² = 1.",
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    p = 1 / (1 + np.exp(-X @ w))
    return (X.T * (y * p * (1 - p))) @ X / len(y) + 2 * lam * np.eye(len(w))


@LOGISTIC_HESSIAN.mistake(
    "weights-squared",
    "applies each example's factor twice. Scale only one of the two copies of X in XᵀX.",
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    p = 1 / (1 + np.exp(-X @ w))
    return (X.T * (p * (1 - p)) ** 2) @ X / len(y) + 2 * lam * np.eye(len(w))


@LOGISTIC_HESSIAN.mistake(
    "inner-for-outer",
    "has one number where xxᵀ should be a matrix. `.T` does nothing to a flat array, so "
    "`x @ x.T` is the inner product. Use `np.outer`.",
    lesson=Lesson(0, "The NumPy you need"),
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    p = 1 / (1 + np.exp(-X @ w))
    return np.mean(p * (1 - p) * np.sum(X**2, axis=1)) + 2 * lam * np.eye(len(w))


@LOGISTIC_HESSIAN.mistake(
    "penalty-on-every-entry", "adds 2·lam to every entry. It belongs on the diagonal alone."
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    p = 1 / (1 + np.exp(-X @ w))
    return (X.T * (p * (1 - p))) @ X / len(y) + 2 * lam


@LOGISTIC_HESSIAN.mistake(
    "inf-over-inf",
    "overflows on large margins: a huge exponential is `inf`, and inf/inf and inf·0 are `nan`. "
    "Build the factors from a `sigmoid` that passes its own edge case.",
    recognise=overflows,
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    e = np.exp(X @ w)
    return (X.T * (e / (1 + e) ** 2)) @ X / len(y) + 2 * lam * np.eye(len(w))
