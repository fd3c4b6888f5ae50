"""A first pass through the five steps, for any table."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array
from helpers.data.dependence import follow_their_neighbours
from helpers.features import standardize
from helpers.losses import Loss, logistic_loss, squared_loss
from helpers.metrics import rmse, roc_auc
from helpers.penalties import L2
from helpers.problem import Problem
from helpers.solvers import solve
from helpers.validation import Split, kfold, stratified_kfold

FOLDS, LAMS = 5, (10, 0.1, 0.001)
# Each limit bounds one cost: the losses and the ranking (n), the copies of X (n·d), and the
# linear algebra of a step (n·d·min(n, d)). `python -m benchmarks.first_look` measures them.
MOST_ROWS, MOST_ENTRIES, MOST_WORK = 10**6, 10**7, 10**9


def first_look(X: ArrayLike, y: ArrayLike, *, in_time_order: bool | None = None) -> pd.DataFrame:
    """Five-fold scores of a constant and of linear models with three strengths of L2 penalty.

    A y with two values gets logistic regression, scored by AUC. Any other gets ridge regression,
    scored by RMSE. Each row of the result holds a model's mean score and its worst and best fold.
    X has shape (n, d), with n at most 10⁶, n·d at most 10⁷ and n·d·min(n, d) at most 10⁹. Rows
    that are `in_time_order` are predicted only from earlier ones; it must be given if neighbouring
    rows have similar targets.
    """
    X, y = check.examples(X, y)
    _refuse_too_large(*X.shape)
    classification = len(np.unique(y)) == 2 or bool(np.isin(y, [-1, 1]).all())
    if classification and not np.isin(y, [-1, 1]).all():
        y = np.where(y == y.max(), 1.0, -1.0)
    name, loss = "logistic regression", logistic_loss
    if not classification:
        name, loss = "ridge regression", squared_loss

    score = roc_auc if classification else rmse
    by_fold = [
        [score(y[held], scores) for scores in _predictions(X[train], y[train], X[held], loss)]
        for train, held in _folds(y, classification, in_time_order)
    ]
    ranked = np.sort(by_fold, axis=0)[:: 1 if classification else -1]
    mean = "mean AUC" if classification else "mean RMSE"
    return pd.DataFrame(
        {mean: ranked.mean(axis=0), "worst fold": ranked[0], "best fold": ranked[-1]},
        index=["a constant", *(f"{name}, λ = {lam:g}" for lam in LAMS)],
    )


def most_rows(d: int) -> int:
    """The largest n that all three limits allow beside d features."""
    by_work = MOST_WORK // d**2 if d**3 <= MOST_WORK else int((MOST_WORK // d) ** 0.5)
    return min(MOST_ROWS, MOST_ENTRIES // d, by_work)


def _refuse_too_large(n: int, d: int) -> None:
    if n > most_rows(d):
        raise ValueError(
            f"X has {n:,} rows and {d:,} features. With that many features, a first look takes "
            f"at most {most_rows(d):,} rows. Take fewer rows, or choose features with "
            "table_to_arrays(..., features=[...])."
        )


def _folds(y: Array, classification: bool, in_time_order: bool | None) -> list[Split]:
    if classification:
        rare = min([1, -1], key=lambda label: np.sum(y == label))
        if (count := np.sum(y == rare)) < FOLDS:
            raise ValueError(
                f"Only {count} of the {len(y)} rows have y = {rare:+}. Each of the {FOLDS} folds "
                "needs a row of each class: collect more, or choose another target."
            )
    elif len(y) < FOLDS:
        raise ValueError(f"There are only {len(y)} rows, and {FOLDS} folds need one each.")
    if in_time_order is None and follow_their_neighbours(y):
        raise ValueError(
            "Neighbouring rows have similar targets, so they may not be independent. Shuffled "
            "folds could then make a model look better than it is. Pass in_time_order=True if "
            "the rows follow each other in time or stand in groups, such as one person's, or "
            "in_time_order=False if the table is merely sorted."
        )
    if not in_time_order:
        rng = np.random.default_rng(0)
        return stratified_kfold(y, FOLDS, rng) if classification else kfold(len(y), FOLDS, rng)
    blocks = np.array_split(np.arange(len(y)), FOLDS + 1)
    folds = [(np.arange(block[0]), block) for block in blocks[1:] if len(block)]
    if classification and any(np.ptp(y[rows]) == 0 for fold in folds for rows in fold):
        raise ValueError("A sixth of the rows, taken in order, holds only one class.")
    return folds


def _predictions(X: Array, y: Array, X_new: Array, loss: Loss) -> Iterator[Array]:
    """What the constant predicts for X_new, and then each linear model."""
    yield np.full(len(X_new), y.mean())
    X, X_new = standardize(X, X_new)
    if X.shape[1] > len(X):
        # Under an L2 penalty the weights lie in the span of the rows, which a wide X has few of.
        basis = np.linalg.qr(X.T)[0]
        X, X_new = X @ basis, X_new @ basis
    w = None
    for lam in LAMS:  # Each fit starts from the one before.
        w = solve(Problem(X, y, loss, L2(lam), intercept=True), w).w
        yield w[0] + X_new @ w[1:]
