"""holdout_split."""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator

from helpers import validation
from helpers.exercises import Case, Exercise, Lesson, Trial, Wrong
from helpers.exercises.ps5 import splits

# A fair answer misses one of the six ways to choose 2 rows of 4 once in 10¹¹ runs of this length.
DRAWS = 150


def _cases(rng: Generator) -> Iterator[Case]:
    yield Case("eight rows", 8, 3, np.random.default_rng(1))
    yield Case("one validation row", 5, 1, np.random.default_rng(2))
    yield Case("many rows", 70, 30, np.random.default_rng(3))


def _judge(result: Any, n: int, n_validation: int, rng: Generator) -> None:
    held_out = splits.validation_rows(result, n)
    if len(held_out) != n_validation:
        raise Wrong(f"The validation part should have size {n_validation}, not {len(held_out)}.")
    splits.require_shuffled(np.bincount(held_out, minlength=n))


def _judge_draws(call: Callable[..., Any]) -> None:
    unseen = set(combinations(range(4), 2))
    for seed in range(DRAWS):
        held_out = splits.validation_rows(call(4, 2, np.random.default_rng(seed)), 4)
        unseen.discard(tuple(sorted(held_out.tolist())))
        if not unseen:
            return
    raise Wrong(
        f"In {DRAWS} splits of 4 rows, it never held out the pair {min(unseen)}. Every choice of "
        "rows should be equally likely. Check the ends of your ranges: NumPy leaves out the top."
    )


HOLDOUT_SPLIT = Exercise(
    "holdout_split",
    2,
    validation.holdout_split,
    _cases,
    Lesson(8, "Holding data out"),
    _judge,
    judge_draws=_judge_draws,
)
mistake = HOLDOUT_SPLIT.mistake


def _repeats_within_a_part(trial: Trial) -> bool:
    return any(len(set(part)) < len(part) for part in splits.parts_of(trial.result))


def _has_another_size(trial: Trial) -> bool:
    return len(splits.validation_rows(trial.result, trial.args[0])) != trial.args[1]


@mistake(
    "not-shuffled",
    "holds out a block or a regular pattern of rows. Records are often sorted by time or by "
    "class, so every set of rows must be equally likely. Shuffle, and cut the shuffled array.",
    recognise=splits.is_patterned,
)
def _(n: int, n_validation: int, rng: Generator) -> Any:
    return np.arange(n - n_validation), np.arange(n - n_validation, n)


@mistake("masks-for-indices", splits.MASKS, recognise=lambda trial: splits.is_masks(trial.result))
def _(n: int, n_validation: int, rng: Generator) -> Any:
    held_out = rng.permutation(n) < n_validation
    return ~held_out, held_out


@mistake(
    "float-indices",
    splits.FLOATS,
    recognise=lambda trial: splits.is_right_but_for_floats(trial.result, trial.args[0]),
)
def _(n: int, n_validation: int, rng: Generator) -> Any:
    order = rng.permutation(np.linspace(0, n - 1, n)).round()
    return order[n_validation:], order[:n_validation]


@mistake(
    "parts-swapped",
    "gives `n_validation` rows to the first part. A split is the pair `(train, validation)`.",
    recognise=lambda trial: (
        len(splits.validation_rows(trial.result, trial.args[0])) == trial.args[0] - trial.args[1]
    ),
)
def _(n: int, n_validation: int, rng: Generator) -> Any:
    order = rng.permutation(n)
    return order[:n_validation], order[n_validation:]


@mistake(
    "with-replacement",
    "puts a row into the same part twice. `rng.integers` draws with replacement, and so does "
    "`rng.choice` unless you tell it otherwise.",
    recognise=_repeats_within_a_part,
)
def _(n: int, n_validation: int, rng: Generator) -> Any:
    held_out = rng.choice(n, n_validation)
    return np.setdiff1d(np.arange(n), held_out), held_out


@mistake(
    "parts-overlap",
    f"{splits.OVERLAP} Cut both parts from one shuffle.",
    recognise=lambda trial: splits.overlaps(trial.result),
)
def _(n: int, n_validation: int, rng: Generator) -> Any:
    return rng.permutation(n)[n_validation:], rng.permutation(n)[:n_validation]


@mistake(
    "wrong-size",
    "makes a valid split of another size. Exactly `n_validation` rows are held out, so neither "
    "a fixed share nor a coin toss for each row will do.",
    recognise=_has_another_size,
)
def _(n: int, n_validation: int, rng: Generator) -> Any:
    order = rng.permutation(n)
    return order[n // 5 :], order[: n // 5]
