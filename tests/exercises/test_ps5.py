"""What the text of ps5 states, its test of randomness, and its demo."""

import itertools
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers.demos.assignments import ps5
from helpers.demos.assignments.ps5 import audit_the_curve
from helpers.exercises import Case
from helpers.exercises.ps5 import HOLDOUT_SPLIT, KFOLD, STRATIFIED_KFOLD, splits
from tests.exercises.answers.ps5 import RIGHT
from tests.exercises.harness import cell_source, model_namespace

DRIVERS = ("polynomial_features", "kfold", "cross_validate")


@pytest.fixture(scope="module")
def model():
    return model_namespace("ps5")


def says(cell_id, phrase):
    return phrase in cell_source("ps5", cell_id)


@pytest.fixture
def figures(monkeypatch):
    """The figures that the story's cells have shown."""
    shown = []
    monkeypatch.setattr(ps5, "show", lambda figure, description: shown.append(figure))
    yield shown
    plt.close("all")


def run_story(namespace, *cell_ids):
    for cell_id in ("records", *cell_ids):
        exec(cell_source("ps5", cell_id), namespace)
    return namespace


def test_the_worked_examples(model):
    assert model["polynomial_features"](np.array([2, -3]), 2).tolist() == [[1, 2, 4], [1, -3, 9]]
    HOLDOUT_SPLIT.require_right(([3, 0, 2], [4, 1]), Case("", 5, 2, None))
    folds = [([1, 2, 4], [3, 0]), ([3, 0, 4], [1, 2]), ([3, 0, 1, 2], [4])]
    KFOLD.require_right(folds, Case("", 5, 3, None))
    assert says("about_kfold", str(folds))
    folds = [([1, 3], [0, 4, 2]), ([0, 4, 2], [1, 3])]
    STRATIFIED_KFOLD.require_right(folds, Case("", np.array([1, -1, -1, 1, -1]), 2, None))
    assert says("about_stratified_kfold", str(folds))

    error = model["cross_validate"](
        lambda X, y: lambda X_new: y.mean(),
        lambda y, y_pred: np.mean((y - y_pred) ** 2),
        np.zeros((3, 1)),
        np.array([1, 3, 8]),
        [([0, 1], [2]), ([2], [0, 1])],
    )
    assert says("about_cross_validate", f"The result is {error}.")
    Z_train, Z_val = model["standardize"](np.array([[1, 7], [5, 7]]), np.array([[4, 9]]))
    assert_allclose(np.vstack([Z_train, Z_val]), [[-1, 0], [1, 0], [0.5, 2]])
    score = model["kde_log_likelihood"](np.array([0, 2]), np.array([1]), 1)
    assert says("about_kde_log_likelihood", rf"\ln {np.exp(score):.3f} \approx {score:.3f}")


def test_no_stratified_fold_is_empty_under_the_stated_condition(model):
    def smallest_fold(counts, k):
        folds = model["stratified_kfold"](np.repeat([-1, 1], counts), k, np.random.default_rng(0))
        return min(len(validation) for _, validation in folds)

    assert says("about_stratified_kfold", "the larger class has at least `k` members")
    for counts in itertools.product(range(1, 7), repeat=2):
        assert all(smallest_fold(counts, k) > 0 for k in range(2, max(counts) + 1))
    assert smallest_fold((2, 2), 4) == 0


def test_fair_shuffles_stay_far_from_the_limit_on_patterns(monkeypatch):
    monkeypatch.setattr(splits, "CONVINCING", splits.CONVINCING / 2)
    rng = np.random.default_rng(0)
    for sizes in ([40, 30], [48, 1], [226, 75], [8] * 5, [7] * 8, [12] * 10, [5, 4]):
        for _ in range(200):
            splits.require_shuffled(rng.permutation(np.repeat(np.arange(len(sizes)), sizes)))


def test_the_verdict_on_the_curve(model, capsys, figures):
    run_story(dict(model), "lottery")
    single, folds = ([bar.get_height() for bar in ax.patches] for ax in figures[0].axes)
    assert says("verdict_on_the_curve", "more than 90%")
    assert folds[1] > 180
    assert says("verdict_on_the_curve", "more than one referee in twenty")
    assert single[8] > 10
    assert single[1] < 100
    line, parabola, ninth = map(float, re.findall(r"RMSE +([\d.]+)", capsys.readouterr().out))
    assert parabola < line < 200 < ninth < 1000


def test_the_verdict_on_the_classifier(model, capsys):
    story = run_story(dict(model), "events", "claim_two")
    assert np.sum(story["labels"] == 1) == 20
    draft, honest, fresh = map(int, re.findall(r"recall +(\d+)%", capsys.readouterr().out))
    assert draft == 100
    assert says("verdict_on_the_classifier", "The recall is about 0.2")
    assert round(fresh, -1) == 20
    assert abs(honest - fresh) <= 10


def test_the_verdict_on_the_peaks(model, figures):
    story = run_story(dict(model), "claim_three")
    assert len(set(story["masses"])) == len(story["masses"]) == 150
    assert (np.diff(story["on_training"]) < 0).all()
    narrow, best = (int(line.get_label().split()[-1]) for line in figures[0].axes[1].lines)
    assert says("title", "more than twenty peaks")
    assert says("verdict_on_the_peaks", "It shows one peak")
    assert (narrow > 20, best) == (True, 1)


def test_the_worst_split_holds_out_an_extreme_hour(model):
    demo = audit_the_curve(*(model[name] for name in DRIVERS))
    assert "training RMSE of 3.1 MW" in demo.caption
    assert "**degree 2**" in demo.caption
    (points,) = (line for line in demo.axes[0].lines if line.get_label() == "validation")
    held_out = {}
    for split in range(1, 7):
        miss = re.search(r"\*\*([\d,.]+) MW", demo.set(split=split).caption)[1]
        held_out[float(miss.replace(",", ""))] = points.get_xdata()
    assert min(held_out) < 10 < 1000 < max(held_out)
    assert min(held_out[max(held_out)]) == np.min(list(held_out.values()))


def test_other_right_answers_drive_the_demo_at_its_extremes():
    demo = audit_the_curve(
        RIGHT["polynomial_features"][1], RIGHT["kfold"][0], RIGHT["cross_validate"][1]
    )
    for values in itertools.product(*(control.extremes() for control in demo.controls.values())):
        caption = demo.set(**dict(zip(demo.controls, values, strict=True))).caption
        assert not re.search(r"\b(nan|inf)\b", caption)
