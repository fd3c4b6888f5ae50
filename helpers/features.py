"""Feature maps. A model that is linear in the new features can be curved in the old ones."""

from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from math import comb
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array
from helpers._rounding import ROUNDING, is_constant

__all__ = ["Scaler", "add_intercept", "polynomial_features", "standardize"]

MOST_MONOMIALS = 10_000


def add_intercept(X: ArrayLike) -> Array:
    """[1, X], with shape (n, d + 1). X has shape (n, d), or (n,) for a single feature."""
    X = check.columns(X, "X")
    return np.column_stack([np.ones(len(X)), X])


def polynomial_features(X: ArrayLike, degree: int) -> Array:
    """Every monomial of the features up to the given total degree, lowest degree first.

    x with shape (n,) gives 1, x, x², … Two columns a and b give 1, a, b, a², ab, b², …
    In general there are C(d + degree, degree) columns.
    """
    X, degree = check.columns(X, "X"), check.count(degree, "degree")
    n, d = X.shape
    if comb(d + degree, degree) > MOST_MONOMIALS:
        raise ValueError(
            f"degree {degree} on {d} features makes more than {MOST_MONOMIALS:,} columns; "
            "lower the degree or drop features"
        )
    # A monomial is named by its factors: (0, 0, 1) is a·a·b, which is (0, 0) times column 1.
    monomials: dict[tuple[int, ...], Array] = {(): np.ones(n)}
    for power in range(1, degree + 1):
        for factors in combinations_with_replacement(range(d), power):
            monomials[factors] = monomials[factors[:-1]] * X[:, factors[-1]]
    return np.column_stack(list(monomials.values()))


@dataclass(frozen=True, eq=False)
class Scaler:
    """The map x ↦ (x - mean) / scale. Learn it with `Scaler.fit(X_train)`, then call it.

    If both the training rows and the new ones are DataFrames, columns are matched by name.
    """

    mean: Array
    scale: Array
    columns: tuple[Any, ...] | None = field(default=None, repr=False)
    noise: Array | float = field(default=0.0, repr=False)
    """How far rounding may move a constant column. So small a difference becomes exactly 0."""

    @classmethod
    def fit(cls, X: ArrayLike) -> Self:
        """Each column's mean and standard deviation (divisor n).

        A column that is constant, even if only up to rounding, is centred and keeps the scale 1.
        """
        names, X = check.column_names(X), check.numbers(X, "X")
        constant = is_constant(X)
        mean, scale = np.where(constant, X[0], X.mean(axis=0)), np.where(constant, 1, X.std(axis=0))
        return cls(mean, scale, names, constant * ROUNDING * np.abs(X).max(axis=0))

    def __call__(self, X: ArrayLike) -> Array:
        X = check.numbers(check.in_training_order(X, self.columns), "X")
        if X.shape[1:] != self.mean.shape:
            raise ValueError(
                f"X has shape {X.shape}, but the training rows had shape {self.mean.shape}"
            )
        centred = X - self.mean
        if np.any(self.noise):
            centred[np.abs(centred) <= self.noise] = 0
        return centred / self.scale


def standardize(X_train: ArrayLike, X_val: ArrayLike) -> tuple[Array, Array]:
    """Both sets scaled by the training mean and deviation, so nothing leaks from validation."""
    scaler = Scaler.fit(X_train)
    return scaler(X_train), scaler(X_val)
