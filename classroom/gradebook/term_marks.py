"""Reads what each part of the term holds for each student, and so their course grades."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from fractions import Fraction

from classroom.course.assignment import assignment_of
from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.late_policy import DAY_SECONDS, LatePolicy
from classroom.course.term import QUIZ_ENDING, Kind, Part, Term
from classroom.course.term_dates import utc_now
from classroom.gradebook.arrangements import section_dates
from classroom.gradebook.course_grade import CourseGrade, Entry, State, course_grade
from classroom.gradebook.database import Book
from classroom.gradebook.deadlines import Deadlines, deadlines
from classroom.gradebook.decisions import decisions
from classroom.gradebook.lateness import totals
from classroom.gradebook.marks import BEFORE_SLIP_DAYS, Mark
from classroom.gradebook.quizzes import quiz_marks
from classroom.gradebook.reading import MarkReader
from classroom.gradebook.scores import Score, scores
from classroom.gradebook.standing import Standing
from classroom.gradebook.students import Student, students

_EXCUSED = Entry(State.EXCUSED, "it is excused")
_ZERO = (Fraction(),)


def course_grades(
    course: Course, book: Book, term: Term, only: Collection[str] = ()
) -> list[CourseGrade]:
    """For everyone who is on the roster or has handed in, in order of id, or `only` for some."""
    parts = [part for part in term.parts.values() if part.weight]
    if not parts:
        raise term.file.mistake(Kind.ASSIGNMENT, "nothing has a weight, so there is no grade.")
    people, now = term_students(course, book, term), utc_now()
    for unknown in sorted(set(only) - {person.id for person in people}):
        raise CourseError(f"{unknown!r} is no student's id. `mlcourse roster` lists them.")
    people = [person for person in people if not only or person.id in only]
    columns = {
        part.name: list(
            _of_assignment(course, book, part.name, people, now)
            if part.kind == Kind.ASSIGNMENT
            else _of_sitting(book, term, part, people, now)
        )
        for part in parts
    }
    return [
        course_grade(term, person, {name: column[row] for name, column in columns.items()})
        for row, person in enumerate(people)
    ]


def term_students(course: Course, book: Book, term: Term) -> list[Student]:
    roster = students(book)
    ids = set(roster).union(*map(course.submitters, term.parts)) - course.excluded_students
    return [p for key in sorted(ids) if not (p := roster.get(key) or Student(key)).is_dropped]


def paper_scores(book: Book, part: Part) -> dict[str, Score]:
    """The marks of a quiz that was sat on paper."""
    if part.kind != Kind.QUIZ:
        return {}
    marks = quiz_marks(book, part.name.removesuffix(QUIZ_ENDING))
    return {s: Score(Fraction(m.points), Fraction(m.max_points)) for s, m in marks.items()}


def _of_assignment(
    course: Course, book: Book, name: str, people: Sequence[Student], now: datetime
) -> Iterator[Entry]:
    dates, policy = deadlines(course, book, name), LatePolicy(course)
    is_collected = bool(course.submitters(name))
    for mark in MarkReader(course, book, assignment_of(course, name), False).marks(people):
        due = dates.of(mark.student)
        if mark.standing == Standing.EXCUSED:
            yield _EXCUSED
        elif mark.standing == Standing.MISSING:
            yield _missing(mark, dates, is_collected, now)
        elif mark.standing != Standing.FINAL:
            yield Entry(State.WAITING, mark.ruling.reason)
        elif not mark.max_points:
            yield Entry(State.WAITING, "the assignment has a weight but no points")
        elif not mark.points and due and now <= due and not mark.seconds_late:
            yield Entry(State.TO_COME, "it is not due yet")
        else:
            yield _marked(mark, policy, policy.slip_days(name))


def _missing(mark: Mark, dates: Deadlines, is_collected: bool, now: datetime) -> Entry:
    due, closes = dates.of(mark.student), dates.closes(mark.student)
    if due is None or closes is None:
        return Entry(State.TO_COME, "it has no due date yet")
    if now <= closes:
        return Entry(State.TO_COME, "it is not due yet" if now <= due else "it can still come late")
    if not is_collected:
        return Entry(State.WAITING, "it has not been collected yet")
    return Entry(State.MISSED, mark.ruling.reason, _ZERO)


def _marked(mark: Mark, policy: LatePolicy, slip_days: int) -> Entry:
    """Slip days go through the very rule that gave the assignment's own penalty."""
    versions, may_slip = [mark], mark.late_note == BEFORE_SLIP_DAYS
    useful = min(slip_days, math.ceil(mark.seconds_late / DAY_SECONDS)) if may_slip else 0
    for days in range(1, useful + 1):
        penalties = {
            notebook: policy.penalty(mark.holder, score, mark.seconds_late, days)
            for notebook, score in totals(mark.cells, [c.points for c in mark.cells]).items()
        }
        versions.append(replace(mark, penalties=penalties))
    return Entry(
        State.MARKED,
        "" if may_slip else mark.late_note,
        tuple(_exact(version.points or 0.0) for version in versions),
        _exact(mark.max_points),
        _exact(mark.late_penalty),
        mark.seconds_late,
    )


def _of_sitting(
    book: Book, term: Term, part: Part, people: Sequence[Student], now: datetime
) -> Iterator[Entry]:
    on_paper, from_sheet = paper_scores(book, part), scores(book, part.name)
    decided, own_days = decisions(book, part.name), section_dates(term, book, part.name)
    for student in (person.id for person in people):
        day = own_days.get(student, term.due(part.name))
        given = [found[student] for found in (on_paper, from_sheet) if student in found]
        sat = {s.points / s.out_of: s for s in given if s.points is not None}
        if student in decided and decided[student].excused:
            yield _EXCUSED
        elif len(sat) > 1:
            yield Entry(State.WAITING, "it has one mark on paper and another from a sheet")
        elif sat:
            share, score = sat.popitem()
            yield Entry(State.MARKED, "", (share * score.out_of,), score.out_of)
        elif day and now <= day:
            yield Entry(State.TO_COME, "its day is not over yet")
        elif given:
            yield Entry(State.MISSED, "absent", _ZERO)
        else:
            yield Entry(State.WAITING, "no mark has been entered")


def _exact(points: float) -> Fraction:
    """The gradebook's points have four decimals, which a float holds only nearly."""
    return Fraction(round(points * 10_000), 10_000)
