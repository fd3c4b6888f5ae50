import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from helpers.losses import hinge_loss, logistic_loss, squared_loss
from helpers.penalties import L1, L2, NO_PENALTY, ElasticNet, Lp
from helpers.problem import Problem
from helpers.solvers import numerical_gradient
from tests.core.cases import (
    KINKED,
    SMOOTH,
    by_name,
    classification,
    random_problem,
    regression,
    rngs,
)

pytestmark = pytest.mark.filterwarnings("error")
SMOOTH_PENALTIES = [NO_PENALTY, L2(0.3), Lp(0.2, 2), Lp(0.2, 3.5)]
PENALTIES = [*SMOOTH_PENALTIES, L1(0.4), ElasticNet(0.2, 0.5), Lp(0.2, 1.5), Lp(0.2, 0.5)]


def test_value_is_mean_loss_plus_penalty_and_spares_the_intercept():
    X, y = [[1], [3]], [1, -1]
    assert Problem(X, y, squared_loss, L2(10)).value([2]) == (1 + 49) / 2 + 40
    assert Problem(X, y, hinge_loss, L1(10), intercept=True).value([5, 2]) == 12 / 2 + 20


def test_numerical_gradient_uses_central_differences():
    assert_allclose(numerical_gradient(lambda w: w[0] ** 3 + 2 * w[1], [1, 1], 0.5), [3.25, 2])


@pytest.mark.parametrize("loss", SMOOTH + KINKED, ids=by_name)
@given(rng=rngs, penalty=st.sampled_from(PENALTIES))
def test_gradient_matches_finite_differences(loss, rng, penalty):
    problem = random_problem(rng, loss, penalty)
    w = rng.normal(size=problem.d) / 2
    expected = numerical_gradient(problem.value, w, 1e-7)
    assert_allclose(problem.gradient(w), expected, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("loss", SMOOTH, ids=by_name)
@given(rng=rngs, penalty=st.sampled_from(SMOOTH_PENALTIES))
def test_hessian_matches_finite_differences_and_stays_below_L(loss, rng, penalty):
    problem = random_problem(rng, loss, penalty)
    w = rng.normal(size=problem.d) / 2
    assert_allclose(problem.hessian(w), numerical_gradient(problem.gradient, w), 1e-6, 1e-7)
    assert np.linalg.norm(problem.hessian(w), 2) <= problem.smoothness * (1 + 1e-12)
    assert problem.smoothness <= problem.row_smoothness


def test_smoothness_of_ridge_is_the_top_eigenvalue():
    X, y = regression(np.random.default_rng(0))
    problem = Problem(X, y, squared_loss, L2(0.5))
    assert problem.smoothness == pytest.approx(np.linalg.eigvalsh(2 * X.T @ X / len(y))[-1] + 1)
    assert problem.row_smoothness == pytest.approx(2 * (X**2).sum(axis=1).max() + 1)


@given(rng=rngs)
def test_batch_gradients_average_to_the_full_gradient(rng):
    problem = random_problem(rng, logistic_loss, L2(0.3))
    w = rng.normal(size=problem.d)
    estimates = [problem.gradient(w, rows) for rows in rng.permutation(40).reshape(8, 5)]
    assert_allclose(np.mean(estimates, axis=0), problem.gradient(w), atol=1e-12)


@given(rng=rngs)
def test_whole_number_weights_repeat_rows(rng):
    X, y = classification(rng)
    counts, w = rng.integers(0, 4, len(y)), rng.normal(size=4)
    weighted = Problem(X, y, logistic_loss, L2(0.1), weights=counts)
    repeated = Problem(X.repeat(counts, axis=0), y.repeat(counts), logistic_loss, L2(0.1))
    assert weighted.value(w) == pytest.approx(repeated.value(w))
    assert weighted.smoothness == pytest.approx(repeated.smoothness)


def test_values_on_a_grid_larger_than_one_block():
    rng = np.random.default_rng(0)
    problem = Problem(*classification(rng, 500), hinge_loss, L1(0.1), intercept=True)
    grid = rng.normal(size=(20, 21, 5))
    assert_allclose(problem.values(grid), np.apply_along_axis(problem.value, -1, grid))


def test_predict_and_prox_treat_the_first_entry_as_the_intercept():
    problem = Problem([[1], [3]], [0, 0], squared_loss, L1(1), intercept=True)
    assert_allclose(problem.predict([5, 2]), [7, 11])
    assert_allclose(problem.predict([5, 2], [[0]]), [5])
    assert_allclose(problem.prox([5, 2], 0.5), [5, 1.5])
