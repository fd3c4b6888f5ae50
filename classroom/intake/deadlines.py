"""Due dates, extensions and hand-in times."""

import uuid
from dataclasses import dataclass
from datetime import datetime

from classroom.course.errors import CourseError
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.submissions import TIMESTAMP_FILE
from classroom.course.times import timestamp_text
from classroom.gradebook.database import Book, open_gradebook
from classroom.gradebook.deadlines import extended_dates
from classroom.gradebook.marks import save_late_penalties
from classroom.lms.people import Directory


@dataclass(frozen=True)
class Deadlines:
    due: datetime | None
    extensions: dict[str, datetime]


def deadlines(course: Course, assignment: str) -> Deadlines:
    course.require_assignment(assignment)
    with open_gradebook(course) as book:
        return Deadlines(_due(book, assignment), extended_dates(book, assignment))


def set_due(course: Course, assignment: str, when: datetime | None) -> None:
    course.require_assignment(assignment)
    with course.locked(), open_gradebook(course) as book:
        if row := book.row("assignment", name=assignment):
            book.update("assignment", row.id, duedate=when)
            if when is None:  # nbgrader fails on an extension of no date, so each goes with it.
                for student in extended_dates(book, assignment):
                    book.store("extension", assignment, student, None)
                for submission in book.rows("submitted_assignment", assignment_id=row.id):
                    book.update("submitted_assignment", submission.id, extension=None)
        else:
            row = {"id": uuid.uuid4().hex, "name": assignment, "course_id": course.id}
            book.insert("assignment", row | {"duedate": when})
        _settle(course, book, assignment)


def extend(course: Course, assignment: str, typed: str, when: datetime | None) -> str:
    """Give a student a due date of their own, or take it back. Returns their id."""
    course.require_assignment(assignment)
    with course.locked(), open_gradebook(course) as book:
        student, due = _student(course, book, assignment, typed), _due(book, assignment)
        if when and due is None:
            raise CourseError(f"{assignment} has no due date. Set one with `mlcourse due` first.")
        if when and due and when <= due:
            raise CourseError(f"{when} UTC is no extension: {assignment} is due at {due} UTC.")
        book.store("extension", assignment, student, when.isoformat() if when else None)
        if when is None:
            _clear_extension(book, assignment, student)
        _settle(course, book, assignment)
    return student


def set_handed_in(course: Course, assignment: str, typed: str, when: datetime) -> str:
    """Record when the work that is now in `submitted/` was handed in. Returns the student's id."""
    course.require_assignment(assignment)
    with course.locked(), open_gradebook(course) as book:
        student = _student(course, book, assignment, typed)
        folder = course.submitted / student / assignment
        if not folder.is_dir():
            raise CourseError(f"There is no folder {folder}. Collect the work first.")
        write_whole(folder / TIMESTAMP_FILE, timestamp_text(when))
    return student


def _student(course: Course, book: Book, assignment: str, typed: str) -> str:
    return typed if typed in course.submitters(assignment) else Directory(book).require(typed)


def _due(book: Book, assignment: str) -> datetime | None:
    return getattr(book.row("assignment", name=assignment), "duedate", None)


def _clear_extension(book: Book, assignment: str, student: str) -> None:
    key = {"assignment_id": getattr(book.row("assignment", name=assignment), "id", None)}
    if row := book.row("submitted_assignment", student_id=student, **key):
        book.update("submitted_assignment", row.id, extension=None)


def _settle(course: Course, book: Book, assignment: str) -> None:
    row = book.row("assignment", name=assignment)
    if row and book.row("notebook", assignment_id=row.id):
        save_late_penalties(course, book, assignment)
    book.commit()
