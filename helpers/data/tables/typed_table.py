"""Read a CSV or Excel table as people really save it, or say what stands in the way."""

import os
import re
from collections import Counter
from collections.abc import Iterable

import pandas as pd

from helpers.data.tables.columns import classify, tidy, to_series
from helpers.data.tables.errors import MAX_CELLS, TableError, quoted
from helpers.data.tables.grid import Grid, read_grid
from helpers.data.tables.header import find_header
from helpers.data.tables.numbers import read_number

__all__ = ["TableError", "read_table"]

_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


def read_table(
    path: str | os.PathLike[str],
    *,
    decimal: str | None = None,
    separator: str | None = None,
    header_line: int | None = None,
    skip_lines: Iterable[int] = (),
    missing: Iterable[str | float] = (),
    text_columns: Iterable[str] = (),
    sheet: str | None = None,
    encoding: str = "utf-8-sig",
) -> pd.DataFrame:
    """Read a CSV or .xlsx file into columns of numbers and of text, with NaN for missing values.

    Titles and empty rows are passed over. Where the file could mean two things, a `TableError`
    names the line and the option that settles it:

    - `decimal`: "." or ",". `separator`: the character between cells.
    - `header_line`: the line that names the columns, counted from 1, or 0 if there is none.
    - `skip_lines`: lines that are not data, such as units or totals.
    - `missing`: further marks of a missing value, such as -999.
    - `text_columns`: columns to keep as text even if they look like numbers.
    - `sheet`: the name of a workbook's sheet. `encoding`: that of a text file.

    The limits are 100 MB and 5,000,000 cells. The index is the row's position, from 0.
    """
    grid = read_grid(path, separator=separator, sheet=sheet, encoding=encoding)
    table = table_from_grid(grid, decimal, header_line, skip_lines, missing, text_columns)
    return table.reset_index(drop=True)


def table_from_grid(
    grid: Grid,
    decimal: str | None = None,
    header_line: int | None = None,
    skip_lines: Iterable[int] = (),
    missing: Iterable[str | float] = (),
    text_columns: Iterable[str] = (),
) -> pd.DataFrame:
    """The typed table, indexed by line number so that later checks can name a line."""
    if decimal not in (None, ".", ","):
        raise TableError(f'decimal must be "." or ",", not {decimal!r}.')
    names, lines, rows = _split(_without(grid, set(_listed(skip_lines))), header_line)
    marks, as_text = [str(mark) for mark in _listed(missing)], _listed(text_columns)
    if unknown := [name for name in as_text if name not in names.values()]:
        raise TableError(f"{grid.name} has no column {unknown[0]!r}, only {list(names.values())}.")

    columns = []
    for place, name in names.items():
        cells = [row[place] if place < len(row) else "" for row in rows]
        columns.append(classify(grid.name, name, lines, cells, marks, name in as_text))
    # A column such as 1.234, 5.678 borrows its decimal mark from the columns that show theirs.
    shown = [mark for mark in ".," if any(c.first_needing(mark) is not None for c in columns)]
    usual = shown[0] if len(shown) == 1 else None
    if not shown and grid.separator == "," and len(names) > 1:
        has_comma = any("," in (cell or "") for c in columns if c.readings for cell in c.cells)
        usual = None if has_comma else "."
    table = pd.DataFrame({column.name: to_series(column, decimal, usual) for column in columns})
    return table.set_axis(lines)


def _listed(option: Iterable) -> list:
    return [option] if isinstance(option, str | int | float) else list(option)


def _without(grid: Grid, skipped: set[int]) -> Grid:
    rows = [[] if line in skipped else row for line, row in zip(grid.lines, grid.rows, strict=True)]
    if not any("".join(row).strip() for row in rows):
        raise TableError(f"{grid.name}: skip_lines leaves nothing to read.")
    return Grid(grid.name, rows, grid.lines, grid.separator)


def _split(
    grid: Grid, header_line: int | None
) -> tuple[dict[int, str], list[int], list[list[str]]]:
    """Return the column names by position, and the line numbers and cells of the data rows."""
    filled = [index for index, row in enumerate(grid.rows) if "".join(row).strip()]
    if header_line == 0:
        start = -1
        width = max(len(grid.rows[index]) for index in filled[: 1 if grid.separator else None])
        header = [f"column_{place + 1}" for place in range(width)]
    else:
        if header_line is not None and header_line not in (grid.lines[index] for index in filled):
            raise TableError(f"{grid.name}: header_line={header_line!r} is not a line with text.")
        start = find_header(grid) if header_line is None else grid.lines.index(header_line)
        header = grid.rows[start]
    # Files that were joined end to end repeat their header.
    body = [index for index in filled if index > start and grid.rows[index] != header]
    lines, rows = [grid.lines[index] for index in body], [grid.rows[index] for index in body]
    where = f"{grid.name}, line {grid.lines[max(start, 0)]}"
    if not rows:
        raise TableError(f"{where}: there are no rows of data below this header.")
    if len(rows) * len(header) > MAX_CELLS:
        raise TableError(f"{grid.name} is over the limit of {MAX_CELLS:,} cells.")
    if header_line is None:
        _refuse_data_as_header(where, grid.lines[start], header, rows)
    names = _names(where, header, rows)
    _refuse_misfits(grid, names, len(header), lines, rows)
    return names, lines, rows


def _refuse_data_as_header(where: str, line: int, header: list[str], rows: list[list[str]]) -> None:
    def numeric(row: list[str]) -> set[int]:
        return {place for place, cell in enumerate(row) if read_number(cell.strip())}

    filled = {place for place, cell in enumerate(header) if cell.strip()}
    if numeric(header) and numeric(header) >= numeric(rows[0]) & filled:
        raise TableError(
            f"{where} holds numbers where the column names should be. Pass header_line=0 if the "
            f"table has no header, or header_line={line} if these are the names."
        )
    words = header[0].split()
    if len(header) == 1 and len(words) > 1 and not numeric(rows[0]):
        spread = [row[0].split() for row in rows[:20]]
        if all(len(cells) == len(words) and numeric(cells) for cells in spread):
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


def _refuse_misfits(
    grid: Grid, names: dict[int, str], width: int, lines: list[int], rows: list[list[str]]
) -> None:
    unnamed = [place for place in range(width) if place not in names]
    needed = max(names) + 1 if grid.separator else 0  # A sheet does not store its last blanks.
    for line, row in zip(lines, rows, strict=True):
        skip = f"pass skip_lines=[{line}] if the line is not data"
        if len(row) < needed or "".join(row[width:]).strip():
            cause = "Fill in the row"
            if len(row) > width:
                cause = f"Put quotes round any cell that holds {grid.separator!r}"
                cause = cause if grid.separator else "Name the extra column"
            raise TableError(
                f"{grid.name}, line {line} has {len(row)} cell{'s' * (len(row) > 1)}, but the "
                f"header has {width}. {cause}, or {skip}, or header_line= if the header is lower."
            )
        for place in unnamed:
            if place < len(row) and row[place].strip():
                raise TableError(
                    f"{grid.name}, line {line}: {quoted(row[place])} is in column {place + 1}, "
                    f"which has no name in the header. Name the column, or {skip}."
                )
    openings = [next(cell.strip() for cell in row if cell.strip()) for row in rows]
    summaries = [place for place, cell in enumerate(openings) if _SUMMARY.fullmatch(cell)]
    if summaries and summaries[0] >= max(len(rows) - 3, len(summaries) + 1):
        first = summaries[0]
        raise TableError(
            f"{grid.name}, line {lines[first]}: {quoted(openings[first])} looks like a summary "
            f"of the rows above. Pass skip_lines={[lines[place] for place in summaries]}, or "
            "reword the cell if the line is data."
        )
