"""Penalised fits reach the minimum, judged by optimality conditions and by linear programming."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog, lsq_linear

from helpers import solvers
from helpers.demos.learners_job.playground import data_sets, design
from helpers.features import add_intercept, polynomial_features
from helpers.losses import (
    absolute_loss,
    hinge_loss,
    logistic_loss,
    perceptron_loss,
    sigmoid_loss,
    squared_loss,
)
from helpers.penalties import L1, L2, NO_PENALTY, ElasticNet, Lp
from helpers.problem import Problem
from tests.core.cases import (
    CONVEX_SMOOTH,
    SMOOTH,
    by_name,
    classification,
    log_uniform,
    optimality_violation,
    random_problem,
    regression,
    rngs,
)

pytestmark = pytest.mark.filterwarnings("error")
lams = log_uniform(1e-4, 100)
penalties = st.one_of(lams.map(L1), lams.map(L2), st.builds(ElasticNet, lams, lams))
AWKWARD = {
    "wide": lambda X: np.column_stack([np.sin(k * X) for k in range(1, 15)]),
    "repeated": lambda X: np.column_stack([X, X[:, 0], np.full(len(X), 0.1), 0 * X[:, 0]]),
    "whole numbers": np.round,
    "degree 15": lambda X: polynomial_features(np.abs(np.tanh(X[:, 0])), 15),
    "mixed units": lambda X: X * [1e-2, 1, 10, 100] + 10,
}


def linear_programme_minimum(problem):
    """Hinge or absolute loss with an L1 penalty, over w = w₊ - w₋ and one bound for each loss."""
    X, y, bounds = problem.X, problem.y, -np.eye(problem.n)
    lam = np.full(X.shape[1], problem.penalty.lam1)
    if problem.intercept:
        X, lam = add_intercept(X), np.append(0, lam)
    X = np.hstack([X, -X])
    if problem.loss is hinge_loss:
        A, b = np.hstack([-y[:, None] * X, bounds]), -np.ones(problem.n)
    else:
        A, b = np.block([[X, bounds], [-X, bounds]]), np.append(y, -y)
    return linprog(np.concatenate([lam, lam, problem.weights / problem.n]), A, b).fun


@pytest.mark.parametrize("loss", SMOOTH, ids=by_name)
@given(rng=rngs, penalty=penalties)
def test_solve_is_stationary_for_smooth_losses(loss, rng, penalty):
    problem = random_problem(rng, loss, penalty)
    result = solvers.solve(problem)
    assert result.converged
    assert optimality_violation(problem, result.w) < 1e-6
    assert result.value == pytest.approx(problem.value(result.w))


@pytest.mark.parametrize("seed", [201, 245, 253])
def test_an_intercept_on_the_sigmoids_plateau_does_not_stall(seed):
    assert solvers.solve(random_problem(np.random.default_rng(seed), sigmoid_loss, L1(1))).converged


@pytest.mark.parametrize("features", AWKWARD)
@given(rng=rngs, loss=st.sampled_from(CONVEX_SMOOTH), penalty=penalties, intercept=st.booleans())
def test_solve_is_stationary_on_awkward_features(features, rng, loss, penalty, intercept):
    X, y = classification(rng)
    problem = Problem(AWKWARD[features](X), y, loss, penalty, intercept=intercept)
    result = solvers.solve(problem)
    assert result.converged
    assert optimality_violation(problem, result.w) < 1e-6 * np.abs(problem.X).max()


@pytest.mark.parametrize("features", AWKWARD)
@given(
    rng=rngs, loss=st.sampled_from([hinge_loss, absolute_loss]), lam=lams, intercept=st.booleans()
)
def test_kinked_losses_with_l1_match_linear_programming(features, rng, loss, lam, intercept):
    X, y = classification(rng)
    weights = rng.integers(0, 4, len(y))
    problem = Problem(AWKWARD[features](X), y, loss, L1(lam), weights=weights, intercept=intercept)
    result, minimum = solvers.solve(problem), linear_programme_minimum(problem)
    assert result.converged
    assert problem.value(result.w) == pytest.approx(minimum, abs=1e-7)
    assert result.value - result.gap <= minimum + 1e-9


@given(rng=rngs, lam=lams, noise=st.sampled_from([0, 1]), intercept=st.booleans())
def test_svm_is_certified_by_its_duality_gap(rng, lam, noise, intercept):
    problem = Problem(*classification(rng, 100, 4, noise), hinge_loss, L2(lam), intercept=intercept)
    result = solvers.solve(problem)
    assert result.converged
    assert result.gap < 1e-8
    assert result.n_steps < 40
    early = solvers.interior_point(problem, 4)
    assert early.value - result.value <= early.gap + 1e-9


@given(rng=rngs, lam=log_uniform(1e-4, 10), intercept=st.booleans())
def test_svm_has_zero_as_a_subgradient(rng, lam, intercept):
    problem = Problem(*classification(rng), hinge_loss, L2(lam), intercept=intercept)
    w = solvers.interior_point(problem, tol=1e-12).w
    margins, pull = problem.A @ w, 2 * lam * w * problem.n
    pull[0] *= not intercept
    # Each row pushes with full strength inside the margin, and with any share of it on the margin.
    pull -= problem.A[margins < 1 - 1e-5].sum(axis=0)
    on_margin = problem.A[np.abs(margins - 1) <= 1e-5]
    if len(on_margin):
        pull -= lsq_linear(on_margin.T, pull, (0, 1), method="bvls").x @ on_margin
    assert np.abs(pull).max() < 1e-4


@pytest.mark.parametrize("loss", [hinge_loss, absolute_loss], ids=by_name)
@given(rng=rngs, penalty=penalties)
def test_no_nearby_point_beats_a_kinked_fit(loss, rng, penalty):
    problem = random_problem(rng, loss, penalty)
    w = solvers.solve(problem).w
    nearby = w + rng.normal(size=(300, problem.d)) * 10 ** rng.uniform(-5, 0, (300, 1))
    assert problem.value(w) <= problem.values(nearby).min() + 1e-7


def test_hinge_with_l1_drops_noise_features_exactly():
    X = np.random.default_rng(0).normal(size=(200, 6))
    w = solvers.solve(Problem(X, np.sign(X[:, 0]), hinge_loss, L1(0.15), intercept=True)).w
    assert_array_equal(np.flatnonzero(w[1:]), [0])


@given(rng=rngs, offset=st.sampled_from([0, 1e6]))
def test_least_absolute_deviations_matches_linear_programming(rng, offset):
    X, y = regression(rng)
    problem = Problem(add_intercept(X), y + offset, absolute_loss)
    w = solvers.least_absolute_deviations(problem.X, problem.y)
    assert problem.value(w) == pytest.approx(linear_programme_minimum(problem), rel=1e-6)


def test_least_absolute_deviations_ignores_an_outlier_and_fits_exact_data():
    X = polynomial_features(np.arange(9), 1)
    for outlier in 0, 50:
        y = X @ [1, 2] + outlier * (np.arange(9) == 3)
        assert_allclose(solvers.least_absolute_deviations(X, y), [1, 2], atol=1e-6)


@given(rng=rngs, lam=log_uniform(1e-8, 100))
def test_logistic_regression_on_separable_data(rng, lam):
    X, y = classification(rng, noise=0)
    problem = Problem(add_intercept(X), y, logistic_loss, L2(lam))
    assert np.linalg.norm(problem.gradient(solvers.fit_logistic(problem.X, y, lam))) < 1e-8


@pytest.mark.parametrize("smoothing", [0, 1], ids=["independent", "correlated"])
def test_logistic_regression_with_many_features_agrees_with_newton(smoothing):
    X, y = classification(np.random.default_rng(0), 1100, 130, noise=10)
    problem = Problem(X + smoothing * X.cumsum(axis=1), y, logistic_loss, L2(0.01), intercept=True)
    result = solvers.solve(problem)
    assert result.converged
    assert_allclose(result.w, solvers.newton(problem).w, atol=1e-7)


@pytest.mark.parametrize("loss", [logistic_loss, hinge_loss], ids=by_name)
def test_without_a_penalty_separable_data_reach_zero_loss(loss):
    problem = Problem(*classification(np.random.default_rng(0), noise=0), loss, intercept=True)
    assert problem.value(solvers.solve(problem).w) < 1e-9


def test_the_perceptron_loss_is_least_at_zero():
    result = solvers.solve(Problem(*classification(np.random.default_rng(0)), perceptron_loss))
    assert result.converged
    assert not result.w.any()


@pytest.mark.parametrize(
    "solver",
    [
        solvers.proximal_gradient,
        partial(solvers.proximal_gradient, accelerate=True),
        solvers.coordinate_descent,
        solvers.proximal_newton,
    ],
)
@given(rng=rngs, loss=st.sampled_from([squared_loss, logistic_loss]), lam=log_uniform(0.03, 3))
def test_proximal_methods_meet_the_optimality_conditions(solver, rng, loss, lam):
    problem = random_problem(rng, loss, ElasticNet(lam, lam * rng.integers(2)))
    result = solver(problem)
    assert result.converged
    assert optimality_violation(problem, result.w) < 1e-6


def test_acceleration_pays_on_an_ill_conditioned_lasso():
    X, y = regression(np.random.default_rng(0))
    problem = Problem(X * [1, 1, 3, 15], y, squared_loss, L1(0.01))
    fast = solvers.proximal_gradient(problem, accelerate=True)
    assert fast.n_steps < solvers.proximal_gradient(problem).n_steps / 5


@pytest.mark.parametrize("p", [0.5, 1, 1.5, 2, 3])
def test_solve_with_an_lp_penalty(p):
    problem = Problem(*regression(np.random.default_rng(1)), squared_loss, Lp(0.1, p))
    result = solvers.solve(problem)
    assert result.converged
    assert result.w.any()
    assert_allclose(problem.gradient(result.w)[result.w != 0], 0, atol=1e-6)
    assert_allclose(solvers.coordinate_descent(problem, result.w).w, result.w, atol=1e-6)


@pytest.mark.parametrize("p", [0.1, 0.5, 1.05, 1.5, 3])
def test_an_lp_penalty_on_income_rooms_and_a_flag(p):
    rng = np.random.default_rng(0)
    X = np.column_stack(
        [rng.normal(5e4, 2e4, 80), rng.integers(1, 8, 80), rng.integers(2, size=80)]
    )
    y = X @ [1e-3, 8, 15] + rng.normal(size=80)
    problem = Problem(X, y, squared_loss, Lp(0.01, p), intercept=True)
    result = solvers.solve(problem)
    assert result.converged
    assert result.value < problem.value(solvers.least_squares(add_intercept(X), y))
    assert_allclose(problem.gradient(result.w) / [1, 5e4, 1, 1], 0, atol=1e-6)


@pytest.mark.parametrize("penalty", [NO_PENALTY, L1(0.02), L2(0.02)])
def test_a_warm_start_at_the_solution_needs_no_step(penalty):
    X, y = classification(np.random.default_rng(0))
    problem = Problem(X + 3, y, logistic_loss, penalty, intercept=True)
    cold = solvers.solve(problem)
    assert cold.n_steps > 2
    assert solvers.solve(problem, cold.w).n_steps == 0


@pytest.mark.parametrize("features", AWKWARD)
@given(rng=rngs, mix=st.sampled_from([1, 0.5, 0]))
def test_every_point_of_the_path_is_optimal(features, rng, mix):
    X, y = regression(rng)
    X, strengths = AWKWARD[features](X), 10 ** rng.uniform(-5, 1, 5)
    for lam, w, b in zip(
        strengths, *solvers.regularisation_path(X, y, strengths, mix), strict=True
    ):
        problem = Problem(
            X, y, squared_loss, ElasticNet(lam * mix, lam * (1 - mix)), intercept=True
        )
        assert optimality_violation(problem, np.append(b, w)) < 1e-8


@given(rng=rngs)
def test_the_first_weight_enters_at_lam_max(rng):
    X, y = regression(rng)
    top = solvers.lasso_lam_max(X, y)
    assert np.count_nonzero(solvers.fit_lasso(X, y, top)[0]) == 0
    assert np.count_nonzero(solvers.fit_lasso(X, y, 0.9999 * top)[0]) == 1


def test_a_named_fit_warns_when_it_stops_short(monkeypatch):
    monkeypatch.setattr("helpers.solvers.models.solve", partial(solvers.interior_point, n_steps=1))
    with pytest.warns(RuntimeWarning, match="step limit"):
        solvers.fit_svm(*classification(np.random.default_rng(0)), 0.1)


@pytest.mark.parametrize(("fit", "columns", "lam"), [(1, 9, 1e-4), (4, 20, 1e-5)])
def test_svm_converges_where_rounding_unbalances_the_newton_system(fit, columns, lam):
    moons = design(data_sets()["moons"])
    rows = moons.training[fit]
    X, y = moons.scaled[fit][rows, :columns], moons.y[rows]
    assert solvers.solve(Problem(X, y, hinge_loss, L2(lam), intercept=True)).converged
