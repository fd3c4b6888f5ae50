"""The commands that set a course up."""

from pathlib import Path
from typing import Annotated

import typer

from classroom.cli.console import say


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Write a ready course folder."""
    from classroom.publish.new_course import init_course

    init_course(folder)
    say(f"The course is in {folder}. Keep it private: source/ holds the model answers.")
    say("Next, from that folder: `jupyter lab course`, or `mlcourse release`.")


def demo() -> None:
    """Play a term with a simulated class, in a new scratch folder."""
    from classroom.cli.demo import play_term

    play_term()


def data(
    force: Annotated[bool, typer.Option("--force", help="Replace files already there.")] = False,
) -> None:
    """Download the published data sets into data/."""
    from classroom.cli.download import download_all
    from classroom.course.folder import Course

    download_all(Course.here().root / "data", force)
