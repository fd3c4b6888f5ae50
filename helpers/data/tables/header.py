"""Tell the header row from the titles and notes above it."""

from itertools import islice

from helpers.data.tables.grid import Grid
from helpers.data.tables.numbers import read_number

__all__ = ["find_header"]

_SAMPLE_ROWS = 200


def find_header(grid: Grid) -> int:
    """The index in `grid.rows` of the row that names the columns.

    That is the first row with more than one filled cell, unless it is a note ("Exported by:, Ada")
    above a row that names every column.
    """
    numbered = ((index, _filled(row)) for index, row in enumerate(grid.rows))
    filled = dict(islice(((index, cells) for index, cells in numbered if cells), _SAMPLE_ROWS))
    used = set().union(*filled.values())
    # pandas and R leave the column of row labels unnamed.
    named = used - {min(used)} if len(used) > 1 else used

    def is_title(index: int) -> bool:
        return len(filled[index]) == 1 and len(used) > 1 and filled[index] != named

    def has_number(index: int) -> bool:
        return any(read_number(cell.strip()) for cell in grid.rows[index])

    candidates = [index for index in filled if not is_title(index)] or list(filled)
    first = candidates[0]
    for place, index in enumerate(candidates):
        opening = grid.rows[index][min(filled[index])].strip()
        following = candidates[place + 1 : place + 2]
        commented = opening.startswith("# ") and following and not has_number(following[0])
        if filled[index] >= named and not (
            commented and any(map(has_number, candidates[place + 1 :]))
        ):
            set_apart = index - 1 not in filled or any(map(has_number, candidates[place + 1 :]))
            return index if set_apart and not has_number(index) else first
        if not commented and len(filled[index]) > max(2, len(used) / 2):
            break
    return first


def _filled(row: list[str]) -> set[int]:
    return {column for column, cell in enumerate(row) if cell.strip()}
