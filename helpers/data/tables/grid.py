"""The text of every cell in a CSV file or an Excel sheet, with nothing interpreted."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path

from helpers.data.tables.errors import MAX_BYTES, Doubt, TableError, require_size
from helpers.data.tables.excel import excel_rows

__all__ = ["Grid", "read_grid"]

# In order of preference: a comma is often just part of a number or of a name.
_SEPARATORS = ("\t", ";", "|", ",")
_SAMPLE_ROWS = 200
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


@dataclass(frozen=True)
class Text:
    name: str
    content: str
    separator: str
    first_line: int

    @cached_property
    def is_spaced(self) -> bool:
        """Typed files put a space before an opening quote. Elsewhere, spaces belong to the cell."""
        before_quote = rf'{re.escape(self.separator)} +"[^"]'
        return self.separator == " " or (
            '"' in self.content and re.search(before_quote, self.content) is not None
        )

    def grid(self, most_characters: int | None = None) -> Grid:
        """With `most_characters`, only the rows up to about there."""
        return _collect(self.name, self._rows(most_characters), self.separator)

    def _rows(self, most_characters: int | None) -> Iterator[tuple[int, list[str]]]:
        content = self.content[: most_characters and 4 * most_characters]
        file, line = io.StringIO(content), self.first_line
        reader = csv.reader(
            file, delimiter=self.separator, skipinitialspace=self.is_spaced, strict=True
        )
        try:
            for row in reader:
                yield line, row
                line = self.first_line + reader.line_num
                if most_characters and file.tell() > most_characters:
                    return
        except csv.Error as error:
            raise TableError(
                f"{self.name}, line {line}: a quotation mark is unclosed or misplaced, or a cell "
                f'is too long ({error}). Inside a quoted cell, write "" for a quotation mark.'
            ) from error


def read_grid(
    path: str | os.PathLike[str],
    *,
    separator: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8-sig",
) -> Grid:
    """Read a text table or an .xlsx workbook of up to 100 MB and 5,000,000 cells.

    The separator is a tab, semicolon, bar or comma, whichever gives the most regular rows.
    `sheet` is needed when several sheets hold data. Any failure is a `TableError`.
    """
    opened = open_table(path, separator, sheet, encoding)
    return opened if isinstance(opened, Grid) else opened.grid()


def open_table(
    path: str | os.PathLike[str], separator: str | None, sheet: str | None, encoding: str
) -> Grid | Text:
    """A workbook's cells, or a text that is not yet split."""
    path = Path(path).expanduser()
    suffix = path.suffix.lower()
    if not path.is_file():
        raise TableError(f"There is no file {path}. The working folder is {Path.cwd()}.")
    if suffix in _OTHER_FORMATS:
        raise TableError(f"{path.name}: {suffix} files cannot be read. Save it as .xlsx or as CSV.")
    if path.stat().st_size > MAX_BYTES:
        raise TableError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB.")
    if suffix in (".xlsx", ".xlsm"):
        return _collect(path.name, excel_rows(path, sheet), None)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise TableError(f'separator must be one character, such as ";", not {separator!r}.')

    text, first_line = _read_text(path, encoding), 1
    if declaration := re.match(r'"?sep=(.)"?[,;\t]*\n', text, re.IGNORECASE):  # Excel's own hint.
        separator = separator or declaration[1]
        text, first_line = text[declaration.end() :], 2
    text = text.replace("\t", " ") if separator == " " else text
    return Text(path.name, text, separator or _find_separator(text[:200_000]), first_line)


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


def _find_separator(text: str) -> str:
    sample = text.lstrip()[:100_000]
    body = sample.split("\n")[: _SAMPLE_ROWS + 1]
    if len(body) > 1 and not re.search(r"[,;|\t]", body[0]):
        # One column of decimal commas, not a title above two columns without a header.
        filled = [line for line in body[1:] if line.strip()]
        if filled and all(re.fullmatch(r"[-+\d., ]+", line) for line in filled):
            commas = {line.count(",") for line in filled}
            if max(commas) == 1:
                return ";"

    def widths(separator: str) -> list[int]:
        rows = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
        return [len(row) for row in islice(filter(None, rows), _SAMPLE_ROWS)]

    found = {separator: widths(separator) for separator in _SEPARATORS}

    def regularity(separator: str) -> tuple[int, int]:
        steady = sum(above == below > 1 for above, below in pairwise(found[separator]))
        return steady, sum(width > 1 for width in found[separator])

    best = max(_SEPARATORS, key=regularity)
    steady, split = regularity(best)
    if steady or 2 * split >= len(found[best]) > 0:
        return best
    # A single column: take a separator that splits nothing.
    return min(",;\t|", key=lambda separator: regularity(separator)[1])


def _collect(name: str, numbered: Iterable[tuple[int, list[str]]], separator: str | None) -> Grid:
    rows, lines, cells = [], [], 0
    for line, row in numbered:
        cells += len(row) or 1
        require_size(name, cells)
        rows.append(row)
        lines.append(line)
    if not any(cell.strip() for row in rows for cell in row):
        raise TableError(f"{name} is empty.")
    return Grid(name, rows, lines, separator)
