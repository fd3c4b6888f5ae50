"""Read a CSV or Excel table as people really save it, or say what stands in the way."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers._printing import say
from helpers.data.tables import suspects
from helpers.data.tables.body import body_of, empty_and_repeated, foresee
from helpers.data.tables.cells import read_number
from helpers.data.tables.columns import Column
from helpers.data.tables.errors import TableError, quoted
from helpers.data.tables.files import open_table
from helpers.data.tables.header import header_of

__all__ = ["TableError", "read_table"]

_ROWS_SHOWN = _MOST_LISTED = 6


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
    by_line: bool = False,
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

    The limits are 100 MB and 5,000,000 cells. The index counts from 0, unless it is `by_line`.
    """
    skipped, kept, as_text = _listed(skip_lines), _listed(keep_lines), _listed(text_columns)
    gaps, real = [str(mark) for mark in _listed(missing)], _listed(keep_values)
    if decimal not in (None, ".", ","):
        raise TableError(f'decimal must be "." or ",", not {decimal!r}.')
    lines = [header_line or 0, *skipped]
    if not all(isinstance(n, int | np.integer) and 0 <= n < 1e9 for n in lines):
        raise TableError("header_line and skip_lines take the numbers of lines, such as 2.")
    text = open_table(Path(path), separator, sheet, encoding).without(skipped)
    text.refuse_stray_quote()
    header = header_of(text, header_line, skipped)
    if unknown := [name for name in as_text if name not in header.names.values()]:
        raise TableError(f"{text.name} has no column {unknown[0]!r}: {[*header.names.values()]}.")
    numeric, usual = foresee(text, header, gaps)
    numeric = {place for place in numeric if header.names[place] not in as_text}
    empty, repeats = empty_and_repeated(text, header)
    body = body_of(text, header, empty, [*skipped, *repeats], numeric, decimal or usual, gaps)
    suspects.refuse_labelled_summary(text.name, body, kept)

    columns, numbers, units = dict[str, Any](), {}, []
    codes = [found.point or found.comma or 0 for found in map(read_number, gaps) if found]
    for name, (_, cells) in zip(header.names.values(), body.items(), strict=True):
        if (x := cells.to_numpy()).dtype == object:
            column = Column(text.name, name, cells, gaps)
            if name in as_text or column.holds_labels():
                columns[name] = column.labels()
                continue
            x = column.numbers(decimal, usual)
            units += [f"the unit {column.unit.strip()!r} in {name!r}"] if column.unit else []
        x = numbers[name] = np.where(np.isin(x, codes), np.nan, x) if codes else x.copy()
        suspects.refuse_code(text.name, name, x, body.index, real)
        is_whole = x[0] % 1 == 0 and (np.floor(x) == x).all() and np.abs(x).max() < 2**53
        columns[name] = x.astype(np.int64) if is_whole else x
    table = pd.DataFrame(columns, body.index, copy=False)
    suspects.refuse_unlabelled_summary(text.name, table, numbers, kept)

    notes = {
        "Left out above the header": [f"line {n}, {quoted(t)}" for n, t in header.titles.items()],
        "Left out as you asked": [f"line {line}" for line in skipped],
        "Left out as repeats of the header": [f"line {line}" for line in repeats],
        "Left out of the numbers": units,
    }
    if not quiet:
        say(_report(text.name, table, notes))
    table.attrs["text_columns"] = as_text  # So that table_to_arrays does not ask about them again.
    return table if by_line else table.reset_index(drop=True)


def _listed(option: Any) -> list[Any]:
    return [option] if isinstance(option, str | int | float) else list(option)


def _report(file: str, table: pd.DataFrame, notes: dict[str, list[str]]) -> str:
    size, gaps = f"{len(table):,} rows and {table.shape[1]:,} columns", table.isna().sum()
    lines = [f"Read {size} from {file}. Each row has its line's number."]
    lines.append(table.to_string(max_rows=_ROWS_SHOWN, max_cols=10, max_colwidth=20))
    missing = [f"{count:,} in {name!r}" for name, count in gaps[gaps > 0].items()]
    for title, items in (notes | {"Missing values": missing}).items():
        more = f"; and {len(items) - _MOST_LISTED:,} more" * (len(items) > _MOST_LISTED)
        lines += [f"{title}: {'; '.join(items[:_MOST_LISTED])}{more}."] if items else []
    return "\n".join(lines)
