"""Name the mistake behind failed trials, or none: a wrong name is worse than no name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from helpers.exercises.framework.common_mistakes import generic_mistake
from helpers.exercises.framework.declaration import Function, Lesson, Mistake
from helpers.exercises.framework.judging import ATOL, RTOL
from helpers.exercises.framework.plain_values import same_values, to_plain
from helpers.exercises.framework.trial import Trial, is_right


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong. `message` continues a sentence that starts with the function."""

    trial: Trial
    mistake: str | None
    message: str
    lesson: Lesson | None = None


def ends_the_exercise(trial: Trial) -> Finding | None:
    """A finding that makes further calls pointless."""
    failure, library = trial.outcome.failure, trial.outcome.borrowed
    if library:
        message = (
            f"hands the work to `{library}`, so it earns nothing. Write the computation yourself, "
            "with NumPy and your own earlier functions."
        )
        return Finding(trial, "calls-reference", message)
    if failure is None:
        return None
    if failure.type_name == "NotImplementedError":
        message = "is not written yet: replace `raise NotImplementedError()` with your answer."
        if failure.function not in ("", trial.exercise.name):
            message = f"needs `{failure.function}`, which is not written yet."
        return Finding(trial, "not-implemented", message)
    if failure.kind == "limit":
        return Finding(trial, "over-limit", f"{failure.message}.")
    if failure.kind == "crash":
        return Finding(trial, "crashed", f"{failure.message}.")
    return None


def earlier_mistake(trial: Trial, is_wrong: Callable[[str], bool]) -> Finding | None:
    """A right function fails too if it calls a wrong one, and may then resemble any mistake."""
    for called in trial.outcome.called:
        module, _, name = called.partition(".")
        if module == "__main__" and name != trial.exercise.name and is_wrong(name):
            message = f"calls `{name}`, which fails its own check. Mend that first."
            return Finding(trial, "earlier-mistake", message)
    return None


def diagnose(trials: Sequence[Trial]) -> Finding:
    """The mistake that explains all of `trials`, those that passed as well as those that failed."""
    failed = [trial for trial in trials if not trial.passed]
    shown = next((trial for trial in failed if not trial.hidden), failed[0])
    tiers = [t.wrong.share for t in failed if t.wrong and t.wrong.share is not None]
    if len(tiers) == len(failed):  # The lowest tier sets the points, so it is the one to report.
        # Within a tier, a hidden case comes later, and no answer was tuned to it.
        shown = failed[::-1][tiers[::-1].index(min(tiers))]
    exercise = shown.exercise
    if known := _known_mistake(trials, failed):
        return Finding(shown, known.id, known.message, known.lesson)
    # A result in a lower tier is valid, so no generic slip explains it.
    if shown.wrong and shown.wrong.share is not None:
        return Finding(shown, None, "does not reach the top tier.", exercise.lesson)
    if generic := generic_mistake(trials, shown):
        return Finding(shown, *generic, exercise.lesson)
    if shown.raised == "NameError":
        advice = "Check the name's spelling, and run the cells above this one."
        return Finding(shown, None, f"raises `NameError`. {advice}")
    if shown.raised:
        return Finding(shown, None, f"raises `{shown.raised}`.", exercise.lesson)
    message = "gives a wrong result, and it matches no mistake that this check knows."
    return Finding(shown, None, message, exercise.lesson)


def _known_mistake(trials: Sequence[Trial], failed: Sequence[Trial]) -> Mistake | None:
    mistakes = failed[0].exercise.mistakes
    failures_first = sorted(trials, key=lambda trial: trial.passed)
    alike = [
        mistake
        for mistake in mistakes
        if any(
            all(_acts_alike(wrong, trial) for trial in failures_first)
            for wrong in _repeatable_forms(mistake)
        )
    ]
    if alike:
        return alike[0] if len(alike) == 1 else None
    return next((m for m in mistakes if all(_is_recognised(m, t) for t in failed)), None)


def _repeatable_forms(mistake: Mistake) -> list[Function]:
    return mistake.variants if mistake.recognise else [mistake.wrong, *mistake.variants]


def _is_recognised(mistake: Mistake, trial: Trial) -> bool:
    try:
        return mistake.recognise is not None and bool(mistake.recognise(trial))
    except Exception:  # The result lacks even the form that this mistake would give.
        return False


@cache
def _as_plain(wrong: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *args: to_plain(wrong(*args), lambda function: function)


def _acts_alike(wrong: Function, trial: Trial) -> bool:
    failure = trial.outcome.failure
    try:
        result = trial.case.result_of(_as_plain(wrong))
    except Exception as error:
        # The type alone is too little: unrelated slips all raise ValueError or IndexError.
        return (
            failure is not None
            and failure.type_name == type(error).__name__
            and failure.message == str(error).strip()
        )
    if trial.passed:
        return is_right(trial.exercise, result, trial.case)
    return failure is None and same_values(trial.result, result, RTOL, ATOL)
