"""precision_at_prevalence and ams."""

from collections.abc import Iterator

import numpy as np

from helpers import metrics
from helpers.exercises import Case, Exercise, Lesson, Trial, as_array, require_close
from helpers.exercises.framework.trial import is_root_of


def _operating_points(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("one positive in five", 0.8, 0.1, 0.2)
    yield Case("one positive in a thousand", 0.9, 0.05, 0.001)
    yield Case("mostly positives", 0.4, 0.3, 0.75)
    yield Case("a tight cut on rare positives", 0.01, 1e-7, 1e-5)


def _selections(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("a small selection", 5.0, 15.0)
    yield Case("no background", 12.0, 0.0)
    yield Case("far more background than signal", 250.0, 6000.0)
    yield Case("no signal", 0.0, 20.0)
    yield Case("whole numbers", 7, 30, edge=True)


PRECISION_AT_PREVALENCE = Exercise(
    "precision_at_prevalence",
    2,
    lambda tpr, fpr, prevalence: float(metrics.precision_at_prevalence(tpr, fpr, prevalence)),
    _operating_points,
    Lesson(6, "When positives are rare"),
)
AMS = Exercise(
    "ams",
    2,
    lambda s, b: float(metrics.ams(s, b)),
    _selections,
    Lesson(6, "Approximate median significance"),
)


@PRECISION_AT_PREVALENCE.mistake(
    "prevalence-ignored",
    "ignores the prevalence, and so gives the precision when the classes are equally common.",
)
def _(tpr: float, fpr: float, prevalence: float) -> float:
    return tpr / (tpr + fpr)


@PRECISION_AT_PREVALENCE.mistake(
    "negatives-unweighted",
    "applies the false positive rate to all events. It applies only to the negatives.",
)
def _(tpr: float, fpr: float, prevalence: float) -> float:
    return prevalence * tpr / (prevalence * tpr + fpr)


@PRECISION_AT_PREVALENCE.mistake(
    "prevalence-of-negatives", "takes `prevalence` for the share of negatives, not of positives."
)
def _(tpr: float, fpr: float, prevalence: float) -> float:
    return (1 - prevalence) * tpr / ((1 - prevalence) * tpr + prevalence * fpr)


@PRECISION_AT_PREVALENCE.mistake(
    "rejected-negatives",
    "counts the negatives that are rejected, 1 - `fpr`. Precision suffers from those selected.",
)
def _(tpr: float, fpr: float, prevalence: float) -> float:
    return prevalence * tpr / (prevalence * tpr + (1 - prevalence) * (1 - fpr))


@PRECISION_AT_PREVALENCE.mistake(
    "odds-for-share",
    "divides the true positives by the false ones. Divide by everything that is selected.",
)
def _(tpr: float, fpr: float, prevalence: float) -> float:
    return prevalence * tpr / ((1 - prevalence) * fpr)


def _lacks_the_ten(trial: Trial) -> bool:
    s, b = trial.args
    if b == 0:  # An error for Python's numbers, and `inf` or `nan` for NumPy's.
        return trial.raised == "ZeroDivisionError" or not np.isfinite(as_array(trial.result, ()))
    require_close(trial.result, np.sqrt(2 * ((s + b) * np.log1p(s / b) - s)))
    return True


@AMS.mistake(
    "ten-missing",
    "leaves out the 10 that is added to the background, so a selection with hardly any background "
    "can score without limit.",
    recognise=_lacks_the_ten,
)
def _(s: float, b: float) -> float:
    return np.sqrt(2 * ((s + b) * np.log(1 + s / b) - s))


def _lacks_the_ten_in_front(trial: Trial) -> bool:
    s, b = trial.args
    return is_root_of(2 * ((s + b) * np.log1p(s / (b + 10)) - s), 2, trial)


@AMS.mistake(
    "ten-only-in-logarithm",
    "adds 10 to `b` in the logarithm, but not in front of it.",
    recognise=_lacks_the_ten_in_front,
)
def _(s: float, b: float) -> float:
    return np.sqrt(2 * ((s + b) * np.log(1 + s / (b + 10)) - s))


@AMS.mistake(
    "small-signal-limit",
    "returns `s / sqrt(b + 10)`, the limit when `s` is far below `b`. Use the full formula.",
)
def _(s: float, b: float) -> float:
    return s / np.sqrt(b + 10)


@AMS.mistake("root-missing", "returns the square of the significance: the root is missing.")
def _(s: float, b: float) -> float:
    return 2 * ((s + b + 10) * np.log(1 + s / (b + 10)) - s)


@AMS.mistake("two-missing", "is too small by √2: the factor 2 under the root is missing.")
def _(s: float, b: float) -> float:
    return np.sqrt((s + b + 10) * np.log(1 + s / (b + 10)) - s)


@AMS.mistake("bracket-misplaced", "doubles only the first term. The 2 multiplies `-s` too.")
def _(s: float, b: float) -> float:
    return np.sqrt(2 * (s + b + 10) * np.log(1 + s / (b + 10)) - s)


@AMS.mistake("one-added-twice", "adds 1 twice in the logarithm. `np.log1p` adds it for you.")
def _(s: float, b: float) -> float:
    return np.sqrt(2 * ((s + b + 10) * np.log1p(1 + s / (b + 10)) - s))


@AMS.mistake("base-two", "takes the logarithm in base 2. The natural logarithm is `np.log`.")
def _(s: float, b: float) -> float:
    return np.sqrt(2 * ((s + b + 10) * np.log2(1 + s / (b + 10)) - s))
