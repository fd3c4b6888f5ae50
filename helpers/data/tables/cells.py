"""What one cell says: nothing, a label, or a number such as 1,234.5 or 1.234,5 €."""

import io
import math
import re
import unicodedata
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

# Before 3.1, pandas by default drops all after the 17th digit, and counts leading zeros.
EXACT: Any = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}
# A sheet is written as text with these. One follows a stored number, whose point is in no doubt.
STORED, LINE_BREAK = "\x7f", "\v"
GAPS = {"", "n/a", "#n/a", "n.a.", "<na>", "null", "?", "\\n"}
GAPS |= {*map(str.upper, GAPS), *map(str.title, GAPS), "NA", "na", "NaN", "nan", "NAN"}
# Among labels these can be real values: Na is sodium, and "none" answers a question.
GAPS_AMONG_NUMBERS = GAPS | {"Na", "Nan", "none", "None", "NONE", "missing", "Missing", "MISSING"}
GAPS_AMONG_NUMBERS |= {"-", "--", "–", "—", ".", ".."}
# Postal codes and account numbers: as numbers they would lose their zeros or their last digits.
CODE = re.compile(r"0\d+|\d{16,}")

_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\u00ad]")
_SIGNS = str.maketrans("−–－’\u00a0\u202f\u2009．，０１２３４５６７８９", "---'   .,0123456789")
_UNIT = re.compile(r"([-+]?)([$€£¥₹]?) ?(.*?) ?([$€£¥₹%]?)\Z", re.DOTALL)
_ONES, _TO_PYTHON = bytes.maketrans(b"23456789", b"11111111"), bytes.maketrans(b"(,", b"-.")
_LONGEST = 400


def _grammar(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<mark>[{thousands} '])\d{{3}}(?:(?P=mark)\d{{3}})*"
    indian = r"|[1-9]\d?(?:,\d\d)+,\d{3}" * (thousands == ",")  # 12,34,567
    plain = rf"(?:\d+(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    return re.compile(rf"[-+]?(?:{plain}|(?:{grouped}{indian})(?:[{decimal}]\d*)?)", re.ASCII)


_WITH_POINT, _WITH_COMMA = _grammar(".", ","), _grammar(",", ".")


class Reading(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma. None: not valid so."""

    point: float | None
    comma: float | None
    unit: str = ""

    @property
    def mark(self) -> str | None:
        """The decimal mark, if only one is possible."""
        return "." if self.comma is None else "," if self.point is None else None


def read_number(cell: str) -> Reading | None:
    """Both readings of a stripped cell, or None if it is not a finite number under either."""
    if len(cell) > _LONGEST:
        return None
    if cell.endswith(STORED) and _WITH_POINT.fullmatch(cell[:-1]):
        return Reading(float(cell[:-1]), float(cell[:-1]))
    unit = ""
    if cell.strip("-+.,0123456789"):
        cell = cell.translate(_SIGNS)
        if cell.startswith("(") and cell.endswith(")"):  # An accountant's minus sign.
            cell = "-" + cell[1:-1]
        sign, before, digits, after = _UNIT.findall(cell)[0]
        cell, unit = sign + digits, before + after
    point = float(_plain(cell, ".")) if _WITH_POINT.fullmatch(cell) else None
    comma = float(_plain(cell, ",")) if _WITH_COMMA.fullmatch(cell) else None
    either = comma if point is None else point
    return None if either is None or math.isinf(either) else Reading(point, comma, unit)


def shape_of(text: str) -> bytes:
    """Cells that differ only in the digits 1 to 9 are read alike, so one can stand for all."""
    return text.encode().translate(_ONES)


def values_of(cells: list[str], mark: str | None) -> np.ndarray:
    """Many cells at once, each of which is known to be a number with this decimal mark."""
    joined = "\n".join(cells)
    if mark == "," and STORED in joined:
        joined = "\n".join(cell.replace(".", ",") if cell[-1] == STORED else cell for cell in cells)
    plain = io.BytesIO(_plain(joined, mark or "."))
    return pd.read_csv(plain, names=[0], dtype=float, **EXACT)[0].to_numpy()


def _plain(numbers: str, mark: str) -> bytes:
    """Valid numbers as Python writes them. `str.translate` would be slow on signs such as €."""
    signs = unicodedata.normalize("NFKC", numbers).replace("−", "-").replace("–", "-")
    no_value = ".,) '$%".replace(mark, "") + STORED
    return signs.encode("ascii", "ignore").translate(_TO_PYTHON, no_value.encode())


def tidy(text: str) -> str:
    """Remove the differences that nobody can see, so that labels which look equal are equal."""
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFC", text)).replace("\u00a0", " ")
    return text.strip()


def as_stored(cell: str | float) -> str:
    if isinstance(cell, str):
        return cell
    return str(int(cell)) if cell % 1 == 0 and abs(cell) < 1e16 else f"{cell}{STORED}"


def as_shown(cell: str) -> str:
    return cell.removesuffix(STORED).replace(LINE_BREAK, "\n")
