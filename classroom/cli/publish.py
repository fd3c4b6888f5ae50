"""The commands that hand the course out."""

from typing import TYPE_CHECKING, Annotated

import typer

from classroom.cli.arguments import AssignmentName, this_course
from classroom.cli.console import progress, say

if TYPE_CHECKING:
    from classroom.course.folder import Course

Assignments = Annotated[list[str] | None, typer.Argument(help="All, if none is named.")]
LecturesOnly = Annotated[bool, typer.Option("--lectures-only", help="Leave every assignment out.")]


def release(assignments: Assignments = None) -> None:
    """Check that the model answers earn full marks, then write the students' version."""
    from classroom.publish.release import release as release_one

    course = this_course()
    names = assignments or course.assignments()
    for name in names:
        course.require_assignment(name)
    for name in names:
        released = release_one(course, name)
        say(f"{name}: the model answers earn full marks. Released to {course.release / name}.")
        for warning in released.warnings:
            say(f"  {warning}", style="yellow")
        for path in released.kept:
            say(f"  {path.name} had been changed there. That copy is now {path}.", style="yellow")


def handout(assignments: Assignments = None, lectures_only: LecturesOnly = False) -> None:
    """Write a zip for students to handouts/: lectures, these assignments and helpers."""
    from classroom.publish.handout import write_handout

    course = this_course()
    versions = {} if lectures_only else _students_versions(course, assignments)
    path = write_handout(course, versions)
    say(f"Wrote {path}, with {', '.join(['the lectures', *versions])}.")
    say("Students unpack it and run `python3 start.py`.")


def site(assignments: Assignments = None, lectures_only: LecturesOnly = False) -> None:
    """Build the lectures and these assignments as static pages in site/."""
    from classroom.publish.site.building import build_site

    course = this_course()
    versions = {} if lectures_only else _students_versions(course, assignments)
    with progress("Running cells and recording demos") as on_progress:
        index = build_site(course, versions, on_progress)
    say(f"Open {index}.")


def gradescope(
    assignment: AssignmentName,
    no_sandbox: Annotated[
        bool,
        typer.Option(
            "--no-sandbox", help="Grade unconfined if Gradescope's kernel cannot confine."
        ),
    ] = False,
) -> None:
    """Write an autograder bundle to gradescope/."""
    from classroom.publish.gradescope import write_bundle

    path = write_bundle(this_course(), assignment, needs_sandbox=not no_sandbox)
    say(f"Wrote {path}. It holds the hidden tests: upload it to Gradescope and nowhere else.")


def _students_versions(course: "Course", chosen: list[str] | None) -> dict[str, dict[str, bytes]]:
    from classroom.publish.release import released_names, students_version

    return {name: students_version(course, name) for name in chosen or released_names(course)}
