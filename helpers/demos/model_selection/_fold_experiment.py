"""K-fold cross-validation, for every K, on a thousand independent samples at once.

The rows of a sample are already in random order, so row i goes to fold i mod K.
"""

from dataclasses import dataclass

import numpy as np

from helpers.data import true_cosine
from helpers.demos.shared.cosine import Array, basis, error_on_new_data, fit_every_degree

SAMPLES, POINTS = 1000, 30
FOLDS = np.arange(2, POINTS + 1)


@dataclass(frozen=True, eq=False)
class Experiment:
    """The estimates (len(FOLDS), SAMPLES), and the mean test error of fits to a whole sample."""

    estimates: Array
    truth: float


def _deal(rows: Array, k: int) -> Array:
    """From (samples, n, d) to (samples, k, largest fold, d). Short folds end in a row of zeros."""
    samples, n, d = rows.shape
    padded = np.pad(rows, [(0, 0), (0, -n % k), (0, 0)])
    return padded.reshape(samples, -1, k, d).swapaxes(1, 2)


def _fold_sizes(n: int, k: int) -> Array:
    return np.bincount(np.arange(n) % k).astype(float)


def least_squares_estimates(X: Array, y: Array) -> Array:
    """The cross-validated MSE for X (samples, n, d) and y (samples, n), for each K from 2 to n.

    Nothing is refitted. With r the residuals of the full fit and P its hat matrix, the misses on
    a fold, had it been left out, are (I - P[fold, fold])⁻¹·r[fold].
    """
    n, estimates = y.shape[1], []
    Q = np.linalg.qr(X)[0]
    residuals = y[..., None] - Q @ (Q.mT @ y[..., None])
    for k in range(2, n + 1):
        rows = _deal(Q, k)
        misses = np.linalg.solve(np.eye(rows.shape[2]) - rows @ rows.mT, _deal(residuals, k))
        estimates.append(np.mean(np.square(misses).sum(axis=(2, 3)) / _fold_sizes(n, k), axis=1))
    return np.array(estimates)


def majority_estimates(y: Array) -> Array:
    """The cross-validated error rate of voting on labels y (samples, n). A tie is half wrong."""
    n, estimates = y.shape[1], []
    for k in range(2, n + 1):
        held_out = _deal(y[..., None], k).sum(axis=(2, 3))
        vote = np.sign(y.sum(axis=1, keepdims=True) - held_out)
        estimates.append(np.mean(1 - vote * held_out / _fold_sizes(n, k), axis=1) / 2)
    return np.array(estimates)


def five_features(rng: np.random.Generator) -> Experiment:
    """A linear law in 5 Gaussian features, plus noise of variance 1, fitted by least squares."""
    X, noise = rng.standard_normal((SAMPLES, POINTS, 5)), rng.standard_normal((SAMPLES, POINTS))
    # The misses do not depend on the true weights, so those may as well be 0.
    weights = np.linalg.solve(X.mT @ X, X.mT @ noise[..., None])
    truth = 1 + np.square(weights).sum() / SAMPLES
    return Experiment(least_squares_estimates(X, noise), float(truth))


def line_on_the_cosine(rng: np.random.Generator) -> Experiment:
    """A straight line, which gains little from more data."""
    x = rng.random((SAMPLES, POINTS))
    y = true_cosine(x) + 0.1 * rng.standard_normal(x.shape)
    truth = error_on_new_data(fit_every_degree(x, y)[:, 1], 0.1).mean()
    return Experiment(least_squares_estimates(basis(x)[..., :2], y), float(truth))


def majority_vote(rng: np.random.Generator) -> Experiment:
    """Predict the more common label, when labels are tosses of a fair coin."""
    return Experiment(majority_estimates(rng.choice([-1.0, 1.0], (SAMPLES, POINTS))), 0.5)
