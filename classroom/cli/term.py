"""The commands for the term's policy, its sections, and marks that come from a sheet."""

from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from classroom.cli.arguments import Encoding, changing, this_course
from classroom.cli.console import say, say_names
from classroom.course.errors import CourseError
from classroom.course.wording import counted

if TYPE_CHECKING:
    from classroom.course.folder import Course

Start = Annotated[
    str | None, typer.Option(metavar="DATE", help="The first lecture's day, such as 2027-02-01.")
]
SheetFile = Annotated[
    Path | None, typer.Argument(metavar="[FILE]", help="CSV or Excel, or the LMS's own download.")
]
Column = Annotated[str | None, typer.Option(metavar="TITLE", help="The column to read.")]


class _Rest(StrEnum):
    absent = "absent"
    excused = "excused"


def term(
    start: Start = None,
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="The term's, such as Europe/Paris.")
    ] = None,
) -> None:
    """Check and show the calendar and the policy in term.toml. --start puts it in force."""
    from classroom.cli.term_tables import show_policy
    from classroom.course.term_reading import require_term
    from classroom.gradebook.deadlines import deadlines
    from classroom.gradebook.opening import open_gradebook

    course = _begin(read_day(start), timezone) if start or timezone else this_course()
    policy = require_term(course)
    with open_gradebook(course) as book:
        for name in course.assignments():
            deadlines(course, book, name)
    show_policy(course, policy)


def read_day(text: str | None) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise CourseError(f"{text!r} is no day. Write it as 2027-02-01.") from None


def _begin(start: date | None, timezone: str | None) -> "Course":
    """Due dates that the gradebook held until now move into the file."""
    from classroom.course.files import write_whole
    from classroom.course.term_file import TERM_FILE, Keys, term_text
    from classroom.course.term_reading import change_term, read_term
    from classroom.gradebook.deadlines import due_in_gradebook, set_due
    from classroom.gradebook.reading import copy_all_lateness, marks_in
    from classroom.publish.new_course import shipped_course

    def points() -> set[tuple[str, str, float | None]]:
        begun = filter(course.submitters, course.assignments())
        return {(n, mark.student, mark.points) for n in begun for mark in marks_in(course, book, n)}

    with changing() as (course, book):
        if not start and not read_term(course):
            raise CourseError("Give the day of the first lecture too, with --start.")
        if term_text(course) is None:
            write_whole(course.root / TERM_FILE, (shipped_course() / TERM_FILE).read_bytes())
        changes: dict[Keys, object] = {("timezone",): timezone} if timezone else {}
        changes |= {("start",): start.isoformat()} if start else {}
        names = [] if read_term(course) else course.assignments()
        earlier = {name: due for name in names if (due := due_in_gradebook(book, name))}
        before = points()
        change_term(course, changes)
        for name, due in earlier.items():
            set_due(course, book, name, due)
        say_names(f"These keep their due dates, which are now in {TERM_FILE}", list(earlier))
        book.commit()
        copy_all_lateness(course, book)
        changed = sorted(f"{name} of {student}" for name, student, _ in points() - before)
        say_names("The policy changes what lateness costs in", changed, "yellow")
    return course


def sections(
    file: SheetFile = None,
    column: Column = None,
    encoding: Encoding = None,
    clear: Annotated[bool, typer.Option("--clear", help="Remove all sections.")] = False,
) -> None:
    """Say who is in which section, for the dates in term.toml. With no file, list them."""
    from classroom.gradebook import arrangements
    from classroom.gradebook.reading import copy_all_lateness
    from classroom.intake.sections import read_sections
    from classroom.lms.people import Directory
    from classroom.lms.sheets import read_sheet

    if file and clear:
        raise CourseError("Give a file or --clear, not both.")
    with changing() as (course, book):
        if file or clear:
            directory = Directory(book)
            found = read_sections(read_sheet(file, encoding), directory, column) if file else {}
            arrangements.save_sections(book, found)
            arrangements.require_members(course, book)
            copy_all_lateness(course, book)
        by_student = arrangements.sections(book)
    say(f"There is a section for {counted(len(by_student), 'student')}.")
    for name in sorted(set(by_student.values())):
        say_names(name, [student for student, own in by_student.items() if own == name])


def scores(
    part: Annotated[str, typer.Argument(help="An exam or a quiz of term.toml, such as ps1-quiz.")],
    file: SheetFile = None,
    out_of: Annotated[
        str | None, typer.Option(metavar="POINTS", help="The maximum, unless the sheet has it.")
    ] = None,
    column: Column = None,
    id_column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The column of students' ids.")
    ] = None,
    rest: Annotated[
        _Rest | None, typer.Option(help="For all who then have no mark. Absent counts as 0.")
    ] = None,
    bonus: Annotated[bool, typer.Option("--bonus", help="Allow more than the maximum.")] = False,
    encoding: Encoding = None,
) -> None:
    """Take an exam's or a quiz's marks from a sheet. With no file, say who has none."""
    from classroom.course.term import Kind
    from classroom.course.term_reading import require_term
    from classroom.gradebook.scores import Score
    from classroom.gradebook.term_marks import term_students
    from classroom.intake.scores import WORDS, read_scores, save_scores, without_mark
    from classroom.lms.sheets import read_sheet

    with changing() as (course, book):
        policy = require_term(course)
        sittings = {name: p for name, p in policy.parts.items() if p.kind != Kind.ASSIGNMENT}
        if part not in sittings:
            known = ", ".join(sittings) or "none"
            raise CourseError(f"term.toml has no exam or quiz {part!r}. There are: {known}.")
        sitting, people, typed = sittings[part], term_students(course, book, policy), {}
        if file:
            sheet = read_sheet(file, encoding)
            typed = read_scores(
                book, sitting, sheet, title=column, ids=id_column, out_of=out_of, bonus=bonus
            )
        notes = save_scores(book, sitting, typed)
        lacking = without_mark(book, sitting, people)
        if rest:
            save_scores(book, sitting, dict.fromkeys(lacking, WORDS[rest]))
    given = [score for score in typed.values() if isinstance(score, Score)]
    if points := [float(score.points) for score in given if score.points is not None]:
        most = float(next(score.out_of for score in given if score.points is not None))
        say(
            f"Took {counted(len(points), 'mark')} out of {most:g}: from {min(points):g} to "
            f"{max(points):g}, with a mean of {sum(points) / len(points):.4g}.",
            style="bold",
        )
    for what, students in notes.items():
        say_names(what, students, "yellow")
    say_names(f"Now {rest}" if rest else "No mark", lacking)
    if lacking and not rest:
        say(f"When no more marks will come, run `mlcourse scores {part} --rest absent`.")
    else:
        say(f"{part} is settled for everyone. Next: `mlcourse marks --all`.")
