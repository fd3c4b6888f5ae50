"""Moodle: the names of the files in its zip, and its grading worksheet, read and filled in.

Titles follow the site's language but their order does not, so a column whose title is not known is
found by its place and its contents.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, tzinfo

from classroom.course.errors import CourseError
from classroom.course.times import read_time
from classroom.lms.grades import (
    Column,
    GradeFile,
    Request,
    column_cells,
    files_without_gaps,
    lines_of_students,
    number,
    require_download,
)
from classroom.lms.people import Person, squashed
from classroom.lms.sheets import Sheet, readings, split_name, with_cells

FILE_NAME = re.compile(
    r"(?P<name>.*?)_(?P<participant>\d{1,20})_assignsubmission_(?P<plugin>[a-z]+)(?:_(?P<file>.*))?"
)
_IDENTIFIER = re.compile(r"(\D+?) ?(\d{1,20})")
_PARTICIPANT_WORDS = {"participant", "participante", "teilnehmerin"}
_GRADE = ("Grade", "Bewertung", "Note", "Calificación")
_MAXIMUM = ("Maximum grade", "Bestwertung", "Note maximale", "Calificación máxima")
_HANDED_IN = (
    "Last modified (submission)",
    "Zuletzt geändert (Abgabe)",
    "Dernière modification (travail remis)",
    "Última modificación (entrega)",
)
_DUE = ("Due date", "Fälligkeitsdatum", "Date limite", "Date de remise", "Fecha de entrega")
_SCALE = ("Scale", "Skala", "Barème", "Escala")
_CHANGEABLE = ("Grade can be changed", "Bewertung kann geändert werden")
_NO = {"no", "nein", "non", "não", "nee", "nej", "nei", "ei", "nie", "ne", "nem", "nu", "hayır"}
_NO |= {"нет", "ні", "όχι", "いいえ", "否", "아니오", "아니요", "لا", "לא"}
_TIME = re.compile(r"\d{4}.{0,40}\d[:.]\d\d")


@dataclass(frozen=True)
class Dates:
    """One row's times. `doubts` names those that could not be read."""

    handed_in: datetime | None
    due: datetime | None
    doubts: list[str]


def is_worksheet(sheet: Sheet) -> bool:
    if (found := _identifier_column(sheet)) is None:
        return False
    has_shape = maximum_column(sheet) is not None and bool(_time_columns(sheet))
    return squashed(found[1]) in _PARTICIPANT_WORDS or has_shape


def people(sheet: Sheet) -> list[Person]:
    identifier, word = _identifier_column(sheet) or (0, "")
    grade = grade_column(sheet)
    # Identity fields stand between the identifier and the grade.
    between = [c for c in range(identifier + 1, grade or len(sheet.titles)) if sheet.cells(c)]
    emails = sheet.with_role("email") or [
        c for c in between if all("@" in cell for cell in sheet.cells(c))
    ]
    # Under blind marking there are no such fields, and the next column is the status.
    names = sheet.with_role("name") or (between[:1] if emails and between[0] not in emails else [])
    ids = [c for c in sheet.with_role("number") + sheet.with_role("login") if c != identifier]
    found = []
    for line, row in sheet.rows.items():
        numbered = _IDENTIFIER.fullmatch(row[identifier])
        if not numbered or numbered[1] != word:
            raise sheet.error(line, f"{row[identifier]!r} is no participant's number.")
        first, last = split_name(_real_name(row[names[0]], word)) if names else ("", "")
        given, email = tuple(row[c] for c in ids if row[c]), row[emails[0]] if emails else ""
        found.append(Person(given, first, last, email, participant=numbered[2], line=line))
    return found


def _real_name(shown: str, word: str) -> str:
    """Blind marking shows "Participant 7", or to those who may know, "Participant 7 (Ada Berg)"."""
    blind = re.fullmatch(rf"{re.escape(word)} ?\d+(?: ?\((.*)\))?", shown)
    return (blind[1] or "") if blind else shown


def name_in(file_name: re.Match[str]) -> str:
    """Empty under blind marking."""
    return "" if squashed(file_name["name"]) in _PARTICIPANT_WORDS else file_name["name"]


def return_name(person: str, participant: str, file: str) -> str:
    """Moodle reads only the number, and splits the folder's name at its underscores."""
    name = " ".join(re.findall(r"[^\W_]+", person)) or "Participant"
    return f"{name}_{participant}_assignsubmission_file/{file}"


def dates(sheet: Sheet, zone: tzinfo) -> dict[int, Dates]:
    """By line. A row's due date is its extension, which stands in the status, or its override."""
    handed_in, grade = handed_in_column(sheet), grade_column(sheet) or 0
    due = sheet.titled(*_DUE)
    if handed_in is not None and handed_in < grade:  # The columns are not in Moodle's order.
        grade = len(sheet.titles)
    elif due is None:
        # A start, a due date and a cut-off may be listed. The due date is the middle one, or alone.
        listed = [column for column in _time_columns(sheet) if column < grade]
        listed = [c for c in listed if not any(_says_more(cell) for cell in sheet.cells(c))]
        due = listed[len(listed) // 2] if listed else None

    def read(text: str, doubts: list[str]) -> datetime | None:
        try:
            return _time_at_end(text, zone) if text not in ("", "-") else None
        except CourseError as error:
            doubts.append(str(error))
            return None

    found = {}
    for line, row in sheet.rows.items():
        doubts: list[str] = []
        extensions = [
            part
            for cell in row[:grade]
            if _says_more(cell)
            for part in cell.split(" - ")
            if _TIME.search(part)
        ]
        own = [read(text, doubts) for text in extensions or ([] if due is None else [row[due]])]
        when = None if handed_in is None else read(row[handed_in], doubts)
        found[line] = Dates(when, max(filter(None, own), default=None), doubts)
    return found


def _says_more(cell: str) -> bool:
    """Whether it is a status with a time in it, and not a time alone."""
    return bool(_TIME.search(cell)) and (" - " in cell or ": " in cell)


def _time_at_end(text: str, zone: tzinfo) -> datetime:
    """Words such as "Extension granted until:" may come first, in any language."""
    words = text.rpartition(": ")[2].split()
    first_number = next((n for n, word in enumerate(words) if re.search(r"\d", word)), 0)
    for start in range(first_number):
        with suppress(CourseError):
            return read_time(" ".join(words[start:]), zone, needs_clock=True)
    return read_time(" ".join(words[first_number:]), zone, needs_clock=True)


def grade_files(request: Request) -> list[GradeFile]:
    for grades in request.term:
        if grades.excused:
            who = ", ".join(sorted(grades.excused))
            request.notes.append(
                f"{grades.assignment}: a file cannot tell Moodle of an excuse. In its gradebook, "
                f"set the grade to Excluded for {who}."
            )
    if request.sheet:
        return [_filled_worksheet(request.sheet, request)]
    request.notes.append(
        "This is for Moodle's Grades > Import, and holds unscaled points. For an assignment's own "
        "Upload grading worksheet, give that worksheet as --sheet."
    )
    cells = {g.assignment: {s: number(n) for s, n in g.points.items()} for g in request.term}
    known = request.directory.students
    graded = {s: known.get(s, Person((s,))) for s in sorted(set().union(*cells.values()))}
    identities = {s: [s, p.last_name, p.first_name, p.email] for s, p in graded.items()}
    titles = ["ID number", "Last name", "First name", "Email address"]
    return files_without_gaps(cells, lambda names: [[*titles, *names]], identities)


def _filled_worksheet(sheet: Sheet, request: Request) -> GradeFile:
    """Moodle passes over a row whose grade is empty, so the whole worksheet goes back."""
    what = "Moodle's grading worksheet (the assignment's Download grading worksheet)"
    require_download(sheet, is_worksheet(sheet), what)
    if len(request.term) > 1:
        raise CourseError("A Moodle worksheet is one assignment's. Export them one at a time.")
    (grades,) = request.term
    column = _column(sheet, request.titles.get(grades.assignment))
    lines = lines_of_students(sheet, people(sheet), request)
    changeable = sheet.titled(*_CHANGEABLE) or (maximum_column(sheet) or column.place) + 1
    locked = [
        s
        for s, n in lines.items()
        if "".join(sheet.rows[n][changeable : changeable + 1]).casefold() in _NO
    ]
    if held := [student for student in locked if student in grades.points]:
        request.notes.append(
            f"{grades.assignment}, locked in Moodle, which would not take their grade: "
            f"{', '.join(held)}. Unlock them, and export to a fresh worksheet."
        )
    cells = column_cells(sheet, column, grades, lines, locked, request)
    content = with_cells(sheet, {lines[s]: {column.place: text} for s, text in cells.items()})
    return GradeFile(content, {grades.assignment: list(cells)})


def _column(sheet: Sheet, title: str | None) -> Column:
    if _has_scale(sheet):
        raise CourseError(
            "This Moodle assignment is graded on a scale, and would discard points. Set it to use "
            "points, and download the worksheet again."
        )
    place = sheet.require(title) if title else grade_column(sheet)
    if place is None:
        raise CourseError(
            f"No column of {sheet.path.name} is known to hold the grade. Name it with --column, "
            f"from: {sheet.listed()}."
        )
    maximum = maximum_column(sheet)
    return Column(place, "" if maximum is None else next(iter(sheet.cells(maximum)), ""))


def _has_scale(sheet: Sheet) -> bool:
    """Every row then lists the scale's items in one cell, a line each."""
    rows = [
        row
        for line, row in zip(sheet.grid.lines, sheet.grid.rows, strict=True)
        if line in sheet.rows
    ]
    columns = ({*cells} for cells in zip(*rows, strict=False))
    lists_items = any(len(cells) == 1 and "\n" in cells.pop().strip() for cells in columns)
    return sheet.titled(*_SCALE) is not None or (lists_items and sheet.titled(*_MAXIMUM) is None)


def maximum_column(sheet: Sheet) -> int | None:
    if (column := sheet.titled(*_MAXIMUM)) is not None:
        return column
    # The last such column: the grades before it may all be equal too.
    for column in reversed(range(2, len(sheet.titles))):
        cells = {row[column] for row in sheet.rows.values()}
        followed = (
            any(later > column for later in _time_columns(sheet)) if len(cells) == 1 else False
        )
        if followed and any(readings(cells.pop())) and column != sheet.titled(*_GRADE):
            return column
    return None


def grade_column(sheet: Sheet) -> int | None:
    if (column := sheet.titled(*_GRADE)) is not None:
        return column
    maximum = maximum_column(sheet)
    if maximum and all(map(readings, sheet.cells(maximum - 1))):
        return maximum - 1
    return None


def handed_in_column(sheet: Sheet) -> int | None:
    if (column := sheet.titled(*_HANDED_IN)) is not None:
        return column
    # The time of the submission, then that of the grade. Due dates stand before the maximum.
    after = [c for c in _time_columns(sheet) if c > (maximum_column(sheet) or len(sheet.titles))]
    return after[0] if len(after) == 2 else None


def _identifier_column(sheet: Sheet) -> tuple[int, str] | None:
    """The column of "Participant 7", and the word for "Participant"."""
    first_row = next(iter(sheet.rows.values()), [])
    numbered = [(c, m[1]) for c, cell in enumerate(first_row) if (m := _IDENTIFIER.fullmatch(cell))]
    known = [found for found in numbered if squashed(found[1]) in _PARTICIPANT_WORDS]
    return next(
        iter(known or [found for found in numbered if not any(first_row[: found[0]])]), None
    )


def _time_columns(sheet: Sheet) -> list[int]:
    def holds_times(column: int) -> bool:
        cells = (row[column] for row in sheet.rows.values())
        return all(c == "-" or _TIME.search(c[:100]) for c in cells)

    return list(filter(holds_times, range(len(sheet.titles))))
