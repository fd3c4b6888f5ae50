"""The rows below a header, of which pandas converts the columns of plain numbers."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from helpers.data.tables.cells import CODE, GAPS_AMONG_NUMBERS, read_number, shape_of
from helpers.data.tables.errors import TableError, quoted, require_size
from helpers.data.tables.header import Header
from helpers.data.tables.text import END, Numbers, Text

_DRESSED = re.compile(r"[^-+.,0-9eE]")  # A sign that pandas does not read.
_MANY_COLUMNS = 500


def foresee(text: Text, header: Header, missing: Collection[str]) -> tuple[set[int], str | None]:
    """From the first rows: the columns of numbers, and the one decimal mark that they show."""
    places, marks = set(), set[str | None]()
    for place in header.names:
        cells = header.column(place) - GAPS_AMONG_NUMBERS - {*missing}
        if all(readings := [*map(read_number, cells)]) and not any(map(CODE.fullmatch, cells)):
            places |= {place} if cells and not any(map(_DRESSED.search, cells)) else set()
            marks |= {reading.mark for reading in readings if reading and reading.mark}
    if not marks and text.separator == "," and len(header.names) > 1:
        return places, None if re.search(r'"[^",\n]*\d,\d', text.content) else "."
    return places, marks.pop() if len(marks) == 1 else None


def empty_and_repeated(text: Text, header: Header) -> tuple[list[int], list[int]]:
    """The empty lines, and those that repeat the header, as in files joined end to end."""
    parting, first = re.escape(text.separator), min(header.sample)
    cells = ('\ufeff?[ "]*+' + re.escape(cell.strip()) + '[ "]*' for cell in header.cells[:50])
    repeat = parting.join(cells) + ".*" * (len(header.cells) > 50)
    blanks = f"[ \t\u00a0{parting}]*+"
    opening = rf'(?=[\s"\ufeff{parting}{re.escape(header.cells[0].strip()[:1])}])'  # For speed.
    found = text.lines_like(f'{opening}(?:{blanks}(?:" *"{blanks})*|({repeat}))')
    empty = [line for line, match in found.items() if not match[1]]
    return empty, [line for line, match in found.items() if match[1] and line >= first]


def body_of(
    text: Text,
    header: Header,
    empty: Collection[int],
    left_out: Collection[int],
    numeric: set[int],
    mark: str | None,
    missing: Collection[str],
) -> pd.DataFrame:
    """By line and place. A column is floats, or else text."""
    above, parting = range(1, min(header.sample)), re.escape(text.separator)
    content = text.without([*above, *left_out]).content
    if any("".join(header.column(p) - GAPS_AMONG_NUMBERS - {*missing}).isdigit() for p in numeric):
        # An invisible sign before a code such as 007 keeps pandas from dropping its zeros.
        content = re.sub(rf'0(?<=[\n "{parting}]0)(?=\d+[ "]*[\n{parting}])', "\u00ad0", content)
    text = replace(text, content=content, skips_spaces=True)
    width = max(len(header.cells), len(header.sample[above.stop]))
    gaps = GAPS_AMONG_NUMBERS.union(missing)
    if width > _MANY_COLUMNS:  # pandas prepares each mark for each column. `Column` reads the rest.
        gaps &= {"", *chain.from_iterable(header.sample.values())}
    style = Numbers(numeric, gaps, mark, _thousands(text, header, numeric, mark))
    body = text.split(content.count("\n"), width, style).loc[above.stop :]
    body = body[~body.index.isin([*empty, *left_out])]
    require_size(text.name, len(body) * len(header.names), len(header.names))
    if faults := _misfits(body, header, text.separator):
        raise TableError(
            f"{text.name}, line {(line := min(faults))} has {faults[line]}, or pass skip_lines="
            f"[{line}] if the line is not data, or header_line= if the header is on another."
        )
    return body[list(header.names)]


def _thousands(text: Text, header: Header, numeric: set[int], mark: str | None) -> str | None:
    """pandas takes 1,5 for 15, so it hears of this sign only if no cell has it out of place."""
    sign = "," if mark == "." else "."
    if not mark or not any(sign in cell for place in numeric for cell in header.column(place)):
        return None
    shapes, is_quoted = set[bytes](), sign == text.separator
    for piece in re.finditer(r"(?s).{1,65536}[^\n]*", text.content):
        if is_quoted:  # What lies outside the quotes then starts with the sign or a line feed.
            shapes.update(shape_of("\n" + piece[0]).split(b'"'))
        else:
            shapes.update(shape_of(piece[0].replace(text.separator, "\n")).split(b"\n"))
    outside = text.separator.encode(), b"\n"
    cells = (shape.decode().strip(' "') for shape in shapes if not shape.startswith(outside))
    readings = map(read_number, filter(re.compile(rf"\d[{sign}]|[{sign}]\d").search, cells))
    return sign if all(found and found.mark in (None, mark) for found in readings) else None


def _misfits(body: pd.DataFrame, header: Header, separator: str) -> dict[int, str]:
    ends = body.iloc[:, max(header.names) + 1 :].isin([END]).to_numpy()
    short = f"fewer cells than the header's {len(header.cells)}. Fill in the row"
    faults = dict.fromkeys(body.index[~ends.any(axis=1)][:1], short)
    for place in body.columns.difference(list(header.names))[::-1]:
        for cell in [cell for cell in body[place].unique() if cell.strip()][:1]:
            cause = f", put quotes round any cell that holds {separator!r}" * (separator > "\x1f")
            faults[body.index[np.argmax(body[place] == cell)]] = (
                f"{quoted(cell)} in column {place + 1}, which has no name in the header. Name the "
                f"column{cause}"
            )
    return faults
