"""Marks in the terminal."""

from collections.abc import Sequence

from rich import box
from rich.table import Table

from classroom.cli.console import out, printable, say
from classroom.gradebook.marks import Mark

NAMES_LISTED = 20


def show_marks(assignment: str, marks: Sequence[Mark]) -> None:
    table = Table(title=assignment, box=box.SIMPLE_HEAD, title_justify="left", pad_edge=False)
    table.add_column("student", overflow="fold")
    table.add_column("status", no_wrap=True)
    table.add_column("points", justify="right", no_wrap=True)
    table.add_column("to mark", justify="right")
    table.add_column("lost on, and notes", overflow="fold")
    for mark in marks:
        points = "" if mark.points is None else f"{mark.points:g} / {mark.max_points:g}"
        details = printable("\n".join([*_losses(mark), *mark.notes]))
        row = (printable(mark.student), mark.status, points, str(len(mark.unmarked) or ""), details)
        table.add_row(*row, style="red" if mark.status == "failed" else None)
    out.print(table)


def _losses(mark: Mark) -> list[str]:
    lost = [cell for cell in mark.cells if cell.autograded and (cell.points or 0) < cell.max_points]
    blank = [cell.name for cell in lost if cell.mistake == "not-implemented"]
    lines = [f"{cell.name}: {cell.mistake or 'wrong'}" for cell in lost if cell.name not in blank]
    if blank:
        everything = len(blank) == sum(cell.autograded for cell in mark.cells)
        lines.append("not written: " + ("any function" if everything else ", ".join(blank)))
    if mark.seconds_late:
        lines.append(f"{mark.seconds_late / 3600:.1f} h late: -{mark.late_penalty:g}")
    return lines


def show_summary(marks: Sequence[Mark]) -> None:
    graded = [mark for mark in marks if mark.status == "graded"]
    repaired = [mark for mark in graded if mark.notes]
    failed = [mark for mark in marks if mark.status == "failed"]
    missing = [mark.student for mark in marks if mark.status == "missing"]
    say(
        f"{len(graded)} graded ({len(repaired)} of them repaired or with notes), "
        f"{len(failed)} failed, {len(missing)} missing.",
        style="bold",
    )
    for mark in repaired[:NAMES_LISTED]:
        say(f"  repaired  {mark.student}: {' '.join(mark.notes)}")
    if len(repaired) > NAMES_LISTED:
        say(f"  repaired  {len(repaired) - NAMES_LISTED} more; `mlcourse marks` lists them all.")
    for mark in failed:
        say(f"  failed    {mark.student}: {' '.join(mark.notes)}", style="red")
    if missing:
        say(
            f"  missing   {', '.join(missing[:NAMES_LISTED])}"
            + ", ..." * (len(missing) > NAMES_LISTED)
        )
    if waiting := sum(len(mark.unmarked) for mark in graded):
        say(f"{waiting} answers await a person. In JupyterLab, open Nbgrader > Formgrader.")
