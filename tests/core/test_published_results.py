"""Results that others certified or printed, reproduced from the published files."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import StratifiedKFold

from helpers import metrics, solvers
from helpers.features import Scaler, add_intercept, polynomial_features, standardize
from helpers.losses import logistic_loss
from helpers.penalties import L2
from helpers.problem import Problem

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST += [f"Wampler{k}" for k in range(1, 6)]


def nist_digits(folder, name):
    """The correct digits in the worst coefficient, for least_squares and for NumPy's lstsq."""
    table, certified, summary = (
        pd.read_csv(folder / "nist" / f"{stem}.csv")
        for stem in (name, "certified_coefficients", "certified_summary")
    )
    truth = certified.estimate[certified.dataset == name].to_numpy()
    model = summary.set_index("dataset").loc[name]
    y = table.pop("y").to_numpy(float)
    X = add_intercept(table) if name == "Longley" else polynomial_features(table, int(model.degree))
    X = X if model.intercept else X[:, 1:]
    fits = np.array([solvers.least_squares(X, y), np.linalg.lstsq(X, y)[0]])
    return -np.log10(np.abs(fits / truth - 1).max(axis=1).clip(1e-15))


@pytest.mark.parametrize("name", NIST)
def test_nist_certified_coefficients(published_data, name):
    ours, numpy = nist_digits(published_data, name)
    assert ours >= numpy - 1
    if name in ("Filip", "Pontius"):
        assert ours >= 7


@pytest.fixture(scope="module")
def prostate(published_data):
    """Training and test rows, and Table 3.3 of The Elements of Statistical Learning."""
    table = pd.read_csv(published_data / "prostate.csv")
    train, y = table.pop("train").to_numpy(bool), table.pop("lpsa").to_numpy()
    X = ((table - table.mean()) / table.std()).to_numpy()
    book = pd.read_csv(published_data / "prostate_esl_table_3_3.csv").fillna(0)
    return X[train], y[train], X[~train], y[~train], book


def test_prostate_least_squares(prostate):
    X, y, X_test, y_test, book = prostate
    w = solvers.least_squares(add_intercept(X), y)
    assert_allclose([*w, metrics.mse(y_test, add_intercept(X_test) @ w)], book.ls[:10], atol=5e-4)


def test_prostate_ridge(prostate):
    X, y, *_, book = prostate
    assert_allclose(solvers.fit_ridge(X, y, 24.35 / len(y))[0], book.ridge[1:9], atol=2e-3)


def test_prostate_lasso(prostate):
    X, y, *_, book = prostate
    scale = Scaler.fit(X).scale
    w, b = solvers.fit_lasso(X / scale, y, 2 * 0.209)
    assert_allclose([b, *w / scale], book.lasso[:9], atol=1e-3)
    assert_array_equal(w == 0, book.lasso[1:9] == 0)


def test_power_plant(published_data):
    table = pd.read_csv(published_data / "ccpp.csv")
    X, y = add_intercept(table[["AT", "V", "AP", "RH"]]), table.PE
    w = solvers.least_squares(X, y)
    assert w[0] == pytest.approx(454.6093, abs=5e-5)
    assert_allclose(w[1:], [-1.977513, -0.233916, 0.062083, -0.158054], atol=5e-7)
    assert metrics.rmse(y, X @ w) == pytest.approx(4.5571, abs=5e-5)
    assert metrics.r2(y, X @ w) == pytest.approx(0.92870, abs=5e-6)
    slope, intercept = solvers.fit_line(table.AT, y)
    assert (slope, intercept) == pytest.approx((-2.171320, 497.0341), rel=3e-7)
    assert metrics.rmse(y, slope * table.AT + intercept) == pytest.approx(5.4251, abs=5e-5)


@pytest.mark.parametrize(
    ("n", "ranking", "significance"),
    [(9998, [0.743, 0.814, 0.787], [1.97, 1.08]), (7521, [0.749, 0.813, 0.664], [1.86, 1.08])],
)
def test_atlas_logistic_regression(published_data, n, ranking, significance):
    events = pd.read_csv(published_data / "higgs_atlas_10k.csv.gz", nrows=n)
    X, y = events.filter(regex="^(DER|PRI)_").to_numpy(), np.where(events.Label == "s", 1, -1)
    scores = np.empty(n)
    for train, val in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
        Z_train, Z_val = standardize(X[train], X[val])
        problem = Problem(
            Z_train, y[train], logistic_loss, L2(1 / (2 * len(train))), intercept=True
        )
        scores[val] = problem.predict(solvers.solve(problem).w, Z_val)

    selected = metrics.classify(scores)
    figures = (
        metrics.accuracy(y, selected),
        metrics.roc_auc(y, scores),
        metrics.average_precision(y, scores),
    )
    assert_allclose(figures, ranking, atol=1e-3)

    shares = events.KaggleWeight / events.groupby("Label").KaggleWeight.transform("sum")
    weights = shares * np.where(y > 0, 691.9886, 410_999.85)
    s, b, _, _ = metrics.confusion(y, selected, weights=weights)
    everything = metrics.ams_curve(y, scores, weights=weights)[1][-1]
    assert_allclose([metrics.ams(s, b), everything], significance, atol=1e-2)
