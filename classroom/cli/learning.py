"""The commands for somebody who learns alone."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from classroom.cli.console import err, say
from classroom.course.wording import counted

if TYPE_CHECKING:
    from classroom.learning.progress import Progress

Open = Annotated[
    bool | None,
    typer.Option(
        "--open/--no-open",
        help="Serve the page to your browser until Ctrl-C. That is the default in a terminal.",
    ),
]


def learn(
    options: Annotated[
        list[str] | None, typer.Argument(metavar="[-- OPTIONS]", help="JupyterLab's own options.")
    ] = None,
    lab: Annotated[bool, typer.Option(help="With --no-lab, only make the copies.")] = True,
) -> None:
    """Copy the lectures and assignments that you lack to my-work/, and open them in JupyterLab."""
    from classroom.learning.copies import make_copies
    from classroom.learning.home import Home

    home = Home.here()
    with err.status("Copying"):
        made = [path for path in make_copies(home) if not path.is_relative_to(home.records)]
    say(f"Your copies are in {home.folder}. Added {counted(len(made), 'file')}, and changed none.")
    if lab:
        from jupyterlab.labapp import LabApp

        first = min(home.lectures.glob("*.ipynb"), default=home.folder)
        root = f"--ServerApp.root_dir={home.course.root}"
        LabApp.launch_instance([root, *(options or ()), str(first)])


def try_(
    file: Annotated[Path, typer.Argument(help="A saved notebook, under any name.")],
    assignment: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which it answers, if its cells do not say.")
    ] = None,
    opens: Open = None,
) -> None:
    """Judge your own notebook with the hidden cases, and show its feedback."""
    from classroom.learning.home import Home
    from classroom.learning.progress import Progress, feedback_page
    from classroom.learning.trying import try_notebook
    from classroom.sandbox.proof import why_unavailable

    home = Home.for_notebook(file)
    if reason := why_unavailable():
        say(f"The notebook runs with your own rights, because {reason}.", style="yellow")
    with err.status("Judging"):
        name = try_notebook(home, file.resolve(), assignment)
    review = (standing := Progress(home)).reviews[name]
    for row in review.rows:
        points = f"{row.points:g} of {row.question.max_points:g}"
        state = "to mark" if row.awaits_mark else points
        say(f"{state if row.judged.is_attempted else 'not done':>9}  {row.question.title}")
        if row.is_wrong and row.verdict:
            say(f"{'':11}{row.verdict.message}", style="yellow")
    checked, own = (f"{p:g} of {most:g}" for p, most in map(review.share, (True, False)))
    say(f"{name}: {checked} points from the checks, and {own} from your own marks.", style="bold")
    say(f"Next: {standing.step_in(review) or standing.next_step()}")
    _show(standing, feedback_page(name), opens)


def progress(opens: Open = None) -> None:
    """Show how far you are, which lecture sections your mistakes point to, and what to do next."""
    from classroom.learning.home import Home
    from classroom.learning.pages import PROGRESS_PAGE
    from classroom.learning.progress import Progress

    standing = Progress(Home.here())
    for name, review in standing.reviews.items():
        say(f"{name}: {review.points:g} of {review.max_points:g} points.")
    say(f"Next: {standing.next_step()}")
    _show(standing, PROGRESS_PAGE, opens)


def _show(standing: "Progress", page: str, opens: bool | None) -> None:
    import asyncio
    import threading
    import webbrowser

    from classroom.learning.pages import write_pages
    from classroom.learning.server import serve

    async def serve_until_stopped() -> None:
        address = serve(standing.home)[1] + page
        say(f"Open {address}\nPress Ctrl-C here when you have finished with it.")
        # A browser that runs in the terminal would not return.
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        await asyncio.Event().wait()

    write_pages(standing)
    say(f"Wrote {standing.home.pages / page}.")
    if opens or (opens is None and sys.stdin.isatty() and sys.stdout.isatty()):
        with suppress(KeyboardInterrupt):
            asyncio.run(serve_until_stopped())
