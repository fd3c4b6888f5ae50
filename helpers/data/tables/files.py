"""Open a text table or a workbook, and find its separator."""

import os
import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from helpers.data.tables.cells import as_shown
from helpers.data.tables.errors import MAX_BYTES, Doubt, TableError, require_size
from helpers.data.tables.excel import SHEET_SEPARATOR, sheet_as_text
from helpers.data.tables.text import Text

__all__ = ["Grid", "read_grid"]

_OTHER_FORMATS = (".xls", ".xlsb", ".ods", ".numbers", ".zip", ".gz", ".pdf", ".json", ".parquet")


@dataclass(frozen=True)
class Grid:
    """Every row of a file as it stands: titles, empty rows, spaces and leading zeros are kept.

    `lines[i]` is the line or sheet row, from 1, on which `rows[i]` starts. Rows may differ in
    length. `separator` is None for a workbook.
    """

    name: str
    rows: list[list[str]]
    lines: list[int]
    separator: str | None


def read_grid(
    path: str | os.PathLike[str],
    *,
    separator: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8-sig",
) -> Grid:
    """Every cell as text. The options, the limits and the errors are those of `read_table`."""
    text = open_table(Path(path), separator, sheet, encoding)
    text.refuse_stray_quote()
    found = text.first_rows(0, len(text.content))
    rows = [[] if row == [""] else [*map(as_shown, row)] for row in found.values()]
    require_size(text.name, sum(map(len, rows)), max(map(len, rows)))
    is_sheet = text.separator == SHEET_SEPARATOR
    return Grid(text.name, rows, list(found), separator or (None if is_sheet else text.separator))


def open_table(path: Path, separator: str | None, sheet: str | None, encoding: str) -> Text:
    path, suffix = path.expanduser(), path.suffix.lower()
    if not path.is_file():
        raise TableError(f"There is no file {path}. The working folder is {Path.cwd()}.")
    if suffix in _OTHER_FORMATS:
        raise TableError(f"{path.name}: {suffix} files cannot be read. Save it as .xlsx or as CSV.")
    if path.stat().st_size > MAX_BYTES:
        raise TableError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB.")
    if suffix in (".xlsx", ".xlsm"):
        text, separator = sheet_as_text(path, sheet), SHEET_SEPARATOR
    else:
        text = _read_text(path, encoding)
    if text.startswith("```"):  # It was copied from a chat or a README, with its fence.
        text = re.sub(r"(?m)^```\w*$", "", text)
    if hint := re.match(r'"?sep=(.)"?[,;\t]*(?=\n)', text, re.IGNORECASE):  # It is for Excel.
        text, separator = text[hint.end() :], separator or hint[1]
    if not re.search(r'[^\s,;|"]', text):
        raise TableError(f"{path.name} is empty.")
    separator = separator or _find_separator(text[:100_000])
    if len(separator) != 1 or separator in '"\r\n\0' or separator.isalnum():
        raise TableError(f'separator must be one sign, such as ";" or " ", not {separator!r}.')
    if separator == " ":
        text = text.replace("\t", " ")
    elif not separator.isascii():  # pandas splits at one byte.
        text, separator = text.replace(separator, SHEET_SEPARATOR), SHEET_SEPARATOR
    # Typed files put a space before an opening quote. Elsewhere, spaces belong to the cell.
    is_typed = ' "' in text and re.search(rf'{re.escape(separator)} +"[^"]', text) is not None
    content = text + "\n" * (not text.endswith("\n"))
    return Text(path.name, content, separator, is_typed or separator == " ")


def _read_text(path: Path, encoding: str) -> str:
    advice = (
        'Save it again as "CSV UTF-8" (in Excel, under File > Save As), or name its encoding, '
        'such as encoding="cp1252" or encoding="utf-16". A workbook\'s name must end in .xlsx.'
    )
    try:
        text = path.read_text(encoding=encoding)
    except UnicodeError as error:
        shown = "UTF-8" if encoding == "utf-8-sig" else encoding
        raise Doubt(f"{path.name} is not {shown} text.", "encoding", advice) from error
    except (OSError, LookupError) as error:
        raise TableError(f"{path.name} cannot be read: {error}.") from error
    if "\0" in text:
        raise Doubt(f"{path.name} holds zero bytes, so it is not plain text.", "encoding", advice)
    return text.removeprefix("\ufeff").removesuffix("\x1a")


def _find_separator(sample: str) -> str:
    """The sign that most lines hold as often as the line above, outside quotation marks."""
    unquoted = re.sub(r'(?<!\w)"[^"]*"', "x", sample)
    lines = [line for line in unquoted.split("\n") if line.strip()][:200] or [""]
    is_number = re.compile(r"[-+\d. ]*+,?[\d ]*").fullmatch
    if lines[1:] and not re.search(r"[,;|\t]", lines[0]) and all(map(is_number, lines[1:])):
        return ";"  # One column of decimal commas, not a title above two without a header.

    def regularity(sign: str) -> tuple[int, int]:
        counts = [line.count(sign) for line in lines]
        return sum(above == below > 0 for above, below in pairwise(counts)), sum(map(bool, counts))

    steady, split = regularity(best := max("\t;|,", key=regularity))  # A comma has other uses.
    # Failing that, it is one column: take a sign that splits nothing.
    return best if steady or 2 * split >= len(lines) else min(",;\t|", key=regularity)
