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

OneOrAll = Annotated[
    str | None, typer.Argument(help="A folder of source/, such as ps1. Not needed with --all.")
]
WholeTerm = Annotated[bool, typer.Option("--all", help="The course grade, under term.toml.")]


def status() -> None:
    """Show the term on one screen, and the next command to run."""
    from classroom.cli.mark_tables import show_term
    from classroom.course.term_reading import read_term
    from classroom.course.zones import course_zone
    from classroom.gradebook.opening import open_gradebook
    from classroom.reports.progress import first_step, term_progress

    course = this_course()
    policy = read_term(course)
    with open_gradebook(course) as book:
        term = term_progress(course, book)
        show_term(term, first_step(book, term), policy.zone if policy else course_zone(course))
    if policy:
        say("`mlcourse marks --all` shows the course grades.")


def marks(
    assignment: OneOrAll = None,
    whole_term: WholeTerm = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead.")] = False,
) -> None:
    """Show each student's standing, points and named mistakes."""
    from classroom.cli.mark_tables import show_marks
    from classroom.gradebook.reading import read_marks

    _require_one(assignment, whole_term)
    if not assignment:
        _course_grades(as_json)
        return
    found = read_marks(this_course(), assignment)
    if as_json:
        print(json.dumps([mark.to_json() for mark in found], indent=1))
    else:
        show_marks(assignment, found)


def _require_one(assignment: str | None, whole_term: bool) -> None:
    if bool(assignment) == whole_term:
        raise CourseError("Either name an assignment, or give --all for the course grade.")


def _course_grades(as_json: bool) -> None:
    from classroom.cli.term_tables import show_course_grades
    from classroom.course.term_reading import require_term
    from classroom.gradebook.opening import open_gradebook
    from classroom.gradebook.term_marks import course_grades

    course = this_course()
    term = require_term(course)
    with open_gradebook(course) as book:
        grades = course_grades(course, book, term)
    if as_json:
        print(json.dumps([grade.to_json() for grade in grades], indent=1))
    else:
        show_course_grades(course, term, grades)


def _course_pages(students: list[str]) -> None:
    from classroom.course.term_reading import require_term
    from classroom.gradebook.opening import open_gradebook
    from classroom.gradebook.term_marks import course_grades
    from classroom.reports.course_page import course_page_path, mailing_list, write_course_pages
    from classroom.reports.export import write_grade_file

    course = this_course()
    term = require_term(course)
    with course.locked(), open_gradebook(course) as book:
        grades = course_grades(course, book, term, students)
        write_course_pages(course, term, grades)
        path = course.root / "exports" / "course-pages.csv"
        notes = [f"{path} lists them with their addresses, for a mail merge."]
        write_grade_file(course, book, path, mailing_list(course, grades), notes)
        book.commit()
    where = course_page_path(course, grades[0].student if len(grades) == 1 else "<student>")
    say(f"Wrote {counted(len(grades), 'page')} to {where}.")
    say(" ".join(notes))
    say_names("Not final", [grade.student for grade in grades if not grade.is_final])


def feedback(
    assignment: OneOrAll = None,
    whole_term: WholeTerm = False,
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
    from classroom.reports.course_page import renew_course_pages
    from classroom.reports.feedback_run import FeedbackRun
    from classroom.reports.returning import write_return_zip

    if output and not to:
        raise CourseError("--output names the zip for an LMS. Say which with --to.")
    _require_one(assignment, whole_term)
    if not assignment:
        if to:
            raise CourseError("An LMS takes feedback only for an assignment. Leave --to out.")
        _course_pages(student or [])
        return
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
        renewed = renew_course_pages(course, book, run.students)
    written = run.written
    say(f"Wrote {counted(len(written), 'page')} to {course.feedback}.")
    if renewed:
        say(f"Renewed {counted(renewed, 'page')} on the course grade too.")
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
