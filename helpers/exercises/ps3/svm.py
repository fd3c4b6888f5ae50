"""svm_objective and svm_subgradient."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy import ndarray

from helpers import losses
from helpers.exercises import Case, Exercise, Lesson, Trial, Wrong, as_array, require_close
from helpers.exercises.framework.plain_values import same_values
from helpers.exercises.ps3.margins import HINGE_LOSS, MARGINS
from helpers.exercises.ps3.penalised import declare_weighting_mistakes, penalised_cases
from helpers.penalties import L2
from helpers.problem import Problem

SVM = Lesson(5, "The soft-margin SVM")


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield from penalised_cases(rng)
    # Halves and quarters, so that the first margin is exactly 1 in any order of operations.
    X, y = np.array([[1.0, 2.0], [3.0, 0.0], [-4.0, 1.0]]), np.array([1.0, -1.0, -1.0])
    yield Case("a margin of exactly 1", np.array([0.5, 0.25]), X, y, 0.2, edge=True)
    yield Case("every margin above 1", np.array([-1.0, 2.0]), X[:2], y[:2], 0.2, edge=True)


def _objective(w: ndarray, X: ndarray, y: ndarray, lam: float) -> float:
    return Problem(X, y, losses.hinge_loss, L2(lam)).value(w)


SVM_OBJECTIVE = Exercise(
    "svm_objective", 1, _objective, _cases, SVM, builds_on=[MARGINS, HINGE_LOSS]
)
declare_weighting_mistakes(SVM_OBJECTIVE)


@SVM_OBJECTIVE.mistake(
    "margin-1-left-out", "charges only for negative margins. The hinge loss asks for a margin of 1."
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> float:
    return np.mean(np.maximum(0, -y * (X @ w))) + lam * w @ w


@SVM_OBJECTIVE.mistake("norm-not-squared", "penalises ‖w‖. The penalty is its square.")
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> float:
    return np.mean(np.maximum(0, 1 - y * (X @ w))) + lam * np.linalg.norm(w)


@SVM_OBJECTIVE.mistake(
    "mean-over-active",
    "averages only over the examples whose loss is positive. The others count too, with loss 0.",
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> float:
    shortfall = 1 - y * (X @ w)
    return np.mean(shortfall[shortfall > 0]) + lam * w @ w


def _subgradient(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    return Problem(X, y, losses.hinge_loss, L2(lam)).gradient(w)


def _judge_subgradient(result: Any, w: ndarray, X: ndarray, y: ndarray, lam: float) -> None:
    """Each example at the kink may add any share, from 0 to 1, of its pull -y·x/n.

    In every case those examples are linearly independent, so the result determines the shares.
    """
    yours, at_kink = as_array(result, w.shape), losses.margins(w, X, y) == 1
    nearest = _subgradient(w, X, y, lam)  # It gives them all a share of 0.
    if at_kink.any() and np.isfinite(yours).all():
        pulls = -X[at_kink].T * y[at_kink] / len(y)
        nearest = nearest + pulls @ (np.linalg.pinv(pulls) @ (yours - nearest)).clip(0, 1)
    try:
        require_close(yours, nearest)
    except Wrong:
        if at_kink.any():
            raise Wrong("No slopes between -1 and 0 at the margins of 1 give this.") from None
        raise


SVM_SUBGRADIENT = Exercise(
    "svm_subgradient",
    2,
    _subgradient,
    _cases,
    SVM,
    _judge_subgradient,
    builds_on=[MARGINS, HINGE_LOSS],
)


def _with_either_slope(id: str, message: str) -> Callable[[Callable[..., Any]], Any]:
    """Declare a mistake, whether the answer counts a margin of exactly 1 as active or not."""

    def declare(wrong: Callable[..., Any]) -> Any:
        def recognise(trial: Trial) -> bool:
            w, *rest = trial.args
            # Shrinking w by a hair moves those margins below 1, and changes nothing else.
            return any(
                same_values(trial.result, wrong(scale * w, *rest), 1e-6, 1e-9)
                for scale in (1, 1 - 1e-12)
            )

        return SVM_SUBGRADIENT.mistake(id, message, recognise=recognise)(wrong)

    return declare


declare_weighting_mistakes(SVM_SUBGRADIENT, _with_either_slope)


@_with_either_slope(
    "only-misclassified",
    "listens only to the misclassified examples. The hinge loss still slopes for margins between "
    "0 and 1, so those examples pull too.",
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    return -X.T @ (y * (y * (X @ w) < 0)) / len(y) + 2 * lam * w


@_with_either_slope(
    "mean-over-active",
    "divides by the number of examples with a margin below 1. The mean is over all n; the others "
    "add 0.",
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    active = y * (X @ w) < 1
    return -X.T @ (y * active) / max(active.sum(), 1) + 2 * lam * w


@_with_either_slope(
    "every-example-active",
    "lets every example pull. Beyond a margin of 1 the hinge loss is flat, and adds nothing.",
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    return -X.T @ y / len(y) + 2 * lam * w


@_with_either_slope(
    "penalty-gradient-scalar",
    "adds the same number, 2·lam·Σwⱼ, to every entry. The gradient of the penalty is a vector: "
    "entry j depends on wⱼ alone.",
)
def _(w: ndarray, X: ndarray, y: ndarray, lam: float) -> ndarray:
    return -X.T @ (y * (y * (X @ w) < 1)) / len(y) + 2 * lam * np.sum(w)
