"""Each model against scikit-learn's, which also checks each conversion of lam."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model, svm
from sklearn.datasets import load_diabetes

from helpers import solvers
from helpers.features import add_intercept
from helpers.losses import hinge_loss, logistic_loss, perceptron_loss, squared_loss
from helpers.metrics import mae
from helpers.penalties import L1, L2
from helpers.problem import Problem
from tests.core.cases import classification, log_uniform, regression, rngs

n = 40
lams = log_uniform(1e-3, 3)
TIGHT = {"tol": 1e-12, "max_iter": 100_000}


def assert_same_fit(fit, model):
    assert_allclose(fit[0], model.coef_, atol=1e-7)
    assert_allclose(fit[1], model.intercept_, atol=1e-7)
    assert_array_equal(fit[0] == 0, model.coef_ == 0)


def weights_of(model):
    return np.append(model.intercept_, model.coef_)


@given(rng=rngs)
def test_least_squares_and_line(rng):
    X, y = regression(rng)
    model = linear_model.LinearRegression()
    assert_allclose(solvers.least_squares(add_intercept(X), y), weights_of(model.fit(X, y)))
    assert_allclose(solvers.fit_line(X[:, 0], y)[::-1], weights_of(model.fit(X[:, :1], y)))


@given(rng=rngs)
def test_least_absolute_deviations_is_median_regression(rng):
    X, y = regression(rng)
    w = solvers.least_absolute_deviations(add_intercept(X), y)
    expected = linear_model.QuantileRegressor(alpha=0).fit(X, y).predict(X)
    assert mae(y, add_intercept(X) @ w) == pytest.approx(mae(y, expected))


@given(rng=rngs, lam=lams)
def test_summed_loss_alpha_is_n_lam(rng, lam):
    X, y = regression(rng, n)
    assert_allclose(
        solvers.ridge(X, y, lam), np.linalg.solve(X.T @ X + n * lam * np.eye(4), X.T @ y)
    )


@given(rng=rngs, lam=lams)
def test_ridge_alpha_is_n_lam(rng, lam):
    X, y = regression(rng, n)
    assert_same_fit(solvers.fit_ridge(X, y, lam), linear_model.Ridge(alpha=n * lam).fit(X, y))


@given(rng=rngs, lam=lams)
def test_lasso_alpha_is_half_lam(rng, lam):
    X, y = regression(rng, n)
    assert_same_fit(solvers.fit_lasso(X, y, lam), linear_model.Lasso(lam / 2, **TIGHT).fit(X, y))


@given(rng=rngs, lam1=lams, lam2=lams)
def test_elastic_net_alpha_is_half_lam1_plus_lam2(rng, lam1, lam2):
    X, y = regression(rng, n)
    alpha = lam1 / 2 + lam2
    model = linear_model.ElasticNet(alpha, l1_ratio=lam1 / 2 / alpha, **TIGHT).fit(X, y)
    assert_same_fit(solvers.fit_elastic_net(X, y, lam1, lam2), model)


@given(rng=rngs, lam=lams)
def test_logistic_C_is_one_over_2_n_lam(rng, lam):
    X, y = classification(rng, n)
    model = linear_model.LogisticRegression(
        C=1 / (2 * n * lam), solver="newton-cholesky", tol=1e-10
    )
    w = solvers.solve(Problem(X, y, logistic_loss, L2(lam), intercept=True)).w
    assert_allclose(w, weights_of(model.fit(X, y)), atol=1e-6)
    model.set_params(fit_intercept=False)
    assert_allclose(solvers.fit_logistic(X, y, lam), model.fit(X, y).coef_[0], atol=1e-6)


@given(rng=rngs, lam=log_uniform(1e-3, 0.3))
def test_l1_logistic_C_is_one_over_n_lam(rng, lam):
    X, y = classification(rng, n)
    model = linear_model.LogisticRegression(
        C=1 / (n * lam),
        l1_ratio=1,
        solver="liblinear",
        fit_intercept=False,
        tol=1e-8,
        random_state=0,
    )
    w = solvers.solve(Problem(X, y, logistic_loss, L1(lam))).w
    assert_allclose(w, model.fit(X, y).coef_[0], atol=1e-4)


@given(rng=rngs, lam=log_uniform(1e-4, 100))
def test_svc_C_is_one_over_2_n_lam(rng, lam):
    X, y = classification(rng, n)
    problem = Problem(X, y, hinge_loss, L2(lam), intercept=True)
    theirs = weights_of(svm.SVC(C=1 / (2 * n * lam), kernel="linear", tol=1e-8).fit(X, y))
    result = solvers.solve(problem)
    assert result.value <= problem.value(theirs) + 1e-9
    assert_allclose(result.w[1:], theirs[1:], rtol=2e-3, atol=2e-4)


@given(rng=rngs, lam=lams)
def test_linear_svc_C_is_one_over_2_n_lam(rng, lam):
    X, y = classification(rng, n)
    model = svm.LinearSVC(
        C=1 / (2 * n * lam),
        loss="hinge",
        fit_intercept=False,
        random_state=0,
        tol=1e-8,
        max_iter=10**6,
    )
    assert_allclose(solvers.fit_svm(X, y, lam), model.fit(X, y).coef_[0], atol=2e-4)


@given(rng=rngs, lam=lams, penalty=st.sampled_from([L1, L2]))
def test_sample_weights(rng, lam, penalty):
    (X, y), weights = regression(rng), rng.uniform(0, 5, n)
    models = {L1: linear_model.Lasso(lam / 2, **TIGHT), L2: linear_model.Ridge(weights.sum() * lam)}
    w = solvers.solve(Problem(X, y, squared_loss, penalty(lam), weights=weights, intercept=True)).w
    assert_allclose(w, weights_of(models[penalty].fit(X, y, weights)), atol=1e-7)


def test_lasso_path_on_the_diabetes_data():
    X, y = load_diabetes(return_X_y=True)
    knots, _, weights = linear_model.lars_path(X, y - y.mean(), method="lasso")
    W, _ = solvers.regularisation_path(X, y, 2 * knots[:-1])
    assert_allclose(W, weights.T[:-1], atol=1e-5)


def test_sgd_on_the_perceptron_loss_is_the_perceptron():
    X, y = classification(np.random.default_rng(0), n)
    model = linear_model.Perceptron(shuffle=False, max_iter=3, tol=None).fit(X, y)
    rows = np.tile(np.arange(n), 3)[:, None]
    result = solvers.sgd(Problem(X, y, perceptron_loss, intercept=True), None, 1, rows)
    assert_allclose(result.w, weights_of(model))
