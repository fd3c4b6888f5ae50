"""sigmoid and logistic_loss, which must survive arguments whose exponential overflows."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy import ndarray

from helpers import losses
from helpers.exercises import Case, Exercise, Lesson, Trial, as_array, require_close
from helpers.exercises.framework.judging import RTOL
from helpers.exercises.framework.plain_values import numbers_in

LIKELIHOOD = Lesson(5, "From likelihood to log-loss")

# From here on, 1 - sigmoid(m) has lost all its digits.
LARGE = 37


def overflows(trial: Trial) -> bool:
    """On an edge case, the result holds `inf` or `nan`."""
    return trial.case.edge and not np.isfinite(numbers_in(trial.result)).all()


def declare_math_overflow(exercise: Exercise) -> None:
    """For a function of values `z`, or of (w, X, y, lam), that is right until `math` refuses."""

    @exercise.mistake(
        "overflow-error",
        "raises `OverflowError` on large values: Python's own `math.exp` refuses anything above "
        "709. Treat the two signs apart, so that the exponent is never large and positive.",
        recognise=lambda trial: trial.case.edge and trial.raised == "OverflowError",
    )
    def _(*args: Any) -> Any:
        math.exp(np.abs(args[0]).max())
        return exercise.reference(*args)


def _judge_against(reference: Callable[[ndarray], ndarray]) -> Callable[[Any, ndarray], None]:
    def judge(result: Any, values: ndarray) -> None:
        # The edge is stated to an absolute 1e-9, since a relative 1e-6 of a loss of 1e4 would
        # forgive 0.01. Rounding at that size is 2e-12.
        require_close(result, reference(values), rtol=0 if abs(values).max() > LARGE else RTOL)

    return judge


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("three values", np.array([-1.0, 0.0, 2.0]))
    yield Case("values of both signs", np.array([5.0, -0.25, 0.5, -4.0]))
    yield Case("a single value", np.array([0.75]))
    yield Case("an integer array", np.array([-2, 0, 3]), edge=True)
    # A formula that switches to its limit too early is furthest off just past the switch.
    sizes = np.array([7.0, 11, 16, 17, 25, 40, 120, 720, 800, 1e4])
    yield Case("sizes up to 1e4", np.r_[-sizes[::-1], sizes], edge=True)


SIGMOID = Exercise("sigmoid", 1, losses.sigmoid, _cases, LIKELIHOOD, _judge_against(losses.sigmoid))
declare_math_overflow(SIGMOID)


@SIGMOID.mistake(
    "exponent-sign", "returns sigmoid(-z), which falls as z grows. Check the sign in the exponent."
)
def _(z: ndarray) -> ndarray:
    return 1 / (1 + np.exp(z))


@SIGMOID.mistake(
    "brackets-missing", "lacks the brackets of its denominator: `a / 1 + b` divides only by 1."
)
def _(z: ndarray) -> ndarray:
    return 1 / 1 + np.exp(-z)


@SIGMOID.variant("brackets-missing")
def _(z: ndarray) -> ndarray:
    return np.where(z >= 0, 1 / 1 + np.exp(-z), np.exp(z) / 1 + np.exp(z))


@SIGMOID.mistake(
    "inf-over-inf",
    "overflows for large arguments: the exponential of anything above 709 is `inf`, and inf/inf "
    "is `nan`. Use a form in which a huge exponential is never divided by another.",
    recognise=overflows,
)
def _(z: ndarray) -> ndarray:
    return np.exp(z) / (1 + np.exp(z))


@SIGMOID.mistake(
    "probabilities-clipped",
    "levels off before it is within 1e-9 of 0, as if the argument or the result were clipped. "
    "The formula needs no clipping.",
    recognise=lambda trial: (
        len(far := as_array(trial.result, trial.args[0].shape)[trial.args[0] < -LARGE]) > 1
        and 1e-9 < far.min() == far.max() < 0.01
    ),
)
def _(z: ndarray) -> ndarray:
    return np.clip(1 / (1 + np.exp(-z)), 1e-7, 1 - 1e-7)


def _logistic(m: ndarray) -> ndarray:
    return losses.logistic_loss(m)


LOGISTIC_LOSS = Exercise(
    "logistic_loss", 2, _logistic, _cases, LIKELIHOOD, _judge_against(_logistic)
)
declare_math_overflow(LOGISTIC_LOSS)


@LOGISTIC_LOSS.mistake(
    "exponent-sign", "grows with the margin, so it punishes being right. Check the exponent's sign."
)
def _(m: ndarray) -> ndarray:
    return np.logaddexp(0, m)


@LOGISTIC_LOSS.mistake(
    "base-2-logarithm",
    "uses the logarithm to base 2, as plots that compare losses often do. Use the natural one.",
)
def _(m: ndarray) -> ndarray:
    return np.logaddexp(0, -m) / np.log(2)


@LOGISTIC_LOSS.mistake(
    "one-for-zero",
    "computes ln(e + e⁻ᵐ). `np.logaddexp` takes the exponential of both its arguments, and 1 is "
    "the exponential of 0.",
)
def _(m: ndarray) -> ndarray:
    return np.logaddexp(1, -m)


@LOGISTIC_LOSS.mistake("averaged", "returns the mean loss. Return the loss of each margin.")
def _(m: ndarray) -> float:
    return np.mean(np.logaddexp(0, -m))


@LOGISTIC_LOSS.mistake(
    "overflow-in-loss",
    "overflows: the losses at -800 and 800 are about 800 and 0, but e⁸⁰⁰ is `inf` and "
    "sigmoid(-800) is 0. Find a form that never takes the exponential of a large positive number.",
    recognise=overflows,
)
def _(m: ndarray) -> ndarray:
    return np.log(1 + np.exp(-m))


@LOGISTIC_LOSS.mistake(
    "probabilities-clipped",
    "gives the same loss to all very negative margins, as if the margin or the probability were "
    "clipped. That hides the overflow, but the true loss keeps growing like -m.",
    recognise=lambda trial: (
        len(far := as_array(trial.result, trial.args[0].shape)[trial.args[0] < -750]) > 1
        and 5 < far.min() == far.max() < 750
    ),
)
def _(m: ndarray) -> ndarray:
    return -np.log(np.clip(1 / (1 + np.exp(-m)), 1e-15, 1))
