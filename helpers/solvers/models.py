"""The models that have names. Each is one choice of loss and penalty.

X has shape (n, d) and is used as given. A function that returns (w, b) fits an intercept b and
does not penalise it. For sample weights or another combination, call `solve(Problem(...))`.
"""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array
from helpers._rounding import centre
from helpers.losses import absolute_loss, hinge_loss, logistic_loss, squared_loss
from helpers.penalties import L1, L2, ElasticNet
from helpers.problem import Problem
from helpers.solvers.active_set import minimise_l1_quadratic
from helpers.solvers.automatic import solve
from helpers.solvers.direct import ridge
from helpers.solvers.safeguards.hessians import products_of
from helpers.solvers.safeguards.svd import column_sizes, row_span


def least_absolute_deviations(X: ArrayLike, y: ArrayLike) -> Array:
    """A w that minimises mean |y - Xw|. It resists outliers in y, though not those in X."""
    return _minimiser(Problem(X, y, absolute_loss))


def fit_logistic(X: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """Logistic regression: the w that minimises mean ln(1 + exp(-y·⟨w, x⟩)) + lam·‖w‖².

    With lam = 0 and separable classes no minimum exists: the loss keeps falling as w grows.
    The w returned is then a long one whose loss is 0 to rounding.
    """
    return _minimiser(Problem(X, y, logistic_loss, L2(lam)))


def fit_svm(X: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """The soft-margin SVM: the w that minimises mean max(0, 1 - y·⟨w, x⟩) + lam·‖w‖²."""
    return _minimiser(Problem(X, y, hinge_loss, L2(lam)))


def fit_ridge(X: ArrayLike, y: ArrayLike, lam: float) -> tuple[Array, float]:
    """The (w, b) that minimise mean (y - Xw - b)² + lam·‖w‖²."""
    w = _minimiser(Problem(X, y, squared_loss, L2(lam), intercept=True))
    return w[1:], float(w[0])


def fit_lasso(X: ArrayLike, y: ArrayLike, lam: float) -> tuple[Array, float]:
    """The (w, b) that minimise mean (y - Xw - b)² + lam·‖w‖₁. Dropped weights are exactly 0."""
    w = _minimiser(Problem(X, y, squared_loss, L1(lam), intercept=True))
    return w[1:], float(w[0])


def fit_elastic_net(X: ArrayLike, y: ArrayLike, lam1: float, lam2: float) -> tuple[Array, float]:
    """The (w, b) that minimise mean (y - Xw - b)² + lam1·‖w‖₁ + lam2·‖w‖²."""
    w = _minimiser(Problem(X, y, squared_loss, ElasticNet(lam1, lam2), intercept=True))
    return w[1:], float(w[0])


def lasso_lam_max(X: ArrayLike, y: ArrayLike) -> float:
    """The least lam at which the lasso drops every weight: the loss's steepest slope at w = 0."""
    X, y = check.examples(X, y)
    return float(np.abs(2 * (y - y.mean()) @ centre(X)[0]).max() / len(y))


def regularisation_path(
    X: ArrayLike, y: ArrayLike, lams: ArrayLike, mix: float = 1.0
) -> tuple[Array, Array]:
    """The fits for the penalties lam·(mix·‖w‖₁ + (1 - mix)·‖w‖²), in the order of `lams`.

    mix = 1 is the lasso and mix = 0 is ridge. Returns W, with shape (len(lams), d), and the
    intercepts b, with shape (len(lams),).
    """
    X, y = check.examples(X, y)
    lams, mix = check.vector(lams, "lams"), float(check.probability(mix, "mix"))
    check.positive(float(lams.min()), "every lam")
    (X, x_mean), y_mean = centre(X), y.mean()
    W = _lasso_path(X, y - y_mean, lams, mix) if mix else _ridge_path(X, y - y_mean, lams)
    return W, y_mean - W @ x_mean


def _lasso_path(X: Array, y: Array, lams: Array, mix: float) -> Array:
    """From the sparse end, each fit starts at the one before."""
    n, d = X.shape
    of_loss, pull = products_of(np.sqrt(2 / n) * X), 2 * y @ X / n
    W, w = np.empty((len(lams), d)), np.zeros(d)
    for k in np.argsort(-lams):
        hessian = of_loss.plus(np.full(d, 2 * lams[k] * (1 - mix)))
        W[k] = w = minimise_l1_quadratic(hessian @ w - pull, hessian, np.full(d, lams[k] * mix), w)
    return W


def _ridge_path(X: Array, y: Array, lams: Array) -> Array:
    """One decomposition serves every lam."""
    n, d = X.shape
    if d > n:
        span = row_span(X)
        return span.weights(_ridge_path(span.XV, y, lams).T).T
    sizes = column_sizes(X)
    if ((sizes > 0) & (sizes < 1e-8 * sizes.max())).any():  # The SVD would lose these columns.
        return np.array([ridge(X, y, lam) for lam in lams])
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return (s / (s**2 + n * lams[:, None]) * (U.T @ y)) @ Vt


def _minimiser(problem: Problem) -> Array:
    result = solve(problem)
    if not result.converged:
        message = f"the fit stopped short of the minimum ({result.status}); try a larger penalty"
        warnings.warn(message, RuntimeWarning, stacklevel=3)
    return result.w
