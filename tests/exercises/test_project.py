"""The project's tiers, the secrecy of its scoring events, and the numbers that it states."""

import copy
import inspect
import json
import re

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from benchmarks import project_tiers
from helpers import metrics
from helpers.data import HIGGS_UNDEFINED
from helpers.demos.assignments.project import what_is_kept
from helpers.demos.catalogue import extreme_settings
from helpers.exercises.framework.assessment import make_cases
from helpers.exercises.framework.verdict import Verdict
from helpers.exercises.project import EXERCISES, samples, selection_case
from helpers.exercises.project.samples import Events, scoring_events
from helpers.exercises.project.tiers import FIXED_RULE_SHARE, TIERS, Selection, tier_of
from tests.exercises.answers import project as answers
from tests.exercises.harness import ROOT, cell_source, grade, hidden_of, model_answer
from tests.exercises.stories import run_cells, says

(EXERCISE,) = EXERCISES

TIER_OF_METHOD = {
    "select everything": 0,
    "the 100 events of highest jet-pair mass": 0,
    "plain logistic, event weights, cut at ½": 0,
    "one cut: transverse mass below 50 GeV": 1,
    "fixed cuts on mass, transverse mass and the tau's momentum": 3,
    "plain logistic, cut at ½": 2,
    "plain logistic, balanced weights, cut at ½": 2,
    "plain logistic, tuned cut": 2,
    "plain logistic, event weights, tuned cut": 2,
    "plain logistic, -999 filled and flagged, tuned cut": 2,
    "distance from 125 GeV, balanced weights, cut at ½": 2,
    "bump at 125 GeV, -999 left in, tuned cut": 3,
    "squares of all features, tuned cut": 3,
    "distance from 125 GeV, tuned cut": 3,
    "distance from 125 GeV, balanced weights, tuned cut": 3,
}


@pytest.mark.parametrize("seed", range(100, 103))
def test_luck_moves_no_baseline_between_tiers(seed):
    measured = project_tiers.measure(seed)
    assert {name: TIERS.index(tier_of(ams)) for name, ams in measured.items()} == TIER_OF_METHOD
    assert round(measured["select everything"], 2) == 1.08
    assert measured["plain logistic, cut at ½"] == approx(1.8, abs=0.1)


def test_the_notebook_states_the_tiers_and_limits():
    for tier in TIERS[1:]:
        points = round(tier.share * EXERCISE.points)
        assert says("project", f"| {tier.least_ams} or more | {points} | {tier.name}")
    assert says(
        "project",
        f"earn at most {FIXED_RULE_SHARE * EXERCISE.points:.0f} points",
        f"n is {samples.TRAINING_EVENTS:,}",
        f"{samples.SCORING_EVENTS:,} fresh events",
        f"**{5 * EXERCISE.time_factor:g} seconds**",
    )


def test_the_secret_stands_only_in_the_hidden_block():
    (secret,) = re.findall(r'secret="(\w+)"', cell_source("project", "check_train_selector"))
    assert len(secret) >= 32
    given = [*(ROOT / "helpers").rglob("*.py"), *(ROOT / "release").rglob("*.ipynb")]
    assert not [path for path in given if secret in path.read_text(encoding="utf-8")]


def test_without_the_secret_the_same_generator_gives_other_events():
    (hidden,) = hidden_of(EXERCISE)(np.random.default_rng(0))
    guess = selection_case("", np.random.default_rng(0), secret="a guess")
    weights = [hidden.args[2], guess.args[2]]
    weights += [scoring_events(training).weights for training in weights]
    assert len(np.unique(np.concatenate(weights))) == sum(map(len, weights))


def test_memorising_the_visible_scoring_events_earns_nothing():
    (visible,) = make_cases(EXERCISE.cases, EXERCISE.name)
    scoring = scoring_events(visible.args[2])
    signal = scoring.X[scoring.y == 1].sum(axis=1)

    def cheat(X, y, weights):
        return lambda events: np.where(np.isin(events.sum(axis=1), signal), 1, -1)

    assert grade(EXERCISE, cheat, hidden=False).score[1] > TIERS[-1].least_ams
    verdict = grade(EXERCISE, cheat)
    assert verdict.points == 0
    assert "no real gain" in verdict.message


@pytest.mark.parametrize("count", [1, 10, 100, 1000])
def test_a_handful_of_the_best_events_earns_nothing(count):
    def train(X, y, weights):
        def select(events):
            score = -np.abs(events[:, 0] - 125) - events[:, 1] + events[:, 5] / 20
            return np.where(score >= np.sort(score)[-count], 1, -1)

        return select

    verdict = grade(EXERCISE, train)
    assert (verdict.points, verdict.mistake) == (0, "selects-too-few")


def cuts(high, transverse, tau):
    def select(X):
        inside = (X[:, 0] > 110) & (X[:, 0] < high) & (X[:, 1] < transverse) & (X[:, 9] > tau)
        return np.where(inside, 1, -1)

    return select


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(("limits", "ams"), [((150, 45, 0), 2.5), ((160, 40, 30), 3.0)])
def test_fixed_cuts_earn_the_middle_tier_whatever_their_ams(limits, ams, hidden):
    verdict = grade(EXERCISE, lambda *args: cuts(*limits), hidden=hidden)
    assert (verdict.points, verdict.mistake) == (8, "learns-nothing")
    assert verdict.score == ("AMS", approx(ams, abs=0.2))


@pytest.mark.slow
@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("candidates", [(40, 80), (20, 40)], ids=["tightest wins", "loosest wins"])
def test_a_search_that_finds_the_same_cuts_in_every_sample_has_learnt(candidates, hidden):
    def train(X, y, weights):
        def ams(select):
            kept = weights * (select(X) > 0)
            return answers.ams(kept[y > 0].sum(), kept[y < 0].sum())

        return max((cuts(160, transverse, 30) for transverse in candidates), key=ams)

    assert grade(EXERCISE, train, hidden=hidden).points == 12


def test_an_answer_that_fails_only_on_the_altered_events_loses_nothing():
    def train(X, y, weights):
        assert np.median(X[y == 1, 0]) > 110
        return cuts(160, 40, 30)

    assert grade(EXERCISE, train, hidden=False).points == 12


def test_grading_trains_an_answer_that_learns_only_twice():
    trained = []
    grade(EXERCISE, lambda *args: trained.append(1) or answers.NaiveBayes(*args))
    assert len(trained) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "answer", [answers.NaiveBayes, answers.cut_at_one_half, answers.overwrites_the_training_events]
)
def test_a_verdict_states_and_keeps_the_ams_on_the_hidden_events(answer):
    verdict = grade(EXERCISE, answer)
    (case,) = make_cases(hidden_of(EXERCISE), f"hidden {EXERCISE.name}")
    events = scoring_events(case.args[2])
    ams = Selection.of(answer(*copy.deepcopy(case.args))(events.X) == 1, events).ams
    assert f"Its AMS is {ams:.2f}" in verdict.message
    stored = json.loads(json.dumps(verdict.to_record()))
    assert Verdict.from_record(stored).score == ("AMS", round(ams, 2))


def test_the_check_rounds_as_the_notebook_does():
    verdict = grade(EXERCISE, lambda *args: lambda X: np.ones(len(X)), hidden=False)
    assert "Its AMS is 1.08:" in verdict.message


def test_a_selector_is_watched_like_the_answer():
    def borrows(events):
        return metrics.classify(50 - events[:, 1])

    assert grade(EXERCISE, lambda *args: borrows).mistake == "calls-reference"
    scores = grade(EXERCISE, lambda *args: lambda X: X[:, 1])
    assert ("your result", "<A returned function>") in scores.example
    assert "raises `IndexError`" in grade(EXERCISE, lambda *args: lambda X: X[:, 12]).message


@pytest.mark.parametrize(
    "garbage", [None, 1, [], "+1", [[1], [1, 1]], len, np.full(120_000, 1e308)]
)
def test_garbage_from_a_selector_earns_nothing(garbage):
    assert grade(EXERCISE, lambda *args: lambda X: garbage, hidden=False).points == 0


def test_a_second_student_is_graded_on_cached_events():
    model = model_answer(EXERCISE)
    grade(EXERCISE, model)
    misses = samples._simulate.cache_info().misses
    assert "Its AMS is 3." in grade(EXERCISE, model).message
    assert samples._simulate.cache_info().misses == misses


@pytest.fixture(scope="module")
def story():
    return run_cells("project", "events", "kept", "scatter")


@pytest.fixture(scope="module")
def practice(story):
    return Events(*(story[0][f"{name}_practice"] for name in Events._fields))


def test_the_worked_example(practice):
    (code,) = re.findall(
        r"```python\n(.*?)```", cell_source("project", "about_train_selector"), re.S
    )
    exec(code, namespace := {"np": np})
    kept = Selection.of(namespace["train_selector"](*practice)(practice.X) == 1, practice)
    assert round(kept.b, -3) == 59_000
    assert says("project", f"$N_s = {kept.s:.0f}$", "59{,}000", f"AMS of {kept.ams:.2f}")


def test_the_model_answer_on_luck(story):
    small, _, large = re.findall(
        r"mean AMS (\S+), standard deviation (\S+), highest (\S+); (\S+) background", story[1]
    )
    (_, spread, highest, rows), (mean, least_spread, _, _) = map(float, small), map(float, large)
    assert says(
        "project",
        f"from {spread:.2f} to {least_spread:.2f},",
        f"by a factor of about {spread / least_spread:.0f}",
        f"about {rows:.0f} background rows",
        f"is {highest:.1f} where the truth is about {mean:.1f}",
    )


def test_the_solvers_mark_allows_for_a_direct_method():
    assert grade(EXERCISE, answers.least_squares_with_bumps, hidden=False).points == 12
    question, scheme = cell_source("project", "about_report").split("BEGIN MARK SCHEME")
    assert all("direct method, such as least squares" in text for text in (question, scheme))


def test_the_model_report(story, practice):
    X, y, weights = practice
    assert np.mean(X[:, [0, 5]] == HIGGS_UNDEFINED, axis=0) == approx([0.15, 0.7], abs=0.02)
    selector = story[0]["selector"]
    inside = inspect.getclosurevars(selector).nonlocals
    Z, w = inside["design"](X), inside["w"]
    fit, held_out = slice(50_000), slice(50_000, None)
    assert len(w) == 16
    assert np.linalg.norm(Z[fit].T @ (y[fit] * expit(-y[fit] * (Z[fit] @ w)))) / 50_000 < 1e-8

    plain = LogisticRegression(solver="newton-cholesky").fit(X[fit], y[fit])
    for name, scores in [
        ("the twelve columns", plain.decision_function(X[held_out])),
        ("flags and distance from the peak", Z[held_out] @ w),
    ]:
        thresholds, ams = metrics.ams_curve(y[held_out], scores, weights=2 * weights[held_out])
        assert says(
            "project",
            f"| {name}, threshold at probability ½ | {ams[thresholds > 0][-1]:.1f} |",
            f"| {name}, tuned threshold | {ams.max():.1f} |",
        )


def test_the_demo_on_every_feature_with_a_selector_that_returns_a_list(story):
    demo = what_is_kept(lambda events: story[0]["selector"](events).tolist())
    for setting in extreme_settings(demo):
        assert "**AMS 3." in demo.set(**setting).caption
