"""The commands that hand the course out."""

from typing import Annotated

import typer

from classroom.cli.console import AssignmentName, progress, say

Assignments = Annotated[list[str] | None, typer.Argument(help="All, if none is named.")]
LecturesOnly = Annotated[bool, typer.Option("--lectures-only", help="Leave every assignment out.")]


def release(assignments: Assignments = None) -> None:
    """Check that the model answers earn full marks, then write the students' version."""
    from classroom.course.folder import Course
    from classroom.publish.release import release as release_one

    course = Course.here()
    names = assignments or course.assignments()
    for name in names:
        course.require_assignment(name)
    for name in names:
        release_one(course, name)
        say(f"{name}: the model answers earn full marks. Released to {course.release / name}.")


def handout(assignments: Assignments = None, lectures_only: LecturesOnly = False) -> None:
    """Write a zip for students to handouts/: lectures, these assignments and helpers."""
    from classroom.course.folder import Course
    from classroom.publish.handout import released, write_handout

    course = Course.here()
    names = released(course, [] if lectures_only else assignments or None)
    path = write_handout(course, names)
    say(f"Wrote {path}, with {', '.join(['the lectures', *names])}.")
    say("Students unpack it and run `python3 start.py`.")


def site(assignments: Assignments = None, lectures_only: LecturesOnly = False) -> None:
    """Build the lectures and these assignments as static pages in site/."""
    from classroom.course.folder import Course
    from classroom.publish.handout import released
    from classroom.publish.site import build_site

    course = Course.here()
    names = released(course, [] if lectures_only else assignments or None)
    with progress("Running notebooks") as on_progress:
        index = build_site(course, names, on_progress)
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
    from classroom.course.folder import Course
    from classroom.publish.gradescope import write_bundle

    path = write_bundle(Course.here(), assignment, needs_sandbox=not no_sandbox)
    say(f"Wrote {path}. It holds the hidden tests: upload it to Gradescope and nowhere else.")
