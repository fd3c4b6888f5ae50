"""Overfitting and validation."""

import numpy as np
from numpy.random import Generator

from classroom.quizzes.declaration import Ask, calculation, wrong_line
from classroom.quizzes.printed_numbers import fraction, rounded, shown, table
from classroom.quizzes.questions.small_numbers import (
    different,
    one_of,
    signed,
    whole,
)


@calculation(
    "polynomial_features",
    ["degree-off-by-one", "constant-missing", "highest-first", "multiples-for-powers"],
    choices=3,
)
def predicting_with_powers(rng: Generator) -> Ask:
    """The features are 1, x, x² and x³, in that order. Multiply each by its weight, and add."""
    w, x = np.array([signed(rng, 1, 2, 3, 4, 5) for _ in range(4)]), signed(rng, 2, 2, 3)
    return Ask(
        f"A model is linear in the features `polynomial_features(x, 3)`, and has the weights "
        f"{shown(w)}. What does it predict at x = {shown(x)}?",
        np.array([x]),
        3,
        part=lambda X: X[0] @ w[: X.shape[1]],
    )


@calculation(
    "kfold", ["parts-swapped", "parts-overlap", "leftovers-dropped", "leftovers-piled"], choices=3
)
def size_of_a_training_set(rng: Generator) -> Ask | None:
    """Share out the leftover rows one to a fold. The model with the largest validation fold is
    fitted on all the other rows."""
    n, k = int(rng.integers(14, 130)), int(rng.integers(3, 11))
    if n % k < 2 or n < 2 * k:
        return None
    return Ask(
        f"A model is cross-validated on {n} rows, with {k} folds that are as equal as they can "
        "be. How many rows are in the smallest of the training sets?",
        n,
        k,
        np.random.default_rng(0),
        part=lambda splits: min(len(train) for train, _ in splits),
    )


@calculation(
    "cross_validate",
    ["one-fold-only", "last-fold-only", "training-loss", "fitted-on-all-rows",
     "fitted-on-validation", "parts-swapped", "sum-for-mean", "best-fold"],
    style=fraction,
)  # fmt: skip
def three_folds(rng: Generator) -> Ask | None:
    """For each fold, predict the mean of the other four targets and average the two absolute
    errors. Then take the mean of the three folds' losses."""
    y, fold = 2 * whole(rng, 0, 7, 6), np.repeat([1, 2, 3], 2)
    if any(y[fold != k].sum() % 4 for k in (1, 2, 3)):
        return None
    return Ask(
        "A model always predicts the mean of its training targets. What is its mean absolute "
        "error, cross-validated with these three folds?" + table({"fold": fold, "target": y}),
        lambda X, y: lambda X_new: np.full(len(X_new), y.mean()),
        lambda y, y_pred: np.mean(np.abs(y - y_pred)),
        np.zeros((6, 1)),
        y,
        [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in (1, 2, 3)],
    )


@calculation(
    "standardize",
    ["validation-scaled-by-itself", "pooled-statistics", "divisor-n-minus-1",
     "variance-for-deviation", "not-centred", "validation-not-scaled"],
    style=rounded,
)  # fmt: skip
def scaling_without_a_leak(rng: Generator) -> Ask:
    """Take the mean and the standard deviation, with divisor n, from the training values alone.
    Subtract that mean, and divide by that deviation."""
    # Each has the mean 0 and a whole standard deviation.
    deviations = one_of(
        rng,
        [-3, -1, 0, 1, 3],
        [-3, -3, 3, 3],
        [-7, -1, 1, 7],
        [-4, 1, 1, 1, 1],
        [-5, -1, -1, 1, 1, 5],
    )
    mean = signed(rng, *range(1, 13))
    train, val = mean + rng.permutation(deviations), mean + different(rng, -8, 8, 2)
    return Ask(
        f"A feature has the values {shown(train)} in the training rows, and {shown(val)} in the "
        "validation rows. It is standardised before a model is fitted and validated. What does "
        f"the validation value {shown(val[0])} become, to two decimals? Variances have divisor n.",
        train[:, None],
        val[:, None],
        part=lambda scaled: scaled[1][0, 0],
    )


@wrong_line(
    "kde_log_likelihood",
    """
    def kde_log_likelihood(train, val, width):
        # z has a row for each validation point.
        z = (val[:, None] - train) / width
        heights = np.exp(-z**2 / 2)
        bumps_of_area_1 = heights / (width * np.sqrt(2 * np.pi))
        densities = np.mean(bumps_of_area_1, axis=1)
        return np.mean(np.log(densities))
    """,
    {
        "sets-swapped": ("(val[:, None] - train)", "(train[:, None] - val)"),
        "width-not-in-normaliser": ("(width * np.sqrt(2 * np.pi))", "np.sqrt(2 * np.pi)"),
        "bumps-summed": ("np.mean(bumps", "np.sum(bumps"),
        "divided-by-wrong-count": ("np.mean(bumps_of_area_1", "np.sum(bumps_of_area_1 / len(val)"),
        "log-of-mean": ("np.mean(np.log(densities))", "np.log(np.mean(densities))"),
        "sum-for-mean": ("np.mean(np.log(densities))", "np.sum(np.log(densities))"),
    },
)
def scoring_a_kernel_width(rng: Generator) -> Ask:
    train, val = np.sort(different(rng, 0, 9, 3)), np.sort(different(rng, 0, 9, 2))
    width = one_of(rng, 1.5, 2.0, 3.0)
    return Ask(
        "This function should put a Gaussian kernel on each training point, and return the mean "
        f"log density of the validation points. For `train` = {shown(train)}, "
        f"`val` = {shown(val)} and `width` = {shown(width)}, it gives",
        train,
        val,
        width,
    )
