"""roc_curve."""

from typing import Any

import numpy as np
from numpy import ndarray

from helpers import metrics
from helpers.exercises import Exercise, Lesson, Trial, Wrong, as_array, as_parts
from helpers.exercises.framework.trial import is_right
from helpers.exercises.ps4.counts import CONFUSION
from helpers.exercises.ps4.labels import (
    CLOSE_SCORES_MERGED,
    has_close_scores,
    has_ties,
    ranking_cases,
)

ROC = Lesson(6, "The ROC curve")
Curve = tuple[ndarray, ndarray]

# Rates in single precision are off by 6e-8. One event moves a rate by more than 1e-3.
RATE_TOLERANCE = 1e-6


def _points(result: Any) -> ndarray:
    """The curve as an array of shape (2, m)."""
    fpr, tpr = as_parts(result, 2)
    fpr = as_array(fpr, (None,))
    points = np.array([fpr, as_array(tpr, fpr.shape)])
    if not points.size or not np.isfinite(points).all():
        raise Wrong("The curve needs points, and every rate must be a finite number.")
    return points


def _off_curve(points: ndarray, curve: ndarray) -> ndarray:
    """Those of the points that do not lie on the broken line through `curve`."""
    # fpr + tpr grows along a ROC curve, so it says where on the curve a point would have to be.
    along = np.maximum.accumulate(curve.sum(axis=0))
    nearest = np.array([np.interp(points.sum(axis=0), along, rates) for rates in curve])
    return points[:, (np.abs(points - nearest) > RATE_TOLERANCE).any(axis=0)]


def _judge_curve(result: Any, y: ndarray, scores: ndarray) -> None:
    points, right = _points(result), np.array(metrics.roc_curve(y, scores))
    if np.abs(points[:, [0, -1]] - [0, 1]).max() > RATE_TOLERANCE:
        raise Wrong("The curve must start at (0, 0) and end at (1, 1).")
    if (np.diff(points) < -RATE_TOLERANCE).any():
        raise Wrong("The points are out of order: neither rate may fall along the curve.")
    for stray, words in [
        (_off_curve(points, right), "No threshold gives the point"),
        (_off_curve(right, points), "The curve cuts the corner at"),
    ]:
        if stray.size:
            raise Wrong(f"{words} (fpr, tpr) = ({stray[0, 0]:.4g}, {stray[1, 0]:.4g}).")


ROC_CURVE = Exercise(
    "roc_curve", 4, metrics.roc_curve, ranking_cases, ROC, _judge_curve, builds_on=[CONFUSION]
)


def _is_right(points: ndarray, trial: Trial) -> bool:
    return is_right(ROC_CURVE, points, trial.case)


def _with_ends(points: ndarray) -> ndarray:
    return np.column_stack([[0, 0], points, [1, 1]])


def _is_scaled(trial: Trial) -> bool:
    points = _points(trial.result)
    return bool((points[:, -1] > 0).all()) and _is_right(points / points[:, -1:], trial)


def _is_shuffled(trial: Trial) -> bool:
    points = _points(trial.result)
    return _is_right(_with_ends(points[:, np.argsort(points.sum(axis=0))]), trial)


def _cuts_corners(trial: Trial) -> bool:
    points, right = _points(trial.result), np.array(metrics.roc_curve(*trial.args))
    inside = ((points > 0) & (points < 1)).any(axis=0)
    # A grid of thresholds gives more points than there are events, or at least real ones.
    telling = points.shape[1] > right.shape[1] or inside.any()
    in_order = (np.diff(points) >= 0).all()
    return bool(telling and in_order and not _off_curve(points, right).size)


def _splits_ties(trial: Trial) -> bool:
    points, right = _points(trial.result), np.array(metrics.roc_curve(*trial.args))
    return has_ties(trial) and not _off_curve(right, points).size


@ROC_CURVE.mistake("close-scores-merged", CLOSE_SCORES_MERGED, recognise=has_close_scores)
def _(y: ndarray, scores: ndarray) -> Curve:
    selected = scores >= np.append(np.inf, np.unique(scores)[::-1])[:, None] - 1e-7
    return selected[:, y == -1].mean(axis=1), selected[:, y == 1].mean(axis=1)


@ROC_CURVE.mistake(
    "axes-swapped",
    "returns the true positive rate first, or has the two classes swapped. Return `(fpr, tpr)`: "
    "first the share of the negatives that is selected.",
    recognise=lambda trial: _is_right(_points(trial.result)[::-1], trial),
)
def _(y: ndarray, scores: ndarray) -> Curve:
    selected = scores >= np.append(np.inf, np.unique(scores)[::-1])[:, None]
    return selected[:, y == 1].mean(axis=1), selected[:, y == -1].mean(axis=1)


@ROC_CURVE.mistake(
    "end-point-missing",
    "stops short of (0, 0) or (1, 1). The scores themselves are one threshold too few: one rule "
    "must select nothing, and one everything.",
    recognise=lambda trial: _is_right(_with_ends(_points(trial.result)), trial),
)
def _(y: ndarray, scores: ndarray) -> Curve:
    selected = scores >= np.unique(scores)[::-1, None]
    return selected[:, y == -1].mean(axis=1), selected[:, y == 1].mean(axis=1)


@ROC_CURVE.mistake(
    "curve-reversed",
    "runs backwards, toward (0, 0). Start with the highest threshold, which selects nothing.",
    recognise=lambda trial: _is_right(_with_ends(_points(trial.result)[:, ::-1]), trial),
)
def _(y: ndarray, scores: ndarray) -> Curve:
    selected = scores >= np.append(np.unique(scores), np.inf)[:, None]
    return selected[:, y == -1].mean(axis=1), selected[:, y == 1].mean(axis=1)


@ROC_CURVE.mistake(
    "points-unsorted",
    "has the right points, but not in order. Go through the thresholds from highest to lowest, "
    "and mind that scores may lie above 1 or below 0.",
    recognise=_is_shuffled,
)
def _(y: ndarray, scores: ndarray) -> Curve:
    selected = scores >= np.append(np.inf, scores)[:, None]
    return selected[:, y == -1].mean(axis=1), selected[:, y == 1].mean(axis=1)


@ROC_CURVE.mistake(
    "lowest-first",
    "selects the lowest scores first. A high score means positive, and NumPy sorts upward.",
    recognise=lambda trial: _is_right(1 - _with_ends(_points(trial.result))[:, ::-1], trial),
)
def _(y: ndarray, scores: ndarray) -> Curve:
    selected = scores <= np.append(-np.inf, np.unique(scores))[:, None]
    return selected[:, y == -1].mean(axis=1), selected[:, y == 1].mean(axis=1)


@ROC_CURVE.mistake(
    "wrong-totals",
    "has the right shape of curve, but does not end at (1, 1). Divide each count by the size of "
    "its own class.",
    recognise=_is_scaled,
)
def _(y: ndarray, scores: ndarray) -> Curve:
    selected = scores >= np.append(np.inf, np.unique(scores)[::-1])[:, None]
    return (selected & (y == -1)).mean(axis=1), (selected & (y == 1)).mean(axis=1)


@ROC_CURVE.mistake(
    "thresholds-skipped",
    "misses corners of the curve. A fixed grid of thresholds steps over scores that are close "
    "together or outside its range; take the thresholds from the scores themselves.",
    recognise=_cuts_corners,
)
def _(y: ndarray, scores: ndarray) -> Curve:
    selected = scores >= np.append(np.inf, np.linspace(scores.max(), scores.min(), 100))[:, None]
    return selected[:, y == -1].mean(axis=1), selected[:, y == 1].mean(axis=1)


@ROC_CURVE.mistake(
    "ties-split",
    "takes tied events one at a time, so its curve depends on the order of the rows. No threshold "
    "can separate them: they enter together, in one diagonal step.",
    recognise=_splits_ties,
)
def _(y: ndarray, scores: ndarray) -> Curve:
    ranked = y[np.argsort(-scores, kind="stable")]
    fp, tp = np.append(0, np.cumsum(ranked == -1)), np.append(0, np.cumsum(ranked == 1))
    return fp / fp[-1], tp / tp[-1]
