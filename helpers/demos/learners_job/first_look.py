"""A first pass through the five steps, for any table."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers import _arguments as check
from helpers.data.dependence import follow_their_neighbours
from helpers.features import Scaler
from helpers.losses import logistic_loss, squared_loss
from helpers.metrics import rmse, roc_auc
from helpers.penalties import L2
from helpers.problem import Problem
from helpers.solvers import solve
from helpers.validation import fold_losses, kfold, stratified_kfold

Array = NDArray[np.float64]
Predictor = Callable[[Array], Array]
FOLDS, LAMS = 5, (10, 0.1, 0.001)
MOST_FEATURES, MOST_WORK = 2000, 5 * 10**9  # A step of a fit takes time n·d·min(n, d).


def first_look(X: ArrayLike, y: ArrayLike, *, in_time_order: bool | None = None) -> pd.DataFrame:
    """Five-fold scores of a constant and of linear models with three strengths of L2 penalty.

    A y with two values gets logistic regression, scored by AUC. Any other gets ridge regression,
    scored by RMSE. Each row of the result holds a model's mean score and its worst and best fold.
    X has shape (n, d), with d at most 2,000 and n·d·min(n, d) at most 5·10⁹. Rows that are
    `in_time_order` are predicted only from earlier ones; it must be given if neighbouring rows
    have similar targets.
    """
    X, y = check.examples(X, y)
    if X.shape[1] > MOST_FEATURES:
        raise ValueError(
            f"There are {X.shape[1]:,} features, and the limit is {MOST_FEATURES:,}. "
            "Choose some with table_to_arrays(..., features=[...])."
        )
    if X.size * min(X.shape) > MOST_WORK:
        raise ValueError(
            f"{len(X):,} rows of {X.shape[1]:,} features are too many for a first look. Take "
            "fewer rows, or choose features with table_to_arrays(..., features=[...])."
        )
    rng = np.random.default_rng(0)
    classification = len(np.unique(y)) == 2 or bool(np.isin(y, [-1, 1]).all())
    if classification:
        y = y if np.isin(y, [-1, 1]).all() else np.where(y == y.max(), 1.0, -1.0)
        rare = min([1, -1], key=lambda label: np.sum(y == label))
        if (count := np.sum(y == rare)) < FOLDS:
            raise ValueError(
                f"Only {count} of the {len(y)} rows have y = {rare:+}. Each of the {FOLDS} folds "
                "needs a row of each class: collect more, or choose another target."
            )
        name, loss, folds = "logistic regression", logistic_loss, stratified_kfold(y, FOLDS, rng)
    else:
        if len(y) < FOLDS:
            raise ValueError(f"There are only {len(y)} rows, and {FOLDS} folds need one each.")
        name, loss, folds = "ridge regression", squared_loss, kfold(len(y), FOLDS, rng)
    if in_time_order is None and follow_their_neighbours(y):
        raise ValueError(
            "Neighbouring rows have similar targets, so they may not be independent. Shuffled "
            "folds would then flatter every model. Pass in_time_order=True if the rows follow "
            "each other in time or stand in groups, such as one person's, or "
            "in_time_order=False if the table is merely sorted."
        )
    if in_time_order:
        blocks = np.array_split(np.arange(len(y)), FOLDS + 1)
        folds = [(np.arange(block[0]), block) for block in blocks[1:] if len(block)]
        if classification and any(np.ptp(y[rows]) == 0 for fold in folds for rows in fold):
            raise ValueError("A sixth of the rows, taken in order, holds only one class.")

    def constant(_: Array, y: Array) -> Predictor:
        return lambda X_new: np.full(len(X_new), y.mean())

    def linear(X: Array, y: Array, lam: float) -> Predictor:
        scale = Scaler.fit(X)
        # Under an L2 penalty the weights lie in the span of the rows, which a wide X has few of.
        basis = np.linalg.qr(scale(X).T)[0] if X.shape[1] > len(X) else np.eye(X.shape[1])
        problem = Problem(scale(X) @ basis, y, loss, L2(lam), intercept=True)
        w = solve(problem).w
        return lambda X_new: problem.predict(w, scale(X_new) @ basis)

    models: dict[str, Callable[[Array, Array], Predictor]] = {"a constant": constant}
    models |= {f"{name}, λ = {lam:g}": partial(linear, lam=lam) for lam in LAMS}
    rows = {}
    for model, fit in models.items():
        scores = fold_losses(fit, roc_auc if classification else rmse, X, y, folds)
        worst, *_, best = sorted(scores, reverse=not classification)
        rows[model] = scores.mean(), worst, best
    columns = ["mean AUC" if classification else "mean RMSE", "worst fold", "best fold"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)
