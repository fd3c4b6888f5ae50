"""Moodle's grading worksheet, and the names of the files in its zip.

Titles follow the site's language but their order does not, so a column whose title is not known is
found by its place and its contents.
"""

import re

from classroom.lms.people import Person, squashed
from classroom.lms.sheets import Sheet, read_points, split_name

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
        number = _IDENTIFIER.fullmatch(row[identifier])
        if not number or number[1] != word:
            raise sheet.error(line, f"{row[identifier]!r} is no participant's number.")
        first, last = split_name(row[names[0]]) if names else ("", "")
        given, email = tuple(row[c] for c in ids if row[c]), row[emails[0]] if emails else ""
        found.append(Person(given, first, last, email, participant=number[2], line=line))
    return found


def maximum_column(sheet: Sheet) -> int | None:
    if (column := sheet.titled(*_MAXIMUM)) is not None:
        return column
    # The last such column: the grades before it may all be equal too.
    for column in reversed(range(2, len(sheet.titles))):
        cells = {row[column] for row in sheet.rows.values()}
        followed = (
            any(later > column for later in _time_columns(sheet)) if len(cells) == 1 else False
        )
        if followed and read_points(cells.pop()) and column != sheet.titled(*_GRADE):
            return column
    return None


def grade_column(sheet: Sheet) -> int | None:
    if (column := sheet.titled(*_GRADE)) is not None:
        return column
    maximum = maximum_column(sheet)
    if maximum and all(read_points(cell) is not None for cell in sheet.cells(maximum - 1)):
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
        return all(c == "-" or re.search(r"\d{4}.{0,40}\d[:.]\d\d", c[:100]) for c in cells)

    return list(filter(holds_times, range(len(sheet.titles))))
