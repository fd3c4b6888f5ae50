"""The numbers and claims of lecture 10, on simulated and on published data."""

import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers.data import HIGGS_FEATURES, HIGGS_UNDEFINED, dependence, read_table
from helpers.demos.learners_job import first_look, write_example_table
from helpers.demos.learners_job.first_look import most_rows
from helpers.demos.learners_job.playground import FOLDS, LOSSES, data_sets
from helpers.features import Scaler, polynomial_features
from helpers.losses import hinge_loss, logistic_loss
from helpers.metrics import classify, error_rate, roc_auc
from helpers.penalties import L1, L2, NO_PENALTY
from helpers.problem import Problem
from helpers.solvers import gradient_descent, solve
from helpers.validation import cross_validate, kfold, stratified_kfold
from tests.lectures.captions import bold_numbers


def test_the_split_and_the_undefined_values(lecture):
    assert lecture["events"].simulated == (not lecture.published)
    assert lecture.says("6,000 events to work with and 3,000 for a final test")
    assert (len(lecture["y"]), len(lecture["y_test"])) == (6000, 3000)
    undefined = lecture["features"] == HIGGS_UNDEFINED
    assert lecture.says("would lose most of the data") and undefined.any(axis=1).mean() > 0.5
    assert lecture.says("the two jet columns are always undefined together")
    assert undefined["DER_mass_jet_jet"].equals(undefined["DER_deltaeta_jet_jet"])
    assert undefined.any().sum() == 3


def test_the_weight_column_would_leak(lecture):
    assert lecture.says("it would give an almost perfect score") and "Weight" not in HIGGS_FEATURES
    assert roc_auc(lecture["y"], -lecture["events"].table["Weight"][:6000]) > 0.99


def test_the_first_model_underfits(lecture):
    validation = lecture["first_folds"].mean()
    assert lecture.says("An AUC of 0.8 or a little more") and 0.795 < validation < 0.85
    assert lecture.says("differ by less than 0.01")
    assert 0 < lecture["first_training"] - validation < 0.01


def test_the_masses_peak_where_the_text_says(lecture):
    assert lecture.says("signal gathers near 125 GeV") and lecture.says("Z boson, near 91 GeV")
    for label, peak in [(1, 125), (-1, 91)]:
        masses = lecture["X"][lecture["y"] == label, lecture["MASS"]]
        counts, edges = np.histogram(masses, range(40, 255, 10))
        assert edges[counts.argmax()] + 5 == pytest.approx(peak, abs=10)


def test_one_good_feature_does_most_of_the_work(lecture):
    assert lecture.says("15 and 119 features, in place of 14") and lecture.says("105 new features")
    assert [phi(lecture["X"][:5]).shape[1] for phi in lecture["hypotheses"]] == [14, 15, 119]
    assert lecture.says("the 12 original features and 2 flags") and lecture["X"].shape[1] == 12
    assert lecture.says(f"= {119 - 14 - 14}$ products of two different features")
    table = lecture["by_features"]
    plain, bump, products = table.max(axis=1)
    assert lecture.says(
        "More than half. One feature that suits the subject raises the AUC by several"
    )
    assert bump - plain > max(0.03, (products - plain) / 2) and products > bump
    assert lecture.says("even they need little penalty") and lecture["best_lam"] <= 1e-4


def test_the_products_overfit_200_events(lecture):
    printed = re.findall(r"\d\.\d+", lecture.cell("try-small-solution").text)
    _, bump_held_out, products_training, products_held_out = map(float, printed)
    assert lecture.says("almost perfectly, and do worse than the bump on the others")
    assert products_training > 0.97 and products_held_out < bump_held_out


def test_the_loss_matters_less_than_the_fold(lecture):
    by_loss = lecture["by_loss"].to_numpy()
    assert lecture.says("within 0.01 of each other, which is less than one model varies")
    assert np.ptp(by_loss.mean(axis=1)) < 0.01 < np.ptp(by_loss, axis=1).min()


def test_the_made_up_comparison(lecture):
    first, second = np.array([[0.81, 0.93, 0.87], [0.80, 0.90, 0.85]])
    for scores in (first, second, first - second):
        cells = [f"{score:.2f}" for score in [*scores, scores.mean()]]
        assert lecture.says(" | ".join([*cells, f"{stats.sem(scores):.3f}"]))
    squares, sd = 3 * np.var(first - second), np.std(first - second, ddof=1)
    assert lecture.says(rf"\sqrt{{{squares:.4f}/2}} = {sd:.2f}")


def test_differences_show_a_lead_that_the_separate_errors_hide(lecture):
    small, large = (np.asarray(differences) for differences in lecture["leads"].values())
    assert lecture.says("ahead on all five folds") and (small > 0).all()
    assert small.mean() < lecture["by_loss"].sem(axis=1).min()
    assert lecture.says("Both leads exceed three standard errors. But the first is below 0.002")
    assert all(lead.mean() > 3 * stats.sem(lead) for lead in (small, large))
    assert small.mean() < 0.002
    assert lecture.says("over ten times as large") and large.mean() > 10 * small.mean()
    assert f"{large.mean():.4f} ± {stats.sem(large):.4f}" in lecture.cell("paired-code").text


def test_the_standard_error_of_five_folds_is_a_rough_guide(lecture):
    assert lecture.says(f"two standard errors from 0 in {2 * stats.t.sf(2, df=4):.0%} of trials")
    assert lecture.says("The standard error can be too small or too large")
    # Two equally good models, each a line through the origin on a useless feature of its own.
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(2, 4000, 5, 10)), rng.normal(size=(4000, 5, 10))
    xy, xx = (x * y).sum(axis=-1, keepdims=True), (x * x).sum(axis=-1, keepdims=True)
    slopes = (xy.sum(axis=2, keepdims=True) - xy) / (xx.sum(axis=2, keepdims=True) - xx)

    def true_over_estimated_variance(share_kept):
        differences = np.subtract(*np.mean((y - share_kept * slopes * x) ** 2, axis=-1))
        return differences.mean(axis=1).var() / np.mean(stats.sem(differences, axis=1) ** 2)

    assert true_over_estimated_variance(1) < 0.9  # Least squares.
    assert true_over_estimated_variance(0.2) > 1.3  # Ridge regression.


@pytest.mark.parametrize(("penalty", "same"), [(L2(0.1), True), (NO_PENALTY, False)])
def test_the_start_matters_unless_the_minimum_is_unique(penalty, same):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(40, 1)), rng.choice([-1, 1], 40)
    problem = Problem(np.hstack([x, x]), y, logistic_loss, penalty)
    one, other = (
        gradient_descent(problem, start, step=1, n_steps=300).w for start in ([0, 0], [1, -1])
    )
    assert problem.value(one) == pytest.approx(problem.value(other))
    assert np.allclose(one, other, atol=1e-4) == same


def test_scikit_learn_gives_the_same_models(lecture):
    ours = lecture["by_loss"].loc["logistic"].to_numpy()
    assert lecture.says("The folds agree") and lecture["their_folds"] == pytest.approx(
        ours, abs=1e-4
    )
    assert {len(train) for train, _ in lecture["folds"]} == {4800}
    differences = [
        float(line.split()[-1]) for line in lecture.cell("sklearn-three").text.splitlines()
    ]
    assert len(differences) == 3 and max(differences) < 1e-3


def test_the_test_score_confirms_cross_validation(lecture):
    assert lecture.says("The two are within 0.02")
    assert lecture.says("eleven candidates")  # One of the three losses was among the nine.
    assert len(lecture["aucs"]) + len(lecture["by_loss"]) - 1 == 11
    assert lecture["by_loss"].mean(axis=1).max() < lecture["by_features"].max(axis=None)
    assert lecture["test_auc"] == pytest.approx(lecture["by_features"].max(axis=None), abs=0.02)


def test_no_line_separates_the_rings(lecture):
    demo = lecture.demo("playground").set(data="rings")
    assert lecture.says("No line separates the rings, whatever the loss; degree 2 does at once")
    for loss in LOSSES:
        assert bold_numbers(demo.set(loss=loss, degree=2, lam=1e-3))[0] <= 5
        assert all(bold_numbers(demo.set(degree=1, lam=lam))[0] > 35 for lam in (1e-5, 1))


def test_the_moons_overfit_at_degree_five(lecture):
    demo = lecture.demo("playground").set(degree=5)
    assert lecture.says("the cross-validated error falls and then rises again")
    validation, training = np.transpose([bold_numbers(demo.set(lam=x)) for x in (1, 1e-3, 1e-5)])
    assert training[0] > training[1] > training[2] and training[2] < 1
    assert validation[1] + 4 <= min(validation[0], validation[2])


def test_the_l1_penalty_finds_the_ellipse_and_then_nothing(lecture):
    demo = lecture.demo("playground").set(data="rings", degree=3, penalty="L1", lam=0.1)
    assert lecture.says(r"$\lambda = 0.1$ keeps only the weights of $x_1^2$ and $x_2^2$")
    (weights,) = demo.axes[1].patches
    assert np.flatnonzero(weights.get_xy()[1::4, 1]).tolist() == [2, 4]
    assert "no boundary" in demo.set(lam=1).caption


def test_the_playground_reports_plain_cross_validation(lecture):
    def fit(X, y):
        scale = Scaler.fit(X)
        problem = Problem(scale(X), y, hinge_loss, L1(0.01), intercept=True)
        w = solve(problem).w
        return lambda X_new: classify(problem.predict(w, scale(X_new)))

    X, y = data_sets()["moons"].xy("y")
    folds = stratified_kfold(y, FOLDS, np.random.default_rng(0))
    expected = cross_validate(fit, error_rate, polynomial_features(X, 4)[:, 1:], y, folds)
    demo = lecture.demo("playground").set(degree=4, loss="hinge", penalty="L1", lam=0.01)
    assert bold_numbers(demo)[0] == pytest.approx(100 * expected)
    assert lecture.says("100 simulated points") and (len(y), FOLDS) == (100, 5)


def test_the_untidy_example_is_read_and_learnt(lecture):
    assert lecture["table"].iloc[0].tolist() == ["P001", "loam", 25.1, 10.0, "yes"]
    assert lecture["table"].shape == (120, 5) and not lecture["path"].exists()
    assert lecture["names"] == [
        "soil=loam",
        "soil=sand",
        "temperature",
        "water",
        "water is missing",
    ]
    assert lecture.says("the AUC is about 0.9, against 0.5 for the constant")
    scores = lecture["first_scores"]
    assert scores["mean AUC"].round(1).tolist() == [0.5, 0.9, 0.9, 0.9]
    spread = (scores["best fold"] - scores["worst fold"]).iloc[1:]
    assert spread.min() > 3 * np.ptp(scores["mean AUC"].iloc[1:])


@pytest.mark.parametrize(
    ("name", "target", "score"),
    [("mine.xlsx", "sprouted", "mean AUC"), ("mine.csv", "temperature", "mean RMSE")],
)
def test_the_cells_run_on_a_file_of_the_students_own(lecture, tmp_path, name, target, score):
    path, table = tmp_path / name, lecture["table"].head(60)
    if name.endswith("xlsx"):
        table.to_excel(path, index=False, startrow=2)
    else:
        table.to_csv(path, index=False)
    cells = {cell.id: cell.source for cell in lecture.cells}
    code = "\n".join(
        cells[k] for k in ("read-table", "check-table", "to-arrays", "first-look-code")
    )
    code = code.replace("my_file = None", f"my_file = {str(path)!r}")
    names = dict(lecture.names)
    exec(code.replace('"sprouted"', repr(target)), names)
    pd.testing.assert_frame_equal(names["table"], table)
    constant, *_, fitted = names["first_scores"][score]
    assert fitted > constant if score == "mean AUC" else fitted < constant


def test_the_products_help_the_power_plant(lecture):
    solution = lecture.cell("try-plant-solution")
    linear, curved = solution["linear"]["mean RMSE"], solution["curved"]["mean RMSE"]
    assert lecture.says("about 17 MW, the linear model by 4.6 MW, and the products by 0.2 to 0.3")
    assert (round(linear["a constant"]), round(linear.min(), 1)) == (17, 4.6)
    assert 0.2 <= round(linear.min() - curved.min(), 1) <= 0.3
    assert lecture.says("Centring first matters")
    uncentred = first_look(polynomial_features(lecture["X_plant"], 2)[:, 1:], lecture["y_plant"])
    assert uncentred["mean RMSE"].min() > curved.min()
    assert np.all(solution["linear"]["worst fold"] > solution["linear"]["best fold"])


@pytest.mark.parametrize(
    ("y", "message"),
    [([1] * 3 + [-1] * 20, r"Only 3 of the 23 rows have y = \+1"), ([1.5, 2, 4], "only 3 rows")],
)
def test_a_table_too_small_to_cross_validate_is_explained(y, message):
    with pytest.raises(ValueError, match=message):
        first_look(np.arange(len(y))[:, None], y)


@pytest.mark.parametrize(
    ("n", "d"), [(10**6, 1), (10**6, 10), (200_000, 50), (4000, 500), (707, 2000), (50, 200_000)]
)
def test_one_row_past_any_limit_is_refused(n, d):
    assert most_rows(d) == n
    with pytest.raises(ValueError, match=f"takes at most {n:,} rows"):
        first_look(np.broadcast_to(0.0, (n + 1, d)), np.arange(n + 1))


@pytest.mark.parametrize("shape", [(20, 5000), (5000, 10), (100, 100)])
@pytest.mark.parametrize("target", [np.sign, np.exp])
def test_memory_is_a_few_copies_of_the_table_whatever_its_shape(shape, target):
    X = np.random.default_rng(0).normal(size=shape)
    tracemalloc.start()
    first_look(X, target(X[:, 0]), in_time_order=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12 * X.nbytes


def test_long_text_is_not_searched_for_a_date(monkeypatch):
    asked = []
    monkeypatch.setattr(dependence, "guess_datetime_format", lambda cell, **_: asked.append(cell))
    table = pd.DataFrame({"essay": ["2024 " * 1000] * 3, "day": ["2024-01-02"] * 3})
    dependence.refuse_hidden_order(table, [], np.arange(3.0))
    assert set(asked) == {"2024-01-02"}


def test_the_example_overwrites_nothing(tmp_path):
    path = write_example_table(tmp_path)
    assert read_table(path)["water"].isna().sum() == 7
    path.write_text("mine")
    with pytest.raises(FileExistsError):
        write_example_table(tmp_path)
    assert path.read_text() == "mine"


@pytest.mark.parametrize("labels", [(0, 1), (False, True), (2, 4)])
def test_any_two_labels_are_classes(labels):
    x = np.random.default_rng(0).normal(size=60)
    scores = first_look(x[:, None], np.where(x > 0, labels[1], labels[0]))
    assert scores["mean AUC"].tolist() == [0.5, 1, 1, 1]


def test_unrelated_random_walks_do_not_predict_each_other():
    shuffled, ordered = [], []
    for seed in range(8):
        *X, y = np.random.default_rng(seed).normal(size=(7, 400)).cumsum(axis=1)
        with pytest.raises(ValueError, match="in_time_order=True"):
            first_look(np.transpose(X), y)
        for gains, in_order in [(shuffled, False), (ordered, True)]:
            constant, *_, fitted = first_look(np.transpose(X), y, in_time_order=in_order)[
                "mean RMSE"
            ]
            gains.append(constant / fitted)
    assert np.median(shuffled) > 2 and np.median(ordered) < 1.1


def test_series_that_take_turns_in_the_rows_are_noticed():
    walks = np.random.default_rng(0).normal(size=(40, 12)).cumsum(axis=0) + [50, -50] * 6
    with pytest.raises(ValueError, match="in_time_order=True"):
        first_look(np.arange(480)[:, None], walks.ravel())


def test_a_wide_table_scores_as_its_full_fit_does():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 80)), rng.normal(size=30)
    model = make_pipeline(StandardScaler(), Ridge(alpha=24 * 0.1))
    folds = list(kfold(30, 5, np.random.default_rng(0)))
    expected = -cross_val_score(model, X, y, cv=folds, scoring="neg_root_mean_squared_error")
    assert first_look(X, y)["mean RMSE"].iloc[2] == pytest.approx(expected.mean())
