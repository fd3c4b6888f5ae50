"""Small numbers for the course's questions."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from classroom.quizzes.printed_numbers import shown


def whole(rng: Generator, low: int, high: int, count: int | tuple[int, int]) -> ndarray:
    """Whole numbers from `low` to `high`, as floats."""
    return rng.integers(low, high + 1, count).astype(float)


def different(rng: Generator, low: int, high: int, count: int) -> ndarray:
    return (low + rng.permutation(high - low + 1)[:count]).astype(float)


def one_of(rng: Generator, *values: Any) -> Any:
    return values[rng.integers(len(values))]


def signed(rng: Generator, *sizes: float) -> float:
    return float(one_of(rng, -1, 1) * one_of(rng, *sizes))


def labels(rng: Generator, positives: int, negatives: int) -> ndarray:
    return rng.permutation(np.repeat([1.0, -1.0], [positives, negatives]))


def with_signs(y: ndarray) -> list[str]:
    return ["+1" if label > 0 else "−1" for label in y]


def times(factor: float, symbol: str) -> str:
    """Such as "3w", "w" or "−w"."""
    return (shown(factor).rstrip("1") if abs(factor) == 1 else shown(factor)) + symbol


def plus(factor: float, symbol: str = "") -> str:
    """A later term of a sum, such as "− 3w"."""
    size = times(abs(factor), symbol) if symbol else shown(abs(factor))
    return f"{'−' if factor < 0 else '+'} {size}"
