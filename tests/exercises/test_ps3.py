"""What problem set 3 says in its examples and model answers, and its demo."""

import itertools

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy import array
from numpy.testing import assert_allclose

from helpers import solvers
from helpers.demos.assignments.ps3 import sorting_office
from helpers.exercises.framework.assessment import make_cases
from helpers.exercises.ps3.fitting import FIT_LOGISTIC
from tests.exercises.answers.ps3 import RIGHT, descent, reweighted_least_squares
from tests.exercises.harness import cell_source, grade, hidden_of, model_namespace
from tests.exercises.stories import run_cells, says

W, Y = array([1, -1]), array([1, -1])
APART, TIED = (W, array([[3, 1], [2, 0.5]]), Y), (W, array([[2, 2], [1, 1]]), Y)
EXAMPLES = {
    "margins": (APART, [2, -1.5]),
    "zero_one_loss": ([array([-2, 0, 0.1])], [1, 1, 0]),
    "hinge_loss": ([array([-2, 0.25, 3])], [3, 0.75, 0]),
    "sigmoid": ([array([-1000, 0, 2])], [0, 0.5, 0.8808]),
    "logistic_loss": ([array([-1000, 0, 2])], [1000, 0.6931, 0.1269]),
    "logistic_objective": ((*TIED, 0.5), 1.693),
    "logistic_gradient": ((*TIED, 0.5), [0.75, -1.25]),
    "logistic_hessian": ((*TIED, 0.5), [[1.625, 0.625], [0.625, 1.625]]),
    "fit_logistic": ((array([[1], [-1]]), Y, 0.1), 1.178),
    "svm_objective": ((*APART, 0.5), 2.25),
    "svm_subgradient": ((*APART, 0.5), [2, -0.75]),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_worked_examples(name):
    args, result = EXAMPLES[name]
    assert str(result) in cell_source("ps3", f"about_{name}")
    assert_allclose(model_namespace("ps3")[name](*args), result, atol=5e-4)


@pytest.fixture(scope="module")
def story():
    return run_cells("ps3", "pictures")[0]


def test_every_fit_keeps_the_promises_of_the_text(story):
    cases = make_cases(FIT_LOGISTIC.cases, FIT_LOGISTIC.name)
    for seed in range(10):
        cases += make_cases(hidden_of(FIT_LOGISTIC), "hidden fit_logistic", seed)
    for X, y, lam in [(story["X_train"], story["y_train"], 1), *(case.args for case in cases)]:
        n, d = X.shape
        assert d <= 30 and d < n <= 500 and 1e-3 <= lam <= 1 and set(y) == {-1, 1}
        assert np.linalg.cond(X.T @ X) <= 1000
        assert_allclose([X.mean(axis=0), X.std(axis=0) - 1], 0, atol=1e-12)


@pytest.mark.parametrize(
    ("edge", "n_steps", "points"),
    [(False, 1200, 0), pytest.param(True, 9000, 1.5, marks=pytest.mark.slow)],
)
def test_hidden_cases_need_no_more_steps_of_descent_than_the_visible_ones(edge, n_steps, points):
    too_short = descent(n_steps, tolerance=3e-5)
    verdict = grade(FIT_LOGISTIC, too_short, hidden=False)
    assert (verdict.points, verdict.mistake) == (points, "too-few-iterations")
    for case in make_cases(hidden_of(FIT_LOGISTIC), "hidden fit_logistic"):
        if case.edge == edge:
            FIT_LOGISTIC.require_right(too_short(*case.args), case)


@pytest.mark.slow
def test_the_steps_of_descent_that_the_text_names_are_enough():
    assert says("ps3", "may need 15,000 steps")
    assert grade(FIT_LOGISTIC, descent(15_000, tolerance=3e-5)).points == FIT_LOGISTIC.points


@pytest.mark.slow
@pytest.mark.parametrize("step", [0.2, 0.25, 0.5])
def test_a_fixed_step_that_is_too_long_fails_in_the_notebook_already(step):
    fit = descent(20_000, tolerance=6e-5, step=step)
    assert grade(FIT_LOGISTIC, fit).points == grade(FIT_LOGISTIC, fit, hidden=False).points


@pytest.mark.parametrize("n_steps", range(3, 11))
def test_hidden_cases_need_no_more_newton_steps_than_the_visible_ones(n_steps):
    def fit(X, y, lam):
        return reweighted_least_squares(X, y, lam, n_steps)

    assert grade(FIT_LOGISTIC, fit).points == grade(FIT_LOGISTIC, fit, hidden=False).points


def test_the_model_plot_stands_alone_and_shows_both_losses(monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: None)
    exec(cell_source("ps3", "two_losses"), model_namespace("ps3"))
    zero_one, hinge = (np.interp([-3, -1, 0.5, 3], *line.get_data()) for line in plt.gca().lines)
    plt.close()
    assert_allclose([zero_one, hinge], [[0, 0, 1, 1], [0, 0, 1.5, 4]], atol=1e-12)


def test_a_weaker_penalty_changes_the_confidence_and_hardly_the_errors():
    story, printed = run_cells("ps3", "pictures", "strengths")
    assert says("ps3", "357 pictures", "other 177", "from 13 to 12", "0.65 to 0.97", "twelve times")
    assert (len(story["labels"]), len(story["y_new"])) == (357, 177)
    strong, *_, weak = np.loadtxt(printed.splitlines()[-4:])
    assert [strong[4], weak[4], strong[6], weak[6], weak[2]] == [13, 12, 0.65, 0.97, 0]
    assert round(weak[1] / strong[1]) == 12


def test_shuffled_splits_are_easier_and_favour_the_weak_penalty(story):
    def errors(seed, lam):
        order = np.random.default_rng(seed).permutation(357)
        ink, y = story["ink"][order], story["labels"][order]
        X = (ink - ink[:180].mean(axis=0)) / ink[:180].std(axis=0)
        return np.sum(y[180:] * (X[180:] @ story["fit_logistic"](X[:180], y[:180], lam)) <= 0)

    strong, weak = (np.mean([errors(seed, lam) for seed in range(20)]) for lam in (1, 1e-3))
    assert says("ps3", "a harder test than a random half", "about half as many errors")
    assert strong < 13 and 0.4 < weak / strong < 0.6


def test_only_the_support_vectors_hold_the_svm():
    story, printed = run_cells("ps3", "pictures", "archive")
    logistic, svm = (float(word[:-1]) for word in printed.split() if word.endswith("%"))
    assert says("ps3", "under 1%", "about 60%", "About 21")
    assert svm < 1 and round(logistic) == 60
    X, y = story["X_train"], story["y_train"]
    exact = y * (X @ solvers.fit_svm(X, y, 0.03))
    assert np.sum(exact < 1 + 1e-6) == np.sum(story["training_margins"].round(2) <= 1) == 21
    assert exact.min() > 0


def demo_of(story, fit_logistic, sigmoid):
    parts = (story["X_train"], story["y_train"]), (story["X_new"], story["y_new"])
    return sorting_office(*parts, fit_logistic, sigmoid)


def test_the_setting_of_the_model_answer(story):
    demo = demo_of(story, story["fit_logistic"], story["sigmoid"])
    caption = demo.set(lam=0.01, confidence=0.88).caption
    assert says("ps3", "confidence of 0.88, the clerk reads 35 pictures and the machine gets 2")
    assert "reads **35**" in caption and "**2** of them wrong" in caption


def test_the_demo_at_its_extremes_with_answers_built_another_way(story):
    model = demo_of(story, story["fit_logistic"], story["sigmoid"])
    other = demo_of(
        story, lambda *args: list(RIGHT["fit_logistic"][-1](*args)), RIGHT["sigmoid"][1]
    )
    for lam, confidence in itertools.product([1e-3, 1], [0.5, 0.99]):
        caption = model.set(lam=lam, confidence=confidence).caption
        assert caption == other.set(lam=lam, confidence=confidence).caption
        assert ("reads **0**" in caption) == (confidence == 0.5)
    assert "**all 177**" in caption
