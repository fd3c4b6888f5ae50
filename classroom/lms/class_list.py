"""A plain class list, which Moodle's list of participants also is."""

from dataclasses import dataclass

from classroom.lms.people import Person, squashed
from classroom.lms.sheets import Sheet, split_name

_EMPTY = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?"}
_SUMS = {"total", "totals", "sum", "count", "average", "mean", "grandtotal"}
# Moodle's title for a column that many sites leave empty for some people.
_OPTIONAL_NUMBERS = {"idnumber", "idnummer", "numerodidentification", "numerodeid"}


@dataclass(frozen=True)
class Columns:
    """The titles that the instructor named, where they did."""

    id: str | None = None
    name: str | None = None
    email: str | None = None


def people(sheet: Sheet, named: Columns) -> list[Person]:
    email = sheet.require(named.email) if named.email else _only(sheet, "email", "--email-column")
    ids = _id_columns(sheet, named, email)
    first, last, full = _name_columns(sheet, named, ids)
    canvas = _only(sheet, "canvas", None)
    may_be_empty = not named.id and squashed(sheet.titles[ids[0]]) in _OPTIONAL_NUMBERS
    found = []
    for line, row in sheet.rows.items():
        cells = {None: ""} | dict(enumerate(row))
        given = tuple(row[c] for c in ids if row[c].casefold() not in _EMPTY)
        if row[ids[0]].casefold() in _EMPTY and not may_be_empty:
            raise sheet.error(
                line,
                f"there is no id under {sheet.titles[ids[0]]!r}. Fill it in, delete the row, or "
                "name another column with --id-column.",
            )
        if squashed(row[ids[0]]) in _SUMS or row[ids[0]].startswith("#"):
            raise sheet.error(
                line, f"{row[ids[0]]!r} looks like a note, not an id. Delete the row."
            )
        names = split_name(cells[full]) if full is not None else (cells[first], cells[last])
        address = cells[email] if cells[email].casefold() not in _EMPTY else ""
        if address and "@" not in address:
            raise sheet.error(line, f"{address!r} is no email address. Mend or delete it.")
        canvas_id = cells[canvas] if cells[canvas].casefold() not in _EMPTY else ""
        given = () if ids == [email] else given
        found.append(Person(given, *names, address, canvas_id, line=line))
    return found


def _id_columns(sheet: Sheet, named: Columns, email: int | None) -> list[int]:
    """The column of ids, then others by which the student is also known."""
    logins = sheet.with_role("login")
    if named.id:
        chosen = sheet.require(named.id)
        return [chosen, *(column for column in logins if column != chosen)]
    if (number := _only(sheet, "number", "--id-column")) is not None:
        return [number, *logins]
    if (login := _only(sheet, "login", "--id-column")) is not None:
        return [login]
    # A column called "Student" may hold ids or names.
    for column in sheet.with_role("student"):
        if not any(" " in cell for cell in sheet.cells(column)):
            return [column]
    if email is None:
        raise sheet.error(
            sheet.header_line,
            f"none of {sheet.listed()} is known as a column of ids. Name it with --id-column, or "
            "add a header such as id,first name,last name,email.",
        )
    return [email]


def _name_columns(sheet: Sheet, named: Columns, ids: list[int]) -> list[int | None]:
    """First, last and full name: either the first two or the third."""
    if named.name:
        return [None, None, sheet.require(named.name)]
    first, last = _only(sheet, "first", "--name-column"), _only(sheet, "last", "--name-column")
    if first is not None and last is not None:
        return [first, last, None]
    full = _only(sheet, "name", "--name-column")
    # Beside "Vorname" or "Apellidos", "Name" or "Nombre" is the other half.
    if first is not None or last is not None:
        return [full if first is None else first, full if last is None else last, None]
    if full is None:
        full = next((c for c in sheet.with_role("student") if c not in ids), None)
    return [None, None, full]


def _only(sheet: Sheet, role: str, option: str | None) -> int | None:
    columns = sheet.with_role(role)
    if len({tuple(row[c] for row in sheet.rows.values()) for c in columns}) > 1:
        advice = f"Choose one with {option}, or rename the others." if option else "Rename one."
        raise sheet.error(sheet.header_line, f"{sheet.listed(columns)} mean the same. {advice}")
    return next(iter(columns), None)
