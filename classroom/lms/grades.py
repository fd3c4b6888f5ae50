"""What both LMSs' grade files share: whose row is whose, scaling, and cells that stay text."""

import csv
import io
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from classroom.course.errors import CourseError
from classroom.lms.people import Directory, Person
from classroom.lms.sheets import Sheet, readings

Row = list[str]


@dataclass(frozen=True)
class Grades:
    """The points of one assignment that may leave the course, by student."""

    assignment: str
    maximum: float
    points: Mapping[str, float]
    excused: Collection[str]
    # Scaling must not lift a course grade over a boundary.
    never_rounds_up: bool = False


@dataclass(frozen=True)
class Request:
    term: Sequence[Grades]
    directory: Directory
    # The LMS's own download, and the titles of its columns where the instructor named them.
    sheet: Sheet | None
    titles: Mapping[str, str]
    scale: bool
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class GradeFile:
    content: bytes
    # By assignment, the students whose grade it holds.
    students: Mapping[str, Collection[str]]


@dataclass(frozen=True)
class Column:
    place: int
    # The LMS's maximum as it is printed, which also shows the sheet's decimal sign.
    maximum: str


def number(points: float | None) -> str:
    return "" if points is None else f"{points:.4f}".rstrip("0").rstrip(".")


def csv_text(rows: Iterable[Row], separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(map(as_text, row) for row in rows)
    return text.getvalue()


def as_text(cell: str) -> str:
    """A spreadsheet would run these as formulas. No points are negative, so none is touched."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if is_formula else cell


def files_without_gaps(
    cells: Mapping[str, Mapping[str, str]],
    heading: Callable[[list[str]], list[Row]],
    identities: Mapping[str, Row],
    separator: str = ",",
) -> list[GradeFile]:
    """A gradebook import takes an empty cell for an order to erase, so no file has one.

    `cells` is by assignment, then student. Assignments share a file if they have the same students.
    """
    groups = defaultdict(list)
    for assignment, grades in cells.items():
        if grades:
            groups[frozenset(grades)].append(assignment)
    files = []
    for students, names in groups.items():
        rows = [
            [*identity, *(cells[name][student] for name in names)]
            for student, identity in identities.items()
            if student in students
        ]
        content = csv_text([*heading(names), *rows], separator).encode(errors="replace")
        files.append(GradeFile(content, dict.fromkeys(names, students)))
    return files


def lines_of_students(sheet: Sheet, people: list[Person], request: Request) -> dict[str, int]:
    matches = request.directory.match(people)
    rows_of = Counter(match.student for match in matches)
    lines, by_name = {}, []
    for person, match in zip(people, matches, strict=True):
        if match.student and rows_of[match.student] == 1:
            lines[match.student] = person.line
            by_name += [match.student] if match.by_name else []
        else:
            reason = match.reason or f"several rows are {match.student}"
            request.notes.append(f"Line {person.line}, {person.label}, gets no grade: {reason}.")
    if not lines:
        raise CourseError(
            f"No row of {sheet.path} is a student of this course. Load a list that has the LMS's "
            "ids or emails with `mlcourse roster`."
        )
    if by_name:
        request.notes.append(f"Matched by name alone: {', '.join(by_name)}.")
    return lines


def column_cells(
    sheet: Sheet,
    column: Column,
    grades: Grades,
    lines: Mapping[str, int],
    closed: Collection[str],
    request: Request,
) -> dict[str, str]:
    """By student, the text for this column. `closed` students' cells must stay as they are."""
    name, theirs = grades.assignment, _maximum(sheet, column, grades, request)
    factor = theirs / grades.maximum if theirs and grades.maximum and request.scale else 1.0
    before = {student: sheet.rows[line][column.place] for student, line in lines.items()}
    after = {
        student: _scaled(points, factor, grades)
        for student, points in grades.points.items()
        if student in before and student not in closed
    }
    remarks = {
        "graded but not on the sheet": [s for s in grades.points if s not in lines],
        "left as the sheet had them": [
            f"{s} ({old})"
            for s, old in before.items()
            if old and s not in after and s not in grades.excused
        ],
        "changed from what the sheet had": [
            f"{s} ({before[s]} to {new:g})"
            for s, new in after.items()
            if before[s] and {new, round(new, 2)}.isdisjoint(readings(before[s]))
        ],
        "above the sheet's maximum, which Moodle ignores and Canvas allows": [
            s for s, new in after.items() if theirs and new > theirs
        ],
    }
    request.notes.extend(
        f"{name}, {what}: {', '.join(who)}." for what, who in remarks.items() if who
    )
    has_comma = re.search(r",\d\d?$", column.maximum)
    return {s: number(new).replace(".", "," if has_comma else ".") for s, new in after.items()}


def _scaled(points: float, factor: float, grades: Grades) -> float:
    if grades.never_rounds_up:
        return math.floor(round(points * factor * 100, 6)) / 100
    return round(points * factor, 4 if factor == 1 else 2)


def _maximum(sheet: Sheet, column: Column, grades: Grades, request: Request) -> float | None:
    name, values = grades.assignment, readings(column.maximum)
    request.notes.append(f"{name} is in the column {sheet.titles[column.place]!r}.")
    if len(values) != 1 or values[0] <= 0:
        if not request.scale:
            return None
        cause = f"gives {name} no maximum above 0"
        if len(values) > 1:
            either = " or ".join(f"{value:g}" for value in values)
            cause = f"gives {name} the maximum {column.maximum!r}, which could be {either}"
        raise CourseError(
            f"{sheet.path.name} {cause}, so its points cannot be scaled. Mend that cell, or give "
            f"--no-scale to write them out of {grades.maximum:g}."
        )
    if values[0] != grades.maximum:
        what = "scaled to that (--no-scale keeps them)" if request.scale else "written unscaled"
        request.notes.append(
            f"{name} is out of {grades.maximum:g} here and {values[0]:g} on the sheet: {what}."
        )
    return values[0]


def require_download(sheet: Sheet, is_it: bool, what: str) -> None:
    if not is_it:
        raise CourseError(f"{sheet.path} is not {what}. It has {sheet.listed()}.")
    if sheet.grid.separator is None:
        raise CourseError(f"{sheet.path} is a workbook. Give the CSV file as it was downloaded.")
