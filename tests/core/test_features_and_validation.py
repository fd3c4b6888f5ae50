import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import gaussian_kde
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KernelDensity
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from helpers import density, validation
from helpers.features import Scaler, add_intercept, polynomial_features, standardize
from helpers.losses import squared_loss
from helpers.metrics import mse, rmse
from helpers.problem import Problem
from tests.core.cases import log_uniform, regression, rngs

pytestmark = pytest.mark.filterwarnings("error")


@given(rng=rngs, d=st.integers(1, 4), degree=st.integers(0, 5))
def test_polynomial_features_match_scikit_learn(rng, d, degree):
    X = rng.normal(size=(6, d))
    assert_allclose(polynomial_features(X, degree), PolynomialFeatures(degree).fit_transform(X))


def test_a_vector_is_one_feature_and_integers_do_not_overflow():
    assert_array_equal(add_intercept([2, 3]), [[1, 2], [1, 3]])
    assert_allclose(polynomial_features([1000], 9), [1000.0 ** np.arange(10)])


@given(rng=rngs)
def test_standardize_matches_scikit_learn_with_a_constant_column(rng):
    train, val = np.column_stack([rng.normal(3, 5, (30, 2)), np.full(30, 0.1)]), rng.random((4, 3))
    scaler = StandardScaler().fit(train)
    for ours, X in zip(standardize(train, val), (train, val), strict=True):
        assert_allclose(ours, scaler.transform(X), atol=1e-12)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_a_total_of_shares_is_constant_and_a_time_stamp_is_not(unit):
    total = np.random.default_rng(0).dirichlet(np.ones(20), 50).sum(axis=1)
    seconds = np.arange(50.0)
    assert np.ptp(total) > 0
    scaler = Scaler.fit(unit * np.column_stack([total, 1.7e9 + seconds]))
    assert_allclose(scaler.scale, [1, unit * seconds.std()], rtol=1e-6)


def test_the_columns_of_a_data_frame_are_matched_by_name():
    X, y = regression(np.random.default_rng(0))
    table, w = pd.DataFrame(X + np.arange(4), columns=list("abcd")), np.arange(4)
    problem, expected = Problem(table, y, squared_loss), standardize(table, table)[0]
    for new in table[list("dbac")], table.to_numpy(), pd.DataFrame(table.to_numpy()):
        assert_allclose(problem.predict(w, new), table @ w)
        assert_allclose(standardize(table, new)[1], expected)


def test_a_masked_array_that_hides_nothing_is_an_array():
    assert mse(np.ma.masked_invalid([1.0, 2]), [1, 4]) == 2


def assert_partition(folds, n):
    assert_array_equal(np.sort(np.concatenate([val for _, val in folds])), range(n))
    assert np.ptp([len(val) for _, val in folds]) <= 1
    for split in folds:
        assert_array_equal(np.sort(np.concatenate(split)), range(n))


@given(rng=rngs, k=st.integers(2, 9), extra=st.integers(0, 30))
def test_folds_partition_the_rows_and_keep_the_classes_balanced(rng, k, extra):
    n = k + extra
    y = rng.choice([-1, 1, 2], n, p=[0.7, 0.2, 0.1])
    plain, stratified = validation.kfold(n, k, rng), validation.stratified_kfold(y, k, rng)
    assert len(plain) == len(stratified) == k
    assert_partition(plain, n)
    assert_partition(stratified, n)
    for label in set(y):
        assert np.ptp([np.sum(y[val] == label) for _, val in stratified]) <= 1


@pytest.mark.parametrize(
    "split",
    [
        lambda rng: validation.holdout_split(40, 10, rng),
        lambda rng: validation.kfold(40, 4, rng)[0],
        lambda rng: validation.stratified_kfold(np.arange(40) % 2, 4, rng)[0],
    ],
)
def test_splits_take_their_randomness_from_rng(split):
    (train, first), (_, again), (_, other) = (split(np.random.default_rng(s)) for s in (0, 0, 1))
    assert len(first) == 10
    assert sorted([*train, *first]) == list(range(40))
    assert first.tolist() == again.tolist() != other.tolist()


def test_cross_validation_matches_scikit_learn():
    rng = np.random.default_rng(0)
    X, y = regression(rng, 13)
    uneven = validation.kfold(13, 5, rng)
    for ours, theirs in (uneven, uneven), (validation.leave_one_out(13), LeaveOneOut()):
        expected = -cross_val_score(Ridge(), X, y, cv=theirs, scoring="neg_mean_squared_error")
        arguments = lambda X, y: Ridge().fit(X, y).predict, mse, X, y, ours
        assert_allclose(validation.fold_losses(*arguments), expected)
        assert validation.cross_validate(*arguments) == pytest.approx(expected.mean())


def test_select_degree_refits_the_best_degree_on_all_rows():
    rng = np.random.default_rng(0)
    x = rng.uniform(size=30)
    y = np.cos(1.5 * np.pi * x) + rng.normal(0, 0.1, 30)
    degree, w = validation.select_degree(x, y, [15, 1, 4], iter(validation.kfold(30, 10, rng)))
    assert degree == 4
    assert_allclose(w, np.polynomial.polynomial.polyfit(x, y, 4))


def wiggle(noise):
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, 80)
    y = np.polynomial.Chebyshev.basis(7)(x) + rng.normal(0, noise, 80)
    return x, y, [9, *range(9)], validation.kfold(80, 4, rng)


@pytest.mark.parametrize("noise", [0, 0.05])
@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-9, 0), (8e8, 9e8), (50, 273)])
def test_select_degree_follows_units_and_offsets(noise, unit, origin):
    x, y, degrees, folds = wiggle(noise)
    curve = np.polynomial.Polynomial.fit(x, y, 7)(x)
    x = unit * x + origin
    degree, w = validation.select_degree(x, unit * (y + 1000), degrees, folds)
    assert degree == 7
    assert rmse(curve, polynomial_features(x, 7) @ w / unit - 1000) < 1e-5


@pytest.mark.parametrize(("unit", "origin"), [(10, 2010), (1e6, 1.7e9)], ids=["years", "Unix"])
def test_select_degree_returns_no_weights_that_rounding_has_spoilt(unit, origin):
    x, y, degrees, folds = wiggle(0.05)
    x = unit * x + origin
    with pytest.raises(ValueError, match=r"best degree is 7.*Scaler.fit\(x\)\(x\)"):
        validation.select_degree(x, y, degrees, folds)
    z = Scaler.fit(x)(x)
    degree, w = validation.select_degree(z, y, degrees, folds)
    assert rmse(y, polynomial_features(z, degree) @ w) < 0.06


@given(rng=rngs, width=log_uniform(0.3, 10))
def test_kde_matches_scikit_learn(rng, width):
    train, val = rng.normal(size=30), rng.normal(size=7)
    expected = KernelDensity(bandwidth=width).fit(train[:, None]).score_samples(val[:, None])
    assert density.kde_log_likelihood(train, val, width) == pytest.approx(expected.mean())


def test_kde_matches_scipy_over_several_blocks():
    train, points = np.random.default_rng(0).normal(size=500), np.linspace(-5, 5, 701)
    expected = gaussian_kde(train, 0.2 / train.std(ddof=1))(points)
    assert_allclose(density.kde_density(train, points, 0.2), expected)


def test_kde_far_from_the_data():
    assert density.kde_log_likelihood([0], [100], 1) == pytest.approx(-5000 - np.log(2 * np.pi) / 2)
