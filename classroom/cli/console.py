"""The terminal. Markup is off, so that a name such as "[bold]" is printed as it is."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console

out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)

NAMES_LISTED = 20


def printable(text: object) -> str:
    """Without control characters, which a student's file name could aim at the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "?", str(text))


def say(text: object = "", style: str | None = None) -> None:
    out.print(printable(text), style=style, soft_wrap=True)


def say_names(lead: str, students: Sequence[str], style: str | None = None) -> None:
    if students:
        more = len(students) - NAMES_LISTED
        names = ", ".join(students[:NAMES_LISTED]) + (f" and {more} more" if more > 0 else "")
        say(f"  {lead}: {names}", style=style)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """A function of (done, total) that draws a bar with the time left."""
    from rich import progress as bars

    columns = (label, bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeRemainingColumn())
    with bars.Progress(*columns, console=err, refresh_per_second=4) as bar:
        task = bar.add_task("", visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)
