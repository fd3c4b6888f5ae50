"""With far more features than rows, fits are still optimal, and need no d by d matrix."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers import solvers
from helpers.losses import absolute_loss, hinge_loss, logistic_loss, sigmoid_loss, squared_loss
from helpers.penalties import L1, L2, NO_PENALTY, ElasticNet, Lp
from helpers.problem import Problem
from tests.core.cases import by_name, classification, optimality_violation, regression
from tests.core.test_direct import exact_ridge
from tests.core.test_solve import linear_programme_minimum

pytestmark = pytest.mark.filterwarnings("error")
PENALTIES = [NO_PENALTY, L2(0.1), L1(0.05), ElasticNet(0.002, 1)]


def wide(loss, penalty, d):
    """Some rows and some columns repeat."""
    rng = np.random.default_rng(0)
    X, y = (classification if loss.classification else regression)(rng, 12, d)
    X[1], y[1], X[:, 1] = X[0], y[0], X[:, 0]
    return Problem(X + 3, y, loss, penalty, weights=rng.uniform(0.5, 2, 12), intercept=True)


def solved_in_little_memory(problem):
    tracemalloc.start()
    try:
        result = solvers.solve(problem)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 20 * problem.X.nbytes  # A d by d matrix is 50 times as large as X.
    assert result.converged
    return result


@pytest.mark.parametrize("penalty", PENALTIES, ids=str)
@pytest.mark.parametrize(
    "loss",
    [squared_loss, logistic_loss, pytest.param(sigmoid_loss, marks=pytest.mark.slow)],
    ids=by_name,
)
def test_smooth_losses(loss, penalty):
    problem = wide(loss, penalty, 600)
    assert optimality_violation(problem, solved_in_little_memory(problem).w) < 1e-6


@pytest.mark.slow
@pytest.mark.parametrize("p", [0.5, 1.5, 3])
def test_lp_penalties(p):
    problem = wide(squared_loss, Lp(0.1, p), 600)
    w = solved_in_little_memory(problem).w
    assert w[1:].any()
    assert_allclose(problem.gradient(w)[w != 0], 0, atol=1e-6)


@pytest.mark.parametrize("loss", [hinge_loss, absolute_loss], ids=by_name)
def test_kinked_losses_with_l1_match_linear_programming(loss):
    problem = wide(loss, L1(0.05), 600)
    w = solved_in_little_memory(problem).w
    assert problem.value(w) == pytest.approx(linear_programme_minimum(problem), abs=1e-7)
    assert np.count_nonzero(w) <= 13


@pytest.mark.parametrize("loss", [hinge_loss, absolute_loss], ids=by_name)
def test_kinked_losses_with_l2_agree_by_two_routes(loss):
    problem = wide(loss, L2(5), 600)
    assert_allclose(
        solved_in_little_memory(problem).w, solvers.interior_point(problem).w, atol=1e-5
    )


def test_an_elastic_net_that_fits_every_row_exactly_converges():
    X, y = regression(np.random.default_rng(1), 19, 400)
    result = solvers.solve(Problem(X, y, absolute_loss, ElasticNet(0.02, 0.1), intercept=True))
    assert result.converged
    assert_allclose(X @ result.w[1:] + result.w[0], y, atol=1e-5)


@pytest.mark.parametrize("spread", [0, 9])
def test_ridge_matches_exact_arithmetic_in_mixed_units(spread):
    rng = np.random.default_rng(0)
    X, y = regression(rng, 4, 9)
    X[:, 5] *= 10**spread
    assert_allclose(solvers.ridge(X, y, 0.1), exact_ridge(X, y, 0.1), rtol=1e-8)


def test_newtons_method_refuses_a_hessian_that_dwarfs_the_data():
    with pytest.raises(ValueError, match="use solve"):
        solvers.newton(wide(logistic_loss, L2(1), 20_000))
