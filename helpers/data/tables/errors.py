"""The errors and the limits that every layer of the table reader shares."""

from helpers.data.tables.cells import as_shown

MAX_BYTES, MAX_CELLS, MAX_COLUMNS = 100 * 10**6, 5_000_000, 50_000


class TableError(ValueError):
    """A table cannot be read as it stands. The message names the cause and the remedy."""


class Doubt(TableError):
    """The argument named `option` settles it. A command words its own advice after `cause`."""

    def __init__(self, cause: str, option: str, advice: str) -> None:
        super().__init__(f"{cause} {advice}")
        self.cause, self.option = cause, option


def quoted(cell: str) -> str:
    """A cell as a message shows it: in quotes, and cut short if it is long."""
    return repr(as_shown(cell) if len(cell) <= 40 else cell[:37] + "...")


def require_size(name: str, cells: float, columns: int) -> None:
    if cells > MAX_CELLS or columns > MAX_COLUMNS:
        limit = f"{MAX_CELLS:,} cells or {MAX_COLUMNS:,} columns"
        raise TableError(f"{name} is over the limit of {limit}, going by its widest row.")
