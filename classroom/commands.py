"""The commands that set a course up."""

from pathlib import Path
from typing import Annotated

import typer

from classroom.console import say


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Write a ready course folder."""
    from classroom.publish.starting import init_course

    init_course(folder)
    say(f"The course is in {folder}. Keep it private: source/ holds the model answers.")
    say("Next, from that folder: `jupyter lab course`, or `mlcourse release`.")


def demo() -> None:
    """Play a term with a simulated class, in a new scratch folder."""


def data(
    force: Annotated[bool, typer.Option("--force", help="Replace files already there.")] = False,
) -> None:
    """Download the published data sets into data/."""
    from classroom.course import Course
    from classroom.downloading import download_all

    download_all(Course.here().root / "data", force)


def release(
    assignments: Annotated[list[str] | None, typer.Argument(help="All, if none is named.")] = None,
) -> None:
    """Check that the model answers earn full marks, then write the students' version."""
    from classroom.course import Course
    from classroom.publish.release import release as release_one

    course = Course.here()
    names = assignments or course.assignments()
    for name in names:
        course.require_assignment(name)
    for name in names:
        release_one(course, name)
        say(f"{name}: the model answers earn full marks. Released to {course.release / name}.")
