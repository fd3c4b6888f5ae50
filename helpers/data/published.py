"""Find a published file, or fall back on its simulator, and tell the reader which it was."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from helpers._printing import say
from helpers.data.dataset import Dataset
from helpers.data.tables.errors import TableError, quoted
from helpers.data.tables.reading import read_table

__all__ = ["data_folders"]

# Notebooks run in course/, source/ps1/, release/ps1/ or submitted/<student>/ps1/.
_COURSE_MARKERS = ("course", "source", "release", "nbgrader_config.py")
_DEEPEST_NOTEBOOK = 3
# It is laid out as a course, and lies in the one that has the data.
_LEARNERS_COPIES = "my-work"


def data_folders() -> list[Path]:
    """The folders that are searched, in order: MLCOURSE_DATA, ./data and the course's data/."""
    folders = []
    if named := os.environ.get("MLCOURSE_DATA"):
        folders.append(Path(named).expanduser())
        if not folders[0].is_dir():
            raise FileNotFoundError(
                f"MLCOURSE_DATA names {named}, which is not a folder. Correct it or unset it. "
                "Give the full path, because each notebook runs in its own folder."
            )
    here = Path.cwd()
    folders.append(here / "data")
    for folder in [here, *here.parents[:_DEEPEST_NOTEBOOK]]:
        if any((folder / marker).exists() for marker in _COURSE_MARKERS):
            folders.append(folder / "data")
            if folder.name != _LEARNERS_COPIES:
                break
    return list(dict.fromkeys(folders))


def find_file(names: Sequence[str]) -> Path | None:
    candidates = (folder / name for folder in data_folders() for name in names)
    return next((path for path in candidates if path.is_file() and _is_ours(path)), None)


def _is_ours(path: Path) -> bool:
    """UCI's site calls every file data.csv, as many people do their own, so its header decides."""
    if path.name != "data.csv":
        return True
    with path.open("rb") as file:
        lines = file.read(2000).upper().splitlines()
    return any({b"AT", b"V", b"AP", b"RH", b"PE"} <= {*re.findall(rb"\w+", x)} for x in lines)


def load_or_simulate(
    names: Sequence[str],
    read: Callable[[Path], Dataset],
    simulate: Callable[[], Dataset],
    quiet: bool,
) -> Dataset:
    path = find_file(names)
    try:
        dataset = read(path) if path else simulate()
    except TableError as error:
        raise TableError(
            f"{error}\nThis loader takes no options: mend {path}, fetch it again, or rename it "
            "to use simulated data."
        ) from error
    if not quiet:
        origin = f"from {path}" if path else f"because there is no {names[0]} in data/"
        say(f"Data: {dataset.label} ({len(dataset.table):,} rows), {origin}.")
    return dataset


def read_columns(
    path: Path,
    names: Sequence[str],
    aliases: Mapping[str, Sequence[str]] | None = None,
    codes: Sequence[float] = (),
) -> pd.DataFrame:
    """The named columns of a file, found whatever their letter case, and indexed by line.

    `codes` are numbers such as -999 that the file is known to hold.
    """
    # The five sheets of the UCI workbook are five shuffles of one table.
    sheet = "Sheet1" if path.name == "Folds5x2_pp.xlsx" else None
    table = read_table(path, sheet=sheet, keep_values=codes, by_line=True, quiet=True)
    present = {_key(column): column for column in table.columns}
    found = {}
    for name in names:
        keys = [_key(spelling) for spelling in (name, *(aliases or {}).get(name, ()))]
        if matches := [present[key] for key in keys if key in present]:
            found[name] = table[matches[0]]
    require_columns(path, list(found), names, list(table.columns))
    return pd.DataFrame(found)


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def require_columns(
    path: Path, found: Sequence[str], names: Sequence[str], header: Sequence[str]
) -> None:
    if lacking := [name for name in names if name not in found]:
        raise TableError(
            f"{path.name} lacks the column{'s' * (len(lacking) > 1)} {', '.join(lacking)}. "
            f"Its header starts with {', '.join(map(quoted, header[:6]))}."
        )


def require(path: Path, column: pd.Series, valid: pd.Series, expected: str) -> None:
    """Name the first line on which `valid` is false. The index holds the line numbers."""
    if not valid.all():
        line = valid.idxmin()
        seen = "nothing" if pd.isna(column[line]) else quoted(str(column[line]))
        raise TableError(
            f"{path.name}, line {line}, column {column.name!r}: expected {expected}, found {seen}."
        )


def require_numbers(path: Path, table: pd.DataFrame) -> None:
    for name, column in table.items():
        numbers = pd.to_numeric(column, errors="coerce")
        require(path, column, np.isfinite(numbers), "a number")
        if not pd.api.types.is_numeric_dtype(column):
            raise TableError(f"{path.name}: column {name!r} holds codes, not numbers.")
