"""The commands that set a course up."""

from pathlib import Path
from typing import Annotated

import typer

from classroom import __version__
from classroom.cli.arguments import this_course
from classroom.cli.console import say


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
) -> None:
    """Write a ready course folder."""
    from classroom.publish.new_course import init_course

    init_course(folder)
    say(f"The course is in {folder}. Keep it private: source/ holds the model answers.")
    say("Next, from that folder: `mlcourse status` to teach, or `mlcourse learn` to learn.")


def data(
    force: Annotated[bool, typer.Option("--force", help="Replace files already there.")] = False,
) -> None:
    """Download the published data sets into data/."""
    from classroom.cli.download import download_all

    download_all(this_course().root / "data", force)
