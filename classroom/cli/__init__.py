"""The `mlcourse` command. Each command imports what it needs, so that `--help` is instant."""

import sys
from typing import Any

import typer

from classroom.cli import grading, intake, publish, reports
from classroom.cli import setup as commands
from classroom.cli.console import err, printable
from classroom.cli.export import export
from classroom.course.errors import CourseError

app = typer.Typer(
    help="Run the course in this folder: release, collect, grade and give back.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

_PANELS: dict[str, list[Any]] = {
    "Start": [commands.init, commands.demo, commands.data],
    "Hand out": [publish.release, publish.handout, publish.site, publish.gradescope],
    "Take in": [intake.roster, intake.due, intake.extend, intake.collect, intake.received],
    "Grade": [grading.grade, grading.marks, grading.waive],
    "Give back": [export, reports.feedback, reports.report],
}
for panel, functions in _PANELS.items():
    for function in functions:
        app.command(rich_help_panel=panel)(function)


def main() -> None:
    try:
        app(prog_name="mlcourse")
    except CourseError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error}. What was saved before is untouched; mend the cause and run it again.")


def _fail(message: str) -> None:
    err.print(printable(f"Error: {message}"), style="red", soft_wrap=True)
    sys.exit(1)
