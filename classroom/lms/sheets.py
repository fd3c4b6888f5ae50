"""A table of people: its header, its rows and the names that its columns go by."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from classroom.course.errors import CourseError
from classroom.lms.people import squashed
from helpers.data.tables.cells import read_number, tidy
from helpers.data.tables.errors import Doubt, TableError
from helpers.data.tables.files import Grid, read_grid
from helpers.data.tables.header import find_header

_TITLES = {
    "number": "id, student id, id number, student number, student no, student nr, sid, user id, "
    "sis id, sis user id, matriculation number, registration number, roll number, roll no, "
    "Matrikelnummer, Matrikelnr, ID-Nummer, numéro d'identification, numéro étudiant, matricule, "
    "número de ID, matrícula",
    "login": "login, login id, sis login id, username, netid, Anmeldename, Benutzername, "
    "nom d'utilisateur, nombre de usuario",
    "email": "email, email address, mail, student email, E-Mail-Adresse, courriel, "
    "adresse de courriel, adresse e-mail, correo, correo electrónico, dirección de correo",
    "first": "first name, first names, first, given name, given names, forename, forenames, "
    "Vorname, prénom",
    "last": "last name, last, surname, family name, Nachname, nom de famille, apellido, apellidos",
    "name": "name, full name, student name, vollständiger Name, nom, nom complet, nombre, "
    "nombre completo",
    "student": "student",
    "group": "group, group name, groups, team, team name, Gruppe, groupe, grupo",
    "canvas": "lms user id, lms id, canvas id, canvas user id",
}
_ROLES = {squashed(title): role for role, titles in _TITLES.items() for title in titles.split(",")}
_HEADER_WITHIN = 50
_ADVICE = {
    "encoding": "Name its encoding, such as --encoding cp1252 or --encoding utf-16, or save "
    'it again as "CSV UTF-8" (in Excel, under File > Save As).',
    "sheet": "Save one as CSV.",
    "header_line": "Name every column, and delete the lines above the header.",
}


@dataclass(frozen=True)
class Sheet:
    """`rows` maps a line to its tidied cells. Every row is as wide as `titles`."""

    path: Path
    encoding: str
    grid: Grid
    header_line: int
    titles: list[str]
    rows: dict[int, list[str]]

    def error(self, line: int, message: str) -> CourseError:
        return CourseError(f"{self.path.name}, line {line}: {message}")

    def cells(self, column: int) -> list[str]:
        """A column's filled cells."""
        return [row[column] for row in self.rows.values() if row[column]]

    def titled(self, *titles: str) -> int | None:
        wanted = {squashed(title) for title in titles}
        found = [place for place, title in enumerate(self.titles) if squashed(title) in wanted]
        if len(found) > 1:
            raise self.error(self.header_line, f"{self.listed(found)} are alike. Rename one.")
        return next(iter(found), None)

    def with_role(self, role: str) -> list[int]:
        """The columns that are not empty and whose title means `role`."""
        roles = enumerate(_ROLES.get(squashed(title)) for title in self.titles)
        return [column for column, found in roles if found == role and self.cells(column)]

    def require(self, title: str) -> int:
        column = self.titles.index(title) if self.titles.count(title) == 1 else self.titled(title)
        if column is None:
            raise self.error(self.header_line, f"no column is {title!r}. It has {self.listed()}.")
        return column

    def listed(self, columns: list[int] | None = None) -> str:
        titles = self.titles if columns is None else [self.titles[c] for c in columns]
        return ", ".join(repr(title) for title in titles[:40] if title)


def read_sheet(path: Path, encoding: str | None = None) -> Sheet:
    try:
        grid = read_grid(path, encoding=encoding or "utf-8-sig")
        header = _header(grid)
    except Doubt as doubt:
        raise CourseError(f"{doubt.cause} {_ADVICE[doubt.option]}") from doubt
    except TableError as error:
        raise CourseError(str(error)) from error
    titles = [_tidied(cell) for cell in grid.rows[header]]
    sheet = Sheet(path, encoding or "utf-8", grid, grid.lines[header], titles, {})
    for line, raw in zip(grid.lines[header + 1 :], grid.rows[header + 1 :], strict=True):
        row = [_tidied(cell) for cell in raw]
        if any(row[len(titles) :]):
            raise sheet.error(
                line,
                f"it has more cells than the header on line {sheet.header_line}. Put a cell that "
                f"holds {grid.separator or ','!r} in quotation marks, or title every column.",
            )
        row = (row + [""] * len(titles))[: len(titles)]
        if any(row) and row != titles:
            sheet.rows[line] = row
    return sheet


def _header(grid: Grid) -> int:
    """The row with the most titles that we know. Its shape decides only among equals."""
    known = [sum(squashed(cell) in _ROLES for cell in row) for row in grid.rows[:_HEADER_WITHIN]]
    best = [index for index, count in enumerate(known) if count == max(known)]
    if max(known) and len(best) == 1:
        return best[0]
    by_shape = find_header(grid)
    return by_shape if by_shape in best or not max(known) else best[0]


def _tidied(cell: str) -> str:
    text = " ".join(tidy(cell).split())
    # Two ways of telling a spreadsheet that 007 is text.
    if kept := re.fullmatch(r'="(.*)"|\'(\d+)', text):
        text = kept[1] or kept[2] or ""
    return text


def split_name(full: str) -> tuple[str, str]:
    """(first, last) from "Ada Berg" or "Berg, Ada"."""
    if "," in full:
        last, _, first = full.partition(",")
    else:
        first, _, last = full.rpartition(" ")
    return first.strip(), last.strip()


def readings(cell: str) -> list[float]:
    """The numbers that a cell may mean: none, one, or two for such as "1,000"."""
    found = read_number(cell)
    values = (found.point, found.comma) if found and not found.unit else ()
    return sorted({value for value in values if value is not None})


def with_cells(sheet: Sheet, cells: Mapping[int, Mapping[int, str]]) -> bytes:
    """The file as UTF-8, with these cells replaced, by line and column. The rest is untouched."""
    text, separator = sheet.path.read_bytes().decode(sheet.encoding), sheet.grid.separator or ","
    lines = re.split(r"(\r\n|\r|\n)", text)  # A line, its ending, the next line, and so on.
    rows = dict(zip(sheet.grid.lines, sheet.grid.rows, strict=True))
    for line, changes in sorted(cells.items(), reverse=True):
        row, first = rows[line], 2 * (line - 1)
        span = slice(first, first + 2 * "".join(row).count("\n") + 1)
        # A cell that holds the separator falls into one more piece for each.
        pieces = iter("".join(lines[span]).split(separator))
        written = [separator.join(islice(pieces, cell.count(separator) + 1)) for cell in row]
        written += [""] * (max(changes) + 1 - len(written))
        for place, new in changes.items():
            needs_quotes = written[place].endswith('"') or separator in new
            written[place] = f'"{new}"' if needs_quotes else new
        lines[span] = [separator.join(written)]
    return "".join(lines).encode()
