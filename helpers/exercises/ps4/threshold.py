"""best_threshold."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy import ndarray

from helpers import metrics
from helpers.exercises import Case, Exercise, Lesson, Trial, Wrong, as_array
from helpers.exercises.ps4.labels import CLOSE, CLOSE_SCORES_MERGED, has_close_scores, signs
from helpers.exercises.ps4.roc import ROC_CURVE

# Equal costs, summed in two orders, differ by about 1e-16. One event changes a cost by over 1e-5.
COST_TOLERANCE = 1e-9


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    scores = np.array([0.4, 0.9, 0.1, 0.7, 0.3, 0.6])
    yield Case("a miss is costly", signs("-+--+-"), scores, 1.0, 4.0)
    scores = np.array([2.5, -1.0, 0.5, 3.5, -0.5, -2.5, 1.5])
    yield Case("a false alarm is costly", signs("--+++-+"), scores, 5.0, 1.0)
    # In the first, the given costs, swapped costs and equal costs all select differently.
    for ranked, costs in [
        ("+-++--+-", (1.0, 4.0)),
        ("++-+--+----+---", (2.0, 3.0)),
        ("+-++-+++--+-", (1.5, 1.0)),
    ]:
        order = rng.permutation(len(ranked))
        scores = np.arange(len(ranked), 0, -1) / 4 - 4.1
        yield Case("a longer list", signs(ranked)[order], scores[order], *costs)
    scores = np.array([9.0, 0.502, 0.501, -4.0])
    yield Case("two close scores", signs("++--"), scores, 1.0, 2.0)
    y, scores = signs("-+-++"), np.array([-1e6, -9e5, -8e5, 3e5, 1e6])
    yield Case("very large scores and costs", y, scores, 1e10, 4e9)
    yield Case("very small costs", y, scores / 1e6, 2e-4, 1e-4)
    y, scores = signs("+-+-").astype(int), np.array([5, 1, 4, 3])
    yield Case("integer arrays", y, scores, 1, 2, edge=True)
    yield Case("integer arrays", y, scores, 0.2, 0.3, edge=True)
    scores, far = np.array([0.2, 0.5, 0.8]), np.array([-1e6, 0.0, 1e6])
    yield Case("selecting everything is best", signs("+-+"), scores, 1.0, 5.0, edge=True)
    yield Case("selecting everything is best", signs("+-+"), far, 1.0, 5.0, edge=True)
    yield Case(CLOSE, signs("+--+"), 0.5 + 5e-9 * np.array([2, 1, 0, 3]), 1.0, 2.0, edge=True)
    yield Case("selecting nothing is best", signs("-+-"), scores, 5.0, 1.0, edge=True)
    yield Case("selecting nothing is best", signs("-+-"), far, 5.0, 1.0, edge=True)
    # From either end, a part of the tie looks better than all or none of it.
    scores = np.array([2.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0])
    yield Case("tied scores", signs("+-+++--"), scores, 1.0, 1.0, edge=True)
    yield Case("tied scores", signs("++---+-"), scores, 1.0, 1.0, edge=True)


def _cost(selected: ndarray, y: ndarray, cost_fp: float, cost_fn: float) -> float:
    return float(cost_fp * np.sum(selected & (y < 0)) + cost_fn * np.sum(~selected & (y > 0)))


def _costs(y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float) -> ndarray:
    """The cost of every possible selection, from nothing to everything."""
    _, tp, fp = metrics.threshold_sweep(y, scores)
    return cost_fp * fp + cost_fn * (tp[-1] - tp)


def _judge(result: Any, y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float) -> None:
    t = as_array(result, ())
    if np.isnan(t):
        raise Wrong("The threshold is nan.")
    cost, least = _cost(scores > t, y, cost_fp, cost_fn), _costs(y, scores, cost_fp, cost_fn).min()
    if cost > least * (1 + COST_TOLERANCE):
        raise Wrong(f"The rule scores > {t:.9g} costs {cost:g}, but the least cost is {least:g}.")


BEST_THRESHOLD = Exercise(
    "best_threshold",
    4,
    metrics.best_threshold,
    _cases,
    Lesson(6, "Choosing a threshold by cost"),
    _judge,
    builds_on=[ROC_CURVE],
)


def _cost_of(trial: Trial) -> float:
    y, scores, *costs = trial.args
    return _cost(scores > as_array(trial.result, ()), y, *costs)


def _is_best_if_included(trial: Trial) -> bool:
    y, scores, *costs = trial.args
    cost = _cost(scores >= as_array(trial.result, ()), y, *costs)
    return bool(np.isclose(cost, _costs(*trial.args).min()))


def _is_best_for(trial: Trial, cost_fp: float, cost_fn: float) -> bool:
    # Wrong costs show on ordinary cases. On an edge alone, a match is a coincidence.
    return not trial.case.edge and trial.right_for(*trial.args[:2], cost_fp, cost_fn)


def _is_best_for_rates(trial: Trial) -> bool:
    y, _, cost_fp, cost_fn = trial.args
    return _is_best_for(trial, cost_fp / np.sum(y < 0), cost_fn / np.sum(y > 0))


def _misses_only(end: int, trial: Trial) -> bool:
    """Whether that end of the sweep is best, and the result is the best of the rest."""
    costs = _costs(*trial.args)
    rest = np.delete(costs, end)
    return trial.case.edge and costs[end] < rest.min() and np.isclose(_cost_of(trial), rest.min())


def _cuts_at_a_tie(trial: Trial) -> bool:
    """Whether the threshold is a tied score, or lies in the gap just below one."""
    scores = trial.args[1].astype(float)
    above = scores[scores >= as_array(trial.result, ())]
    return trial.case.edge and np.sum(above == above.min(initial=np.inf)) > 1


@BEST_THRESHOLD.mistake("close-scores-merged", CLOSE_SCORES_MERGED, recognise=has_close_scores)
def _(y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float) -> float:
    candidates = np.append(scores - 1e-7, np.inf)
    gain = np.where(y == 1, cost_fn, -cost_fp)
    return candidates[np.argmax((scores > candidates[:, None]) @ gain)]


@BEST_THRESHOLD.mistake("cost-for-threshold", "returns the least cost, not the threshold for it.")
def _(y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float) -> float:
    selected = scores > np.append(-np.inf, scores)[:, None]
    return np.min(cost_fp * (selected @ (1 - y)) + cost_fn * (~selected @ (1 + y))) / 2


@BEST_THRESHOLD.mistake(
    "probability-rule",
    "returns `cost_fp / (cost_fp + cost_fn)`. That is best only when the scores are true "
    "probabilities. These are any numbers, so count the errors at each threshold.",
)
def _(y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float) -> float:
    return cost_fp / (cost_fp + cost_fn)


@BEST_THRESHOLD.mistake(
    "threshold-included",
    "finds the best threshold for the rule `scores >= t`. The rule is `scores > t`, so an event "
    "whose score equals t is rejected.",
    recognise=lambda trial: not trial.case.edge and _is_best_if_included(trial),
)
def _(y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float) -> float:
    candidates = np.append(scores, np.inf)
    gain = np.where(y == 1, cost_fn, -cost_fp)
    return candidates[np.argmax((scores >= candidates[:, None]) @ gain)]


@BEST_THRESHOLD.mistake(
    "costs-swapped",
    "has the two costs swapped. `cost_fp` is paid for a selected negative, and `cost_fn` for a "
    "rejected positive.",
    recognise=lambda trial: _is_best_for(trial, trial.args[3], trial.args[2]),
)
def _(y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float) -> float:
    candidates = np.append(scores, -np.inf)
    gain = np.where(y == 1, cost_fp, -cost_fn)
    return candidates[np.argmax((scores > candidates[:, None]) @ gain)]


@BEST_THRESHOLD.mistake(
    "costs-ignored",
    "makes the fewest errors, whatever they cost. Weight each kind of error by its cost.",
    recognise=lambda trial: _is_best_for(trial, 1, 1),
)
def _(y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float) -> float:
    candidates = np.append(scores, -np.inf)
    return candidates[np.argmax((scores > candidates[:, None]) @ y)]


@BEST_THRESHOLD.mistake(
    "rates-for-counts",
    "applies the costs to the two error rates, as if the classes were equally common. Each "
    "event is paid for, so use the counts.",
    recognise=_is_best_for_rates,
)
def _(y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float) -> float:
    candidates = np.append(scores, -np.inf)
    gain = np.where(y == 1, cost_fn / np.sum(y == 1), -cost_fp / np.sum(y == -1))
    return candidates[np.argmax((scores > candidates[:, None]) @ gain)]


@BEST_THRESHOLD.mistake(
    "thresholds-skipped",
    "tries evenly spaced thresholds, which step over scores that lie close together. Take the "
    "candidates from the scores themselves.",
    recognise=lambda trial: not trial.case.edge and trial.called("linspace") and not trial.raised,
)
def _(y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float) -> float:
    candidates = np.linspace(scores.min() - 1, scores.max(), 500)
    gain = np.where(y == 1, cost_fn, -cost_fp)
    return candidates[np.argmax((scores > candidates[:, None]) @ gain)]


@BEST_THRESHOLD.mistake(
    "never-selects-everything",
    "never tries selecting everything. With `scores > t`, that takes a t below the lowest score.",
    recognise=lambda trial: _misses_only(-1, trial),
)
def _(y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float) -> float:
    gain = np.where(y == 1, cost_fn, -cost_fp)
    return scores[np.argmax((scores > scores[:, None]) @ gain)]


@BEST_THRESHOLD.mistake(
    "never-selects-nothing",
    "never tries selecting nothing. That takes a t at or above the highest score.",
    recognise=lambda trial: _misses_only(0, trial),
)
def _(y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float) -> float:
    candidates = np.append(-np.inf, np.unique(scores)[:-1])
    gain = np.where(y == 1, cost_fn, -cost_fp)
    return candidates[np.argmax((scores > candidates[:, None]) @ gain)]


@BEST_THRESHOLD.mistake(
    "ties-split",
    "cuts at a group of tied scores as if it could keep a part of it. A threshold keeps all of "
    "them or none, so compare only those selections.",
    recognise=_cuts_at_a_tie,
)
def _(y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float) -> float:
    order = np.argsort(-scores, kind="stable")
    gains = np.append(0, np.cumsum(np.where(y[order] == 1, cost_fn, -cost_fp)))
    return np.append(scores[order], -np.inf)[np.argmax(gains)]
