"""Hooks that `nbgrader_config.py` gives to stock nbgrader."""

from pathlib import Path
from typing import Any

import nbformat
from nbconvert.preprocessors import Preprocessor
from nbgrader.plugins import BasePlugin, CsvExportPlugin
from traitlets import Bool

from classroom.course.folder import Course
from classroom.course.graded_cells import harmless_cell, without_secrets
from classroom.gradebook.database import open_gradebook
from classroom.gradebook.deadlines import late_penalty
from classroom.gradebook.marks import read_marks, save_late_penalties
from classroom.publish.building import build, register
from classroom.publish.release import is_in_gradebook

__all__ = [
    "ExportWithoutFalseZeros",
    "HideSecrets",
    "LatePenalty",
    "MakeHarmless",
    "register_if_missing",
]


class MakeHarmless(Preprocessor):
    """Keeps a student's scripts out of formgrader and feedback, whichever grader ran the work."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        # The same configuration reaches plain `jupyter nbconvert`, which is none of our business.
        if "nbgrader" in resources or "submission_id" in resources:
            cell = nbformat.from_dict(harmless_cell(dict(cell)))
        return cell, resources


class HideSecrets(Preprocessor):
    # nbgrader registers its steps without switching them on.
    enabled = Bool(True)

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        return nbformat.from_dict(without_secrets(dict(cell))), resources


class LatePenalty(BasePlugin):
    def late_submission_penalty(self, student: str, score: float, seconds_late: float) -> float:
        return late_penalty(Course.here(), student, score, seconds_late)


class ExportWithoutFalseZeros(CsvExportPlugin):
    """nbgrader's CSV file, with the scores of work that could not be graded left empty."""

    def export(self, gradebook: Any) -> None:
        course, path = Course.here(), Path(self.to or "grades.csv")
        # A penalty is a share of a score, which marking by hand may have changed since grading.
        with open_gradebook(course) as book:
            for assignment in gradebook.assignments:
                if assignment.notebooks:
                    save_late_penalties(course, book, assignment.name)
        super().export(gradebook)
        ungraded = {
            (assignment.name, mark.student)
            for assignment in gradebook.assignments
            if assignment.notebooks
            for mark in read_marks(course, assignment.name)
            if mark.status == "failed" or (mark.status == "missing" and mark.outdated)
        }
        # Fields are counted from both ends, because nbgrader does not quote a comma in a name.
        rows = [line.split(",") for line in path.read_text().splitlines()]
        for row in rows:
            if (row[0], row[3]) in ungraded:
                row[-4:-1] = ["", "", ""]
                self.log.warning("%s of %s is not graded: its score is left empty", row[0], row[3])
        path.write_text("".join(",".join(row) + "\n" for row in rows))


def register_if_missing(assignment: str, student: str, notebooks: list[str]) -> None:
    """In a fresh clone `release/` exists, so nothing has told the gradebook of the assignment."""
    course, name = Course.here(), Path(notebooks[0]).parent.name
    if not is_in_gradebook(course, name):
        with build(course, name) as built:
            register(course, name, built.templates)
