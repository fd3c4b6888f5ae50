"""The `mlcourse` command. Each command imports what it needs, so that `--help` is instant."""

import sys
from typing import Any

import typer

from classroom.cli import (
    deadlines,
    decisions,
    demo,
    export,
    grading,
    intake,
    learning,
    marking,
    publish,
    quiz,
    reports,
    setup,
    solutions,
    term,
    upgrade,
)
from classroom.cli.console import err, printable
from classroom.course.errors import CourseError

app = typer.Typer(
    help="Run the course in this folder: release, collect, grade and give back.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

app.callback()(setup.options)

_PANELS: dict[str, list[Any]] = {
    "Start": [setup.init, term.term, reports.status, demo.demo, setup.data, upgrade.upgrade],
    "Learn alone": [learning.learn, learning.try_, learning.progress],
    "Hand out": [publish.release, publish.handout, publish.site, publish.gradescope, quiz.quiz],
    "Take in": [
        intake.roster,
        intake.groups,
        term.sections,
        intake.collect,
        deadlines.due,
        deadlines.extend,
        deadlines.accommodate,
        deadlines.received,
    ],
    "Grade": [grading.grade, marking.mark, term.scores, reports.marks, grading.waive],
    "Decide": [decisions.withdraw, decisions.excuse, decisions.choose, decisions.drop],
    "Give back": [export.export, reports.feedback, reports.report, solutions.solutions],
}
for panel, functions in _PANELS.items():
    for function in functions:
        app.command(function.__name__.rstrip("_"), rich_help_panel=panel)(function)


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
