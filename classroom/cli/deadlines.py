"""The commands for due dates and hand-in times."""

from datetime import tzinfo
from typing import TYPE_CHECKING, Annotated

import typer

from classroom.cli.arguments import AssignmentName, StudentName, Timezone, changing, this_course
from classroom.cli.console import say
from classroom.course.errors import CourseError

if TYPE_CHECKING:
    from classroom.course.folder import Course
    from classroom.gradebook.database import Book

When = Annotated[
    str | None,
    typer.Argument(help='Such as "2027-03-04 23:59". A date alone means the end of that day.'),
]


def due(
    assignment: AssignmentName,
    when: When = None,
    timezone: Timezone = None,
    clear: Annotated[bool, typer.Option("--clear", help="Remove it and all extensions.")] = False,
) -> None:
    """Set an assignment's due date. With no date, show it and the extensions."""
    from classroom.course.times import read_time
    from classroom.course.zones import course_zone
    from classroom.gradebook.deadlines import set_due
    from classroom.gradebook.opening import open_gradebook

    if when and clear:
        raise CourseError("Give a date or --clear, not both.")
    course = this_course()
    course.require_assignment(assignment)
    zone = course_zone(course, timezone)
    if when or clear:
        with changing(assignment) as (_, book):
            set_due(book, course.id, assignment, read_time(when, zone) if when else None)
    with open_gradebook(course) as book:
        _show(course, book, assignment, zone)


def extend(
    assignment: AssignmentName,
    student: StudentName,
    when: When = None,
    timezone: Timezone = None,
    clear: Annotated[bool, typer.Option("--clear", help="Take the extension back.")] = False,
) -> None:
    """Give one student a later due date, before or after they hand in."""
    from classroom.course.times import read_time
    from classroom.course.zones import course_zone
    from classroom.intake import decisions

    if bool(when) == clear:
        raise CourseError("Give either the student's new due date or --clear.")
    with changing(assignment) as (course, book):
        zone, student = course_zone(course, timezone), decisions.find_student(course, book, student)
        decisions.extend(book, assignment, student, read_time(when, zone) if when else None)
        _show(course, book, assignment, zone)


def received(
    assignment: AssignmentName,
    student: StudentName,
    when: Annotated[str | None, typer.Argument(help='Such as "2027-03-05 09:12".')] = None,
    timezone: Timezone = None,
    on_time: Annotated[
        bool, typer.Option("--on-time", help="Count this upload as on time, whenever it came.")
    ] = False,
) -> None:
    """Say when a student handed in, where the download does not."""
    from classroom.course.times import read_time, show_time
    from classroom.course.zones import course_zone
    from classroom.intake.decisions import find_student, set_handed_in

    if bool(when) == on_time:
        raise CourseError("Give either the time of the hand-in or --on-time.")
    with changing(assignment) as (course, book):
        zone, student = course_zone(course, timezone), find_student(course, book, student)
        time = read_time(when, zone, needs_clock=True) if when else None
        set_handed_in(course, book, assignment, student, time)
    say(f"{student} handed in on {show_time(time, zone) if time else 'time'}.")


def _show(course: "Course", book: "Book", assignment: str, zone: tzinfo | None) -> None:
    from classroom.course.folder import CONFIG_FILE
    from classroom.course.late_policy import LatePolicy
    from classroom.course.times import show_time
    from classroom.gradebook.deadlines import deadlines

    dates, policy = deadlines(book, assignment), LatePolicy(course)
    if dates.due is None:
        say(f"{assignment} has no due date.")
    else:
        say(f"{assignment} is due on {show_time(dates.due, zone)}.")
    for student, when in sorted(dates.extensions.items()):
        say(f"  {student} has until {show_time(when, zone)}.")
    if policy.follows_plugin or policy.takes_all:
        say(f"Late penalties follow the nbgrader plugin that {CONFIG_FILE} sets.")
    elif policy.is_set:
        say(
            f"After {policy.rate.grace_minutes:g} minutes of grace, each day or part of a day "
            f"costs {policy.rate.percent_per_day:g}% of the score."
        )
    else:
        say(f"Late work loses nothing. c.LatePolicy in {CONFIG_FILE} changes that.")
