"""The error and the limits that every layer of the table reader shares."""

MAX_BYTES = 100 * 10**6
MAX_CELLS = 5_000_000


class TableError(ValueError):
    """A table cannot be read as it stands. The message names the cause and the remedy."""


def quoted(cell: str) -> str:
    """A cell as a message shows it: in quotes, and cut short if it is long."""
    return repr(cell if len(cell) <= 40 else cell[:37] + "...")
