"""What a notebook calls: `check`, `ready`, `try_out`, `summary` and `hidden_cases`."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from helpers.exercises.framework.assessment import assess
from helpers.exercises.framework.call_guards import deep_silence
from helpers.exercises.framework.declaration import CaseMaker, Exercise
from helpers.exercises.framework.lookup import Exercises, exercises_of
from helpers.exercises.framework.observing import LocalAnswer
from helpers.exercises.framework.verdict import Points, Summary, Verdict

# The variable of a notebook in which hidden cases wait for their check.
_WAITING = "_hidden_cases"


def check(function: Callable[..., Any]) -> float:
    """Test an answer, show what is wrong with it, and return its points. Never raises."""
    verdict = _verdict_on(function, sys._getframe(1))
    _show(verdict)
    return Points(verdict)


def ready(*functions: Callable[..., Any]) -> bool:
    """Whether these answers are right on ordinary input. If not, say which the cell waits for."""
    caller = sys._getframe(1)
    verdicts = [_verdict_on(function, caller) for function in functions]
    waiting = [f"{v.exercise} ({v.state})" for v in verdicts if v.points == 0]
    if waiting:
        print(f"This cell waits for {', '.join(waiting)}. Run it again when the checks above pass.")
    return not waiting


def try_out(answer: Callable[[], Any]) -> None:
    """Run an answer that has no check, such as a plot, or say that it is not written yet."""
    try:
        answer()
    except NotImplementedError:
        print(f"{answer.__name__} is not written yet, or needs an answer that is not.")


def summary(assignment: str) -> None:
    """Run every visible check of an assignment and show the points in one table."""
    notebook = sys._getframe(1).f_globals
    known = Exercises(notebook, assignment)
    exercises = [known.find(e.name) or e for e in exercises_of(assignment)]
    _show(Summary([_assess(e, notebook.get(e.name), notebook) for e in exercises]))


def hidden_cases(name: str) -> Callable[[CaseMaker], CaseMaker]:
    """Add the cases that the decorated function yields to the next check of exercise `name`."""
    notebook = sys._getframe(1).f_globals

    def keep(maker: CaseMaker) -> CaseMaker:
        notebook.setdefault(_WAITING, {})[name] = maker
        return maker

    return keep


def take_hidden_cases(name: str, notebook: dict[str, Any]) -> CaseMaker | None:
    return notebook.get(_WAITING, {}).pop(name, None)


def not_defined(exercise: Exercise) -> Verdict:
    message = (
        f"`{exercise.name}` is not defined as a function. Run its cell, and mend any error there."
    )
    return Verdict(exercise.name, 0.0, exercise.points, "not-defined", message)


def _assess(exercise: Exercise, function: Any, notebook: dict[str, Any]) -> Verdict:
    known = Exercises(notebook)

    def is_wrong(name: str) -> bool:
        other = known.find(name) if callable(notebook.get(name)) else None
        return other is not None and assess(other, answer(notebook[name])).points == 0

    def answer(function: Callable[..., Any]) -> LocalAnswer:
        return LocalAnswer(function, known.own_modules)

    hidden = take_hidden_cases(exercise.name, notebook)
    if not callable(function):
        return not_defined(exercise)
    try:
        with deep_silence():
            return assess(exercise, answer(function), hidden, is_wrong=is_wrong)
    except Exception as error:
        message = (
            f"The check of `{exercise.name}` stopped with `{type(error).__name__}`. Restart the "
            "kernel; if it happens again, tell your instructor."
        )
        return Verdict(exercise.name, 0.0, exercise.points, None, message)


def _verdict_on(function: Any, caller: FrameType) -> Verdict:
    # An exercise is the name that `check` is given, not the function's own: after `mae = mse`,
    # `check(mae)` is still a check of `mae`.
    names = [n for n in caller.f_code.co_names if caller.f_globals.get(n, caller) is function]
    known = Exercises(caller.f_globals)
    for name in [*names, str(getattr(function, "__name__", ""))]:
        if exercise := known.find(name):
            return _assess(exercise, function, caller.f_globals)
    message = "This is not one of the exercises. Pass the function itself, as in `check(mse)`."
    return Verdict("", 0.0, 1.0, "not-defined", message)


def _show(report: Verdict | Summary) -> None:
    ipython = sys.modules.get("IPython")
    if ipython is not None and ipython.get_ipython() is not None:
        ipython.display.display(report)
    else:
        print(report)
