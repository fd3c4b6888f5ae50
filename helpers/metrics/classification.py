"""How good predicted labels are. y and y_pred have shape (n,) and hold -1 and +1.

With `weights`, each example counts as its weight instead of as 1. A ratio 0/0 is nan.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array


class Confusion(NamedTuple):
    """True positives, false positives, false negatives and true negatives."""

    tp: float
    fp: float
    fn: float
    tn: float


def classify(scores: ArrayLike, threshold: float = 0.0) -> Array:
    """+1 where scores > threshold, and -1 elsewhere. Unlike np.sign, it never answers 0."""
    if np.isnan(threshold):
        raise ValueError("threshold is NaN")
    return np.where(check.numbers(scores, "scores") > threshold, 1.0, -1.0)


def confusion(y: ArrayLike, y_pred: ArrayLike, *, weights: ArrayLike | None = None) -> Confusion:
    """(tp, fp, fn, tn): whole numbers, or sums of weights."""
    y, y_pred = check.labels(y, "y"), check.labels(y_pred, "y_pred")
    check.same_length(y=y, y_pred=y_pred)
    weights = None if weights is None else check.sample_weights(weights, y)
    cell = 2 * (y_pred < 0) + (y < 0)
    return Confusion(*np.bincount(cell, weights, minlength=4).tolist())


def accuracy(y: ArrayLike, y_pred: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The share of predictions that are right."""
    tp, fp, fn, tn = confusion(y, y_pred, weights=weights)
    return (tp + tn) / (tp + fp + fn + tn)


def error_rate(y: ArrayLike, y_pred: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The share of predictions that are wrong: 1 - accuracy."""
    tp, fp, fn, tn = confusion(y, y_pred, weights=weights)
    return (fp + fn) / (tp + fp + fn + tn)


def tpr_fpr(
    y: ArrayLike, y_pred: ArrayLike, *, weights: ArrayLike | None = None
) -> tuple[float, float]:
    """The shares of positives and of negatives selected: tp/(tp + fn) and fp/(fp + tn)."""
    tp, fp, fn, tn = confusion(y, y_pred, weights=weights)
    return _share(tp, fn), _share(fp, tn)


def precision_recall(
    y: ArrayLike, y_pred: ArrayLike, *, weights: ArrayLike | None = None
) -> tuple[float, float]:
    """How pure the selection is, tp/(tp + fp), and how complete, tp/(tp + fn)."""
    tp, fp, fn, _ = confusion(y, y_pred, weights=weights)
    return _share(tp, fp), _share(tp, fn)


def precision_at_prevalence(tpr: ArrayLike, fpr: ArrayLike, prevalence: ArrayLike) -> Array:
    """Bayes' rule, elementwise: prevalence·TPR / (prevalence·TPR + (1 - prevalence)·FPR).

    The prevalence is the share of positives. The two rates carry over to a new prevalence only if
    the distribution within each class stays the same.
    """
    prevalence = check.probability(prevalence, "prevalence")
    tp = prevalence * check.probability(tpr, "tpr")
    fp = (1 - prevalence) * check.probability(fpr, "fpr")
    with np.errstate(invalid="ignore"):
        return tp / (tp + fp)


def ams(s: ArrayLike, b: ArrayLike) -> Array:
    """Approximate median significance: √(2·((N_s + N_b + 10)·ln(1 + N_s/(N_b + 10)) - N_s)).

    The arguments are N_s and N_b, the expected numbers of signal and background events selected,
    and may be arrays. If N_b is far above both N_s and 10, the AMS is about N_s/√N_b. The Higgs
    challenge added the 10 to make it harder for a tiny selection to win by luck.
    """
    s, b = check.numbers(s, "s"), check.numbers(b, "b")
    if s.min() < 0 or b.min() < 0:
        raise ValueError("s and b count events, so they cannot be negative")
    squared = 2 * ((s + b + 10) * np.log1p(s / (b + 10)) - s)
    return np.sqrt(np.maximum(squared, 0))  # Rounding can leave it just below 0.


def _share(part: float, rest: float) -> float:
    return part / (part + rest) if part + rest else np.nan
