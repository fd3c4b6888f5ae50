"""A positive definite Hessian, kept as a d by d matrix only if that is no larger than the data."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from helpers._arguments import Array, Indices
from helpers.problem import Problem

FLAT = 1e-14  # Curvature below this, with the Hessian's diagonal scaled to 1, is rounding error.


@dataclass(frozen=True, eq=False)
class Whole:
    """H, entry by entry."""

    matrix: Array

    def __matmul__(self, v: Array) -> Array:
        return self.matrix @ v

    def diagonal(self) -> Array:
        return self.matrix.diagonal()

    def plus(self, diagonal: Array) -> "Whole":
        return Whole(self.matrix + np.diag(diagonal))

    def part(self, kept: Indices) -> "Whole":
        """The Hessian for some of the weights, while the others stand still."""
        return Whole(self.matrix.take(kept, axis=0).take(kept, axis=1))

    def solve(self, v: Array) -> Array:
        """H⁻¹v."""
        scale = np.sqrt(self.diagonal())  # So that the choice of pivots does not depend on units.
        return np.linalg.solve(self.matrix / scale / scale[:, None], v / scale) / scale


@dataclass(frozen=True, eq=False)
class Factored:
    """H = rowsᵀ·rows + diag(extra), for n rows of more than n entries. It is used like `Whole`."""

    rows: Array
    extra: Array

    def __matmul__(self, v: Array) -> Array:
        used = np.flatnonzero(v)
        is_sparse = 20 * len(used) < len(v)
        predictions = self.rows[:, used] @ v[used] if is_sparse else self.rows @ v
        return predictions @ self.rows + self.extra * v

    def diagonal(self) -> Array:
        return np.einsum("ij,ij->j", self.rows, self.rows) + self.extra

    def plus(self, diagonal: Array) -> "Factored":
        return Factored(self.rows, self.extra + diagonal)

    def part(self, kept: Indices) -> "Hessian":
        return _smaller_form(self.rows.take(kept, axis=1), self.extra[kept])

    def solve(self, v: Array) -> Array:
        u, z = self._solve_pair(v, 0.0)
        # H magnifies what rounding leaves of rows·u - z, so solve again to remove it.
        return u + self._solve_pair(np.zeros_like(v), self.rows @ u - z)[0]

    def _solve_pair(self, v: Array, offset: Array | float) -> tuple[Array, Array]:
        """The u and z with z = rows·u + offset and rowsᵀ·z + extra·u = v."""
        soft, inverse, system, reduced = self._elimination
        soft_rows, known = self.rows[:, soft], self.rows @ (inverse * v) + offset
        on_soft = reduced.solve(v[soft] - system.solve(known) @ soft_rows)
        z = system.solve(known + soft_rows @ on_soft)
        u = inverse * (v - z @ self.rows)
        u[soft] = on_soft
        return u, z

    @cached_property
    def _elimination(self) -> tuple[Indices, Array, Whole, Whole]:
        """Woodbury's identity leaves an n by n system, but it divides by `extra`.

        So the n weights with the least of it, such as an intercept, get a system of their own.
        """
        n = len(self.rows)
        soft = np.argpartition(self.extra / self.diagonal(), n)[:n]
        extra = self.extra.copy()
        extra[soft] = np.inf
        inverse = 1 / extra
        scaled, soft_rows = self.rows * np.sqrt(inverse), self.rows[:, soft]
        system = scaled @ scaled.T
        system += np.diag(1 + FLAT * system.diagonal())
        half = np.linalg.solve(np.linalg.cholesky(system), soft_rows)
        reduced = Whole(half.T @ half)
        reduced = reduced.plus(self.extra[soft] + FLAT * reduced.diagonal())
        return soft, inverse, Whole(system), reduced


Hessian = Whole | Factored


def products_of(rows: Array) -> Hessian:
    """rowsᵀ·rows, with just enough on the diagonal to be invertible when features repeat."""
    hessian = _smaller_form(rows, np.zeros(rows.shape[1]))
    diagonal = hessian.diagonal()
    return hessian.plus(FLAT * np.where(diagonal > 1e-200, diagonal, 1))


def loss_rows(problem: Problem, w: Array) -> Array:
    """Rows whose products are the mean loss's Hessian. A negative ℓ″ counts as positive."""
    assert problem.loss.curvature is not None
    curvatures = np.abs(problem.loss.curvature(problem.c + problem.A @ w))
    return np.sqrt(problem.weights * curvatures / problem.n)[:, None] * problem.A


def loss_hessian(problem: Problem, w: Array) -> Hessian:
    return products_of(loss_rows(problem, w))


def _smaller_form(rows: Array, extra: Array) -> Hessian:
    is_wide = rows.shape[1] > max(2 * len(rows), 50)
    return Factored(rows, extra) if is_wide else Whole(rows.T @ rows).plus(extra)
