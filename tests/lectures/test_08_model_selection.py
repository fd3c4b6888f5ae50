"""The numbers and claims of lecture 8."""

import numpy as np
import pytest

from helpers.data import true_cosine
from helpers.demos.model_selection._fold_experiment import (
    five_features,
    least_squares_estimates,
    majority_estimates,
)
from helpers.density import kde_density
from helpers.features import polynomial_features
from helpers.metrics import mse
from helpers.validation import cross_validate, fold_losses
from tests.lectures.captions import bold_numbers, labelled_line


def test_the_optimism_is_as_derived(lecture):
    assert lecture.says(r"the optimism is $2\sigma^2 d/n$, whatever the bias")
    for d, measured in lecture["optimism"].items():
        assert measured == pytest.approx(2 * 0.01 * d / 30, rel=0.05)


def test_six_points_give_a_noisy_estimate(lecture):
    assert lecture.says("which is 58% for $m = 6$")
    means = np.mean(np.random.default_rng(0).standard_normal((100_000, 6)) ** 2, axis=1)
    assert round(means.std(), 2) == 0.58


def test_one_split_is_a_lottery(lecture):
    def wins(held_out):
        bars = lecture.demo("split-lottery").set(held_out=held_out).axes[2].patches[0]
        return bars.get_xy()[1:40:4, 1]

    assert lecture.says(
        "fewer than a quarter of the splits. Every degree from 2 to 9 wins some split"
    )
    assert wins(6).sum() == 100
    assert wins(6).max() < 25
    assert list(np.flatnonzero(wins(6))) == list(range(2, 10))
    assert lecture.says("a clearer winner, degree 3")
    assert 50 < wins(20)[3] < lecture.demo("split-lottery").axes[2].get_ylim()[1]


def test_cross_validation_ranks_the_three_polynomials(lecture):
    assert lecture.says("Degree 4 beats the line by a factor of about 10")
    cv = lecture["cv"]
    assert 8 < cv[1] / cv[4] < 13
    assert cv[15] > cv[1]


def test_the_hidden_points_show_a_larger_error(lecture):
    assert lecture.says("The hidden points show a larger error")
    assert lecture["hidden"] > 2 * lecture["seen"]


def test_the_optimism_of_two_measurements(lecture):
    first, second, new = np.random.default_rng(0).standard_normal((3, 100_000))
    for targets in (first, new):
        assert lecture.says(rf"= {np.mean((targets - (first + second) / 2) ** 2):.1f}\,\sigma^2")


def test_the_folds_by_hand(lecture):
    y, rows = np.array([2, 4, 3, 7, 6, 8]), np.arange(6)
    folds = [(np.setdiff1d(rows, fold), fold) for fold in rows.reshape(3, 2)]
    losses = fold_losses(lecture["fit"], mse, np.ones((6, 1)), y, folds)
    assert lecture.says("$({:.0f} + {:.0f} + {:.0f})/3 = {:.0f}$".format(*losses, losses.mean()))
    assert lecture["first"] == pytest.approx(lecture["losses"][4, 0])


def test_nesting_gives_a_higher_error_than_the_winners_own(lecture):
    assert lecture.says("The nested estimate is higher here")
    assert lecture["nested"] > 1.1 * lecture["mean"].min()


def test_the_density_between_two_masses(lecture):
    assert lecture.says(f"the estimate there is {kde_density([90, 92], [91], 1)[0]:.2f} per GeV")


def test_leave_one_out_needs_one_fit(lecture):
    run = lecture.cell("shortcut-solution")
    assert run["shortcut"] == pytest.approx(run["refitted"])


def test_few_folds_are_pessimistic_and_more_variable(lecture):
    measured = lecture["measured"]
    two, ten = (measured.loc[f"K = {k}"] / measured.loc["test error"] - 1 for k in (2, 10))
    assert lecture.says("At the median, two folds are pessimistic by about a third, and ten folds")
    assert two["median"] == pytest.approx(1 / 3, abs=0.03)
    assert lecture.says("by less than 10%") and 0 < ten["median"] < 0.1
    assert lecture.says(f"For the means the numbers are {two['mean']:.0%} and {ten['mean']:.0%}")
    assert lecture.says("about twice as wide for two folds as for leave-one-out")
    ranges = measured["interquartile range"].drop("test error")
    assert round(ranges["K = 2"] / ranges["K = 30"]) == 2 and ranges.is_monotonic_decreasing


def test_a_few_samples_decide_the_mean_of_two_folds(lecture):
    assert lecture.says("a few extreme samples decide them")
    excess = lecture["errors"]["K = 2"] - lecture["errors"]["test error"]
    assert excess.nlargest(15).sum() > excess.sum() / 2


def test_a_learner_that_gains_nothing_from_data_is_not_judged_pessimistically(lecture):
    assert lecture.says("If more data helps the learner, the estimate is too high")
    live = lecture.demo("how-many-folds").set(learner="majority vote on coin tosses", k=2)
    assert abs(labelled_line(live, "bias")[1][0]) < 2


@pytest.mark.parametrize("k", [2, 7, 16, 30])
def test_the_demos_shortcuts_equal_refitting(lecture, k):
    def vote(_, y_train):
        return lambda X_new: np.full(len(X_new), np.sign(y_train.sum()))

    def half_for_a_tie(y, predicted):
        return np.mean(1 - y * predicted) / 2

    rng = np.random.default_rng(k)
    X, y = rng.standard_normal((30, 5)), rng.standard_normal(30)
    fold = np.arange(30) % k
    folds = [(np.flatnonzero(fold != j), np.flatnonzero(fold == j)) for j in range(k)]
    refitted = cross_validate(lecture["fit"], mse, X, y, folds)
    assert least_squares_estimates(X[None], y[None])[k - 2, 0] == pytest.approx(refitted)
    voted = cross_validate(vote, half_for_a_tie, X, np.sign(y), folds)
    assert majority_estimates(np.sign(y)[None])[k - 2, 0] == pytest.approx(voted)


def test_the_experiment_agrees_with_the_known_error_of_gaussian_regression():
    def expected(n):
        return 1 + 5 / (n - 5 - 1)

    experiment = five_features(np.random.default_rng(0))
    assert experiment.truth == pytest.approx(expected(30), rel=0.02)
    assert experiment.estimates[0].mean() == pytest.approx(expected(15), rel=0.04)


def test_the_spread_depends_on_the_learner(lecture):
    def spreads(learner):
        live = lecture.demo("how-many-folds")
        return [bold_numbers(live.set(learner=learner, k=k))[1] for k in (2, 30)]

    assert lecture.says("from 24% to 42%. For least squares it falls from 49% to 28%")
    assert spreads("majority vote on coin tosses") == [24, 42]
    assert spreads("least squares, 5 features") == [49, 28]
    assert lecture.says("Leave-one-out reports 100%")
    assert majority_estimates(np.repeat([[-1.0, 1.0]], 15, axis=1))[-1, 0] == 1


def test_degrees_three_to_six_tie(lecture):
    assert lecture.says("These folds choose degree 3")
    assert lecture.says("degrees 3 to 6 lie within one standard error of each other")
    assert lecture["mean"].argmin() == 3
    assert np.ptp(lecture["mean"][3:7]) < lecture["standard_error"][3:7].min()


def test_the_winner_is_lucky(lecture):
    assert lecture.says("It shows about 34%. On new examples it is guessing again, and scores 50%")
    assert (round(lecture["claimed"], 2), round(lecture["delivered"], 2)) == (0.34, 0.5)
    assert lecture.says("the standard deviation 5%. The luckiest of a thousand is about three")
    spread = lecture["on_validation"].std()
    assert (round(spread, 2), round((0.5 - lecture["claimed"]) / spread)) == (0.05, 3)


def test_only_held_out_points_choose_a_sensible_width(lecture):
    assert lecture.says("from about 8 GeV with 15 training points to 2.5 GeV with 240")
    for size, width in [("15", 7.9), ("240", 2.5)]:
        live = lecture.demo("kernel-width").set(size=size)
        assert bold_numbers(live)[2] == width
        assert np.all(np.diff(labelled_line(live, "training")[1]) < 0)


def test_the_plain_sum_underflows(lecture):
    assert "plain sum: 0.0" in lecture.cell("log-sum-exp").text
    assert lecture.says(r"\approx -4999.69")
    assert "-4999.69" in lecture.cell("log-sum-exp").text


def test_selecting_before_splitting_leaks(lecture):
    assert lecture.says("Selecting first reports an error below 20%")
    assert np.mean(lecture["before"]) < 0.2
    assert np.mean(lecture["inside"]) == pytest.approx(0.5, abs=0.05)


def test_twins_leak(lecture):
    run = lecture.cell("twins-solution")
    assert lecture.says("more than ten times smaller")
    assert run["doubled"] < run["original"] / 10
    predicted = run["fit"](run["X_twice"], run["y_twice"])(polynomial_features(run["grid"], 13))
    assert run["doubled"] < mse(true_cosine(run["grid"]), predicted) / 10
