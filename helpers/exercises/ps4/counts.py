"""confusion and precision_recall."""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray

from helpers import metrics
from helpers.exercises import Case, Exercise, Lesson, as_array
from helpers.exercises.ps4.labels import signs

ZERO_ONE = "looks for the label 0, which never occurs. The negative class is -1."


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    # The four counts differ, so that every wrong order shows.
    yield Case("six events", signs("+++---"), signs("+-----"))
    yield Case("ten events", signs("+-+--+-+--"), signs("+++--+--+-"))
    yield Case("a generous selection", signs("-+--+---+--"), signs("+++-++-+-+-"))
    yield Case("everything is selected", signs("+--"), signs("+++"))
    yield Case("integer arrays", signs("+--+-").astype(int), signs("++-++").astype(int), edge=True)


def _confusion_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield from _cases(rng)
    yield Case("nothing is selected", signs("+--"), signs("---"))


def _ratio_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield from _cases(rng)
    yield Case("only negatives are selected", signs("+--"), signs("-+-"))
    yield Case("nothing is selected", signs("+--"), signs("---"), edge=True)


CONFUSION = Exercise(
    "confusion", 2, metrics.confusion, _confusion_cases, Lesson(6, "The confusion matrix")
)
PRECISION_RECALL = Exercise(
    "precision_recall",
    2,
    metrics.precision_recall,
    _ratio_cases,
    Lesson(6, "Precision and recall"),
    builds_on=[CONFUSION],
)


@CONFUSION.mistake(
    "fp-fn-swapped",
    "has `fp` and `fn` swapped. The second word is what was predicted: a false positive is "
    "predicted +1, and is really -1.",
)
def _(y: ndarray, y_pred: ndarray) -> list[int]:
    return [np.sum((y == a) & (y_pred == b)) for a in (1, -1) for b in (1, -1)]


@CONFUSION.mistake(
    "negatives-first",
    "returns `(tn, fp, fn, tp)`, which is scikit-learn's order. Here `tp` comes first.",
)
def _(y: ndarray, y_pred: ndarray) -> list[int]:
    return [np.sum((y == a) & (y_pred == b)) for a in (-1, 1) for b in (-1, 1)]


@CONFUSION.mistake(
    "right-counts-first", "returns `(tp, tn, fp, fn)`. The order here is `(tp, fp, fn, tn)`."
)
def _(y: ndarray, y_pred: ndarray) -> list[int]:
    return [np.sum((y == a) & (y_pred == b)) for a, b in [(1, 1), (-1, -1), (-1, 1), (1, -1)]]


@CONFUSION.mistake(
    "matrix-for-counts",
    "returns a 2 by 2 table. Return four separate numbers, `(tp, fp, fn, tn)`.",
    recognise=lambda trial: as_array(trial.result, (2, 2)).sum() == len(trial.args[0]),
)
def _(y: ndarray, y_pred: ndarray) -> list[list[int]]:
    return [[np.sum((y == a) & (y_pred == b)) for a in (1, -1)] for b in (1, -1)]


@CONFUSION.mistake("classes-swapped", "takes -1 for the positive class. The positive class is +1.")
def _(y: ndarray, y_pred: ndarray) -> list[int]:
    return [np.sum((y == a) & (y_pred == b)) for b in (-1, 1) for a in (-1, 1)]


@CONFUSION.mistake("zero-one-labels", ZERO_ONE)
def _(y: ndarray, y_pred: ndarray) -> list[int]:
    return [np.sum((y == a) & (y_pred == b)) for b in (1, 0) for a in (1, 0)]


@CONFUSION.mistake(
    "zero-one-products",
    "multiplies labels as if they were 0 and 1. With -1 and +1, compare them instead.",
)
def _(y: ndarray, y_pred: ndarray) -> list[float]:
    return [np.sum(a * b) for b in (y_pred, 1 - y_pred) for a in (y, 1 - y)]


@CONFUSION.mistake("shares-for-counts", "returns shares of all events. Return the counts.")
def _(y: ndarray, y_pred: ndarray) -> list[float]:
    return [np.mean((y == a) & (y_pred == b)) for b in (1, -1) for a in (1, -1)]


@PRECISION_RECALL.mistake(
    "fp-fn-swapped",
    "returns recall first and precision second: either the pair or `fp` and `fn` are swapped. "
    "Precision is a share of the selected events, and recall a share of the positives.",
)
def _(y: ndarray, y_pred: ndarray) -> tuple[float, float]:
    return np.mean(y_pred[y == 1] == 1), np.mean(y[y_pred == 1] == 1)


@PRECISION_RECALL.mistake(
    "accuracy-for-precision",
    "returns the accuracy in place of the precision, which looks only at the selected events.",
)
def _(y: ndarray, y_pred: ndarray) -> tuple[float, float]:
    return np.mean(y == y_pred), np.mean(y_pred[y == 1] == 1)


@PRECISION_RECALL.mistake(
    "specificity-for-recall",
    "returns the share of the negatives that are rejected. Recall is about the positives.",
)
def _(y: ndarray, y_pred: ndarray) -> tuple[float, float]:
    return np.mean(y[y_pred == 1] == 1), np.mean(y_pred[y == -1] == -1)


@PRECISION_RECALL.mistake("zero-one-labels", ZERO_ONE)
def _(y: ndarray, y_pred: ndarray) -> tuple[float, float]:
    tp = np.sum((y == 1) & (y_pred == 1))
    fp, fn = np.sum((y == 0) & (y_pred == 1)), np.sum((y == 1) & (y_pred == 0))
    return tp / (tp + fp), tp / (tp + fn)


@PRECISION_RECALL.variant("zero-one-labels")
def _(y: ndarray, y_pred: ndarray) -> tuple[float, float]:
    tp = int(np.sum((y == 1) & (y_pred == 1)))  # Python's own numbers raise an error on 0/0.
    return tp / tp, tp / tp


@PRECISION_RECALL.mistake(
    "empty-precision-zero",
    "gives a precision of 0 when nothing is selected. That would say that every selected event "
    "is wrong; 0/0 says nothing, so return `nan`.",
)
def _(y: ndarray, y_pred: ndarray) -> tuple[float, float]:
    tp = np.sum((y == 1) & (y_pred == 1))
    return tp / max(np.sum(y_pred == 1), 1), tp / np.sum(y == 1)


@PRECISION_RECALL.mistake(
    "empty-precision-one",
    "gives a precision of 1 when nothing is selected, which rewards a rule for doing nothing. "
    "0/0 is undefined, so return `nan`.",
)
def _(y: ndarray, y_pred: ndarray) -> tuple[float, float]:
    selected = y[y_pred == 1]
    return np.mean(selected == 1) if len(selected) else 1.0, np.mean(y_pred[y == 1] == 1)


@PRECISION_RECALL.mistake(
    "empty-recall-nan",
    "gives `nan` for the recall too when nothing is selected. The positives are still there, and "
    "none of them is found.",
)
def _(y: ndarray, y_pred: ndarray) -> tuple[float, float]:
    selected = y[y_pred == 1]
    return np.mean(selected == 1), np.mean(y_pred[y == 1] == 1) if len(selected) else np.nan


@PRECISION_RECALL.mistake(
    "nan-without-true-positives",
    "gives `nan` whenever no positive is selected. If some negatives are selected, the precision "
    "is an honest 0; it is undefined only when nothing at all is selected.",
)
def _(y: ndarray, y_pred: ndarray) -> tuple[float, float]:
    tp = np.sum((y == 1) & (y_pred == 1))
    return tp / np.sum(y_pred == 1) if tp else np.nan, tp / np.sum(y == 1)


@PRECISION_RECALL.mistake(
    "empty-precision-raises",
    "divides by zero when nothing is selected. Python's own numbers raise an error on 0/0, so "
    "test for that case and return `nan` as the precision.",
    recognise=lambda trial: trial.raised == "ZeroDivisionError" and (trial.args[1] < 0).all(),
)
def _(y: ndarray, y_pred: ndarray) -> tuple[float, float]:
    tp = int(np.sum((y == 1) & (y_pred == 1)))
    return tp / int(np.sum(y_pred == 1)), tp / int(np.sum(y == 1))
