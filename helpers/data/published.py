"""Find a published file, or fall back on its simulator, and tell the reader which it was."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from helpers.data.dataset import Dataset

__all__ = ["data_folders"]

# Notebooks run in course/, source/ps1/, release/ps1/ or submitted/<student>/ps1/.
_COURSE_MARKERS = ("course", "source", "release", "nbgrader_config.py")
_DEEPEST_NOTEBOOK = 3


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
            break
    return list(dict.fromkeys(folders))


def find_file(names: Sequence[str]) -> Path | None:
    candidates = (folder / name for folder in data_folders() for name in names)
    return next((path for path in candidates if path.is_file()), None)


def load_or_simulate(
    names: Sequence[str],
    read: Callable[[Path], Dataset],
    simulate: Callable[[], Dataset],
    quiet: bool,
) -> Dataset:
    path = find_file(names)
    dataset = read(path) if path else simulate()
    if not quiet:
        origin = f"from {path}" if path else f"because there is no {names[0]} in data/"
        print(f"Using {dataset.label} data ({len(dataset.table):,} rows), {origin}.")
    return dataset
