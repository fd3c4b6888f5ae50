"""fit_lasso and fit_elastic_net, judged by their objective and their zeros, whatever the method."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy import ndarray

from helpers import solvers
from helpers.exercises import Case, Exercise, Lesson, Wrong, as_array, as_parts
from helpers.exercises.ps6.elementwise import LP_NORM, SOFT_THRESHOLD
from helpers.solvers.active_set import minimise_l1_quadratic

# A converged solver is within 1e-8 of the minimum. The smallest real mistake, a penalty on the
# intercept, adds more than 1e-2 on the first case.
OBJECTIVE_TOLERANCE = 1e-5
# A weight whose pull is close to the penalty may still be creeping towards 0 when the objective
# has long been good enough. One pulled by less than this share is at 0 within a few steps.
CLEARLY_DROPPED = 0.5


@dataclass(frozen=True, eq=False)
class Net:
    """mean (y - Xw - b)² + lam1·‖w‖₁ + lam2·‖w‖², for centred features of full rank."""

    X: ndarray
    y: ndarray
    lam1: float
    lam2: float = 0.0

    def objective(self, w: ndarray, b: float) -> float:
        residuals = self.y - self.X @ w - b
        return float(np.mean(residuals**2) + self.lam1 * np.abs(w).sum() + self.lam2 * w @ w)

    def pull(self, w: ndarray) -> ndarray:
        """Minus the gradient of the smooth terms."""
        return 2 * self.X.T @ (self.y - self.X @ w) / len(self.y) - 2 * self.lam2 * w

    @cached_property
    def hessian(self) -> ndarray:
        return 2 * self.X.T @ self.X / len(self.y) + 2 * self.lam2 * np.eye(self.X.shape[1])

    @cached_property
    def best(self) -> tuple[ndarray, float]:
        zero = np.zeros(self.X.shape[1])
        w = minimise_l1_quadratic(-self.pull(zero), self.hessian, zero + self.lam1, zero)
        return w, float(self.y.mean())

    @property
    def dropped(self) -> ndarray:
        """A mask of the weights that are clearly 0 at the minimum."""
        return np.abs(self.pull(self.best[0])) < CLEARLY_DROPPED * self.lam1

    def excess(self, w: ndarray, b: float) -> float:
        """How far the objective is above its minimum, as a share of the minimum."""
        return self.objective(w, b) / self.objective(*self.best) - 1

    def read(self, result: Any) -> tuple[ndarray, float]:
        w, b = as_parts(result, 2)
        return as_array(w, (self.X.shape[1],)), float(as_array(b, ()))


def _judge(result: Any, X: ndarray, y: ndarray, *lams: float) -> None:
    net = Net(X, y, *lams)
    w, b = net.read(result)
    if not net.excess(w, b) <= OBJECTIVE_TOLERANCE:
        yours, least = net.objective(w, b), net.objective(*net.best)
        raise Wrong(f"Your objective is {yours:.8g}; the least possible is {least:.8g}.")
    if (kept := np.flatnonzero(net.dropped & (w != 0))).size:
        raise Wrong(f"Weight {kept[0]} should be exactly 0, but is {w[kept[0]]:.3g}.")


def _standardised(X: ndarray) -> ndarray:
    return (X - X.mean(axis=0)) / X.std(axis=0)


def _small() -> tuple[ndarray, ndarray]:
    """Columns of ±1 in equal numbers are standardised, and easy to read."""
    X = np.array([[1, 1, 1], [1, 1, -1], [1, -1, 1], [-1, 1, -1], [-1, -1, -1], [-1, -1, 1]])
    return X.astype(float), np.array([13.0, 14.0, 9.0, 5.0, 2.0, 1.0])


def _medium(rng: np.random.Generator) -> tuple[ndarray, ndarray]:
    """Moderately correlated features, of which three matter."""
    X = _standardised(rng.normal(size=(40, 6)) @ np.linalg.cholesky(0.5 + 0.5 * np.eye(6)).T)
    noise = rng.normal(0, 2, 40)
    noise -= X @ np.linalg.lstsq(X, noise)[0]
    return X, X @ [30, -20, 0, 0, 8, 0] - 40 + noise


def _slow(rng: np.random.Generator) -> tuple[ndarray, ndarray]:
    """At the text's limits: 500 by 30, with cond(XᵀX) near 1,000 and y along the weak directions.

    No hidden case needs more steps than this one, so a student is warned of too few.
    """
    basis = np.linalg.qr(_standardised(rng.normal(size=(500, 32)))).Q * np.sqrt(500)
    shared, own, unrelated, noise = basis[:, :1], basis[:, 1:30], basis[:, 30], basis[:, 31]
    X = _standardised(np.column_stack([shared + 0.172 * own, unrelated]))
    return X, X @ [*np.resize([3, -3, 2, -2], 28), 0, 0] + 5 + 0.5 * noise


def _edges(*lam2: float) -> Iterator[Case]:
    X, y = _small()
    yield Case("one feature", X[:, :1], y, 1.5, *lam2, edge=True)
    yield Case("one row more than features", X[[0, 5], :1], y[[0, 5]], 1.5, *lam2, edge=True)
    yield Case("small targets", X, y / 400, 0.01, *lam2, edge=True)
    yield Case("large targets", X, y * 1000, 1500.0, *lam2, edge=True)
    yield Case("a penalty that drops every weight", X, y, 60.0, *lam2, edge=True)
    yield Case("integer arrays", X.astype(int), y.astype(int), 1.5, *lam2, edge=True)


def _lasso_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("three features", *_small(), 1.5)
    yield Case("six features", *_medium(rng), 0.3)
    yield Case("strongly correlated features", *_slow(rng), 0.01)
    yield from _edges()


def _net_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("three features", *_small(), 1.5, 0.2)
    yield Case("a strong L2 penalty", *_small(), 1.0, 6.0)
    yield Case("six features", *_medium(rng), 0.3, 0.002)
    yield Case("strongly correlated features", *_slow(rng), 0.01, 0.001)
    yield Case("no L2 penalty", *_small(), 1.5, 0.0, edge=True)
    yield Case("an L2 penalty far above the L1 penalty", *_small(), 0.02, 40.0, edge=True)
    yield from _edges(0.2)


FIT_LASSO = Exercise(
    "fit_lasso",
    5,
    solvers.fit_lasso,
    _lasso_cases,
    Lesson(9, "The lasso"),
    _judge,
    builds_on=[SOFT_THRESHOLD, LP_NORM],
)
FIT_ELASTIC_NET = Exercise(
    "fit_elastic_net",
    3,
    solvers.fit_elastic_net,
    _net_cases,
    Lesson(9, "The elastic net"),
    _judge,
    builds_on=[FIT_LASSO],
)
