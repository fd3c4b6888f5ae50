"""Rows and numbers that read well but may not be data: totals, and codes for a missing value."""

import math
import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from helpers.data.tables.errors import TableError, quoted

_SUMMARY = re.compile(
    r"(?i)\W*(grand |sub-?)?(totals?|totale|totaal|sum|summe|summa|somme|suma|insgesamt|"
    r"gesamt(summe|ergebnis)?|mean|average|mittelwert|durchschnitt|moyenne|итого|合计|合計)\b"
)
_SUBTOTAL = re.compile(r"(?i)\s*(sub-?total|zwischensumme|(.+ )?total)\W*")
_NINES = re.compile(r"-[19]|-?9{2,}(\.9+)?")
_FEWEST_ROWS, _MOST_SUBTOTALS = 5, 50


def refuse_labelled_summary(name: str, body: pd.DataFrame, kept: Collection[int]) -> None:
    """An outer row that starts with a word such as Total, or a few subtotals between them."""
    texts = [body[place].to_numpy() for place in body.columns[body.dtypes == "object"]]

    def opening(row: int) -> str:
        return next(filter(None, (column[row].strip() for column in texts)), "")

    rows = {row for row in _outer_rows(body) if _SUMMARY.match(opening(row))}
    first_column = "".join(texts[0].tolist()) if texts else ""
    if any(word in first_column for word in ("otal", "OTAL", "summe")):
        rows |= {row for row, cell in enumerate(texts[0]) if _SUBTOTAL.fullmatch(cell)}
    others = (opening(row) for row in range(min(len(body), 200)) if row not in rows)
    doubtful = sorted(row for row in rows if body.index[row] not in kept)
    if doubtful and len(rows) <= _MOST_SUBTOTALS and not any(map(_SUMMARY.match, others)):
        seen = f"{quoted(opening(doubtful[0]))} looks like a summary of other rows"
        raise _doubt(name, body.index[doubtful].tolist(), seen)


def refuse_unlabelled_summary(
    name: str, table: pd.DataFrame, numbers: dict[str, np.ndarray], kept: Collection[int]
) -> None:
    """An outer row that holds a column's sum, or the means of all of two or more.

    Also a first row with no value, such as dashes where the units would be.
    """
    if table.shape[1] > 1 and table.iloc[0].isna().all() and table.index[0] not in kept:
        raise _doubt(name, [int(table.index[0])], "it holds no value")
    for row in (row for row in _outer_rows(table) if table.index[row] not in kept):
        line, are_means = [int(table.index[row])], list[bool]()
        for title, column in numbers.items():
            value, rest = column[row], column[:row] if row else column[1:]
            if math.isnan(total := rest.sum()):
                total = (rest := rest[~np.isnan(rest)]).sum()
            if math.isnan(value) or len(rest) < _FEWEST_ROWS:
                continue
            is_sum = abs(value - total) <= abs(total) / 1000 and abs(total) > 2 * abs(rest).max()
            if is_sum and len(np.unique(rest)) > 2:  # 0s and 1s can add up by chance.
                raise _doubt(name, line, f"{title!r} holds the sum of other rows")
            are_means += [all(are_means[-1:]) and abs(value - total / len(rest)) < rest.std() / 200]
        if are_means[1:] and are_means[-1]:
            raise _doubt(name, line, "it holds the means of other rows")


def refuse_code(
    name: str, title: str, column: np.ndarray, lines: pd.Index, kept: Collection[float]
) -> None:
    """A number such as -999 that lies further from all the others than they are spread.

    Also refuse an infinity.
    """
    for code in (np.fmin.reduce(column), np.fmax.reduce(column)):
        if not (math.isinf(code) or _NINES.fullmatch(f"{code:.15g}")):
            continue
        where = f"{name}, line {lines[np.argmax(column == code)]}, column {title!r}"
        if math.isinf(code):
            raise TableError(f"{where}: the number is infinite. Correct it, or leave it empty.")
        others = column[(column != code) & ~np.isnan(column)]
        if code in kept or len(others) < _FEWEST_ROWS:
            continue
        low, high, shown = others.min(), others.max(), f"{code:.15g}"
        is_far = max(low - code, code - high) > high - low or (code <= -99 and low >= 0)
        if is_far and (abs(code) > 9 or len(np.unique(others)) > 2):
            raise TableError(
                f"{where}: {shown} stands in {(column == code).sum():,} of the rows, and the other "
                f"values run from {low:g} to {high:g}. Pass missing=[{shown}] if it marks a "
                f"missing value, or keep_values=[{shown}] if it is a real one."
            )


def _outer_rows(table: pd.DataFrame) -> list[int]:
    return [*range(max(len(table) - 3, 2), len(table)), 0] if len(table) > 2 else []


def _doubt(name: str, lines: list[int], seen: str) -> TableError:
    advice = f"Pass skip_lines={lines} if it is not data, or keep_lines={lines} if it is."
    return TableError(f"{name}, line {lines[0]}: {seen}. {advice}")
