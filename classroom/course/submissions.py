"""Read a submission's folder. Nothing in it is trusted, and no link is followed."""

import hashlib
import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from dateutil import parser, tz

from classroom.course.limits import MEGABYTE, CannotGrade, Limits

TIMESTAMP_FILE = "timestamp.txt"
_SYSTEM_LITTER = ("._*", "__MACOSX", ".DS_Store")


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
