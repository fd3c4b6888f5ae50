"""`mlcourse demo`: the real commands, one after another, on a simulated class."""

import contextlib
import shlex
import tempfile
from pathlib import Path

from classroom.cli import app
from classroom.cli.console import say
from classroom.publish.new_course import init_course
from classroom.simulation.downloads import write_canvas_sheet, write_canvas_zip
from classroom.simulation.students import simulated_class

CLASS_SIZE = 16
PS1_POINTS = 24

_TERM = (
    ("Load the class from Canvas's gradebook.", "roster downloads/gradebook.csv"),
    ("Check the model answers, and write the students' version.", "release ps1"),
    ("Pack it with the lectures.", "handout ps1"),
    ("A week later, take in Canvas's download.", "collect ps1 downloads/submissions.zip"),
    ("One student's endless loop will use up its 5 seconds.", "grade ps1"),
    ("", "marks ps1"),
    ("", "feedback ps1"),
    ("", "report ps1"),
    (
        "Nobody has marked the written answers, so this needs --partial.",
        "export ps1 --to canvas --sheet downloads/gradebook.csv --partial",
    ),
)


def play_term() -> None:
    folder = Path(tempfile.mkdtemp(prefix="mlcourse-demo-"))
    init_course(folder)
    students = simulated_class(folder, "ps1", CLASS_SIZE, troubles=True)
    write_canvas_sheet(folder / "downloads" / "gradebook.csv", students, {"ps1": PS1_POINTS})
    write_canvas_zip(folder / "downloads" / "submissions.zip", students, "ps1")
    say(f"A new course in {folder}, with {CLASS_SIZE} simulated students.")

    with contextlib.chdir(folder):
        for remark, command in _TERM:
            say()
            if remark:
                say(f"# {remark}", style="dim")
            say(f"$ mlcourse {command}", style="bold cyan")
            app(shlex.split(command), standalone_mode=False)

    student = students[2].id
    say("\nWhere to look", style="bold")
    say(f"  the class report   {(folder / 'reports' / 'ps1.html').as_uri()}")
    say(f"  a feedback page    {(folder / 'feedback' / student / 'ps1' / 'ps1.html').as_uri()}")
    say(f"  graded notebooks   {folder / 'autograded'}")
    say(f"  the Canvas upload  {folder / 'exports'}")
    say(f"  formgrader         run `jupyter lab` in {folder}, then Nbgrader > Formgrader")
