"""What problem set 2 says in its examples and model answers, and its demo."""

import itertools
import types

import numpy as np
import pytest
from numpy import array
from numpy.testing import assert_allclose

from helpers.demos.assignments.ps2 import valley
from helpers.exercises import Case
from helpers.exercises.framework.trial import is_right
from helpers.exercises.ps2.minibatches import MINIBATCHES
from tests.exercises.answers.ps2 import RIGHT
from tests.exercises.harness import model_namespace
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


def test_a_change_of_unit_puts_the_minimum_out_of_reach():
    _, printed = run_cells("ps2", "records", "curvature")
    standardised, centred, pascals = (float(row.split()[-2]) for row in printed.splitlines()[-3:])
    assert says("ps2", "The least MSE is about 21 MW²")
    assert round(standardised) == round(centred) == 21
    assert pascals > 100


@pytest.fixture(scope="module")
def story():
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
