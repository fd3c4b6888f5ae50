"""The command that makes and marks a supervised quiz."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from classroom.cli.arguments import AssignmentName, Encoding, Students, changing
from classroom.cli.console import say, say_names
from classroom.course.errors import CourseError
from classroom.course.wording import counted

if TYPE_CHECKING:
    from classroom.course.folder import Course
    from classroom.gradebook.database import Book
    from classroom.quizzes.versions import Quiz

_VERSIONS = 50


class _Target(StrEnum):
    paper = "paper"
    canvas = "canvas"
    moodle = "moodle"


def quiz(
    assignment: AssignmentName,
    to: Annotated[
        _Target | None,
        typer.Option(
            case_sensitive=False,
            help="Where it is sat; paper by default.",
        ),
    ] = None,
    student: Students = None,
    renew: Annotated[
        bool, typer.Option("--renew", help="Replace papers that were printed before an edit.")
    ] = False,
    versions: Annotated[
        int | None,
        typer.Option(min=1, max=300, help=f"Of each question, for an LMS; {_VERSIONS} by default."),
    ] = None,
    mark: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Mark the answers typed into this sheet.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Make a ten-minute quiz with a version for each student, or mark it."""
    from classroom.quizzes.versions import quiz_of

    if mark and (to or student or renew or versions):
        raise CourseError("--mark reads a sheet and makes no quiz. Leave out the other options.")
    for_lms = to not in (None, _Target.paper)
    if for_lms and (student or renew):
        raise CourseError(f"--student and --renew are for paper. {to} picks the versions itself.")
    if versions and not for_lms:
        raise CourseError("--versions is for an LMS. On paper, each student has their own.")
    with changing() as (course, book):
        course.require_assignment(assignment)
        if mark:
            _mark(book, assignment, mark, encoding)
            return
        made = quiz_of(course, assignment)
        say(f"The quiz has {counted(len(made.pools), 'question')}: {', '.join(made.pools)}.")
        for warning in made.giveaways():
            say(f"  {warning}", style="yellow")
        if for_lms:
            _for_lms(course, book, made, to == _Target.canvas, versions or _VERSIONS)
        else:
            _on_paper(course, book, made, student or [], renew)


def _on_paper(course: "Course", book: "Book", made: "Quiz", typed: list[str], renew: bool) -> None:
    from classroom.lms.people import Directory
    from classroom.quizzes.printing import assign_papers, paper_files

    directory = Directory(book)
    chosen = {directory.require(text) for text in typed}
    students = [
        student
        for student in directory.roster.values()
        if (student.id in chosen if chosen else not student.is_dropped)
    ]
    if not students:
        raise CourseError("There is nobody to print for. Load a class with `mlcourse roster FILE`.")
    printing = assign_papers(book, made, students, renew)
    files = paper_files(made.assignment, printing.pages)
    files = {"chosen-" * bool(chosen) + name: content for name, content in files.items()}
    papers, key, sheet = _write(course, book, made.assignment, files)
    say(f"Wrote {counted(len(students), 'paper')} to {papers}. Print it from a browser.", "bold")
    say(f"The key is {key}.")
    kept = "Printed as before, though the questions have changed (--renew replaces unmarked ones)"
    say_names(kept, printing.kept, "yellow")
    renewed = "New papers (if one sat the old paper, type its version into the sheet)"
    say_names(renewed, printing.renewed, "yellow")
    say(f"Type the answers into {sheet}, then run `mlcourse quiz {made.assignment} --mark FILE`.")


def _for_lms(course: "Course", book: "Book", made: "Quiz", is_canvas: bool, versions: int) -> None:
    from classroom.quizzes.lms_files import canvas_package, moodle_xml

    bank = made.bank(versions)
    name, write = ("canvas.zip", canvas_package) if is_canvas else ("moodle.xml", moodle_xml)
    (path,) = _write(course, book, made.assignment, {name: write(made.assignment, bank)})
    say(f"Wrote {counted(sum(map(len, bank)), 'version')} of them to {path}.", style="bold")
    say(
        'In Canvas, import it as a "QTI .zip file". Each student gets one version of each.'
        if is_canvas
        else 'Import it into the question bank as "Moodle XML format". Then make a quiz with one '
        "random question from each of its categories."
    )


def _mark(book: "Book", assignment: str, path: Path, encoding: str | None) -> None:
    from classroom.gradebook.quizzes import latest_versions, quiz_marks
    from classroom.gradebook.students import dropped_students
    from classroom.lms.sheets import read_sheet
    from classroom.quizzes.answer_sheet import mark_sheet

    marked = mark_sheet(book, assignment, read_sheet(path, encoding))
    book.commit()
    points = sum(mark.points for mark in marked.marks.values())
    asked = sum(mark.max_points for mark in marked.marks.values())
    say(f"Marked {counted(len(marked.marks), 'paper')}: {points} of {asked} right.", style="bold")
    for what, students in marked.notes.items():
        say_names(what, students, "yellow")
    expected = latest_versions(book, assignment).keys() - dropped_students(book)
    say_names("No quiz mark", sorted(expected - quiz_marks(book, assignment).keys()))
    say(f"Next: `mlcourse report {assignment}` shows each mark, and what to teach again.")


def _write(course: "Course", book: "Book", assignment: str, files: dict[str, bytes]) -> list[Path]:
    """A file that somebody has typed into stays, and ours takes the next free name."""
    from classroom.course.files import write_whole
    from classroom.gradebook.sent import is_our_file, note_our_file

    for content in files.values():
        note_our_file(book, content)
    book.commit()  # No paper may exist that the gradebook does not know.
    paths = []
    for name, content in files.items():
        path = first = course.root / "quizzes" / assignment / name
        number = 1
        while path.exists() and not is_our_file(book, path.read_bytes()):
            number += 1
            path = first.with_stem(f"{first.stem}-{number}")
        write_whole(path, content)
        paths.append(path)
    return paths
