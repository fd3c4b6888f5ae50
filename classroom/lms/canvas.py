"""Canvas: the names of the files in its zip, its gradebook export, and the file that it imports."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from classroom.course.errors import CourseError
from classroom.lms.grades import (
    Column,
    GradeFile,
    Request,
    Row,
    column_cells,
    files_without_gaps,
    lines_of_students,
    number,
    require_download,
)
from classroom.lms.people import Directory, Person, squashed
from classroom.lms.sheets import Sheet, readings, split_name

# A name keeps its combining marks, which `\w` lacks.
_NAME = re.compile(r"(?P<name>[\w\x80-\U0010ffff]*?)(?P<late>_LATE|_late)?")
_NUMBERS = re.compile(
    r"(?=_(?P<user>\d{1,20})_(?:(?P<id>\d{1,20})_(?P<file>.+)|(?:text|link)\.html)$)"
)
ANONYMOUS = re.compile(r"(LATE_)?anon_\w+?_\d+_.+")
_IDENTITY = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
_EXCUSED = "EX"
# The second is for a student who does not have the assignment.
_NOT_TO_FILL = {_EXCUSED, "N/A"}


@dataclass(frozen=True)
class FileName:
    """`<name>[_LATE]_<user>_<attachment>_<file>`. Text typed into Canvas has no attachment."""

    name: str
    is_late: bool
    user: str
    attachment: int
    file: str


def read_file_name(text: str, directory: Directory, groups: Collection[str]) -> list[FileName]:
    """Its readings. A group's name may end in a number, and a file's own may hold two.

    Several are left only where the roster and the groups do not say which is right.
    """
    found = [
        FileName(who["name"], bool(who["late"]), at["user"], int(at["id"] or 0), at["file"] or "")
        for at in _NUMBERS.finditer(text)
        if (who := _NAME.fullmatch(text[: at.start()]))
    ]
    users = {reading: directory.identified(Person(canvas_id=reading.user)) for reading in found}
    named = [
        reading
        for reading in found
        if squashed(reading.name) in map(squashed, groups)
        or users[reading] & directory.namesakes(Person(last_name=reading.name))
    ]
    return named[-1:] or [reading for reading in found if users[reading]] or found[:1]


def return_name(person: str, address: str, file: str) -> str:
    """Canvas takes the first two numbers of a name, so the person's part has none."""
    letters = "".join(filter(str.isalpha, squashed(person))) or "student"
    return f"{letters}_{address}_{file}"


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
        user, sis, login, full, first, last = ("" if c is None else row[c] for c in columns)
        # Canvas's Test Student has a hash for a login. The row on posting names nobody.
        is_test_student = not sis and re.fullmatch(r"[0-9a-f]{32,40}", login)
        if row is maxima or is_test_student or not (user or sis or login or full or last):
            continue
        if not re.fullmatch(r"\d*", user):
            raise sheet.error(line, f"{user!r} is no Canvas id. Download the sheet again.")
        first, last = split_name(full) if full else (first, last)
        ids, email = tuple(filter(None, (sis, login))), login if "@" in login else ""
        found.append(Person(ids, first, last, email, canvas_id=user, line=line))
    return found


def grade_files(request: Request) -> list[GradeFile]:
    """An import reads every column, so ours holds only the identities and our own grades."""
    if request.sheet:
        return _from_sheet(request.sheet, request)
    known = request.directory.students
    cells = {
        grades.assignment: {student: number(points) for student, points in grades.points.items()}
        | dict.fromkeys(grades.excused, _EXCUSED)
        for grades in request.term
    }
    graded = {s: known.get(s, Person((s,))) for s in sorted(set().union(*cells.values()))}
    if unknown := [student for student, person in graded.items() if not person.canvas_id]:
        request.notes.append(
            f"{len(unknown)} students have no Canvas id here, so Canvas will look for them by "
            "SIS id and name. Giving its gradebook export as --sheet is safer."
        )
    identities = {s: [_sortable(p), p.canvas_id, s, p.ids[-1], ""] for s, p in graded.items()}
    heads = {
        grades.assignment: (grades.assignment, number(grades.maximum)) for grades in request.term
    }
    return files_without_gaps(cells, lambda names: _heading([heads[n] for n in names]), identities)


def _from_sheet(sheet: Sheet, request: Request) -> list[GradeFile]:
    require_download(sheet, is_gradebook(sheet), "Canvas's gradebook export (Grades > Export)")
    on_sheet = {person.line: person for person in people(sheet)}
    lines = lines_of_students(sheet, list(on_sheet.values()), request)
    cells, heads, used = {}, {}, dict[int, str]()
    for grades in request.term:
        name = grades.assignment
        column = _column(sheet, name, request.titles.get(name))
        if (other := used.setdefault(column.place, name)) != name:
            raise CourseError(f"{other} and {name} would share one column.")
        closed = {
            s for s, n in lines.items() if sheet.rows[n][column.place].upper() in _NOT_TO_FILL
        }
        excused = {s: _EXCUSED for s in grades.excused if s in lines and s not in closed}
        cells[name] = column_cells(sheet, column, grades, lines, closed, request) | excused
        heads[name] = sheet.titles[column.place], column.maximum
    places = [sheet.titled(title) for title in _IDENTITY[1:]]
    identities = {
        s: [_sortable(on_sheet[n]), *("" if c is None else sheet.rows[n][c] for c in places)]
        for s, n in lines.items()
    }
    return files_without_gaps(
        cells,
        lambda names: _heading([heads[name] for name in names]),
        identities,
        sheet.grid.separator or ",",
    )


def _heading(columns: list[tuple[str, str]]) -> list[Row]:
    titles, maxima = zip(*columns, strict=True)
    points = [["Points Possible", "", "", "", "", *maxima]] if all(map(readings, maxima)) else []
    return [[*_IDENTITY, *titles], *points]


def _sortable(person: Person) -> str:
    return ", ".join(filter(None, (person.last_name, person.first_name))) or person.label


def _column(sheet: Sheet, assignment: str, title: str | None) -> Column:
    # A title ends in the assignment's number: "Problem set 1 (512)".
    numbered = enumerate(re.fullmatch(r"(.*?) ?\(\d+\)", full) for full in sheet.titles)
    columns = {place: found[1] for place, found in numbered if found}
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
    maxima = points_possible(sheet)
    return Column(found[0], maxima[found[0]] if maxima else "")


def _stands_for(title: str, assignment: str) -> bool:
    """ps1 is "PS 1: regression" and "Problem set 1", but neither "ps10" nor "ps1 quiz"."""
    words = re.findall(r"\d+|[^\W\d_]+", re.split(r"[:(–—]| - ", title)[0].casefold())
    initials = "".join(word if word.isdigit() else word[0] for word in words)
    return squashed(assignment) in ("".join(words), initials)
