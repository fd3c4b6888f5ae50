"""The commands that show the term and its marks, and write feedback and the class report."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from classroom.cli.arguments import AssignmentName, Students, this_course
from classroom.cli.console import progress, say, say_names
from classroom.course.errors import CourseError
from classroom.course.wording import counted


def status() -> None:
    """Show the term on one screen, and the next command to run."""
    from classroom.cli.mark_tables import show_term
    from classroom.course.zones import course_zone
    from classroom.gradebook.opening import open_gradebook
    from classroom.reports.progress import first_step, term_progress

    course = this_course()
    with open_gradebook(course) as book:
        term = term_progress(course, book)
        show_term(term, first_step(book, term), course_zone(course))


def marks(
    assignment: AssignmentName,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead.")] = False,
) -> None:
    """Show each student's standing, points and named mistakes."""
    from classroom.cli.mark_tables import show_marks
    from classroom.gradebook.reading import read_marks

    found = read_marks(this_course(), assignment)
    if as_json:
        print(json.dumps([mark.to_json() for mark in found], indent=1))
    else:
        show_marks(assignment, found)


class _Lms(StrEnum):
    canvas = "canvas"
    moodle = "moodle"


def feedback(
    assignment: AssignmentName,
    student: Students = None,
    to: Annotated[
        _Lms | None, typer.Option(case_sensitive=False, help="Also write one zip for this LMS.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="That zip; a file in exports/ by default.")
    ] = None,
) -> None:
    """Write each student's page to feedback/<student>/<assignment>/."""
    from classroom.cli.mark_tables import show_next
    from classroom.course.assignment import assignment_of
    from classroom.gradebook import sent
    from classroom.gradebook.opening import open_gradebook
    from classroom.gradebook.reading import read_marks
    from classroom.gradebook.standing import Standing
    from classroom.reports.feedback import write_feedback
    from classroom.reports.returning import write_return_zip

    if output and not to:
        raise CourseError("--output names the zip for an LMS. Say which with --to.")
    course, written, returned = this_course(), [], None
    path = output or course.root / "exports" / f"{assignment}-feedback-{to}.zip"
    with course.locked(), progress("Writing") as on_progress:
        marks = [m for m in read_marks(course, assignment) if not student or m.student in student]
        for unknown in sorted(set(student or ()) - {mark.student for mark in marks}):
            raise CourseError(f"{unknown!r} is no student's id. `mlcourse roster` lists them.")
        loaded = assignment_of(course, assignment)
        for done, mark in enumerate(marks, start=1):
            written += [mark] if write_feedback(course, loaded, mark) else []
            on_progress(done, len(marks))
        with open_gradebook(course) as book:
            if to:
                returned = write_return_zip(course, book, loaded, marks, to.value, path)
            pages = {mark.student: sent.contents("feedback", mark) for mark in marks}
            sent.note_sent(book, "feedback", assignment, pages)
            book.commit()
    say(f"Wrote {counted(len(written), 'page')} to {course.feedback}.")
    for standing in Standing:
        what = "Not final" if standing == Standing.UNMARKED else "With no points"
        if standing != Standing.FINAL:
            say_names(
                f"{what} ({standing})", [m.student for m in written if m.standing == standing]
            )
    if returned:
        say(f"Wrote {counted(returned.files, 'file')} to {path}.", style="bold")
        for reason, students in returned.held_back.items():
            say_names(f"Held back ({reason})", students, "yellow")
        for kept in returned.kept:
            say(f"  What {path.name} held before is now in {kept}.")
    show_next(assignment, marks)


def report(assignment: AssignmentName) -> None:
    """Write one page on the whole class to reports/."""
    from classroom.course.files import write_whole
    from classroom.gradebook.reading import read_marks
    from classroom.reports.class_report import class_report

    course = this_course()
    path = course.root / "reports" / f"{assignment}.html"
    write_whole(path, class_report(course, assignment, read_marks(course, assignment)))
    say(f"Wrote {path}.")
