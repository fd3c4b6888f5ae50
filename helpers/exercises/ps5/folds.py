"""kfold and stratified_kfold. The first is the second with all rows in one class."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers import validation
from helpers.exercises import Case, Exercise, Lesson, Wrong, as_list
from helpers.exercises.ps5 import splits

LESSON = Lesson(8, "K-fold cross-validation")


def _kfold_cases(rng: Generator) -> Iterator[Case]:
    yield Case("nine rows", 9, 3, np.random.default_rng(1))
    yield Case("two folds", 8, 2, np.random.default_rng(2))
    yield Case("many rows", 40, 5, np.random.default_rng(3))
    yield Case("a k that does not divide n", 11, 4, np.random.default_rng(4), edge=True)
    yield Case("a k that does not divide n", 13, 4, np.random.default_rng(5), edge=True)
    yield Case("k equal to n", 4, 4, np.random.default_rng(6), edge=True)


def _stratified_cases(rng: Generator) -> Iterator[Case]:
    y = np.array([1, -1, -1, 1, -1, -1, -1, 1, -1])
    yield Case("three positives in nine rows", y, 3, np.random.default_rng(1))
    y = np.repeat([-1, 1], [7, 6])
    yield Case("classes that k does not divide", y, 4, np.random.default_rng(2))
    y = np.array([1.0, 1.0, -1.0, 1.0, 1.0, -1.0, 1.0, 1.0])
    yield Case("mostly positives, stored as floats", y, 2, np.random.default_rng(5))
    y = rng.permutation(np.repeat([-1, 1], [56, 40]))
    yield Case("many rows", y, 8, np.random.default_rng(3))
    y = np.array([-1, 1, -1, -1, -1, 1, -1, -1, -1])
    yield Case("a class with fewer than k members", y, 3, np.random.default_rng(4), edge=True)


def labels_of(n_or_y: int | ndarray) -> ndarray:
    return n_or_y if isinstance(n_or_y, np.ndarray) else np.zeros(n_or_y)


def fold_of_each_row(result: Any, n: int, k: int) -> ndarray:
    """Shape (n,). Raises `Wrong` unless there are k valid splits that validate each row once."""
    pairs = as_list(result)
    if len(pairs) != k:
        raise Wrong(f"Expected {k} splits, but got {len(pairs)}.")
    folds = [splits.validation_rows(pair, n, f"split {j}") for j, pair in enumerate(pairs)]
    rows = np.concatenate(folds)
    counts = np.bincount(rows, minlength=n)
    if (counts != 1).any():
        row = np.argmax(counts != 1)
        raise Wrong(f"Row {row} should be in one validation part, but is in {counts[row]}.")
    return np.repeat(np.arange(k), [len(fold) for fold in folds])[np.argsort(rows)]


def _judge(result: Any, n_or_y: int | ndarray, k: int, rng: Generator) -> None:
    y = labels_of(n_or_y)
    fold_of = fold_of_each_row(result, len(y), k)
    classes = {
        f"rows of class {label:+.0f}" if label else "rows": fold_of[y == label]
        for label in np.unique(y)
    }
    for rows, folds in classes.items():
        counts = np.bincount(folds, minlength=k)
        if np.ptp(counts) > 1:
            raise Wrong(f"The validation parts hold {counts.tolist()} {rows}.")
    for rows, folds in classes.items():
        splits.require_shuffled(folds, rows)


KFOLD = Exercise("kfold", 3, validation.kfold, _kfold_cases, LESSON, _judge)
STRATIFIED_KFOLD = Exercise(
    "stratified_kfold",
    3,
    validation.stratified_kfold,
    _stratified_cases,
    LESSON,
    _judge,
    builds_on=[KFOLD],
)
