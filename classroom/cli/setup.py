"""The commands that set a course up."""

from pathlib import Path
from typing import Annotated

import typer

from classroom import __version__
from classroom.cli.arguments import this_course
from classroom.cli.console import say
from classroom.cli.term import Start, read_day
from classroom.course.errors import CourseError


def _show_version(is_asked: bool) -> None:
    if is_asked:
        say(f"mlcourse {__version__}")
        raise typer.Exit


def options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, help="Show the installed version."),
    ] = False,
) -> None:
    pass


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    old: Annotated[
        Path | None,
        typer.Option("--from", metavar="OLD", help="Keep that course's edits, and no student."),
    ] = None,
    start: Start = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Take it though it seems to name a student; repeatable."),
    ] = None,
) -> None:
    """Write a ready course folder."""
    from classroom.publish.new_course import init_course

    if old:
        from classroom.course.folder import Course
        from classroom.publish.next_year import init_from

        if not old.is_dir():
            raise CourseError(f"There is no folder {old}.")
        for note in init_from(folder, Course.at(old), read_day(start), allow or ()):
            say(note)
    elif start or allow:
        raise CourseError("--start and --allow go with --from. `mlcourse term` starts a new term.")
    else:
        init_course(folder)
    say(f"The course is in {folder}. Keep it private: source/ holds the model answers.")
    say("Next, from that folder: `mlcourse status` to teach, or `mlcourse learn` to learn.")


def data(
    force: Annotated[bool, typer.Option("--force", help="Replace files already there.")] = False,
) -> None:
    """Download the published data sets into data/."""
    from classroom.cli.download import download_all

    download_all(this_course().root / "data", force)
