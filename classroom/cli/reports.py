"""The commands that show the term and its marks, and write feedback and the class report."""

import json
from collections import deque
from pathlib import Path
from typing import Annotated

import typer

from classroom.cli.arguments import AssignmentName, NoDeadline, Students, this_course
from classroom.cli.console import progress, say, say_names
from classroom.course.errors import CourseError
from classroom.course.wording import counted
from classroom.lms import Lms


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


def feedback(
    assignment: AssignmentName,
    student: Students = None,
    to: Annotated[
        Lms | None, typer.Option(case_sensitive=False, help="Also write one zip for this LMS.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="That zip; a file in exports/ by default.")
    ] = None,
    model_answers: Annotated[
        bool,
        typer.Option(
            "--model-answers", help="Show one beside each written answer that lost points."
        ),
    ] = False,
    no_deadline: NoDeadline = False,
) -> None:
    """Write each student's page to feedback/<student>/<assignment>/."""
    from classroom.cli.mark_tables import show_next
    from classroom.gradebook.opening import open_gradebook
    from classroom.gradebook.standing import Standing
    from classroom.reports.feedback_run import FeedbackRun
    from classroom.reports.returning import write_return_zip

    if output and not to:
        raise CourseError("--output names the zip for an LMS. Say which with --to.")
    course, returned = this_course(), None
    course.require_assignment(assignment)
    path = output or course.root / "exports" / f"{assignment}-feedback-{to}.zip"
    with course.locked(), progress("Writing") as on_progress, open_gradebook(course) as book:
        run = FeedbackRun(course, book, assignment, student or ())
        if model_answers:
            run.show_model_answers(no_deadline=no_deadline)
        pages = run.write(on_progress)
        if to:
            returned = write_return_zip(course, book, run.assignment, pages, to, path)
        else:
            deque(pages, maxlen=0)
        book.commit()
    written = run.written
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
    show_next(assignment, written)


def report(assignment: AssignmentName) -> None:
    """Write one page on the whole class to reports/."""
    from classroom.course.files import write_whole
    from classroom.gradebook.reading import read_marks
    from classroom.reports.class_report import class_report

    course = this_course()
    path = course.root / "reports" / f"{assignment}.html"
    write_whole(path, class_report(course, assignment, read_marks(course, assignment)))
    say(f"Wrote {path}.")
