"""Marks as a table for people: every student, with the reason for each empty cell."""

from collections.abc import Mapping, Sequence

from classroom.gradebook.marks import Mark
from classroom.gradebook.standing import Standing
from classroom.lms.grades import GradeFile, Row, csv_text, number

_STATUS = {Standing.FINAL: "graded", Standing.UNMARKED: "partial"}


def spreadsheet(term: Mapping[str, Sequence[Mark]], partial: bool, whole_term: bool) -> GradeFile:
    by_student = {name: {mark.student: mark for mark in marks} for name, marks in term.items()}
    people = {mark.student: mark.person for marks in term.values() for mark in marks}
    header = ["student", "last_name", "first_name", "email"]
    if whole_term:
        header += [*term, "total", "max_total", "notes"]
    else:
        header += ["status", "points", "max_points", "late_penalty", "unmarked", "standing"]
    maxima = {name: marks[0].max_points for name, marks in term.items() if marks}
    rows = [header]
    for student, person in sorted(people.items()):
        marks = {name: found.get(student) for name, found in by_student.items()}
        if whole_term:
            cells = _term_cells(marks, maxima, partial)
        else:
            cells = _cells(next(filter(None, marks.values())), partial)
        rows.append([student, person.last_name, person.first_name, person.email, *cells])
    graded = {
        name: [mark.student for mark in marks if mark.exported_points(partial) is not None]
        for name, marks in term.items()
    }
    return GradeFile(for_excel(rows), graded)


def for_excel(rows: Sequence[Row]) -> bytes:
    """Excel needs the byte-order mark to show accents, and only then is it worth having."""
    text = csv_text(rows)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", errors="replace")


def _status(mark: Mark | None) -> str:
    return _STATUS.get(mark.standing, mark.standing) if mark else Standing.MISSING


def _cells(mark: Mark, partial: bool) -> Row:
    points = mark.exported_points(partial)
    figures = map(number, (points, mark.max_points, None if points is None else mark.late_penalty))
    return [_status(mark), *figures, " ".join(mark.unmarked), mark.standing]


def _term_cells(
    marks: Mapping[str, Mark | None], maxima: Mapping[str, float], partial: bool
) -> Row:
    """The total adds the cells that are filled, and the note names every one that is not."""
    points = [mark.exported_points(partial) if mark else None for mark in marks.values()]
    earned = [value for value in points if value is not None]
    states = {name: _status(mark) for name, mark in marks.items()}
    possible = sum(maxima[name] for name, state in states.items() if state != Standing.EXCUSED)
    note = "; ".join(f"{name} {state}" for name, state in states.items() if state != "graded")
    return [*map(number, points), number(sum(earned) if earned else None), number(possible), note]
