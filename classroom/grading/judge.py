"""Run one rebuilt notebook and work out its points. Checks are judged here, outside the child."""

import contextlib
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import cloudpickle

from classroom.course.assignment import Check
from classroom.course.cell_code import functions_defined
from classroom.course.cleaning import Output
from classroom.course.graded_cells import is_failure
from classroom.course.notebooks import Cell, grade_id, grading_of, is_answer, is_test
from classroom.recovery.needed_code import Step, in_students_order
from classroom.recovery.rebuilding import Rebuilt
from classroom.sandbox.session import Session
from helpers.exercises.framework.assessment import assess, cases_of
from helpers.exercises.framework.declaration import Exercise
from helpers.exercises.framework.examiner import Examiner, not_defined
from helpers.exercises.framework.lectures import Sections, pointed
from helpers.exercises.framework.verdict import Points, Verdict


class Judge:
    def __init__(self, checks: Mapping[str, Check], sections: Sections) -> None:
        """`checks` are one notebook's, by cell id. Its other test cells are ordinary tests."""
        self._checks, self._sections = checks, sections
        self.exercises = [check.exercise.name for check in checks.values()]
        self._cases = {c.exercise.name: cases_of(c.exercise, c.hidden) for c in checks.values()}
        every_case = (case for cases in self._cases.values() for case, _ in cases)
        self.pickles = {id(case.args): cloudpickle.dumps(case.args) for case in every_case}

    def run_notebook(self, rebuilt: Rebuilt, session: Session) -> dict[str, float | None]:
        """Fill in the notebook's outputs, and return the points of each graded cell."""
        scores: dict[str, float | None] = dict(self._run_cells(rebuilt.steps, session))

        # Only now, so that no cell of the student's can print what a hidden case passed in.
        examiner = _Confined(session, self._checks.values(), self._cases)
        for cell in rebuilt.notebook["cells"]:
            name, grading = str(grade_id(cell)), grading_of(cell)
            if check := self._checks.get(name):
                verdict = examiner.verdict(check.exercise).worth(_maximum(cell))
                cell["outputs"] = _outputs_of(pointed(verdict, check.exercise, self._sections))
                scores[name] = verdict.points
            elif (grading.get("grade") or grading.get("task")) and not is_test(cell):
                scores[name] = 0.0 if is_answer(cell) and name not in rebuilt.answers else None
        return scores

    def _run_cells(self, steps: list[Step], session: Session) -> dict[str, float]:
        """Returns the points of the ordinary tests."""
        if all(grade_id(step.cell) in self._checks for step in steps if step.role == "test"):
            # Ordinary tests must keep their place; with checks, the student's order rules.
            steps = in_students_order(steps)
        scores = {}
        checked: set[str] = set()
        defined: set[str] = set()
        for count, step in enumerate(steps, start=1):
            if step.role != "skipped":
                step.cell["execution_count"] = count
            if check := self._checks.get(str(grade_id(step.cell))):
                session.mark(check.exercise.name)
                checked.add(check.exercise.name)
                continue
            if step.role == "student":
                functions = functions_defined(step.source)
                for name in sorted(functions & defined & checked):
                    session.notes.append(
                        f"{name} is defined again after its check; the last counts."
                    )
                defined |= functions
            if step.role == "student" and not is_answer(step.cell) and session.is_short_of_time:
                session.run_definitions(step.source)
                continue
            outputs = session.run(
                step.source, _label(step), step.role == "test", step.saved_outputs
            )
            step.cell["outputs"] = outputs
            if step.role == "test":
                scores[str(grade_id(step.cell))] = _ordinary_points(outputs, _maximum(step.cell))
        return scores


class _Confined(Examiner):
    """Judges the answers that a session holds."""

    def __init__(
        self, session: Session, checks: Iterable[Check], cases: Mapping[str, Sequence[Any]]
    ) -> None:
        super().__init__()
        self._session, self._cases = session, cases
        self._checks = {check.exercise.name: check for check in checks}
        self._wrong: set[str] = set()

    def assess(self, exercise: Exercise, supplied: Sequence[Exercise]) -> Verdict:
        check = self._checks.get(exercise.name)
        rights = {other.name: other.reference for other in supplied}
        answer = self._session.answer(exercise.name, check.forbidden, rights) if check else None
        if check is None or answer is None:
            return not_defined(exercise)
        verdict = assess(
            check.exercise,
            answer,
            check.hidden,
            cases=self._cases[exercise.name],
            call_seconds=self._session.limits.call_seconds,
            is_wrong=lambda name: name in self._wrong - rights.keys(),
        )
        self._wrong |= {exercise.name} if verdict.points == 0 else set()
        return verdict


def _label(step: Step) -> str:
    first_line = step.source.strip().partition("\n")[0][:40]
    name = grade_id(step.cell)
    return f"The cell {name}" if name else f"The cell that starts {first_line!r}"


def _maximum(cell: Cell) -> float:
    return float(grading_of(cell)["points"])


def _outputs_of(verdict: Verdict) -> list[Output]:
    points = Points(verdict)
    value = {"text/plain": repr(points), "text/html": points._repr_html_()}
    return [
        {"output_type": "display_data", "data": verdict._repr_mimebundle_(), "metadata": {}},
        {"output_type": "execute_result", "data": value, "metadata": {}, "execution_count": None},
    ]


def _ordinary_points(outputs: Sequence[Output], maximum: float) -> float:
    """nbgrader's rule, except that a NumPy number is read as one."""
    if any(map(is_failure, outputs)):
        return 0.0
    for output in outputs:
        if output["output_type"] == "execute_result":
            text = re.sub(r"^np\.\w+\((.*)\)$", r"\1", output["data"].get("text/plain", ""))
            with contextlib.suppress(ValueError):
                if not math.isnan(points := float(text)) and points >= 0:
                    return min(points, maximum)
    return maximum
