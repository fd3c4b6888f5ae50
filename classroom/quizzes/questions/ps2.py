"""Optimisation."""

import numpy as np
from numpy.random import Generator

from classroom.quizzes.declaration import Ask, calculation, wrong_line
from classroom.quizzes.printed_numbers import shown, table
from classroom.quizzes.questions.small_numbers import (
    different,
    one_of,
    plus,
    signed,
    times,
    whole,
)


@calculation(
    "mse_gradient",
    ["sign-flipped", "factor-2-missing", "sum-for-mean", "divided-by-n-twice", "divided-by-d",
     "averaged-too-early"],
)  # fmt: skip
def gradient_of_the_mse(rng: Generator) -> Ask:
    """Multiply each error, prediction minus target, by its own x. The derivative is twice the
    mean of these four products."""
    w, x = np.array([signed(rng, 1, 2), one_of(rng, 2, 3)]), np.sort(different(rng, -2, 4, 4))
    X = np.column_stack([np.ones(4), x])
    y = X @ w + whole(rng, -3, 3, 4)
    return Ask(
        f"A model predicts w₀ + w₁x, with w₀ = {shown(w[0])} and w₁ = {shown(w[1])}. What is the "
        "derivative, with respect to w₁, of its mean squared error on these examples?"
        + table({"x": x, "y": y}),
        w,
        X,
        y,
        part=lambda gradient: gradient[1],
    )


@calculation(
    "numerical_gradient",
    ["forward-differences", "lower-point-is-w", "divided-by-eps", "multiplied-by-eps",
     "eps-ignored"],
)  # fmt: skip
def central_difference(rng: Generator) -> Ask:
    """Work out f at w + δ and at w − δ, and divide the difference by the distance 2δ."""
    w, eps, b = signed(rng, 1, 2, 3), one_of(rng, 2.0, 3.0), signed(rng, *range(1, 21))
    a = signed(rng, 1, 1, 2)
    return Ask(
        f"Let f(w) = {times(a, 'w³')} {plus(b, 'w')}. What does the central difference with "
        f"δ = {shown(eps)} give for the slope of f at w = {shown(w)}?",
        lambda w: a * w[0] ** 3 + b * w[0],
        np.array([w]),
        eps,
        part=lambda gradient: gradient[0],
    )


@calculation(
    "gradient_descent",
    ["goes-uphill", "gradient-taken-once", "never-moves-on", "step-ignored", "w0-ignored",
     "one-step-too-many"],
)  # fmt: skip
def two_steps_of_descent(rng: Generator) -> Ask:
    """Subtract the step size times f′(w) from w. Then do so again, with the slope at the new w."""
    a, step = one_of(
        rng, (1, 0.25), (1, 0.75), (2, 0.125), (1, 0.1), (2, 0.1), (3, 0.25), (2, 0.75)
    )
    lowest = signed(rng, *range(1, 10))
    start = lowest + signed(rng, *((5, 10) if step == 0.1 else (2, 4, 6, 8)))
    return Ask(
        f"Gradient descent on f(w) = {times(a, f'(w {plus(-lowest)})²')} starts at "
        f"w = {shown(start)}, with the step size {shown(step)}. Where is it after two steps?",
        lambda w: 2 * a * (w - lowest),
        np.array([start]),
        step,
        2,
        part=lambda path: path[-1, 0],
    )


@calculation(
    "momentum",
    ["velocity-reset", "damped-momentum", "look-ahead", "old-velocity", "goes-uphill"],
)  # fmt: skip
def two_steps_with_momentum(rng: Generator) -> Ask:
    """In each step the velocity becomes β times itself, minus the step size times f′(w). Then
    w moves by that new velocity."""
    step, beta = one_of(rng, 0.125, 0.25, 0.75, 1.25), one_of(rng, 0.25, 0.5, 0.75, 0.9)
    lowest = signed(rng, *range(1, 10))
    start = lowest + signed(rng, 4, 8, 12)
    return Ask(
        f"The heavy ball starts at rest at w = {shown(start)}, on a function whose derivative is "
        f"f′(w) = 2(w {plus(-lowest)}). The step size is {shown(step)}, and the momentum is "
        f"β = {shown(beta)}. Where is the ball after two steps?",
        lambda w: 2 * (w - lowest),
        np.array([start]),
        step,
        beta,
        2,
        part=lambda path: path[-1, 0],
    )


@wrong_line(
    "newton",
    """
    def newton(grad, hessian, w0, n_steps):
        w, path = w0, [w0]
        for update in range(n_steps):
            curvature = hessian(w)
            inverse_times_grad = np.linalg.solve(curvature, grad(w))
            w = w - inverse_times_grad
            path.append(w)
        return np.array(path)
    """,
    {
        "one-step-too-many": ("range(n_steps)", "range(n_steps + 1)"),
        "hessian-taken-once": ("hessian(w)", "hessian(w0)"),
        "multiplied-by-hessian": ("np.linalg.solve(curvature, grad(w))", "curvature @ grad(w)"),
        "goes-uphill": ("w - inverse_times_grad", "w + inverse_times_grad"),
    },
)
def newtons_method(rng: Generator) -> Ask:
    a, lowest = one_of(rng, 0.01, 0.02, 0.05), signed(rng, *range(1, 21))
    start = lowest + signed(rng, 1, 2, 3, 4, 6)
    return Ask(
        "This function should return the path of Newton's method. Two steps from "
        f"w = {shown(start)} on f(w) = {shown(a)}(w {plus(-lowest)})⁴ end at",
        lambda w: 4 * a * (w - lowest) ** 3,
        lambda w: np.diag(12 * a * (w - lowest) ** 2),
        np.array([start]),
        2,
        part=lambda path: path[-1, 0],
    )
