"""The numbers and claims of lecture 9."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import norm

from helpers.demos.regularisation.lp_ball import GRAM, constrained_minima
from helpers.losses import squared_loss
from helpers.penalties import L1, L2, lp_norm, soft_threshold
from helpers.problem import Problem
from helpers.solvers import (
    fit_elastic_net,
    fit_lasso,
    fit_ridge,
    lasso_lam_max,
    ridge,
    ridge_filter,
)
from tests.lectures.captions import bold_numbers, labelled_line


def test_two_nearly_equal_columns(lecture):
    X, y = lecture["X_small"], np.array([2.1, 1.9])
    s = np.linalg.svdvals(X)
    assert lecture.says("The factors 2 and 0.02") and s == pytest.approx([2, 0.02])
    assert lecture.says("by 0.05 in one case, and by 5 in the other")
    assert np.linalg.solve(X, [2.1, 2.1]) == pytest.approx([1.05, 1.05])
    assert np.linalg.solve(X, y) == pytest.approx([6, -4])
    totals = Problem(X, y, squared_loss, L2(0.005)).values([[6, -4], [1, 1]])
    assert lecture.says(f"= {totals[0]:.2f}$. The true")
    assert lecture.says(f"a total of only {totals[1]:.2f}")
    assert lecture.says("become $({:.2f}, {:.2f})$".format(*ridge(X, y, 0.005)))
    shares = s * ridge_filter(s, 0.01)
    assert lecture.says("keep {:.1%} of the strong direction and {:.0%}".format(*shares))


def test_noise_gets_the_largest_weights(lecture):
    s, component = lecture["s"], lecture["component"]
    assert lecture.says("The singular values span eleven powers of ten")
    assert round(np.log10(s[0] / s[-1])) == 11
    assert component[:3].min() > 0.9
    assert lecture.says("From direction 6 on") and component[5:].max() < 0.3
    assert np.argmax(component / s) == 14


def test_the_closed_form_the_filter_and_the_intercept_agree(lecture):
    X, y, U, s, Vt = (lecture[name] for name in ("X", "y", "U", "s", "Vt"))
    w, b = fit_ridge(X + 5, y, 0.1)
    assert np.linalg.solve(X.T @ X + 3 * np.eye(15), X.T @ y) == pytest.approx(w)
    assert (ridge_filter(s, 3) * (U.T @ y)) @ Vt == pytest.approx(w)
    assert b == pytest.approx(y.mean() - 5 * w.sum())


def test_a_small_penalty_tames_degree_fifteen(lecture):
    assert lecture.says(
        "the test error is 0.012, as good as that of degree 4, and no weight exceeds 3"
    )
    live = lecture.demo("tame")
    _, test, largest = bold_numbers(live)
    assert (live.values["lam"], round(test, 3)) == (1e-4, 0.012)
    assert largest < 3
    assert np.diff(labelled_line(live, "training")[1]).min() > -1e-7


def test_the_narrow_dips_are_the_wild_end_changing_sides(lecture):
    assert lecture.says("the end of the curve moves from one side of the truth to the other")
    live = lecture.demo("tame")
    lams, test = labelled_line(live, "test")
    dip = lams[test[lams < 1e-18].argmin()]
    before, after = (labelled_line(live.set(lam=dip * f), "ridge")[1][-1] for f in (0.1, 10))
    assert before * after < -1


def test_a_large_penalty_gives_a_constant_and_not_a_parabola(lecture):
    assert lecture.says("its degree is still 15")
    assert np.abs(lecture.cell("still-fifteen")["w"]).min() > 1e-3
    _, curve = labelled_line(lecture.demo("tame").set(lam=1000), "ridge")
    assert curve == pytest.approx(lecture["y"].mean(), abs=0.02)


def test_the_filter(lecture):
    assert lecture.says("The shares add up to 5.0")
    assert bold_numbers(lecture.demo("filter-directions"))[0] == 5.0
    assert lecture.says("Five directions keep more than half")
    assert np.sum(lecture["s"] * ridge_filter(lecture["s"], 30 * 1e-4) > 0.5) == 5
    s = np.linspace(0.01, 10, 1000)
    assert (s[ridge_filter(s, 4).argmax()], ridge_filter(s, 4).max()) == pytest.approx((2, 1 / 4))


def test_the_best_alpha_is_noise_over_signal(lecture):
    assert lecture.says(r"$\alpha = \sigma^2/z^2$")
    s, z, sigma, alphas = 0.7, 2.0, 1.0, np.linspace(0.05, 1, 20)
    component = s * z + sigma * np.random.default_rng(0).standard_normal(50_000)
    errors = [np.mean((ridge_filter(s, alpha) * component - z) ** 2) for alpha in alphas]
    assert alphas[np.argmin(errors)] == pytest.approx(sigma**2 / z**2)


def test_the_effective_number_of_weights_gives_the_optimism(lecture):
    assert lecture.says("With one more for the intercept, it takes the place of $d$")
    X, s = lecture["X"], lecture["s"]
    fits = [fit_ridge(X, unit, 0.01) for unit in np.eye(30)]
    trace = sum(X[i] @ w + b for i, (w, b) in enumerate(fits))
    assert trace == pytest.approx(1 + s @ ridge_filter(s, 0.3))


def test_ridge_is_the_peak_of_the_posterior():
    rng, sigma, theta = np.random.default_rng(0), 0.7, 0.3
    X, y = rng.normal(size=(8, 3)), rng.normal(size=8)

    def surprise(w):
        return -norm.logpdf(y, X @ w, sigma).sum() - norm.logpdf(w, 0, theta).sum()

    peak = minimize(surprise, np.zeros(3)).x
    assert peak == pytest.approx(ridge(X, y, sigma**2 / theta**2 / 8), abs=1e-5)


def test_the_priors_demo_opens_on_the_worked_example(lecture):
    assert lecture.says(r"with $\alpha = 4$, and it gives $w = 0.4$")
    assert bold_numbers(lecture.demo("prior-demo"))[:2] == [0.4, 4]
    assert lecture.says("the error is 2.6 times as large")
    assert bold_numbers(lecture.demo("prior-demo").set(theta=0.25, n=16))[2] == 2.6


@pytest.mark.parametrize(("theta", "n"), [(0.25, 16), (1, 1), (3, 4)])
def test_the_priors_demo_agrees_with_bayes_rule_and_a_simulation(lecture, theta, n):
    live = lecture.demo("prior-demo").set(theta=theta, n=n)
    prior, likelihood, posterior = (
        labelled_line(live, name)[1] for name in ("prior", "likelihood", "posterior")
    )
    product = prior * likelihood
    assert posterior / posterior.max() == pytest.approx(product / product.max())
    thetas, errors = labelled_line(live, "ridge's error")
    assert thetas[errors.argmin()] == pytest.approx(1) and errors[thetas >= 1].max() < 1

    rng = np.random.default_rng(0)
    true = rng.normal(size=40_000)
    means = true + rng.normal(0, 2, (n, len(true))).mean(axis=0)
    (share,) = ridge(np.ones((n, 1)), np.ones(n), 4 / theta**2 / n)
    ratio = np.mean((share * means - true) ** 2) / np.mean((means - true) ** 2)
    assert bold_numbers(live)[::2] == pytest.approx([2 * share, ratio], rel=0.03, abs=0.005)


def test_the_table_of_proximal_steps_is_what_the_loop_does(lecture):
    w = np.array([0, 0.5])
    for printed in lecture.cell("proximal-loop").text.splitlines()[:2]:
        g = 2 * (w - [2, 0.25])
        row = [w, g, w - g / 4, w := soft_threshold(w - g / 4, 0.25)]
        cells = " | ".join(rf"$({a:g},\ {b:g})$" for a, b in row)
        assert lecture.says(cells.replace("-0.25", "{-0.25}"))
        assert printed.endswith(str(w))
    assert lecture.says("The weights approach $(1.5, 0)$")
    assert lecture.cell("proximal-loop")["w"] == pytest.approx([1.5, 0], abs=0.05)


@pytest.mark.parametrize(("times_safe", "falls"), [(1, True), (3, False)])
def test_a_safe_proximal_step_never_raises_the_objective(lecture, times_safe, falls):
    Z, target, path = lecture["Z"], lecture["target"], [np.zeros(10)]
    step = times_safe * len(Z) / (2 * np.linalg.norm(Z, 2) ** 2)
    for _ in range(20):
        g = -2 * Z.T @ (target - Z @ path[-1]) / len(Z)
        path.append(soft_threshold(path[-1] - step * g, step * 0.15))
    values = Problem(Z, target, squared_loss, L1(0.15)).values(path)
    assert (np.diff(values).max() <= 0) == falls


def test_units_matter(lecture):
    run = lecture.cell("units-solution")
    assert lecture.says("both have an effect of about 0.9")
    assert list(run["raw"].round(1)) == [0.9, 0]
    assert list(run["scaled"].round(1)) == [0.9, 0.9]


@pytest.mark.parametrize(
    ("fit", "p", "lam"), [(fit_lasso, 1, 2.5), (fit_lasso, 1, 0.5), (fit_ridge, 2, 1)]
)
def test_the_ball_and_the_penalty_give_the_same_weights(fit, p, lam):
    root, centre = np.linalg.cholesky(GRAM).T, np.array([1.9, 0.7])
    X = np.sqrt(2) * np.vstack([root, -root])  # Centred, with XᵀX/n = GRAM.
    w, _ = fit(X, X @ centre, lam)
    (touching,) = constrained_minima(centre, p, np.array([lp_norm(w, p)]))
    assert touching == pytest.approx(w, abs=0.01)
    assert list(touching == 0) == list(w == 0)


def test_only_corners_hold_the_contact(lecture):
    def contact(**setting):
        return list(labelled_line(lecture.demo("lp-ball").set(**setting), "best in the ball").flat)

    assert contact(angle=5) == contact(angle=20) == [1, 0]
    assert 0 < contact(p=2, angle=5)[1] < contact(p=2, angle=20)[1]
    assert (contact(p=0.5, angle=44), contact(p=0.5, angle=46)) == ([1, 0], [0, 1])


@pytest.mark.parametrize("lam2", [0, 0.3])
def test_the_derived_iteration_solves_the_problem(lecture, lam2):
    Z, target, w = lecture["Z"], lecture["target"], np.zeros(10)
    step = 1 / (2 * np.linalg.norm(Z, 2) ** 2 / len(Z) + 2 * lam2)
    for _ in range(1000):
        gradient = -2 * Z.T @ (target - Z @ w) / len(Z) + 2 * lam2 * w
        w = soft_threshold(w - step * gradient, step * 0.15)
    assert w == pytest.approx(fit_elastic_net(Z, target, 0.15, lam2)[0], abs=1e-6)


def test_the_forces_balance(lecture):
    assert lecture.says("Five weights are exactly zero")
    w, pull = lecture.cell("forces")["w"], lecture["pull"]
    assert np.sum(w == 0) == 5
    assert np.abs(pull[w == 0]).max() < 0.15
    assert pull[w != 0] == pytest.approx(0.15 * np.sign(w[w != 0]))


def test_the_paths(lecture):
    Z, target, names = lecture["Z"], lecture["target"], lecture["names"]
    assert lecture.says("have a correlation of 0.9, and least squares gives `s1` the largest")
    assert round(np.corrcoef(Z.T)[4, 5], 1) == 0.9
    plain = np.linalg.lstsq(Z, target)[0]
    assert names[np.abs(plain).argmax()] == "s1"
    assert plain[4] * plain[5] < 0
    assert lecture.says(r"`bmi` and `s5`, and nothing is left beyond $\lambda_{\max} = 1.17$")
    assert list(names[fit_lasso(Z, target, 0.8)[0] != 0]) == ["bmi", "s5"]
    assert round(lasso_lam_max(Z, target), 2) == 1.17
    assert "no feature" in lecture.demo("paths").set(lam=1.26).caption
    assert "10 of 10" in lecture.demo("paths").set(lam=100, mix=0).caption
    _, s3 = labelled_line(lecture.demo("paths"), "s3")
    assert s3.min() < 0 < s3.max()


def test_the_elastic_net_shares_between_twins(lecture):
    run = lecture.cell("twins-solution")
    assert lecture.says("gives them almost equal weights, near 0.4, in all eight samples")
    assert run["net"][:, 0] == pytest.approx(run["net"][:, 1], rel=0.05)
    assert round(run["net"].mean(), 1) == 0.4
    dropped = run["lasso"] == 0
    assert dropped.any(axis=0).all()
    assert dropped.any(axis=1).mean() > 0.7


def test_cross_validation_finds_a_shorter_model(lecture):
    assert lecture.says("the best penalty gains less than 1%")
    assert lecture["mean"].min() > 0.99 * lecture["mean"][0]
    assert lecture.says("keeps five of the ten features")
    assert lecture["kept"][lecture["simplest"]] == 5


def test_a_smooth_ball_never_reports_a_weight_of_zero(lecture):
    caption = lecture.demo("lp-ball").set(p=1.1, budget=0.5, angle=5).caption
    assert "**(0.50, almost 0)**" in caption and "nothing holds it at 0" in caption


def test_the_filters_caption_gives_the_peak_that_is_drawn(lecture):
    live = lecture.demo("filter-directions")
    peak = labelled_line(live, "ridge, s/(s² + α)")[1].max()
    assert bold_numbers(live)[1] == pytest.approx(peak, rel=0.02)
