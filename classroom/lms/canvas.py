"""Canvas's gradebook export, and the names of the files in its zip."""

import re

from classroom.lms.people import Person, squashed
from classroom.lms.sheets import Sheet, split_name

# Neither number can be told from the file's own name, so the first pair of numbers counts.
FILE_NAME = re.compile(
    r"(?P<name>\w*?)(?P<late>_LATE|_late)?_(?P<user>\d{1,20})_"
    r"(?:(?P<file_id>\d{1,20})_(?P<file>.+)|(?P<entry>text|link)\.html)"
)
ANONYMOUS = re.compile(r"(LATE_)?anon_\w+?_\d+_.+")


def is_gradebook(sheet: Sheet) -> bool:
    titles = {squashed(title) for title in sheet.titles}
    named = "student" in titles or {"lastname", "firstname"} <= titles
    marked = bool(titles & {"sisloginid", "sisuserid"}) or points_possible(sheet) is not None
    return named and "id" in titles and marked


def points_possible(sheet: Sheet) -> list[str] | None:
    rows = sheet.rows.values()
    return next((row for row in rows if "pointspossible" in map(squashed, row)), None)


def people(sheet: Sheet) -> list[Person]:
    titles = ("ID", "SIS User ID", "SIS Login ID", "Student", "FirstName", "LastName")
    columns, maxima = [sheet.titled(title) for title in titles], points_possible(sheet)
    found = []
    for line, row in sheet.rows.items():
        number, sis, login, full, first, last = ("" if c is None else row[c] for c in columns)
        # Canvas's Test Student has a hash for a login. The row on posting names nobody.
        is_test_student = not sis and re.fullmatch(r"[0-9a-f]{32,40}", login)
        if row is maxima or is_test_student or not (number or sis or login or full or last):
            continue
        if not re.fullmatch(r"\d*", number):
            raise sheet.error(line, f"{number!r} is no Canvas id. Download the sheet again.")
        first, last = split_name(full) if full else (first, last)
        ids, email = tuple(filter(None, (sis, login))), login if "@" in login else ""
        found.append(Person(ids, first, last, email, canvas_id=number, line=line))
    return found


def assignment_columns(sheet: Sheet) -> dict[int, str]:
    """Titles without the assignment's number: "Problem set 1 (512)" gives "Problem set 1"."""
    found = enumerate(re.fullmatch(r"(.*?) ?\(\d+\)", title) for title in sheet.titles)
    return {column: title[1] for column, title in found if title}
