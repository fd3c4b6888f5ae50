"""Each student's marks for an assignment, as the gradebook has them now."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Literal

import sqlalchemy as sql

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.graded_cells import verdict_record
from classroom.course.limits import Limits
from classroom.course.notebooks import exercise_name, grade_id, read_notebook
from classroom.course.submissions import folder_digest
from classroom.gradebook.database import Book, open_gradebook
from classroom.gradebook.deadlines import extended_dates, extension_of, late_penalty, seconds_late
from classroom.gradebook.recording import graded_digest

Status = Literal["graded", "failed", "missing"]


@dataclass
class CellMark:
    """One cell that carries points or a comment. `points` is None until a person has marked it."""

    notebook: str
    cell: str
    max_points: float
    autograded: bool
    points: float | None = None
    by_hand: bool = False
    awaits_person: bool = False
    waived: bool = False
    # What `check` said, as `Verdict.to_record` gives it.
    verdict: dict[str, Any] | None = None

    @property
    def name(self) -> str:
        return exercise_name(self.cell)

    @property
    def mistake(self) -> str | None:
        return self.verdict["mistake"] if self.verdict and not self.waived else None

    @property
    def message(self) -> str:
        if self.waived:
            return "This exercise was waived: everyone has its full points."
        return self.verdict["message"] if self.verdict else ""


@dataclass
class Mark:
    student: str
    status: Status
    max_points: float
    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None
    notes: list[str] = field(default_factory=list)
    # The rest is empty unless the work is graded.
    cells: list[CellMark] = field(default_factory=list)
    comments: dict[tuple[str, str], str] = field(default_factory=dict)
    timestamp: datetime | None = None
    seconds_late: float = 0.0
    late_penalty: float = 0.0
    flagged: bool = False
    # Work in `submitted/` that the marks do not reflect yet.
    outdated: bool = False

    @property
    def name(self) -> str:
        full_name = " ".join(filter(None, [self.first_name, self.last_name]))
        return f"{full_name} ({self.student})" if full_name else self.student

    @property
    def points(self) -> float | None:
        if self.status != "graded":
            return None
        return round(max(0.0, sum(c.points or 0.0 for c in self.cells) - self.late_penalty), 4)

    @property
    def unmarked(self) -> list[str]:
        return [cell.name for cell in self.cells if cell.awaits_person]

    def to_json(self) -> dict[str, Any]:
        exercises = {}
        for cell in self.cells:
            if cell.autograded:
                name = f"{cell.notebook}/{cell.name}" if cell.name in exercises else cell.name
                exercises[name] = {
                    "points": cell.points,
                    "max_points": cell.max_points,
                    "mistake": cell.mistake,
                    "message": cell.message,
                }
        return {
            "student": self.student,
            "status": self.status,
            "points": self.points,
            "max_points": self.max_points,
            "notes": self.notes,
            "exercises": exercises,
            "late_penalty": self.late_penalty,
            "unmarked": self.unmarked,
        }


def read_marks(course: Course, assignment: str) -> list[Mark]:
    """One `Mark` for everyone who is on the roster or has handed in, in order of id."""
    with open_gradebook(course) as book:
        return list(_Reader(course, book, assignment).marks())


def save_late_penalties(course: Course, book: Book, assignment: str) -> None:
    """Write extensions and penalties where formgrader and `nbgrader export` look for them."""
    reader = _Reader(course, book, assignment)
    for student, submission in reader.submissions.items():
        if student in reader.own_dates and reader.due:
            extension = extension_of(submission, reader.due, reader.own_dates[student])
            stored = sql.type_coerce(extension, sql.Interval) if extension > timedelta() else None
            book.update("submitted_assignment", submission.id, extension=stored)
        for notebook in reader.notebooks[submission.id]:
            penalty = reader.penalty(submission, notebook) or None
            if penalty != notebook.late_submission_penalty:
                book.update("submitted_notebook", notebook.id, late_submission_penalty=penalty)
    book.commit()


class _Reader:
    def __init__(self, course: Course, book: Book, assignment: str) -> None:
        self.course, self.book, self.name = course, book, assignment
        row = book.row("assignment", name=assignment)
        self.names = {n.id: n.name for n in book.rows("notebook", assignment_id=row and row.id)}
        if not self.names:
            course.require_assignment(assignment)
            raise CourseError(
                f"The gradebook does not have {assignment} yet. Run `mlcourse grade {assignment}`."
            )
        self.due, self.own_dates = row.duedate, extended_dates(book, assignment)
        submissions = book.rows("submitted_assignment", assignment_id=row.id)
        self.submissions = {submission.student_id: submission for submission in submissions}
        self.cells = {c.id: c for n in self.names for c in book.rows("base_cell", notebook_id=n)}
        self.notebooks = self._grouped(
            "submitted_notebook", "notebook_id", self.names, "assignment_id"
        )
        self.grades = self._grouped("grade", "cell_id", self.cells, "notebook_id")

    def _grouped(self, name: str, column: str, among: Any, by: str) -> dict[str, list[Any]]:
        table = self.book.table(name)
        groups = defaultdict(list)
        query = sql.select(table).where(table.c[column].in_(list(among)))
        for row in self.book.connection.execute(query):
            groups[getattr(row, by)].append(row)
        return groups

    def lateness(self, submission: Any) -> float:
        return seconds_late(submission, self.due, self.own_dates.get(submission.student_id))

    def penalty(self, submission: Any, notebook: Any) -> float:
        score = sum(_points(grade) or 0.0 for grade in self.grades[notebook.id])
        return late_penalty(self.course, submission.student_id, score, self.lateness(submission))

    def marks(self) -> Iterator[Mark]:
        course, book = self.course, self.book
        maxima = {
            r.id: r
            for t in ("grade_cells", "task_cells")
            for r in book.rows(t)
            if r.id in self.cells
        }
        comments = self._grouped("comment", "cell_id", self.cells, "notebook_id")
        records, waived = book.stored("result", self.name), book.stored("waiver", self.name)
        roster = {student.id: student for student in book.rows("student")}
        submitters = set(course.submitters(self.name))
        limits = course.settings("Grader", Limits)
        for student in sorted(roster.keys() | submitters):
            mark = Mark(student, "missing", sum(row.max_score for row in maxima.values()))
            for detail in ("first_name", "last_name", "email", "lms_user_id"):
                setattr(mark, detail, getattr(roster.get(student), detail, None))
            record, submission = records.get(student), self.submissions.get(student)
            if record and record["graded"] != graded_digest(course, self.name, student):
                record = None
            mark.notes = list(record["notes"]) if record else []
            if record and record["failed"]:
                mark.status = "failed"
            elif submission and self._has_points(submission):
                self._fill(mark, submission, maxima, comments, waived)
            if student in submitters:
                folder = course.submitted / student / self.name
                mark.outdated = mark.status == "missing" or bool(
                    record
                    and record["submission"]
                    not in ("", folder_digest(folder, course.ignored, limits))
                )
            if mark.outdated:
                mark.notes.append(f"Work in submitted/ awaits `mlcourse grade {self.name}`.")
            yield mark

    def _has_points(self, submission: Any) -> bool:
        """Stock nbgrader leaves empty rows behind for work that it fails to grade."""
        folder = self.course.autograded / submission.student_id / self.name
        grades = [grade for nb in self.notebooks[submission.id] for grade in self.grades[nb.id]]
        return any(_points(grade) is not None for grade in grades) or any(folder.glob("*.ipynb"))

    def _fill(self, mark: Mark, submission: Any, maxima: Any, comments: Any, waived: Any) -> None:
        mark.status, mark.timestamp = "graded", submission.timestamp
        mark.seconds_late = self.lateness(submission)
        answers = {(c.notebook_id, c.name) for c in self.cells.values() if c.type == "SolutionCell"}
        for notebook in sorted(
            self.notebooks[submission.id], key=lambda n: self.names[n.notebook_id]
        ):
            name = self.names[notebook.notebook_id]
            verdicts = _verdicts(
                self.course.autograded / mark.student / self.name / f"{name}.ipynb"
            )
            order = {cell: position for position, cell in enumerate(verdicts)}
            mark.flagged |= bool(notebook.flagged)
            mark.late_penalty += self.penalty(submission, notebook)
            for grade in sorted(
                self.grades[notebook.id], key=lambda g: order.get(self.cells[g.cell_id].name, 0)
            ):
                cell, maximum = self.cells[grade.cell_id], maxima[grade.cell_id]
                is_test = cell.type == "GradeCell" and (cell.notebook_id, cell.name) not in answers
                mark.cells.append(
                    CellMark(
                        name,
                        cell.name,
                        maximum.max_score,
                        autograded=is_test and maximum.cell_type == "code",
                        points=_points(grade),
                        by_hand=grade.manual_score is not None,
                        awaits_person=bool(grade.needs_manual_grade),
                        waived=cell.name in waived and grade.auto_score == maximum.max_score,
                        verdict=verdicts.get(cell.name),
                    )
                )
            for comment in comments[notebook.id]:
                if comment.manual_comment:
                    mark.comments[name, self.cells[comment.cell_id].name] = comment.manual_comment


def _points(grade: Any) -> float | None:
    score = grade.auto_score if grade.manual_score is None else grade.manual_score
    return None if score is None else score + (grade.extra_credit or 0.0)


def _verdicts(path: Path) -> dict[str | None, dict[str, Any] | None]:
    try:
        return {grade_id(cell): verdict_record(cell) for cell in read_notebook(path)["cells"]}
    except (OSError, ValueError):  # The points stand without the notebook.
        return {}
