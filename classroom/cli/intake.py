"""The commands that take in students, deadlines and work."""

from pathlib import Path
from typing import Annotated

import typer

from classroom.cli.console import AssignmentName, say
from classroom.course.errors import CourseError

_WHEN = 'Such as "2027-03-04 23:59". A date alone means the end of that day.'
Student = Annotated[str, typer.Argument(help="An id, a login or an email address.")]
When = Annotated[str | None, typer.Argument(help=_WHEN)]
Timezone = Annotated[
    str | None,
    typer.Option(metavar="ZONE", help="Such as Europe/Paris; c.Course.timezone by default."),
]


def roster(
    file: Annotated[
        Path | None, typer.Argument(help="A CSV or Excel list, or Canvas's or Moodle's own sheet.")
    ] = None,
    id_column: Annotated[str | None, typer.Option(metavar="TITLE", help="The ids.")] = None,
    name_column: Annotated[str | None, typer.Option(metavar="TITLE", help="Full names.")] = None,
    email_column: Annotated[str | None, typer.Option(metavar="TITLE", help="The emails.")] = None,
) -> None:
    """Add and update students from a file. With no file, list them."""
    from classroom.cli.intake_messages import tell_loaded
    from classroom.course.folder import Course
    from classroom.gradebook.database import open_gradebook
    from classroom.intake.roster import load_roster
    from classroom.lms.class_list import Columns
    from classroom.lms.people import Directory

    course = Course.here()
    if file:
        tell_loaded(load_roster(course, file, Columns(id_column, name_column, email_column)))
        return
    with open_gradebook(course) as book:
        students = Directory(book).students
    width = max(map(len, students), default=0)
    for key, student in sorted(students.items()):
        say(f"{key:{width}}  {student.name:30}  {student.email}".rstrip())
    say(f"{len(students)} students.", style="bold")


def collect(
    assignment: AssignmentName,
    path: Annotated[
        Path | None,
        typer.Argument(help="A Canvas or Moodle zip, or a folder; else nbgrader's exchange."),
    ] = None,
    sheet: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="This assignment's Moodle worksheet, or Canvas's gradebook: it says who is who.",
        ),
    ] = None,
    timezone: Timezone = None,
    force: Annotated[
        bool, typer.Option("--force", help="Take this work and its times even if they are older.")
    ] = False,
) -> None:
    """Match uploads to students and put the latest in submitted/."""
    from classroom.cli.intake_messages import tell_collected
    from classroom.course.folder import Course
    from classroom.intake import collect as intake

    course = Course.here()
    result = intake.collect(course, assignment, path, sheet=sheet, timezone=timezone, force=force)
    tell_collected(assignment, result)
    if not result.outcomes and (path or result.unmatched):
        raise CourseError(f"No work in {path or 'the exchange'} could be matched to a student.")


def due(
    assignment: AssignmentName,
    when: When = None,
    timezone: Timezone = None,
    clear: Annotated[bool, typer.Option("--clear", help="Remove it and all extensions.")] = False,
) -> None:
    """Set an assignment's due date. With no date, show it and the extensions."""
    from classroom.cli.intake_messages import tell_deadlines
    from classroom.course.folder import Course
    from classroom.course.times import course_zone, read_time
    from classroom.intake.deadlines import set_due

    if when and clear:
        raise CourseError("Give a date or --clear, not both.")
    course = Course.here()
    zone = course_zone(course, timezone)
    if when or clear:
        set_due(course, assignment, read_time(when, zone) if when else None)
    tell_deadlines(course, assignment, zone)


def extend(
    assignment: AssignmentName,
    student: Student,
    when: When = None,
    timezone: Timezone = None,
    clear: Annotated[bool, typer.Option("--clear", help="Take the extension back.")] = False,
) -> None:
    """Give one student a later due date, before or after they hand in."""
    from classroom.cli.intake_messages import tell_deadlines
    from classroom.course.folder import Course
    from classroom.course.times import course_zone, read_time
    from classroom.intake import deadlines

    if bool(when) == clear:
        raise CourseError("Give either the student's new due date or --clear.")
    course = Course.here()
    zone = course_zone(course, timezone)
    deadlines.extend(course, assignment, student, read_time(when, zone) if when else None)
    tell_deadlines(course, assignment, zone)


def received(
    assignment: AssignmentName,
    student: Student,
    when: Annotated[str, typer.Argument(help='Such as "2027-03-05 09:12".')],
    timezone: Timezone = None,
) -> None:
    """Say when a student handed in, where the download does not."""
    from classroom.course.folder import Course
    from classroom.course.times import course_zone, read_time, show_time
    from classroom.intake.deadlines import set_handed_in

    course = Course.here()
    zone = course_zone(course, timezone)
    time = read_time(when, zone, needs_clock=True)
    student = set_handed_in(course, assignment, student, time)
    say(f"{student} handed in on {show_time(time, zone)}. Next: `mlcourse grade {assignment}`.")
