"""The term's policy and the course grades in the terminal."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from rich import box
from rich.table import Table

from classroom.cli.console import out, printable, say, say_names
from classroom.course.folder import Course
from classroom.course.term import Kind, Term
from classroom.course.term_file import TERM_FILE
from classroom.course.wording import counted
from classroom.gradebook.course_grade import CourseGrade, State
from classroom.publish.term_calendar import events, rules_in_words, weights_in_words


def show_policy(course: Course, term: Term) -> None:
    usual = events(course, term)
    for event in usual:
        say(f"week {term.weeks.number_of(event.when):<3} {event.shown:<30} {event.title}")
    for section in term.sections:
        say(f"\nThe section {section}", style="bold")
        for event in (event for event in events(course, term, section) if event not in usual):
            say(f"week {term.weeks.number_of(event.when):<3} {event.shown:<30} {event.title}")
    say()
    for line in [*weights_in_words(term), "", *rules_in_words(course, term)]:
        say(line)
    _show_weightless(course, term)


def show_course_grades(course: Course, term: Term, grades: Sequence[CourseGrade]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("student", overflow="fold")
    table.add_column("percent", justify="right", no_wrap=True)
    table.add_column("grade", no_wrap=True)
    table.add_column("slip days", overflow="fold")
    table.add_column("dropped", overflow="fold")
    for grade in grades:
        slipped = [f"{line.part.name}: {line.slip_days}" for line in grade.lines if line.slip_days]
        dropped = [line.part.name for line in grade.lines if line.is_dropped]
        letter = grade.letter or (
            "final" if grade.is_final else "so far" * bool(grade.shown_percent)
        )
        row = grade.student, grade.shown_percent, letter, ", ".join(slipped), ", ".join(dropped)
        table.add_row(*map(printable, row))
    out.print(table)
    letters = Counter(grade.letter for grade in grades)
    spread = ", ".join(f"{letters[name]} {name}" for name in term.boundaries if letters[name])
    final = sum(grade.is_final for grade in grades)
    say(
        f"Final: {final} of {counted(len(grades), 'grade')}{f' ({spread})' * bool(spread)}.", "bold"
    )
    _show_open_parts(grades)
    _show_weightless(course, term)


def _show_open_parts(grades: Sequence[CourseGrade]) -> None:
    """Every 0 for work that is not there is named, and all that keeps a grade from being final."""
    groups, ahead = defaultdict(list), []
    for grade in grades:
        for line in grade.lines:
            if line.entry.state not in (State.MARKED, State.EXCUSED):
                groups[line.entry.state, line.part, line.entry.reason].append(grade.student)
    for (state, part, reason), students in sorted(groups.items(), key=lambda item: item[0][0]):
        if state == State.TO_COME and len(students) == len(grades):
            ahead.append(part.name)
            continue
        what = {State.MISSED: "counts as 0", State.TO_COME: "is to come"}.get(state, "waits")
        is_sat = state == State.WAITING and part.kind != Kind.ASSIGNMENT
        advice = f"; see `mlcourse scores {part.name}`" * is_sat
        who = ["everyone"] if len(students) == len(grades) > 1 else students
        say_names(f"{part.name} {what} ({reason}{advice})", who)
    say_names("To come", ahead)


def _show_weightless(course: Course, term: Term) -> None:
    weighted = {name for name, part in term.parts.items() if part.weight}
    names = [name for name in course.assignments() if name not in weighted]
    say_names(f"No part of the grade, having no weight in {TERM_FILE}", names, "yellow")
