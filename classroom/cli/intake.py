"""The commands that take in students and work."""

from pathlib import Path
from typing import Annotated

import typer

from classroom.cli.arguments import AssignmentName, Encoding, Timezone, changing, this_course
from classroom.cli.console import say, say_names
from classroom.course.errors import CourseError
from classroom.course.wording import counted


def roster(
    file: Annotated[
        Path | None, typer.Argument(help="A CSV or Excel list, or Canvas's or Moodle's own sheet.")
    ] = None,
    id_column: Annotated[str | None, typer.Option(metavar="TITLE", help="The ids.")] = None,
    name_column: Annotated[str | None, typer.Option(metavar="TITLE", help="Full names.")] = None,
    email_column: Annotated[str | None, typer.Option(metavar="TITLE", help="The emails.")] = None,
    encoding: Encoding = None,
) -> None:
    """Add and update students from a file. With no file, list them."""
    from classroom.cli.intake_messages import tell_loaded
    from classroom.gradebook.opening import open_gradebook
    from classroom.gradebook.students import students
    from classroom.intake.roster import load_roster
    from classroom.lms.class_list import Columns

    course = this_course()
    if file:
        columns = Columns(id_column, name_column, email_column)
        tell_loaded(load_roster(course, file, columns, encoding))
        return
    with open_gradebook(course) as book:
        everyone = sorted(students(book).items())
    enrolled = {key: student for key, student in everyone if not student.is_dropped}
    width = max(map(len, enrolled), default=0)
    for key, student in enrolled.items():
        say(f"{key:{width}}  {student.name:30}  {student.email}".rstrip())
    say(f"{len(enrolled)} students.", style="bold")
    say_names("Dropped", [key for key, student in everyone if student.is_dropped])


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
    encoding: Encoding = None,
    undo: Annotated[
        bool, typer.Option("--undo", help="Put back what the last collect changed.")
    ] = False,
) -> None:
    """Match uploads to students and put the latest in submitted/."""
    from classroom.cli.intake_messages import tell_collected
    from classroom.intake import collect as intake
    from classroom.intake.journal import undo_collect

    if undo and (path or sheet or force):
        raise CourseError("--undo takes back the last collect, and needs no file.")
    with changing(assignment) as (course, book):
        if undo:
            students = undo_collect(course, book, assignment)
            say(f"{assignment} is as it was before its last collect.", style="bold")
            say_names("Undone, with the uploads kept in superseded/", students)
            return
        result = intake.collect(
            course, assignment, path, sheet=sheet, timezone=timezone, encoding=encoding, force=force
        )
    tell_collected(assignment, result)
    if not result.outcomes and (path or result.unmatched):
        raise CourseError(f"No work in {path or 'the exchange'} could be matched to a student.")


def groups(
    assignment: AssignmentName,
    file: Annotated[
        Path | None,
        typer.Argument(
            help="A list with a column of groups, Canvas's group file or Moodle's worksheet."
        ),
    ] = None,
    group_column: Annotated[str | None, typer.Option(metavar="TITLE", help="The groups.")] = None,
    encoding: Encoding = None,
    clear: Annotated[bool, typer.Option("--clear", help="Let everyone hand in alone.")] = False,
) -> None:
    """Say who hands in together. With no file, list the groups."""
    from classroom.gradebook.groups import group_members, save_groups
    from classroom.intake.groups import read_groups
    from classroom.lms.people import Directory
    from classroom.lms.sheets import read_sheet

    if file and clear:
        raise CourseError("Give a file or --clear, not both.")
    with changing(assignment) as (_, book):
        if file or clear:
            found = (
                read_groups(read_sheet(file, encoding), Directory(book), group_column)
                if file
                else {}
            )
            save_groups(book, assignment, found)
        members = group_members(book, assignment)
    say(
        f"{assignment} has {counted(len(members), 'group')}. Anyone else hands in alone.",
        style="bold",
    )
    for name, students in members.items():
        say_names(name, students)
