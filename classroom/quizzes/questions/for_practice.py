"""Functions with a wrong line, for the lectures. No supervised quiz shows these functions."""

import numpy as np
from numpy.random import Generator

from classroom.quizzes.declaration import Ask, wrong_line
from classroom.quizzes.printed_numbers import shown
from classroom.quizzes.questions.ps3 import penalised_example
from classroom.quizzes.questions.small_numbers import (
    different,
    plus,
)


@wrong_line(
    "rmse",
    """
    def rmse(y, y_pred):
        errors = y - y_pred
        mean_square = np.mean(errors**2)
        return mean_square**0.5
    """,
    {
        "column-broadcast": ("y - y_pred", "y.reshape(-1, 1) - y_pred"),
        "sum-for-mean": ("np.mean", "np.sum"),
        "halved-for-root": ("**0.5", "**1 / 2"),
    },
)
def taking_the_root(rng: Generator) -> Ask:
    y, y_pred = different(rng, 1, 9, 3), different(rng, 1, 9, 3)
    lead = "This function should return the root mean squared error."
    return Ask(f"{lead} For `y` = {shown(y)} and `y_pred` = {shown(y_pred)}, it gives", y, y_pred)


@wrong_line(
    "gradient_descent",
    """
    def gradient_descent(grad, w0, step, n_steps):
        path = [w0]
        for _ in range(n_steps):
            slope = grad(path[-1])
            path.append(path[-1] - step * slope)
        return np.array(path)
    """,
    {
        "w0-ignored": ("[w0]", "[0 * w0]"),
        "one-step-too-many": ("range(n_steps)", "range(n_steps + 1)"),
        "gradient-taken-once": ("grad(path[-1])", "grad(path[0])"),
        "goes-uphill": ("- step", "+ step"),
    },
)
def descending(rng: Generator) -> Ask:
    lowest, start = different(rng, 1, 12, 2)
    return Ask(
        "This function should return the path of gradient descent. Two steps of "
        f"size 0.25 from w = {shown(start)} on f(w) = (w {plus(-lowest)})² end at",
        lambda w: 2 * (w - lowest),
        np.array([start]),
        0.25,
        2,
        part=lambda path: path[-1, 0],
    )


@wrong_line(
    "logistic_objective",
    """
    def logistic_objective(w, X, y, lam):
        margin = y * (X @ w)
        fit = np.mean(np.logaddexp(0, -margin))
        penalty = lam * (w @ w)
        return fit + penalty
    """,
    {
        "labels-left-out": ("y * (X @ w)", "X @ w"),
        "sum-for-mean": ("np.mean", "np.sum"),
        "norm-not-squared": ("(w @ w)", "np.linalg.norm(w)"),
        "penalty-subtracted": ("fit + penalty", "fit - penalty"),
    },
)
def logistic_value(rng: Generator) -> Ask:
    return penalised_example(rng, "This function should return the penalised logistic objective.")


@wrong_line(
    "ams",
    """
    def ams(s, b):
        floored = b + 10
        logarithm = np.log(1 + s / floored)
        square = 2 * ((s + floored) * logarithm - s)
        return np.sqrt(square)
    """,
    {
        "ten-missing": ("b + 10", "b"),
        "one-added-twice": ("np.log(", "np.log1p("),
        "bracket-misplaced": ("((s + floored) * logarithm - s)", "(s + floored) * logarithm - s"),
        "root-missing": ("np.sqrt(square)", "square"),
    },
)
def significance(rng: Generator) -> Ask:
    s, b = 5 * different(rng, 1, 12, 2)
    return Ask(
        "This function should return the approximate median significance of the Higgs challenge. "
        f"For s = {shown(s)} and b = {shown(b)}, it gives",
        s,
        b,
    )


@wrong_line(
    "polynomial_features",
    """
    def polynomial_features(x, degree):
        powers = range(degree + 1)
        columns = [x**k for k in powers]
        return np.column_stack(columns)
    """,
    {
        "degree-off-by-one": ("degree + 1", "degree"),
        "multiples-for-powers": ("x**k", "x * k"),
        "transposed": ("np.column_stack", "np.array"),
    },
)
def raising_to_powers(rng: Generator) -> Ask:
    x = different(rng, 2, 9, 2)
    return Ask(
        "This function should return a row of powers for each value of `x`. For "
        f"`x` = {shown(x)} and degree 3, its first row is",
        x,
        3,
        part=lambda X: X[0],
    )


@wrong_line(
    "lp_norm",
    """
    def lp_norm(w, p):
        sizes = np.abs(w)
        total = np.sum(sizes**p)
        return total ** (1 / p)
    """,
    {
        "absolute-value-missing": ("np.abs(w)", "np.array(w)"),
        "mean-for-sum": ("np.sum", "np.mean"),
        "exponent-not-bracketed": ("(1 / p)", "1 / p"),
    },
)
def measuring_weights(rng: Generator) -> Ask:
    w = different(rng, -3, 5, 3)
    lead = "This function should return the Lp norm."
    return Ask(f"{lead} For w = {shown(w)} and p = 3, it gives", w, 3)
