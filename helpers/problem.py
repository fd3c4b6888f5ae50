"""The training problem: minimise over w

    f(w) = mean ℓ(zᵢ) + lam·R(w).

The argument zᵢ of the loss is a residual yᵢ - ⟨w, xᵢ⟩ or a margin yᵢ·⟨w, xᵢ⟩. Both have the form
z = c + Aw, so the chain rule gives one pair of formulas for every loss:

    ∇f  = Aᵀℓ′(z) / n        + lam·∇R
    ∇²f = Aᵀdiag(ℓ″(z))A / n + lam·∇²R
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array, Indices
from helpers.losses import Loss
from helpers.penalties import NO_PENALTY, Penalty

__all__ = ["Objective", "Problem"]

WIDEST_HESSIAN = 5000  # For more weights than examples. It takes 200 MB.


@dataclass(frozen=True)
class Objective:
    """Any function of w with its derivatives, for descent on a surface that has no data."""

    value: Callable[[Array], float]
    gradient: Callable[[Array], Array]
    hessian: Callable[[Array], Array] | None = None


class Problem:
    """Mean loss + penalty on the examples X, with shape (n, d), and y, with shape (n,).

    With `weights` the mean is a weighted mean. With `intercept=True` the model is b + ⟨w, x⟩:
    the weight vector gains b as its first entry, and the penalty leaves b alone.

    The arguments are checked once, here, so that the methods are cheap enough for inner loops.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        loss: Loss,
        penalty: Penalty = NO_PENALTY,
        *,
        weights: ArrayLike | None = None,
        intercept: bool = False,
    ) -> None:
        if not isinstance(loss, Loss):
            raise TypeError(f"loss must be a Loss, such as squared_loss, but is {loss!r}")
        if not isinstance(penalty, Penalty):
            raise TypeError(f"penalty must be a penalty, such as L2(0.1), but is {penalty!r}")
        self.X, self.y = check.examples(X, check.labels(y, "y") if loss.classification else y)
        self.loss, self.penalty, self.intercept = loss, penalty, intercept
        weights = check.sample_weights(weights, self.y)
        self.weights = weights / weights.mean()  # Now any mean over rows is the weighted mean.

        self.columns = check.column_names(X)
        self.n, self.d = len(self.X), self.X.shape[1] + bool(intercept)  # d counts the intercept.
        self.penalised = slice(1 if intercept else 0, None)
        counted = self.weights > 0  # Other rows become 0, so that nothing in them can overflow.
        signs = (self.y if loss.classification else -1.0) * counted
        self.c = np.zeros(self.n) if loss.classification else self.y * counted
        self.A = np.empty((self.n, self.d))
        self.A[:, 0] = signs  # The intercept's feature is 1. Without one, this is overwritten.
        np.multiply(signs[:, None], self.X, out=self.A[:, self.penalised])

    def __repr__(self) -> str:
        return f"Problem(n={self.n}, d={self.d}, {self.loss.name} loss, {self.penalty})"

    def predict(self, w: ArrayLike, X: ArrayLike | None = None) -> Array:
        """The scores b + ⟨w, x⟩ of the rows of X, or of the training rows. Shape (len(X),).

        If both X and the training rows are DataFrames, columns are matched by name.
        """
        w = check.coefficients(w, "w", self.d)
        X = self.X if X is None else check.matrix(check.in_training_order(X, self.columns), "X")
        if X.shape[1] != self.X.shape[1]:
            raise ValueError(f"X has {X.shape[1]} features, but the problem has {self.X.shape[1]}")
        return X @ w[self.penalised] + (w[0] if self.intercept else 0)

    def value(self, w: ArrayLike) -> float:
        """f(w)."""
        w = self._shaped(w)
        mean_loss = self.weights @ self.loss.value(self.c + self.A @ w) / self.n
        return float(mean_loss + self.penalty.value(w[self.penalised]))

    def values(self, W: ArrayLike) -> Array:
        """f at many points at once, such as a path or a grid. W has shape (..., d)."""
        W = check.numbers(W, "W")
        if W.shape[-1:] != (self.d,):
            raise ValueError(f"W must have shape (..., {self.d}), but has shape {W.shape}")
        points = W.reshape(-1, self.d)
        # In blocks, so that the table of points by examples stays small.
        blocks = np.array_split(points, 1 + len(points) * self.n // 100_000)
        with np.errstate(over="ignore"):  # A diverging path may really cost infinity.
            sums = [self.loss.value(self.c + block @ self.A.T) @ self.weights for block in blocks]
            mean_loss = np.concatenate(sums).reshape(W.shape[:-1]) / self.n
            return mean_loss + self.penalty.value(W[..., self.penalised])

    def gradient(self, w: ArrayLike, rows: Indices | None = None) -> Array:
        """∇f(w), or a subgradient at a kink. With `rows`, the estimate from those examples."""
        w = self._shaped(w)
        gradient = self.loss_gradient(w, rows)
        if self.penalty is not NO_PENALTY:
            gradient[self.penalised] += self.penalty.gradient(w[self.penalised])
        return gradient

    def loss_gradient(self, w: Array, rows: Indices | None = None) -> Array:
        """The gradient of the mean loss alone: Aᵀℓ′(z) / n."""
        A, c, weights = self.A, self.c, self.weights
        if rows is not None:
            A, c, weights = A.take(rows, axis=0), c[rows], weights[rows]
        return (weights * self.loss.slope(c + A.dot(w))).dot(A) / len(A)

    def hessian(self, w: ArrayLike) -> Array:
        """∇²f(w), with shape (d, d)."""
        if not self.penalty.smooth:
            raise ValueError(f"there is no Hessian: {self.penalty} has none where a weight is 0")
        w = self._shaped(w)
        diagonal = np.zeros(self.d)
        diagonal[self.penalised] = self.penalty.curvature(w[self.penalised])
        return self.loss_hessian(w) + np.diag(diagonal)

    def loss_hessian(self, w: Array) -> Array:
        """The Hessian of the mean loss alone: Aᵀdiag(ℓ″(z))A / n."""
        if self.loss.curvature is None:
            raise ValueError(f"there is no Hessian: the {self.loss.name} loss is not smooth")
        if self.d > max(self.n, WIDEST_HESSIAN):
            raise ValueError(
                f"the Hessian of {self.d:,} weights would be far larger than the data; "
                "use solve, which does without it"
            )
        curvatures = self.weights * self.loss.curvature(self.c + self.A @ w)
        if self.n > 1000 and curvatures.min() >= 0:  # A matrix times itself is half the work.
            rows = np.sqrt(curvatures)[:, None] * self.A
            return rows.T @ rows / self.n
        return (self.A.T * curvatures) @ self.A / self.n

    def prox(self, z: ArrayLike, step: float) -> Array:
        """The penalty's proximal step from z. The intercept stays where it is."""
        w = self._shaped(z).copy()
        w[self.penalised] = self.penalty.prox(w[self.penalised], step)
        return w

    @cached_property
    def loss_smoothness(self) -> float:
        """A bound on the curvature of the mean loss: max |ℓ″| times the top eigenvalue of AᵀA/n."""
        spread = np.linalg.norm(np.sqrt(self.weights)[:, None] * self.A, ord=2) ** 2 / self.n
        return float(self.loss.max_curvature * spread) if spread else 0.0

    @property
    def smoothness(self) -> float:
        """L, a bound on the curvature of f; infinite if there is none. The step 1/L is safe."""
        return self.loss_smoothness + self.penalty.max_curvature

    @cached_property
    def row_smoothness(self) -> float:
        """The largest L of any single example, which sets the step of SGD, SVRG and SAGA."""
        spread = np.max(self.weights * np.sum(self.A**2, axis=1))
        return float(self.loss.max_curvature * spread if spread else 0) + self.penalty.max_curvature

    def _shaped(self, w: ArrayLike) -> Array:
        w = np.asarray(w, dtype=float)
        if w.shape != (self.d,):
            first = ", the intercept first" if self.intercept else ""
            raise ValueError(f"w must have shape ({self.d},){first}, but has shape {w.shape}")
        return w
