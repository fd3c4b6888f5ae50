"""Each refusal names its cause."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from helpers import density, features, metrics, solvers, validation
from helpers.losses import exponential_loss, hinge_loss, logistic_loss, squared_loss, zero_one_loss
from helpers.penalties import L1, L2, Lp, soft_threshold
from helpers.problem import Objective, Problem

X, y = np.array([[1.0, 2], [3, 5], [0, 1]]), np.array([1, -1, 1])
SQUARES, SVM = Problem(X, y, squared_loss), Problem(X, y, hinge_loss, L2(1))
BOWL = Objective(lambda w: w @ w, lambda w: 2 * w)
MASKED, TABLE = np.ma.masked_equal(X, 5), pd.DataFrame(X, columns=["a", "b"])
rng = np.random.default_rng(0)

REFUSALS = {
    "X has 3 and y has 2": lambda: solvers.least_squares(X, y[:2]),
    r"X contains NaN, first at index \[1, 0\]": lambda: solvers.ridge(
        np.where(X == 3, np.nan, X), y, 1
    ),
    "y_pred contains an infinite value": lambda: metrics.mse(y, [0, np.inf, 0]),
    r"y_pred must have shape \(n,\), but has shape \(3, 1\)": lambda: metrics.mse(y, y[:, None]),
    r"pass X\[:, None\]": lambda: solvers.least_squares(y, y),
    "0/1 loss contains NaN": lambda: zero_one_loss([1, np.nan]),
    "t must not be negative": lambda: soft_threshold(y, -1),
    "y is empty": lambda: metrics.mae([], []),
    "X must be an array of real numbers": lambda: features.add_intercept([["male"]]),
    "it has type complex": lambda: metrics.mse([1j], [1]),
    r"convert 0/1 labels with 2 \* y - 1": lambda: Problem(X, [0, 1, 1], logistic_loss),
    "y_pred must hold labels -1 and .1, but holds 0.3": lambda: metrics.accuracy(y, [1, 0.3, 1]),
    r"only one class \(\+1\);": lambda: solvers.fit_svm(X, [1, 1, 1], 1),
    r"only one class \(-1\);": lambda: metrics.roc_auc([-1, -1], [0, 1]),
    "one class .* non-zero weight": lambda: metrics.roc_auc(y, y, weights=[1, 0, 1]),
    "weights must be non-negative": lambda: metrics.mse(y, y, weights=[1, -1, 1]),
    "y is constant": lambda: metrics.r2([0.1] * 3, y),
    "x is constant": lambda: solvers.fit_line([2, 2, 2], y),
    "lam must be a finite number of at least 0": lambda: solvers.fit_lasso(X, y, -1),
    "p must be a finite number above 0": lambda: Lp(1, 0),
    "degree must be a whole number": lambda: features.polynomial_features(X, 2.5),
    "more than 10,000 columns": lambda: features.polynomial_features(np.ones((2, 30)), 15),
    "training rows had shape": lambda: features.standardize(X, X[:, :1]),
    r"w must have shape \(2,\)": lambda: SQUARES.value([[1], [2]]),
    "w0 must have 2 entries": lambda: solvers.newton(SQUARES, [0, 0, 0]),
    "w0 is needed": lambda: solvers.gradient_descent(BOWL, step=0.1),
    "needs a Hessian": lambda: solvers.newton(BOWL, [1]),
    "give a step": lambda: solvers.gradient_descent(Problem(X, y, exponential_loss)),
    "step must be a finite number above 0": lambda: solvers.momentum(SQUARES, step=0),
    "0/1 loss is flat": lambda: solvers.solve(Problem(X, y, zero_one_loss)),
    "hinge loss is not smooth": lambda: solvers.newton(SVM),
    "has none where a weight is 0": lambda: solvers.newton(Problem(X, y, squared_loss, L1(1))),
    "svrg needs a smooth loss": lambda: solvers.svrg(SVM, None, 0.1, [[0]]),
    "proximal_gradient needs a smooth loss": lambda: solvers.proximal_gradient(SVM),
    "but got the squared loss": lambda: solvers.interior_point(SQUARES),
    "hinge loss with Lp": lambda: solvers.solve(Problem(X, y, hinge_loss, Lp(1, 1.5))),
    "there are 2 batches": lambda: solvers.sgd(SQUARES, None, [0.1] * 3, [[0], [1]]),
    "between 0 and 2": lambda: solvers.sgd(SQUARES, None, 0.1, [[3]]),
    "arrays of whole-number row indices": lambda: solvers.saga(SQUARES, None, 0.1, [0, 1]),
    "mix must lie between 0 and 1": lambda: solvers.regularisation_path(X, y, [1], 2),
    "prevalence must lie between": lambda: metrics.precision_at_prevalence(0.5, 0.5, 5),
    "cannot be negative": lambda: metrics.ams(-1, 5),
    "k must be a whole number from 2 to 3": lambda: validation.kfold(3, 4, rng),
    "n_validation must be a whole number from 1 to 2": lambda: validation.holdout_split(3, 3, rng),
    "use fewer folds": lambda: validation.leave_one_out(20_000),
    "folds holds no split": lambda: validation.select_degree(y, y, [1], []),
    "X has masked entries": lambda: solvers.least_squares(MASKED, y),
    "y_pred has masked entries": lambda: metrics.mse(y, MASKED[:, 1]),
    "y has masked entries": lambda: validation.fold_losses(min, min, X, MASKED[:, 1], []),
    "a loss has masked entries": lambda: hinge_loss(MASKED),
    r"columns \['a', 'c'\], but the training rows had \['a', 'b'\]": lambda: features.standardize(
        TABLE, TABLE.rename(columns={"b": "c"})
    ),
    "x is constant, so": lambda: solvers.fit_line([0.3, 0.1 + 0.2, 0.3], y),
    "y is constant, so": lambda: metrics.r2([0.3, 0.1 + 0.2, 0.3], y),
    "expected number of events": lambda: metrics.ams_curve(y, y, weights=None),
    "width must be a finite number above 0": lambda: density.kde_density(y, y, 0),
}
WRONG_TYPES = {
    "loss must be a Loss": lambda: Problem(X, y, "hinge"),
    "penalty must be a penalty": lambda: Problem(X, y, hinge_loss, 0.1),
    "expected a Problem or an Objective": lambda: solvers.gradient_descent(np.sin, [0], 0.1),
    "required keyword-only argument: 'weights'": lambda: metrics.ams_curve(y, y),
    "rng must be a generator": lambda: validation.kfold(4, 2, 0),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_bad_value(cause):
    with pytest.raises(ValueError, match=cause):
        REFUSALS[cause]()


@pytest.mark.parametrize("cause", WRONG_TYPES)
def test_wrong_type(cause):
    with pytest.raises(TypeError, match=cause):
        WRONG_TYPES[cause]()


def test_the_core_imports_no_other_solver():
    code = "import sys, helpers.validation, helpers.density; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "helpers.solvers.interior" in modules
    assert not {"sklearn", "scipy.optimize", "pandas", "matplotlib"} & set(modules)
