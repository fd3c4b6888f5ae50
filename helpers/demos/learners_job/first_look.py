"""A first pass through the five steps, for any table."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers import _arguments as check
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
MOST_FEATURES = 2000  # A Newton step takes time d³ and memory d².


def first_look(X: ArrayLike, y: ArrayLike) -> pd.DataFrame:
    """Five-fold scores of a constant and of linear models with three strengths of L2 penalty.

    Labels ±1 get logistic regression, scored by AUC. Any other y gets ridge regression, scored
    by RMSE. Each row of the result holds a model's mean score and its worst and best fold.
    X has shape (n, d), with d at most 2,000.
    """
    X, y = check.examples(X, y)
    if X.shape[1] > MOST_FEATURES:
        raise ValueError(
            f"There are {X.shape[1]:,} features, and the limit is {MOST_FEATURES:,}. "
            "Choose some with table_to_arrays(..., features=[...])."
        )
    rng = np.random.default_rng(0)
    classification = bool(np.isin(y, [-1, 1]).all())
    if classification:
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

    def constant(_: Array, y: Array) -> Predictor:
        return lambda X_new: np.full(len(X_new), y.mean())

    def linear(X: Array, y: Array, lam: float) -> Predictor:
        scale = Scaler.fit(X)
        problem = Problem(scale(X), y, loss, L2(lam), intercept=True)
        w = solve(problem).w
        return lambda X_new: problem.predict(w, scale(X_new))

    models: dict[str, Callable[[Array, Array], Predictor]] = {"a constant": constant}
    models |= {f"{name}, λ = {lam:g}": partial(linear, lam=lam) for lam in LAMS}
    rows = {}
    for model, fit in models.items():
        scores = fold_losses(fit, roc_auc if classification else rmse, X, y, folds)
        worst, *_, best = sorted(scores, reverse=not classification)
        rows[model] = scores.mean(), worst, best
    columns = ["mean AUC" if classification else "mean RMSE", "worst fold", "best fold"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)
