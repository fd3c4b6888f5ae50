"""mse_gradient and numerical_gradient."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy import ndarray

from helpers import solvers
from helpers.exercises import Case, Exercise, Lesson, Trial, as_array
from helpers.losses import squared_loss
from helpers.problem import Problem


def _mse_gradient(w: ndarray, X: ndarray, y: ndarray) -> ndarray:
    return Problem(X, y, squared_loss).gradient(w)


def _mse_cases(rng: np.random.Generator) -> Iterator[Case]:
    X = np.array([[1.0, 2.0], [3.0, 0.0], [-1.0, 1.0]])
    yield Case("three examples", np.array([1.0, 0.5]), X, np.array([4.0, 1.0, 2.0]))
    X1 = np.array([[1.0], [2.0], [4.0], [0.5]])
    yield Case("one feature", np.array([2.0]), X1, np.array([3.0, 3.5, 9.0, 0.0]))
    w, X3, y = (rng.normal(size=shape).round(1) for shape in (3, (7, 3), 7))
    yield Case("three features", w, X3, y)
    yield Case("weights of zero", np.zeros(2), X, np.array([400.0, -100.0, 200.0]))
    yield Case("a single row", np.array([1.0, 0.5]), X[:1], np.array([4.0]))
    yield Case("integer arrays", np.array([1, 2]), X.astype(int), np.array([4, 1, 2]), edge=True)
    whole = X.astype(int), np.array([4, 1, 2])
    yield Case("integer data with fractional weights", np.array([1.5, 0.25]), *whole, edge=True)


MSE_GRADIENT = Exercise(
    "mse_gradient", 2, _mse_gradient, _mse_cases, Lesson(3, "The gradient of the squared error")
)


@MSE_GRADIENT.mistake(
    "sign-flipped",
    "is the negative of the gradient, so descent would climb. Raising the prediction lowers the "
    "residual y - ⟨w, x⟩, and the chain rule keeps that minus sign.",
)
def _(w: ndarray, X: ndarray, y: ndarray) -> ndarray:
    return 2 * X.T @ (y - X @ w) / len(y)


@MSE_GRADIENT.mistake(
    "factor-2-missing",
    "returns half the gradient. Some books put a ½ in front of the squared error. This course "
    "does not, so the 2 from the square stays.",
)
def _(w: ndarray, X: ndarray, y: ndarray) -> ndarray:
    return X.T @ (X @ w - y) / len(y)


@MSE_GRADIENT.mistake("sum-for-mean", "adds up the examples' gradients. The MSE is their mean.")
def _(w: ndarray, X: ndarray, y: ndarray) -> ndarray:
    return 2 * X.T @ (X @ w - y)


@MSE_GRADIENT.mistake(
    "divided-by-n-twice", "is too small by a factor of n. A mean has already divided by n."
)
def _(w: ndarray, X: ndarray, y: ndarray) -> ndarray:
    return 2 * X.T @ (X @ w - y) / len(y) ** 2


@MSE_GRADIENT.mistake(
    "divided-by-d", "divides by the number of features. The mean is over the n examples."
)
def _(w: ndarray, X: ndarray, y: ndarray) -> ndarray:
    return 2 * X.T @ (X @ w - y) / len(w)


@MSE_GRADIENT.mistake(
    "column-broadcast",
    "compares every prediction with every target. Subtracting shape (n,) from shape (n, 1) "
    "gives an (n, n) table, so keep both flat.",
    lesson=Lesson(0, "The NumPy you need"),
)
def _(w: ndarray, X: ndarray, y: ndarray) -> ndarray:
    return 2 * X.T @ (X @ w[:, None] - y) / len(y)


@MSE_GRADIENT.mistake(
    "averaged-too-early",
    "multiplies the mean error by the mean row. Each error belongs with its own row: multiply "
    "first, then average.",
)
def _(w: ndarray, X: ndarray, y: ndarray) -> ndarray:
    return 2 * np.mean(X @ w - y) * np.mean(X, axis=0)


@MSE_GRADIENT.mistake(
    "mean-over-everything",
    "averages over the features as well as the examples, which leaves one number. The gradient "
    "has an entry for each weight, so the mean needs an `axis`.",
)
def _(w: ndarray, X: ndarray, y: ndarray) -> float:
    return np.mean(2 * X.T * (X @ w - y))


Surface = Callable[[ndarray], float]


def _cubic(w: ndarray) -> float:
    """f(w) = w[0]**3 + w[0]*w[1]."""
    return w[0] ** 3 + w[0] * w[1]


def _wave(w: ndarray) -> float:
    """f(w) = sin(w[0]*w[1]) + exp(w[2])."""
    return np.sin(w[0] * w[1]) + np.exp(w[2])


def _growth(w: ndarray) -> float:
    """f(w) = exp(w[0])."""
    return np.exp(w[0])


def _difference_cases(rng: np.random.Generator) -> Iterator[Case]:
    # A large eps tells the formulas apart: for a tiny one, they all give the true gradient.
    yield Case("a cubic", _cubic, np.array([2.0, 3.0]), 0.25)
    yield Case("three weights", _wave, np.array([0.5, -2.0, 1.0]), 0.1)
    yield Case("a small eps", _wave, np.array([1.5, 0.4, -0.3]), 1e-3)
    yield Case("a single weight of zero", _growth, np.zeros(1), 1.5)
    yield Case("an integer w", _cubic, np.array([2, 3]), 0.25, edge=True)


NUMERICAL_GRADIENT = Exercise(
    "numerical_gradient",
    2,
    solvers.numerical_gradient,
    _difference_cases,
    Lesson(3, "Checking a gradient numerically"),
)


@NUMERICAL_GRADIENT.mistake(
    "forward-differences",
    "compares f(w + eps·eⱼ) with f(w), so its error shrinks only like eps. Step to both sides of "
    "`w`, and it shrinks like eps².",
)
def _(f: Surface, w: ndarray, eps: float) -> ndarray:
    return np.array([(f(w + e) - f(w)) / eps for e in eps * np.eye(len(w))])


@NUMERICAL_GRADIENT.mistake(
    "lower-point-is-w",
    "steps up by eps, but its lower point is `w` itself. If you nudge one array up and then down "
    "by eps, you are only back where you began.",
)
def _(f: Surface, w: ndarray, eps: float) -> ndarray:
    return np.array([(f(w + e) - f(w)) / (2 * eps) for e in eps * np.eye(len(w))])


@NUMERICAL_GRADIENT.mistake(
    "divided-by-eps", "returns twice the slope. The two points are 2·eps apart, not eps."
)
def _(f: Surface, w: ndarray, eps: float) -> ndarray:
    return np.array([(f(w + e) - f(w - e)) / eps for e in eps * np.eye(len(w))])


@NUMERICAL_GRADIENT.mistake(
    "multiplied-by-eps",
    "multiplies by eps where it should divide. Python reads `a / 2 * eps` as `(a / 2) * eps`.",
)
def _(f: Surface, w: ndarray, eps: float) -> ndarray:
    return np.array([(f(w + e) - f(w - e)) / 2 * eps for e in eps * np.eye(len(w))])


@NUMERICAL_GRADIENT.mistake(
    "all-weights-nudged", "moves all the weights at once. Entry j moves weight j and no other."
)
def _(f: Surface, w: ndarray, eps: float) -> ndarray:
    return np.full(len(w), (f(w + eps) - f(w - eps)) / (2 * eps))


@NUMERICAL_GRADIENT.mistake(
    "nudges-pile-up",
    "keeps the earlier nudges when it turns to the next weight, so only the first entry is "
    "right. Start each entry from `w` afresh.",
)
def _(f: Surface, w: ndarray, eps: float) -> ndarray:
    return np.array([(f(w + e) - f(w - e)) / (2 * eps) for e in eps * np.tri(len(w))])


def _in_one_array(f: Surface, point: ndarray, eps: float, *, put_back: bool) -> ndarray:
    slopes, point = [], point.copy()
    for j, start in enumerate(point.tolist()):
        point[j] += eps
        above = f(point)
        point[j] -= 2 * eps
        slopes.append((above - f(point)) / (2 * eps))
        point[j] = start if put_back else point[j]
    return np.array(slopes)


NUMERICAL_GRADIENT.variant("nudges-pile-up")(partial(_in_one_array, put_back=False))


def _used_a_tiny_eps(trial: Trial) -> bool:
    f, w, _ = trial.args
    # With any eps from 1e-10 to 1e-3, differences are this close to the true gradient.
    close = np.allclose(as_array(trial.result, w.shape), solvers.numerical_gradient(f, w), 1e-4)
    return close and not trial.case.edge


@NUMERICAL_GRADIENT.mistake(
    "eps-ignored",
    "returns almost the exact gradient even when `eps` is large, so it uses a small step of its "
    "own. Use the `eps` that it is passed.",
    recognise=_used_a_tiny_eps,
)
def _(f: Surface, w: ndarray, eps: float) -> ndarray:
    return np.array([(f(w + e) - f(w - e)) / 2e-6 for e in 1e-6 * np.eye(len(w))])


def _on_rounded_points(f: Surface, w: ndarray, eps: float) -> ndarray:
    slopes = []
    for j in range(len(w)):
        above, below = w.copy(), w.copy()
        above[j] += eps
        below[j] -= eps
        slopes.append((f(above) - f(below)) / (2 * eps))
    return np.array(slopes)


def _lost_the_nudge(trial: Trial) -> bool:
    slopes, rounded = as_array(trial.result, trial.args[1].shape), _on_rounded_points(*trial.args)
    # The nudge itself may have been stored as an integer, and so may the slopes.
    return trial.case.edge and any(np.allclose(slopes, s) for s in (rounded, np.trunc(rounded), 0))


NUMERICAL_GRADIENT.mistake(
    "nudge-truncated",
    "loses the nudge when `w` holds integers. A copy of an integer array, like `np.zeros_like` "
    "of one, drops the fraction of whatever you store in it. Convert `w` to floats first.",
    lesson=Lesson(0, "The NumPy you need"),
    recognise=_lost_the_nudge,
)(_on_rounded_points)
NUMERICAL_GRADIENT.variant("nudge-truncated")(partial(_in_one_array, put_back=True))
