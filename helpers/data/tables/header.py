"""Tell the header row from the titles and notes above it, or say that it is in doubt."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

from helpers.data.tables.cells import as_shown, read_number, tidy
from helpers.data.tables.errors import Doubt, TableError, quoted
from helpers.data.tables.files import Grid
from helpers.data.tables.text import Text

__all__ = ["find_header"]

_SAMPLE_ROWS, _SAMPLE_SIZE = 200, 100_000


@dataclass(frozen=True)
class Header:
    """`names` are by place. `titles` above it, and the `sample` of rows below, are by line."""

    cells: list[str]
    names: dict[int, str]
    titles: dict[int, str]
    sample: dict[int, list[str]]

    def column(self, place: int) -> set[str]:
        return {row[place].strip() for row in self.sample.values() if place < len(row)}


def find_header(grid: Grid) -> int:
    """The index in `grid.rows` of the row that names the columns.

    That is the first row that fills every column, if only notes stand above it. A note has one
    cell or starts with "# ". Two cells, as in "Exported by:, Ada", are a note only where the
    header is set apart from them by an empty row, or from the data by holding no number.
    """
    numbered = ((index, _filled(row)) for index, row in enumerate(grid.rows))
    filled = dict(islice(((index, cells) for index, cells in numbered if cells), _SAMPLE_ROWS))
    used = set().union(*filled.values())
    named = used - {min(used)} or used  # pandas and R leave the column of row labels unnamed.
    numeric = {i for i in filled if any(read_number(cell.strip()) for cell in grid.rows[i])}

    rows = [i for i, cells in filled.items() if len(cells) > 1 or cells == named] or list(filled)
    # Directly above the numbers, "# x, y" is the header as NumPy writes it.
    while numeric and rows[1:] and grid.rows[rows[0]][0][:2] == "# " and rows[1] not in numeric:
        rows.pop(0)
    first, whole = rows[0], next((index for index in rows if filled[index] >= named), None)
    if whole is None or whole == first or whole in numeric:
        return first
    set_apart = whole - 1 not in filled or any(index > whole for index in numeric)
    if set_apart and all(len(filled[i]) <= max(2, len(used) / 2) for i in rows if i < whole):
        return whole
    upper, lower = grid.lines[first], grid.lines[whole]
    cause = f"the columns could be named on line {upper}, with gaps, or on line {lower}."
    advice = f"Pass header_line={upper} or header_line={lower}."
    raise Doubt(f"{grid.name}: {cause}", "header_line", advice)


def header_of(text: Text, asked: int | None, skipped: Collection[int]) -> Header:
    """`asked` is its line, or 0 if there is none."""
    last = max(asked or 0, 5000) + len(skipped) + _SAMPLE_ROWS
    start = text.first_rows((asked or 0) + 3, _SAMPLE_SIZE)
    every = {line: row for line, row in start.items() if line <= last and line not in skipped}
    rows = {line: row for line, row in every.items() if "".join(row).strip()}
    if not rows or (asked and asked not in rows):
        raise TableError(f"{text.name}: header_line or skip_lines leaves no header to read.")
    grid = Grid(text.name, list(every.values()), list(every), text.separator)
    line = grid.lines[find_header(grid)] if asked is None else asked
    cells = rows.get(line) or [f"column_{k + 1}" for k in range(len(rows[min(rows)]))]
    below = dict(islice(((n, row) for n, row in rows.items() if n > line), _SAMPLE_ROWS))
    where, sample = f"{text.name}, line {line or min(rows)}", list(below.values())
    if all(row == cells for row in sample):
        raise TableError(f"{where}: there are no rows of data below this header.")
    if text.separator in ",;|\t" and _is_parted_by_spaces(cells, sample[:20]):
        raise TableError(f'{where}: spaces seem to part the columns. Pass separator=" ".')
    if asked is None and (seen := _like_data(cells, sample)):
        raise TableError(
            f"{where} holds {seen} where the column names should be. Pass header_line=0 if the "
            f"table has no header, or header_line={line} if these are the names."
        )
    names = {p: " ".join(tidy(as_shown(cells[p])).split()) for p in sorted(_filled(cells))}
    if repeated := [name for name, count in Counter(names.values()).items() if count > 1]:
        raise TableError(f"{where}: two columns are called {quoted(repeated[0])}. Rename one.")
    if 0 not in names and any(row[0].strip() for row in sample):  # Row labels, from pandas or R.
        names = {0: "row" if "row" not in names.values() else "column_1", **names}
    titles = {n: " ".join(filter(None, row)) for n, row in rows.items() if n < line}
    return Header(cells, names, titles, below)


def _filled(row: list[str]) -> set[int]:
    return {place for place, cell in enumerate(row) if cell.strip()}


def _numeric(row: list[str]) -> set[int]:
    return {place for place, cell in enumerate(row) if read_number(cell.strip())}


def _like_data(header: list[str], rows: list[list[str]]) -> str:
    above, below = _numeric(header), _numeric(rows[0])
    if above or below:
        return "numbers" if above and above >= below & _filled(header) else ""
    pairs = (pair for row in rows if row != header for pair in zip(header, row, strict=False))
    return "labels of its rows" if any(name == cell != "" for name, cell in pairs) else ""


def _is_parted_by_spaces(header: list[str], rows: list[list[str]]) -> bool:
    """Beside other columns it takes several decimals, or a telephone number would be suspect."""
    spread = [row[0].split() for row in rows]
    if min(map(len, spread)) < 2 or _numeric(rows[0][:1]):
        return False
    if len(header) == 1 and {len(header[0].split())} == set(map(len, spread)):
        return all(map(_numeric, spread))
    return all(len(_numeric(cells)) > 2 and "." in "".join(cells) for cells in spread)
