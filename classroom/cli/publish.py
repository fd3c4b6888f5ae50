"""The commands that hand the course out."""

from typing import TYPE_CHECKING, Annotated

import typer

from classroom.cli.arguments import AssignmentName, this_course
from classroom.cli.console import progress, say

if TYPE_CHECKING:
    from classroom.course.folder import Course

Assignments = Annotated[list[str] | None, typer.Argument(help="All, if none is named.")]
LecturesOnly = Annotated[bool, typer.Option("--lectures-only", help="Leave every assignment out.")]
SoFar = Annotated[
    bool, typer.Option("--so-far", help="Only the lectures and assignments whose day has come.")
]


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


def handout(
    assignments: Assignments = None, lectures_only: LecturesOnly = False, so_far: SoFar = False
) -> None:
    """Write a zip for students to handouts/: lectures, these assignments and helpers."""
    from classroom.publish.handout import write_handout

    course = this_course()
    versions = _students_versions(course, assignments, lectures_only, so_far)
    path = write_handout(course, versions, so_far)
    say(f"Wrote {path}, with {', '.join(['the lectures' + ' so far' * so_far, *versions])}.")
    say("Students unpack it and run `python3 start.py`.")


def site(
    assignments: Assignments = None, lectures_only: LecturesOnly = False, so_far: SoFar = False
) -> None:
    """Build the lectures and these assignments as static pages in site/."""
    from classroom.publish.site.building import build_site

    course = this_course()
    versions = _students_versions(course, assignments, lectures_only, so_far)
    with progress("Running cells and recording demos") as on_progress:
        index = build_site(course, versions, on_progress, so_far)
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


def _students_versions(
    course: "Course", chosen: list[str] | None, lectures_only: bool, so_far: bool
) -> dict[str, dict[str, bytes]]:
    from classroom.course.term_reading import require_term
    from classroom.publish.release import released_names, students_version

    names = released_names(course)
    names = list(filter(require_term(course).is_out, names)) if so_far else names
    return {} if lectures_only else {n: students_version(course, n) for n in chosen or names}
