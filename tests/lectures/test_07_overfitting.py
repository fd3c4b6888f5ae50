"""The numbers and claims of lecture 7."""

import re

import numpy as np
import pytest

from helpers.data import simulate_cosine, true_cosine
from helpers.demos.shared.cosine import basis, error_on_new_data, fit_every_degree
from helpers.features import polynomial_features
from helpers.metrics import mse
from helpers.solvers import least_squares
from tests.lectures.captions import bold_numbers, labelled_line


@pytest.mark.parametrize("degree", [0, 4, 9, 15])
def test_the_demos_fit_the_same_polynomials_as_plain_least_squares(degree):
    x, y = simulate_cosine().table.to_numpy().T
    grid = (np.arange(20_000) + 0.5) / 20_000
    plain = polynomial_features(grid, degree) @ least_squares(polynomial_features(x, degree), y)
    weights = fit_every_degree(x, y)[degree]
    assert basis(grid) @ weights == pytest.approx(plain, rel=1e-3, abs=1e-3)
    expected = 0.01 + mse(true_cosine(grid), plain)
    assert error_on_new_data(weights, 0.1) == pytest.approx(expected, rel=1e-3)


def test_degree_nine_memorises_ten_points(lecture):
    assert lecture.says("passes through every point and its error is zero")
    x, y, grid = lecture["x"][:10], lecture["y"][:10], lecture["grid"]
    cubic, ninth = (lecture["fit_polynomial"](x, y, degree) for degree in (3, 9))
    assert mse(y, ninth(x)) < 1e-12
    assert 10 * mse(true_cosine(grid), cubic(grid)) < mse(true_cosine(grid), ninth(grid))


def test_the_table_of_errors(lecture):
    training, test, weight = (column for _, column in lecture["table"].items())
    assert lecture.says("within about 20% of the floor")
    assert round(test[4] / 0.01, 1) == 1.2
    assert lecture.says("less than a tenth of the line's")
    assert test[4] < test[1] / 10
    assert training.is_monotonic_decreasing
    assert test.loc[4:].is_monotonic_increasing
    assert lecture.says("from 24 at degree 4 to tens of thousands at degree 9")
    assert round(weight[4]) == 24
    assert 2e4 < weight[9] < 1e5 < weight[15]


def test_the_best_degree_depends_on_noise_and_sample_size(lecture):
    def best(**setting):
        caption = lecture.demo("growing-degree").set(**setting).caption
        return int(re.search(r"least at degree (\d+)", caption)[1])

    assert lecture.says("the best degree is 4")
    assert lecture.says(r"the best is 6 at $\sigma = 0.02$ and 3 at $\sigma = 0.5$")
    assert (best(), best(noise=0.02), best(noise=0.5)) == (4, 6, 3)
    assert lecture.says("With 200 points, degree 15 is within 10% of the floor")
    assert bold_numbers(lecture.demo("growing-degree").set(n=200))[1] < 0.011


def test_more_weights_than_points_is_drawn_and_explained(lecture):
    live = lecture.demo("growing-degree").set(n=10)
    assert "Many such curves exist" in live.caption
    x, y = simulate_cosine(10).table.to_numpy().T
    assert np.interp(x, *labelled_line(live, "fit")) == pytest.approx(y, abs=0.03)
    _, test = labelled_line(live, "test")
    assert test[15] < test[9]


def test_degree_fifteen_fails_outside_the_data(lecture):
    run = lecture.cell("where-solution")
    squares, inside = (run["y_test"] - run["h"](run["x_test"])) ** 2, run["inside"]
    assert lecture.says("About 6% of the inputs lie outside")
    assert round(1 - inside.mean(), 2) == 0.06
    assert squares[~inside].sum() > 0.95 * squares.sum()
    assert lecture["table"].loc[4, "test error"] < squares[inside].mean() < 0.03


def test_the_cut_off_changes_the_error_by_orders_of_magnitude(lecture):
    assert lecture.says("differ by a factor of more than 100")
    assert lecture.says("the solver that keeps the fewest directions predicts best")
    errors = lecture["by_cut_off"]
    assert min(errors, key=errors.get) == max(errors)
    assert max(errors.values()) > 100 * min(errors.values())


def test_the_decomposition_adds_up_and_matches_the_demo(lecture):
    parts = lecture["parts"]
    assert lecture.says("The last two columns agree")
    assert list(parts["sum with noise"]) == pytest.approx(list(parts["test error"]), rel=0.01)
    assert parts.loc[1, "bias²"] > 0.9 * parts.loc[1, "test error"]
    assert parts.loc[9, "variance"] > 0.5 * parts.loc[9, "test error"]
    for degree in (1, 4):
        exact = bold_numbers(lecture.demo("many-fits").set(degree=degree))
        assert exact[:2] == pytest.approx(list(parts.loc[degree])[:2], rel=0.1)


def test_the_mean_fit_is_the_cosine_and_only_variance_follows_the_noise(lecture):
    grid, mean_fit = labelled_line(lecture.demo("many-fits"), "mean fit")
    assert mean_fit == pytest.approx(true_cosine(grid), abs=1e-3)
    assert lecture.says("the variance is multiplied by four")
    before = bold_numbers(lecture.demo("many-fits").set(degree=3))
    after = bold_numbers(lecture.demo("many-fits").set(degree=3, noise=0.2))
    assert after[:2] == pytest.approx([before[0], 4 * before[1]], rel=0.01)


def test_the_two_samples_add_up(lecture):
    fits, truth = np.array([1.1, 1.5]), 1.0
    for part in [(truth - fits.mean()) ** 2, fits.var(), np.mean((fits - truth) ** 2)]:
        assert lecture.says(f"^2 = {part:.2f} ")


def test_the_prices_for_our_thirty_inputs(lecture):
    noise, fresh = 0.1 * np.random.default_rng(0).standard_normal((2, 30, 20_000))
    constant, ten = (polynomial_features(lecture["x"], p) for p in (0, 9))
    assert lecture.says(r"0.01/30 \approx 0.00033")
    assert np.var(np.linalg.lstsq(constant, noise)[0]) == pytest.approx(0.00033, rel=0.03)
    fitted = ten @ np.linalg.lstsq(ten, noise)[0]
    for targets in (noise, fresh):
        assert lecture.says(f"d/n)$ | {np.mean((targets - fitted) ** 2):.4f} |")


def test_the_price_of_a_weight_needs_independent_noise():
    rng = np.random.default_rng(0)
    shared = np.tile(rng.standard_normal(4000), (30, 1))
    assert np.var(np.linalg.lstsq(np.ones((30, 1)), shared)[0]) > 25 * 1 / 30


def test_the_price_of_a_weight():
    rng = np.random.default_rng(0)
    X, (noise, fresh) = rng.standard_normal((50, 10)), rng.standard_normal((2, 50, 4000))
    fitted = X @ np.linalg.lstsq(X, noise)[0]
    measured = [np.mean(miss**2) for miss in (fitted, noise - fitted, fresh - fitted)]
    assert measured == pytest.approx([0.2, 0.8, 1.2], rel=0.02)


def test_shrinking_halves_the_error(lecture):
    assert lecture.says("least at $c = 1/2$, where it is half that of the unbiased estimate")
    for c, error in lecture.cell("shrink-solution")["errors"].items():
        assert error == pytest.approx((1 - c) ** 2 + c**2, rel=0.02)


def test_more_data_cures_variance_and_not_bias(lecture):
    assert lecture.says("a thousand points bring it within 2% of this")
    live = lecture.demo("learning-curves")
    assert live.values["degree"] == 12
    assert 0.01 < labelled_line(live, "test")[1][-1] < 0.0102
    best = labelled_line(live, "best degree")[1]
    assert best[0] < best[-1] <= best[0] + 2

    assert lecture.says("For degree 1 it is about 0.2, and the curves have almost met by 30")
    live.set(degree=1)
    (sizes, training), (_, test) = labelled_line(live, "training"), labelled_line(live, "test")
    assert set(np.round([training, test], 1)[:, sizes >= 30].flat) == {0.2}


def test_errors_beyond_the_axis_are_named_when_the_fit_hits_every_point(lecture):
    caption = lecture.demo("growing-degree").set(n=10, degree=15).caption
    assert "hits every point" in caption and "drawn at its edge" in caption


def test_which_exact_fit_is_taken_matters(lecture):
    assert lecture.says("With that rule, the test error is lower at degree 15 than at degree 9")
    _, in_the_demo = labelled_line(lecture.demo("growing-degree").set(n=10), "test")
    assert lecture.says("With that rule the error rises instead")
    assert in_the_demo[15] < in_the_demo[9] <= lecture["exact_fits"][9] < lecture["exact_fits"][15]

    grid, errors = np.linspace(0, 1, 501), []
    for seed in range(30):
        x, y = simulate_cosine(10, seed=seed).table.to_numpy().T
        fits = [
            polynomial_features(grid, degree) @ least_squares(polynomial_features(x, degree), y)
            for degree in (9, 15)
        ]
        fits.append(basis(grid) @ least_squares(basis(x), y))
        errors.append([mse(true_cosine(grid), fit) for fit in fits])
    at_the_peak, smallest_weights, smallest_mean_square = np.median(errors, axis=0)
    assert smallest_mean_square < at_the_peak < smallest_weights


def test_the_variance_is_higher_away_from_the_training_inputs(lecture):
    assert lecture.says("For degree 9 the formula gives 0.0033")
    X = polynomial_features(lecture["x"], 9)
    assert np.var(X @ np.linalg.lstsq(X, lecture["Y"])[0], axis=1).mean() == pytest.approx(
        0.0033, rel=0.05
    )
    assert lecture.says("we measured a variance of about 0.03.")
    assert round(lecture["parts"].loc[9, "variance"], 2) == 0.03
