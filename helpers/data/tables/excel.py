"""The rows of an Excel sheet as text."""

import datetime
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from helpers.data.tables.errors import MAX_BYTES, Doubt, TableError


class StoredNumber(str):
    """The text of a cell that the workbook stores as a number, so that 1.234 is not ambiguous."""

    __slots__ = ()


def excel_rows(path: Path, sheet: str | None) -> Iterator[tuple[int, list[str]]]:
    """Yield (row number, cells). A formula gives its saved value; a merged cell fills its rows."""
    valueless: set[str] = set()
    with _open(path, data_only=True) as workbook:
        title = _choose_sheet(path.name, workbook, sheet)
        merged = _merged_down(path, workbook[title])
        above: dict[int, tuple[int, str]] = {}
        for number, cells in enumerate(_cells(workbook[title]), start=1):
            valueless.update(
                cell.coordinate
                for cell in cells
                if cell.value is None and cell.data_type == "n" and hasattr(cell, "coordinate")
            )
            row = [_text(cell) for cell in cells]
            above = {place: found for place, found in above.items() if number <= found[0]}
            for place, (_, text) in above.items() if any(row) else ():
                row += [""] * (place + 1 - len(row))
                row[place] = text
            above |= {p: (last, row[p]) for p, last in merged.get(number, ()) if p < len(row)}
            yield number, row
    if valueless:
        _refuse_uncalculated(path, title, valueless)


@contextmanager
def _open(path: Path, *, data_only: bool) -> Iterator[Any]:
    import openpyxl  # Slow to import, and most tables are text.

    try:
        with path.open("rb") as file:
            with zipfile.ZipFile(file) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                    limit = MAX_BYTES // 10**6
                    raise TableError(f"{path.name} unpacks to over the limit of {limit} MB.")
            with warnings.catch_warnings():
                # These are about styles and extensions, which no value depends on.
                warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
                yield openpyxl.load_workbook(file, read_only=True, data_only=data_only)
    except TableError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file.
        raise TableError(
            f"{path.name} cannot be opened as a workbook ({error}). It may be damaged, have a "
            "password, or be another format under this name. Save it again as .xlsx or as CSV."
        ) from error


def _cells(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the table short.
    return sheet.iter_rows()


def _merged_down(path: Path, sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row, the column's place and the last row. openpyxl's quick reader omits these."""
    from openpyxl.utils import range_boundaries

    with zipfile.ZipFile(path) as archive:
        ranges = re.findall(rb'mergeCell ref="(\w+:\w+)"', archive.read(sheet._worksheet_path))
    found = defaultdict(list)
    for column, first, _, last in (range_boundaries(cells.decode()) for cells in ranges):
        found[first].append((column - 1, last))
    return found


def _choose_sheet(name: str, workbook: Any, wanted: str | None) -> str:
    if wanted is not None:
        if wanted not in workbook.sheetnames:
            raise TableError(f"{name} has no sheet {wanted!r}. It has {workbook.sheetnames}.")
        return wanted
    filled = [
        sheet.title
        for sheet in workbook.worksheets
        if sheet.sheet_state == "visible"
        and any(cell.value is not None for row in _cells(sheet) for cell in row)
    ]
    if len(filled) > 1:
        raise Doubt(f"{name} has data on the sheets {filled}.", "sheet", "Choose one: sheet=NAME.")
    return filled[0] if filled else workbook.sheetnames[0]


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if value != int(value) or abs(value) >= 1e16:
            return StoredNumber(repr(value))
        if re.fullmatch("00+", cell.number_format):  # An identifier shown with leading zeros.
            return str(int(value)).zfill(len(cell.number_format))
        return StoredNumber(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value)


def _refuse_uncalculated(path: Path, title: str, valueless: set[str]) -> None:
    with _open(path, data_only=False) as workbook:
        for row in _cells(workbook[title]):
            for cell in row:
                if cell.data_type == "f" and cell.coordinate in valueless:
                    raise TableError(
                        f"{path.name}, cell {cell.coordinate}: the formula has no saved value. "
                        "Open the workbook in a spreadsheet program and save it again."
                    )
