"""Due dates and extensions. Times in the gradebook are UTC, without a zone."""

import uuid
from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sql

from classroom.gradebook.assignments import assignment_row, submission_rows
from classroom.gradebook.database import Book
from classroom.gradebook.groups import group_members

# nbgrader can hold an extension only once there is a submission, so ours are stored apart.
_GRANTED, _FROM_LMS = "extension", "lms_due"


@dataclass(frozen=True)
class Deadlines:
    due: datetime | None
    # Each student's own date, where it is later than the class's.
    extensions: dict[str, datetime]

    def seconds_late(self, student: str, handed_in: datetime | None) -> float:
        due = self.extensions.get(student, self.due)
        return max(0.0, (handed_in - due).total_seconds()) if due and handed_in else 0.0


def deadlines(book: Book, assignment: str) -> Deadlines:
    due = getattr(assignment_row(book, assignment), "duedate", None)
    in_nbgrader = {
        row.student_id: due + _interval(row.extension)
        for row in submission_rows(book, assignment)
        if due and row.extension and _interval(row.extension)
    }
    return Deadlines(due, in_nbgrader | _own_dates(book, assignment))


def set_due(book: Book, course_id: str, assignment: str, when: datetime | None) -> None:
    """With None, every extension goes too: nbgrader fails on an extension of no date."""
    copied = _own_dates(book, assignment)
    for row in submission_rows(book, assignment):
        if when is None or row.student_id in copied:
            book.update("submitted_assignment", row.id, extension=None)
    for kind in (_GRANTED, _FROM_LMS) if when is None else ():
        for student in book.stored(kind, assignment):
            book.store(kind, assignment, student, None)
    if row := assignment_row(book, assignment):
        book.update("assignment", row.id, duedate=when)
    else:
        names = {"id": uuid.uuid4().hex, "name": assignment, "course_id": course_id}
        book.insert("assignment", names | {"duedate": when})


def set_extension(book: Book, assignment: str, student: str, when: datetime | None) -> None:
    book.store(_GRANTED, assignment, student, when and when.isoformat())
    if when is None:
        book.store(_FROM_LMS, assignment, student, None)
    _clear_copy(book, assignment, student)


def lms_date(book: Book, assignment: str, student: str) -> datetime | None:
    stored = book.stored(_FROM_LMS, assignment, student).get(student)
    return datetime.fromisoformat(stored) if stored else None


def set_lms_date(book: Book, assignment: str, student: str, when: datetime | None) -> None:
    """The due date that the LMS shows for this student."""
    if when != lms_date(book, assignment, student):
        book.store(_FROM_LMS, assignment, student, when and when.isoformat())
        _clear_copy(book, assignment, student)


def copy_extensions(book: Book, assignment: str) -> None:
    """Into nbgrader's own column, for formgrader."""
    dates = deadlines(book, assignment)
    for row in submission_rows(book, assignment):
        if dates.due and (own := dates.extensions.get(row.student_id)):
            length = own - dates.due
            if row.extension is None or _interval(row.extension) != length:
                extension = sql.type_coerce(length, sql.Interval)
                book.update("submitted_assignment", row.id, extension=extension)


def _own_dates(book: Book, assignment: str) -> dict[str, datetime]:
    due = getattr(assignment_row(book, assignment), "duedate", None) or datetime.min
    stored = [
        item for kind in (_GRANTED, _FROM_LMS) for item in book.stored(kind, assignment).items()
    ]
    dates = sorted((datetime.fromisoformat(text), student) for student, text in stored)
    own = {student: when for when, student in dates if when > due}
    for members in group_members(book, assignment).values():  # One's extension is the group's.
        if given := [own[member] for member in members if member in own]:
            own |= dict.fromkeys(members, max(given))
    return own


def _clear_copy(book: Book, assignment: str, student: str) -> None:
    key = {"assignment_id": getattr(assignment_row(book, assignment), "id", None)}
    group = next((m for m in group_members(book, assignment).values() if student in m), [student])
    for row in book.rows("submitted_assignment", student_id=group, **key):
        book.update("submitted_assignment", row.id, extension=None)


def _interval(stored: datetime | timedelta) -> timedelta:
    """SQLite holds nbgrader's intervals as dates after 1970."""
    return stored - datetime(1970, 1, 1) if isinstance(stored, datetime) else stored
