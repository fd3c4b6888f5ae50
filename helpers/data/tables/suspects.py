"""Rows and numbers that read well but may not be data: totals, and codes for a missing value."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from helpers.data.tables.errors import TableError, quoted

_SUMMARY = re.compile(
    r"(grand |sub)?(totals?|totale|sum|summe|somme|suma|gesamt|mean|average|mittelwert|moyenne)\b",
    re.IGNORECASE,
)
_LAST_ROWS = 3
_FEWEST_ROWS = 5
_CODES = [sign * (10**digits - 1) for digits in range(2, 8) for sign in (-1, 1)]


def refuse_labelled_summary(name: str, body: pd.DataFrame, kept: Collection[int]) -> None:
    """A few last rows that start with a word such as Total, where earlier rows do not."""

    def opening(row: pd.Series) -> str:
        return next((str(cell).strip() for cell in row.dropna() if str(cell).strip()), "")

    split = max(len(body) - _LAST_ROWS, 2)
    earlier, last = body.iloc[:split][-200:], body.iloc[split:]
    found = {n: text for n, row in last.iterrows() if _SUMMARY.match(text := opening(row))}
    lines = [int(str(line)) for line in found if line not in kept]
    if lines and not any(_SUMMARY.match(opening(row)) for _, row in earlier.iterrows()):
        raise _summary(name, lines, f"{quoted(found[lines[0]])} looks like a summary of")


def refuse_unlabelled_summary(name: str, table: pd.DataFrame, kept: Collection[int]) -> None:
    """A last row in which a number is its column's sum, or all of two or more are their means."""
    numbers = table.select_dtypes("number")
    first = max(len(table) - _LAST_ROWS, _FEWEST_ROWS)
    for place in (p for p in range(first, len(table)) if table.index[p] not in kept):
        row, are_means = numbers.iloc[place].dropna(), True
        for title, value in row.items():
            above = numbers[title].to_numpy(float)[:place]
            above = above[~np.isnan(above)]
            if len(above) < _FEWEST_ROWS:
                are_means = False
            elif np.isclose(value, above.sum(), rtol=1e-3) and abs(value) > 2.5 * abs(above).max():
                are_means = False
                # A column of 0s and 1s can add up to its last value by chance.
                if len(np.unique(above)) >= 3:
                    raise _summary(name, [int(table.index[place])], f"{title!r} holds the sum of")
            else:
                are_means = are_means and abs(value - above.mean()) < above.std() / 200
        if are_means and len(row) > 1:
            raise _summary(name, [int(table.index[place])], "it holds the means of")


def refuse_codes(name: str, table: pd.DataFrame, kept: Collection[float]) -> None:
    """A number of nines that lies further from all the others than they are spread."""
    for title, column in table.select_dtypes("number").items():
        for code in {column.min(), column.max()}.intersection(_CODES).difference(kept):
            others = column[column != code]
            low, high = others.min(), others.max()
            if others.count() >= _FEWEST_ROWS and (
                max(low - code, code - high) > high - low or code < 0 <= low
            ):
                count = int((column == code).sum())
                raise TableError(
                    f"{name}, line {(column == code).idxmax()}, column {quoted(str(title))}: "
                    f"{code:.0f} stands in {count:,} of the rows, and the other values run from "
                    f"{low:g} to {high:g}. Pass missing=[{code:.0f}] if it marks a missing value, "
                    f"or keep_values=[{code:.0f}] if it is a real one."
                )


def _summary(name: str, lines: list[int], seen: str) -> TableError:
    return TableError(
        f"{name}, line {lines[0]}: {seen} the rows above. Pass skip_lines={lines} if it is a "
        f"summary, or keep_lines={lines} if it is data."
    )
