"""The numbers and claims of lecture 0."""

import re

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn import linear_model, svm

from classroom.course.limits import Limits
from helpers import solvers

N, LAM, LAM1, LAM2 = 60, 0.07, 0.3, 0.11


@pytest.fixture(scope="module")
def examples():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((N, 4))
    return X, X @ [2, -1, 0.5, 0] + rng.standard_normal(N)


def stated_settings(lecture, name):
    """The keyword arguments that the table's row for `name` tells a student to set."""
    (table,) = (cell.source for cell in lecture.cells if cell.id == "conversions")
    (row,) = (line for line in table.splitlines() if line.lstrip("| `").startswith(name))
    formulas = re.findall(r"`(\w+) = ([^`]+)`", row)
    assert formulas
    values = {"n": N, "lam": LAM, "lam1": LAM1, "lam2": LAM2}
    return {keyword: eval(formula, values) for keyword, formula in formulas}


def test_conversion_to_a_summed_loss(lecture, examples):
    X, y = examples
    alpha = stated_settings(lecture, "Artemov")["alpha"]
    theirs = minimize(
        lambda v: np.sum((y - X @ v[1:] - v[0]) ** 2) + alpha * v[1:] @ v[1:], [0] * 5
    )
    assert solvers.fit_ridge(X, y, LAM)[0] == pytest.approx(theirs.x[1:], abs=1e-5)


@pytest.mark.parametrize(
    ("name", "ours", "strengths"),
    [
        ("Ridge", solvers.fit_ridge, [LAM]),
        ("Lasso", solvers.fit_lasso, [LAM]),
        ("ElasticNet", solvers.fit_elastic_net, [LAM1, LAM2]),
    ],
)
def test_conversion_to_alpha(lecture, examples, name, ours, strengths):
    theirs = getattr(linear_model, name)(**stated_settings(lecture, name), tol=1e-12).fit(*examples)
    w, b = ours(*examples, *strengths)
    assert [*w, b] == pytest.approx([*theirs.coef_, theirs.intercept_], abs=1e-6)


@pytest.mark.parametrize(
    ("model", "fixed", "ours"),
    [
        (linear_model.LogisticRegression, {}, solvers.fit_logistic),
        (svm.LinearSVC, {"loss": "hinge", "random_state": 0}, solvers.fit_svm),
    ],
)
def test_conversion_to_c(lecture, examples, model, fixed, ours):
    X, labels = examples[0], np.sign(examples[1])
    settings = stated_settings(lecture, model.__name__) | fixed
    theirs = model(**settings, fit_intercept=False, tol=1e-10, max_iter=10**6).fit(X, labels)
    assert ours(X, labels, LAM) == pytest.approx(theirs.coef_[0], abs=1e-5)


def test_more_examples_or_less_noise_bring_the_line_closer(lecture):
    demo = lecture.demo("demo-first-fit")

    def miss(**setting):
        return float(re.search(r"\*\*(.+?)\*\*", demo.set(**setting).caption)[1]) - 2

    assert lecture.says("With eight examples the learned line is visibly wrong")
    assert demo.values["n"] == 8 and abs(miss()) > 0.4
    few, many = (np.std([miss(n=n, sample=s) for s in range(1, 21)]) for n in (60, 240))
    assert lecture.says("halving the typical error takes about four times as many examples")
    assert 1.5 < few / many < 2.7
    assert miss(noise=0) == 0


def test_the_numpy_examples(lecture):
    assert lecture.says("a 4 by 4 table") and lecture.cell("trap").value.shape == (4, 4)
    distances = lecture.cell("task-distances-solution")["distances"]
    assert lecture.says("Row 2 is nearest, at a distance of 5")
    assert (distances.argmin(), distances.min()) == (2, 5)
    with pytest.raises(ValueError, match="broadcast"):
        lecture["X"] * lecture["y"]
    assert lecture.cell("task-rows-solution")["signed"][1].tolist() == [-2, -30]
    assert lecture["start"].tolist() == [0.5, 1.5] and lecture["counts"][0] == 0


def test_the_example_check_fails_and_names_its_mistake(lecture):
    run = lecture.cell("check-example")
    assert run.value == 0 and run.value.verdict.mistake
    assert "expected" in run.text.lower()


def test_the_conversion_needs_the_intercept_treated_alike(lecture):
    assert lecture.says("also treat the intercept alike")
    X = np.random.default_rng(0).normal(size=(N, 2))
    y, with_ones = np.where(X[:, 0] > 0.8, 1, -1), np.c_[np.ones(N), X]
    ours = solvers.fit_logistic(with_ones, y, LAM)
    model = linear_model.LogisticRegression(C=1 / (2 * N * LAM), tol=1e-10)
    assert abs(model.fit(X, y).intercept_[0] - ours[0]) > 0.3
    alike = model.set_params(fit_intercept=False).fit(with_ones, y).coef_[0]
    assert alike == pytest.approx(ours, abs=1e-4)


@pytest.mark.parametrize("name", ["Ridge", "Lasso", "ElasticNet"])
def test_a_regression_in_scikit_learn_does_not_penalise_the_intercept(lecture, examples, name):
    assert lecture.says("the first four of these scikit-learn models do not penalise it")
    X, y = examples
    model = getattr(linear_model, name)(alpha=1e9).fit(X, y + 5)
    assert model.intercept_ == pytest.approx(y.mean() + 5)


def test_of_its_classifiers_only_the_svm_penalises_the_intercept(lecture, examples):
    assert lecture.says("do not penalise it, and `LinearSVC` does")
    X, labels = examples[0], np.repeat([-1, 1], [15, 45])
    logistic = linear_model.LogisticRegression(C=1e-6, tol=1e-10).fit(X, labels)
    assert logistic.intercept_[0] == pytest.approx(np.log(45 / 15), rel=1e-3)
    assert abs(svm.LinearSVC(C=1e-6, loss="hinge").fit(X, labels).intercept_[0]) < 1e-3


def test_the_stated_time_limit_is_the_graders(lecture):
    assert lecture.says(f"A call may compute for {Limits().call_seconds:g} seconds")
