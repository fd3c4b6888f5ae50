"""Turn a column of text into numbers or labels, refusing to guess."""

import re
from collections.abc import Collection
from itertools import compress

import numpy as np
import pandas as pd

from helpers.data.tables.cells import (
    CODE,
    GAPS,
    GAPS_AMONG_NUMBERS,
    as_shown,
    read_number,
    shape_of,
    tidy,
    values_of,
)
from helpers.data.tables.errors import TableError, quoted

_WITH_UNIT = re.compile(r".*\d( (?![$€£¥₹%]\Z)[^\d\s]{1,10}\d?)")
_SAMPLE_CELLS = 1000


class Column:
    """Each different cell is read once. Row i holds `cells[rows[i]]`."""

    def __init__(self, file: str, name: str, raw: pd.Series, missing: Collection[str]) -> None:
        self.file, self.name, self.lines, self.missing = file, name, raw.index, missing
        self.rows, different = pd.factorize(raw.to_numpy())
        joined = "\0".join(different)
        self.cells = [*map(str.strip, different if joined.isascii() else tidy(joined).split("\0"))]
        self.gaps = GAPS_AMONG_NUMBERS.union(missing)
        step = len(self.cells) // _SAMPLE_CELLS + 1
        counted = zip(self.cells[::step], np.bincount(self.rows)[::step], strict=True)
        self.sample = {cell: count for cell, count in counted if cell not in self.gaps}
        units = [found[1] for cell in self.sample if (found := _WITH_UNIT.fullmatch(cell))]
        self.unit = units[0] if len(set(units)) == 1 and 2 * len(units) > len(self.sample) else ""

    def holds_labels(self) -> bool:
        """Words in most rows, unless they are few, as where most numbers say "unknown"."""
        if not (sample := self.sample):
            return not GAPS.union(self.missing).issuperset(self.cells)
        # 0.72- is a negative number in a ledger and a grade in a school, so `numbers` must ask.
        bare = {cell: cell.removesuffix(self.unit).removesuffix("-") for cell in sample}
        words = [n for cell, n in sample.items() if not read_number(bare[cell])]
        are_codes = all(map(str.isdigit, sample)) and any(map(CODE.fullmatch, self.cells))
        return are_codes or (
            2 * sum(words) > sum(sample.values()) and 2 * len(words) >= len(sample)
        )

    def labels(self) -> pd.Series:
        # Among other two-letter codes, NA is Namibia or North America.
        are_pairs = self.sample and all(re.fullmatch("[A-Z]{2}", cell) for cell in self.sample)
        gaps = (GAPS - {"NA"} if are_pairs else GAPS).union(self.missing)
        labels = pd.Series([*map(as_shown, self.cells)])
        return labels.mask(labels.isin(gaps)).take(self.rows).set_axis(self.lines)

    def numbers(self, asked: str | None, usual: str | None) -> np.ndarray:
        """`asked` is the decimal mark that the caller named, `usual` that of other columns."""
        is_value = ~np.fromiter(map(self.gaps.__contains__, self.cells), bool)
        places, cells = np.flatnonzero(is_value), [*compress(self.cells, is_value.tolist())]
        cells = [cell.removesuffix(self.unit) for cell in cells] if self.unit else cells
        shapes = shape_of("\0".join(cells)).split(b"\0") if cells else []
        firsts = np.flatnonzero(~pd.Index(shapes, object).duplicated())
        readings = {int(places[first]): read_number(cells[first]) for first in firsts}
        mark = asked or next((r.mark for r in readings.values() if r and r.mark), usual)
        sign = next((reading.unit for reading in readings.values() if reading), "")
        for place, reading in readings.items():
            if reading is None:
                raise self._error(place, "is not a number, though other cells of the column are.")
            if reading.mark not in (None, mark):
                other = f'decimal="{asked}"' if asked else "the numbers above it"
                raise self._error(place, f"has another decimal mark than {other}.")
            if reading.unit != sign:
                raise self._error(place, "is not in the same unit as the numbers above it.")
            if mark is None and reading.point != reading.comma:
                doubt = f"could be {reading.point:.15g} or {reading.comma:.15g}."
                advice = 'Pass decimal="." for the first reading or decimal="," for the second.'
                raise self._error(place, doubt, advice)
        values = np.full(len(self.cells), np.nan)
        values[places] = values_of(cells, mark)
        return values[self.rows] / (100 if sign == "%" else 1)

    def _error(self, place: int, fault: str, advice: str = "") -> TableError:
        cell, line = quoted(self.cells[place]), self.lines[np.argmax(self.rows == place)]
        advice = advice or (
            f"Correct it, or pass missing=[{cell}] if it marks a missing value, skip_lines="
            f"[{line}] if the line is not data, or text_columns=[{self.name!r}] if the column "
            "holds labels." + f" If it is the header, pass header_line={line}." * (place < 2)
        )
        return TableError(
            f"{self.file}, line {line}, column {self.name!r}: {cell} {fault} {advice}"
        )
