"""Random data sets and problems for the properties of the numerical core."""

import numpy as np
from hypothesis import strategies as st

from helpers import losses
from helpers.problem import Problem

CONVEX_SMOOTH = [
    losses.squared_loss,
    losses.quadratic_loss,
    losses.logistic_loss,
    losses.exponential_loss,
]
SMOOTH = [*CONVEX_SMOOTH, losses.sigmoid_loss]
KINKED = [losses.absolute_loss, losses.hinge_loss, losses.perceptron_loss]

rngs = st.integers(0, 2**32 - 1).map(np.random.default_rng)


def by_name(loss):
    return loss.name


def log_uniform(low, high):
    return st.floats(np.log10(low), np.log10(high)).map(lambda power: 10**power)


def regression(rng, n=40, d=4, noise=1.0):
    X = rng.normal(size=(n, d))
    return X, X @ rng.normal(size=d) + 0.5 + noise * rng.normal(size=n)


def classification(rng, n=40, d=4, noise=1.0):
    """Unequal classes. With no noise, a hyperplane separates them."""
    X, scores = regression(rng, n, d, noise)
    return X, np.where(scores > np.quantile(scores, 0.4), 1, -1)


def random_problem(rng, loss, penalty, n=40, d=4):
    """A problem that has, at random, sample weights and an intercept."""
    X, y = (classification if loss.classification else regression)(rng, n, d)
    weights = rng.uniform(0.2, 2, n) if rng.random() < 0.5 else None
    return Problem(X, y, loss, penalty, weights=weights, intercept=rng.random() < 0.5)


def optimality_violation(problem, w):
    """How far 0 is from the subdifferential, for a smooth loss with an elastic-net penalty."""
    lam1, lam2 = np.zeros((2, problem.d))
    lam1[problem.penalised], lam2[problem.penalised] = problem.penalty.lam1, problem.penalty.lam2
    slope = problem.loss_gradient(w) + 2 * lam2 * w
    return np.where(w == 0, np.abs(slope) - lam1, np.abs(slope + lam1 * np.sign(w))).max()
