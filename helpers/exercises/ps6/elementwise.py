"""ridge_filter, lp_norm and soft_threshold."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy import ndarray

from helpers import penalties, solvers
from helpers.exercises import Case, Exercise, Lesson, Trial, as_array
from helpers.exercises.framework.trial import is_root_of


def _filter_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("three singular values", np.array([4.0, 2.0, 0.5]), 4.0)
    yield Case("a singular value of 0", np.array([0.1, 3.0, 0.0]), 0.01)
    yield Case("tiny values and a tiny alpha", np.array([1e-4, 1e-7, 1e-10]), 1e-10)
    yield Case("an integer array", np.array([5, 2, 1]), 3, edge=True)


RIDGE_FILTER = Exercise(
    "ridge_filter", 1, solvers.ridge_filter, _filter_cases, Lesson(9, "The ridge filter")
)


@RIDGE_FILTER.mistake(
    "share-for-gain",
    "returns the share of the least-squares weight that ridge keeps. The filter is the gain that "
    "replaces 1/s, which is that share divided by s.",
)
def _(s: ndarray, alpha: float) -> ndarray:
    return s**2 / (s**2 + alpha)


@RIDGE_FILTER.mistake(
    "singular-value-not-squared",
    "adds `alpha` to s. The penalty is added to the eigenvalues of XᵀX, which are the squares.",
)
def _(s: ndarray, alpha: float) -> ndarray:
    return s / (s + alpha)


@RIDGE_FILTER.mistake("alpha-squared", "squares `alpha`. Only s is squared.")
def _(s: ndarray, alpha: float) -> ndarray:
    return s / (s**2 + alpha**2)


@RIDGE_FILTER.mistake("numerator-missing", "has 1 in the numerator, where s belongs.")
def _(s: ndarray, alpha: float) -> ndarray:
    return 1 / (s**2 + alpha)


@RIDGE_FILTER.mistake("brackets-missing", "adds `alpha` after dividing. Bracket the denominator.")
def _(s: ndarray, alpha: float) -> ndarray:
    return s / s**2 + alpha


@RIDGE_FILTER.variant("brackets-missing")
def _(s: ndarray, alpha: float) -> list[float]:
    return [value / value**2 + alpha for value in s.tolist()]  # This raises an error on 0/0.


def _norm_cases(rng: np.random.Generator) -> Iterator[Case]:
    w = np.array([3.0, -4.0, 0.5])
    yield Case("p = 1", w, 1)
    yield Case("p = 2", w, 2)
    yield Case("p = 3", w, 3)
    yield Case("a fractional p", np.array([-0.2, 0.0, 0.7, 0.1]), 1.5)
    yield Case("a vector of zeros", np.zeros(2), 4)
    yield Case("small entries and p = 10", np.array([1e-3, -1.2e-3]), 10)
    # Not the object `np.inf`, so that `p is np.inf` fails here as it would at grading.
    yield Case("p = inf", w, float("inf"), edge=True)
    yield Case("p = inf", np.zeros(2), float("inf"), edge=True)
    yield Case("an integer array", np.array([2, -3, 1]), 3, edge=True)
    yield Case("an integer array with large powers", np.array([70, -60]), 10, edge=True)


LP_NORM = Exercise("lp_norm", 2, penalties.lp_norm, _norm_cases, Lesson(9, "Lp penalties"))


@LP_NORM.mistake("root-missing", "returns the sum of the powers without taking its p-th root.")
def _(w: ndarray, p: float) -> Any:
    return np.max(np.abs(w)) if p == np.inf else np.sum(np.abs(w) ** p)


@LP_NORM.mistake(
    "absolute-value-missing",
    "raises the signed entries to the power p, so negative ones cancel or give `nan`.",
    recognise=lambda trial: (
        not trial.case.edge
        and is_root_of(np.sum(trial.args[0] ** trial.args[1]), trial.args[1], trial)
    ),
)
def _(w: ndarray, p: float) -> Any:
    return np.max(np.abs(w)) if p == np.inf else np.sum(w**p) ** (1 / p)


@LP_NORM.mistake(
    "exponent-not-bracketed",
    "divides by p instead of taking the p-th root. Python reads `a ** 1 / p` as `(a ** 1) / p`.",
)
def _(w: ndarray, p: float) -> Any:
    return np.max(np.abs(w)) if p == np.inf else np.sum(np.abs(w) ** p) ** 1 / p


@LP_NORM.mistake("always-square-root", "takes a square root whatever p is. Take the p-th root.")
def _(w: ndarray, p: float) -> Any:
    return np.max(np.abs(w)) if p == np.inf else np.sqrt(np.sum(np.abs(w) ** p))


@LP_NORM.mistake("mean-for-sum", "averages the powers. A norm adds them.")
def _(w: ndarray, p: float) -> Any:
    return np.max(np.abs(w)) if p == np.inf else np.mean(np.abs(w) ** p) ** (1 / p)


@LP_NORM.mistake(
    "infinity-not-handled",
    "puts p = inf into the general formula, where the exponent 1/p is 0 and the result is always "
    "1. The limit needs a branch of its own, chosen by `==` and not by `is`.",
)
def _(w: ndarray, p: float) -> Any:
    return np.sum(np.abs(w) ** p) ** (1 / p)


@LP_NORM.mistake(
    "largest-signed-entry",
    "returns the largest signed entry for p = inf. A negative entry can be the largest in size.",
)
def _(w: ndarray, p: float) -> Any:
    return np.max(w) if p == np.inf else np.sum(np.abs(w) ** p) ** (1 / p)


@LP_NORM.variant("largest-signed-entry")
def _(w: ndarray, p: float) -> Any:
    return np.max(w, initial=0) if p == np.inf else np.sum(np.abs(w) ** p) ** (1 / p)


def _threshold_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("four values", np.array([3.0, -0.5, 0.25, -2.0]), 0.75)
    yield Case("values at and near the threshold", np.array([2.0, -2.0, 0.0, 2.5, -3.5]), 2.0)
    yield Case("a threshold of 0", np.array([1.5, 0.0, -2.0]), 0.0)
    yield Case("tiny values", np.array([8e-5, -2e-5, -1.5e-4]), 5e-5)
    yield Case("an integer array", np.array([3, 0, -1, -4]), 1.5, edge=True)


SOFT_THRESHOLD = Exercise(
    "soft_threshold", 2, penalties.soft_threshold, _threshold_cases, Lesson(9, "The lasso")
)


def _keeps_or_drops(trial: Trial) -> bool:
    z, t = trial.args
    u = as_array(trial.result, z.shape)
    # A hard threshold may go either way where |z| = t.
    return bool(np.all((u == z * (np.abs(z) > t)) | (u == z * (np.abs(z) >= t))))


@SOFT_THRESHOLD.mistake(
    "hard-threshold",
    "zeroes the small values but leaves the others as they were, which is the hard threshold. "
    "Those also move towards 0 by t.",
    recognise=_keeps_or_drops,
)
def _(z: ndarray, t: float) -> ndarray:
    return np.where(np.abs(z) > t, z, 0)


@SOFT_THRESHOLD.mistake("negatives-zeroed", "zeroes every negative value. Those below -t are kept.")
def _(z: ndarray, t: float) -> ndarray:
    return np.maximum(z - t, 0)


@SOFT_THRESHOLD.mistake("sign-lost", "has the right sizes, but loses the signs of negative values.")
def _(z: ndarray, t: float) -> ndarray:
    return np.maximum(np.abs(z) - t, 0)


@SOFT_THRESHOLD.mistake("overshoots-zero", "moves small values past 0. They must stop there.")
def _(z: ndarray, t: float) -> ndarray:
    return z - t * np.sign(z)


@SOFT_THRESHOLD.mistake("negatives-pushed-away", "moves negative values away from 0 by t.")
def _(z: ndarray, t: float) -> ndarray:
    return np.where(np.abs(z) > t, z - t, 0)


@SOFT_THRESHOLD.mistake(
    "threshold-halved", "shrinks by t/2. The ½ in front of (w - z)² already cancels the 2."
)
def _(z: ndarray, t: float) -> ndarray:
    return np.sign(z) * np.maximum(np.abs(z) - t / 2, 0)


@SOFT_THRESHOLD.mistake(
    "thresholded-twice",
    "also zeroes values between t and 2t in size, as if it tested them again after shrinking "
    "them. Test the original z.",
)
def _(z: ndarray, t: float) -> ndarray:
    return np.where(np.abs(z) > 2 * t, z - t * np.sign(z), 0)


@SOFT_THRESHOLD.mistake(
    "written-for-one-number",
    "asks one yes-or-no question of a whole array, as `if` and Python's `max` do. `np.where` and "
    "`np.maximum` decide for each entry.",
    lesson=Lesson(0, "The NumPy you need"),
)
def _(z: ndarray, t: float) -> Any:
    return np.sign(z) * max(abs(z) - t, 0)
