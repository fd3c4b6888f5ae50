"""The words in which a judge says that a result is wrong."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers.exercises.framework.plain_values import Opaque

# Two stable algorithms, or two BLAS libraries, agree to about 1e-13 on the cases. The smallest
# real mistake, n - 1 for n on a few hundred rows, is above 1e-3. These lie well between.
RTOL = 1e-6
ATOL = 1e-9


@dataclass(frozen=True)
class Score:
    """What a judge has measured, with its sentence on it. The class report lists the values."""

    name: str
    value: float
    sentence: str

    def __str__(self) -> str:
        return self.sentence


class Wrong(Exception):
    """Raised by a judge, with a sentence on what was seen.

    `share` is the part of the points that the result still earns, for exercises marked in tiers.
    """

    def __init__(self, seen: str | Score, *, share: float | None = None) -> None:
        super().__init__(seen)
        self.seen, self.share = seen, share


class WrongShape(Wrong):
    """The result is not even of the form that was asked for."""


def as_array(result: Any, shape: tuple[int | None, ...]) -> NDArray[np.float64]:
    """`result` as floats of the given shape, in which `None` stands for any length."""
    array = _floats(result)
    fits = (
        array is not None
        and array.ndim == len(shape)
        and all(wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True))
    )
    if array is None or not fits:
        raise WrongShape(f"Expected {_shape_in_words(shape)}, but got {_in_words(result)}.")
    return array


def as_list(result: Any) -> list[Any]:
    """The items of a result that should be a list."""
    if isinstance(result, list | tuple) or (isinstance(result, np.ndarray) and result.ndim):
        return list(result)
    raise WrongShape(f"Expected several items, but got {_in_words(result)}.")


def as_parts(result: Any, count: int) -> list[Any]:
    """The parts of a result that should be a pair, or a tuple of another length."""
    parts = as_list(result)
    if len(parts) != count:
        raise WrongShape(f"Expected {count} results, but got {len(parts)}.")
    return parts


def require_close(result: Any, expected: Any, *, rtol: float = RTOL, atol: float = ATOL) -> None:
    """Raise `Wrong` unless `result` has the shape and values of a number, an array or a tuple."""
    if isinstance(expected, tuple):
        for part, expected_part in zip(as_parts(result, len(expected)), expected, strict=True):
            require_close(part, expected_part, rtol=rtol, atol=atol)
        return
    expected = np.asarray(expected, dtype=float)
    actual = as_array(result, expected.shape)
    if (actual == expected).all():  # As many right answers are, which this finds sooner.
        return
    differs = ~np.isclose(actual, expected, rtol=rtol, atol=atol, equal_nan=True)
    if not differs.any():
        return
    if expected.ndim == 0:
        raise Wrong(f"Expected {expected:.9g}, but got {actual:.9g}.")
    first = tuple(int(i) for i in np.argwhere(differs)[0])
    raise Wrong(f"Entry {list(first)} should be {expected[first]:.9g}, but is {actual[first]:.9g}.")


def _floats(result: Any) -> NDArray[np.float64] | None:
    try:
        array = np.asarray(result)
    except ValueError:  # Rows of different lengths.
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def _shape_in_words(shape: tuple[int | None, ...]) -> str:
    return f"an array of shape {shape}".replace("None", "any") if shape else "a single number"


def _in_words(result: Any) -> str:
    if isinstance(result, Opaque):
        return f"an object of type {result.type_name}"
    if (array := _floats(result)) is not None:
        return _shape_in_words(array.shape)
    if isinstance(result, list | tuple):
        return f"{len(result)} items that do not form an array of numbers"
    return "None" if result is None else "a function"
