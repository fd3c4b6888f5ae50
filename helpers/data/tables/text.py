"""Split a text into cells with pandas, keeping the line and the end of every row."""

import io
import re
import warnings
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import accumulate, chain, pairwise, repeat, takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.data.tables.cells import EXACT, as_stored
from helpers.data.tables.errors import TableError, require_size

_PIECE, END = 2**16, "\r"


class Numbers(NamedTuple):
    """Each of these columns comes as floats, if it holds only `gaps` and numbers written so."""

    places: Collection[int] = ()
    gaps: Collection[str] = ()
    decimal: str | None = None
    thousands: str | None = None


@dataclass(frozen=True)
class Text:
    """Each line of `content` ends in a line feed, and none has a carriage return."""

    name: str
    content: str
    separator: str
    skips_spaces: bool

    def refuse_stray_quote(self) -> None:
        """pandas would run the cells up to the next quotation mark into one, without a word."""
        sign, place = re.escape(self.separator), 0
        after_a_quote = (
            rf'(?<=[{sign}\n]")[^"]*+"[{sign}\n](?:"[^"]*+"[{sign}\n])*+',  # The usual, for speed.
            rf'(?<=[^{sign}\n ]")' + rf'|(?<=[^{sign}\n ] ")' * (self.separator != " "),  # 12" pipe
            rf'[^"]*+(?:"{sign}?"[^"]*+)*"(?= *[{sign}\n])',  # "a ""b"" c","d"
            rf'[^"{sign}\n]*+"(?!")',  # "Big" Al
        )
        sound = re.compile(f'(?:[^"]*+"(?:{"|".join(after_a_quote)})){{1,100}}')
        while self.content.find('"', place) >= 0:
            if not (found := sound.match(self.content, place)):
                line = self.content.count("\n", 0, self.content.find('"', place)) + 1
                raise TableError(
                    f"{self.name}, line {line}: a quotation mark is unclosed or misplaced. "
                    'Inside a quoted cell, write "" for a quotation mark.'
                )
            place = found.end()

    def lines_like(self, pattern: str) -> dict[int, re.Match[str]]:
        """The lines, after the first, that match as a whole, by their numbers."""
        found = list(re.finditer(f"\n(?=(?:{pattern})\n)", self.content))
        spans = pairwise([0, *(match.end() for match in found)])
        above = accumulate(self.content.count("\n", *span) for span in spans)
        return {count + 1: match for count, match in zip(above, found, strict=True)}

    def without(self, numbers: Collection[int]) -> "Text":
        """Empty these lines, but for any that opens or closes a quoted cell of several lines."""
        lines = self.content.split("\n", max([0, *numbers]))
        places = [n - 1 for n in numbers if 0 < n <= len(lines) and lines[n - 1]]
        for place in places:
            lines[place] = lines[place] if lines[place].count('"') % 2 else ""
        return replace(self, content="\n".join(lines)) if places else self

    def first_rows(self, lines: int, size: int) -> dict[int, list[str]]:
        """By line, each as long as in the text. They cover `size` characters and `lines` more."""
        found = re.compile(f"(?:.*+\n){{{lines}}}+").match(self.content, size)
        count = (start := self.content[: found and found.end()]).count("\n")
        table = self.split(count, start.count(self.separator) // count + 1, Numbers())
        rows = zip(table.index.tolist(), table.to_numpy().tolist(), strict=True)
        return {line: [*takewhile(lambda cell: not cell.endswith(END), row)] for line, row in rows}

    def split(self, count: int, width: int, numbers: Numbers) -> pd.DataFrame:
        """Up to `count` rows by line, in at least `width` columns and one more for the `END`."""
        numeric, gaps, mark, thousands = numbers
        require_size(self.name, count * width / 8, width // 2)  # Cells may span several lines.
        # Were a line shorter than a row is wide, its padding could overflow a buffer in pandas 2.
        end = f"{self.separator}{' ' * width}{END}\n"
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                table = pd.read_csv(
                    _WithEnds(self, width, end),
                    sep=self.separator,
                    names=range(width + 1),
                    nrows=count + 1,
                    lineterminator="\n",
                    skipinitialspace=self.skips_spaces,
                    skip_blank_lines=False,
                    decimal=mark or "\x01",  # Then only whole numbers are converted.
                    thousands=thousands,
                    dtype=dict.fromkeys({*range(width + 1)} - {*numeric}, object),
                    keep_default_na=False,
                    na_values=dict.fromkeys(numeric, (*gaps, END)),
                    low_memory=bool(numeric) and count > width,
                    **(EXACT if mark == "." else {}),
                )
        except pd.errors.ParserError:  # Some row is wider.
            return self.split(count, 2 * width, numbers)
        for place in table.columns[table.dtypes != "float"].intersection(list(numeric)):
            # pandas converts in chunks, so part of such a column may be numbers already.
            cells = table[place].to_numpy(object, na_value="")
            table[place] = pd.Series([*map(as_stored, cells)], dtype=object)
        heights = np.ones(len(table), int)
        if '"' in self.content:  # A quoted cell of several lines has taken in our `end`.
            texts = table.columns[:-1][table.dtypes[:-1] == "object"]
            for place, column in zip(texts, table[texts].to_numpy().T, strict=True):
                if "\n" in "".join(column.tolist()):
                    rows, cells = pd.factorize(column)
                    mended = "\0".join(cells).replace(end, "\n").split("\0")
                    table[place] = pd.Series(np.array(mended, object)[rows], dtype=object)
                    heights += np.fromiter(map(str.count, mended, repeat("\n")), int)[rows]
        return table.set_axis(heights.cumsum() - heights).iloc[1:]


class _WithEnds(io.StringIO):
    """The text with a last cell on each line, since pandas pads a short row without a word.

    An empty row comes first, as pandas never checks the first row's width.
    """

    def __init__(self, text: Text, width: int, end: str) -> None:
        starts = range(0, len(text.content), _PIECE)
        pieces = (text.content[start : start + _PIECE].replace("\n", end) for start in starts)
        self.pieces = chain(['""' + f'{text.separator}""' * width + "\n"], pieces)

    def read(self, _size: int | None = -1, /) -> str:
        return next(self.pieces, "")
