"""Argument checks shared by the numerical core. Each error names the argument and the cause."""

from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]


def unmasked(value: ArrayLike, name: str) -> ArrayLike:
    """`value`, which must hide no entry. NumPy would drop the mask, and use what lies under it."""
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        raise ValueError(f"{name} has masked entries; drop those rows, or fill them in")
    return value


def numbers(value: ArrayLike, name: str) -> Array:
    """`value` as a non-empty array of finite floats, of any shape."""
    unmasked(value, name)
    try:
        array = np.asarray(value)
        if array.dtype.kind in "cmM":  # NumPy would convert these, and lose their meaning.
            raise TypeError(f"it has type {array.dtype}")
        array = array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of real numbers: {error}") from None
    if array.size == 0:
        raise ValueError(f"{name} is empty: it has shape {array.shape}")
    if not np.isfinite(array).all():
        first = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0]
        kind = "NaN" if np.isnan(np.atleast_1d(array)[tuple(first)]) else "an infinite value"
        raise ValueError(f"{name} contains {kind}, first at index {first.tolist()}")
    return array


def vector(value: ArrayLike, name: str) -> Array:
    """`value` with shape (n,). A column is refused, because it would broadcast to (n, n)."""
    array = numbers(value, name)
    if array.ndim != 1:
        raise ValueError(f"{name} must have shape (n,), but has shape {array.shape}")
    return array


def matrix(value: ArrayLike, name: str) -> Array:
    """`value` with shape (n, d)."""
    array = numbers(value, name)
    if array.ndim != 2:
        hint = f"; for a single feature, pass {name}[:, None]" if array.ndim == 1 else ""
        raise ValueError(f"{name} must have shape (n, d), but has shape {array.shape}{hint}")
    return array


def columns(value: ArrayLike, name: str) -> Array:
    """`value` with shape (n, d), where shape (n,) is read as a single feature."""
    array = numbers(value, name)
    return array[:, None] if array.ndim == 1 else matrix(array, name)


def column_names(table: Any) -> tuple[Any, ...] | None:
    """The names of a DataFrame's columns. An array has none."""
    return tuple(table.columns) if hasattr(table, "columns") else None


def in_training_order(table: Any, training: tuple[Any, ...] | None) -> ArrayLike:
    """`table` with its columns in the training order, if both sets of columns have names."""
    names = column_names(table)
    if names is None or training is None or names == training:
        return table
    if len(names) == len(training) == len(set(names)) and set(names) == set(training):
        return table[list(training)]
    if tuple(range(len(names))) in (names, training):  # pandas numbers the columns of an array.
        return table
    raise ValueError(f"X has the columns {list(names)}, but the training rows had {list(training)}")


def same_length(**arrays: NDArray[Any]) -> None:
    """Require one row for each example in every array."""
    if len({len(array) for array in arrays.values()}) > 1:
        lengths = " and ".join(f"{name} has {len(array)}" for name, array in arrays.items())
        raise ValueError(f"the numbers of examples differ: {lengths}")


def examples(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """A data set: X with shape (n, d) and y with shape (n,)."""
    X, y = matrix(X, "X"), vector(y, "y")
    same_length(X=X, y=y)
    return X, y


def labels(value: ArrayLike, name: str) -> Array:
    """`value` as a vector of -1 and +1."""
    array = vector(value, name)
    wrong = np.abs(array) != 1
    if wrong.any():
        hint = f"; convert 0/1 labels with 2 * {name} - 1" if np.isin(array, (0, 1)).all() else ""
        raise ValueError(f"{name} must hold labels -1 and +1, but holds {array[wrong][0]:g}{hint}")
    return array


def both_classes(y: Array, weights: Array) -> None:
    """Require an example of each class among those that count."""
    counted = y[weights > 0]
    if counted.min() == counted.max():
        among = "" if len(counted) == len(y) else " among the examples with non-zero weight"
        raise ValueError(f"y holds only one class ({counted[0]:+g}){among}; both are needed")


def sample_weights(value: ArrayLike | None, y: Array) -> Array:
    """One non-negative weight for each entry of y; ones when none are given."""
    if value is None:
        return np.ones(len(y))
    weights = vector(value, "weights")
    same_length(y=y, weights=weights)
    if weights.min() < 0 or weights.max() == 0:
        raise ValueError("weights must be non-negative and not all zero")
    return weights


def count(value: int, name: str, least: int = 0, most: float = np.inf) -> int:
    """`value` as a whole number from `least` to `most`."""
    if not isinstance(value, Integral) or not least <= value <= most:
        limits = f"of at least {least}" if most == np.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number {limits}, but is {value!r}")
    return int(value)


def non_negative(value: float, name: str) -> float:
    """`value` as a finite number, 0 or more."""
    if not isinstance(value, Real) or not 0 <= value < np.inf:
        raise ValueError(f"{name} must be a finite number of at least 0, but is {value!r}")
    return float(value)


def positive(value: float, name: str) -> float:
    """`value` as a finite number above 0."""
    if not isinstance(value, Real) or not 0 < value < np.inf:
        raise ValueError(f"{name} must be a finite number above 0, but is {value!r}")
    return float(value)


def coefficients(value: ArrayLike, name: str, d: int) -> Array:
    """`value` as a vector of d weights."""
    w = vector(value, name)
    if len(w) != d:
        raise ValueError(f"{name} must have {d} entries, one for each weight, but has {len(w)}")
    return w


def probability(value: ArrayLike, name: str) -> Array:
    """`value` as numbers from 0 to 1, of any shape."""
    array = numbers(value, name)
    if array.min() < 0 or array.max() > 1:
        raise ValueError(f"{name} must lie between 0 and 1, but is {value!r}")
    return array


def row_indices(values: Iterable[ArrayLike], name: str, n: int) -> list[Indices]:
    """`values` as a list of non-empty arrays of indices into n rows."""
    arrays = [np.asarray(unmasked(value, name)) for value in values]
    if any(rows.ndim != 1 or rows.size == 0 or rows.dtype.kind not in "iu" for rows in arrays):
        raise ValueError(f"{name} must be made of non-empty arrays of whole-number row indices")
    if arrays and not ((rows := np.concatenate(arrays)).min() >= 0 and rows.max() < n):
        raise ValueError(f"the row indices in {name} must lie between 0 and {n - 1}")
    return arrays


def generator(rng: np.random.Generator) -> np.random.Generator:
    """`rng`, which must be a generator and not a seed."""
    if not isinstance(rng, np.random.Generator):
        raise TypeError(f"rng must be a generator, like np.random.default_rng(0), but is {rng!r}")
    return rng
