"""The singular value decomposition, guarded against rounding, for the solvers that rest on it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from helpers._arguments import Array

CLEAR = 1e-8  # An eigenvalue above this share of the largest is known to about 8 digits.
CLIFF = 1e-12  # A singular value below this share of the one before it was made by rounding.


def refined(fit: Callable[[Array], Array], X: Array, y: Array) -> Array:
    """fit(y), plus the fit of its residual, which recovers digits that were lost to rounding."""
    w = fit(y)
    return w + fit(y - X @ w)


def well_conditioned(matrix: Array) -> bool:
    """Whether a system with this symmetric matrix keeps about 10 of a float's 16 digits."""
    scale = np.sqrt(matrix.diagonal())
    if not 1e-150 < scale.min() <= scale.max() < 1e150:
        return False
    eigenvalues = np.linalg.eigvalsh(matrix / scale / scale[:, None])
    return bool(eigenvalues[0] > 1e-6 * eigenvalues[-1])


def column_sizes(X: Array) -> Array:
    """The largest |entry| of each column."""
    return np.maximum(X.max(axis=0), -X.min(axis=0))


def orthonormal_basis(X: Array, sizes: Array | None = None) -> tuple[Array, Array]:
    """U and V·diag(1/s), without the singular values that rounding made.

    U is an orthonormal basis of the columns of X, and the other is the shortest T with X·T = U.
    A centred X keeps the rounding errors of its former `column_sizes`, so pass those as `sizes`.
    """
    if X.shape[1] > len(X) and (quick := _from_products_of_rows(X)):
        U, s = quick
        return U, X.T @ (U / s**2)
    # Bring the columns to one size, so that small units are not mistaken for dependence.
    # Dividing by a power of 2 causes no rounding.
    scale = np.ldexp(1.0, np.frexp(column_sizes(X) if sizes is None else sizes)[1])
    U, s, Vt = np.linalg.svd(X / scale, full_matrices=False)
    noise = np.finfo(float).eps * (10 + np.sqrt(X.size)) * max(s[0], 1)
    rank = np.cumprod(s > np.maximum(noise, CLIFF * np.append(0, s[:-1]))).sum()
    U, s, V = U[:, :rank], s[:rank], Vt[:rank].T
    T = V / s / scale[:, None]
    if 0 < rank < X.shape[1]:
        # Drop the part of T that X cannot see, unless rounding would make that spoil the fit.
        row_space = np.linalg.qr(V * scale[:, None])[0]
        shortest = row_space @ (row_space.T @ T)
        if np.abs(X @ shortest - U).max() < 1e-8 + 10 * np.abs(X @ T - U).max():
            T = shortest
    return U, T


@dataclass(frozen=True, eq=False)
class RowSpan:
    """An orthonormal basis V of the span of the rows of a wide X, kept as V = vectors·mixture.

    A part of w outside that span changes no prediction and only adds to ‖w‖². So under an L2
    penalty w = Vz, and the same problem with XV in place of X has at most n weights, z.
    """

    XV: Array
    vectors: Array
    mixture: Array

    def weights(self, z: Array) -> Array:
        return self.vectors @ (self.mixture @ z)

    def coordinates(self, w: Array) -> Array:
        return w @ self.vectors @ self.mixture


def row_span(X: Array) -> RowSpan:
    if quick := _from_products_of_rows(X):
        U, s = quick
        return RowSpan(U * s, X.T, U / s)
    order = np.argsort(-column_sizes(X))  # QR keeps small features accurate if they come last.
    Q, R = np.linalg.qr(X.T[order])
    return RowSpan(R.T, Q[np.argsort(order)], np.eye(len(R)))


def _from_products_of_rows(X: Array) -> tuple[Array, Array] | None:
    """U and s from XXᵀ = U·diag(s²)·Uᵀ, which is quick. None if that would lose part of X."""
    with np.errstate(over="ignore", invalid="ignore"):
        products = X @ X.T
    if not 1e-200 < products.trace() < 1e200:
        return None
    squares, U = np.linalg.eigh(products)
    clear = squares > CLEAR * squares[-1]
    if not clear.all() and (column_sizes(U[:, ~clear].T @ X) > CLIFF * column_sizes(X)).any():
        return None
    return U[:, clear], np.sqrt(squares[clear])
