"""The numbers that ps4 states, its judges on garbage, and its demo."""

import numpy as np
import pytest
from pytest import approx

from helpers import metrics
from helpers.demos.assignments.ps4 import cheapest_cut
from helpers.demos.catalogue import extreme_settings
from helpers.exercises.ps4 import EXERCISES
from tests.exercises.answers.ps4 import RIGHT
from tests.exercises.harness import grade
from tests.exercises.stories import run_cells, says


@pytest.fixture(scope="module")
def story():
    return run_cells("ps4", "events", "accuracy", "curves", "window")[0]


def test_the_worked_examples(story):
    y, y_pred = np.array([1, 1, 1, -1, -1, -1]), np.array([1, -1, -1, -1, -1, -1])
    assert story["confusion"](y, y_pred) == (1, 0, 2, 3)
    assert story["precision_recall"](y, y_pred) == approx((1, 1 / 3))
    y, scores = np.array([1, -1, 1, -1]), np.array([0.9, 0.5, 0.5, 0.1])
    assert np.allclose(story["roc_curve"](y, scores), [[0, 0, 0.5, 1], [0, 0.5, 1, 1]])
    assert story["roc_auc"](y, scores) == approx(0.875)
    assert np.allclose(story["pr_curve"](y, scores), [[1, 2 / 3, 1 / 2], [1 / 2, 1, 1]])
    assert story["average_precision"](y, scores) == approx(5 / 6)
    assert story["precision_at_prevalence"](0.9, 0.1, 0.01) == approx(9 / 108)
    assert 0.1 <= story["best_threshold"](y, np.array([0.9, 0.7, 0.4, 0.1]), 1, 3) < 0.4
    assert round(story["ams"](10, 90), 3) == 0.984


def test_rejecting_everything_is_the_most_accurate_rule(story):
    assert np.sum(story["labels"] == 1) == 200
    assert max(metrics.accuracy(story["labels"], rule) for rule in story["rules"].values()) < 0.9


def test_the_model_answer_on_the_three_scores(story):
    y, scores = story["labels"], story["proposals"].values()
    _, transverse, jets = (metrics.roc_auc(y, s) for s in scores)
    assert transverse > jets
    assert says("ps4", f"AUC ({transverse:.2f} against {jets:.2f})")
    _, transverse, jets = (metrics.average_precision(y, s) for s in scores)
    assert jets > transverse
    assert says("ps4", f"precision ({jets:.2f} against {transverse:.2f})")
    mass, _, jets = (np.sum(y[np.argsort(-s)[:20]] == 1) for s in scores)
    assert says("ps4", f"{jets} of its 20 highest scores are signal, against {mass} for")
    curves = (metrics.pr_curve(y, s) for s in scores)
    mass, *others = (precision[recall >= 0.8][0] for precision, recall in curves)
    assert mass > max(others)
    assert says("ps4", f"recall of 0.8 is about {mass:.2f}")


def test_taking_the_tied_signal_first_goes_up_and_then_across(story):
    y, scores = story["labels"], story["proposals"]["jet pair"]
    tied = scores == scores.min()
    fpr, tpr = metrics.roc_curve(y, scores + tied * y)
    assert tpr[-2:].tolist() == [1, 1]
    assert fpr[-3] == fpr[-2] < 0.5
    assert says("ps4", "took all of the tied signal before any of the tied background")


@pytest.mark.parametrize("name", ["mass", "jet pair"])
def test_the_rates_of_the_plotted_question(story, name):
    rates = metrics.tpr_fpr(story["labels"], story["rules"][name])
    tpr, fpr = (float(f"{rate:.2g}") for rate in rates)
    assert says("ps4", f"{name} has tpr = {tpr} and fpr = {fpr}", f'("{name}", {tpr}, {fpr},')
    background = 1 / metrics.precision_at_prevalence(tpr, fpr, 0.0017) - 1
    assert says("ps4", f"about {background:.0f} " + ("background" if name == "mass" else "with"))


def test_the_spike_is_luck(story):
    spike, fresh = story["yours"].argmax(), story["fresh"]
    inside = np.abs(story["events"][:, 0] - 125) < story["widths"][spike]
    assert 0 < inside.sum() < 10
    assert (story["labels"][inside] == 1).all()
    assert fresh[spike] < metrics.ams(692, 411_000) / 2
    assert story["yours"][fresh.argmax()] == approx(fresh.max(), rel=0.1)
    assert story["event_weights"][story["labels"] == -1].mean() == approx(200, rel=0.2)


def demo_with(story, functions):
    answers = [functions[name] for name in ("confusion", "roc_curve", "best_threshold")]
    return cheapest_cut(story["labels"], story["proposals"], *answers)


def test_the_costs_of_the_model_answer(story):
    demo = demo_with(story, story)
    for miss, costs in [(1, ["197", "200", "193"]), (10, ["915", "1,149", "1,551"])]:
        for score, cost in zip(story["proposals"], costs, strict=True):
            assert f"**cost of {cost}**" in demo.set(score=score, miss=miss).caption
            assert says("ps4", cost)
    assert "slope is **0.90**" in demo.caption


def test_the_demo_at_its_extremes_with_other_right_answers(story):
    model, other = (
        demo_with(story, story),
        demo_with(story, {k: v[2 % len(v)] for k, v in RIGHT.items()}),
    )
    for setting in extreme_settings(model):
        costs = {demo.reset().set(**setting).caption.split("**")[3] for demo in (model, other)}
        assert len(costs) == 1


GARBAGE = [[], ([], []), ([0, 1], [0]), ([np.nan] * 2,) * 2, ([0, np.inf, 1],) * 2, [[[0]], [1]]]
GARBAGE += [np.inf, -1e308, ([0, 1e308, 1],) * 2, np.zeros((2, 2, 2)), "0.5", {}, len]


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)
def test_garbage_earns_nothing(exercise):
    for garbage in GARBAGE:
        assert grade(exercise, lambda *args, garbage=garbage: garbage, hidden=False).points == 0
