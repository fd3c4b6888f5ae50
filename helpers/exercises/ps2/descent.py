"""gradient_descent, momentum and newton."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy import ndarray

from helpers import solvers
from helpers.exercises import Case, Exercise, Lesson, Trial
from helpers.exercises.ps2.paths import declare_path_mistakes
from helpers.problem import Objective

Derivative = Callable[[ndarray], ndarray]


# An answer may keep its weights in a list, so these take any sequence. Neither minimum is at 0,
# where a path that ignores w0 would look like one that was never filled in.
def _bowl(w: ndarray) -> ndarray:
    """the gradient of (w[0] - 1)**2 + 2*w[1]**2."""
    return np.multiply([2.0, 4.0], w) - [2, 0]


def _quartic(w: ndarray) -> ndarray:
    """the gradient of sum(w**4/4 + w**2/2 - w) + sum(w)**2/2."""
    return np.power(w, 3.0) + w - 1 + np.sum(w)


def _quartic_hessian(w: ndarray) -> ndarray:
    """the Hessian of the same function."""
    return np.diag(3 * np.power(w, 2.0) + 1) + 1


def _flat(w: ndarray) -> ndarray:
    """the gradient of sum(sqrt(1 + w**2))/1000."""
    return w / np.hypot(1, w) / 1000


def _flat_hessian(w: ndarray) -> ndarray:
    """the Hessian of the same function."""
    return np.diag(np.hypot(1, w) ** -3) / 1000


def _slopes_only(grad: Derivative, hessian: Derivative | None = None) -> Objective:
    """Steps of a fixed length never look at the value."""
    return Objective(lambda w: 0.0, grad, hessian)


def _descent(grad: Derivative, w0: ndarray, step: float, n_steps: int) -> ndarray:
    objective = _slopes_only(grad)
    return solvers.gradient_descent(objective, w0, step, n_steps, tol=0, keep_path=True).path


def _descent_cases(rng: np.random.Generator) -> Iterator[Case]:
    start = np.array([4.0, 1.0])
    yield Case("a bowl", _bowl, start, 0.1, 3)
    yield Case("three weights", _quartic, np.array([1.0, -0.5, 2.0]), 0.05, 5)
    yield Case("one weight", _quartic, np.array([1.5]), 0.1, 2)
    yield Case("a step so long that the path grows", _bowl, start, 0.6, 4)
    yield Case("no steps", _bowl, start, 0.1, 0, edge=True)
    yield Case("an integer w0", _bowl, start.astype(int), 0.1, 3, edge=True)
    yield Case("a start at the minimum", _bowl, np.array([1.0, 0.0]), 0.1, 3, edge=True)
    yield Case("a path that comes to rest", _bowl, start, 0.35, 40, edge=True)
    yield Case("a path that blows up", _bowl, start, 100.0, 8, edge=True)


GRADIENT_DESCENT = Exercise(
    "gradient_descent", 2, _descent, _descent_cases, Lesson(3, "Gradient descent")
)
declare_path_mistakes(GRADIENT_DESCENT)


@GRADIENT_DESCENT.mistake(
    "goes-uphill", "steps along the gradient, which points uphill. Step against it."
)
def _(grad: Derivative, w0: ndarray, step: float, n_steps: int) -> ndarray:
    path = [w0]
    for _ in range(n_steps):
        path.append(path[-1] + step * grad(path[-1]))
    return np.array(path)


@GRADIENT_DESCENT.mistake(
    "gradient-taken-once",
    "walks in a straight line, because it uses the gradient at `w0` for every step. Take the "
    "gradient again at each new point.",
)
def _(grad: Derivative, w0: ndarray, step: float, n_steps: int) -> ndarray:
    return np.array([w0 - k * step * grad(w0) for k in range(n_steps + 1)])


@GRADIENT_DESCENT.mistake(
    "never-moves-on", "takes the first step again and again. Each step starts where the last ended."
)
def _(grad: Derivative, w0: ndarray, step: float, n_steps: int) -> ndarray:
    return np.array([w0] + [w0 - step * grad(w0)] * n_steps)


@GRADIENT_DESCENT.mistake("step-ignored", "subtracts the whole gradient. Scale it by `step`.")
def _(grad: Derivative, w0: ndarray, step: float, n_steps: int) -> ndarray:
    path = [w0]
    for _ in range(n_steps):
        path.append(path[-1] - grad(path[-1]))
    return np.array(path)


def _momentum(grad: Derivative, w0: ndarray, step: float, beta: float, n_steps: int) -> ndarray:
    objective = _slopes_only(grad)
    return solvers.momentum(objective, w0, step, beta, n_steps, tol=0, keep_path=True).path


def _momentum_cases(rng: np.random.Generator) -> Iterator[Case]:
    start = np.array([4.0, 1.0])
    yield Case("a bowl", _bowl, start, 0.1, 0.8, 3)
    yield Case("three weights", _quartic, np.array([1.0, -0.5, 2.0]), 0.05, 0.3, 5)
    yield Case("one weight", _quartic, np.array([1.5]), 0.1, 0.99, 2)
    yield Case("beta = 0", _bowl, start, 0.1, 0.0, 3)
    yield Case("no steps", _bowl, start, 0.1, 0.8, 0, edge=True)
    yield Case("an integer w0", _bowl, start.astype(int), 0.1, 0.8, 3, edge=True)
    yield Case("a start at the minimum", _bowl, np.array([1.0, 0.0]), 0.1, 0.8, 3, edge=True)
    yield Case("a path that comes to rest", _bowl, start, 0.35, 0.05, 30, edge=True)
    on_axis = np.array([4.0, 0.0])
    yield Case("a path through the minimum", _bowl, on_axis, 0.5, 0.7, 4, edge=True)
    yield Case("a path that blows up", _bowl, start, 100.0, 0.8, 8, edge=True)


MOMENTUM = Exercise("momentum", 2, _momentum, _momentum_cases, Lesson(4, "Momentum"))
declare_path_mistakes(MOMENTUM)


@MOMENTUM.mistake(
    "velocity-reset",
    "follows the path of plain gradient descent, so the velocity is forgotten between steps. Set "
    "it to zero once, before the loop.",
)
def _(grad: Derivative, w0: ndarray, step: float, beta: float, n_steps: int) -> ndarray:
    path = [w0]
    for _ in range(n_steps):
        v = np.zeros(len(w0))
        v = beta * v - step * grad(path[-1])
        path.append(path[-1] + v)
    return np.array(path)


@MOMENTUM.mistake(
    "damped-momentum",
    "scales the gradient by 1 - beta, as a running average does. In this form the gradient enters "
    "the velocity with its full weight.",
)
def _(grad: Derivative, w0: ndarray, step: float, beta: float, n_steps: int) -> ndarray:
    path, v = [w0], np.zeros(len(w0))
    for _ in range(n_steps):
        v = beta * v + (1 - beta) * grad(path[-1])
        path.append(path[-1] - step * v)
    return np.array(path)


@MOMENTUM.mistake(
    "look-ahead",
    "takes the gradient at w + beta·v. That is Nesterov's method; the heavy ball takes it at `w`.",
)
def _(grad: Derivative, w0: ndarray, step: float, beta: float, n_steps: int) -> ndarray:
    path, v = [w0], np.zeros(len(w0))
    for _ in range(n_steps):
        v = beta * v - step * grad(path[-1] + beta * v)
        path.append(path[-1] + v)
    return np.array(path)


@MOMENTUM.mistake(
    "old-velocity",
    "moves with the old velocity, so its first step goes nowhere. Update `v` first, then `w`.",
)
def _(grad: Derivative, w0: ndarray, step: float, beta: float, n_steps: int) -> ndarray:
    path, v = [w0], np.zeros(len(w0))
    for _ in range(n_steps):
        path.append(path[-1] + v)
        v = beta * v - step * grad(path[-2])
    return np.array(path)


@MOMENTUM.mistake(
    "moves-first",
    "moves before it has a velocity, so its whole path is one step late. Update `v` first, then "
    "`w`.",
)
def _(grad: Derivative, w0: ndarray, step: float, beta: float, n_steps: int) -> ndarray:
    return np.vstack([w0, _momentum(grad, w0, step, beta, n_steps)[:-1]])


@MOMENTUM.mistake(
    "goes-uphill",
    "climbs. The gradient needs exactly one minus sign: in the velocity or in the move, not in "
    "both and not in neither.",
)
def _(grad: Derivative, w0: ndarray, step: float, beta: float, n_steps: int) -> ndarray:
    path, v = [w0], np.zeros(len(w0))
    for _ in range(n_steps):
        v = beta * v - step * grad(path[-1])
        path.append(path[-1] - v)
    return np.array(path)


def _newton(grad: Derivative, hessian: Derivative, w0: ndarray, n_steps: int) -> ndarray:
    objective = _slopes_only(grad, hessian)
    return solvers.newton(objective, w0, n_steps, line_search=False, tol=0, keep_path=True).path


def _newton_cases(rng: np.random.Generator) -> Iterator[Case]:
    # Not a quadratic, on which every iterate after the first would be the same.
    quartic, start = (_quartic, _quartic_hessian), np.array([2.0, 1.0])
    yield Case("two weights", *quartic, start, 2)
    yield Case("three weights", *quartic, np.array([1.0, -0.5, 2.0]), 4)
    yield Case("one weight", *quartic, np.array([3.0]), 2)
    yield Case("a flat surface", _flat, _flat_hessian, np.array([1.2, -0.5]), 2)
    yield Case("no steps", *quartic, start, 0, edge=True)
    yield Case("a path that comes to rest", *quartic, start, 12, edge=True)
    yield Case("a path that blows up", _flat, _flat_hessian, np.array([1.2]), 5, edge=True)
    yield Case("an integer w0", *quartic, start.astype(int), 2, edge=True)


NEWTON = Exercise("newton", 2, _newton, _newton_cases, Lesson(3, "Newton's method"))
declare_path_mistakes(NEWTON)


def _first_step_multiplies(trial: Trial) -> bool:
    """The later steps overflow, and then no two ways of writing them agree."""
    grad, hessian, w0, _ = trial.args
    return np.allclose(trial.result[1], w0 - hessian(w0) @ grad(w0), rtol=1e-9, atol=0)


@NEWTON.mistake(
    "multiplied-by-hessian",
    "multiplies the gradient by the Hessian. Strong curvature needs a short step, so it is "
    "the inverse that acts: solve a linear system.",
    recognise=_first_step_multiplies,
)
def _(grad: Derivative, hessian: Derivative, w0: ndarray, n_steps: int) -> ndarray:
    path = [w0]
    for _ in range(n_steps):
        path.append(path[-1] - hessian(path[-1]) @ grad(path[-1]))
    return np.array(path)


@NEWTON.mistake(
    "hessian-taken-once",
    "keeps the Hessian at `w0` for every step, so only the first is right. The curvature changes "
    "from point to point.",
)
def _(grad: Derivative, hessian: Derivative, w0: ndarray, n_steps: int) -> ndarray:
    path = [w0]
    for _ in range(n_steps):
        path.append(path[-1] - np.linalg.solve(hessian(w0), grad(path[-1])))
    return np.array(path)


@NEWTON.mistake(
    "diagonal-only", "divides by the Hessian's diagonal alone. The entries off it matter too."
)
def _(grad: Derivative, hessian: Derivative, w0: ndarray, n_steps: int) -> ndarray:
    path = [w0]
    for _ in range(n_steps):
        path.append(path[-1] - grad(path[-1]) / np.diag(hessian(path[-1])))
    return np.array(path)


@NEWTON.mistake(
    "elementwise-inverse",
    "inverts the Hessian entry by entry. `1 / H` and `H**-1` are not the inverse of a matrix.",
)
def _(grad: Derivative, hessian: Derivative, w0: ndarray, n_steps: int) -> ndarray:
    path = [w0]
    for _ in range(n_steps):
        path.append(path[-1] - (1 / hessian(path[-1])) @ grad(path[-1]))
    return np.array(path)


@NEWTON.mistake("goes-uphill", "adds H⁻¹∇f, and so moves away from the minimum. Subtract it.")
def _(grad: Derivative, hessian: Derivative, w0: ndarray, n_steps: int) -> ndarray:
    path = [w0]
    for _ in range(n_steps):
        path.append(path[-1] + np.linalg.solve(hessian(path[-1]), grad(path[-1])))
    return np.array(path)
