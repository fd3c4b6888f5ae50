"""What problem set 2 says in its examples and model answers, and its demo."""

import itertools
import types
from unittest import mock

import numpy as np
import pytest
from numpy import array
from numpy.testing import assert_allclose

from helpers.demos.assignments.ps2 import valley
from helpers.exercises import Case
from helpers.exercises.framework.trial import is_right
from helpers.exercises.ps2.minibatches import MINIBATCHES
from helpers.exercises.ps2.stochastic import SVRG
from tests.exercises.answers.ps2 import RIGHT
from tests.exercises.harness import grade, model_namespace
from tests.exercises.stories import run_cells, says

TWO_ROWS = array([[1], [2]]), array([3, 2]), array([0])
EXAMPLES = {
    "mse_gradient": ((array([1, 0]), array([[1, 2], [3, 0]]), array([2, 1])), [5, -2]),
    "gradient_descent": ((lambda w: 2 * w, array([8]), 0.25, 2), [[8], [4], [2]]),
    "momentum": ((lambda w: 2 * w, array([8]), 0.25, 0.5, 2), [[8], [4], [0]]),
    "newton": ((lambda w: 4 * w**3, lambda w: [12 * w**2], array([9]), 2), [[9], [6], [4]]),
    "sgd": ((*TWO_ROWS, [0.5, 0.1], [[0], [1]]), [[0], [3], [1.4]]),
    "svrg": ((*TWO_ROWS, 0.1, [[0, 1]]), [[0], [0.84]]),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_worked_examples(name):
    args, result = EXAMPLES[name]
    assert says("ps2", str(result))
    assert_allclose(model_namespace("ps2")[name](*args), result)


def test_the_example_of_central_differences():
    differences = model_namespace("ps2")["numerical_gradient"]
    assert says("ps2", "= 5.25 and (3.5 − 2.5)/1 = 1")
    assert_allclose(differences(lambda w: w[0] ** 3 + w[0] * w[1], array([1, 2]), 0.5), [5.25, 1])


def test_fair_shuffles_are_not_taken_for_patterns():
    rng = np.random.default_rng(0)
    for n, size in [(12, 3), (150, 10)] * 200:
        assert is_right(
            MINIBATCHES, list(rng.permutation(n).reshape(-1, size)), Case("", n, size, rng)
        )


def svrg_with(full, row, *, is_wasteful):
    def svrg(X, y, w0, step, epochs):
        X, path = X.astype(float), [w0]
        for epoch in epochs:
            w = s = path[-1]
            drift = full(s, X, y)
            for i in epoch:
                drift = full(s, X, y) if is_wasteful else drift
                w = w - step * (row(w, X, y, i) - row(s, X, y, i) + drift)
            path.append(w)
        return path

    return svrg


def by_entries(w, X, y, i):
    columns = range(len(w))
    return array([2 * (sum(X[i, k] * w[k] for k in columns) - y[i]) * X[i][j] for j in columns])


def by_slice(w, X, y, i):
    return 2 * np.mean(X[i : i + 1].T * (X[i : i + 1] @ w - y[i]), axis=1)


GRADIENTS = [
    (lambda w, X, y: 2 * X.T @ (X @ w - y) / len(y), by_slice),
    (lambda w, X, y: 2 * X.T.dot(X.dot(w) - y) / len(y), by_entries),
    (lambda w, X, y: 2 * np.dot(np.dot(X, w) - y, X) / np.shape(X)[0], by_slice),
    (
        lambda w, X, y: 2 * np.einsum("ij,i", X, np.einsum("ij,j", X, w) - y) / len(y),
        lambda w, X, y, i: 2 * np.outer(x := np.take(X, i, axis=0), x) @ w - 2 * y[i] * x,
    ),
    (lambda w, X, y: np.mean([by_entries(w, X, y, i) for i in range(len(y))], 0), by_entries),
    (lambda w, X, y: sum(2 * (x @ w - y[i]) * x for i, x in enumerate(X)) / len(y), by_slice),
]


@pytest.mark.parametrize(("full", "row"), GRADIENTS, ids=range(len(GRADIENTS)))
def test_svrg_earns_half_if_each_update_takes_the_full_gradient(full, row):
    assert grade(SVRG, svrg_with(full, row, is_wasteful=False), hidden=False).points == 3
    verdict = grade(SVRG, svrg_with(full, row, is_wasteful=True), hidden=False)
    assert (verdict.points, verdict.mistake) == (1.5, "full-gradient-every-update")


def test_a_change_of_unit_puts_the_minimum_out_of_reach():
    _, printed = run_cells("ps2", "records", "curvature")
    standardised, centred, pascals = (float(row.split()[-2]) for row in printed.splitlines()[-3:])
    assert says("ps2", "The least MSE is about 21 MW²")
    assert round(standardised) == round(centred) == 21
    assert pascals > 100


@pytest.fixture(scope="module")
def story():
    with mock.patch("helpers.demos.assignments.ps2.show"):
        return run_cells("ps2", "records", "robust", "race")[0]


def test_the_three_runs_of_newtons_method(story):
    assert np.linalg.norm(story["squared_gradient"](story["squared"][1])) < 1e-12
    assert abs(story["cold"][-1, 0]) > 1000
    exponents = np.log10([np.linalg.norm(story["robust_gradient"](w)) for w in story["warm"][1:5]])
    assert_allclose(exponents[1:] / exponents[:-1], 2.1, atol=0.3)
    assert says("ps2", "(about 20 MW)", "about 70 times smaller")
    assert round(np.std(story["faulty"]), -1) == 20
    # With a single example, the Hessian is the loss's second derivative at its residual.
    story = story | {"features": np.ones((1, 1)), "faulty": np.array([20.0])}
    curvature = types.FunctionType(story["robust_hessian"].__code__, story)
    assert round((curvature(array([20.0])) / curvature(array([0.0]))).item()) == 70


def test_the_race(story):
    descent, momentum, large, small, shrinking, svrg = map(story["excess"], story["lanes"].values())
    assert says("ps2", "near 0.5 MW²", "near 0.02 MW²", "below 1 MW² after two", "above 50 MW²")
    assert round(large[2500:].mean(), 1) == 0.5
    assert round(small[2500:].mean(), 2) == 0.02
    assert shrinking[2500:].mean() < small[2500:].mean()
    assert shrinking[200] < 1 < 3 < svrg[1] < 10
    assert min(descent[2], momentum[2]) > 50
    assert max(momentum[-1], svrg[-1]) < 1e-6


def test_shuffling_halves_the_floor_of_the_small_step(story):
    X, y, best = story["features"], story["target"], story["best_weights"]
    variance = np.mean(np.sum((2 * X.T * (X @ best - y)) ** 2, axis=0))
    floors = array([0.1, 0.01]) * variance / (4 * 20)
    assert says("ps2", "gives 0.44 and 0.044 MW²", "about halves the level")
    assert_allclose(floors, [0.44, 0.044], rtol=0.01)
    drawn = np.random.default_rng(0).integers(2000, size=(3000, 20))
    independent = story["sgd"](X, y, best, np.full(3000, 0.01), drawn)
    paths = independent, story["lanes"]["SGD, step 0.01"][2500:]
    levels = [story["excess"](path).mean() for path in paths]
    assert_allclose(levels, [floors[1], floors[1] / 2], rtol=0.2)


def demo_of(story, answers):
    solvers = (answers[name] for name in ("mse_gradient", "gradient_descent", "momentum"))
    return valley(story["features"][:, :2], story["target"], *solvers)


def test_the_figures_of_the_valley(story):
    X, demo = story["features"][:, :2], demo_of(story, story)
    assert says("ps2", "$L = 3.70$", r"$\mu = 0.30$", "0.48 needs 26 steps", "needs 11 steps")
    assert_allclose(np.linalg.eigvalsh(2 * X.T @ X / len(X)), [0.30, 3.70], atol=0.005)
    for step, steps in {0.46: 27, 0.47: 26, 0.48: 26, 0.49: 27, 0.5: 31}.items():
        assert f"descent needs **{steps} steps**" in demo.set(step=step).caption
    assert "diverges" not in demo.set(step=0.54, beta=0.4).caption
    assert "**diverges**, and momentum needs **11 steps**" in demo.set(step=0.55).caption
    assert "momentum needs **more than 80 steps**" in demo.set(beta=0.95).caption


def test_the_demo_at_its_extremes_with_answers_built_another_way(story):
    others = {name: answers[-1] for name, answers in RIGHT.items()}
    others["momentum"] = RIGHT["momentum"][0]
    model, other = demo_of(story, story), demo_of(story, others)
    for step, beta in itertools.product([0.02, 0.8], [0, 0.95]):
        caption = model.set(step=step, beta=beta).caption
        assert caption == other.set(step=step, beta=beta).caption
        assert ("diverges" in caption) == (step == 0.8)
