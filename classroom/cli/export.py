"""The command that writes a grade file."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from classroom.cli.arguments import Encoding, this_course
from classroom.cli.console import say
from classroom.course.errors import CourseError
from classroom.course.wording import counted


class _Target(StrEnum):
    csv = "csv"
    canvas = "canvas"
    moodle = "moodle"


def export(
    assignment: Annotated[
        str | None, typer.Argument(help="A folder of source/, such as ps1. Not needed with --all.")
    ] = None,
    to: Annotated[_Target, typer.Option(case_sensitive=False, help="What reads it.")] = _Target.csv,
    sheet: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The LMS's own download: who is who, and each maximum."),
    ] = None,
    encoding: Encoding = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A file in exports/ by default.")
    ] = None,
    whole_term: Annotated[bool, typer.Option("--all", help="Every assignment so far.")] = False,
    course_grade: Annotated[
        bool, typer.Option("--course", help="The course grade, under term.toml.")
    ] = False,
    partial: Annotated[
        bool, typer.Option("--partial", help="Export although marks await a person.")
    ] = False,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="[A=]TITLE", help="The sheet's column to fill; repeatable."),
    ] = None,
    no_scale: Annotated[
        bool, typer.Option("--no-scale", help="Do not scale points to the sheet's maximum.")
    ] = False,
) -> None:
    """Write a grade file with the marks that are final."""
    from classroom.lms.sheets import read_sheet
    from classroom.reports import export as exporting
    from classroom.reports.course_export import export_course

    if bool(assignment or whole_term) == course_grade:
        raise CourseError(
            "Name an assignment, or give --all for the term, or else --course for the course grade."
        )
    course = this_course()
    download = read_sheet(sheet, encoding) if sheet else None
    options = exporting.Options(to.value, download, output, partial, column or (), not no_scale)
    if course_grade:
        done = export_course(course, options)
    else:
        done = exporting.export(course, None if whole_term else assignment, options)
    for path, count in done.files.items():
        say(f"Wrote {counted(count, 'grade')} to {path}.", style="bold")
    if not done.files:
        say("There is no grade to export, so nothing was written.", style="bold")
    for note in done.notes:
        say(f"  {note}")
