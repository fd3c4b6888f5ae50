"""What a notebook calls: `check`, `ready`, `try_out`, `summary` and `hidden_cases`."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any

from helpers._printing import say
from helpers.exercises.framework import kernel
from helpers.exercises.framework.answer_keeper import AnswerKeeper
from helpers.exercises.framework.assessment import assess
from helpers.exercises.framework.call_guards import deep_silence
from helpers.exercises.framework.declaration import CaseMaker, Exercise
from helpers.exercises.framework.examiner import Examiner, not_defined
from helpers.exercises.framework.grader_button import offer_grader
from helpers.exercises.framework.lectures import pointed, sections_near
from helpers.exercises.framework.lookup import Exercises, declared_points
from helpers.exercises.framework.observing import LocalAnswer
from helpers.exercises.framework.saved_notebook import (
    points_in_source,
    saved_cells,
    written_answers_left,
)
from helpers.exercises.framework.verdict import Points, Summary, Verdict

# The variable of a notebook in which hidden cases wait for their check.
_WAITING = "_hidden_cases"
_NO_EXERCISE = "This is not one of the exercises. Pass the function itself, as in `check(mse)`."


def check(function: Callable[..., Any], *, points: float | None = None) -> float:
    """Test an answer, show what is wrong with it, and return its points.

    `points` is what a right answer earns, where that is not as declared.
    Nothing but an interrupt makes it raise.
    """
    caller = sys._getframe(1)
    examiner = _Local(caller.f_globals)
    return _checked(examiner, examiner.exercise_of(function, caller), points)


def _check_by_name(name: str, notebook: dict[str, Any], points: float | None) -> float:
    examiner = _Local(notebook)
    return _checked(examiner, examiner.known.find(name), points)


def ready(*functions: Callable[..., Any]) -> bool:
    """Whether a cell that needs these answers can go on. If not, say which it waits for.

    A given cell waits only for a blank. In place of a wrong answer it gets a right one.
    """
    caller = sys._getframe(1)
    examiner, waiting = _Local(caller.f_globals), []
    for function in functions:
        if (exercise := examiner.exercise_of(function, caller)) is None:
            waiting.append("something that is no exercise")
        elif (verdict := examiner.as_written(exercise)).points > 0:
            continue
        elif examiner.is_given and verdict.is_attempt:
            caller.f_globals[exercise.name] = exercise.reference
            say(f"Your {exercise.name} does not work yet, so this cell uses a supplied one.")
        else:
            waiting.append(f"{exercise.name} ({verdict.state})")
    if waiting:
        say(f"This cell waits for {', '.join(waiting)}. Run it again when the checks above pass.")
    return not waiting


def try_out(answer: Callable[[], Any]) -> None:
    """Run an answer that has no check, such as a plot, or say that it is not written yet."""
    try:
        answer()
    except NotImplementedError:
        say(f"{answer.__name__} is not written yet, or needs an answer that is not.")


def summary(assignment: str, /, **points: float) -> None:
    """Show what the grader will say of every visible check, and what is left to do.

    `points` lists the exercises that count, where those are not the assignment's as declared.
    """
    examiner = _Local(sys._getframe(1).f_globals, assignment)
    cells = saved_cells(examiner.notebook, assignment)
    points = points or points_in_source(cells or []) or declared_points(assignment)
    exercises = list(filter(None, map(examiner.known.find, list(points) or examiner.names)))
    examiner.names += [exercise.name for exercise in exercises]
    verdicts = [examiner.verdict(e).worth(points.get(e.name)) for e in exercises]
    left = None if cells is None else written_answers_left(cells)
    _show(Summary(verdicts, left, list(examiner.differences())))
    offer_grader(assignment, examiner.notebook)


def hidden_cases(name: str) -> Callable[[CaseMaker], CaseMaker]:
    """Add the cases that the decorated function yields to the next check of exercise `name`."""
    notebook = sys._getframe(1).f_globals

    def keep(maker: CaseMaker) -> CaseMaker:
        notebook.setdefault(_WAITING, {})[name] = maker
        return maker

    return keep


def take_hidden_cases(name: str, notebook: dict[str, Any]) -> CaseMaker | None:
    return notebook.get(_WAITING, {}).pop(name, None)


def attach(shell: Any) -> kernel.Kernel:
    kernel.current = kernel.Kernel(shell, _check_by_name, {"ready": ready, "summary": summary})
    return kernel.current


def attach_to_running_kernel() -> None:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None and hasattr(shell, "kernel"):
        attached = attach(shell)
        shell.events.register("pre_run_cell", attached.before_cell)
        shell.events.register("post_run_cell", attached.after_cell)


class _Local(Examiner):
    """Judges in this process the answers that a caller with these global variables means."""

    def __init__(self, variables: dict[str, Any], assignment: str = "") -> None:
        super().__init__()
        running = kernel.current
        self.is_given = running is not None and variables is running.given
        if running is not None and (self.is_given or variables is running.variables):
            self.notebook, self._keeper = running.variables, running.keeper
            self._errors = list(running.errors.values())
        else:
            self.notebook, self._keeper, self._errors = variables, AnswerKeeper(variables), []
        self._keeper.note_cell()
        self.known, self.names = Exercises(self.notebook, assignment), self._keeper.checked
        self._passed: dict[str, Any] = {}
        self._hidden: dict[str, CaseMaker | None] = {}

    def exercise_of(self, function: Any, caller: FrameType) -> Exercise | None:
        # An exercise is the name that `check` is given, not the function's own: after `mae = mse`,
        # `check(mae)` is still a check of `mae`.
        names = [n for n in caller.f_code.co_names if caller.f_globals.get(n, caller) is function]
        for name in [*names, str(getattr(function, "__name__", ""))]:
            if exercise := self.known.find(name):
                self._passed |= {} if self.is_given else {name: function}
                return exercise
        return None

    def assess(self, exercise: Exercise, supplied: Sequence[Exercise]) -> Verdict:
        name, keeper = exercise.name, self._keeper
        hidden = self._hidden.setdefault(name, take_hidden_cases(name, self.notebook))
        if not callable(function := self._passed.get(name, keeper.functions.get(name))):
            is_fresh = kernel.current is not None and not kernel.current.is_assignment
            return not_defined(exercise, kernel.RESTARTED if is_fresh else self._error_in(name))
        rights = {other.name: other.reference for other in supplied}
        try:
            with keeper.lent(keeper.variables_for(name, self.names, rights)), deep_silence():
                answer = LocalAnswer(function, self.known.own_modules)
                verdict = assess(
                    exercise, answer, hidden, is_wrong=partial(self._is_wrong, supplied)
                )
        except Exception as error:
            message = (
                f"The check of `{name}` stopped with `{type(error).__name__}`. Restart the "
                "kernel; if it happens again, tell your instructor."
            )
            return Verdict(name, 0.0, exercise.points, None, message)
        if verdict.mistake == "crashed":  # Here that is an interrupt, which should end a Run All.
            _show(verdict)
            raise KeyboardInterrupt from None
        return verdict

    def verdict(self, exercise: Exercise) -> Verdict:
        verdict = super().verdict(exercise)
        # Restarted, the kernel would not have the earlier version that it still holds.
        cause = "" if verdict.mistake == "not-defined" else self._error_in(exercise.name)
        return (
            replace(verdict, also=(*verdict.also, cause[0].lower() + cause[1:]))
            if cause
            else verdict
        )

    def differences(self) -> Iterator[str]:
        """Why the grader may say something else."""
        for error, code in self._errors:
            words = f"The cell that starts `{_first_line(code)}` stopped with `{_named(error)}`."
            if isinstance(error, ModuleNotFoundError):
                words += " The grader runs the rest of such a cell, so its points may be higher."
            yield words

    def _is_wrong(self, supplied: Sequence[Exercise], name: str) -> bool:
        other = self.known.find(name) if name in self._keeper.functions else None
        return other is not None and other not in supplied and self.earns_nothing(other)

    def _error_in(self, name: str) -> str:
        for error, code in self._errors:
            if isinstance(error, SyntaxError) and re.search(rf"(?m)^\s*def {name}\b", code):
                return f"Its cell did not run, because of `{_named(error)}`. Mend that, and run it."
        return ""


def _checked(examiner: _Local, exercise: Exercise | None, points: float | None) -> float:
    verdict = Verdict("", 0.0, 1.0, "not-defined", _NO_EXERCISE)
    if exercise:
        if points is None:
            points = points_in_source(saved_cells(examiner.notebook, "") or []).get(exercise.name)
        verdict = examiner.verdict(exercise).worth(points)
        if verdict.lesson:
            verdict = pointed(verdict, exercise, sections_near(Path().absolute()))
    _show(verdict)
    return Points(verdict)


def _first_line(code: str) -> str:
    return code.strip().partition("\n")[0][:40].replace("`", "'")


def _named(error: BaseException) -> str:
    words = f"{error.msg} on line {error.lineno}" if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {words[:120]}".replace("`", "'")


def _show(report: Verdict | Summary) -> None:
    ipython = sys.modules.get("IPython")
    if ipython is not None and ipython.get_ipython() is not None:
        ipython.display.display(report)
    else:
        say(str(report))
