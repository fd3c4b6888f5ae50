"""The command that writes a grade file."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from classroom.cli.console import say
from classroom.course.errors import CourseError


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
        Path | None, typer.Option(metavar="FILE", help="The LMS's own download, to fill in.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A file in exports/ by default.")
    ] = None,
    whole_term: Annotated[bool, typer.Option("--all", help="Every assignment so far.")] = False,
    partial: Annotated[
        bool, typer.Option("--partial", help="Export although answers await marking.")
    ] = False,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="[A=]TITLE", help="The sheet's column to fill; repeatable."),
    ] = None,
    no_scale: Annotated[
        bool, typer.Option("--no-scale", help="Do not scale points to the sheet's maximum.")
    ] = False,
) -> None:
    """Write a grade file. Failed and missing work stays blank."""
    from classroom.course.folder import Course
    from classroom.reports import export as exporting

    if not assignment and not whole_term:
        raise CourseError("Name an assignment, or give --all for the term.")
    done = exporting.export(
        Course.here(),
        None if whole_term else assignment,
        to.value,
        sheet=sheet,
        output=output,
        partial=partial,
        columns=column or (),
        scale=not no_scale,
    )
    say(f"Wrote {done.written} grades to {done.path}.", style="bold")
    for note in done.notes:
        say(f"  {note}")
