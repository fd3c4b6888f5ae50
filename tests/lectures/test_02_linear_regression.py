"""The numbers and claims of lecture 2, on simulated and on published data."""

import re

import numpy as np
import pytest

from helpers.demos.linear_regression.move_an_outlier import least_absolute_lines
from helpers.metrics import mae, mse, rmse
from helpers.solvers import fit_line, least_absolute_deviations


def bold_numbers(demo):
    return [float(number) for number in re.findall(r"\*\*(-?\d[\d.]*)", demo.caption)]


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
    assert lecture.says("after three such rounds the error is still about twice the least")
    least = np.mean(lecture["residuals"] ** 2)
    (error,) = bold_numbers(demo.set(slope=slope, intercept=intercept))
    assert error == pytest.approx(mse(y, intercept + slope * x), abs=0.05)
    assert 1.7 < error / least < 2.5
    assert "within 5%" in demo.set(slope=-2.22, intercept=round(lecture["intercept"])).caption


def test_the_raised_line_has_a_negative_r2(lecture):
    r2 = lecture["table"]["R²"]
    assert r2["20 MW too high"] < 0 < r2["by eye"] and r2["always the mean"] == pytest.approx(0)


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


def test_the_best_line(lecture):
    assert lecture.says("about 2.2 MW for each degree") and round(lecture["slope"], 1) == -2.2
    assert lecture.says("25 °C the line promises roughly 443 MW")
    assert lecture["intercept"] + 25 * lecture["slope"] == pytest.approx(443, abs=2)
    assert "vanish: True" in lecture.cell("best-line").text


def test_uncentred_sums_cancel(lecture):
    assert lecture.says("The right answer is 2") and lecture["centred"] == 2
    assert abs(lecture["expanded"] - 2) >= 2


def test_four_features(lecture):
    output, features = lecture["output"], lecture["features"]
    assert lecture.says(f"all {len(output):,} hours")
    one, four = (rmse(output, lecture[f"X_{k}"] @ lecture[f"w_{k}"]) for k in ("one", "all"))
    assert lecture.says(f"The RMSE falls from {one:.1f} to {four:.1f} MW")
    alone, together = -lecture["w_one"][1], -lecture["w_all"][1]
    assert lecture.says(f"from about −{alone:.1f} to about −{together:.1f}")
    assert fit_line(features[:, 0], features[:, 1])[0] > 0 > lecture["w_all"][2]


def test_the_residuals_sag(lecture):
    means = lecture["binned"]["r"].to_numpy()
    assert min(means[0], means[-1]) > 1 and means[5:10].max() < 0


def test_the_normal_equations_lose_twice_the_digits(lecture):
    errors = {k: dict(zip(range(13), v, strict=True)) for k, v in lecture["errors"].items()}
    assert lecture.says(r"Near $\kappa = 10^8$") and lecture.says("eight or more left")
    assert errors["normal equations"][6] < 1e-3 and errors["normal equations"][8] > 0.05
    assert max(errors["QR"][8], errors["SVD"][8]) < 2e-8
    X = lecture["X_all"]
    assert lecture.says(r"\kappa \approx 2 \times 10^5") and round(np.linalg.cond(X), -5) == 2e5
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


def test_three_hypotheses(lecture):
    demo, table = lecture.demo("demo-hypotheses"), lecture["people"].table
    linear, cubic, network, _, cubic_at_100, network_at_100 = bold_numbers(demo.set(age=100))
    everyone = rmse(table["height_cm"], lecture["X_people"] @ lecture["w_height"])
    assert linear == round(everyone, 1)
    assert "(7 weights)" in demo.caption and "(6 weights)" in demo.caption
    assert lecture.says("below 7.5 cm against more than 9 cm") and network < 7.5 and cubic > 9
    assert lecture.says("well over 2 metres") and cubic_at_100 > 220 and 150 < network_at_100 < 170
    group_means = table.groupby(["sex", "age_years"])["height_cm"].transform("mean")
    assert lecture.says("Nothing gets below 7 cm")
    assert 7 <= rmse(table["height_cm"], group_means) < 7.2


def test_a_quadratic_for_the_plant(lecture):
    run = lecture.cell("task-curve-solution")
    assert lecture.says(f"There are {len(run['w_curved'])} weights")
    linear, curved = (rmse(run["output"], run[f"X_{k}"] @ run[f"w_{k}"]) for k in ("all", "curved"))
    assert lecture.says("another 0.2 to 0.3 MW") and round(linear - curved, 1) in (0.2, 0.3)


def test_the_absolute_loss_does_not_resist_an_outlier_in_x(lecture):
    assert lecture.says("resists outliers in $y$, but not in $x$")
    x = np.linspace(5, 35, 20)
    y = 500 - 2.2 * x

    def slope_with(far_x, far_y):
        return least_absolute_deviations(np.c_[np.ones(21), np.r_[x, far_x]], np.r_[y, far_y])[1]

    assert slope_with(20, 5000) == pytest.approx(-2.2, abs=1e-3)
    assert slope_with(300, 456) > -0.5
