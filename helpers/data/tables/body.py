"""The rows below a header, as a DataFrame of their cells that is indexed by line."""

import io
import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from helpers.data.tables.errors import TableError, require_size
from helpers.data.tables.grid import Grid, Text

_USUAL_GAPS = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?"]


def body_of_grid(grid: Grid, start: int, header: list[str], needed: int) -> pd.DataFrame:
    """Every cell is text. A row needs `needed` cells, and may fill none beyond the header."""
    width, lines, rows = len(header), [], []
    for line, row in zip(grid.lines[start + 1 :], grid.rows[start + 1 :], strict=True):
        # Files that were joined end to end repeat their header.
        if row == header or not "".join(row).strip():
            continue
        if len(row) < needed or "".join(row[width:]).strip():
            raise _misfit(grid, line, len(row), width)
        lines.append(line)
        rows.append(row if len(row) == width else (row + [""] * width)[:width])
        require_size(grid.name, len(rows) * width)
    return pd.DataFrame(rows, index=lines, columns=range(width), dtype=object)


def body_by_pandas(
    text: Text,
    header_line: int,
    width: int,
    skipped: Collection[int],
    numeric: Sequence[int],
    mark: str,
) -> pd.DataFrame | None:
    """The same, many times faster, if each row is one line with `width` cells. Otherwise None.

    Those of the `numeric` columns that pandas can read with this decimal mark come as numbers.
    """
    separator, every = text.separator, text.content.split("\n")
    first = max(header_line + 1 - text.first_line, 0)
    header, filler = every[first - 1] if first else None, f'{separator} \t"'
    numbered = enumerate(every[first:], text.first_line + first)
    kept = {
        n: line
        for n, line in numbered
        if line.strip(filler) and line != header and n not in skipped
    }
    require_size(text.name, len(kept) * width)
    content = "\n".join(kept.values()).encode()
    parting = re.escape(separator.encode())
    if re.search(rb'"(?<=[^%s\n"]")(?=[^%s\n"])' % (parting, parting), content):
        return None  # pandas passes over a quotation mark in the middle of a cell.

    def read(columns: Sequence[int] | None, as_numbers: Sequence[int]) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(content),
            sep=separator,
            header=None,
            usecols=columns,
            decimal=mark,
            dtype={place: object for place in range(width) if place not in as_numbers},
            keep_default_na=False,
            na_values=dict.fromkeys(as_numbers, _USUAL_GAPS),
            low_memory=False,
        )

    try:
        table = read(None, numeric)
    except ValueError:
        return None
    if table.shape != (len(kept), width):
        return None
    has_zeros = any(re.search(start + rb'"?0\d', content) for start in (b"\n", parting))
    if doubtful := [place for place in numeric if not _is_plain(table[place], has_zeros)]:
        table[doubtful] = read(doubtful, [])
    # pandas pads a short row without a word, so the separators must add up.
    words = "".join("".join(table[p].to_numpy()) for p in table if table[p].dtype == object)
    if content.count(separator.encode()) != len(kept) * (width - 1) + words.count(separator):
        return None
    return table.set_axis(np.fromiter(kept, int, len(kept)))


def _is_plain(column: pd.Series, has_zeros: bool) -> bool:
    """Not so if it holds words, or may hold codes with leading zeros or many digits."""
    if column.dtype.kind not in "if" or not column.abs().max() < 1e15:
        return False
    return not has_zeros or bool((column % 1 > 0).any())


def _misfit(grid: Grid, line: int, cells: int, width: int) -> TableError:
    cause = "Fill in the row"
    if cells > width:
        cause = f"Put quotes round any cell that holds {grid.separator!r}"
        cause = cause if grid.separator else "Name the extra column"
    return TableError(
        f"{grid.name}, line {line} has {cells} cell{'s' * (cells > 1)}, but the header has "
        f"{width}. {cause}, or pass skip_lines=[{line}] if the line is not data, or header_line= "
        "if the header is lower."
    )
