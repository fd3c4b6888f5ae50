"""The commands that grade and show marks."""

import json
from typing import Annotated

import typer

from classroom.cli.console import AssignmentName, progress, say

Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", min=1, help="Workers; one a core by default.")
]
NoSandbox = Annotated[
    bool,
    typer.Option(
        "--no-sandbox",
        help="Run submissions with your own rights. Separate processes and time limits stay.",
    ),
]


def grade(
    assignment: AssignmentName,
    jobs: Jobs = None,
    student: Annotated[
        list[str] | None, typer.Option(help="Only this student; repeatable.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Regrade unchanged work too.")] = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Grade new and changed work in submitted/."""
    from classroom.cli.mark_tables import show_summary
    from classroom.course.folder import Course
    from classroom.gradebook.marks import read_marks
    from classroom.grading import run

    course = Course.here()
    with progress("Grading") as on_progress:
        done = run.grade(
            course,
            assignment,
            jobs=jobs,
            students=student or (),
            force=force,
            sandbox=not no_sandbox,
            on_progress=on_progress,
        )
    if done.released:
        say(f"Released {assignment} first, since the gradebook did not have it as it is now.")
    if not done.graded and not done.unchanged:
        say(f"There is no work in submitted/. Run `mlcourse collect {assignment}` first.")
    else:
        say(f"Ran {len(done.graded)} submissions and skipped {len(done.unchanged)} unchanged.")
    show_summary(read_marks(course, assignment))


def marks(
    assignment: AssignmentName,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead.")] = False,
) -> None:
    """Show each student's points and named mistakes."""
    from classroom.cli.mark_tables import show_marks
    from classroom.course.folder import Course
    from classroom.gradebook.marks import read_marks

    found = read_marks(Course.here(), assignment)
    if as_json:
        print(json.dumps([mark.to_json() for mark in found], indent=1))
    else:
        show_marks(assignment, found)


def waive(
    assignment: AssignmentName,
    exercise: Annotated[str, typer.Argument(help="A function's name, or a graded cell's id.")],
    undo: Annotated[bool, typer.Option("--undo", help="Grade it normally again.")] = False,
    jobs: Jobs = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Give everyone who handed in full points for a faulty exercise, and regrade."""
    from classroom.course.folder import Course
    from classroom.grading import run

    run.require_platform(sandbox=not no_sandbox)
    run.waive(Course.here(), assignment, exercise, undo)
    grade(assignment, jobs=jobs, no_sandbox=no_sandbox)
