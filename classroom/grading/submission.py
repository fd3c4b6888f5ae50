"""Read a submission's folder. Nothing in it is trusted, and no link is followed."""

import hashlib
import json
import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from dateutil import parser, tz

from classroom.grading.limits import MEGABYTE, CannotGrade, Limits
from classroom.notebooks import text_of

TIMESTAMP_FILE = "timestamp.txt"
_SYSTEM_LITTER = ("._*", "__MACOSX", ".DS_Store")


@dataclass(frozen=True)
class StudentCell:
    """All that is taken from a student's cell."""

    position: int
    kind: str
    source: str
    grade_id: str | None
    cell_id: str | None
    attachments: Any


def read_files(
    folder: Path, ignored: Sequence[str], limits: Limits, notes: list[str]
) -> dict[str, bytes]:
    """The regular files under `folder`, by relative path."""
    if folder.is_symlink() or folder.parent.is_symlink():
        raise CannotGrade("The submission's folder is a symbolic link, and links are not followed.")
    files, room = {}, limits.submission_megabytes * MEGABYTE
    try:
        for count, path in enumerate(_entries(folder, [*ignored, *_SYSTEM_LITTER]), start=1):
            name, status = path.relative_to(folder).as_posix(), path.lstat()
            if count > limits.files:
                raise CannotGrade(f"The submission has more files than {limits.named('files')}.")
            if stat.S_ISREG(status.st_mode):
                if (room := room - status.st_size) < 0:
                    limit = limits.named("submission_megabytes")
                    raise CannotGrade(f"The submission is larger than {limit}.")
                descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0))
                with os.fdopen(descriptor, "rb") as file:
                    files[name] = file.read(status.st_size)
            elif not stat.S_ISDIR(status.st_mode):
                notes.append(f"{name} is a symbolic link or special file, and was left out.")
    except OSError as error:
        raise CannotGrade(f"The submission cannot be read: {error}.") from error
    return files


def _entries(folder: Path, ignored: Sequence[str]) -> Iterator[Path]:
    waiting = [folder]
    while waiting:
        for path in sorted(waiting.pop().iterdir()):
            if not any(fnmatch(path.name, pattern) for pattern in ignored):
                yield path
                if not path.is_symlink() and path.is_dir():
                    waiting.append(path)


def digest_of(files: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(os.fsencode(name) + b"\0" + hashlib.sha256(files[name]).digest())
    return digest.hexdigest()


def answer_digest(text: str) -> str:
    return hashlib.sha256(text.strip().encode(errors="replace")).hexdigest()[:16]


def folder_digest(folder: Path, ignored: Sequence[str], limits: Limits) -> str:
    """Changes whenever the submission does, even if it cannot be graded."""
    try:
        return digest_of(read_files(folder, ignored, limits, []))
    except CannotGrade as error:
        return str(error)


def timestamp_of(files: Mapping[str, bytes], notes: list[str]) -> datetime | None:
    """When the work was handed in, in UTC without a zone, as nbgrader stores it."""
    text = files.get(TIMESTAMP_FILE, b"")[:100].decode("utf-8-sig", errors="replace").strip()
    if not text:
        return None
    try:
        when = parser.parse(text, tzinfos=_zone)
        return when.astimezone(UTC).replace(tzinfo=None) if when.tzinfo else when
    except (ValueError, OverflowError):
        notes.append(f"{TIMESTAMP_FILE} holds {text!r}, which is not a time; lateness is unknown.")
        return None


def _zone(name: str | None, offset: int | None) -> Any:
    if offset is not None or name is None:
        return offset
    if (zone := tz.gettz(name)) is None:
        raise ValueError(name)
    return zone


def parse_cells(name: str, content: bytes, limits: Limits, notes: list[str]) -> list[StudentCell]:
    if not content.strip():
        raise CannotGrade(f"{name} is empty. Ask the student to hand it in again.")
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise CannotGrade(
            f"{name} is cut off or is not valid JSON ({error}). Ask the student for it again."
        ) from error
    if content.startswith(b"\xef\xbb\xbf"):
        notes.append(f"{name} starts with a byte-order mark, which was ignored.")
    try:
        if "worksheets" in notebook:
            notes.append(f"{name} is in the notebook format of IPython 2, and was converted.")
            raw_cells = [cell for sheet in notebook["worksheets"] for cell in sheet["cells"]]
        else:
            raw_cells = notebook["cells"]
        if len(raw_cells) > limits.cells:
            raise CannotGrade(f"{name} has more cells than {limits.named('cells')}.")
        cells = [_student_cell(position, cell) for position, cell in enumerate(raw_cells)]
    except (TypeError, KeyError, AttributeError) as error:
        raise CannotGrade(
            f"{name} is JSON, but not a notebook: it has no list of cells."
        ) from error
    if sum(len(c.source) for c in cells if c.kind == "code") > limits.code_megabytes * MEGABYTE:
        raise CannotGrade(f"{name} has more code than {limits.named('code_megabytes')}.")
    return cells


def _student_cell(position: int, cell: dict[str, Any]) -> StudentCell:
    source = text_of(cell.get("source") or cell.get("input") or "")
    return StudentCell(
        position,
        "code" if cell["cell_type"] == "code" else "markdown",
        source.encode(errors="replace").decode().replace("\r\n", "\n"),
        _text_at(cell, "metadata", "nbgrader", "grade_id"),
        _text_at(cell, "id") or _text_at(cell, "metadata", "id"),  # The second is Colab's place.
        cell.get("attachments"),
    )


def _text_at(value: Any, *keys: str) -> str | None:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else None
