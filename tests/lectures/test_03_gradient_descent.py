"""The numbers and claims of lecture 3, on simulated and on published data."""

import re

import numpy as np
import pytest

from helpers.demos.gradient_descent import gaps, simulate_valley
from helpers.demos.gradient_descent.starting_point import SURFACE, height
from helpers.losses import absolute_loss, squared_loss
from helpers.problem import Problem
from helpers.solvers import fit_line, gradient_descent, least_squares, numerical_gradient
from tests.lectures.captions import bold_numbers, labelled_line


def test_the_copied_gradient_climbs_at_every_step_size(lecture):
    assert lecture.says("A shorter step makes it rise more slowly, but it still rises")
    printed = re.findall(r"MSE +([\d,]+)", lecture.cell("broken").text)
    start, long, medium, short = (float(mse.replace(",", "")) for mse in printed)
    assert long > medium > short > start


def test_the_check_finds_the_sign_and_the_repair_works(lecture):
    assert "[-1. -1.]" in lecture.cell("diagnose").text
    assert "passes the check: True" in lecture.cell("repaired").text
    X, y, w = lecture["X"], lecture["y"], lecture["w_test"]
    assert 2 / len(y) * X.T @ (X @ w - y) == pytest.approx(lecture["measured"])
    assert lecture["repaired"].w == pytest.approx(least_squares(X, y), abs=0.01)


def test_the_orders_of_the_two_differences(lecture):
    eps, large = lecture["eps"], lecture["eps"] > 1e-4
    for name, order in [("forward", 1), ("central", 2)]:
        slope, _ = fit_line(np.log(eps[large]), np.log(lecture[name][large]))
        assert slope == pytest.approx(order, abs=0.05)
    assert lecture.says("about $10^{-5}$ is best")
    assert lecture["central"][np.isclose(eps, 1e-5)][0] < 1e-10 < lecture["forward"].min()


@pytest.mark.parametrize("condition", [1, 20, 100])
def test_descent_diverges_above_two_over_l(lecture, condition):
    assert lecture.says(r"It diverges above $2/L = 2$, whatever $\kappa$ is")
    for step, word, growth in [(1.95, "converges", -1), (2, "for ever", 0), (2.05, "diverges", 1)]:
        demo = lecture.demo("step-demo").set(step=step, condition=condition)
        bounces = np.hypot(*np.diff(labelled_line(demo, "gradient descent")))
        assert word in demo.caption
        assert np.sign(round(np.log(bounces[-1] / bounces[-2]), 2)) == growth


def test_the_caption_gives_the_factor_that_the_path_shows(lecture):
    demo = lecture.demo("step-demo").set(step=1, condition=25)
    distance = np.hypot(*labelled_line(demo, "gradient descent"))
    assert bold_numbers(demo) == pytest.approx([0, distance[-1] / distance[-2]])


def test_one_standardised_feature_makes_a_round_bowl(lecture):
    assert lecture.says("Both curvatures are 2")
    task, start = lecture.cell("limit-solution"), lecture["line"].value(lecture["w0"])
    assert task["curvatures"] == pytest.approx([2, 2])
    assert task["below"].value < start < task["above"].value
    assert task["single"].w == pytest.approx(least_squares(lecture["X"], lecture["y"]))


def test_scaling_rescues_descent_and_newton_needs_none(lecture):
    assert lecture.says("from over $10^{10}$ to under 25") and lecture.says("RMSE of 4.6 MW")
    rows = re.findall(r"κ = (\S+) .*: ([\d.]+) MW", lecture.cell("scaling-run").text)
    (raw_kappa, raw_rmse), (kappa, rmse) = np.array(rows, dtype=float)
    assert raw_kappa > 1e10 and kappa < 25
    assert round(rmse, 1) == 4.6 and raw_rmse > 10
    assert lecture["leap"].value ** 0.5 == pytest.approx(rmse, abs=0.005)


def test_the_linear_rate_is_the_predicted_one(lecture):
    assert lecture["factor"] == pytest.approx(lecture["predicted"], abs=1e-4)
    gap = lecture["plant_gap"]
    assert np.all(gap <= gap[0] * lecture["predicted"] ** np.arange(len(gap)))


def test_the_gap_falls_as_one_over_k_below_its_bound(lecture):
    assert lecture["power"] == pytest.approx(-1, abs=0.02)
    slack = lecture["bound"] / lecture["valley_gap"][1:]
    assert slack.min() > 1 and lecture.says(f"by a factor of about {np.median(slack):.0f}")


def test_after_kappa_steps_a_valley_turns_to_the_linear_rate():
    valley = simulate_valley(condition=100, d=20)
    gap = gaps(valley, gradient_descent(valley, n_steps=1000, tol=0, keep_path=True).path)
    assert gap[-1] / gap[-2] == pytest.approx((1 - 1 / 100) ** 2, abs=1e-4)


def test_the_simulated_valley_has_the_stated_shape():
    valley, ones = simulate_valley(condition=1e4, d=5, n=16, noise=3), np.ones(5)
    assert valley.hessian(ones) == pytest.approx(np.diag([1, 0.1, 0.01, 1e-3, 1e-4]))
    assert valley.gradient(ones) == pytest.approx(np.zeros(5))
    assert valley.value(ones) == pytest.approx(9)
    with pytest.raises(ValueError, match="0 < d < n"):
        simulate_valley(10, d=16, n=16)


def test_gaps_are_differences_of_losses():
    rng = np.random.default_rng(0)
    X, y, path = rng.normal(size=(30, 2)), rng.normal(size=30), rng.normal(size=(4, 3))
    problem = Problem(X, y, squared_loss, weights=rng.random(30), intercept=True)
    least = gradient_descent(problem).value
    assert gaps(problem, path) == pytest.approx(problem.values(path) - least)
    with pytest.raises(ValueError, match="squared loss"):
        gaps(Problem(X, y, absolute_loss), path[:, :2])


def test_the_start_decides_the_end(lecture):
    demo = lecture.demo("start-demo")
    assert "upper **local minimum" in demo.caption
    assert "global minimum" in demo.set(w1=0.1).caption
    assert lecture.says("From $w_1 = -1.5$ and $w_2 = 0$ exactly, descent stops at a saddle")
    assert "saddle" in demo.set(w1=-1.5, w2=0).caption
    end = labelled_line(demo, "gradient descent")[:, -1]
    assert height(end + np.array([0, 0.1])) < height(end) < height(end + np.array([0.1, 0]))
    assert "upper **local minimum" in demo.set(w2=0.05).caption
    assert "lower **local minimum" in demo.set(w2=-0.05).caption


def test_the_non_convex_surface_has_the_right_gradient():
    w = np.array([0.3, -1.2])
    assert SURFACE.gradient(w) == pytest.approx(numerical_gradient(SURFACE.value, w))


def test_newton_doubles_its_digits_but_can_diverge(lecture):
    demo = lecture.demo("newton-demo")
    assert lecture.says("Five steps") and "finishes in **5 steps**" in demo.caption
    digits = [-np.log10(bold_numbers(demo.set(k=k))[1]) for k in (2, 3, 4)]
    assert digits[1] > 2 * digits[0] and digits[2] > 2 * digits[1]
    assert "diverges" in demo.set(k=15, distance=4).caption
    assert "below 1e-14" in demo.set(halve=True).caption
    assert "one step" in demo.set(halve=False, loss="squared").caption
