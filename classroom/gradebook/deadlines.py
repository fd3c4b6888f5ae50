"""Each student's deadline. Times in the gradebook are UTC, without a zone.

Once the term has a start date, a due date's home is `term.toml`, and nbgrader's column is a copy.
Until then the column is its home.
"""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sql

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.late_policy import LatePolicy
from classroom.course.term import Kind, Term
from classroom.course.term_dates import as_typed
from classroom.course.term_file import Keys
from classroom.course.term_reading import change_term, read_term, require_term
from classroom.course.times import show_time
from classroom.course.zones import course_zone
from classroom.gradebook.arrangements import accommodations, section_dates
from classroom.gradebook.assignments import assignment_row, submission_rows
from classroom.gradebook.database import Book
from classroom.gradebook.groups import group_members

# nbgrader can hold an extension only once there is a submission, so ours are stored apart.
_GRANTED, _FROM_LMS = "extension", "lms_due"
# What we last wrote into nbgrader's columns, which tells our copy from a person's entry.
_COPIED = "copied dates"


@dataclass(frozen=True)
class Deadlines:
    due: datetime | None
    # Each student's own date, where a section, an accommodation or an extension gives them one.
    extensions: dict[str, datetime]
    # The same, without extensions.
    standing: dict[str, datetime]
    # How long after a deadline slip days and the late policy still let work earn points.
    open_for: timedelta

    def of(self, student: str) -> datetime | None:
        """The student's effective deadline."""
        return self.extensions.get(student, self.due)

    def closes(self, student: str) -> datetime | None:
        """The last time at which the student can hand in for credit."""
        due = self.of(student)
        return due + self.open_for if due else None

    def seconds_late(self, student: str, handed_in: datetime | None) -> float:
        due = self.of(student)
        return max(0.0, (handed_in - due).total_seconds()) if due and handed_in else 0.0


def deadlines(course: Course, book: Book, assignment: str) -> Deadlines:
    return _read(course, book, assignment)[0]


def due_in_gradebook(book: Book, assignment: str) -> datetime | None:
    return getattr(assignment_row(book, assignment), "duedate", None)


def set_due(course: Course, book: Book, assignment: str, when: datetime | str | None) -> None:
    """Text is a date as `term.toml` has them.

    With None, every extension goes too: nbgrader fails on an extension of no date.
    """
    if term := read_term(course):
        typed = as_typed(when, course_zone(course)) if isinstance(when, datetime) else when
        change_term(course, _edits(term, assignment, typed))
        when = require_term(course).due(assignment)
    assert not isinstance(when, str)
    copied = _shared(
        book, assignment, _granted(book, assignment, {}, due_in_gradebook(book, assignment))
    )
    for row in submission_rows(book, assignment):
        if when is None or row.student_id in copied:
            book.update("submitted_assignment", row.id, extension=None)
    for kind in (_GRANTED, _FROM_LMS) if when is None else ():
        for student in book.stored(kind, assignment):
            book.store(kind, assignment, student, None)
    _write_due(course, book, assignment, when, is_copy=term is not None)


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


def copy_dates(course: Course, book: Book, assignment: str) -> None:
    """Into nbgrader's own columns, for formgrader."""
    dates, entered = _read(course, book, assignment)
    if read_term(course):
        _write_due(course, book, assignment, dates.due, is_copy=True)
    copies: dict[str, float] = {}
    for row in submission_rows(book, assignment):
        if (student := row.student_id) in entered:
            continue
        own = dates.extensions.get(student)
        length = own - dates.due if own and dates.due else None
        if (row.extension and _interval(row.extension)) != length:
            extension = None if length is None else sql.type_coerce(length, sql.Interval)
            book.update("submitted_assignment", row.id, extension=extension)
        copies |= {student: length.total_seconds()} if length else {}
    _note_copy(book, assignment, "extensions", copies or None)


def _edits(term: Term, assignment: str, typed: str | None) -> dict[Keys, object]:
    """A day for handing it out that would come after the new date goes."""
    keys, part = (str(Kind.ASSIGNMENT), assignment), term.parts.get(assignment)
    if part is None:
        return {(*keys, "weight"): 0, (*keys, "due"): typed} if typed else {}
    try:
        day = term.weeks.read(typed).local.date() if typed else None
    except ValueError as error:
        raise CourseError(f"{typed!r} is no date: {error}.") from None
    is_early = day and part.out and day < part.out.local.date()
    return {(*keys, "due"): typed} | ({(*keys, "out"): None} if is_early else {})


def _read(course: Course, book: Book, assignment: str) -> tuple[Deadlines, dict[str, datetime]]:
    """With them come the extensions that a person entered through nbgrader itself."""
    term, copied = read_term(course), book.stored(_COPIED, assignment)
    due = due_in_gradebook(book, assignment)
    if term:
        _require_agreement(term, assignment, due, copied.get("due"))
        due = term.due(assignment)
    standing = section_dates(term, book, assignment) if term else {}
    if due and (delays := accommodations(book)):
        zone = course_zone(course)
        standing |= {s: delay.after(standing.get(s, due), zone) for s, delay in delays.items()}
    standing = _shared(book, assignment, standing, due)
    granted = _shared(book, assignment, _granted(book, assignment, standing, due))
    entered = {
        row.student_id: due + length
        for row in submission_rows(book, assignment)
        if due and row.extension and row.student_id not in granted
        if (length := _interval(row.extension))
        and length.total_seconds() != copied.get("extensions", {}).get(row.student_id)
    }
    later = {student: max(when, standing.get(student, when)) for student, when in entered.items()}
    open_for = LatePolicy(course).open_for(assignment)
    return Deadlines(due, standing | later | granted, standing, open_for), entered


def _require_agreement(term: Term, name: str, column: datetime | None, copy: str | None) -> None:
    due = term.due(name)
    if column and column != due and column.isoformat() != copy:
        here = f"is due on {show_time(due, term.zone)}" if due else "has no due date"
        raise term.file.table(Kind.ASSIGNMENT).mistake(
            name,
            f"{name} {here} here, but the gradebook has {show_time(column, term.zone)}, from "
            f"formgrader or from before the term had a start date. Say which holds, with "
            f"`mlcourse due {name} DATE`.",
        )


def _write_due(course: Course, book: Book, name: str, when: datetime | None, is_copy: bool) -> None:
    if row := assignment_row(book, name):
        if row.duedate != when:
            book.update("assignment", row.id, duedate=when)
    else:
        names = {"id": uuid.uuid4().hex, "name": name, "course_id": course.id}
        book.insert("assignment", names | {"duedate": when})
    _note_copy(book, name, "due", when.isoformat() if when and is_copy else None)


def _note_copy(book: Book, assignment: str, key: str, value: object) -> None:
    if book.stored(_COPIED, assignment, key).get(key) != value:
        book.store(_COPIED, assignment, key, value)


def _granted(
    book: Book, assignment: str, standing: Mapping[str, datetime], due: datetime | None
) -> dict[str, datetime]:
    """The extensions that are later than what their students have anyway."""
    stored = [
        item for kind in (_GRANTED, _FROM_LMS) for item in book.stored(kind, assignment).items()
    ]
    dates = sorted((datetime.fromisoformat(text), student) for student, text in stored)
    return {s: when for when, s in dates if when > standing.get(s, due or datetime.min)}


def _shared(
    book: Book, assignment: str, own: dict[str, datetime], others: datetime | None = None
) -> dict[str, datetime]:
    """A group has the latest of its members' dates. `others` is that of those with none."""
    shared = dict(own)
    for members in group_members(book, assignment).values():
        if any(member in own for member in members):
            dates = (own.get(member, others or datetime.min) for member in members)
            shared |= dict.fromkeys(members, max(dates))
    return shared


def _clear_copy(book: Book, assignment: str, student: str) -> None:
    key = {"assignment_id": getattr(assignment_row(book, assignment), "id", None)}
    group = next((m for m in group_members(book, assignment).values() if student in m), [student])
    for row in book.rows("submitted_assignment", student_id=group, **key):
        book.update("submitted_assignment", row.id, extension=None)


def _interval(stored: datetime | timedelta) -> timedelta:
    """SQLite holds nbgrader's intervals as dates after 1970."""
    return stored - datetime(1970, 1, 1) if isinstance(stored, datetime) else stored
