"""The numbers and claims of lecture 2, on simulated and on published data."""

import numpy as np
import pytest
from scipy import special, stats

from helpers.demos.linear_regression.figures import nearby_means
from helpers.demos.linear_regression.move_an_outlier import least_absolute_lines
from helpers.demos.linear_regression.three_hypotheses import best_sign_unit, fit_network, inputs
from helpers.features import polynomial_features
from helpers.metrics import mae, mse, r2, rmse
from helpers.solvers import fit_line, least_absolute_deviations
from tests.lectures.captions import bold_numbers


def test_the_reference_fit_is_printed(lecture):
    assert lecture["plant"].simulated == lecture["people"].simulated == (not lecture.published)
    printed = lecture.cell("fit-all-hours").text
    assert ("RMSE 4.557 MW   R² 0.9287" in printed) == lecture.published


def test_one_slider_at_a_time_zigzags(lecture):
    x, y, demo = lecture["x"], lecture["y"], lecture.demo("demo-by-hand")
    slope = demo.values["slope"]
    for _ in range(3):
        intercept = np.mean(y - slope * x)
        slope = x @ (y - intercept) / (x @ x)
    assert lecture.says(
        "After tuning each weight three times, the error is still about twice the least"
    )
    least = np.mean(lecture["residuals"] ** 2)
    (error,) = bold_numbers(demo.set(slope=slope, intercept=intercept))
    assert error == pytest.approx(mse(y, intercept + slope * x), abs=0.05)
    assert 1.7 < error / least < 2.5
    assert "within 5%" in demo.set(slope=-2.22, intercept=round(lecture["intercept"])).caption


def test_the_raised_line_has_a_negative_r2(lecture):
    constant, by_eye, raised = lecture.cell("score-table").value["R²"]
    assert raised < 0 == constant < by_eye


def test_the_three_points(lecture):
    X, y, w = lecture["X_toy"], lecture["y_toy"], lecture["w_toy"]
    assert lecture.says("| 1 | 2 | 3 | −1 | | 2 | 7 | 5 | 2 | | 3 | 6 | 7 | −1 |")
    table = np.column_stack([X[:, 1], y, X @ w, y - X @ w])
    assert table == pytest.approx(np.array([[1, 2, 3, -1], [2, 7, 5, 2], [3, 6, 7, -1]]))
    assert fit_line(X[:, 1], y) == pytest.approx((2, 1))
    assert lecture.says(f"(1 + 4 + 1)/3 = {mse(y, X @ w):.0f}$")
    for before, score in [("/3}", rmse), ("(1 + 2 + 1)/3", mae), ("1 - 6/14", r2)]:
        assert lecture.says(f"{before} = {score(y, X @ w):.2f}$")
    assert lecture.says(r"{} & {} \\ {} & {}".format(*(X.T @ X).ravel()))
    assert lecture.says(r"{} \\ {}".format(*X.T @ y))


def test_an_outlier_turns_only_the_squared_loss(lecture):
    demo = lecture.demo("demo-outlier")
    (_, absolute), (squared, later) = (bold_numbers(demo.set(reading=r)) for r in (500, 600))
    assert lecture.says("one point can reverse the sign of the slope") and squared > 0
    assert lecture.says("going higher changes nothing") and later == absolute
    assert lecture.says("hardly tilts it")
    squared, _ = bold_numbers(demo.set(temperature=18))
    assert squared == pytest.approx(lecture["slope"], abs=0.25)


def test_the_demo_finds_the_least_absolute_error(lecture):
    x = np.append(lecture["x"], 34)
    ys = np.array([np.append(lecture["y"], reading) for reading in (300, 420, 600)])
    for y, (slope, intercept) in zip(ys, least_absolute_lines(x, ys), strict=True):
        w = least_absolute_deviations(np.column_stack([np.ones(21), x]), y)
        assert mae(y, intercept + slope * x) == pytest.approx(mae(y, w[0] + w[1] * x))


def test_mean_and_median(lecture):
    assert lecture.says("picks 10, the **mean**") and lecture.says("picks 3, the **median**")
    assert lecture.cell("task-constant-solution").text.split() == ["mse", "10.0", "mae", "3.0"]


def test_the_three_points_meet_both_conditions(lecture):
    X = lecture["X_toy"]
    terms = X.T * (lecture["y_toy"] - X @ lecture["w_toy"])
    assert lecture.says("$-1 + 2 - 1 = 0$ and $-1 + 4 - 3 = 0$")
    assert terms == pytest.approx(np.array([[-1, 2, -1], [-1, 4, -3]]))


def test_the_best_line(lecture):
    assert lecture.says("about 2.2 MW for each degree") and round(lecture["slope"], 1) == -2.2
    assert lecture.says("25 °C the line promises a little over 440 MW")
    assert 441 < lecture["intercept"] + 25 * lecture["slope"] < 445
    assert "hold: True" in lecture.cell("best-line").text


def test_uncentred_sums_cancel(lecture):
    assert lecture.says("The right answer is 2") and lecture["centred"] == 2
    assert abs(lecture["expanded"] - 2) >= 2


def test_the_standard_error_of_the_slope(lecture):
    error = lecture["standard_error"]
    assert error == pytest.approx(stats.linregress(lecture["x"], lecture["y"]).stderr)
    assert lecture.says(rf"${lecture['slope']:.1f} \pm {2 * error:.1f}$")
    assert lecture.says(f"Here it is about {lecture['slopes'].std():.2f} MW/°C")
    fits = stats.linregress(*lecture["groups"].transpose(2, 0, 1), axis=1)
    covered = np.abs(fits.slope - lecture["w_one"][1]) < 2 * fits.stderr
    assert lecture.says("a little over 90% of the 478 groups") and 0.9 < covered.mean() < 0.94


def test_the_formula_holds_for_independent_noise_and_not_for_copies(lecture):
    x, noise = lecture["x"], np.random.default_rng(0).normal(0, 5, (20, 4000))
    fits = stats.linregress(x[:, None], 500 - 2 * x[:, None] + noise, axis=0)
    assert fits.slope.std() == pytest.approx(5 / (np.sqrt(20) * x.std()), rel=0.04)
    assert lecture.says("roughly 95% of samples")
    assert np.mean(np.abs(fits.slope + 2) < 2 * fits.stderr) == pytest.approx(0.95, abs=0.02)
    assert lecture.says("four times, the formula halves the standard error")
    copied = stats.linregress(np.tile(x, 4), np.tile(lecture["y"], 4))
    assert copied.slope == pytest.approx(lecture["slope"])
    assert copied.stderr / lecture["standard_error"] == pytest.approx(0.5, abs=0.03)


def test_two_nearly_equal_columns(lecture):
    X = np.array([[1, 1], [0.01, 0], [0, 0.01]])
    assert lecture.says("$s_1 = {:.2f}$".format(*np.linalg.svd(X).S))
    assert lecture.says("$s_2 = {1:.2f}$".format(*np.linalg.svd(X).S))
    assert lecture.says(f"(X) = {np.linalg.cond(X):.0f}$")
    assert np.linalg.cond(X.T @ X) == pytest.approx(np.linalg.cond(X) ** 2)
    assert lecture.says("it rounds every entry of")
    assert (lecture["X_close"].T @ lecture["X_close"] == 1).all()
    assert lecture.says("finds the weights 2 and 3") and "[2. 3.]" in lecture.cell("svd-toy").text


def test_four_features(lecture):
    output, features = lecture["output"], lecture["features"]
    assert lecture.says(f"all {len(output):,} hours")
    one, four = (rmse(output, lecture[f"X_{k}"] @ lecture[f"w_{k}"]) for k in ("one", "all"))
    assert lecture.says(f"The RMSE falls from {one:.1f} to {four:.1f} MW")
    alone, together = -lecture["w_one"][1], -lecture["w_all"][1]
    assert lecture.says(f"from about −{alone:.1f} to about −{together:.1f}")
    assert fit_line(features[:, 0], features[:, 1])[0] > 0 > lecture["w_all"][2]


def test_the_residuals_are_curved(lecture):
    left_over = lecture["output"] - lecture["X_all"] @ lecture["w_all"]
    means = nearby_means(lecture["features"][:, 0], left_over)["r"].to_numpy()
    assert min(means[0], means[-1]) > 1 and means[5:10].max() < 0


def test_the_normal_equations_lose_twice_the_digits(lecture):
    errors = {k: dict(zip(range(13), v, strict=True)) for k, v in lecture["errors"].items()}
    assert lecture.says(r"Near $\operatorname{cond}(X) = 10^8$") and lecture.says(
        "eight or more there"
    )
    assert errors["normal equations"][6] < 1e-3 and errors["normal equations"][8] > 0.05
    assert max(errors["QR"][8], errors["SVD"][8]) < 2e-8
    X = lecture["X_all"]
    assert (
        lecture.says(r"\operatorname{cond}(X) \approx 2 \times 10^5")
        and round(np.linalg.cond(X), -5) == 2e5
    )
    assert lecture.says("near 1013 mbar") and round(X[:, 3].mean()) == 1013
    assert np.linalg.cond(np.delete(X, 3, axis=1)) < np.linalg.cond(X) / 100


def test_a_repeated_feature_changes_no_prediction(lecture):
    run = lecture.cell("task-fahrenheit-solution")
    assert lecture.says("exceeds $10^{15}$") and np.linalg.cond(run["X_twice"]) > 1e15
    assert run["X_twice"] @ run["w_twice"] == pytest.approx(run["X_all"] @ run["w_all"])


def test_the_linear_model_of_height(lecture):
    _, sex, age = lecture["w_height"]
    assert lecture.says("about half a centimetre a year") and 0.4 < age < 0.6
    assert lecture.says(f"boys are {2 * sex:.0f} cm taller")


def test_the_free_weights_of_the_cubic(lecture):
    columns = polynomial_features([(sex, age) for sex in (-1, 1) for age in range(6)], degree=3)
    assert lecture.says(f"has {columns.shape[1]} terms")
    assert lecture.says(f"which also leaves {np.linalg.matrix_rank(columns)}")


def test_three_hypotheses(lecture):
    demo, table = lecture.demo("demo-hypotheses"), lecture["people"].table
    linear, cubic, network, _, cubic_at_100, network_at_100 = bold_numbers(demo.set(age=100))
    everyone = rmse(table["height_cm"], lecture["X_people"] @ lecture["w_height"])
    assert linear == round(everyone, 1)
    assert lecture.says("each have 7 free weights") and demo.caption.count("(7)") == 2
    assert lecture.says("below 7.5 cm against more than 9 cm") and network < 7.5 and cubic > 9
    assert lecture.says("well over 2 metres") and cubic_at_100 > 220 and 150 < network_at_100 < 170
    group_means = table.groupby(["sex", "age_years"])["height_cm"].transform("mean")
    assert lecture.says("Nothing gets below 7 cm")
    assert 7 <= rmse(table["height_cm"], group_means) < 7.2


def test_the_sign_unit_learns_to_separate_the_sexes(lecture, monkeypatch):
    assert lecture.says("Its sign unit has learned to ignore age")
    learned = []

    def watched(*arguments):
        learned.append(best_sign_unit(*arguments))
        return learned[-1]

    monkeypatch.setitem(fit_network.__globals__, "best_sign_unit", watched)
    table = lecture["people"].table.assign(sex=lecture["sex"])
    groups = table.groupby(["sex", "age_years"])["height_cm"].agg(["mean", "size"]).reset_index()
    sex, age, mean, size = groups.to_numpy().T
    fit_network(inputs(sex, age), mean, np.sqrt(size), units=1)
    assert learned[-1].tolist() == [[1, 0]]


@pytest.mark.parametrize("pair", [(12.5, -1), (40.5, 1)])
def test_the_sign_unit_learns_another_division_from_other_data(pair):
    sex, age = np.repeat([-1.0, 1.0], 79), np.tile(np.arange(2.0, 81), 2)
    y = 100 + 60 * special.expit(age / 4 - 2) + 5 * np.sign(pair[0] * sex + pair[1] * age)
    predict = fit_network(inputs(sex, age), y, np.ones(len(y)), units=1)
    assert predict(inputs(sex, age)) == pytest.approx(y, abs=0.01)


def test_a_quadratic_for_the_plant(lecture):
    run = lecture.cell("task-curve-solution")
    assert lecture.says(f"There are {len(run['w_curved'])} weights")
    linear, curved = (rmse(run["output"], run[f"X_{k}"] @ run[f"w_{k}"]) for k in ("all", "curved"))
    assert lecture.says("another 0.2 to 0.3 MW") and round(linear - curved, 1) in (0.2, 0.3)


def test_the_absolute_loss_does_not_resist_an_outlier_in_x(lecture):
    assert lecture.says("resists outliers in $y$, but not in $x$")
    assert lecture.says("mistyped as 150 °C, makes even the line of absolute loss almost flat")
    x, y = lecture["x"], lecture["y"]

    def slope_with(far_x, far_y):
        return least_absolute_deviations(np.c_[np.ones(21), np.r_[x, far_x]], np.r_[y, far_y])[1]

    assert slope_with(20, 5000) == pytest.approx(lecture["slope"], abs=0.3)
    assert abs(slope_with(150, y.mean())) < 0.1
