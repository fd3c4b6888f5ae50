"""A user's file that stands where a command must write is moved to `kept/`, never overwritten."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from classroom.course.files import next_numbered
from classroom.course.folder import Course


def keep(course: Course, label: str, paths: Sequence[Path], base: Path) -> list[Path]:
    """Move these to a new folder of `kept/<label>/`, as they lie under `base`. Returns them."""
    if not paths:
        return []
    folder = next_numbered(course.root / "kept" / label)
    kept = [folder / path.relative_to(base) for path in paths]
    for path, destination in zip(paths, kept, strict=True):
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(path, destination)
    return kept
