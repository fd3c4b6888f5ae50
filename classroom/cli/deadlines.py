"""The commands for due dates and hand-in times."""

from datetime import tzinfo
from typing import TYPE_CHECKING, Annotated

import typer

from classroom.cli.arguments import AssignmentName, StudentName, Timezone, changing, this_course
from classroom.cli.console import say
from classroom.course.errors import CourseError

if TYPE_CHECKING:
    from classroom.course.folder import Course
    from classroom.gradebook.database import Book

When = Annotated[
    str | None,
    typer.Argument(
        help='Such as "2027-03-04 23:59" or "week 3 Friday". A date alone means its end.'
    ),
]


def due(
    assignment: AssignmentName,
    when: When = None,
    timezone: Timezone = None,
    clear: Annotated[bool, typer.Option("--clear", help="Remove it and all extensions.")] = False,
) -> None:
    """Set an assignment's due date. With no date, show it and the extensions."""
    from classroom.course.term_dates import names_a_week
    from classroom.course.term_reading import require_term
    from classroom.course.times import read_time
    from classroom.course.zones import course_zone
    from classroom.gradebook.assignments import is_registered
    from classroom.gradebook.deadlines import set_due
    from classroom.gradebook.opening import open_gradebook
    from classroom.gradebook.reading import copy_lateness

    if when and clear:
        raise CourseError("Give a date or --clear, not both.")
    course = this_course()
    course.require_assignment(assignment)
    zone = course_zone(course, timezone)
    if when or clear:
        with changing() as (_, book):
            if when and names_a_week(when):
                require_term(course)
                if timezone:
                    raise CourseError("A week's date is in the term's zone. Leave --timezone out.")
                set_due(course, book, assignment, when)
            else:
                set_due(course, book, assignment, read_time(when, zone) if when else None)
            book.commit()
            if is_registered(book, assignment):
                copy_lateness(course, book, assignment)
    with open_gradebook(course) as book:
        _show(course, book, assignment, zone)


def extend(
    assignment: AssignmentName,
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="STUDENT... WHEN",
            help='Ids, logins or emails, then a date or a delay such as "+2 days".',
        ),
    ],
    timezone: Timezone = None,
    clear: Annotated[bool, typer.Option("--clear", help="Take the extension back.")] = False,
) -> None:
    """Give students a later due date, before or after they hand in."""
    from classroom.course.term_dates import Delay
    from classroom.course.times import read_time
    from classroom.course.zones import course_zone
    from classroom.intake import decisions

    typed, when = _students_and_time(words, clear)
    with changing(assignment) as (course, book):
        zone = course_zone(course, timezone)
        students = [decisions.find_student(course, book, text) for text in typed]
        is_delay = when.startswith("+")
        until = None if clear else Delay.read(when) if is_delay else read_time(when, zone)
        decisions.extend(course, book, assignment, students, until)
        _show(course, book, assignment, zone)


def accommodate(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[STUDENT... DELAY]",
            help='Ids, logins or emails, then a delay such as "+48 hours".',
        ),
    ] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Take the accommodation back.")] = False,
) -> None:
    """Give students more time on every assignment. With no student, list who has it."""
    from classroom.course.term_dates import Delay
    from classroom.gradebook.arrangements import accommodations, set_accommodation
    from classroom.gradebook.reading import copy_all_lateness
    from classroom.intake.decisions import find_student

    with changing() as (course, book):
        if words or clear:
            typed, delay = _students_and_time(words or [], clear)
            for text in typed:
                student = find_student(course, book, text)
                set_accommodation(book, student, None if clear else Delay.read(delay))
            copy_all_lateness(course, book)
        given = accommodations(book)
    for student, length in sorted(given.items()):
        say(f"{student} has {length} more on every assignment.")
    if not given:
        say("No student has an accommodation.")


def _students_and_time(words: list[str], clear: bool) -> tuple[list[str], str]:
    """The time is the last word, or all from a plus sign on, with which no id begins."""
    last = len(words) - (not clear)
    split = next((place for place, word in enumerate(words) if word.startswith("+")), last)
    if split < 1 or (clear and split < last):
        raise CourseError("Name the students, then give either their new time or --clear.")
    return words[:split], " ".join(words[split:])


def received(
    assignment: AssignmentName,
    student: StudentName,
    when: Annotated[str | None, typer.Argument(help='Such as "2027-03-05 09:12".')] = None,
    timezone: Timezone = None,
    on_time: Annotated[
        bool, typer.Option("--on-time", help="Count this upload as on time, whenever it came.")
    ] = False,
) -> None:
    """Say when a student handed in, where the download does not."""
    from classroom.course.times import read_time, show_time
    from classroom.course.zones import course_zone
    from classroom.intake.decisions import find_student, set_handed_in

    if bool(when) == on_time:
        raise CourseError("Give either the time of the hand-in or --on-time.")
    with changing(assignment) as (course, book):
        zone, student = course_zone(course, timezone), find_student(course, book, student)
        time = read_time(when, zone, needs_clock=True) if when else None
        set_handed_in(course, book, assignment, student, time)
    say(f"{student} handed in on {show_time(time, zone) if time else 'time'}.")


def _show(course: "Course", book: "Book", assignment: str, zone: tzinfo | None) -> None:
    from classroom.course.late_policy import LatePolicy
    from classroom.course.term_file import TERM_FILE
    from classroom.course.term_reading import read_term
    from classroom.course.times import show_time
    from classroom.gradebook.arrangements import section_dates
    from classroom.gradebook.deadlines import deadlines

    dates, term = deadlines(course, book, assignment), read_term(course)
    zone = zone or (term.zone if term else None)
    if dates.due is None:
        say(f"{assignment} has no due date.")
    else:
        say(f"{assignment} is due on {show_time(dates.due, zone)}.")
    for section, days in term.sections.items() if term else ():
        if assignment in days:
            say(f"  The section {section} has until {show_time(days[assignment].utc, zone)}.")
    by_section = section_dates(term, book, assignment) if term else {}
    for student, when in sorted(dates.extensions.items() - by_section.items()):
        say(f"  {student} has until {show_time(when, zone)}.")
    say(" ".join(LatePolicy(course).in_words()))
    if term is None:
        say(f"{TERM_FILE} is not in force until `mlcourse term --start DATE` gives it a start.")
