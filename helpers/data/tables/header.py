"""Tell the header row from the titles and notes above it, or say that it is in doubt."""

from itertools import islice

from helpers.data.tables.errors import Doubt
from helpers.data.tables.grid import Grid
from helpers.data.tables.numbers import read_number

__all__ = ["find_header"]

_SAMPLE_ROWS = 200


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
