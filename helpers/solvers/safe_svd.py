"""The singular value decomposition, guarded against rounding, for the solvers that rest on it."""

import numpy as np

from helpers._arguments import Array


def pseudo_inverse_times(X: Array, y: Array) -> Array:
    """V·diag(1/s)·Uᵀy, over the singular values that stand clear of rounding."""
    U, T = orthonormal_basis(X)
    w = T @ (U.T @ y)
    return w + T @ (U.T @ (y - X @ w))  # Fitting the residual recovers digits lost to rounding.


def orthonormal_basis(X: Array) -> tuple[Array, Array]:
    """U, an orthonormal basis of the columns of X, and the shortest T with X·T = U."""
    # Bring the columns to one size, so that small units are not mistaken for dependence.
    # Dividing by a power of 2 causes no rounding.
    scale = np.ldexp(1.0, np.frexp(np.abs(X).max(axis=0))[1])
    U, s, Vt = np.linalg.svd(X / scale, full_matrices=False)
    noise = np.finfo(float).eps * (10 + np.sqrt(X.size))
    rank = np.count_nonzero(s > noise * s[0])
    U, s, V = U[:, :rank], s[:rank], Vt[:rank].T
    T = V / s / scale[:, None]
    if 0 < rank < X.shape[1]:
        # Drop the part of T that X cannot see, unless rounding would make that spoil the fit.
        row_space = np.linalg.qr(V * scale[:, None])[0]
        shortest = row_space @ (row_space.T @ T)
        if np.abs(X @ shortest - U).max() < 1e-8 + 10 * np.abs(X @ T - U).max():
            T = shortest
    return U, T
