"""Split a text into cells with pandas, keeping the line and the end of every row."""

import io
import re
import warnings
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import accumulate, chain, pairwise, takewhile
from typing import Any

import numpy as np
import pandas as pd

from helpers.data.tables.cells import as_stored
from helpers.data.tables.errors import TableError, require_size

# Before 3.1, pandas by default drops all after the 17th digit, and counts leading zeros.
_EXACT: Any = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}
_PIECE, _CLOSING, END = 2**16, '\r"', "\r"
_TO_EVEN_QUOTES = re.compile(r'[^"]*+"(?:[^"\n]++|"[^"]*+")*+\n')


@dataclass(frozen=True)
class Text:
    """Each line of `content` ends in a line feed, and none has a carriage return."""

    name: str
    content: str
    separator: str
    skips_spaces: bool

    def start(self, lines: int, size: int = 0) -> str:
        """The first `size` characters and so many lines more."""
        found = re.compile(f"(?:.*+\n){{{lines}}}+").match(self.content, size)
        return self.content[: found and found.end()]

    def whole_rows(self, lines: int, size: int) -> "Text":
        """As `start`, and on to the end of a quoted cell that it would cut."""
        start = self.start(lines, size)
        if start.count('"') % 2 and (rest := _TO_EVEN_QUOTES.match(self.content, len(start))):
            start += rest[0]
        return replace(self, content=start)

    def lines_like(self, pattern: str) -> list[int]:
        """The numbers of the lines, after the first, that match as a whole."""
        found = re.finditer(f"\n(?={pattern}\n)", self.content)
        spans = pairwise([0, *(match.end() for match in found)])
        return list(accumulate((self.content.count("\n", *span) for span in spans), initial=1))[1:]

    def without(self, numbers: Collection[int]) -> "Text":
        """Empty these lines, but for any that opens or closes a quoted cell of several lines."""
        start, numbers = self.start(max([0, *numbers])), set(numbers)
        lines = enumerate(start.split("\n"), start=1)
        emptied = "\n".join("" if n in numbers and x.count('"') % 2 == 0 else x for n, x in lines)
        return replace(self, content=self.content.replace(start, emptied, 1))

    def split(
        self, width: int = 1, numeric: Collection[int] = (), mark: str | None = None, gaps: Any = ()
    ) -> pd.DataFrame:
        """The cells by line, in at least `width` columns and one more for each row's `END`.

        A `numeric` column comes as floats if it holds only `gaps` and numbers with this `mark`.
        """
        count = self.content.count("\n")
        require_size(self.name, count * width / 8, width // 2)  # Cells may span several lines.
        # Were a line shorter than a row is wide, its padding could overflow a buffer in pandas 2.
        end = f"{self.separator}{' ' * width}{END}\n"
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                table = pd.read_csv(
                    _WithEnds(self, width, end),
                    sep=self.separator,
                    names=range(width + 1),
                    lineterminator="\n",
                    skipinitialspace=self.skips_spaces,
                    skip_blank_lines=False,
                    decimal=mark or "\x01",  # Then only whole numbers are converted.
                    dtype=dict.fromkeys({*range(width + 1)} - {*numeric}, object),
                    keep_default_na=False,
                    na_values=dict.fromkeys(numeric, (*gaps, END, _CLOSING)),
                    low_memory=bool(numeric) and count > width,
                    **(_EXACT if mark == "." else {}),
                )
        except pd.errors.ParserError:  # Some row is wider.
            return self.split(2 * width, numeric, mark, gaps)
        for place in table.columns[table.dtypes != "float"].intersection(list(numeric)):
            # pandas converts in chunks, so part of such a column may be numbers already.
            cells = table[place].to_numpy(object, na_value="")
            table[place] = pd.Series([*map(as_stored, cells)], dtype=object)
        heights, has_breaks = np.ones(len(table), int), len(table) != count + 2
        # Below a header, where there are `gaps`, a stray quote within a line shows as a short row.
        if has_breaks or not gaps:
            texts = table.columns[table.dtypes == "object"]
            cells = table[texts].to_numpy(copy=True)
            self._follow_quotes(cells, heights, end)
            if has_breaks:
                table[texts] = pd.DataFrame(cells, columns=texts, dtype=object)
        return table.set_axis(heights.cumsum() - heights).iloc[1:-1]

    def _follow_quotes(self, cells: Any, heights: Any, end: str) -> None:
        """Take our `end` out of quoted cells, and add their line breaks to the rows' `heights`."""
        sign, flat, position = self.separator, cells.ravel().tolist(), 0
        places = [k for k, cell in enumerate(flat) if "\n" in cell or sign in cell]
        quoted = [flat[k].replace(end, "\n") for k in places]
        rows, columns = np.divmod(np.array(places, int), cells.shape[1])
        cells[rows, columns] = np.array(quoted, object)
        np.add.at(heights, rows, [cell.count("\n") for cell in quoted])
        for k, cell in enumerate(quoted):
            # A stray quotation mark makes a cell that the file does not hold in quotes.
            position = self.content.find('"' + cell.replace('"', '""') + '"', position)
            if position < 0:
                raise TableError(
                    f"{self.name}, line {heights[: rows[k]].sum()}: a quotation mark is unclosed "
                    'or misplaced. Inside a quoted cell, write "" for a quotation mark.'
                )


class _WithEnds(io.StringIO):
    """The text with a last cell on each line, since pandas pads a short row without a word.

    An empty row comes first, as pandas never checks the first row's width. A last row closes a
    quotation that is still open.
    """

    def __init__(self, text: Text, width: int, end: str) -> None:
        starts = range(0, len(text.content), _PIECE)
        pieces = (text.content[start : start + _PIECE].replace("\n", end) for start in starts)
        self.pieces = chain(['""' + f'{text.separator}""' * width + "\n"], pieces, [_CLOSING])

    def read(self, _size: int | None = -1, /) -> str:
        return next(self.pieces, "")


def rows_of(table: pd.DataFrame) -> dict[int, list[str]]:
    """By line, each as long as it is in the text."""
    rows = zip(table.index.tolist(), table.to_numpy().tolist(), strict=True)
    return {line: [*takewhile(lambda cell: not cell.endswith(END), row)] for line, row in rows}
