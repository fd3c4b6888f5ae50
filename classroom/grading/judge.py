"""Run one rebuilt notebook and work out its points. Checks are judged here, outside the child."""

import ast
import contextlib
import math
import re
from collections.abc import Sequence
from functools import cache
from types import CodeType

import numpy as np

from classroom.course.cell_code import analyse, functions_defined
from classroom.course.cleaning import Output
from classroom.course.notebooks import Cell, grade_id, grading_of, is_answer, is_test
from classroom.recovery.needed_code import Step
from classroom.recovery.rebuilding import Rebuilt
from classroom.sandbox.session import Session
from helpers.exercises.framework.assessment import assess
from helpers.exercises.framework.checking import not_defined, take_hidden_cases
from helpers.exercises.framework.declaration import Exercise, find_exercise
from helpers.exercises.framework.verdict import Points


def checked_exercise(cell: Cell) -> Exercise | None:
    """The exercise of a test cell that ends in `check(name)`. Others are ordinary tests."""
    name = analyse(cell["source"]).checked_name if is_test(cell) else None
    return find_exercise(name) if name else None


def run_notebook(rebuilt: Rebuilt, session: Session) -> dict[str, float | None]:
    """Fill in the notebook's outputs, and return the points of each graded cell."""
    steps = list(rebuilt.steps)
    if all(checked_exercise(step.cell) for step in steps if step.role == "test"):
        # Ordinary tests must keep their place; checks do not care, so the student's order rules.
        steps.sort(key=lambda step: step.position)

    scores: dict[str, float | None] = {}
    checks: list[tuple[Cell, Exercise]] = []
    defined: set[str] = set()
    for count, step in enumerate(steps, start=1):
        if step.role != "skipped":
            step.cell["execution_count"] = count
        if exercise := checked_exercise(step.cell):
            session.mark(exercise.name)
            checks.append((step.cell, exercise))
            continue
        if step.role == "student":
            functions = functions_defined(step.source)
            for name in sorted(functions & defined & {exercise.name for _, exercise in checks}):
                session.notes.append(f"{name} is defined again after its check; the last counts.")
            defined |= functions
        if step.role == "student" and not is_answer(step.cell) and session.is_short_of_time:
            session.run_definitions(step.source)
            continue
        outputs = session.run(step.source, _label(step), is_test=step.role == "test")
        if step.role != "skipped":
            step.cell["outputs"] = outputs
        if step.role == "test":
            scores[str(grade_id(step.cell))] = _ordinary_points(outputs, _maximum(step.cell))

    # Only now, so that no cell of the student's can print what a hidden case passed in.
    earned: dict[str, float] = {}
    for cell, exercise in checks:
        scores[str(grade_id(cell))] = earned[exercise.name] = _judge(
            cell, exercise, session, earned
        )

    for cell in rebuilt.notebook["cells"]:
        grading = grading_of(cell)
        if (grading.get("grade") or grading.get("task")) and not is_test(cell):
            unanswered = is_answer(cell) and grade_id(cell) not in rebuilt.answers
            scores[str(grade_id(cell))] = 0.0 if unanswered else None
    return scores


def _label(step: Step) -> str:
    first_line = step.source.strip().partition("\n")[0][:40]
    name = grade_id(step.cell)
    return f"The cell {name}" if name else f"The cell that starts {first_line!r}"


def _maximum(cell: Cell) -> float:
    return float(grading_of(cell)["points"])


@cache
def _before_the_check(source: str) -> CodeType:
    tree = ast.parse(source)
    tree.body.pop()
    return compile(tree, "<test cell>", "exec")


def _judge(cell: Cell, exercise: Exercise, session: Session, earned: dict[str, float]) -> float:
    exec(_before_the_check(cell["source"]), {"np": np})
    hidden = take_hidden_cases(exercise.name)
    if answer := session.answer(exercise.name):
        verdict = assess(
            exercise,
            answer,
            hidden,
            call_seconds=session.limits.call_seconds,
            is_wrong=lambda name: earned.get(name) == 0,
        )
    else:
        verdict = not_defined(exercise)
    points = Points(verdict)
    value = {"text/plain": repr(points), "text/html": points._repr_html_()}
    cell["outputs"] = [
        {"output_type": "display_data", "data": verdict._repr_mimebundle_(), "metadata": {}},
        {"output_type": "execute_result", "data": value, "metadata": {}, "execution_count": None},
    ]
    return verdict.points


def _ordinary_points(outputs: Sequence[Output], maximum: float) -> float:
    """nbgrader's rule, except that a warning costs nothing and a NumPy number is read as one."""
    if any(output["output_type"] == "error" for output in outputs):
        return 0.0
    for output in outputs:
        if output["output_type"] == "execute_result":
            text = re.sub(r"^np\.\w+\((.*)\)$", r"\1", output["data"].get("text/plain", ""))
            with contextlib.suppress(ValueError):
                if not math.isnan(points := float(text)) and points >= 0:
                    return min(points, maximum)
    return maximum
