"""The numbers and claims of lecture 4."""

import re

import numpy as np
import pytest

from helpers.demos.shared.bowl import ALONG
from helpers.demos.stochastic_optimisation.figures import slope_of
from helpers.demos.stochastic_optimisation.race import results
from helpers.problem import Problem
from helpers.solvers import fit_line, sgd, svrg
from tests.lectures.captions import bold_numbers, labelled_line
from tests.lectures.tables import numbers_in


def gradients_at(lecture, w):
    """Those of the four targets, one by one."""
    return np.concatenate([lecture["constant"].gradient([w], [i]) for i in range(4)])


def test_the_gradients_of_the_four_targets(lecture):
    far, near = gradients_at(lecture, 0), gradients_at(lecture, 4)
    expected = [[*far, far.mean()], [*near, near.mean()]]
    assert numbers_in(lecture, "four-targets").tolist() == expected
    assert lecture.says(f"/4 = {near.var():.0f}$")
    assert lecture.says(f"16 pairs, its variance is {np.var(np.add.outer(near, near) / 2):.0f}")


def test_the_snapshot_cancels_their_noise(lecture):
    now, snapshot = gradients_at(lecture, 3.5), gradients_at(lecture, 3)
    expected = [now, snapshot, now - snapshot + snapshot.mean()]
    assert numbers_in(lecture, "snapshot-numbers") == pytest.approx(np.array(expected))


def test_the_small_loops_do_what_the_solvers_do(lecture):
    constant, rows = lecture["constant"], np.array([2, 0, 3, 1, 3, 0])[:, None]
    assert lecture.cell("toy-sgd-run")["w"] == sgd(constant, [0], 0.25, rows).w[0]
    ball = sgd(constant, [0], 0.05, [np.arange(4)] * 6, beta=0.9).w[0]
    assert lecture.cell("toy-momentum-run")["w"] == pytest.approx(ball) and ball > 4
    reduced = svrg(constant, [0], 0.25, [np.arange(4)] * 3)
    assert lecture.cell("toy-svrg")["w"] == pytest.approx(reduced.w[0])
    assert lecture.says("An epoch costs two passes") and reduced.passes == 3 * 2
    assert lecture.cell("toy-saga")["w"] == pytest.approx(4, abs=1e-3)


def test_the_best_step_makes_the_two_terms_equal(lecture):
    step, descent, floor, total = numbers_in(lecture, "schedules-examples").T
    assert descent == pytest.approx(10 / (2 * step * 10_000))
    assert floor == pytest.approx(step * 20 / 4) and total == pytest.approx(descent + floor)
    assert step[total.argmin()] == pytest.approx(np.sqrt(2 * 10 / (20 * 10_000)))
    assert total.min() == pytest.approx(np.sqrt(10 * 20 / (2 * 10_000)))


def test_momentum_raises_the_floor_and_an_exact_fit_has_none(lecture):
    assert lecture.says("the floor rises to match") and lecture.says("There is no floor if")
    constant, rows = lecture["constant"], np.random.default_rng(0).integers(4, size=(4000, 1))
    path = sgd(constant, [4], 0.02, rows, beta=0.6, keep_path=True).path
    assert lecture["gaps"](constant, path).mean() == pytest.approx(0.02 / 0.4 * 20 / 4, rel=0.2)
    X = lecture["X"][:4, :2]
    exact = Problem(X, X @ [1, 2], lecture["squared_loss"])
    assert sgd(exact, None, 1 / exact.row_smoothness, rows[:1000]).value < 1e-20


def test_one_pass_of_sgd_nearly_fits_the_plant(lecture):
    assert lecture.says("wrong by hundreds of megawatts, while SGD is within 2% of the least RMSE")
    least = lecture["plant"].value(lecture["best"]) ** 0.5
    assert 200 < lecture["exact"].value ** 0.5 < 1000
    assert lecture["rough"].value ** 0.5 < 1.02 * least
    assert lecture["exact"].passes == lecture["rough"].passes == 1


def test_sgd_leads_and_is_overtaken(lecture):
    assert lecture.says("SGD leads after one pass, and descent after six")
    demo = lecture.demo("paths-demo")
    descent, sgd = bold_numbers(demo)
    assert descent < sgd / 100
    descent, sgd = bold_numbers(demo.set(read=40))
    assert sgd < descent / 3
    assert "too long" in demo.set(step=1).caption


@pytest.mark.parametrize("step", [0.003, 0.03, 0.3])
def test_no_step_size_rescues_the_flipped_sign(lecture, step):
    demo = lecture.demo("paths-demo").set(flip=True, step=step, read=0)
    start = bold_numbers(demo)[1]
    demo.set(read=240)
    assert "over a million" in demo.caption or bold_numbers(demo)[1] > 2 * start


def test_the_noise_floor_is_the_predicted_one(lecture):
    assert lecture.says("to within 15%") and lecture.says("about four times as high")
    floors = np.array(re.findall(r"mean gap (\S+)", lecture.cell("floor-run").text), dtype=float)
    assert floors == pytest.approx(np.array([0.002, 0.008]) * lecture["variance"] / 4, rel=0.15)
    assert round(floors[1] / floors[0]) == 4
    plant = lecture["plant"]
    assert lecture["row_gradients"][7] == pytest.approx(plant.gradient(lecture["best"], [7]))


def test_the_slopes_of_the_schedules(lecture):
    assert lecture.says("a slope within 0.1 of $-1/2$")
    slopes = {name: slope_of(run) for name, run in lecture["runs"].items()}
    assert slopes["1/√k"] == pytest.approx(-0.5, abs=0.1)
    assert abs(slopes["constant"]) < 0.05 and -0.2 < slopes["1/k"] < 0


def test_only_variance_reduction_changes_the_slope(lecture):
    assert lecture.says("from about $-1/2$ to $-1$ or a little steeper")
    runs = lecture["contenders"]
    slopes = {name: slope_of(run) for name, run in runs.items()}
    for name in ["SGD", "batches of 16", "SGD with momentum"]:
        assert slopes[name] == pytest.approx(-0.5, abs=0.1)
    for name in ["SVRG", "SAGA"]:
        assert -1.25 < slopes[name] < -0.95
    assert np.all(runs["batches of 16"][1] < runs["SGD"][1] / 2)
    assert runs["SGD with momentum"][1] == pytest.approx(runs["SGD"][1], rel=0.15)


def test_the_two_tasks(lecture):
    assert lecture.says("It prints 4, 6, 5, 6 and 6")
    assert [float(w) for w in lecture.cell("mean-solution").text.split()] == [4, 6, 5, 6, 6]
    assert lecture.says("close to 1, 0.1 and 0.01")
    shares = lecture.cell("batch-solution")["shares"]
    assert shares == pytest.approx({1: 1, 10: 0.1, 100: 0.01}, rel=0.1)


def test_batches_and_schedules_lower_the_gap(lecture):
    def read(**setting):
        demo = lecture.demo("batch-demo").set(**setting)
        return *bold_numbers(demo), labelled_line(demo, "predicted noise floor")[1, -1]

    assert lecture.says("The predicted floor is 16 times lower, and the run costs 16 passes")
    gap, passes, floor = read()
    assert passes == 1 and floor < gap < 2 * floor
    assert read(batch=16) == pytest.approx((gap / 16, 16, floor / 16), rel=0.2)
    for schedule in ["1 / √(1 + k/10)", "1 / (1 + k/10)"]:
        lower, passes, _ = read(schedule=schedule)
        assert lower < gap / 3 and passes == 1
    assert "too short" not in lecture.demo("batch-demo").set(first=0.25).caption
    assert "too short" in lecture.demo("batch-demo").set(first=0.01, schedule=schedule).caption


def test_momentum_has_a_best_value(lecture):
    assert lecture.says(f"is here {(1 - 50**-0.5) ** 2:.2f}")
    demo = lecture.demo("momentum-demo")
    gap = {beta: bold_numbers(demo.set(beta=beta))[1] for beta in (0, 0.6, 0.74, 0.86, 0.98)}
    assert min(gap, key=gap.get) == 0.74 and gap[0.98] > gap[0]
    for beta, words, passes_it in [(0.7, "does not pass", False), (0.8, "rolls past", True)]:
        assert words in demo.set(beta=beta).caption
        assert np.any(ALONG @ labelled_line(demo, "with momentum") > 0) == passes_it
    assert "diverges" in demo.set(beta=0.2, step=3).caption and "over a million" in demo.caption


def test_the_small_case_of_the_best_momentum(lecture):
    assert lecture.says(r"$\beta = 0.81$, and a factor of about 0.9 in place of 0.99")
    assert pytest.approx(0.81) == (1 - 100**-0.5) ** 2
    for beta, factor in [(0.81, 0.9), (0, 0.99)]:
        # One step maps (error, velocity) linearly; the flattest direction has ηa = 1/κ.
        one_step = [[1 - 1 / 100, beta], [-1 / 100, beta]]
        assert np.abs(np.linalg.eigvals(one_step)).max() == pytest.approx(factor)


def test_who_wins_the_race(lecture):
    def leader(**setting):
        return re.search(r"\*\*(.*?)\*\*", lecture.demo("race-demo").set(**setting).caption)[1]

    assert lecture.says("SGD leads after one pass, while") and lecture.says("momentum wins")
    assert leader(passes=1).startswith("SGD")
    assert leader() in {"SVRG", "SAGA"} and leader(condition=3) == "momentum"
    assert all(passes[-1] == 20 for passes, _ in results(100).values())


@pytest.mark.parametrize("name", ["SVRG", "SAGA"])
def test_variance_reduction_has_a_linear_rate(lecture, name):
    assert lecture.says("more than 10,000 times smaller than that of any kind of SGD")
    assert lecture.says("a digit every two or three passes")
    race = results(100)
    passes, gap = race[name]
    plain = [gap[-1] for label, (_, gap) in race.items() if re.match("SGD|batches", label)]
    assert len(plain) == 3 and min(plain) > 10_000 * gap[-1]
    assert 2 < -1 / fit_line(passes, np.log10(gap))[0] < 3
    assert np.corrcoef(passes, np.log10(gap))[0, 1] < -0.98


def test_steps_of_one_over_k_need_their_cap(lecture):
    assert lecture.says(r"steps of $1/(\mu k + L_{\max})$ give a gap of $O(1/k)$")
    plant, X = lecture["plant"], lecture["X"]
    mu, k = 2 * np.linalg.eigvalsh(X.T @ X / plant.n)[0], np.arange(1, 8001)
    rows = np.random.default_rng(0).integers(plant.n, size=(len(k), 1))
    capped, bare = (
        lecture["gaps"](plant, sgd(plant, None, steps, rows, keep_path=True).path)
        for steps in (1 / (mu * k + plant.row_smoothness), 1 / (mu * k))
    )
    assert capped[4000:].mean() < capped[400:800].mean() / 8
    assert not bare[-1] < 1000 * capped[-1]


def test_shuffling_lowers_the_floor(lecture):
    assert lecture.says("Shuffling often lowers the floor further")
    assert lecture.says("about the predicted 0.25, and shuffling gives less than a fifth of that")
    drawn, shuffled = map(float, re.findall(r"gap (\S+)", lecture.cell("shuffling-run").text))
    assert drawn == pytest.approx(0.25, rel=0.15) and shuffled < 0.25 / 5
    small = Problem(lecture["X"][:100], lecture["output"][:100], lecture["squared_loss"])
    best, rng = lecture["least_squares"](small.X, small.y), np.random.default_rng(0)
    shuffled = np.concatenate([rng.permutation(100) for _ in range(60)])
    after_shuffling, independent = (
        lecture["gaps"](small, sgd(small, best, 0.002, rows[:, None], keep_path=True).path).mean()
        for rows in (shuffled, rng.integers(100, size=6000))
    )
    assert after_shuffling < independent / 2
