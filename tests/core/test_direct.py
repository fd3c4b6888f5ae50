from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from helpers.features import polynomial_features
from helpers.solvers import fit_line, fit_ridge, least_squares, ridge, ridge_filter
from tests.core.cases import log_uniform, regression, rngs

pytestmark = pytest.mark.filterwarnings("error")


def exact_ridge(X, y, lam):
    """The normal equations, solved by elimination in rational arithmetic."""
    X, y = np.vectorize(Fraction)(X), np.vectorize(Fraction)(y)
    n, d = X.shape
    system = np.column_stack([X.T @ X + n * Fraction(lam) * np.eye(d, dtype=int), X.T @ y])
    for j in range(d):
        pivot = system[j] / system[j, j]
        system -= np.outer(system[:, j], pivot)
        system[j] = pivot
    return system[:, -1].astype(float)


def test_fit_line_far_from_the_origin():
    x = np.arange(10.0)
    slope, intercept = fit_line(x + 1e8, 3 * x + 1)
    assert (slope, intercept) == pytest.approx((3, 1 - 3e8), rel=1e-12)


@given(rng=rngs, n=st.integers(1, 60), d=st.integers(1, 12))
def test_least_squares_is_the_shortest_minimiser(rng, n, d):
    X, y = regression(rng, n, d)
    X = np.column_stack([X, 3 * X[:, 0], np.zeros(n)])
    assert_allclose(least_squares(X, y), np.linalg.pinv(X, rtol=1e-12) @ y, atol=1e-8)


@given(rng=rngs)
def test_least_squares_at_condition_number_1e9(rng):
    U, V = np.linalg.qr(rng.normal(size=(50, 5)))[0], np.linalg.qr(rng.normal(size=(5, 5)))[0]
    X, y = U * np.logspace(0, -9, 5) @ V, rng.normal(size=50)
    assert np.linalg.norm(X @ least_squares(X, y) - U @ U.T @ y) < 1e-6 * np.linalg.norm(y)


@given(rng=rngs)
def test_least_squares_ignores_units_even_with_a_repeated_column(rng):
    X, y = regression(rng)
    rescaled = X[:, [0, 1, 2, 3, 0]] * 10 ** rng.uniform(-12, 12, 5)
    assert_allclose(rescaled @ least_squares(rescaled, y), X @ np.linalg.lstsq(X, y)[0], atol=1e-6)


def test_least_squares_on_zeros():
    assert_allclose(least_squares(np.zeros((3, 2)), [1, 2, 3]), 0)


@pytest.mark.parametrize(("span", "lam"), [(1, 1e-16), (1, 1e-8), (1, 100), (5, 1e-3)])
def test_ridge_on_degree_15_matches_exact_arithmetic(span, lam):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 1, 30)
    X, y = polynomial_features(span * x, 15), np.cos(1.5 * np.pi * x) + rng.normal(0, 0.1, 30)
    assert_allclose(ridge(X, y, lam), exact_ridge(X, y, lam), rtol=1e-6)


@given(rng=rngs, lam=log_uniform(1e-6, 1e3), d=st.integers(1, 20))
def test_ridge_has_zero_gradient_for_tall_and_wide_data(rng, lam, d):
    X, y = regression(rng, 10, d)
    w, b = fit_ridge(X + 5, y, lam)
    residuals = y - (X + 5) @ w - b
    assert_allclose(residuals.mean(), 0, atol=1e-10)
    assert_allclose(X.T @ residuals / 10, lam * w, atol=1e-10)


def test_ridge_filter():
    assert_allclose(ridge_filter([0, 1, 3], 1), [0, 0.5, 0.3])
