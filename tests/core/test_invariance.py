"""A fit follows a change of units or of origin, and a row of weight zero changes nothing."""

from functools import partial

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from numpy.testing import assert_allclose, assert_array_equal

from helpers import density, metrics, solvers
from helpers.features import add_intercept, standardize
from helpers.losses import absolute_loss, exponential_loss, hinge_loss, logistic_loss, squared_loss
from helpers.penalties import L1, L2, NO_PENALTY, ElasticNet, Lp
from helpers.problem import Objective, Problem
from tests.core.cases import classification, regression, rngs

pytestmark = pytest.mark.filterwarnings("error")
few = settings(max_examples=3, phases=[Phase.generate])
PENALTIES = [NO_PENALTY, L2(0.05), L1(0.05), ElasticNet(0.05, 0.05), Lp(0.05, 0.5), Lp(0.05, 1.5)]
MODELS = [
    pytest.param(
        loss,
        penalty,
        id=f"{loss.name}-{penalty}",
        marks=[pytest.mark.slow] * (isinstance(penalty, Lp) or loss is exponential_loss),
    )
    for loss in (squared_loss, absolute_loss, logistic_loss, exponential_loss, hinge_loss)
    for penalty in PENALTIES
    if loss.smooth or not isinstance(penalty, Lp)
]


def examples(rng, loss, n=41, d=3):
    return (classification if loss.classification else regression)(rng, n, d, noise=3)


def in_new_units(penalty, of_loss, of_weights):
    """The penalty that keeps its balance with the loss when these two are multiplied."""
    if isinstance(penalty, Lp):
        return Lp(penalty.lam * of_loss / of_weights**penalty.p, penalty.p)
    return ElasticNet(penalty.lam1 * of_loss / of_weights, penalty.lam2 * of_loss / of_weights**2)


@pytest.mark.parametrize(("loss", "penalty"), MODELS)
@few
@given(rng=rngs)
def test_solve_follows_units_and_origins(loss, penalty, rng):
    X, y = examples(rng, loss)
    expected = solvers.solve(Problem(X, y, loss, penalty, intercept=True))
    x_unit, y_unit = 10 ** rng.uniform(-9, 9, 2)
    y_unit, y_origin = (1, 0) if loss.classification else (y_unit, 1e5)
    of_loss = y_unit ** (2 if loss is squared_loss else 1)
    penalty = in_new_units(penalty, of_loss, y_unit / x_unit)
    X, y = x_unit * (X + 1e5 * rng.normal(size=3)), y_unit * (y + y_origin)
    problem = Problem(X, y, loss, penalty, intercept=True)
    result = solvers.solve(problem)
    assert result.converged
    assert problem.value(result.w) / of_loss == pytest.approx(expected.value, rel=1e-7)
    assert_allclose(result.w[1:] * x_unit / y_unit, expected.w[1:], atol=1e-4)
    assert_array_equal(result.w[1:] == 0, expected.w[1:] == 0)


@pytest.mark.parametrize(("loss", "penalty"), MODELS)
@few
@given(rng=rngs)
def test_solve_ignores_rows_of_weight_zero(loss, penalty, rng):
    X, y = examples(rng, loss)
    weights = rng.uniform(0.5, 2, 41) * (np.arange(41) >= 4)
    X = np.column_stack([X, np.full(41, 0.1)])
    X[:4] = 1e6 * rng.normal(size=(4, 4))  # The last column varies only here.
    problem = Problem(X, y, loss, penalty, weights=weights, intercept=True)
    without = Problem(X[4:], y[4:], loss, penalty, weights=weights[4:], intercept=True)
    w = solvers.solve(problem).w
    assert_allclose(w, solvers.solve(without).w, atol=1e-6)
    assert w[-1] == pytest.approx(0, abs=1e-9)
    assert problem.value(w) == pytest.approx(without.value(w))
    assert_allclose(problem.gradient(w + 1), without.gradient(w + 1))


UNPENALISED = {
    "least squares": lambda X, y: solvers.least_squares(add_intercept(X), y),
    "absolute": lambda X, y: solvers.least_absolute_deviations(add_intercept(X), y),
    "ridge": lambda X, y: np.hstack(solvers.fit_ridge(X, y, 0)[::-1]),
    "lasso": lambda X, y: np.hstack(solvers.fit_lasso(X, y, 0)[::-1]),
    "logistic": lambda X, y: solvers.fit_logistic(add_intercept(X), np.sign(y), 0),
    "svm": lambda X, y: solvers.fit_svm(add_intercept(X), np.sign(y), 0),
}


@pytest.mark.parametrize("name", UNPENALISED)
@few
@given(rng=rngs)
def test_without_a_penalty_each_feature_may_have_its_own_unit_and_origin(name, rng):
    (X, y), fit = regression(rng, 61, 3, noise=3), UNPENALISED[name]
    moved = (X + 1e4 * rng.normal(size=3)) * 10 ** rng.uniform(-9, 9, 3)
    assert_allclose(add_intercept(moved) @ fit(moved, y), add_intercept(X) @ fit(X, y), atol=1e-4)


@pytest.mark.parametrize("name", UNPENALISED)
@pytest.mark.parametrize("scaled", [False, True])
def test_a_column_that_is_redundant_up_to_rounding_changes_no_prediction(name, scaled):
    rng, fit = np.random.default_rng(0), UNPENALISED[name]
    X, y = regression(rng, 80, 2, noise=3)
    totals = rng.dirichlet(np.ones(5), 80).sum(axis=1)
    more = np.column_stack([X, totals, X[:, 0] + 2024.15, X @ [0.1, 0.3]])
    train, new = standardize(more[:61], more[61:]) if scaled else (more[:61], more[61:])
    expected = add_intercept(X[61:]) @ fit(X[:61], y[:61])
    assert_allclose(add_intercept(new) @ fit(train, y[:61]), expected, atol=1e-5)


@pytest.mark.parametrize("d", [3, 60])
@pytest.mark.parametrize("mix", [0, 1])
@few
@given(rng=rngs)
def test_the_path_follows_units_and_origins(d, mix, rng):
    (X, y), (x_unit, y_unit) = regression(rng, 20, d), 10 ** rng.uniform(-9, 9, 2)
    moved, top = (x_unit * (X + 1e4), y_unit * (y - 1e4)), solvers.lasso_lam_max(X, y)
    assert solvers.lasso_lam_max(*moved) / (x_unit * y_unit) == pytest.approx(top)
    lams = top * np.array([0.5, 0.05])
    W, _ = solvers.regularisation_path(*moved, lams * x_unit * (y_unit if mix else x_unit), mix)
    assert_allclose(W * x_unit / y_unit, solvers.regularisation_path(X, y, lams, mix)[0], atol=1e-7)


def test_the_ridge_path_keeps_small_columns_beside_a_vast_one():
    X, y = regression(np.random.default_rng(0), 60, 30)
    X[:, 7] *= 1e17
    W, _ = solvers.regularisation_path(X, y, [0.1], mix=0)
    assert_allclose(W[0], solvers.fit_ridge(X, y, 0.1)[0], rtol=1e-8)


def by_epochs(solver, problem):
    epochs = np.random.default_rng(0).integers(problem.n, size=(200, problem.n))
    return solver(problem, None, 1 / (3 * problem.row_smoothness), epochs)


FIRST_ORDER = [
    solvers.gradient_descent,
    solvers.momentum,
    solvers.nesterov,
    solvers.proximal_gradient,
    partial(solvers.proximal_gradient, accelerate=True),
    solvers.coordinate_descent,
    partial(by_epochs, solvers.svrg),
    partial(by_epochs, solvers.saga),
]


@pytest.mark.parametrize("solver", FIRST_ORDER)
def test_first_order_methods_take_the_same_steps_in_any_units(solver):
    X, y = regression(np.random.default_rng(0), 20, 2)
    n_steps = []
    for x_unit, y_unit in (1, 1), (1, 1e-9), (1e-9, 1), (1e6, 1e12):
        result = solver(Problem(x_unit * X, y_unit * y, squared_loss))
        assert result.converged
        assert_allclose(result.w * x_unit / y_unit, np.linalg.lstsq(X, y)[0], atol=1e-7)
        n_steps.append(result.n_steps)
    assert np.ptp(n_steps) == 0


def test_neither_an_offset_nor_one_small_feature_passes_for_convergence():
    X, y = regression(np.random.default_rng(0), 20, 2)
    result = solvers.gradient_descent(Problem(X, y + 1e9, squared_loss, intercept=True))
    assert result.converged
    assert_allclose(result.w[1:], solvers.fit_ridge(X, y, 0)[0], atol=1e-4)
    assert solvers.gradient_descent(Problem(X * [1, 1e-10], y, squared_loss)).status == "step limit"


@pytest.mark.parametrize("solver", [partial(solvers.gradient_descent, step=0.25), solvers.newton])
def test_an_objective_in_small_units_is_not_converged_at_its_start(solver):
    bowl = Objective(lambda w: (w[0] - 1e-12) ** 2, lambda w: 2 * (w - 1e-12), lambda w: [[2.0]])
    result = solver(bowl, [0])
    assert result.converged
    assert_allclose(result.w, 1e-12)


@few
@given(rng=rngs)
def test_a_line_a_threshold_and_a_density_follow_units_and_origins(rng):
    (x, y), unit = rng.normal(size=(2, 30)), 10 ** rng.uniform(-9, 9)
    moved, (slope, intercept) = unit * (x + 1e4), solvers.fit_line(x, y)
    assert_allclose(solvers.fit_line(moved, y), (slope / unit, intercept - 1e4 * slope))
    threshold = partial(metrics.best_threshold, np.sign(x + y), cost_fp=1, cost_fn=1.3)
    assert_array_equal(moved > threshold(moved), x > threshold(x))
    assert_allclose(unit * density.kde_density(moved, moved, unit), density.kde_density(x, x, 1))


@pytest.mark.parametrize(
    "metric",
    [
        metrics.mse,
        metrics.mae,
        metrics.r2,
        metrics.threshold_sweep,
        metrics.average_precision,
        metrics.ams_curve,
        partial(metrics.best_threshold, cost_fp=1, cost_fn=2),
    ],
)
def test_metrics_ignore_rows_of_weight_zero(metric):
    rng = np.random.default_rng(0)
    y, scores, weights = rng.choice([-1, 1], 20), rng.normal(size=20), rng.random(20)
    scores[0], weights[0] = 1e200, 0
    assert_allclose(
        metric(y, scores, weights=weights), metric(y[1:], scores[1:], weights=weights[1:])
    )
