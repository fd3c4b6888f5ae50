"""The numbers and claims of lecture 5."""

import numpy as np
import pytest
from scipy.special import logit

from helpers.data import simulate_blobs
from helpers.demos.linear_classifiers.loss_shapes import SHAPES
from helpers.demos.linear_classifiers.one_stray_point import LOSSES, NOISE, true_error
from helpers.demos.linear_classifiers.plane import level_lines
from helpers.features import add_intercept
from helpers.losses import hinge_loss, logistic_loss, margins, sigmoid, zero_one_loss
from helpers.metrics import classify, error_rate
from helpers.penalties import L2
from helpers.problem import Problem
from helpers.solvers import fit_logistic, solve
from tests.lectures.captions import bold_numbers, labelled_line


def test_the_error_rate_is_flat_and_the_surrogate_finds_its_lowest_step(lecture):
    staircase, smooth, angles = lecture["staircase"], lecture["smooth"], lecture["angles"]
    assert lecture.says("staircase, with slope 0 almost everywhere")
    assert np.mean(np.diff(staircase) == 0) > 0.95
    assert lecture.says("has its minimum in nearly the same place")
    assert np.abs(angles[staircase == staircase.min()] - angles[smooth.argmin()]).min() < 5
    assert np.all(smooth >= staircase)


def test_which_losses_are_upper_bounds_and_which_are_convex(lecture):
    grid = np.linspace(-6, 6, 241)
    values = {name: factor * loss(grid) for name, (loss, factor, _) in SHAPES.items()}
    below = {name for name, v in values.items() if np.any(v < zero_one_loss(grid) - 1e-12)}
    assert below == {"logistic", "perceptron"}
    assert [name for name, v in values.items() if np.diff(v, 2).min() < -1e-9] == ["sigmoid"]
    assert [name for name, v in values.items() if np.diff(v).max() > 0] == ["quadratic"]
    assert lecture.says(r"the logistic loss is $\ln 2 \approx 0.69$")
    assert bold_numbers(lecture.demo("loss-shapes").set(prediction=0)) == [0, 0.69, -0.5]


def test_the_label_mirrors_the_loss_against_the_prediction(lecture):
    demo = lecture.demo("loss-shapes")
    for label, y, expected in [("−1", -1, [-1.5, 2.5, -1]), ("+1", 1, [1.5, 0, 0])]:
        assert bold_numbers(demo.set(name="hinge", label=label)) == expected
        (curve,) = [line for line in demo.axes[1].lines if line.get_label() == "chosen loss"]
        assert curve.get_ydata() == pytest.approx(hinge_loss(y * curve.get_xdata()))
    assert "kink" in demo.set(prediction=1.0).caption


def test_surrogates_notice_the_scale(lecture):
    assert lecture.says("both surrogates are lowest in the middle")
    scaled = np.outer([0.1, 1, 10], lecture["M"])
    assert np.ptp(zero_one_loss(scaled).mean(axis=1)) == 0
    assert [loss(scaled).mean(axis=1).argmin() for loss in (hinge_loss, logistic_loss)] == [1, 1]


def errors_with_stray_point(demo, **place):
    names = [name for name in LOSSES if name != "perceptron"]
    return {name: bold_numbers(demo.set(name=name, **place))[0] for name in names}


def test_who_suffers_from_a_stray_point(lecture):
    demo = lecture.demo("one-stray-point")
    assert lecture.says("The exponential loss suffers most")
    errors = errors_with_stray_point(demo)
    ranking = sorted(errors, key=errors.get, reverse=True)
    assert ranking == ["exponential", "quadratic", "logistic", "hinge", "sigmoid"]
    assert errors["exponential"] > 20 and errors["hinge"] < 4

    assert lecture.says("the point harms only the quadratic fit")
    errors = errors_with_stray_point(demo, x1=-9, x2=-5)
    assert errors.pop("quadratic") > 7 and max(errors.values()) < 2.5

    assert lecture.says(
        "Try (9, −3), where every convex loss tilts the line to get the point right"
    )
    for name in ranking:
        assert ("margin is -" in demo.set(name=name, x1=9, x2=-3).caption) == (name == "sigmoid")
    assert "no boundary" in demo.set(name="perceptron").caption
    assert labelled_line(demo, "with it").size == 0


def test_the_true_error_agrees_with_a_large_sample():
    X, y = simulate_blobs(100_000, NOISE, seed=9).xy("y")
    w = np.array([0.7, -0.3, 1.5])
    assert true_error(w) == pytest.approx(error_rate(y, classify(w[0] + X @ w[1:])), abs=0.004)


def test_level_lines_have_the_score_of_their_level():
    w = np.array([0.7, -0.3, 1.5])
    scores = w[0] + w[1:] @ level_lines(w, [-1, 1])
    assert scores[np.isfinite(scores)] == pytest.approx([-1, -1, 1, 1])


def test_the_cost_of_confidence_and_the_overflow(lecture):
    assert lecture.says("0.9 costs about 0.1, and one that was given 0.01 costs 4.6")
    assert logistic_loss(np.log([0.9 / 0.1, 0.01 / 0.99])).round(1).tolist() == [0.1, 4.6]
    assert lecture.says("end near $e^{709}$") and int(np.log(np.finfo(float).max)) == 709
    as_written, safely = lecture.cell("overflow-code").text.splitlines()
    assert "inf" in as_written and "1000." in safely


def table_rows(lecture, cell_id):
    (cell,) = [cell for cell in lecture.cells if cell.id == cell_id]
    rows = [line.strip("|").split("|") for line in cell.source.splitlines() if line.startswith("|")]
    return [[entry.strip(" $") for entry in row] for row in rows]


def test_the_small_tables(lecture):
    for x, y, score, _, margin in table_rows(lecture, "margin-small")[2:]:
        assert lecture["w"] @ np.array(x.strip("()").split(","), float) == float(score)
        assert float(y) * float(score) == float(margin)
    scores, _, probabilities = (row[1:] for row in table_rows(lecture, "likelihood"))
    assert sigmoid(np.array(scores, float)).round(2).tolist() == list(map(float, probabilities))
    for name, *printed, _ in table_rows(lecture, "one-stray-point-pulls")[2:]:
        pulls = -LOSSES[name].slope(np.array([-1.0, -5.0]))
        assert np.array(printed, float) == pytest.approx(pulls, rel=0.01, abs=0.005)


def test_the_loops_on_one_weight(lecture):
    assert lecture.says("equals the share of labels that are $+1$, to five decimals")
    assert lecture.cell("newton-toy-loop").text.strip().endswith("probability 0.75000")
    fitted = fit_logistic(np.ones((4, 1)), [1, 1, 1, -1], 0)
    assert lecture["b"] == pytest.approx(fitted[0], abs=1e-4)

    assert lecture.says("jumps between about $-0.5$ and $+0.5$")
    lines = lecture.cell("subgradient-loop").text.splitlines()
    slopes = np.array([line.split()[4].rstrip(",") for line in lines[2:]], float)
    assert np.abs(slopes) == pytest.approx(0.5, abs=0.06) and slopes.min() < 0 < slopes.max()
    assert lecture["weight"] == pytest.approx(1, abs=0.06)


def test_the_printed_derivatives_are_right(lecture):
    X, y, f, lam = add_intercept(lecture["X_train"]), lecture["y_train"], lecture["f"], 1e-4
    w, (n, d) = lecture["by_newton"].path[2], X.shape
    M, penalty = margins(w, X, y), 2 * lam * (np.arange(d) > 0)
    assert f.gradient(w) == pytest.approx(-(sigmoid(-M) * y) @ X / n + penalty * w)
    hessian = (X.T * sigmoid(M) * sigmoid(-M)) @ X / n + np.diag(penalty)
    assert f.hessian(w) == pytest.approx(hessian)
    assert f.smoothness == pytest.approx(np.linalg.norm(X, 2) ** 2 / (4 * n) + 2 * lam)
    assert Problem(X, y, hinge_loss, L2(lam)).gradient(w) == pytest.approx(
        -y[M < 1] @ X[M < 1] / n + 2 * lam * w
    )


def test_newton_against_descent_on_the_digits(lecture):
    assert lecture.says("train on 1,200 and keep the other 597")
    assert (lecture["X_train"].shape, len(lecture["y_new"])) == ((1200, 64), 597)
    assert lecture.says("needs nine steps. After 1,000, descent is still more than 0.01 away")
    assert np.argmax(lecture["newton_excess"] < 1e-12) == 9
    assert lecture["descent_excess"][1000] > 0.01
    assert lecture.says("the two strongest votes against a 3 come from ink left of centre")
    assert np.all(np.argsort(lecture["by_newton"].w[1:])[:2] % 8 < 4)


def test_the_error_and_the_probabilities_on_new_digits(lecture):
    assert lecture.says("wrong on 1.5% of all the new") and lecture.says("wrong on only 9%")
    printed = lecture.cell("digits-error").text
    assert "1.5%" in printed and "8.9%" in printed
    assert lecture.says("more than 99% sure, it makes no mistake on these pictures")
    sure = np.abs(lecture["scores"]) > logit(0.99)
    assert sure.sum() > 400 and np.all((lecture["y_new"] * lecture["scores"])[sure] > 0)


def test_without_a_penalty_the_weights_run_away(lecture):
    assert lecture.says("The smallest margin turns positive, and the length keeps growing")
    rows = [line.split() for line in lecture.cell("try-separable-solution").text.splitlines()]
    _, lengths, smallest, new_losses = np.array(rows, dtype=float).T
    assert np.all(np.diff(lengths) > 5) and smallest[0] < 0 < smallest[-1]
    assert np.sign(np.diff(new_losses)).tolist() == [-1, 1, 1]


def test_a_longer_w_always_does_better_on_separable_classes():
    X, y = simulate_blobs(20, 0.3).xy("y")
    values = Problem(X, y, logistic_loss).values(np.outer([1, 2, 4], fit_logistic(X, y, 0.01)))
    assert np.all(np.diff(values) < 0) and values[-1] > 0


@pytest.mark.parametrize("classes", ["separable", "overlapping"])
def test_the_strip_widens_until_it_holds_every_point(lecture, classes):
    demo = lecture.demo("svm-margin").set(classes=classes)
    assert lecture.says("the strip widens and takes in more support vectors, until it holds all 40")
    seen = np.array([bold_numbers(demo.set(lam=lam)) for lam in (1e-3, 0.03, 0.3, 10)])
    assert np.all(np.diff(seen, axis=0) > 0) and seen[-1, 1] == 40
    assert ("widest empty strip" in demo.set(lam=1e-4).caption) == (classes == "separable")


def test_the_hard_margin_rests_on_three_points(lecture):
    demo = lecture.demo("svm-margin")
    assert lecture.says(r"below about $\lambda = 0.005$ every hinge loss is 0")
    assert lecture.says("held in place by just three points")
    assert demo.set(lam=1e-4).caption == demo.set(lam=0.005).caption
    assert bold_numbers(demo)[1] == 3
    assert "widest empty strip" not in demo.set(lam=0.008).caption


def test_the_support_vectors_alone_give_the_same_svm(lecture):
    solution = lecture.cell("try-support-solution")
    assert lecture.says("Fewer than 100 of the 1,200 pictures")
    assert solution["kept"].sum() < 100 and solution.text.strip().endswith("True")


def test_without_the_shuffle_the_model_seems_too_sure(lecture):
    assert lecture.says("of the pictures that it gives less than 1%, more than 1% are threes")
    X, y = lecture["X_digits"], lecture["y_digits"]
    f = Problem(X[:1200], y[:1200], logistic_loss, L2(1e-4), intercept=True)
    is_sure = sigmoid(f.predict(solve(f).w, X[1200:])) < 0.01
    assert np.mean(y[1200:][is_sure] == 1) > 0.01


@pytest.mark.parametrize("share", [0.03, 0.4, 0.55, 0.8, 0.99])
def test_what_each_loss_estimates(lecture, share):
    formulas = {
        "logistic": logit(share),
        "exponential": logit(share) / 2,
        "quadratic": 2 * share - 1,
        "hinge": np.sign(2 * share - 1),
    }
    assert [row[0] for row in table_rows(lecture, "estimates-table")[2:]] == list(formulas)
    scores = np.linspace(-6, 6, 1201)
    for name, formula in formulas.items():
        expected = lecture["expected_loss"](LOSSES[name], share, scores)
        assert scores[expected.argmin()] == pytest.approx(formula, abs=0.006)


def test_the_expected_hinge_loss_of_the_note(lecture):
    assert lecture.says("at the scores 0, 1 and 2: it is 1, 0.4 and 0.6")
    assert lecture["expected_loss"](hinge_loss, 0.8, np.arange(3)) == pytest.approx([1, 0.4, 0.6])


@pytest.mark.parametrize(("shares", "found"), [([0.2, 0.5, 0.8], True), ([0.2, 0.8, 0.8], False)])
def test_logistic_regression_finds_the_probabilities_only_if_the_log_odds_are_linear(shares, found):
    X = add_intercept(np.array([[-1.0], [0.0], [1.0]]))
    y = np.where(np.arange(10) < 10 * np.array(shares)[:, None], 1, -1).ravel()
    w = fit_logistic(X.repeat(10, axis=0), y, 0)
    assert np.allclose(sigmoid(X @ w), shares, atol=0.01) == found
