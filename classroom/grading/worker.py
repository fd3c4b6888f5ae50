"""Grade one submission after another, with one warm process."""

import contextlib
import mimetypes
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from classroom.course.cell_code import analyse
from classroom.course.errors import CourseError
from classroom.course.limits import CannotGrade
from classroom.course.notebooks import (
    grade_id,
    grading_of,
    is_code,
    is_skipped,
    is_test,
    notebook_bytes,
)
from classroom.course.submissions import answer_digest, digest_of, read_files, timestamp_of
from classroom.grading.job import Assignment, Result
from classroom.grading.judge import checked_exercise, run_notebook
from classroom.recovery.finding_notebooks import is_notebook_file, locate_notebooks
from classroom.recovery.matching_cells import Matching
from classroom.recovery.rebuilding import rebuild
from classroom.sandbox.processes import WarmProcess
from classroom.sandbox.session import Session


class Worker:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = a = assignment
        cells = [cell for notebook in a.templates.values() for cell in notebook["cells"]]
        code = [cell for cell in cells if is_code(cell) and not is_skipped(cell)]
        plots = any("plt" in cell["source"] or "try_out(" in cell["source"] for cell in code)
        self._warm = WarmProcess(a.name, a.limits, a.sandbox, a.private, a.cache, plots)
        if any(analyse(cell["source"]).checked_name for cell in code if is_test(cell)):
            _import_own_exercises(a.source, [cell["source"] for cell in code])

    def close(self) -> None:
        self._warm.close()

    def grade(self, student: str, folder: Path) -> Result:
        result = Result(student, digest="")
        try:
            files = read_files(
                folder, self._assignment.ignored, self._assignment.limits, result.notes
            )
            result.digest = digest_of(files)
            self.grade_files(files, result)
        except CannotGrade as cause:
            return Result(student, result.digest or str(cause), True, [str(cause), *result.notes])
        except (CourseError, OSError):
            raise  # The machine's trouble, such as a full disk, is no fault of one submission.
        except Exception as error:
            # The empty digest makes the next run try again.
            return Result(student, "", True, [f"The tests or the grader failed: {error!r}."])
        return result

    def grade_files(self, files: Mapping[str, bytes], result: Result) -> None:
        assignment = self._assignment
        result.timestamp = timestamp_of(files, result.notes)
        located = locate_notebooks(assignment.templates, files, assignment.limits, result.notes)
        support = dict(self._support_files(files))
        result.files = {name: content for name, content in support.items() if not _is_page(name)}
        for name, matching in located.items():
            self._grade_notebook(name, matching, support, result)
        for name, template in assignment.templates.items():
            scores = result.scores.setdefault(name, {})
            for cell in template["cells"]:
                if "points" in grading_of(cell) and (cell_id := grade_id(cell)):
                    scores.setdefault(cell_id, 0.0)
                    if cell_id in assignment.waived:
                        scores[cell_id] = float(grading_of(cell)["points"])
        result.notes[:] = dict.fromkeys(n.encode(errors="replace").decode() for n in result.notes)

    def _grade_notebook(
        self, name: str, matching: Matching, support: Mapping[str, bytes], result: Result
    ) -> None:
        rebuilt = rebuild(self._assignment.templates[name], matching)
        result.notes += rebuilt.notes
        exercises = [e.name for step in rebuilt.steps if (e := checked_exercise(step.cell))]
        with contextlib.closing(Session(self._warm, support, exercises, result.notes)) as session:
            result.scores[name] = run_notebook(rebuilt, session)
        result.answers[name] = {cell: answer_digest(text) for cell, text in rebuilt.answers.items()}
        result.files[f"{name}.ipynb"] = notebook_bytes(rebuilt.notebook)

    def _support_files(self, files: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
        """The student's other files, with the instructor's own in place of any of the same name."""
        given = self._assignment.support_files
        yield from given.items()
        taken = [
            Path(name) for name in [*given, *(f"{n}.ipynb" for n in self._assignment.templates)]
        ]
        for name, content in files.items():
            clashes = any(Path(name).is_relative_to(t) or t.is_relative_to(name) for t in taken)
            if name in self._assignment.students_may_edit or not (
                clashes or is_notebook_file(name)
            ):
                yield name, content


def _is_page(name: str) -> bool:
    """Formgrader would serve such a file from its own address, scripts and all."""
    kind = mimetypes.guess_type(name)[0] or ""
    return any(word in kind for word in ("html", "xml"))


def _import_own_exercises(source: Path, cells: list[str]) -> None:
    """An instructor's exercises are declared in a module beside the notebook that imports it."""
    modules = {path.stem for path in source.glob("*.py")}
    sys.path.append(str(source))
    writes_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        for statement in (each.source for cell in cells for each in analyse(cell).imports):
            if statement.split()[1] in modules:
                exec(statement, {})
    except Exception as error:
        raise CourseError(f"In {source}, `{statement}` fails: {error!r}.") from error
    finally:
        sys.dont_write_bytecode = writes_bytecode
        sys.path.remove(str(source))
