"""Marks in the terminal."""

from collections.abc import Sequence
from datetime import tzinfo

from rich import box
from rich.table import Table

from classroom.cli.console import NAMES_LISTED, out, printable, say, say_names
from classroom.course.term_dates import utc_now
from classroom.course.times import show_time
from classroom.gradebook.marks import Mark
from classroom.gradebook.standing import Awaits, Standing
from classroom.reports.progress import Progress, Step, step_for

_STYLES = {Standing.FAILED: "red", Standing.OUTDATED: "yellow"}


def show_term(term: Sequence[Progress], step: Step | None, zone: tzinfo | None) -> None:
    table = Table(
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        show_edge=False,
        collapse_padding=True,
        padding=(0, 1, 0, 0),
    )
    table.add_column("", overflow="fold")
    for standing in Standing:
        table.add_column(standing, justify="right", no_wrap=True)
    table.add_column("next", overflow="fold")
    for row in term:
        counts = [str(row.counts[standing] or "·") if row.is_begun else "" for standing in Standing]
        command = row.next.command.removeprefix("mlcourse ") if row.next else "done"
        table.add_row(printable(row.assignment), *counts, printable(command))
    out.print(table)
    say()
    for row in term:
        if row.due and row.due > utc_now():
            say(f"{row.assignment} is due on {show_time(row.due, zone)}.")
    _show_step(step)
    if step is None:
        say("Every mark is final, and has been returned and exported.")


def show_next(assignment: str, marks: Sequence[Mark]) -> None:
    _show_step(step_for(assignment, marks))


def _show_step(step: Step | None) -> None:
    if step:
        say(f"Next: `{step.command}`", style="bold")
        say(f"  {step.why[0].upper()}{step.why[1:]}.")


def show_marks(assignment: str, marks: Sequence[Mark]) -> None:
    table = Table(title=assignment, box=box.SIMPLE_HEAD, title_justify="left", pad_edge=False)
    table.add_column("student", overflow="fold")
    table.add_column("standing", no_wrap=True)
    table.add_column("points", justify="right", no_wrap=True)
    table.add_column("to mark", justify="right")
    table.add_column("lost on, and notes", overflow="fold")
    for mark in marks:
        points = "" if mark.points is None else f"{mark.points:g} / {mark.max_points:g}"
        points = points if mark.is_current or not points else f"was {mark.points:g}"
        lines = [*(_losses(mark) if mark.is_current else []), *mark.notes]
        if mark.awaits != Awaits.MARKING and mark.standing not in (Standing.FINAL, Standing.FAILED):
            lines.insert(0, mark.ruling.reason)
        to_mark = str(len(mark.unmarked) or "") if mark.is_current else ""
        row = printable(mark.student), mark.standing, points, to_mark, printable("\n".join(lines))
        table.add_row(*row, style=_STYLES.get(mark.standing))
    out.print(table)
    show_next(assignment, marks)


def _losses(mark: Mark) -> list[str]:
    lost = [cell for cell in mark.cells if cell.autograded and (cell.points or 0) < cell.max_points]
    blank = [cell.name for cell in lost if cell.mistake == "not-implemented"]
    lines = [f"{cell.name}: {cell.mistake or 'wrong'}" for cell in lost if cell.name not in blank]
    if blank:
        everything = len(blank) == sum(cell.autograded for cell in mark.cells)
        lines.append("not written: " + ("any function" if everything else ", ".join(blank)))
    if mark.seconds_late:
        cost = f"{mark.seconds_late / 3600:.1f} h late: -{mark.late_penalty:g}"
        lines.append(", ".join(filter(None, [cost, mark.late_note])))
    return lines


def show_summary(assignment: str, marks: Sequence[Mark]) -> None:
    graded = [mark for mark in marks if mark.is_current]
    repaired = [mark for mark in graded if mark.notes]
    failed = [mark for mark in marks if mark.standing == Standing.FAILED]
    missing = [mark.student for mark in marks if mark.standing == Standing.MISSING]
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
    for standing in (Standing.MISSING, Standing.OUTDATED, Standing.EXCUSED):
        say_names(standing, [mark.student for mark in marks if mark.standing == standing])
    show_next(assignment, marks)
