"""Fill in an LMS's own sheet. Every byte outside the filled cells stays as it was."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from classroom.course.errors import CourseError
from classroom.lms import canvas, moodle
from classroom.lms.people import Directory, Person, squashed
from classroom.lms.sheets import Sheet, read_points
from classroom.reports.export_grades import Grades, number

# Canvas's words for a student who is excused, or who does not have the assignment.
_NOT_TO_FILL = {"EX", "N/A"}
_DOWNLOADS = {
    "canvas": "Canvas's gradebook export (Grades > Export)",
    "moodle": "Moodle's grading worksheet (the assignment's Download grading worksheet)",
}


@dataclass(frozen=True)
class _Column:
    place: int
    # The LMS's maximum as it is printed, which also shows the sheet's decimal sign.
    maximum: str


def fill_sheet(
    sheet: Sheet,
    lms: str,
    term: Sequence[Grades],
    directory: Directory,
    named: Sequence[str],
    scale: bool,
    notes: list[str],
) -> tuple[bytes, int]:
    """The new file, and how many grades it was given."""
    if not (canvas.is_gradebook(sheet) if lms == "canvas" else moodle.is_worksheet(sheet)):
        raise CourseError(f"{sheet.path} is not {_DOWNLOADS[lms]}. It has {sheet.listed()}.")
    if sheet.grid.separator is None:
        raise CourseError(f"{sheet.path} is a workbook. Give the CSV file as it was downloaded.")
    if lms == "moodle" and len(term) > 1:
        raise CourseError("A Moodle worksheet is one assignment's. Export them one at a time.")
    titles = _named_titles(named, [grades.assignment for grades in term])
    people = canvas.people(sheet) if lms == "canvas" else moodle.people(sheet)
    lines = _lines_of_students(sheet, people, directory, notes)
    cells: dict[int, dict[int, str]] = {}
    used: dict[int, str] = {}
    for grades in term:
        title = titles.get(grades.assignment)
        column = (
            _canvas_column(sheet, grades.assignment, title)
            if lms == "canvas"
            else _moodle_column(sheet, title)
        )
        if (other := used.setdefault(column.place, grades.assignment)) != grades.assignment:
            raise CourseError(f"{other} and {grades.assignment} would share one column.")
        for line, text in _cells(sheet, column, grades, lines, scale, notes).items():
            cells.setdefault(line, {})[column.place] = text
    return _spliced(sheet, cells), sum(map(len, cells.values()))


def _named_titles(named: Sequence[str], assignments: list[str]) -> dict[str, str]:
    titles = {}
    for text in named:
        assignment, _, title = text.partition("=")
        if assignment in assignments and title:
            titles[assignment] = title
        elif len(assignments) == 1:
            titles[assignments[0]] = text
        else:
            raise CourseError(f'Say whose column it is, as in --column "{assignments[0]}={text}".')
    return titles


def _lines_of_students(
    sheet: Sheet, people: list[Person], directory: Directory, notes: list[str]
) -> dict[str, int]:
    matches = directory.match(people)
    rows_of = Counter(match.student for match in matches)
    lines, by_name = {}, []
    for person, match in zip(people, matches, strict=True):
        if match.student and rows_of[match.student] == 1:
            lines[match.student] = person.line
            by_name += [match.student] if match.by_name else []
        else:
            reason = match.reason or f"several rows are {match.student}"
            notes.append(f"Line {person.line}, {person.label}, is left as it was: {reason}.")
    if not lines:
        raise CourseError(
            f"No row of {sheet.path} is a student of this course. Load a list that has the LMS's "
            "ids or emails with `mlcourse roster`."
        )
    if by_name:
        notes.append(f"Matched by name alone: {', '.join(by_name)}.")
    return lines


def _canvas_column(sheet: Sheet, assignment: str, title: str | None) -> _Column:
    columns = canvas.assignment_columns(sheet)
    wanted = squashed(title or assignment)
    found = [c for c, full in enumerate(sheet.titles) if squashed(columns.get(c, full)) == wanted]
    if title and not found:
        found = [sheet.require(title)]
    found = found or [c for c, text in columns.items() if _stands_for(text, assignment)]
    if len(found) != 1:
        raise CourseError(
            f"{sheet.path.name} has {'several' if found else 'no'} columns for {assignment}. "
            f'Name one with --column "{assignment}=TITLE", from: '
            f"{sheet.listed(found or list(columns)) or 'none; create the assignment in Canvas'}."
        )
    maxima = canvas.points_possible(sheet)
    return _Column(found[0], maxima[found[0]] if maxima else "")


def _stands_for(title: str, assignment: str) -> bool:
    """ps1 is "PS 1: regression" and "Problem set 1", but neither "ps10" nor "ps1 quiz"."""
    words = re.findall(r"\d+|[^\W\d_]+", re.split(r"[:(–—]| - ", title)[0].casefold())
    initials = "".join(word if word.isdigit() else word[0] for word in words)
    return squashed(assignment) in ("".join(words), initials)


def _moodle_column(sheet: Sheet, title: str | None) -> _Column:
    place = sheet.require(title) if title else moodle.grade_column(sheet)
    if place is None:
        raise CourseError(
            f"No column of {sheet.path.name} is known to hold the grade. Name it with --column, "
            f"from: {sheet.listed()}."
        )
    if sheet.titled("Scale") is not None:
        raise CourseError("This Moodle assignment is graded on a scale. Set it to use points.")
    maximum = moodle.maximum_column(sheet)
    return _Column(place, "" if maximum is None else next(iter(sheet.cells(maximum)), ""))


def _cells(
    sheet: Sheet,
    column: _Column,
    grades: Grades,
    lines: Mapping[str, int],
    scale: bool,
    notes: list[str],
) -> dict[int, str]:
    name, theirs, factor = grades.assignment, read_points(column.maximum), 1.0
    notes.append(f"{name} is in the column {sheet.titles[column.place]!r}.")
    if theirs and grades.maximum and theirs != grades.maximum:
        factor = theirs / grades.maximum if scale else 1.0
        what = "scaled to that (--no-scale keeps them)" if scale else "written unscaled"
        notes.append(
            f"{name} is out of {grades.maximum:g} here and {theirs:g} on the sheet: {what}."
        )
    has_comma = re.search(r",\d+$", column.maximum)
    before = {student: sheet.rows[line][column.place] for student, line in lines.items()}
    after = {
        student: round(points * factor, 4 if factor == 1 else 2)
        for student, points in grades.points.items()
        if student in before and before[student].upper() not in _NOT_TO_FILL
    }
    remarks = {
        "graded but not on the sheet": [s for s in grades.points if s not in lines],
        "left as the sheet had them": [
            f"{s} ({old})" for s, old in before.items() if old and s not in after
        ],
        "changed from what the sheet had": [
            f"{s} ({before[s]} to {new:g})"
            for s, new in after.items()
            if before[s] and read_points(before[s]) not in (new, round(new, 2))
        ],
        "above the sheet's maximum, which Moodle ignores and Canvas allows": [
            s for s, new in after.items() if theirs and new > theirs
        ],
    }
    notes += [f"{name}, {what}: {', '.join(who)}." for what, who in remarks.items() if who]
    return {
        lines[s]: number(new).replace(".", "," if has_comma else ".") for s, new in after.items()
    }


def _spliced(sheet: Sheet, cells: Mapping[int, Mapping[int, str]]) -> bytes:
    text, separator = sheet.path.read_bytes().decode(), sheet.grid.separator or ","
    starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]
    cell = re.compile(rf' *"(?:[^"]|"")*"|[^{re.escape(separator)}\r\n]*')
    pieces, copied = [], 0
    for line, row in sorted(cells.items()):
        position = starts[line - 1]
        for place in range(max(row) + 1):
            if place and text.startswith(separator, position):
                position += 1
            elif place:  # The row ends early.
                pieces += [text[copied:position], separator]
                copied = position
            old = next(cell.finditer(text, position))
            position = old.end()
            if place in row:
                quoted = old[0].endswith('"') or separator in row[place]
                pieces += [text[copied : old.start()], f'"{row[place]}"' if quoted else row[place]]
                copied = position
    return "".join([*pieces, text[copied:]]).encode()
