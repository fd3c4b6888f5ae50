"""Tell the header row from the titles and notes above it, or say that it is in doubt."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice

from helpers.data.tables.columns import tidy
from helpers.data.tables.errors import Doubt, TableError, quoted
from helpers.data.tables.grid import Grid
from helpers.data.tables.numbers import read_number

__all__ = ["find_header"]

_SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Header:
    """`index` is its place among a grid's rows. With no header it is -1, and `line` is 0."""

    index: int
    line: int
    cells: list[str]
    names: dict[int, str]
    # The lines above it that hold text.
    titles: list[int]


def header_of(grid: Grid, header_line: int | None) -> Header:
    filled = [index for index, row in enumerate(grid.rows) if "".join(row).strip()]
    if header_line == 0:
        start = -1
        width = max(len(grid.rows[index]) for index in filled[: 1 if grid.separator else None])
        cells = [f"column_{place + 1}" for place in range(width)]
    else:
        if header_line is not None and header_line not in (grid.lines[index] for index in filled):
            raise TableError(f"{grid.name}: header_line={header_line!r} is not a line with text.")
        start = find_header(grid) if header_line is None else grid.lines.index(header_line)
        cells = grid.rows[start]
    rows = [grid.rows[index] for index in filled if index > start and grid.rows[index] != cells]
    where = f"{grid.name}, line {grid.lines[max(start, 0)]}"
    if not rows:
        raise TableError(f"{where}: there are no rows of data below this header.")
    if grid.separator != " ":
        _refuse_spaces_between_numbers(where, cells, rows[:20])
    if header_line is None:
        _refuse_data_as_header(where, grid.lines[start], cells, rows[0])
    titles = [grid.lines[index] for index in filled if index < start]
    return Header(
        start, grid.lines[start] if start >= 0 else 0, cells, _names(where, cells, rows), titles
    )


def find_header(grid: Grid) -> int:
    """The index in `grid.rows` of the row that names the columns.

    That is the first row that fills every column, if only notes stand above it. A note has one
    cell or starts with "# ". Two cells, as in "Exported by:, Ada", are a note only where the
    header is set apart from them by an empty row, or from the data by holding no number.
    """
    numbered = ((index, _filled(row)) for index, row in enumerate(grid.rows))
    filled = dict(islice(((index, cells) for index, cells in numbered if cells), _SAMPLE_ROWS))
    used = set().union(*filled.values())
    # pandas and R leave the column of row labels unnamed.
    named = used - {min(used)} or used
    numeric = {i for i in filled if any(read_number(cell.strip()) for cell in grid.rows[i])}

    rows = [i for i, cells in filled.items() if len(cells) > 1 or cells == named] or list(filled)
    # Directly above the numbers, "# x, y" is the header as NumPy writes it.
    while (
        numeric and rows[1:] and grid.rows[rows[0]][0].startswith("# ") and rows[1] not in numeric
    ):
        rows.pop(0)
    first, whole = rows[0], next((index for index in rows if filled[index] >= named), None)
    if whole is None or whole == first or whole in numeric:
        return first

    set_apart = whole - 1 not in filled or any(index > whole for index in numeric)
    if set_apart and all(len(filled[i]) <= max(2, len(used) / 2) for i in rows if i < whole):
        return whole
    upper, lower = grid.lines[first], grid.lines[whole]
    raise Doubt(
        f"{grid.name}: the columns could be named on line {upper}, which leaves some without a "
        f"name, or on line {lower}.",
        "header_line",
        f"Pass header_line={upper} or header_line={lower}.",
    )


def _filled(row: list[str]) -> set[int]:
    return {column for column, cell in enumerate(row) if cell.strip()}


def _numeric(cells: list[str]) -> set[int]:
    return {place for place, cell in enumerate(cells) if read_number(cell.strip())}


def _refuse_data_as_header(where: str, line: int, header: list[str], below: list[str]) -> None:
    if _numeric(header) and _numeric(header) >= _numeric(below) & _filled(header):
        raise TableError(
            f"{where} holds numbers where the column names should be. Pass header_line=0 if the "
            f"table has no header, or header_line={line} if these are the names."
        )


def _refuse_spaces_between_numbers(where: str, header: list[str], rows: list[list[str]]) -> None:
    """Beside other columns it takes several decimals, or a telephone number would be suspect."""
    spread = [row[0].split() for row in rows]
    counts = {len(cells) for cells in spread}
    if len(counts) > 1 or counts <= {0, 1} or _numeric(rows[0][:1]):
        return
    is_alone = (
        len(header) == 1 and {len(header[0].split())} == counts and all(map(_numeric, spread))
    )
    if is_alone or all(len(_numeric(cells)) > 2 and "." in "".join(cells) for cells in spread):
        raise TableError(f'{where}: spaces seem to part the columns. Pass separator=" ".')


def _names(where: str, header: list[str], rows: list[list[str]]) -> dict[int, str]:
    cleaned = (" ".join(tidy(cell).split()) for cell in header)
    names = {place: name for place, name in enumerate(cleaned) if name}
    if repeated := [name for name, count in Counter(names.values()).items() if count > 1]:
        raise TableError(f"{where}: two columns are called {quoted(repeated[0])}. Rename one.")
    if 0 not in names and any(row[0].strip() for row in rows):
        # pandas and R write their row labels as a first column without a name.
        names = {0: "row" if "row" not in names.values() else "column_1", **names}
    return names
