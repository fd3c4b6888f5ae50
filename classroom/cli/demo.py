"""`mlcourse demo`: the real commands, one after another, on a simulated class."""

import contextlib
import shlex
import tempfile
from pathlib import Path

import typer

from classroom.cli.console import say

_SHEET = "--to canvas --sheet downloads/gradebook.csv"


def demo(context: typer.Context) -> None:
    """Play a term with a simulated class, in a new scratch folder."""
    from classroom.publish.new_course import init_course
    from classroom.simulation.term import CLASS_SIZE, SimulatedTerm

    def run(command: str) -> None:
        say(f"$ mlcourse {command}", style="bold cyan")
        context.find_root().command.main(shlex.split(command), "mlcourse", standalone_mode=False)

    def step(remark: str, *commands: str) -> None:
        say(f"\n# {remark}", style="dim")
        for command in (*commands, "status"):
            run(command)

    folder = Path(tempfile.mkdtemp(prefix="mlcourse-demo-"))
    init_course(folder)
    term = SimulatedTerm(folder)
    say(f"A new course in {folder}, with {CLASS_SIZE} simulated students.")
    with contextlib.chdir(folder):
        step(
            "Start the term, which is cut down to one problem set, two quizzes and an exam. "
            "Load the class from Canvas's gradebook.",
            f"term --start {term.start} --timezone Europe/Paris",
            "roster downloads/gradebook.csv",
            f"accommodate {term.accommodated} '+48 hours'",
        )
        step(
            "Check the model answers, and pack the students' version.", "release ps1", "handout ps1"
        )
        step(
            "A week later, take in Canvas's download. It has two late uploads, with no time.",
            "collect ps1 downloads/submissions.zip",
            *(f"received ps1 {student} '{when}'" for student, when in term.late.items()),
        )
        step("One student's endless loop will use up its 5 seconds.", "grade ps1")
        step(
            "Markers work through a link, or offline in a packet such as this.",
            "mark ps1 --packets --marker Ann",
        )
        term.mark_written_answers()
        step("A simulated marker has marked the written answers.", "marks ps1")
        step(
            f"{term.resubmitter} hands in again, with a new written answer.",
            "collect ps1 downloads/resubmission.zip",
        )
        step("The mark for the earlier answer will no longer count.", "grade ps1")
        term.mark_written_answers()
        term.mend_a_hidden_test()
        step("The marker has read it. Meanwhile the instructor has mended a hidden test.")
        step(f"The mended test catches {term.caught}'s rmse.", "grade ps1")
        step("Everyone gets the points of an exercise that was unfair.", "waive ps1 r2")
        step(f"{term.withdrawn} takes their work back.", f"withdraw ps1 {term.withdrawn}")
        step(
            f"{term.unreadable}'s file was cut off by no fault of theirs.",
            f"excuse ps1 {term.unreadable}",
        )
        step(
            "Write the feedback, as one zip for Canvas, and the page on the class. "
            f"It lists the work of {term.copier}, who copied from {term.copied}.",
            "feedback ps1 --to canvas",
            "report ps1",
        )
        step("Write the file that Canvas imports.", f"export ps1 {_SHEET}")
        say("\n# Take in the quizzes that were sat in Canvas, and the exam's sheet.", style="dim")
        run("scores ps1-quiz downloads/quizzes.csv --rest absent")
        run("scores ps2-quiz downloads/quizzes.csv --rest absent")
        run("scores exam downloads/exam.csv --out-of 60")
        say(f"\n# The course grades. {term.resitter} has yet to sit the exam.", style="dim")
        run("feedback --all")
        run(f"export --course {_SHEET}")
        run("marks --all")

    page = folder / "feedback" / term.caught / "ps1" / "ps1.html"
    course_page = folder / "feedback" / term.slipper / "course-grade.html"
    say("\nWhere to look", style="bold")
    say(f"  the class report   {(folder / 'reports' / 'ps1.html').as_uri()}")
    say(f"  a feedback page    {page.as_uri()}")
    say(f"  a course grade     {course_page.as_uri()}")
    say(f"  graded notebooks   {folder / 'autograded'}")
    say(f"  a marker's packet  {(folder / 'packets' / 'ps1' / '1' / 'ps1-Ann.html').as_uri()}")
    say(f"  the Canvas uploads {folder / 'exports'}")
    say(f"  the marking page   run `mlcourse mark ps1` in {folder}")
    say(f"  formgrader         run `jupyter lab` in {folder}, then Nbgrader > Formgrader")
