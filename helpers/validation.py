"""Estimating the error on new data by holding some of the old data out.

A split is a pair (train, validation) of sorted index arrays that hold each of 0 … n-1 once.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array, Indices
from helpers._rounding import ROUNDING
from helpers.features import Scaler, polynomial_features
from helpers.metrics import mse, rmse
from helpers.solvers import least_squares

__all__ = [
    "Split",
    "cross_validate",
    "fold_losses",
    "holdout_split",
    "kfold",
    "leave_one_out",
    "select_degree",
    "stratified_kfold",
]

Split = tuple[Indices, Indices]
Fit = Callable[[Any, Any], Callable[[Any], Any]]  # predict = fit(X_train, y_train)
Metric = Callable[[Any, Any], float]  # loss(y_val, predict(X_val))

MOST_INDICES = 100_000_000  # K splits of n rows hold K·n indices.


def holdout_split(n: int, n_validation: int, rng: np.random.Generator) -> Split:
    """One random split with n_validation rows held out."""
    n = check.count(n, "n", 2)
    n_validation = check.count(n_validation, "n_validation", 1, n - 1)
    order = check.generator(rng).permutation(n)
    return np.sort(order[n_validation:]), np.sort(order[:n_validation])


def kfold(n: int, k: int, rng: np.random.Generator) -> list[Split]:
    """k random splits that validate on each row once. Fold sizes differ by at most 1."""
    return _deal(check.generator(rng).permutation(check.count(n, "n", 2)), k)


def stratified_kfold(y: ArrayLike, k: int, rng: np.random.Generator) -> list[Split]:
    """Like `kfold`, and each class's count also differs by at most 1 between the folds."""
    y = check.vector(y, "y")
    shuffled = check.generator(rng).permutation(len(y))
    return _deal(shuffled[np.argsort(y[shuffled], kind="stable")], k)


def leave_one_out(n: int) -> list[Split]:
    """n splits; split i validates on row i alone."""
    return _deal(np.arange(check.count(n, "n", 2)), n)


def fold_losses(
    fit: Fit, loss: Metric, X: ArrayLike, y: ArrayLike, folds: Iterable[Split]
) -> Array:
    """For each split, loss(y_val, predict(X_val)), where predict = fit(X_train, y_train).

    Whatever is learnt from data, scaling included, belongs inside `fit`, or it leaks.
    """
    X, y = np.asarray(check.unmasked(X, "X")), np.asarray(check.unmasked(y, "y"))
    check.same_length(X=X, y=y)
    losses = []
    for split in folds:
        train, validation = check.row_indices(split, "folds, a list of splits,", len(y))
        predict = fit(X[train], y[train])
        losses.append(loss(y[validation], predict(X[validation])))
    if not losses:
        raise ValueError("folds holds no split")
    return np.array(losses, dtype=float)


def cross_validate(
    fit: Fit, loss: Metric, X: ArrayLike, y: ArrayLike, folds: Iterable[Split]
) -> float:
    """The plain mean of `fold_losses`."""
    return float(fold_losses(fit, loss, X, y, folds).mean())


def select_degree(
    x: ArrayLike, y: ArrayLike, degrees: Iterable[int], folds: Iterable[Split]
) -> tuple[int, Array]:
    """(degree, w): cross-validation picks the degree, and w is then fitted to every row.

    The degree does not depend on the units or the origin of x and y, and a tie goes to the lowest.
    w goes with `polynomial_features(x, degree)`. Far from 0, as years are, high powers of x cancel
    beyond the precision of a float. No w can then hold the curve, and the error says what to do.
    """
    x, y = check.examples(check.columns(x, "x"), y)
    degrees, folds = list(degrees), list(folds)
    if not degrees:
        raise ValueError("degrees is empty")

    def fit(X: Array, y: Array) -> Callable[[Array], Array]:
        w = least_squares(X, y)
        return lambda X_new: X_new @ w

    # The powers of z make the same curves as those of x, and are far easier to tell apart.
    z, centred = Scaler.fit(x)(x), y - y.mean()
    errors = np.sqrt(
        [cross_validate(fit, mse, polynomial_features(z, p), centred, folds) for p in degrees]
    )
    negligible = 1e-7 * y.std() + ROUNDING * np.abs(y).max()
    best = int(np.array(degrees)[errors <= errors.min() + negligible].min())

    X, Z = polynomial_features(x, best), polynomial_features(z, best)
    w, curve = least_squares(X, y), fit(Z, centred)(Z) + y.mean()
    if rmse(curve, X @ w) > 0.1 * rmse(curve, y) + 1e-4 * y.std() + negligible:
        raise ValueError(
            f"the best degree is {best}, but x is so far from 0 that rounding would spoil the "
            "weights of its powers; pass Scaler.fit(x)(x) in place of x, and scale new x alike"
        )
    return best, w


def _deal(order: Indices, k: int) -> list[Split]:
    """Deal the rows out like cards, in the given order, into k validation folds."""
    n = len(order)
    k = check.count(k, "k", 2, n)
    if k * n > MOST_INDICES:
        raise ValueError(f"{k:,} splits of {n:,} rows would not fit in memory; use fewer folds")
    fold = np.empty(n, dtype=int)
    fold[order] = np.arange(n) % k
    return [(np.flatnonzero(fold != j), np.flatnonzero(fold == j)) for j in range(k)]
