"""Gradient, momentum, Newton and stochastic methods: their updates, limits and failures."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from helpers import solvers
from helpers.losses import exponential_loss, logistic_loss, perceptron_loss, squared_loss
from helpers.penalties import L1, L2, NO_PENALTY, ElasticNet, Lp
from helpers.problem import Objective, Problem
from tests.core.cases import (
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
FIRST_ORDER = [solvers.gradient_descent, solvers.momentum, solvers.nesterov]
PARABOLA = Objective(lambda w: w @ w, lambda w: 2 * w, lambda w: 2 * np.eye(len(w)))
DOUBLE_WELL = Objective(
    lambda w: (w[0] ** 2 - 1) ** 2, lambda w: 4 * w * (w**2 - 1), lambda w: np.diag(12 * w**2 - 4)
)
bounded_losses = st.sampled_from([squared_loss, logistic_loss])


@pytest.fixture
def squares():
    return Problem(*regression(np.random.default_rng(0)), squared_loss)


@pytest.mark.parametrize(
    ("solver", "options", "expected"),
    [
        (solvers.gradient_descent, {}, [8, 4, 2, 1]),
        (solvers.momentum, {"beta": 0.5}, [8, 4, 0, -2]),
        (solvers.nesterov, {"beta": 0.5}, [8, 4, 1, -0.25]),
        (solvers.nesterov, {}, [8, 4, 1.5, 0.25]),
    ],
)
def test_iterates_worked_by_hand(solver, options, expected):
    result = solver(PARABOLA, [8], 0.25, n_steps=3, tol=0, keep_path=True, **options)
    assert_allclose(result.path[:, 0], expected)
    assert_array_equal(result.path_passes, [0, 1, 2, 3])
    assert (result.status, result.n_steps, result.passes) == ("step limit", 3, 3)
    assert result.value == pytest.approx(expected[-1] ** 2)


@pytest.mark.parametrize("solver", [*FIRST_ORDER, solvers.newton])
def test_no_steps_return_a_copy_of_the_start(solver, squares):
    w0 = np.ones(4)
    result = solver(squares, w0, n_steps=0, keep_path=True)
    assert_array_equal(result.path, [w0])
    assert not np.shares_memory(result.w, w0)


@pytest.mark.parametrize("solver", FIRST_ORDER)
@given(rng=rngs, loss=bounded_losses, lam=log_uniform(0.03, 10))
def test_first_order_methods_reach_zero_gradient(solver, rng, loss, lam):
    problem = random_problem(rng, loss, L2(lam))
    result = solver(problem, n_steps=5000)
    assert result.converged
    assert np.linalg.norm(problem.gradient(result.w)) < 1e-8


@pytest.mark.parametrize(("share", "status"), [(1.95, "converged"), (2.05, "diverged")])
def test_gradient_descent_diverges_past_2_over_L(squares, share, status):
    assert solvers.gradient_descent(squares, step=share / squares.smoothness).status == status


def test_slow_divergence_is_noticed_in_a_short_run():
    assert solvers.gradient_descent(PARABOLA, [1], 1.01, 5).diverged


@pytest.mark.parametrize("loss", [squared_loss, exponential_loss], ids=by_name)
@pytest.mark.parametrize("step", [50, 1e200])
def test_divergence_is_reported_quietly_with_a_finite_path(loss, step):
    rng = np.random.default_rng(0)
    problem, rows = Problem(*classification(rng), loss), rng.integers(40, size=(100, 5))
    results = [
        s(problem, None, step, keep_path=True) for s in [*FIRST_ORDER, solvers.proximal_gradient]
    ]
    for solver in solvers.sgd, solvers.svrg, solvers.saga:
        results.append(solver(problem, None, step, rows, keep_path=True))
    for result in results:
        assert result.diverged
        assert np.isfinite(result.path).all()
        assert not np.isnan(problem.values(result.path)).any()


def test_newton_solves_least_squares_in_one_step_in_any_units():
    X, y = regression(np.random.default_rng(0))
    units = np.array([1e-6, 1, 1e3, 1e6])
    result = solvers.newton(Problem(X * units, 1e-9 * y, squared_loss))
    assert (result.status, result.n_steps) == ("converged", 1)
    assert_allclose(result.w * units, 1e-9 * np.linalg.lstsq(X, y)[0])


@pytest.mark.parametrize("loss", SMOOTH, ids=by_name)
@given(rng=rngs, lam=log_uniform(1e-4, 10), p=st.sampled_from([2, 3]))
def test_newton_descends_to_zero_gradient_from_a_poor_start(loss, rng, lam, p):
    X, y = classification(rng)
    problem = Problem(X, y, loss, Lp(lam, p))
    result = solvers.newton(problem, 3 * rng.normal(size=4), keep_path=True)
    assert result.converged
    assert np.linalg.norm(problem.gradient(result.w)) < 1e-7
    assert np.all(np.diff(problem.values(result.path)) < 1e-11)


def test_pure_newton_climbs_to_a_maximum_that_the_line_search_avoids():
    assert_allclose(solvers.newton(DOUBLE_WELL, [0.2], line_search=False).w, 0, atol=1e-8)
    assert_allclose(solvers.newton(DOUBLE_WELL, [0.2]).w, 1)


def test_pure_newton_overshoots_where_the_line_search_converges():
    cone = Objective(
        lambda w: np.hypot(1, w[0]),
        lambda w: w / np.hypot(1, w),
        lambda w: np.diag(np.hypot(1, w) ** -3),
    )
    assert solvers.newton(cone, [2], line_search=False).diverged
    assert_allclose(solvers.newton(cone, [2]).w, 0, atol=1e-8)


def test_newton_reports_an_overflowing_start():
    problem = Problem(*classification(np.random.default_rng(0)), exponential_loss)
    assert solvers.newton(problem, np.full(4, 1e4)).diverged


@given(rng=rngs, n=st.integers(1, 30), size=st.integers(1, 40))
def test_minibatches_hold_each_row_once_a_pass(rng, n, size):
    batches = solvers.minibatches(n, size, rng, n_passes=2)
    assert [len(rows) for rows in batches] == 2 * [min(size, n - i) for i in range(0, n, size)]
    assert_array_equal(np.sort(np.concatenate(batches).reshape(2, n)), [range(n)] * 2)


def test_minibatches_are_reshuffled():
    first, second = solvers.minibatches(20, 20, np.random.default_rng(0), n_passes=2)
    assert first.tolist() != second.tolist()


def test_sgd_worked_by_hand():
    problem = Problem([[1], [2]], [1, 0], squared_loss)
    for steps in [0.5, 0.25], solvers.inverse_time(0.5), solvers.inverse_sqrt(0.5, 3):
        result = solvers.sgd(problem, [0], steps, [[0], [0, 1]], keep_path=True)
        assert_allclose(result.path[:, 0], [0, 1, 0])
        assert_allclose(result.path_passes, [0, 0.5, 1.5])
    assert solvers.sgd(problem, [3], [], []).w == 3


def test_sgd_on_whole_batches_is_the_heavy_ball(squares):
    result = solvers.sgd(squares, None, 0.1, [np.arange(40)] * 9, beta=0.7)
    assert_allclose(result.w, solvers.momentum(squares, None, 0.1, 0.7, 9).w)


def test_a_falling_step_goes_below_the_noise_floor_of_a_fixed_one(squares):
    batches = np.random.default_rng(0).integers(40, size=(4000, 1))
    fixed, falling = (
        squares.values(
            solvers.sgd(squares, None, steps, batches, keep_path=True).path[-500:]
        ).mean()
        - solvers.solve(squares).value
        for steps in (0.05, solvers.inverse_time(0.05, 0.05))
    )
    assert 0 < falling < fixed / 20


def test_the_perceptron_algorithm_separates_and_is_never_called_divergent():
    rng = np.random.default_rng(0)
    problem = Problem(*classification(rng, noise=0), perceptron_loss, intercept=True)
    batches = solvers.minibatches(40, 1, rng, n_passes=100)
    assert solvers.sgd(problem, None, 1, batches[:3]).status == "step limit"
    assert_array_equal(
        np.sign(problem.predict(solvers.sgd(problem, None, 1, batches).w)), problem.y
    )


@given(rng=rngs)
def test_svrg_follows_the_textbook_update(rng):
    problem = random_problem(rng, logistic_loss, L2(0.1))
    epochs, w = rng.integers(40, size=(2, 10)), np.zeros(problem.d)
    for rows in epochs:
        s = w
        for i in rows[:, None]:
            w = w - 0.1 * (problem.gradient(w, i) - problem.gradient(s, i) + problem.gradient(s))
    result = solvers.svrg(problem, None, 0.1, epochs)
    assert_allclose(result.w, w)
    assert result.passes == 2.5


@given(rng=rngs)
def test_saga_follows_the_textbook_update(rng):
    problem = random_problem(rng, logistic_loss, NO_PENALTY)
    epochs, w = rng.integers(40, size=(2, 10)), np.zeros(problem.d)
    table = np.array([problem.gradient(w, [i]) for i in range(40)])
    for i in epochs.flat:
        fresh = problem.gradient(w, [i])
        w, table[i] = w - 0.1 * (fresh - table[i] + table.mean(axis=0)), fresh
    result = solvers.saga(problem, None, 0.1, epochs)
    assert_allclose(result.w, w)
    assert result.passes == 1.5


@pytest.mark.parametrize("solver", [solvers.svrg, solvers.saga])
@given(
    rng=rngs, loss=bounded_losses, penalty=st.sampled_from([L2(0.2), L1(0.1), ElasticNet(0.1, 0.1)])
)
def test_variance_reduction_converges_with_a_fixed_step(solver, rng, loss, penalty):
    problem = random_problem(rng, loss, penalty, d=2)
    step = 1 / (3 * loss.max_curvature * (problem.weights * (problem.A**2).sum(axis=1)).max() + 1)
    result = solver(problem, None, step, rng.integers(40, size=(1000, 40)), tol=1e-7)
    assert result.converged
    assert optimality_violation(problem, result.w) < 1e-6
