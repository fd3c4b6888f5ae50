"""What makes a split valid, and what makes it random. Any fair use of the generator is right."""

from typing import Any

import numpy as np
from numpy import ndarray

from helpers.exercises import Trial, Wrong, as_array, as_list, as_parts
from helpers.exercises.framework.plain_values import numbers_in

# A pattern counts once chance would produce it about once in e²⁵ ≈ 10¹¹ shuffles. Small cases
# can never reach this, and an unshuffled split of 60 rows always does.
CONVINCING = 25.0
LONGEST_STRIDE = 12  # Above the number of folds in the cases that are large enough to judge.

MASKS = (
    "returns masks of `True` and `False`. A split lists the indices of the rows; "
    "`np.flatnonzero` finds them."
)
FLOATS = (
    "returns floats, which NumPy refuses as indices. Look for an array made by `np.zeros`, or "
    "one joined to an empty list: both hold floats unless you give a `dtype`."
)
SWAPPED = "puts the validation rows first. A split is the pair `(train, validation)`."
OVERLAP = (
    "keeps validation rows among the training rows. A model that has seen them can score well "
    "by memorising."
)


class Patterned(Wrong):
    """The splits are valid, but they follow the order of the rows."""


def parts_of(split: Any) -> tuple[ndarray, ndarray]:
    train, validation = as_parts(split, 2)
    return as_array(train, (None,)), as_array(validation, (None,))


def has_each_row_once(rows: ndarray, n: int) -> bool:
    return np.array_equal(np.sort(rows), np.arange(n))


def kinds_in(split: Any) -> set[str]:
    """The NumPy kinds of the two parts. An empty list has no kind worth the name."""
    parts_of(split)
    return {np.asarray(part).dtype.kind for part in as_list(split) if len(part)}


def validation_rows(split: Any, n: int, name: str = "the split") -> ndarray:
    """The validation part. Raises `Wrong` unless the two parts share out the n rows."""
    train, validation = parts_of(split)
    if kinds_in(split) - {"i"}:
        raise Wrong(f"The parts of {name} are not arrays of integer indices.")
    rows = np.concatenate([train, validation])
    if (outside := rows[(rows < 0) | (rows >= n)]).size:
        raise Wrong(f"There is an index {outside[0]:.0f} in {name}, but the rows are 0 to {n - 1}.")
    counts = np.bincount(rows.astype(int), minlength=n)
    if (counts != 1).any():
        row = np.argmax(counts != 1)
        raise Wrong(f"Row {row} should occur once in {name}, but occurs {counts[row]} times.")
    return validation.astype(int)


def require_shuffled(part_of: ndarray, rows: str = "rows") -> None:
    """Raise `Patterned` if rows a fixed distance apart share a part far too often.

    By Chernoff's bound, m pairs that each agree with probability p reach a share q > p with
    probability at most exp(-m·KL(q, p)).
    """
    p = np.sum((np.bincount(part_of) / len(part_of)) ** 2)
    for stride in range(1, min(LONGEST_STRIDE, len(part_of) // 4) + 1):
        pairs = len(part_of) - stride
        q = np.count_nonzero(part_of[stride:] == part_of[:-stride]) / pairs
        if q <= p:
            continue
        divergence = q * np.log(q / p) + ((1 - q) * np.log((1 - q) / (1 - p)) if q < 1 else 0)
        if pairs * divergence > CONVINCING:
            which = f"Neighbouring {rows}" if stride == 1 else f"The {rows} {stride} places apart"
            raise Patterned(
                f"{which} share a part {q:.0%} of the time. A shuffle would give about {p:.0%}."
            )


def is_patterned(trial: Trial) -> bool:
    return isinstance(trial.wrong, Patterned)


def is_masks(split: Any) -> bool:
    return kinds_in(split) == {"b"}


def is_right_but_for_floats(split: Any, n: int) -> bool:
    return "f" in kinds_in(split) and has_each_row_once(numbers_in(split), n)


def overlaps(split: Any) -> bool:
    return bool(np.isin(*parts_of(split)).any())
