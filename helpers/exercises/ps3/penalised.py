"""What the five functions of (w, X, y, lam) share: their cases, and slips with the penalty."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy import ndarray

from helpers.exercises import Case, Exercise

Declare = Callable[[str, str], Callable[[Callable[..., Any]], Any]]


def penalised_cases(rng: np.random.Generator) -> Iterator[Case]:
    """No ordinary margin is exactly 0 or 1, and some lie between the two."""
    X, y = np.array([[1.0, 2.0], [3.0, 0.0], [-1.0, 1.0]]), np.array([1.0, -1.0, -1.0])
    yield Case("three examples", np.array([0.75, 0.5]), X, y, 0.1)
    X3 = np.array([[1, 0, 2], [0.5, -1, 1], [-2, 1, 0], [0, 3, -1], [1, 1, 0.5]])
    y3 = np.array([1.0, -1.0, -1.0, 1.0, 1.0])
    yield Case("three features", np.array([1.2, -0.4, -0.3]), X3, y3, 0.7)
    yield Case("one feature", np.array([0.6]), X[:, :1], y, 0.3)
    yield Case("a single example", np.array([0.4, -0.2, 0.7]), X3[1:2], y3[1:2], 0.3)
    yield Case("integer arrays", np.array([2, -2]), X.astype(int), y.astype(int), 0.1, edge=True)
    w, whole = np.array([0.75, 0.5]), (X.astype(int), y.astype(int))
    yield Case("integer data with fractional weights", w, *whole, 0.1, edge=True)
    yield Case("lam = 0", w, X, y, 0.0, edge=True)
    yield Case("weights of zero", np.zeros(2), X, y, 0.1, edge=True)


# Each gives the factors on the mean loss and on lam·‖w‖², from n and lam.
WEIGHTINGS: list[tuple[str, str, Callable[[int, float], tuple[float, float]]]] = [
    ("penalty-missing", "leaves out the penalty lam·‖w‖².", lambda n, lam: (1, 0)),
    (
        "sum-for-mean",
        "adds up the examples' terms. The objective takes their mean.",
        lambda n, lam: (n, 1),
    ),
    (
        "penalty-halved",
        "has half the right penalty term. The penalty is lam·‖w‖², with no factor ½, so "
        "differentiating it brings down a 2.",
        lambda n, lam: (1, 0.5),
    ),
    (
        "penalty-divided-by-n",
        "divides the penalty by n as well. Only the losses are averaged.",
        lambda n, lam: (1, 1 / n),
    ),
    (
        "penalty-subtracted",
        "subtracts the penalty term, which would reward long weights. Add it.",
        lambda n, lam: (1, -1),
    ),
    (
        "loss-sign-flipped",
        "has the right penalty term, but the opposite sign on the term of the losses.",
        lambda n, lam: (-1, 1),
    ),
    (
        "c-for-lam",
        "puts lam on the losses, where some libraries put their constant C. Here lam multiplies "
        "the penalty.",
        lambda n, lam: (lam, 1 / lam),
    ),
    (
        "c-for-lam-summed",
        "follows the form ½‖w‖² + C·Σ loss of some libraries, with lam for C. Here the losses are "
        "averaged, and lam multiplies the penalty.",
        lambda n, lam: (n * lam, 0.5 / lam),
    ),
]


def declare_weighting_mistakes(exercise: Exercise, declare: Declare | None = None) -> None:
    """They serve an objective and its derivatives alike, since all are linear in the two terms."""
    for id, message, factors in WEIGHTINGS:
        (declare or exercise.mistake)(id, message)(_reweighted(exercise.reference, factors))


def _reweighted(
    reference: Callable[..., Any], factors: Callable[[int, float], tuple[float, float]]
) -> Callable[..., Any]:
    def wrong(w: ndarray, X: ndarray, y: ndarray, lam: float) -> Any:
        loss = reference(w, X, y, 0.0)
        # The penalty at lam = 1, so that a factor of 1/lam cancels even when lam is 0.
        unit_penalty = reference(w, X, y, 1.0) - loss
        lam = max(lam, 1e-100)
        on_loss, on_penalty = factors(len(y), lam)
        return on_loss * loss + on_penalty * lam * unit_penalty

    return wrong
