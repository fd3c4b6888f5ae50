"""Submissions on disk. Nothing in them is trusted, and no link is followed."""

import os
import re
import stat
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import translate
from functools import cache
from pathlib import Path

from classroom.course.errors import CannotGrade
from classroom.course.files import digest_of, numbered_folders
from classroom.course.folder import Course
from classroom.course.limits import MEGABYTE, Limits

TIMESTAMP_FILE = "timestamp.txt"
SYSTEM_LITTER = ("._*", "__MACOSX", ".DS_Store")
# Browsers and mail programs add the second suffix.
_NOTEBOOK_NAME = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)
_NO_LINKS = os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)


@dataclass(frozen=True)
class Work:
    """One version of a student's work. Giving it a hand-in time does not change its digest."""

    digest: str
    # The text of its timestamp.txt.
    stamp: str = ""

    @classmethod
    def of(cls, files: Mapping[str, bytes]) -> "Work":
        own = {name: content for name, content in files.items() if name != TIMESTAMP_FILE}
        stamp = files.get(TIMESTAMP_FILE, b"")[:100].decode("utf-8-sig", errors="replace")
        return cls(digest_of(own), stamp.strip())


def is_notebook_file(name: str) -> bool:
    return _NOTEBOOK_NAME.search(name) is not None


def work_in(course: Course, folder: Path) -> Work:
    """Work that cannot even be read has the cause for its digest."""
    try:
        return Work.of(read_files(folder, course.ignored, course.limits, []))
    except CannotGrade as error:
        return Work(str(error))


def earlier_versions(course: Course, assignment: str, student: str) -> list[Path]:
    return numbered_folders(course.superseded / student / assignment)


def graded_notebooks(course: Course, assignment: str, student: str) -> dict[str, bytes]:
    """The notebooks in `autograded/`, by file name."""
    try:
        with os.scandir(course.autograded.joinpath(student, assignment)) as entries:
            found = [e for e in entries if e.name.endswith(".ipynb") and e.is_file()]
        return {entry.name: _read(entry) for entry in found}
    except (FileNotFoundError, NotADirectoryError):
        return {}


def read_files(
    folder: Path, ignored: Sequence[str], limits: Limits, notes: list[str]
) -> dict[str, bytes]:
    """The regular files under `folder`, by relative path."""
    if folder.is_symlink() or folder.parent.is_symlink():
        raise CannotGrade("The submission's folder is a symbolic link, and links are not followed.")
    files, room = {}, limits.submission_megabytes * MEGABYTE
    try:
        for count, (name, entry) in enumerate(_entries(folder, ignored), start=1):
            if count > limits.files:
                raise CannotGrade(f"The submission has more files than {limits.named('files')}.")
            status = entry.stat(follow_symlinks=False)
            if stat.S_ISREG(status.st_mode):
                if (room := room - status.st_size) < 0:
                    limit = limits.named("submission_megabytes")
                    raise CannotGrade(f"The submission is larger than {limit}.")
                files[name] = _read(entry)
            elif not stat.S_ISDIR(status.st_mode):
                notes.append(f"{name} is a symbolic link or special file, and was left out.")
    except OSError as error:
        raise CannotGrade(f"The submission cannot be read: {error}.") from error
    return files


def is_ignored(name: str, ignored: Sequence[str]) -> bool:
    return _any_of((*ignored, *SYSTEM_LITTER)).match(name) is not None


@cache
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)))


def _entries(folder: Path, ignored: Sequence[str]) -> Iterator[tuple[str, os.DirEntry[str]]]:
    waiting = [("", str(folder))]
    while waiting:
        prefix, path = waiting.pop()
        with os.scandir(path) as entries:
            kept = [entry for entry in entries if not is_ignored(entry.name, ignored)]
        for entry in sorted(kept, key=lambda entry: entry.name):
            yield prefix + entry.name, entry
            if entry.is_dir(follow_symlinks=False):
                waiting.append((f"{prefix}{entry.name}/", entry.path))


def _read(entry: os.DirEntry[str]) -> bytes:
    with os.fdopen(os.open(entry.path, _NO_LINKS), "rb") as file:
        return file.read(entry.stat(follow_symlinks=False).st_size)
