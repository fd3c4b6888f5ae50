"""What the demos on the cosine share: its panel, and fits of every degree for the price of one.

A polynomial is held as its weights on the Legendre polynomials, made orthonormal on [0, 1]. The
fitted curves are the same as with powers of x, and a mean square over x becomes a sum of squares.
"""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.polynomial import legendre
from numpy.typing import NDArray

from helpers.data import true_cosine
from helpers.demos import TRUTH

Array = NDArray[np.float64]

HIGHEST_DEGREE = 15
DEGREES = np.arange(HIGHEST_DEGREE + 1)
GRID = np.linspace(0, 1, 201)


def basis(x: Array) -> Array:
    """The 16 basis polynomials at x. Shape (*x.shape, 16)."""
    lengths: Array = 1 / np.sqrt(2 * DEGREES + 1)
    return np.divide(legendre.legvander(2 * x - 1, HIGHEST_DEGREE), lengths)


def _weights_of_the_cosine() -> Array:
    """The integral of the cosine times each basis polynomial. Higher degrees are negligible."""
    nodes, shares = legendre.leggauss(32)
    x = (nodes + 1) / 2
    return (shares / 2 * true_cosine(x)) @ basis(x)


ON_GRID = basis(GRID)
TRUE_WEIGHTS = _weights_of_the_cosine()


def fit_every_degree(x: Array, y: Array) -> Array:
    """Least squares for x and y (..., n). Row p of the result (..., k, 16) is the fit of degree p.

    k = min(n, 16), since higher degrees have no single best fit. The QR decomposition of the first
    p + 1 columns is part of that of them all, so each degree adds one term to the one before.
    """
    k = min(x.shape[-1], len(DEGREES))
    Q, R = np.linalg.qr(basis(x)[..., :k])
    terms = np.linalg.inv(R).mT * (Q.mT @ y[..., None])
    return terms.cumsum(axis=-2) @ np.eye(k, len(DEGREES))


def error_on_new_data(weights: Array, noise: float) -> Array:
    """The exact expected squared error of each polynomial (..., 16) on a new example."""
    return noise**2 + np.square(weights - TRUE_WEIGHTS).sum(axis=-1)


def draw_cosine(ax: Axes) -> Line2D:
    """Make `ax` the panel on which the fits are compared with the truth, and return its line."""
    (truth,) = ax.plot(GRID, true_cosine(GRID), **TRUTH.line, linewidth=1.6, label="truth")
    ax.set(xlim=(0, 1), ylim=(-2, 2), xlabel="input x", ylabel="target y")
    ax.set(title="simulated cosine", yticks=[-2, -1, 0, 1, 2])
    return truth


def number(value: float) -> str:
    """Three significant digits, without an exponent where plain digits are easy to read."""
    return f"{value:,.0f}" if 100 <= value < 1e6 else f"{value:#.3g}"
