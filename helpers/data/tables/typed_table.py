"""Read a CSV or Excel table as people really save it, or say what stands in the way."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from helpers._printing import say
from helpers.data.tables import suspects
from helpers.data.tables.body import body_by_pandas, body_of_grid
from helpers.data.tables.columns import Column, as_numbers, classify, to_series
from helpers.data.tables.errors import TableError, quoted
from helpers.data.tables.grid import Grid, Text, open_table
from helpers.data.tables.header import Header, header_of

__all__ = ["TableError", "read_table"]

# A longer text is split by pandas, once this much has shown its header and its decimal mark.
_LONG_TEXT, _SAMPLE_CHARACTERS = 200_000, 50_000
_ROWS_SHOWN, _LINES_NAMED = 3, 6


@dataclass(frozen=True)
class Options:
    decimal: str | None = None
    header_line: int | None = None
    skip_lines: Sequence[int] = ()
    missing: Sequence[str] = ()
    text_columns: Sequence[str] = ()
    keep_lines: Sequence[int] = ()


def read_table(
    path: str | os.PathLike[str],
    *,
    decimal: str | None = None,
    separator: str | None = None,
    header_line: int | None = None,
    skip_lines: Iterable[int] = (),
    keep_lines: Iterable[int] = (),
    missing: Iterable[str | float] = (),
    keep_values: Iterable[float] = (),
    text_columns: Iterable[str] = (),
    sheet: str | None = None,
    encoding: str = "utf-8-sig",
    quiet: bool = False,
) -> pd.DataFrame:
    """Read a CSV or .xlsx file into columns of numbers and of text, with NaN for missing values.

    Unless `quiet`, print both ends of the table and what was left out. Where the file could mean
    two things, a `TableError` names the line and the option that settles it:

    - `decimal`: "." or ",". `separator`: the character between cells.
    - `header_line`: the line that names the columns, counted from 1, or 0 if there is none.
    - `skip_lines`: lines that are not data, such as units or totals.
      `keep_lines`: lines that are data, though they look like totals.
    - `missing`: further marks of a missing value, such as -999.
      `keep_values`: numbers that are real, though they look like such marks.
    - `text_columns`: columns to keep as text even if they look like numbers.
    - `sheet`: the name of a workbook's sheet. `encoding`: that of a text file.

    The limits are 100 MB and 5,000,000 cells. The index is the row's position, from 0.
    """
    if decimal not in (None, ".", ","):
        raise TableError(f'decimal must be "." or ",", not {decimal!r}.')
    marks = [str(mark) for mark in _listed(missing)]
    lines = _listed(skip_lines), marks, _listed(text_columns), _listed(keep_lines)
    source = open_table(path, separator, sheet, encoding)
    table, notes = typed_table(source, Options(decimal, header_line, *lines))
    suspects.refuse_codes(source.name, table, _listed(keep_values))
    if not quiet:
        ends = table.to_string(max_rows=2 * _ROWS_SHOWN, max_cols=10, max_colwidth=20)
        size = f"{len(table):,} rows and {table.shape[1]:,} columns"
        heading = f"Read {size} from {source.name}. Each row has its line's number."
        say("\n".join([heading, ends, *notes]))
    return table.reset_index(drop=True)


def typed_table(source: Grid | Text, options: Options) -> tuple[pd.DataFrame, list[str]]:
    """The table, indexed by line so that later checks can name one, and what was left out."""
    header, body, mark = _split(source, options)
    suspects.refuse_labelled_summary(source.name, body, options.keep_lines)
    columns = _columns(source, header, body, options)
    usual = mark or _usual_mark(source, columns.values(), len(header.names))
    table = pd.DataFrame(
        {
            name: to_series(columns[place], options.decimal, usual)
            if place in columns
            else as_numbers(body[place].to_numpy(float))
            for place, name in header.names.items()
        }
    ).set_axis(body.index)
    suspects.refuse_unlabelled_summary(source.name, table, options.keep_lines)
    return table, list(_left_out(header, table, columns.values(), options.skip_lines))


def _listed(option: Any) -> list[Any]:
    return [option] if isinstance(option, str | int | float) else list(option)


def _split(source: Grid | Text, options: Options) -> tuple[Header, pd.DataFrame, str | None]:
    """The third value is the decimal mark of those columns that are numbers already."""
    if isinstance(source, Grid):
        return *_split_grid(source, options), None
    if len(source.content) > _LONG_TEXT and not source.is_spaced:
        with suppress(TableError):  # The whole file may settle it, or have another fault first.
            if quickly := _split_by_pandas(source, options):
                return quickly
    return *_split_grid(source.grid(), options), None


def _split_by_pandas(
    text: Text, options: Options
) -> tuple[Header, pd.DataFrame, str | None] | None:
    header, sample = _split_grid(text.grid(_SAMPLE_CHARACTERS), options)
    columns = _columns(text, header, sample, options)
    mark = options.decimal or _usual_mark(text, columns.values(), len(header.names))
    # pandas cannot tell 1.234 from 1234 either, and would not know the other marks of a gap.
    mark = None if mark == text.separator or options.missing else mark
    numeric = [place for place, column in columns.items() if column.readings and mark]
    shape = header.line, len(sample.columns), set(options.skip_lines)
    body = body_by_pandas(text, *shape, numeric, mark or ".")
    return None if body is None else (header, body, mark)


def _split_grid(grid: Grid, options: Options) -> tuple[Header, pd.DataFrame]:
    skipped = set(options.skip_lines)
    rows = [[] if line in skipped else row for line, row in zip(grid.lines, grid.rows, strict=True)]
    if not any("".join(row).strip() for row in rows):
        raise TableError(f"{grid.name}: skip_lines leaves nothing to read.")
    header = header_of(grid := replace(grid, rows=rows), options.header_line)
    needed = max(header.names) + 1 if grid.separator else 0  # A sheet omits its last blanks.
    return header, body_of_grid(grid, header.index, header.cells, needed)


def _columns(
    source: Grid | Text, header: Header, body: pd.DataFrame, options: Options
) -> dict[int, Column]:
    """By place, those that are still text."""
    names, as_text, are_stored = header.names, options.text_columns, source.separator is None
    if unknown := [name for name in as_text if name not in names.values()]:
        raise TableError(
            f"{source.name} has no column {unknown[0]!r}, only {list(names.values())}."
        )
    for place in sorted(set(body.columns) - set(names)):
        for line, cell in body[place][body[place].str.strip() != ""].head(1).items():
            raise TableError(
                f"{source.name}, line {line}: {quoted(cell)} is in column {place + 1}, which has "
                f"no name in the header. Name the column, or pass skip_lines=[{line}] if the line "
                "is not data."
            )
    return {
        place: classify(
            source.name, name, body[place], options.missing, name in as_text, are_stored
        )
        for place, name in names.items()
        if body[place].dtype == object
    }


def _usual_mark(source: Grid | Text, columns: Collection[Column], width: int) -> str | None:
    """A column such as 1.234, 5.678 borrows its decimal mark from the columns that show theirs."""
    shown = [mark for mark in ".," if any(c.first_needing(mark) is not None for c in columns)]
    if not shown and source.separator == "," and width > 1:
        has_comma = any("," in (cell or "") for c in columns if c.readings for cell in c.cells)
        return None if has_comma else "."
    return shown[0] if len(shown) == 1 else None


def _left_out(
    header: Header, table: pd.DataFrame, columns: Collection[Column], skipped: Sequence[int]
) -> Iterator[str]:
    for lines, reason in [(header.titles, "above the header"), (skipped, "as you asked")]:
        if lines:
            more = ", ..." * (len(lines) > _LINES_NAMED)
            listed = ", ".join(map(str, lines[:_LINES_NAMED]))
            yield f"Left out line{'s' * (len(lines) > 1)} {listed}{more}, {reason}."
    for column in (column for column in columns if column.unit):
        yield f"Left out the unit {column.unit!r} in {column.name!r}."
    gaps = table.isna().sum()
    if named := [f"{count:,} in {name!r}" for name, count in gaps[gaps > 0].items()]:
        yield f"Missing values: {', '.join(named)}."
