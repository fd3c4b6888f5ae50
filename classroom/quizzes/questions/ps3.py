"""Linear classifiers."""

import numpy as np
from numpy.random import Generator

from classroom.quizzes.declaration import Ask, calculation, wrong_line
from classroom.quizzes.printed_numbers import shown, table
from classroom.quizzes.questions.small_numbers import (
    different,
    labels,
    one_of,
    signed,
    whole,
    with_signs,
)

_WEIGHTINGS = [
    "penalty-missing", "sum-for-mean", "penalty-halved", "penalty-divided-by-n",
    "penalty-subtracted", "c-for-lam",
]  # fmt: skip


@calculation(
    "margins",
    ["labels-left-out", "sign-for-score", "divided-by-norm", "summed-over-examples"],
    choices=3,
)
def smallest_margin(rng: Generator) -> Ask | None:
    """An example's margin is its label times its score ⟨w, x⟩. It is negative on the wrong side."""
    w = rng.permutation([signed(rng, 3), signed(rng, 4)]) * one_of(rng, 1, 0.1)
    X, y = whole(rng, -3, 3, (3, 2)), one_of(rng, 1, -1) * labels(rng, 2, 1)
    if np.isclose(X @ w, 0).any():
        return None
    return Ask(
        f"A linear classifier has the weights w = {shown(w)} and no intercept. What is the "
        "smallest of the margins of these three examples?"
        + table({"x": X, "label": with_signs(y)}),
        w,
        X,
        y,
        part=np.min,
    )


@calculation(
    "logistic_gradient",
    ["sum-for-mean", "loss-sign-flipped", "zero-one-labels", "exponent-sign", "chain-rule-label"],
)
def logistic_slope(rng: Generator) -> Ask:
    """Each example adds −y · x times the probability that the model gives to its wrong label.
    Take the mean of the two."""
    p, x = different(rng, 1, 9, 2) / 10, np.array([signed(rng, 1, 2, 3, 4, 5) for _ in range(2)])
    y = labels(rng, 1, 1)
    # The model's other features are summed up in a first one, the score itself.
    X = np.column_stack([np.log(p / (1 - p)), x])
    return Ask(
        "One of the features of a logistic regression is x. What is the derivative, with respect "
        "to the weight of x, of the mean logistic loss on these two examples?"
        + table({"x": x, "label": with_signs(y), "the model's probability of +1": p}),
        np.array([1.0, 0.0]),
        X,
        y,
        0.0,
        part=lambda gradient: gradient[1],
    )


def _svm(rng: Generator, task: str) -> Ask | None:
    w, lam = signed(rng, 0.5, 0.5, 2), one_of(rng, 0.1, 0.2, 0.5, 2, 3)
    x = np.sort(different(rng, -5, 5, 4))
    y = labels(rng, 2, 2)
    margins = y * x * w
    if np.isin(margins, (0, 1)).any() or not 0 < np.sum(margins < 1) < 4:
        return None
    text = task.format(f"w = {shown(w)}", f"λ = {shown(lam)}")
    data = table({"x": x, "label": with_signs(y)})
    return Ask(text + data, np.array([w]), x[:, None], y, lam, part=np.sum)


@calculation(
    "svm_objective", [*_WEIGHTINGS, "margin-1-left-out", "norm-not-squared", "mean-over-active"]
)
def svm_value(rng: Generator) -> Ask | None:
    """Each margin y · w · x below 1 costs its shortfall from 1. Average over all four examples,
    and add λw²."""
    return _svm(
        rng,
        "A soft-margin SVM has one feature, the weight {} and no intercept. With {}, what is its "
        "objective on these four examples?",
    )


@calculation(
    "svm_subgradient",
    [*_WEIGHTINGS, "loss-sign-flipped", "only-misclassified", "mean-over-active",
     "every-example-active"],
)  # fmt: skip
def svm_slope(rng: Generator) -> Ask | None:
    """Each example with a margin below 1 adds −y · x. Divide their sum by all four examples, and
    add 2λw."""
    return _svm(
        rng,
        "A soft-margin SVM with one feature and no intercept is trained on these examples. "
        "What is the slope of its objective at {}, with {}?",
    )


def penalised_example(rng: Generator, lead: str) -> Ask:
    w, x, y = signed(rng, 0.5, 1.5, 2), np.sort(different(rng, -4, 4, 3)), labels(rng, 2, 1)
    lam = one_of(rng, 0.1, 0.2, 0.5)
    return Ask(
        f"{lead} For one feature x = {shown(x)}, the labels {shown(y)}, w = {shown(w)} and "
        f"`lam` = {shown(lam)}, it gives",
        np.array([w]),
        x[:, None],
        y,
        lam,
        part=np.sum,
    )


@wrong_line(
    "logistic_hessian",
    """
    def logistic_hessian(w, X, y, lam):
        p = 1 / (1 + np.exp(-X @ w))
        sigmoid_slopes = p * (1 - p)
        mean_loss_part = X.T @ np.diag(sigmoid_slopes) @ X / len(y)
        penalty_part = 2 * lam * np.identity(len(w))
        return mean_loss_part + penalty_part
    """,
    {
        "weights-p": ("p * (1 - p)", "p"),
        "label-not-squared": ("p * (1 - p)", "y * p * (1 - p)"),
        "sum-for-mean": ("@ X / len(y)", "@ X"),
        "weights-squared": ("diag(sigmoid_slopes)", "diag(sigmoid_slopes**2)"),
        "penalty-halved": ("2 * lam *", "lam *"),
        "penalty-subtracted": ("mean_loss_part + penalty_part", "mean_loss_part - penalty_part"),
    },
)
def logistic_curvature(rng: Generator) -> Ask:
    lead = "This function should return the Hessian of the penalised logistic objective."
    return penalised_example(rng, lead)
