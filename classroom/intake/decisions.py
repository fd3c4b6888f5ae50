"""The instructor's word on one student: extensions, hand-in times, withdrawals and excuses."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from classroom.course.errors import CourseError
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.submissions import TIMESTAMP_FILE, work_in
from classroom.course.term_dates import Delay
from classroom.course.timestamps import timestamp_text
from classroom.course.zones import course_zone
from classroom.gradebook.database import Book
from classroom.gradebook.deadlines import deadlines, set_extension
from classroom.gradebook.decisions import decide
from classroom.gradebook.groups import groups_by_student
from classroom.lms.people import Directory


def find_student(course: Course, book: Book, typed: str) -> str:
    """By id, login or email. Work that was put into `submitted/` by hand needs no roster."""
    folders = {path.name for path in course.submitted.glob("[!.]*")}
    return typed if typed in folders else Directory(book).require(typed)


def work_folder(course: Course, book: Book, assignment: str, student: str) -> Path:
    """The student's own or, if they have none, their group's."""
    folder = course.submitted / student / assignment
    if not folder.is_dir() and (group := groups_by_student(course, book, assignment).get(student)):
        folder = course.submitted / group.holder / assignment
    if not folder.is_dir():
        raise CourseError(f"There is no folder {folder}. Collect the work first.")
    return folder


def extend(
    course: Course,
    book: Book,
    assignment: str,
    students: Sequence[str],
    until: datetime | Delay | None,
) -> None:
    """Give students a due date of their own, or take it back.

    A delay counts from the date that a student has without extensions, so giving it twice is safe.
    """
    dates, zone = deadlines(course, book, assignment), course_zone(course)
    for student in students:
        due = dates.standing.get(student, dates.due)
        if until and due:
            when = until.after(due, zone) if isinstance(until, Delay) else until
            if when <= due:
                raise CourseError(
                    f"{when} UTC is no extension: {student}'s {assignment} is due at {due} UTC."
                )
            set_extension(book, assignment, student, when)
        elif until:
            raise CourseError(f"{assignment} has no due date. Set one with `mlcourse due` first.")
        else:
            set_extension(book, assignment, student, None)


def set_handed_in(
    course: Course, book: Book, assignment: str, student: str, when: datetime | None
) -> None:
    """Say when the work in `submitted/` was handed in or, with None, that it counts as on time."""
    folder = work_folder(course, book, assignment, student)
    student = folder.parent.name
    if when:
        write_whole(folder / TIMESTAMP_FILE, timestamp_text(when))
    decide(book, assignment, student, on_time=None if when else work_in(course, folder).digest)


def withdraw(course: Course, book: Book, assignment: str, student: str, undo: bool) -> bool:
    """Only the work that is there now is withdrawn. Returns whether anything changed."""
    if undo and not (course.submitted / student / assignment).is_dir():
        group = groups_by_student(course, book, assignment).get(student)
        return decide(book, assignment, group.holder if group else student, withdrawn=None)
    folder = work_folder(course, book, assignment, student)
    digest = None if undo else work_in(course, folder).digest
    return decide(book, assignment, folder.parent.name, withdrawn=digest)
