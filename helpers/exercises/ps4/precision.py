"""pr_curve and average_precision."""

import numpy as np
from numpy import ndarray

from helpers import metrics
from helpers.exercises import Exercise, Lesson, Trial, as_array, as_parts, require_close
from helpers.exercises.framework.trial import is_right
from helpers.exercises.ps4.counts import PRECISION_RECALL
from helpers.exercises.ps4.labels import (
    CLOSE_SCORES_MERGED,
    has_close_scores,
    has_ties,
    ranking_cases,
)
from helpers.exercises.ps4.roc import ROC_CURVE

LESSON = Lesson(6, "Precision and recall")
Curve = tuple[ndarray, ndarray]

PR_CURVE = Exercise(
    "pr_curve", 3, metrics.pr_curve, ranking_cases, LESSON, builds_on=[PRECISION_RECALL, ROC_CURVE]
)
AVERAGE_PRECISION = Exercise(
    "average_precision", 2, metrics.average_precision, ranking_cases, LESSON, builds_on=[PR_CURVE]
)


def _points(trial: Trial) -> ndarray:
    return as_array(as_parts(trial.result, 2), (2, None))


def _has_added_ends(trial: Trial) -> bool:
    points = _points(trial)
    trimmed = (points[:, 1:], points[:, :-1], points[:, 1:-1])
    return any(is_right(PR_CURVE, rest, trial.case) for rest in trimmed)


def _is_one_point_late(trial: Trial) -> bool:
    require_close(_points(trial)[:, 1:], np.array(metrics.pr_curve(*trial.args))[:, :-1])
    return True


def _has_a_point_for_each_event(trial: Trial) -> bool:
    return trial.case.edge and has_ties(trial) and _points(trial).shape[1] == len(trial.args[0])


@PR_CURVE.mistake("close-scores-merged", CLOSE_SCORES_MERGED, recognise=has_close_scores)
def _(y: ndarray, scores: ndarray) -> Curve:
    selected = scores >= np.unique(scores)[::-1, None] - 1e-7
    tp = selected[:, y == 1].sum(axis=1)
    return tp / selected.sum(axis=1), tp / tp[-1]


@PR_CURVE.mistake("axes-swapped", "returns recall first. Return `(precision, recall)`.")
def _(y: ndarray, scores: ndarray) -> Curve:
    selected = scores >= np.unique(scores)[::-1, None]
    tp = selected[:, y == 1].sum(axis=1)
    return tp / tp[-1], tp / selected.sum(axis=1)


@PR_CURVE.mistake(
    "curve-reversed",
    "starts at the lowest score, as `np.unique` and scikit-learn do. Start at the highest.",
)
def _(y: ndarray, scores: ndarray) -> Curve:
    selected = scores >= np.unique(scores)[:, None]
    tp = selected[:, y == 1].sum(axis=1)
    return tp / selected.sum(axis=1), tp / tp[0]


@PR_CURVE.mistake(
    "lowest-first",
    "selects the lowest scores first. A high score means positive, and NumPy sorts upward.",
)
def _(y: ndarray, scores: ndarray) -> Curve:
    selected = scores <= np.unique(scores)[:, None]
    tp = selected[:, y == 1].sum(axis=1)
    return tp / selected.sum(axis=1), tp / tp[-1]


@PR_CURVE.mistake(
    "zero-one-labels",
    "counts positives by adding up the labels, so that each negative takes one away. The labels "
    "are -1 and +1, not 0 and 1.",
)
def _(y: ndarray, scores: ndarray) -> Curve:
    selected = scores >= np.unique(scores)[::-1, None]
    return selected @ y / selected.sum(axis=1), selected @ y / y.sum()


@PR_CURVE.mistake(
    "stops-at-full-recall",
    "stops once every positive is found. The lower scores have their points too.",
)
def _(y: ndarray, scores: ndarray) -> Curve:
    selected = scores >= np.unique(scores[scores >= scores[y == 1].min()])[::-1, None]
    tp = selected[:, y == 1].sum(axis=1)
    return tp / selected.sum(axis=1), tp / tp[-1]


@PR_CURVE.mistake(
    "end-point-added",
    "adds a point that belongs to no score, as scikit-learn does. An empty selection has no "
    "precision, so return one point for each distinct score and no more.",
    recognise=lambda trial: not has_ties(trial) and _has_added_ends(trial),
)
def _(y: ndarray, scores: ndarray) -> Curve:
    selected = scores >= np.unique(scores)[::-1, None]
    tp = selected[:, y == 1].sum(axis=1)
    return np.append(1, tp / selected.sum(axis=1)), np.append(0, tp / tp[-1])


@PR_CURVE.mistake(
    "strict-comparison",
    "selects with `>`, so its first point selects nothing and its last is missing. The rule for "
    "this curve is `scores >= s`.",
    recognise=_is_one_point_late,
)
def _(y: ndarray, scores: ndarray) -> Curve:
    selected = scores > np.unique(scores)[::-1, None]
    tp = selected[:, y == 1].sum(axis=1)
    return tp / selected.sum(axis=1), tp / np.sum(y == 1)


@PR_CURVE.mistake(
    "ties-split",
    "gives a point for each event. Tied events enter together, and share one point.",
    recognise=_has_a_point_for_each_event,
)
def _(y: ndarray, scores: ndarray) -> Curve:
    tp = np.cumsum(y[np.argsort(-scores, kind="stable")] == 1)
    return tp / np.arange(1, len(y) + 1), tp / tp[-1]


def _is_a_trapezoid_sum(trial: Trial) -> bool:
    precision, recall = metrics.pr_curve(*trial.args)
    # The first strip is left out, or starts from a precision of 0, 1 or the first one.
    strips = [0, *(recall[0] * (start + precision[0]) / 2 for start in (0, 1, precision[0]))]
    areas = np.trapezoid(precision, recall) + np.array(strips)
    return bool(np.isclose(as_array(trial.result, ()), areas).any())


def _uses_the_earlier_precision(trial: Trial) -> bool:
    precision, recall = metrics.pr_curve(*trial.args)
    # The first point has none before it, and an index of -1 finds the last.
    first_terms = recall[0] * np.array([0, 1, precision[0], precision[-1]])
    sums = np.diff(recall) @ precision[:-1] + first_terms
    return not trial.case.edge and bool(np.isclose(as_array(trial.result, ()), sums).any())


def _is_for_some_order_of_ties(trial: Trial) -> bool:
    y, scores = trial.args
    rows = np.arange(len(y))
    orders = [np.lexsort((within, scores)) for within in (rows, -rows, y, -y)]
    orders += [np.argsort(scores), np.argsort(-scores)[::-1]]
    return has_ties(trial) and any(trial.right_for(y[order], rows) for order in orders)


@AVERAGE_PRECISION.mistake("close-scores-merged", CLOSE_SCORES_MERGED, recognise=has_close_scores)
def _(y: ndarray, scores: ndarray) -> float:
    return np.mean([np.mean(y[scores >= t - 1e-7] == 1) for t in scores[y == 1]])


@AVERAGE_PRECISION.mistake(
    "first-step-missing",
    "leaves out the first term. Recall starts from R₀ = 0, but `np.diff` gives one difference "
    "fewer than there are points.",
)
def _(y: ndarray, scores: ndarray) -> float:
    thresholds = scores[(y == 1) & (scores < scores.max())]
    return sum(np.mean(y[scores >= t] == 1) for t in thresholds) / np.sum(y == 1)


@AVERAGE_PRECISION.mistake(
    "plain-mean",
    "takes the plain mean of the precisions. Weight each by the recall gained at its point.",
)
def _(y: ndarray, scores: ndarray) -> float:
    return np.mean([np.mean(y[scores >= t] == 1) for t in np.unique(scores)])


@AVERAGE_PRECISION.mistake(
    "earlier-precision",
    "pairs each gain in recall with the precision of the point before it. Use the same point's.",
    recognise=_uses_the_earlier_precision,
)
def _(y: ndarray, scores: ndarray) -> float:
    thresholds = scores[(y == 1) & (scores < scores.max())]
    return sum(np.mean(y[scores > t] == 1) for t in thresholds) / np.sum(y == 1)


@AVERAGE_PRECISION.mistake(
    "interpolated",
    "replaces each precision by the highest at any greater recall, as image benchmarks do. Use "
    "the precisions as they are.",
)
def _(y: ndarray, scores: ndarray) -> float:
    thresholds = np.unique(scores)
    highest = np.maximum.accumulate([np.mean(y[scores >= t] == 1) for t in thresholds])
    return np.mean(highest[np.searchsorted(thresholds, scores[y == 1])])


@AVERAGE_PRECISION.mistake(
    "trapezoid",
    "joins the points by straight lines, but precision does not change linearly with recall. "
    "Add up rectangles, as the formula does.",
    recognise=_is_a_trapezoid_sum,
)
def _(y: ndarray, scores: ndarray) -> float:
    selected = scores >= np.unique(scores)[::-1, None]
    tp = selected[:, y == 1].sum(axis=1)
    return np.trapezoid(tp / selected.sum(axis=1), tp / tp[-1])


@AVERAGE_PRECISION.mistake(
    "ties-split",
    "ranks tied events one after another, so its result depends on their order. They enter "
    "together, and share one precision.",
    recognise=_is_for_some_order_of_ties,
)
def _(y: ndarray, scores: ndarray) -> float:
    positive = y[np.argsort(-scores, kind="stable")] == 1
    return np.mean((np.cumsum(positive) / np.arange(1, len(y) + 1))[positive])
