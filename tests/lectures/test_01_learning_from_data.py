"""The numbers and claims of lecture 1."""

import re

import numpy as np
import pytest

from helpers.data import simulate_falling_body
from helpers.solvers import least_squares
from tests.lectures.captions import bold_numbers


def percentages(cell):
    return [float(share) for share in re.findall(r"([\d.]+)%", cell.text)]


def test_the_pictures_are_as_described(lecture):
    assert lecture.says("We have 1,797 small pictures") and lecture.says("the other 797")
    assert lecture["X"].shape == (1797, 64) and len(lecture["test"]) == 797
    assert (lecture["X"].min(), lecture["X"].max()) == (0, 16)
    assert percentages(lecture.cell("digits")) == [10]
    assert lecture.says("the 8s and the 9 have ink in many of the same places")
    digits = list(lecture["digit"][lecture["shown"]])
    assert [digits.count(digit) for digit in (3, 8, 9)] == [4, 2, 1]


def test_no_single_pixel_beats_the_baseline(lecture):
    assert lecture.says("there are 2,176 such rules") and len(lecture["space"]) == 2176
    assert lecture.says("a corner that never has any ink, so it always says no")
    assert lecture["best"][0] == 0 and not lecture["X"][:, 0].any()
    assert percentages(lecture.cell("one-pixel")) == percentages(lecture.cell("split"))


def test_the_weighted_vote_does(lecture):
    assert lecture.says("falls from about 9% to about 2%")
    assert round(percentages(lecture.cell("split"))[1]) == 9
    assert round(percentages(lecture.cell("linear-rule"))[1]) == 2
    assert lecture.says("Ink in the two gaps on the left")
    votes = lecture["votes"].reshape(8, 8)
    assert votes[2:4, 2].max() < 0 and votes[5, 2:4].max() < 0
    assert votes[2, 4] > 0 and votes[5, 5:7].min() > 0


def test_fifty_pictures_are_overfitted(lecture):
    assert lecture.says("no mistake on the 50, and on the test set it is worse than always saying")
    on_the_fifty, on_the_test_set = percentages(lecture.cell("few-solution"))
    assert on_the_fifty == 0 and on_the_test_set > percentages(lecture.cell("split"))[1]


def test_one_drop_gives_g(lecture):
    assert lecture.says(rf"g \approx {-2 * lecture['w_fall'][2]:.1f}$")


def test_the_demo_fits_each_drop_by_least_squares(lecture):
    demo = lecture.demo("gravity-demo").set(n=37, drop=9)
    t, height = next(x for x in demo.axes[0].lines if x.get_label() == "readings").get_data()
    w = least_squares(np.vander(t, 3), height)
    assert bold_numbers(demo)[0] == pytest.approx(-2 * w[0], abs=0.005)


def test_the_scatter_goes_as_the_noise_over_root_n(lecture):
    def scatter(**setting):
        demo = lecture.demo("gravity-demo").set(**setting)
        mean = float(re.search(r"give ([\d.]+) on average", demo.caption)[1])
        assert abs(mean - 9.81) < 3 * bold_numbers(demo)[1] / np.sqrt(1000) + 0.005
        return bold_numbers(demo)[1]

    assert lecture.says("you need about four times as many")
    opening = scatter()
    assert scatter(noise=1) / opening == pytest.approx(0.5, abs=0.01)
    assert scatter(n=40) / opening == pytest.approx(0.71, abs=0.06)
    assert scatter(n=80) / opening == pytest.approx(0.5, abs=0.06)


def test_an_error_that_all_readings_share_does_not_cancel(lecture):
    assert lecture.says("such as a ruler that is 1% too short, would not cancel")
    t, height = simulate_falling_body(100_000, noise=0.5).table.to_numpy().T
    g, g_short_ruler = (-2 * np.polyfit(t, scale * height, 2)[0] for scale in (1, 1 / 0.99))
    assert abs(g - 9.81) < 0.02 and g_short_ruler - 9.81 > 0.08


def test_keplers_law_and_where_it_holds(lecture):
    assert lecture.says(f"The exponent is {lecture['p']:.3f}") and round(lecture["p"], 3) == 1.5
    solution = lecture.cell("moons-solution")
    assert lecture.says("right to within a year") and abs(solution["pluto_years"] - 248) < 1
    ratio = 1.77 / solution["io_days"]
    assert lecture.says(f"about {ratio:.0f} times too short")
    assert lecture.says("about 1,000 Jupiters") and round(ratio**2, -3) == 1000


def test_the_law_extrapolates_and_the_flexible_fit_does_not(lecture):
    assert lecture.says("wrong by about 2 m, and the polynomial by more than 10 km")
    demo = lecture.demo("extrapolation-demo")
    law, flexible = bold_numbers(demo)
    assert round(law) == 2 and flexible > 10_000
    law_inside, flexible_inside = map(float, re.findall(r"by (\d\.\d\d) m", demo.caption))
    assert flexible_inside < law_inside
    for drop in range(2, 21):
        law, flexible = bold_numbers(demo.set(drop=drop))
        assert flexible > 50 * law


def test_a_wrong_law_fails_too(lecture):
    assert lecture.says("With air resistance the parabola is wrong by more than 30 m")
    demo = lecture.demo("extrapolation-demo").set(drag=True)
    assert bold_numbers(demo)[0] > 30
    law, flexible = bold_numbers(demo.set(until=6))
    assert flexible < law


def test_three_of_the_five_jobs_pass(lecture):
    assert lecture.says("Music, steel and strawberries pass")
    questions = lecture.cell("five-jobs").value.questions
    answers = [next(o.text for o in question.options if o.correct) for question in questions]
    assert [answer.startswith("Yes") for answer in answers] == [False, True, False, True, True]
