"""Numbers as people write them: 1,234.5 or 1.234,5 or 1 234,5, perhaps with € or %."""

import math
import re
from typing import NamedTuple

from helpers.data.tables.excel import StoredNumber

_SIGNS = str.maketrans("−–－’\u00a0\u202f\u2009．，０１２３４５６７８９", "---'   .,0123456789")
_BARE = re.compile(r"[-+.,0-9]+")
_UNIT = re.compile(r"([-+]?)([$€£¥₹]?) ?(.*?) ?([$€£¥₹%]?)\Z", re.DOTALL)
_LONGEST = 400


def _grammar(decimal: str, thousands: str) -> re.Pattern[str]:
    # Groups of two are the Indian style, 12,34,567.
    grouped = "|".join(rf"[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+" for mark in (thousands, " ", "'")) + (
        r"|[1-9]\d?(?:,\d\d)+,\d{3}" if thousands == "," else ""
    )
    digits = rf"(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[-+]?(?:{digits})(?:[eE][-+]?\d+)?", re.ASCII)


_WITH_POINT, _WITH_COMMA = _grammar(".", ","), _grammar(",", ".")
_FROM_POINT, _FROM_COMMA = str.maketrans("", "", ", '"), str.maketrans(",", ".", ". '")


class Reading(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma. None: not valid so."""

    point: float | None
    comma: float | None
    unit: str = ""


def read_number(cell: str) -> Reading | None:
    """Both readings of a stripped cell, or None if it is not a finite number under either."""
    if isinstance(cell, StoredNumber):
        return Reading(float(cell), float(cell))
    if len(cell) > _LONGEST:
        return None
    unit = ""
    if not _BARE.fullmatch(cell):
        cell = cell.translate(_SIGNS)
        if cell.startswith("(") and cell.endswith(")"):  # An accountant's minus sign.
            cell = "-" + cell[1:-1]
        sign, before, digits, after = _UNIT.findall(cell)[0]
        cell, unit = sign + digits, before + after
    point = float(cell.translate(_FROM_POINT)) if _WITH_POINT.fullmatch(cell) else None
    comma = float(cell.translate(_FROM_COMMA)) if _WITH_COMMA.fullmatch(cell) else None
    either = comma if point is None else point
    if either is None or math.isinf(either):
        return None
    return Reading(point, comma, unit)
