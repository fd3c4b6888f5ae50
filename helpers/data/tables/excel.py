"""Write an Excel sheet as text, a line for each row, so that it is read like any other table."""

import datetime
import re
import warnings
import zipfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from helpers.data.tables.cells import LINE_BREAK, as_stored
from helpers.data.tables.errors import MAX_BYTES, Doubt, TableError, require_size

SHEET_SEPARATOR = "\x1f"
_FORMULA = rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f(?:[^>]*/>|[^>]*>[^<]*</f>)'
_UNCALCULATED = re.compile(_FORMULA + rb"(?:<v ?/>|<v></v>)?</c>")


def sheet_as_text(path: Path, title: str | None) -> str:
    import openpyxl  # Slow to import, and most tables are text.

    try:
        with path.open("rb") as file, zipfile.ZipFile(file) as archive, warnings.catch_warnings():
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise TableError(f"{path.name} unpacks to over {MAX_BYTES // 10**6} MB, the limit.")
            warnings.filterwarnings("ignore", module="openpyxl")  # They are about styles.
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheet = _choose_sheet(path.name, workbook, title)
            return _as_text(path.name, sheet, archive.read(sheet._worksheet_path))
    except TableError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file.
        raise TableError(
            f"{path.name} cannot be opened as a workbook ({error}). It may be damaged, have a "
            "password, or be another format under this name. Save it again as .xlsx or as CSV."
        ) from error


def _choose_sheet(name: str, workbook: Any, title: str | None) -> Any:
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # Some programs record a wrong size, which would cut it short.
    if title is not None and title not in workbook.sheetnames:
        raise TableError(f"{name} has no sheet {title!r}. It has {workbook.sheetnames}.")
    visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    filled = [s.title for s in visible if any(set(row) - {None} for row in s.values)]
    if title is None and len(filled) > 1:
        raise Doubt(f"{name} has data on the sheets {filled}.", "sheet", "Choose one: sheet=NAME.")
    return workbook[title or (filled or workbook.sheetnames)[0]]


def _as_text(name: str, sheet: Any, xml: bytes) -> str:
    """openpyxl's quick reader shows neither merged cells nor formulas, so they come from `xml`."""
    from openpyxl.utils import range_boundaries

    if found := _UNCALCULATED.search(xml):
        raise TableError(
            f"{name}, cell {found[1].decode()}: the formula has no saved value. Open the workbook "
            "in a spreadsheet program and save it again."
        )
    merged = defaultdict(list)
    for cells in re.findall(rb'mergeCell ref="(\w+:\w+)"', xml):
        column, first, _, last = range_boundaries(cells.decode())
        merged[first].append((column - 1, last))
    rows, width, above = [], 0, dict[int, tuple[int, str]]()
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        if row := {p: _written(cell) for p, cell in enumerate(cells) if cell.value is not None}:
            row |= {place: text for place, (last, text) in above.items() if number <= last}
            above |= {place: (last, row.get(place, "")) for place, last in merged.get(number, ())}
            width = max(width, max(row) + 1)
            require_size(name, number * width, width)
        rows.append(row)
    lines = (SHEET_SEPARATOR.join(row.get(p, "") for p in range(width) if row) for row in rows)
    return "\n".join(lines).rstrip("\n")


def _written(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        is_code = value % 1 == 0 and re.fullmatch(
            "00+", cell.number_format
        )  # It is shown with leading zeros.
        return as_stored(value).zfill(len(cell.number_format) if is_code else 0)
    text = str(value).removesuffix(" 00:00:00" * isinstance(value, datetime.datetime))
    return '"' + re.sub(r"\r\n?|\n", LINE_BREAK, text).replace('"', '""') + '"'
