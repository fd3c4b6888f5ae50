"""The hooks that `nbgrader_config.py` gives to stock nbgrader and to formgrader."""

import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbconvert.preprocessors import Preprocessor
from nbgrader.converters import NbGraderException
from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeCollect, ExchangeReleaseAssignment
from nbgrader.plugins import BasePlugin, ExportPlugin
from traitlets import Bool

from classroom.course.assignment import assignment_of
from classroom.course.errors import CourseError
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.graded_cells import harmless_cell, without_secrets
from classroom.course.late_policy import LatePolicy
from classroom.gradebook.opening import open_gradebook
from classroom.gradebook.reading import read_marks
from classroom.gradebook.standing import Standing
from classroom.pages.cells import text_cell
from classroom.publish.release import current_templates, students_version
from classroom.reports.nbgrader_table import nbgrader_table

__all__ = [
    "Collect",
    "ExportWithoutFalseZeros",
    "Feedback",
    "Grade",
    "HideSecrets",
    "LatePenalty",
    "MakeHarmless",
    "Release",
    "ReleaseBlank",
    "register_if_missing",
]
_NOT_MARKDOWN = {ord(sign): f"&#{ord(sign)};" for sign in "\n\r$\\`"}


def run_command(root: str, *args: str) -> tuple[bool, str]:
    """Whether `mlcourse` succeeded, and what it printed."""
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-P", "-m", "classroom", *args],
        cwd=root,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    return done.returncode == 0, done.stdout.strip()


def _run(app: Any, refusal: type[Exception], *args: str) -> None:
    succeeded, printed = run_command(app.coursedir.root, *args)
    # Formgrader shows the log, and loses the exception's text.
    (app.log.info if succeeded else app.log.error)("%s", printed)
    if not succeeded:
        raise refusal(printed)


class _InPlaceOfStock(NotebookExporter):
    """nbgrader makes its exporter once it has found the work, and before it touches any.

    Ours does the whole job there, and leaves nbgrader nothing to convert. A hook would not do:
    nbgrader swallows a hook's error and goes on, and deletes a notebook on a preprocessor's.
    """

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        folders, parent.assignments = list(map(Path, parent.assignments)), {}
        excluded = parent.coursedir.student_id_exclude.split(",")
        students = defaultdict(list)
        for folder in folders:
            if folder.parent.name not in excluded:
                students[folder.name].append(folder.parent.name)
        is_everyone = parent.coursedir.student_id == "*" and not any(excluded)
        for assignment, found in students.items():
            self.do(parent, assignment, [] if is_everyone else found)

    def do(self, converter: Any, assignment: str, students: list[str]) -> None:
        raise NotImplementedError


class Release(_InPlaceOfStock):
    def do(self, converter: Any, assignment: str, students: list[str]) -> None:
        _run(converter, NbGraderException, "release", assignment)


class Grade(_InPlaceOfStock):
    def do(self, converter: Any, assignment: str, students: list[str]) -> None:
        options = [f"--student={student}" for student in students] + ["--force"] * converter.force
        _run(converter, NbGraderException, "grade", assignment, *options)
        marks = read_marks(Course.at(Path(converter.coursedir.root)), assignment)
        failed = [m for m in marks if m.standing == Standing.FAILED and m.student in students]
        for mark in failed:
            converter.log.error("%s could not be graded: %s", mark.student, " ".join(mark.notes))
        if failed:
            raise NbGraderException("The work could not be graded.")


class Feedback(_InPlaceOfStock):
    def do(self, converter: Any, assignment: str, students: list[str]) -> None:
        options = [f"--student={student}" for student in students]
        _run(converter, NbGraderException, "feedback", assignment, *options)


class Collect(ExchangeCollect):
    """Stock's would delete the upload that a later one replaces."""

    def start(self) -> None:
        _run(self, ExchangeError, "collect", self.coursedir.assignment_id)


class ReleaseBlank(ExchangeReleaseAssignment):
    """Stock's would copy `release/` as it is, with whatever answers were tried there."""

    def copy_files(self) -> None:
        course = Course.at(Path(self.coursedir.root))
        try:
            files = students_version(course, self.coursedir.assignment_id)
        except CourseError as error:
            self.fail(str(error))
        with tempfile.TemporaryDirectory() as self.src_path:
            for name, content in files.items():
                write_whole(Path(self.src_path, name), content)
            super().copy_files()


class ExportWithoutFalseZeros(ExportPlugin):
    """nbgrader's CSV file, with a score only where the mark's standing allows one."""

    partial = Bool(False, help="Export marks that still await a person.").tag(config=True)

    def export(self, gradebook: Any) -> None:
        assignments, students = list(map(str, self.assignment)), list(map(str, self.student))
        try:
            notes = nbgrader_table(
                Course.here(), Path(self.to or "grades.csv"), assignments, students, self.partial
            )
        except CourseError as error:
            sys.exit(str(error))
        for note in notes:
            self.log.warning("%s", note)


class MakeHarmless(Preprocessor):
    """Keeps a student's scripts out of formgrader, whichever grader ran the work."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        # The same configuration reaches plain `jupyter nbconvert`, which is none of our business.
        if "nbgrader" in resources or "submission_id" in resources:
            cell = nbformat.from_dict(harmless_cell(dict(cell)))
            if cell.cell_type == "markdown" and "typed" in cell.metadata:
                # Disarming changed its text, so formgrader gets it as our pages show it.
                page = str(text_cell(cell)).translate(_NOT_MARKDOWN)
                cell.source = f'<div class="tex2jax_ignore">{page}</div>'
        return cell, resources


# The rest serve an instructor who has switched stock's own grader or pages back on.


class HideSecrets(Preprocessor):
    # nbgrader registers its steps without switching them on.
    enabled = Bool(True)

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        return nbformat.from_dict(without_secrets(dict(cell))), resources


class LatePenalty(BasePlugin):
    def late_submission_penalty(self, student: str, score: float, seconds_late: float) -> float:
        return LatePolicy(Course.here()).penalty(student, score, seconds_late)


def register_if_missing(assignment: str, student: str, notebooks: list[str]) -> None:
    """In a fresh clone `release/` exists, so nothing has told the gradebook of the assignment."""
    course = Course.here()
    with course.locked(), open_gradebook(course) as book:
        current_templates(course, book, assignment_of(course, Path(notebooks[0]).parent.name))
