"""What the text of ps6 states, what its cases promise, and its demo."""

import itertools
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import ElasticNet

from helpers.demos.assignments import ps6
from helpers.demos.assignments.ps6 import find_the_lines, simulate_exposure
from helpers.exercises.framework.assessment import make_cases
from helpers.exercises.ps6 import FIT_ELASTIC_NET, FIT_LASSO
from helpers.exercises.ps6.sparse import Net
from tests.exercises.harness import cell_source, hidden_of, model_namespace


@pytest.fixture(scope="module")
def model():
    return model_namespace("ps6")


@pytest.fixture(scope="module")
def story(model):
    namespace = dict(model)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ps6, "show", lambda figure, description: plt.close(figure))
        for cell_id in ("lamp", "ridge_path", "directions", "lasso_path"):
            exec(cell_source("ps6", cell_id), namespace)
        yield namespace


def says(cell_id, phrase):
    return phrase in cell_source("ps6", cell_id)


def test_the_worked_examples(model):
    X, y = np.array([[-1], [1]]), np.array([2, 6])
    assert_allclose(np.append(*model["fit_ridge"](X + 2, y, 1)), [1, 2])
    assert_allclose(np.append(*model["fit_lasso"](X, y, 1)), [1.5, 4])
    assert model["fit_lasso"](X, y, 4)[0] == 0 < model["fit_lasso"](X, y, 3.9)[0]
    assert_allclose(np.append(*model["fit_elastic_net"](X, y, 1, 1)), [0.75, 4])
    assert model["ridge_filter"](np.array([10, 0.1]), 1).round(3).tolist() == [0.099, 0.099]
    assert [model["lp_norm"](np.array([3, -4]), p) for p in (1, 2, np.inf)] == [7, 5, 4]
    assert model["soft_threshold"](np.array([3, -0.5, -2]), 1).tolist() == [2, 0, -1]


def cases_of(exercise, seeds):
    yield from make_cases(exercise.cases, exercise.name)
    for seed in range(seeds):
        yield from make_cases(hidden_of(exercise), f"hidden {exercise.name}", seed)


@pytest.mark.parametrize("exercise", [FIT_LASSO, FIT_ELASTIC_NET], ids=lambda e: e.name)
def test_the_cases_and_the_lamp_keep_the_promises_of_the_text(exercise):
    problems = [case.args[:3] for case in cases_of(exercise, 20)]
    for X, _, lam in [*problems, (simulate_exposure(1).X, None, 0.01)]:
        n, d = X.shape
        assert lam >= 0.01
        assert d <= 30
        assert d < n <= 500
        assert np.linalg.cond(X.T @ X) <= 1000
        assert_allclose([X.mean(axis=0), X.std(axis=0) - 1], 0, atol=1e-12)


@pytest.mark.parametrize("exercise", [FIT_LASSO, FIT_ELASTIC_NET], ids=lambda e: e.name)
def test_the_judge_finds_the_same_minimum_as_scikit_learn(exercise):
    for case in cases_of(exercise, 1):
        net = Net(*case.args)
        alpha = net.lam1 / 2 + net.lam2
        peer = ElasticNet(alpha, l1_ratio=net.lam1 / 2 / alpha, tol=1e-12, max_iter=100_000)
        peer.fit(net.X, net.y)
        assert abs(net.excess(peer.coef_, peer.intercept_)) < 1e-9
        assert not peer.coef_[net.dropped].any()


def test_each_penalty_comes_closer_to_the_truth(story):
    plain, ridge, lasso = (
        np.linalg.norm(story[name] - story["lamp"].truth)
        for name in ("w_plain", "w_ridge", "w_lasso")
    )
    assert lasso < ridge < plain / 2
    assert story["w_plain"].min() < -1
    assert story["false"] > 0


def test_what_the_blur_hides(story):
    weakest, gain = story["singular_values"][-1], story["gains"][-1]
    assert (story["Vt"][-1, 1:] * story["Vt"][-1, :-1] < 0).all()
    assert says("what_the_blur_hides", f"6/{weakest:.2f}")
    assert says("what_the_blur_hides", f"6 × {gain:.3f}, or about {6 * gain:.2f}")
    left, peak, right = story["w_ridge"][3:6]
    assert 0 < min(left, right) < peak < 5


def test_no_threshold_keeps_just_the_real_lines(story):
    assert says("about_lasso", "No threshold keeps just the real lines")
    sizes, present = np.abs(story["w_plain"]), story["present"]
    assert sizes[~present].max() > max(3, sizes[present].min())


def test_which_lines_are_real(model):
    demo = find_the_lines(model["fit_ridge"], model["fit_lasso"])
    assert "False lines kept: **0**" not in demo.set(lam=10**0.45).caption
    caption = demo.set(lam=10**0.5).caption
    assert re.findall(r"\*\*(.+?)\*\*", caption) == ["5 of 6", "0", "3.7"]
    assert says("which_lines", r"\approx 3.2$. Five real lines")
    assert says("which_lines", "gets 3.7")


def test_steadier_or_sharper(story, capsys):
    exec(cell_source("ps6", "repeats"), story)
    lasso, _, net = np.loadtxt(capsys.readouterr().out.splitlines()[1:])
    answer = cell_source("ps6", "steadier_or_sharper")
    stated = re.findall(r"from about ([\d.]*\d) to about ([\d.]*\d)", answer)
    for column, digits in [(1, 1), (2, 1), (3, 0)]:
        figures = [float(figure) for figure in stated[column - 1]]
        assert_allclose(figures, [lasso[column], net[column]], atol=0.55 * 10.0**-digits)


def test_answers_that_return_lists_drive_the_demo_at_its_extremes(model):
    def as_lists(fit):
        return lambda *args: [np.asarray(part).tolist() for part in fit(*args)]

    demo = find_the_lines(as_lists(model["fit_ridge"]), as_lists(model["fit_lasso"]))
    for values in itertools.product(*(control.extremes() for control in demo.controls.values())):
        caption = demo.set(**dict(zip(demo.controls, values, strict=True))).caption
        assert not re.search(r"\b(nan|inf)\b", caption)
