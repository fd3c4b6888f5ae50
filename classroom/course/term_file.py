"""`term.toml` as text: its tables, the line of each mistake, and edits that keep its comments."""

import bisect
import difflib
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from classroom.course.errors import CourseError
from classroom.course.folder import Course

TERM_FILE = "term.toml"
Keys = tuple[str, ...]
_MOST_BYTES = 50_000
_RATIO = re.compile(r"\d{1,6}(\.\d{1,6}|/[1-9]\d{0,5})?")


@dataclass(frozen=True)
class Table:
    """One table of the file, whose whole text it keeps in order to name lines."""

    text: str
    keys: Keys
    values: Mapping[str, Any]

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)

    def place(self, key: str | None = None) -> str:
        return f"{TERM_FILE}, line {_line_of(self.text, (*self.keys, *filter(None, [key])))}"

    def mistake(self, key: str | None, message: str) -> CourseError:
        return CourseError(f"{self.place(key)}: {message}")

    def unknown(self, key: str, name: str, known: Collection[str], what: str) -> CourseError:
        close = difflib.get_close_matches(name.lower(), known, n=1)
        hint = f"Did you mean {close[0]}? " if close else ""
        listed = ", ".join(known) or "none"
        return self.mistake(key, f"{name!r} is no {what}. {hint}There are: {listed}.")

    def allow(self, known: Collection[str], what: str = "setting here") -> None:
        for key in self:
            if key not in known:
                raise self.unknown(key, key, known, what)

    def table(self, key: str) -> "Table":
        values = self.values.get(key, {})
        if not isinstance(values, dict):
            raise self.mistake(key, f"{key} must be a table: [{key}], or {{ name = value }}.")
        return Table(self.text, (*self.keys, key), values)

    def number(self, key: str, most: int) -> Fraction | None:
        """Exactly as it is typed. Text such as "50/6" gives what no decimal can."""
        if (value := self.values.get(key)) is None:
            return None
        is_number = not isinstance(value, bool) and _RATIO.fullmatch(str(value))
        if not is_number or Fraction(str(value)) > most:
            raise self.mistake(key, f"{key} must be a number from 0 to {most}, not {value}.")
        return Fraction(str(value))

    def count(self, key: str, most: int) -> int | None:
        number = self.number(key, most)
        if number is not None and number.denominator != 1:
            raise self.mistake(key, f"{key} must be a whole number.")
        return None if number is None else int(number)


def term_text(course: Course) -> str | None:
    path = course.root / TERM_FILE
    if not path.is_file():
        return None
    if path.stat().st_size > _MOST_BYTES:
        raise CourseError(f"{TERM_FILE} is longer than {_MOST_BYTES:,} bytes.")
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CourseError(f"{TERM_FILE}, line {line}: this is not UTF-8. Save it so.") from None


@lru_cache(maxsize=4)
def top_table(text: str) -> Table:
    try:
        return Table(text, (), tomllib.loads(text, parse_float=Decimal))
    except tomllib.TOMLDecodeError as error:
        cause, _, where = str(error).partition(" (at ")
        found = re.search(r"line (\d+)", where)
        line = found[1] if found else text.rstrip().count("\n") + 1
        raise CourseError(
            f"{TERM_FILE}, line {line}: {cause}. Each name comes once, words and dates stand in "
            'straight "quotation marks", and numbers have a decimal point and no unit.'
        ) from None


def edited(text: str, changes: Mapping[Keys, Any]) -> str:
    """The text with these values set, or removed where they are None. All else stays."""
    import tomlkit

    document = tomlkit.parse(text)
    for (*above, key), value in changes.items():
        table: Any = document
        for depth, name in enumerate(above):
            if name not in table:
                table[name] = tomlkit.inline_table() if depth else tomlkit.table()
            table = table[name]
        if value is None:
            table.pop(key, None)
        else:
            table[key] = value
    return tomlkit.dumps(document)


def _line_of(text: str, keys: Keys) -> int:
    """No TOML library keeps positions, so this finds the shortest opening that has the key."""
    lines = [f"{line}\n" for line in text.split("\n")]

    def has_key(count: int) -> bool:
        for end in range(count, len(lines) + 1):  # A value may run over several lines.
            with suppress(tomllib.TOMLDecodeError):
                found: Any = tomllib.loads("".join(lines[:end]))
                break
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        return found is not None

    line = bisect.bisect_left(range(1, len(lines) + 1), True, key=has_key) + 1
    return line if line <= len(lines) else _line_of(text, keys[:-1])
