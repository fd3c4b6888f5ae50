"""train_selector."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy import ndarray

from helpers.exercises import Case, Exercise, Lesson, Score, Trial, Wrong, as_array
from helpers.exercises.framework.assessment import PARTIAL_SHARE
from helpers.exercises.framework.judging import WrongShape
from helpers.exercises.framework.observing import CallFailed, ReturnedFunction
from helpers.exercises.project.learning import learns
from helpers.exercises.project.samples import Events, scoring_events, selection_case
from helpers.exercises.project.tiers import FIXED_RULE_SHARE, TIERS, Selection, tier_of

Selector = Callable[[ndarray], ndarray]

SIGNIFICANCE = Lesson(6, "Approximate median significance")
MARGIN = Lesson(5, "The margin")
# The model answer keeps about a fifth of the rows.
HANDFUL = 0.02


class _Seen(Wrong):
    """A verdict that carries its cause, so that naming it needs no second run of the selector."""

    def __init__(self, cause: str | None, seen: str | Score, share: float | None = None) -> None:
        super().__init__(seen, share=share)
        self.cause = cause


def _reference(X: ndarray, y: ndarray, weights: ndarray) -> Selector:
    """A valid selector, but a poor one: students can read this file, and the project is theirs."""
    return lambda events: np.where(events[:, 1] < np.median(X[:, 1]), 1, -1)


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield selection_case("simulated events", rng, secret="none")


def _judge(result: Any, X: ndarray, y: ndarray, weights: ndarray) -> Score:
    if not isinstance(result, ReturnedFunction):
        raise WrongShape("Expected a function from events to labels.")
    events = scoring_events(weights)
    outcome = result.answer.observe((events.X,), result.seconds)
    if outcome.failure or outcome.borrowed:
        raise CallFailed(outcome)
    labels = _labels(outcome.value, len(events.y), len(y))

    selection = Selection.of(labels == 1, events)
    tier, report = tier_of(selection.ams), _report(selection)
    if tier.share and (labels == 0).any():
        raise _Seen("zero-for-background", report, tier.share * PARTIAL_SHARE)
    if tier.share and outcome.changed_arguments:
        raise _Seen("selector-changes-events", report, tier.share * PARTIAL_SHARE)
    if tier.share < 1:
        raise _Seen(_cause(selection, labels, events), report, tier.share)
    return report


def _labels(value: Any, n_events: int, n_training: int) -> ndarray:
    if isinstance(value, list | tuple | ndarray) and len(value) == n_training:
        seen = f"The selector got {n_events:,} events and returned {n_training:,} labels."
        raise _Seen("training-rows", seen)
    try:
        labels = as_array(value, (n_events,))
    except WrongShape as wrong:
        raise WrongShape(f"The selector must return one label for each event. {wrong}") from None
    others = labels[~np.isin(labels, (-1, 0, 1))]
    if others.size:
        cause = "scores-for-labels" if np.isfinite(others).all() else "undefined-labels"
        raise _Seen(cause, f"{others.size:,} of the selector's labels are neither -1 nor +1.")
    return labels


def _report(selection: Selection) -> Score:
    tier = tier_of(selection.ams)
    higher = [other for other in TIERS if other > tier]
    # A near miss must not be rounded up to the bar itself.
    shown = min(selection.ams, higher[0].least_ams - 0.01) if higher else selection.ams
    report = (
        f"It selects {selection.share_of_rows:.1%} of the fresh events, which stand for "
        f"{selection.s:,.0f} signal and {selection.b:,.0f} background events. "
        f"Its AMS is {shown:.2f}: {tier.name}."
    )
    report += f" The next tier starts at {higher[0].least_ams}." if higher else ""
    return Score("AMS", round(shown, 2), report)


def _cause(selection: Selection, labels: ndarray, events: Events) -> str | None:
    if selection.share_of_rows == 1:
        return "selects-everything"
    if selection.share_of_rows < HANDFUL:
        return "selects-too-few"
    if not tier_of(selection.ams).share and tier_of(Selection.of(labels != 1, events).ams).share:
        return "selects-background"
    return None


def _review(trials: list[Trial], train: Callable[..., Any]) -> list[Trial]:
    """Hold a rule that ignores its training events below the top tier."""
    shares = [_share_by_ams_alone(trial) for trial in trials]
    if not all(shares) or learns(trials, train):
        return trials
    return [_as_a_fixed_rule(trial, share) for trial, share in zip(trials, shares, strict=True)]


def _as_a_fixed_rule(trial: Trial, share: float) -> Trial:
    assert trial.score is not None
    score = replace(trial.score, sentence=f"Its AMS is {trial.score.value:.2f}.")
    return replace(trial, wrong=_Seen("learns-nothing", score, min(share, FIXED_RULE_SHARE)))


def _share_by_ams_alone(trial: Trial) -> float:
    """0 for a trial that has a fault besides its AMS."""
    if isinstance(trial.wrong, _Seen) and trial.wrong.cause is None:
        return trial.wrong.share or 0.0
    return float(trial.passed)


# A minute for training, and another for the selector.
TRAIN_SELECTOR = Exercise(
    "train_selector",
    12,
    _reference,
    _cases,
    Lesson(10, "The five steps"),
    _judge,
    time_factor=12,
    review=_review,
)


def _mistake(cause: str, message: str, lesson: Lesson | None = None) -> Callable[..., Any]:
    def recognise(trial: Trial) -> bool:
        return isinstance(trial.wrong, _Seen) and trial.wrong.cause == cause

    return TRAIN_SELECTOR.mistake(cause, message, lesson=lesson, recognise=recognise)


@TRAIN_SELECTOR.mistake(
    "array-for-function",
    "returns an array, such as labels or fitted weights. It must return a function, which the "
    "check then calls on new events: return the function's name, without calling it.",
    recognise=lambda trial: isinstance(trial.result, ndarray | list),
)
def _(X: ndarray, y: ndarray, weights: ndarray) -> ndarray:
    return np.where(X[:, 1] < 50, 1, -1)


@_mistake(
    "training-rows",
    "returns a selector that labels the training events, whatever it is given. Inside the "
    "selector, use the selector's own argument, not `X`.",
)
def _(X: ndarray, y: ndarray, weights: ndarray) -> Selector:
    return lambda events: np.where(X[:, 1] < 50, 1, -1)


@_mistake(
    "scores-for-labels",
    "returns a selector that gives scores, not decisions. Compare each score with your threshold, "
    "and answer -1 or +1.",
    SIGNIFICANCE,
)
def _(X: ndarray, y: ndarray, weights: ndarray) -> Selector:
    return lambda events: 50 - events[:, 1]


@_mistake(
    "undefined-labels",
    "returns a selector that answers `nan` or `inf`. Look for a logarithm or root of -999, or a "
    "constant column divided by its spread of 0.",
)
def _(X: ndarray, y: ndarray, weights: ndarray) -> Selector:
    return lambda events: np.sign(np.log(events[:, 0] / 100))


@_mistake(
    "zero-for-background",
    "returns a selector that answers 0 or `False` for some events, which costs half the points. "
    "The labels are -1 and +1.",
    MARGIN,
)
def _(X: ndarray, y: ndarray, weights: ndarray) -> Selector:
    return lambda events: events[:, 1] < 50


@_mistake(
    "selector-changes-events",
    "returns a selector that changes the array it is given, which costs half the points. Copy the "
    "events before you overwrite the undefined values.",
    Lesson(0, "The NumPy you need"),
)
def _(X: ndarray, y: ndarray, weights: ndarray) -> Selector:
    def select(events: ndarray) -> ndarray:
        events[events == -999] = 0
        return np.where(events[:, 1] < 50, 1, -1)

    return select


@_mistake(
    "selects-everything",
    "returns a selector that keeps every event, so its threshold lies below all of its scores. "
    "Check that the threshold and the scores are on the same scale.",
    SIGNIFICANCE,
)
def _(X: ndarray, y: ndarray, weights: ndarray) -> Selector:
    return lambda events: np.ones(len(events))


@_mistake(
    "selects-too-few",
    "returns a selector that keeps hardly any events. Either the threshold was never tuned (by "
    "event weight, signal is so rare that its probability hardly ever reaches ½), or it was tuned "
    "on a few lucky events, or the scores are `nan` or on another scale than in training.",
    SIGNIFICANCE,
)
def _(X: ndarray, y: ndarray, weights: ndarray) -> Selector:
    return lambda events: np.where(events[:, 5] > 3000, 1, -1)


@_mistake(
    "selects-background",
    "returns a selector that has the classes the wrong way round: the events that it rejects "
    "would score far better than those that it keeps. Signal is +1.",
    MARGIN,
)
def _(X: ndarray, y: ndarray, weights: ndarray) -> Selector:
    return lambda events: np.where(events[:, 1] > 50, 1, -1)


@_mistake(
    "learns-nothing",
    "selects the same events whatever it is trained on. Such a fixed rule earns at most "
    f"{FIXED_RULE_SHARE * TRAIN_SELECTOR.points:.0f} points, however high its AMS. Let `X`, `y` "
    "and `weights` decide the model or the cuts.",
)
def _(X: ndarray, y: ndarray, weights: ndarray) -> Selector:
    return lambda events: np.where(events[:, 1] < 50, 1, -1)
