"""Turn columns of text into columns of numbers or of labels, refusing to guess."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.data.tables.errors import TableError, quoted
from helpers.data.tables.excel import StoredNumber
from helpers.data.tables.numbers import Reading, read_number

_MISSING = {"", "n/a", "#n/a", "n.a.", "<na>", "null", "?", "\\n"}
_MISSING_AS_SPELT = {"NA", "na", "NaN", "nan", "NAN"}
# Among labels these can be real values: Na is sodium, and "none" answers a question.
_MISSING_AMONG_NUMBERS = {"na", "nan", "none", "missing", "-", "--", "–", "—", ".", ".."}
# Postal codes and account numbers: as numbers they would lose their zeros or their last digits.
_CODE = re.compile(r"0\d+|\d{16,}")
_WITH_UNIT = re.compile(r"(.*\d) ([^\d\s]{1,10}\d?)")
_INVISIBLE = str.maketrans("\u00a0", " ", "\u200b\u200e\u200f\u2060\ufeff\u00ad")


@dataclass(frozen=True)
class Column:
    """Its different cells, stripped, each with its first line; None stands for a missing one.

    `readings` has one entry a cell, or is None for text. `rows` gives each row's cell.
    """

    file: str
    name: str
    lines: Sequence[int]
    cells: list[str | None]
    readings: list[Reading | None] | None
    rows: NDArray[np.intp]
    unit: str = ""

    def at(self, row: int) -> str:
        cell = quoted(self.cells[row] or "")
        return f"{self.file}, line {self.lines[row]}, column {quoted(self.name)}: {cell}"

    def first_needing(self, mark: str) -> int | None:
        """The first row that is a number only if `mark` is the decimal mark."""
        other = 1 if mark == "." else 0
        rows = enumerate(self.readings or ())
        return next((row for row, reading in rows if reading and reading[other] is None), None)


def tidy(cell: str) -> str:
    """Remove the differences that nobody can see, so that labels which look equal are equal."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).translate(_INVISIBLE)
    return cell.strip()


def classify(
    file: str, name: str, raw: pd.Series, missing: Sequence[str], as_text: bool, are_stored: bool
) -> Column:
    """A column is numeric when all its filled cells are numbers, and text when most are words.

    `raw` is indexed by line. In a workbook, where numbers `are_stored`, equal texts can differ.
    """
    rows = np.arange(len(raw)) if are_stored else pd.factorize(raw)[0]
    _, firsts, counts = np.unique(rows, return_index=True, return_counts=True)
    lines, different = raw.index[firsts].tolist(), raw.iloc[firsts]
    stripped = [cell if isinstance(cell, StoredNumber) else tidy(cell) for cell in different]
    distinct = set(stripped)
    absent = {
        c for c in distinct if c.lower() in _MISSING or c in _MISSING_AS_SPELT or c in missing
    }
    labels = distinct - absent
    if labels and "NA" not in missing and all(re.fullmatch("[A-Z]{2}", cell) for cell in labels):
        absent.discard("NA")  # Namibia or North America, among other two-letter codes.
        as_text = True
    text = Column(
        file, name, lines, [None if cell in absent else cell for cell in stripped], None, rows
    )
    if as_text or (all(map(str.isdigit, labels)) and any(map(_CODE.fullmatch, labels))):
        return text

    absent |= {cell for cell in labels if cell.lower() in _MISSING_AMONG_NUMBERS}
    unit = _shared_unit(labels - absent)
    known = {cell: read_number(str(cell).removesuffix(unit)) for cell in labels}
    sentinels = {read_number(cell) for cell in missing} - {None}
    if sentinels:
        points = {reading.point for reading in sentinels if reading} - {None}
        absent |= {
            cell
            for cell, reading in known.items()
            if reading and (reading.comma if reading.point is None else reading.point) in points
        }
    cells = [None if cell in absent else cell for cell in stripped]
    readings = [
        None
        if cell is None
        else read_number(cell)
        if isinstance(cell, StoredNumber)
        else known[cell]
        for cell in cells
    ]
    words = [row for row, cell in enumerate(cells) if cell is not None and readings[row] is None]
    numeric = [row for row, reading in enumerate(readings) if reading]
    numbers = counts[numeric].sum()
    # One word that stands in most rows, such as "unknown", does not make labels of the numbers.
    has_many_words = len({cells[row] for row in words}) >= len({cells[row] for row in numeric})
    if (counts[words].sum() > numbers and has_many_words) or (
        labels and not numbers and not sentinels
    ):
        return text
    column = Column(file, name, lines, cells, readings, rows, unit.strip())
    if words:
        row = words[0]
        header = f" If it is the header, pass header_line={lines[row]}." if firsts[row] < 5 else ""
        raise TableError(
            f"{column.at(row)} is not a number, though {numbers:,} cells of the column are. "
            f"Correct it, or pass missing=[{quoted(cells[row] or '')}] if it marks a missing "
            f"value, skip_lines=[{lines[row]}] if the line is not data, or "
            f"text_columns=[{name!r}] if the column holds labels.{header}"
        )
    return column


def _shared_unit(cells: set[str]) -> str:
    """The ending of cells such as "12 kg", if most have it and no other has another."""
    found = [_WITH_UNIT.fullmatch(cell) for cell in cells if not cell[-1].isdigit() or " " in cell]
    units = [match[2] for match in found if match and match[2] not in "$€£¥₹%"]
    return f" {units[0]}" if len(set(units)) == 1 and 2 * len(units) > len(cells) else ""


def to_series(column: Column, decimal: str | None, usual: str | None) -> pd.Series:
    """`decimal` is the mark that the caller asked for, `usual` the one that the file shows."""
    if column.readings is None:
        labels = pd.Series([np.nan if cell is None else str(cell) for cell in column.cells])
        return labels.take(column.rows).reset_index(drop=True)
    present = [(row, reading) for row, reading in enumerate(column.readings) if reading]
    mark = _decimal_mark(column, decimal) or usual
    unit = present[0][1].unit if present else ""
    values = np.full(len(column.cells), np.nan)
    for row, reading in present:
        if mark is None and reading.point != reading.comma:
            raise TableError(
                f"{column.at(row)} could be {reading.point:.15g} or {reading.comma:.15g}. Pass "
                'decimal="." for the first reading or decimal="," for the second.'
            )
        if reading.unit != unit:
            raise TableError(
                f"{column.at(row)} is not in the same unit as "
                f"{quoted(column.cells[present[0][0]] or '')} above it. Write them alike."
            )
        values[row] = reading.comma if mark == "," else reading.point
    if unit == "%":
        values /= 100  # As a spreadsheet stores it.
    return as_numbers(values[column.rows])


def as_numbers(values: NDArray[np.float64]) -> pd.Series:
    whole = (values == np.round(values)).all() and np.abs(values).max() < 2**53
    return pd.Series(values.astype(np.int64) if whole else values)


def _decimal_mark(column: Column, decimal: str | None) -> str | None:
    point, comma = column.first_needing("."), column.first_needing(",")
    if point is not None and comma is not None:
        first, second = sorted([point, comma])
        raise TableError(
            f"{column.at(second)} has another decimal mark than "
            f"{quoted(column.cells[first] or '')} on line {column.lines[first]}. Write them "
            f"alike, or pass text_columns=[{column.name!r}] if they are not numbers."
        )
    against = {".": comma, ",": point, None: None}[decimal]
    if against is not None:
        raise TableError(f'{column.at(against)} is not a number with decimal="{decimal}".')
    return decimal or ("." if point is not None else "," if comma is not None else None)
