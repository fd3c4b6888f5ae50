"""The commands that settle one student's case. None deletes anything."""

from typing import Annotated

import typer

from classroom.cli.arguments import AssignmentName, StudentName, Undo, changing, this_course
from classroom.cli.console import say
from classroom.course.errors import CourseError


def withdraw(assignment: AssignmentName, student: StudentName, undo: Undo = False) -> None:
    """Take a student's work back, so that it counts as missing. A new upload counts again."""
    from classroom.intake import decisions

    with changing(assignment) as (course, book):
        student = decisions.find_student(course, book, student)
        changed = decisions.withdraw(course, book, assignment, student, undo)
    _tell(f"{student}'s {assignment}", "withdrawn", changed, undo)


def excuse(assignment: AssignmentName, student: StudentName, undo: Undo = False) -> None:
    """Excuse a student from an assignment, a quiz or an exam, whether or not they did it."""
    from classroom.course.term import Kind
    from classroom.course.term_reading import read_term
    from classroom.gradebook.decisions import decide
    from classroom.intake.decisions import find_student

    term = read_term(this_course())
    part = term.parts.get(assignment) if term else None
    with changing(None if part and part.kind != Kind.ASSIGNMENT else assignment) as (course, book):
        student = find_student(course, book, student)
        changed = decide(book, assignment, student, excused=not undo)
    _tell(f"{student}'s {assignment}", "excused", changed, undo)


def drop(student: StudentName, undo: Undo = False) -> None:
    """Take a student off the roster. Their work and marks are kept, and left out of everything."""
    from classroom.gradebook.students import add_if_new, dropped_students, set_dropped
    from classroom.intake.decisions import find_student

    with changing() as (course, book):
        student = find_student(course, book, student)
        changed = (student in dropped_students(book)) == undo
        add_if_new(book, student)
        set_dropped(book, student, not undo)
    _tell(student, "dropped", changed, undo)


def choose(
    assignment: AssignmentName,
    student: StudentName,
    version: Annotated[
        str | None,
        typer.Argument(help="An earlier upload's number, or `latest` for the one in submitted/."),
    ] = None,
) -> None:
    """Say which of a student's uploads counts. With no version, list them."""
    from classroom.course.submissions import earlier_versions
    from classroom.course.times import show_time
    from classroom.course.zones import course_zone
    from classroom.intake.decisions import find_student, work_folder
    from classroom.intake.placing import choose_version, handed_in_time

    if version and version != "latest" and not version.isdecimal():
        raise CourseError(f"{version!r} is neither an upload's number nor `latest`.")
    with changing(assignment) as (course, book):
        student = find_student(course, book, student)
        folder = work_folder(course, book, assignment, student)
        if version:
            choose_version(course, book, folder, None if version == "latest" else int(version))
    if version:
        say(f"That upload of {student}'s counts.")
        if version != "latest":
            say(f"Next: `mlcourse grade {assignment}`.")
        return
    earlier = {path.name: path for path in earlier_versions(course, assignment, folder.parent.name)}
    for label, path in (earlier | {"latest": folder}).items():
        time = handed_in_time(course, path)
        when = show_time(time, course_zone(course)) if time else "no time is known"
        say(f"{label:>6}  {when}\n        {path}")
    say(f"Next: `mlcourse choose {assignment} {student} VERSION`, with one of these.")


def _tell(subject: str, state: str, changed: bool, undo: bool) -> None:
    words = (
        ("is no longer" if undo else "is now")
        if changed
        else ("was not" if undo else "was already")
    )
    say(f"{subject} {words} {state}.")
