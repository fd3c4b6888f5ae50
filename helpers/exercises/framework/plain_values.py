"""Results as plain data, so that only values are judged and never an object's own `==`."""

import numbers
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

MAX_NUMBERS = 2_000_000
MAX_DEPTH = 6
# Python objects cost far more time and memory than an array's entries.
OBJECT_COST = 5


class TooLarge(Exception):
    """The result is far larger than any right answer."""


@dataclass(frozen=True)
class Opaque:
    """Stands for a result that is not made of numbers."""

    type_name: str


def to_plain(result: Any, wrap_function: Callable[[Any], Any]) -> Any:
    """Copy `result` into None, numbers, arrays, lists, tuples, `Opaque` and wrapped functions."""
    room = MAX_NUMBERS

    def spend(amount: int) -> None:
        nonlocal room
        room -= amount
        if room < 0:
            raise TooLarge

    def convert(value: Any, depth: int) -> Any:
        spend(OBJECT_COST)
        if value is None:
            return None
        if isinstance(value, bool | np.bool_):
            return bool(value)
        if isinstance(value, numbers.Integral) and abs(int(value)) < 2**63:
            return int(value)
        if isinstance(value, numbers.Real | Decimal):
            return float(value)
        if depth > MAX_DEPTH or isinstance(value, str | bytes | Mapping | type):
            return Opaque(type(value).__name__)
        if hasattr(value, "__array__") or isinstance(value, complex):
            return convert_array(np.asarray(value), depth)
        if isinstance(value, Iterable):
            items = [convert(item, depth + 1) for item in value]
            return tuple(items) if isinstance(value, tuple) else items
        return wrap_function(value) if callable(value) else Opaque(type(value).__name__)

    def convert_array(array: np.ndarray, depth: int) -> Any:
        spend(array.size)
        if array.dtype.kind == "O":
            return convert(array.tolist(), depth + 1)
        array = np.real_if_close(array, tol=1e4)  # An eigendecomposition may leave 0j behind.
        dtype = {"b": bool, "i": np.int64, "u": np.int64, "f": np.float64}.get(array.dtype.kind)
        if dtype is None:
            return Opaque(f"array of {array.dtype.name}")
        return array.astype(dtype) if array.ndim else array.astype(dtype).item()

    return convert(result, 0)


def numbers_in(value: Any) -> np.ndarray:
    """Every number of a plain value, in one flat array."""
    if isinstance(value, list | tuple):
        return np.concatenate([np.empty(0), *(numbers_in(item) for item in value)])
    if isinstance(value, np.ndarray | numbers.Real):
        return np.asarray(value, dtype=float).ravel()
    return np.empty(0)


def same_values(a: Any, b: Any, rtol: float = 0.0, atol: float = 0.0) -> bool:
    """Whether two values have the same shape and entries, whatever their containers."""
    if a is b:
        return True
    try:
        x, y = np.asarray(a), np.asarray(b)
    except ValueError:  # Rows of different lengths.
        if not all(isinstance(v, list | tuple) for v in (a, b)) or len(a) != len(b):
            return False
        return all(same_values(p, q, rtol, atol) for p, q in zip(a, b, strict=True))
    if x.shape != y.shape or x.dtype.kind not in "biuf" or y.dtype.kind not in "biuf":
        return False
    if (x == y).all():
        return True
    return bool(np.isclose(x.astype(float), y.astype(float), rtol, atol, equal_nan=True).all())
