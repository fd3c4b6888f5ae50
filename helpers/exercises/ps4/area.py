"""roc_auc."""

import numpy as np
from numpy import ndarray

from helpers import metrics
from helpers.exercises import Exercise, Lesson, Trial, as_array
from helpers.exercises.ps4.labels import (
    CLOSE_SCORES_MERGED,
    has_close_scores,
    has_ties,
    ranking_cases,
)
from helpers.exercises.ps4.roc import ROC_CURVE

ROC_AUC = Exercise(
    "roc_auc", 2, metrics.roc_auc, ranking_cases, Lesson(6, "The ROC curve"), builds_on=[ROC_CURVE]
)


def _is_for_hard_labels(trial: Trial) -> bool:
    y, scores = trial.args
    selections = (scores > 0, scores >= 0, scores > 0.5, scores >= 0.5)
    return any(trial.right_for(y, selected.astype(float)) for selected in selections)


def _is_for_some_order_of_ties(trial: Trial) -> bool:
    y, scores = trial.args
    gaps = scores[y == 1, None] - scores[y == -1]
    pairs = as_array(trial.result, ()) * gaps.size
    in_range = np.sum(gaps > 0) <= pairs.round() <= np.sum(gaps >= 0)
    return has_ties(trial) and bool(in_range and np.isclose(pairs, pairs.round()))


@ROC_AUC.mistake("close-scores-merged", CLOSE_SCORES_MERGED, recognise=has_close_scores)
def _(y: ndarray, scores: ndarray) -> float:
    return np.mean(1 + np.sign((scores[y == 1, None] - scores[y == -1]).round(7))) / 2


@ROC_AUC.mistake(
    "area-above",
    "returns 1 minus the area. Either the axes are swapped, so that `fpr` is integrated over "
    "`tpr`, or the lowest scores are ranked first.",
)
def _(y: ndarray, scores: ndarray) -> float:
    return np.mean(1 - np.sign(scores[y == 1, None] - scores[y == -1])) / 2


@ROC_AUC.mistake(
    "folded-at-half",
    "never goes below ½. A score that ranks the negatives higher has an area below ½.",
)
def _(y: ndarray, scores: ndarray) -> float:
    return 0.5 + abs(np.mean(np.sign(scores[y == 1, None] - scores[y == -1]))) / 2


@ROC_AUC.mistake(
    "widths-ignored",
    "adds up the heights without their widths. `np.trapezoid` takes a spacing of 1 unless you "
    "also give it the horizontal positions.",
)
def _(y: ndarray, scores: ndarray) -> float:
    thresholds = np.append(np.inf, np.unique(scores)[::-1])
    return np.trapezoid([np.mean(scores[y == 1] >= t) for t in thresholds])


@ROC_AUC.mistake(
    "ties-as-losses",
    "gives no credit where a positive and a negative tie. The curve is diagonal there, so the "
    "area under it is a trapezoid, not a rectangle: a tied pair counts ½.",
)
def _(y: ndarray, scores: ndarray) -> float:
    return np.mean(scores[y == 1, None] > scores[y == -1])


@ROC_AUC.mistake(
    "ties-as-wins",
    "gives full credit where a positive and a negative tie. The curve is diagonal there, so the "
    "area under it is a trapezoid, not a rectangle: a tied pair counts ½.",
)
def _(y: ndarray, scores: ndarray) -> float:
    return np.mean(scores[y == 1, None] >= scores[y == -1])


@ROC_AUC.mistake(
    "end-point-missing",
    "leaves out the first piece of the area. The curve must start at (0, 0).",
)
def _(y: ndarray, scores: ndarray) -> float:
    selected = scores >= np.unique(scores)[::-1, None]
    return np.trapezoid(selected[:, y == 1].mean(axis=1), selected[:, y == -1].mean(axis=1))


@ROC_AUC.mistake(
    "last-point-missing",
    "leaves out the last piece of the area. The curve must end at (1, 1), which with `>` takes a "
    "threshold below the lowest score.",
)
def _(y: ndarray, scores: ndarray) -> float:
    selected = scores > np.unique(scores)[::-1, None]
    return np.trapezoid(selected[:, y == 1].mean(axis=1), selected[:, y == -1].mean(axis=1))


@ROC_AUC.mistake(
    "hard-labels",
    "turns the scores into labels first, which leaves a curve with one corner. The area is about "
    "every threshold, so keep the scores.",
    recognise=_is_for_hard_labels,
)
def _(y: ndarray, scores: ndarray) -> float:
    return (np.mean(scores[y == 1] > 0.5) + np.mean(scores[y == -1] <= 0.5)) / 2


@ROC_AUC.mistake(
    "ties-split",
    "ranks tied events one after another, so its result depends on the order of the rows. They "
    "enter the curve together, and a tied pair counts ½.",
    recognise=_is_for_some_order_of_ties,
)
def _(y: ndarray, scores: ndarray) -> float:
    ranked = y[np.argsort(-scores, kind="stable")]
    return np.mean(np.cumsum(ranked == 1)[ranked == -1]) / np.sum(y == 1)
