"""The error and the limits that every layer of the table reader shares."""

MAX_BYTES = 100 * 10**6
MAX_CELLS = 5_000_000


class TableError(ValueError):
    """A table cannot be read as it stands. The message names the cause and the remedy."""


class Doubt(TableError):
    """A table could be read in several ways, and the argument named `option` settles it.

    A command words its own advice from `cause` and `option`.
    """

    def __init__(self, cause: str, option: str, advice: str) -> None:
        super().__init__(f"{cause} {advice}")
        self.cause, self.option = cause, option


def quoted(cell: str) -> str:
    """A cell as a message shows it: in quotes, and cut short if it is long."""
    return repr(cell if len(cell) <= 40 else cell[:37] + "...")


def require_size(name: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise TableError(f"{name} is over the limit of {MAX_CELLS:,} cells.")
