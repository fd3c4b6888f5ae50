"""The known mistakes of kfold and stratified_kfold, recognised by what the splits look like."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.exercises import Exercise, Trial, as_array, as_list
from helpers.exercises.framework.plain_values import numbers_in
from helpers.exercises.ps5 import splits
from helpers.exercises.ps5.folds import KFOLD, STRATIFIED_KFOLD, fold_of_each_row, labels_of

__all__ = ["KFOLD", "STRATIFIED_KFOLD"]


def _n(trial: Trial) -> int:
    return len(labels_of(trial.args[0]))


def _held_out(trial: Trial) -> ndarray:
    """The validation parts, end to end."""
    return numbers_in([splits.parts_of(pair)[1] for pair in as_list(trial.result)])


def _class_counts(trial: Trial) -> ndarray:
    """Shape (classes, k): how many rows of each class each validation part holds."""
    y, k = labels_of(trial.args[0]), trial.args[1]
    fold_of = fold_of_each_row(trial.result, len(y), k)
    return np.array([np.bincount(fold_of[y == label], minlength=k) for label in np.unique(y)])


def _in_some_split(holds: Callable[[Any], bool]) -> Callable[[Trial], bool]:
    return lambda trial: any(holds(pair) for pair in as_list(trial.result))


def _has_floats(trial: Trial) -> bool:
    return any(splits.is_right_but_for_floats(pair, _n(trial)) for pair in as_list(trial.result))


def _is_swapped(trial: Trial) -> bool:
    fold_of_each_row(
        [as_list(pair)[::-1] for pair in as_list(trial.result)], _n(trial), trial.args[1]
    )
    return True


def _is_only_the_folds(trial: Trial) -> bool:
    folds = [as_array(fold, (None,)) for fold in as_list(trial.result)]
    return len(folds) == trial.args[1] and splits.has_each_row_once(numbers_in(folds), _n(trial))


def _is_one_split(trial: Trial) -> bool:
    items = as_list(trial.result)
    splits.validation_rows(items[0] if len(items) == 1 else items, _n(trial))
    return True


def _is_reshuffled(trial: Trial) -> bool:
    folds = [splits.validation_rows(pair, _n(trial)) for pair in as_list(trial.result)]
    rows = numbers_in(folds)
    return len(folds) == trial.args[1] and len(set(rows)) < len(rows) <= _n(trial)


def _drops_leftovers(trial: Trial) -> bool:
    y, k, rows = labels_of(trial.args[0]), trial.args[1], _held_out(trial)
    whole_rounds = np.sum(np.unique(y, return_counts=True)[1] // k) * k
    return len(set(rows)) == len(rows) == whole_rounds < len(y)


def _piles_leftovers(trial: Trial) -> bool:
    counts = _class_counts(trial)
    return bool((np.sum(counts > counts.min(axis=1, keepdims=True), axis=1) <= 1).all())


def _rounds_up(trial: Trial) -> bool:
    n, k, _ = trial.args
    sizes = [len(splits.validation_rows(pair, n)) for pair in as_list(trial.result)]
    return n % k > 0 and sum(sizes) == n and sizes.count(n // k + 1) == n // (n // k + 1)


def _splits_from(folds: list[ndarray], n: int) -> list[tuple[ndarray, ndarray]]:
    return [(np.setdiff1d(np.arange(n), fold), fold) for fold in folds]


def _cut_each_class(
    n_or_y: int | ndarray, rng: Generator | None, cut: Callable[[ndarray], list[ndarray]]
) -> list[tuple[ndarray, ndarray]]:
    y = labels_of(n_or_y)
    classes = [np.flatnonzero(y == label) for label in np.unique(y)]
    pieces = [cut(rng.permutation(rows) if rng else rows) for rows in classes]
    return _splits_from([np.concatenate(fold) for fold in zip(*pieces, strict=True)], len(y))


def _declare_shared_mistakes(exercise: Exercise) -> None:
    mistake, right = exercise.mistake, exercise.reference

    @mistake(
        "not-shuffled",
        "forms its folds in the order of the rows. Records are often sorted, and then no fold is "
        "typical. Shuffle before you form the folds, and use the shuffled array.",
        recognise=splits.is_patterned,
    )
    def _(rows: Any, k: int, rng: Generator) -> Any:
        return _cut_each_class(rows, None, lambda order: np.array_split(order, k))

    @mistake("masks-for-indices", splits.MASKS, recognise=_in_some_split(splits.is_masks))
    def _(rows: Any, k: int, rng: Generator) -> Any:
        every = np.arange(len(labels_of(rows)))
        return [[np.isin(every, part) for part in pair] for pair in right(rows, k, rng)]

    @mistake("float-indices", splits.FLOATS, recognise=_has_floats)
    def _(rows: Any, k: int, rng: Generator) -> Any:
        return [(np.append([], train), held_out) for train, held_out in right(rows, k, rng)]

    @mistake("parts-swapped", splits.SWAPPED, recognise=_is_swapped)
    def _(rows: Any, k: int, rng: Generator) -> Any:
        return [pair[::-1] for pair in right(rows, k, rng)]

    @mistake(
        "folds-for-splits",
        "returns only the validation parts. Pair each with its training rows: all the others.",
        recognise=_is_only_the_folds,
    )
    def _(rows: Any, k: int, rng: Generator) -> Any:
        return [held_out for _, held_out in right(rows, k, rng)]

    @mistake(
        "one-fold-only",
        "returns one split instead of k. Is the `return` inside the loop, or the `append` outside?",
        recognise=_is_one_split,
    )
    def _(rows: Any, k: int, rng: Generator) -> Any:
        return right(rows, k, rng)[:1]

    @mistake("parts-overlap", splits.OVERLAP, recognise=_in_some_split(splits.overlaps))
    def _(rows: Any, k: int, rng: Generator) -> Any:
        return [(np.arange(len(labels_of(rows))), held_out) for _, held_out in right(rows, k, rng)]

    @mistake(
        "shuffled-for-each-split",
        "validates on some rows twice and on others never, as if it drew each split afresh. "
        "Shuffle once, and take all k folds from that one order.",
        recognise=_is_reshuffled,
    )
    def _(rows: Any, k: int, rng: Generator) -> Any:
        return [right(rows, k, rng)[j] for j in range(k)]

    @mistake(
        "leftovers-dropped",
        "never validates on the rows that are left over after dividing by k. Give them to "
        "different folds, one each.",
        recognise=_drops_leftovers,
    )
    def _(rows: Any, k: int, rng: Generator) -> Any:
        return _cut_each_class(rows, rng, lambda order: np.split(order[len(order) % k :], k))

    @mistake(
        "leftovers-piled",
        "puts all the rows that are left over after dividing by k into one fold. Give them to "
        "different folds, one each.",
        recognise=_piles_leftovers,
    )
    def _(rows: Any, k: int, rng: Generator) -> Any:
        return _cut_each_class(
            rows, rng, lambda order: np.split(order, len(order) // k * np.arange(1, k))
        )


_declare_shared_mistakes(KFOLD)
_declare_shared_mistakes(STRATIFIED_KFOLD)


@KFOLD.mistake(
    "size-rounded-up",
    "rounds the fold size up, so the rows run out before the last fold is full. Only as many "
    "folds as there are leftover rows get an extra one.",
    recognise=_rounds_up,
)
def _(n: int, k: int, rng: Generator) -> Any:
    folds = np.split(rng.permutation(n), -(-n // k) * np.arange(1, k))
    return [(np.setdiff1d(np.arange(n), fold), fold) for fold in folds]


@STRATIFIED_KFOLD.mistake(
    "not-stratified",
    "makes folds of even size but shares a class out unevenly, as plain K-fold would. A rare "
    "class can then be missing from a fold. Share out the rows of each class separately.",
    recognise=lambda trial: np.ptp(_class_counts(trial).sum(axis=0)) <= 1,
)
def _(y: ndarray, k: int, rng: Generator) -> Any:
    folds = np.array_split(rng.permutation(len(y)), k)
    return [(np.setdiff1d(np.arange(len(y)), fold), fold) for fold in folds]


@STRATIFIED_KFOLD.mistake(
    "labels-as-0-1",
    "validates only on the positive rows, as if the other class were labelled 0. It is -1.",
    recognise=lambda trial: np.array_equal(
        np.sort(_held_out(trial)), np.flatnonzero(trial.args[0] == 1)
    ),
)
def _(y: ndarray, k: int, rng: Generator) -> Any:
    order = np.concatenate([rng.permutation(np.flatnonzero(y == label)) for label in (0, 1)])
    return [(np.setdiff1d(np.arange(len(y)), order[j::k]), order[j::k]) for j in range(k)]


def _skips_small_classes(trial: Trial) -> bool:
    y, k, _ = trial.args
    sizes = np.sum(y[:, None] == y, axis=1)
    return sizes.min() < k and np.array_equal(np.sort(_held_out(trial)), np.flatnonzero(sizes >= k))


@STRATIFIED_KFOLD.mistake(
    "small-class-skipped",
    "never validates on a class with fewer than k members. Give each of its rows to a different "
    "fold, and let the other folds go without.",
    recognise=_skips_small_classes,
)
def _(y: ndarray, k: int, rng: Generator) -> Any:
    return _cut_each_class(
        y, rng, lambda rows: np.array_split(rows[: len(rows) * (len(rows) >= k)], k)
    )
