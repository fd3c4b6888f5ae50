"""The numbers and claims of lecture 3, on simulated and on published data."""

import re

import numpy as np
import pytest

from helpers.demos.gradient_descent import gaps, simulate_valley
from helpers.demos.gradient_descent.figures import rotated_valley
from helpers.demos.gradient_descent.starting_point import SURFACE, height
from helpers.losses import absolute_loss, squared_loss
from helpers.problem import Objective, Problem
from helpers.solvers import fit_line, gradient_descent, least_squares, newton, numerical_gradient
from tests.lectures.captions import bold_numbers, labelled_line
from tests.lectures.tables import numbers_in


def test_the_five_moves(lecture):
    def f(w):
        return w**2 @ [1, 2]

    w, table = np.array([3, 2]), numbers_in(lecture, "five-moves")
    moves, changes, estimates = table[:, :2], table[:, 2], table[:, 3]
    assert np.hypot(*moves.T) == pytest.approx([0.1] * 5)
    assert (f(w + moves) - f(w)).round(2) == pytest.approx(changes)
    assert moves @ numerical_gradient(f, w) == pytest.approx(estimates, abs=1e-6)


def test_descent_on_the_parabola(lecture):
    parabola = Objective(lambda w: (w[0] - 4) ** 2, lambda w: 2 * (w - 4))
    table = numbers_in(lecture, "step")
    assert table.shape == (4, 9)
    for step, *row in table:
        path = gradient_descent(parabola, [0], step, 3, tol=0, keep_path=True).path[:, 0]
        assert row == pytest.approx([*path, *(path - 4)])
    assert lecture.cell("toy-descent-run")["w"] == gradient_descent(parabola, [0], 0.25, 4).w[0]


def test_the_two_differences_of_a_cube(lecture):
    expected = [(2.1**3 - 2**3) / 0.1, (2.1**3 - 1.9**3) / 0.2]
    assert numbers_in(lecture, "numerical")[:, 0] == pytest.approx(expected)


def test_rotating_the_valley_only_rotates_the_path(lecture):
    assert lecture.says("the factors are still 0.91 and −0.8") and lecture.says("10.5 & -9.5")
    _, straight = rotated_valley((1, 20), 0.09, degrees=0)
    hessian, rotated = rotated_valley((1, 20), 0.09, degrees=45)
    assert hessian == pytest.approx(np.array([[10.5, -9.5], [-9.5, 10.5]]))
    assert lecture.says(r"5.25\, w_1^2 - 9.5\, w_1 w_2 + 5.25\, w_2^2")
    w1, w2 = rotated.T
    expanded = 5.25 * w1**2 - 9.5 * w1 * w2 + 5.25 * w2**2
    assert expanded == pytest.approx(((w1 + w2) ** 2 + 20 * (w2 - w1) ** 2) / 4)
    assert straight[1:] == pytest.approx(straight[:-1] * [0.91, -0.8])
    assert rotated @ np.array([[1, -1], [1, 1]]) / 2**0.5 == pytest.approx(straight)


def test_the_steps_for_one_digit_follow_the_condition_number(lecture):
    for kappa in (20, 200):
        steps = np.ceil(np.log(0.1) / np.log(1 - 1 / kappa))
        assert lecture.says(rf"{steps:.0f} steps if $\kappa = {kappa}$")
    kappa = np.linalg.cond(lecture["scaled"].hessian(np.zeros(5)))
    assert kappa == pytest.approx(np.linalg.cond(lecture["scaled"].X) ** 2)


def test_each_part_of_the_proof_holds_on_a_loss_that_is_not_quadratic():
    cone = Objective(lambda w: np.hypot(1, w).sum(), lambda w: w / np.hypot(1, w))  # L = 1
    path = gradient_descent(cone, [9, -4], 1, 10, tol=0, keep_path=True).path
    gap, c = np.hypot(1, path).sum(axis=1) - 2, np.sum(path**2, axis=1) / 2
    assert np.all(-np.diff(gap) >= np.sum(cone.gradient(path[:-1]) ** 2, axis=1) / 2)
    assert np.all(gap[1:] <= -np.diff(c))
    assert np.all(gap[1:] <= c[0] / np.arange(1, 11))


def test_newton_squares_the_error_only_with_positive_curvature(lecture):
    errors = np.array(re.findall(r"error (\S+)", lecture.cell("toy-newton-run").text), dtype=float)
    assert errors[1:] / errors[:-1] ** 2 == pytest.approx([0.5] * 4, abs=0.1)
    assert lecture.says("each step removes only a third of the error, however near we start")
    quartic = Objective(lambda w: w[0] ** 4, lambda w: 4 * w**3, lambda w: np.diag(12 * w**2))
    path = newton(quartic, [0.1], 4, tol=0, line_search=False, keep_path=True).path[:, 0]
    assert path[1:] / path[:-1] == pytest.approx([2 / 3] * 4)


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
    eps, large = lecture["nudges"], lecture["nudges"] > 1e-4
    errors = {name: np.abs(lecture[name] - np.e) for name in ("forward", "central")}
    for name, order in [("forward", 1), ("central", 2)]:
        slope, _ = fit_line(np.log(eps[large]), np.log(errors[name][large]))
        assert slope == pytest.approx(order, abs=0.05)
    assert lecture.says("about $10^{-5}$ is best")
    assert errors["central"][np.isclose(eps, 1e-5)][0] < 1e-10 < errors["forward"].min()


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
    assert np.all(lecture["plant_gap"] <= lecture["plant_bound"])


def test_the_gap_falls_as_one_over_k_below_its_bound(lecture):
    assert lecture["power"] == pytest.approx(-1, abs=0.02)
    slack = lecture["valley_bound"] / lecture["valley_gap"]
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
