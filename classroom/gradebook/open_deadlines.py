"""The one rule for giving model answers to a class: nobody's deadline may still be open."""

from collections import defaultdict
from datetime import datetime

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.term_dates import utc_now
from classroom.course.times import show_time
from classroom.course.zones import course_zone
from classroom.gradebook.database import Book
from classroom.gradebook.deadlines import deadlines
from classroom.gradebook.decisions import decisions
from classroom.gradebook.students import dropped_students, students


def require_deadlines_passed(course: Course, book: Book, name: str, *, no_deadline: bool) -> None:
    """Without a due date anyone may still be working, unless the instructor says `no_deadline`.

    A deadline is open while late work can still earn points, whoever has handed in already.
    """
    dates, now = deadlines(course, book, name), utc_now()
    excused = {student for student, decided in decisions(book, name).items() if decided.excused}
    everyone = {*students(book), *course.submitters(name), *dates.extensions}
    expected = everyone - excused - dropped_students(book) - course.excluded_students

    waiting: dict[datetime, list[str]] = defaultdict(list)
    for student in sorted(expected):
        if (closes := dates.closes(student)) and closes > now:
            waiting[closes].append(student)
    if dates.due and dates.due + dates.open_for > now:  # The roster may be empty, or lack someone.
        waiting.setdefault(dates.due + dates.open_for, ["the class"])
    if waiting:
        zone = course_zone(course)
        lines = [f"  until {show_time(t, zone)}: {', '.join(waiting[t])}" for t in sorted(waiting)]
        late = ", counting the time for late work" * bool(dates.open_for)
        opening = f"The model answers of {name} are held back. A deadline is still open{late}:"
        raise CourseError("\n".join([opening, *lines, "Nothing was written."]))
    if dates.due is None and not no_deadline:
        raise CourseError(
            f"{name} has no due date, so students may still be working on it. Nothing was written. "
            f"Set one with `mlcourse due {name} TIME`, or give --no-deadline if nobody is."
        )
