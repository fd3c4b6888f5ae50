"""minibatches, which is judged by its properties: any fair shuffle is right."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers import solvers
from helpers.exercises import Case, Exercise, Lesson, Trial, Wrong, as_array, as_list

# From this many rows and batches on, a pattern can be told from luck. A fair shuffle breaks
# either limit below less than once in 10⁹ draws; a shift, a stride or a local shuffle always does.
MANY_ROWS, MANY_BATCHES = 120, 10
MOST_PAIRS_TOGETHER = 0.45
MOST_CORRELATION = 0.55


def _cases(rng: Generator) -> Iterator[Case]:
    yield Case("twelve rows", 12, 3, np.random.default_rng(1))
    yield Case("batches of one row", 14, 1, np.random.default_rng(2))
    yield Case("one batch of all the rows", 6, 6, np.random.default_rng(6))
    yield Case("many rows", 150, 10, np.random.default_rng(3))
    yield Case("a shorter last batch", 14, 4, np.random.default_rng(4), edge=True)
    yield Case("a shorter last batch", 3, 5, np.random.default_rng(5), edge=True)


def _sizes(n: int, batch_size: int) -> list[int]:
    return [min(batch_size, n - start) for start in range(0, n, batch_size)]


def _batches(result: Any) -> list[ndarray]:
    return [as_array(batch, (None,)) for batch in as_list(result)]


def _sizes_seen(trial: Trial) -> list[int]:
    return [len(batch) for batch in _batches(trial.result)]


def _rows_seen(trial: Trial) -> ndarray:
    return np.concatenate([[], *_batches(trial.result)])


def _has_each_row_once(rows: ndarray, n: int) -> bool:
    return np.array_equal(np.sort(rows), np.arange(n))


def _batch_of_each_row(result: Any, n: int, batch_size: int) -> ndarray:
    """Shape (n,). Raises `Wrong` unless the result is the rows, in any order, rightly cut."""
    batches, sizes = _batches(result), _sizes(n, batch_size)
    if len(batches) != len(sizes):
        raise Wrong(f"Expected {len(sizes)} batches, but got {len(batches)}.")
    for k, (batch, size) in enumerate(zip(batches, sizes, strict=True)):
        if len(batch) != size:
            raise Wrong(f"Batch {k} should have {size} rows, but has {len(batch)}.")
    rows = np.concatenate(batches)
    if not _has_each_row_once(rows, n):
        raise Wrong(f"Row {np.setdiff1d(np.arange(n), rows)[0]} is in no batch.")
    if any(np.asarray(batch).dtype.kind != "i" for batch in as_list(result)):
        raise Wrong("The indices are not integers, so they cannot select rows.")
    return np.argsort(rows) // batch_size


def _pattern(batch_of: ndarray) -> str | None:
    """Evidence that the order is not random. The order inside a batch never matters to SGD."""
    n, count = len(batch_of), batch_of.max() + 1
    if n >= 12 and count >= 4 and (np.diff(batch_of) >= 0).all():
        return "The batches take the rows in their original order."
    if n < MANY_ROWS or count < MANY_BATCHES:
        return None
    for gap in range(1, n // 3):
        if np.mean(batch_of[gap:] == batch_of[:-gap]) > MOST_PAIRS_TOGETHER:
            return f"Rows i and i + {gap} share a batch far more often than chance allows."
    if abs(np.corrcoef(batch_of, np.arange(n))[0, 1]) > MOST_CORRELATION:
        return "The place of a row in the order follows its index far too closely for chance."
    return None


def _judge(result: Any, n: int, batch_size: int, rng: Generator) -> None:
    if pattern := _pattern(_batch_of_each_row(result, n, batch_size)):
        raise Wrong(pattern)


MINIBATCHES = Exercise("minibatches", 2, solvers.minibatches, _cases, Lesson(4, "Batches"), _judge)


@MINIBATCHES.mistake(
    "not-shuffled",
    "cuts the rows up in their original order. Data is often sorted, and then no batch is typical "
    "of the whole. Shuffle first, and make sure that you cut the shuffled array.",
)
def _(n: int, batch_size: int, rng: Generator) -> list[ndarray]:
    return [np.arange(n)[i : i + batch_size] for i in range(0, n, batch_size)]


@MINIBATCHES.variant("not-shuffled")
def _(n: int, batch_size: int, rng: Generator) -> list[ndarray]:
    return [np.arange(n)[::-1][i : i + batch_size] for i in range(0, n, batch_size)]


@MINIBATCHES.mistake(
    "shuffled-after-cutting",
    "always puts the same neighbours together, so it shuffles only after cutting. Shuffle all "
    "the rows first.",
    recognise=lambda trial: (
        _has_each_row_once(_rows_seen(trial), trial.args[0])
        and sorted(_sizes_seen(trial)) == sorted(_sizes(*trial.args[:2]))
        and all(np.ptp(batch // trial.args[1]) == 0 for batch in _batches(trial.result))
        and not trial.case.edge
    ),
)
def _(n: int, batch_size: int, rng: Generator) -> list[ndarray]:
    return [np.arange(n)[i : i + batch_size] for i in rng.permutation(range(0, n, batch_size))]


@MINIBATCHES.mistake(
    "with-replacement",
    "uses some rows twice and others never, as if it drew with replacement or shuffled anew for "
    "each batch. One pass is one random order of all the rows.",
    recognise=lambda trial: (
        _sizes_seen(trial) == _sizes(*trial.args[:2])
        and set(rows := _rows_seen(trial)) <= set(range(trial.args[0]))
        and len(np.unique(rows)) < len(rows)
        # One batch returned again and again is another mistake.
        and (len(rows) <= trial.args[1] or trial.args[1] < len(np.unique(rows)))
    ),
)
def _(n: int, batch_size: int, rng: Generator) -> list[ndarray]:
    order = rng.integers(n, size=n)
    return [order[i : i + batch_size] for i in range(0, n, batch_size)]


@MINIBATCHES.mistake(
    "size-for-count",
    "makes `batch_size` batches. That argument is the number of rows in each, whereas "
    "`np.array_split` takes the number of pieces.",
    recognise=lambda trial: (
        len(_sizes_seen(trial)) == trial.args[1] != len(_sizes(*trial.args[:2]))
        and not trial.case.edge
        and _has_each_row_once(_rows_seen(trial), trial.args[0])
    ),
)
def _(n: int, batch_size: int, rng: Generator) -> list[ndarray]:
    return np.array_split(rng.permutation(n), batch_size)


@MINIBATCHES.mistake(
    "empty-batch",
    "adds an empty batch when `batch_size` divides n. The mean over no rows is `nan`.",
    recognise=lambda trial: [*_sizes(*trial.args[:2]), 0] == _sizes_seen(trial),
)
def _(n: int, batch_size: int, rng: Generator) -> list[ndarray]:
    order = rng.permutation(n)
    return [order[k * batch_size : (k + 1) * batch_size] for k in range(n // batch_size + 1)]


@MINIBATCHES.mistake(
    "short-batch-dropped",
    "drops the rows that do not fill a whole batch. They form a last, shorter one.",
    recognise=lambda trial: trial.case.edge and _sizes_seen(trial) == _sizes(*trial.args[:2])[:-1],
)
def _(n: int, batch_size: int, rng: Generator) -> list[ndarray]:
    order = rng.permutation(n)
    return [order[k * batch_size : (k + 1) * batch_size] for k in range(n // batch_size)]


@MINIBATCHES.mistake(
    "batches-evened-out",
    "evens out the sizes of the batches, as `np.array_split` does when it is given a count. "
    "Every batch but the last has exactly `batch_size` rows.",
    recognise=lambda trial: (
        trial.case.edge
        and _has_each_row_once(_rows_seen(trial), trial.args[0])
        and np.ptp(_sizes_seen(trial)) <= 1
        and _sizes_seen(trial) != _sizes(*trial.args[:2])
    ),
)
def _(n: int, batch_size: int, rng: Generator) -> list[ndarray]:
    return np.array_split(rng.permutation(n), int(np.ceil(n / batch_size)))
