"""Numbers as a quiz prints them. A style gives None for a number that it cannot print."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

Style = Callable[[float], str | None]

_LARGEST = 10_000
_LARGEST_DENOMINATOR = 60
# An iterative reference is this close, and a number that is no short decimal rarely is.
_TOLERANCE = 1e-7


def exact(value: float) -> str | None:
    """With up to three decimals, if that is all of it."""
    return _with_minus(f"{round(value, 3) + 0.0:.10g}") if _equal(value, round(value, 3)) else None


def fraction(value: float) -> str | None:
    """In lowest terms, if the denominator is small."""
    nearest = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
    return _with_minus(str(nearest)) if _equal(value, float(nearest)) else None


def rounded(value: float) -> str:
    """To two decimals. A half goes away from zero, as it does by hand."""
    return _with_minus(f"{round(value + np.sign(value) * _TOLERANCE, 2) + 0.0:.2f}")


def printed(values: np.ndarray, style: Style) -> str | None:
    """A number, or several in brackets."""
    if not values.size or not (np.abs(values) < _LARGEST).all():
        return None
    entries = [style(value) for value in values.ravel().tolist()]
    if None in entries:
        return None
    return f"({', '.join(map(str, entries))})" if values.ndim else entries[0]


def shown(values: Any) -> str:
    """A number, a vector or the rows of a matrix, for the text of a question."""
    if np.ndim(values):
        return f"({', '.join(map(shown, values))})"
    return _with_minus(f"{values + 0.0:.6g}")


def table(rows: Mapping[str, Any]) -> str:
    """A Markdown table with a row for each title. Texts stay as they are."""
    cells = [
        [title, *(value if isinstance(value, str) else shown(value) for value in values)]
        for title, values in rows.items()
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [
        [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]
        for row in [cells[0], [":--", *["--:"] * (len(widths) - 1)], *cells[1:]]
    ]
    return "\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines) + "\n"


def _equal(value: float, other: float) -> bool:
    return abs(value - other) < _TOLERANCE


def _with_minus(text: str) -> str:
    return text.replace("-", "−")
