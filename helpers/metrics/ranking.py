"""How well scores rank positives above negatives, over every threshold.

y and scores have shape (n,), and y holds both -1 and +1. No threshold can separate tied scores,
so they move together. With `weights`, each example counts as its weight instead of as 1.
"""

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array
from helpers.metrics.classification import ams


def threshold_sweep(
    y: ArrayLike, scores: ArrayLike, *, weights: ArrayLike | None = None
) -> tuple[Array, Array, Array]:
    """(thresholds, tp, fp) for every different selection that the rule scores > t can make.

    The thresholds fall from +inf, which selects nothing, through the midpoints between distinct
    scores, to -inf, which selects everything. One sort and two running sums give all the counts.
    """
    y, scores = check.labels(y, "y"), check.vector(scores, "scores")
    check.same_length(y=y, scores=scores)
    weights = check.sample_weights(weights, y)
    check.both_classes(y, weights)

    order = np.argsort(-scores)
    order = order[weights[order] > 0]
    y, scores, weights = y[order], scores[order], weights[order]
    cuts = np.flatnonzero(scores[:-1] != scores[1:])
    last_of_tie = np.append(cuts, -1)
    tp = np.append(0, np.cumsum(weights * (y > 0))[last_of_tie])
    fp = np.append(0, np.cumsum(weights * (y < 0))[last_of_tie])

    above, below = scores[cuts], scores[cuts + 1]
    middle = above / 2 + below / 2
    middle = np.where(middle < above, middle, below)  # Adjacent floats have nothing between them.
    return np.concatenate([[np.inf], middle, [-np.inf]]), tp, fp


def roc_curve(
    y: ArrayLike, scores: ArrayLike, *, weights: ArrayLike | None = None
) -> tuple[Array, Array]:
    """(fpr, tpr) from (0, 0) to (1, 1), at the thresholds of `threshold_sweep`."""
    _, tp, fp = threshold_sweep(y, scores, weights=weights)
    return fp / fp[-1], tp / tp[-1]


def roc_auc(y: ArrayLike, scores: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The area under the ROC curve: the chance that a positive outscores a negative, ties half."""
    fpr, tpr = roc_curve(y, scores, weights=weights)
    return float(np.trapezoid(tpr, fpr))


def pr_curve(
    y: ArrayLike, scores: ArrayLike, *, weights: ArrayLike | None = None
) -> tuple[Array, Array]:
    """(precision, recall) of the rule scores ≥ s, for each distinct score s, highest first."""
    _, tp, fp = threshold_sweep(y, scores, weights=weights)
    return tp[1:] / (tp[1:] + fp[1:]), tp[1:] / tp[-1]


def average_precision(
    y: ArrayLike, scores: ArrayLike, *, weights: ArrayLike | None = None
) -> float:
    """Σ (recallₖ - recallₖ₋₁)·precisionₖ, with recall₀ = 0.

    Precision is not linear in recall between two thresholds, so trapezoids would be wrong.
    """
    precision, recall = pr_curve(y, scores, weights=weights)
    return float(np.diff(recall, prepend=0) @ precision)


def best_threshold(
    y: ArrayLike,
    scores: ArrayLike,
    cost_fp: float,
    cost_fn: float,
    *,
    weights: ArrayLike | None = None,
) -> float:
    """A t, perhaps ±inf, for which the rule scores > t has the least cost_fp·fp + cost_fn·fn."""
    cost_fp, cost_fn = (
        check.non_negative(cost_fp, "cost_fp"),
        check.non_negative(cost_fn, "cost_fn"),
    )
    thresholds, tp, fp = threshold_sweep(y, scores, weights=weights)
    return float(thresholds[np.argmin(cost_fp * fp + cost_fn * (tp[-1] - tp))])


def ams_curve(y: ArrayLike, scores: ArrayLike, *, weights: ArrayLike) -> tuple[Array, Array]:
    """(thresholds, AMS of the rule scores > t).

    The event weights say how many real events each row stands for. Unlike a rate, the AMS grows
    with their sum, so they have no default.
    """
    if weights is None:
        raise ValueError(
            "weights must give the expected number of events for each row; "
            "if each row really is one event, pass np.ones(len(y))"
        )
    thresholds, signal, background = threshold_sweep(y, scores, weights=weights)
    return thresholds, ams(signal, background)
