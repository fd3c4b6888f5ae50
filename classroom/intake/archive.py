"""The files of a zip or a folder. Nothing in it is trusted, and no link is followed."""

import hashlib
import os
import re
import stat
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import IO

from classroom.course.errors import CourseError
from classroom.course.folder import CONFIG_FILE
from classroom.course.limits import MEGABYTE
from classroom.course.submissions import is_ignored

_LITTER = ("Thumbs.db", "desktop.ini", ".git", ".venv")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


@dataclass(frozen=True)
class CollectLimits:
    """Each field is set as `c.Collect.<field>`. Sizes are those after unpacking."""

    total_megabytes: float = 1000
    file_megabytes: float = 200
    files: int = 50_000

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not isinstance(value, int | float) or not value > 0:
                raise ValueError(f"{name} must be a positive number, not {value!r}.")


class Refused(CourseError):
    """The archive or folder cannot be taken, for this reason."""


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]]
    sha256: str
    # Seconds since 1970. For a zip's member, its zoneless time read as this machine's.
    modified: float

    @property
    def name(self) -> str:
        return "/".join(self.parts)


class _Budget:
    def __init__(self, limits: CollectLimits) -> None:
        self._limits, self._files, self._bytes = limits, 0, 0

    def spend(self, name: str, size: int) -> None:
        limits = self._limits
        self._files, self._bytes = self._files + 1, self._bytes + size
        for setting, over, cause in (
            ("files", self._files > limits.files, "it holds more files than"),
            ("file_megabytes", size > limits.file_megabytes * MEGABYTE, f"{name} expands past"),
            ("total_megabytes", self._bytes > limits.total_megabytes * MEGABYTE, "it expands past"),
        ):
            if over:
                value = getattr(limits, setting)
                raise Refused(f"{cause} the limit c.Collect.{setting} = {value:g} ({CONFIG_FILE})")


@contextmanager
def files_of(
    path: Path, limits: CollectLimits, ignored: Sequence[str], skipped: dict[str, str]
) -> Iterator[list[File]]:
    """Every file has been read through once, so that a bad one is found before any is written."""
    if not path.exists():
        raise CourseError(f"There is no file or folder {path}.")
    try:
        if path.is_dir():
            yield folder_files(path, limits, ignored, skipped)
        elif zipfile.is_zipfile(path):
            with _opened(path) as archive:
                yield _zip_files(archive, limits, ignored)
        else:
            raise Refused("it is neither a folder nor a whole zip file")
    except Refused as error:
        raise CourseError(f"{path} is refused: {error}. Nothing was collected.") from error


def _opened(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except _DAMAGE as error:
        raise Refused(f"it is damaged ({error}); download it again") from error


def _zip_files(
    archive: zipfile.ZipFile, limits: CollectLimits, ignored: Sequence[str]
) -> list[File]:
    budget, members = _Budget(limits), {}
    for member in archive.infolist():
        budget.spend(member.filename, member.file_size)
        parts = _member_parts(member)
        if parts and not member.filename.endswith(("/", "\\")):
            if parts in members:
                raise Refused(f"it holds {member.filename} twice")
            if not any(_is_ignored(part, ignored) for part in parts):
                members[parts] = member
    files = []
    for parts, member in members.items():
        opener = partial(archive.open, member)
        try:
            sha256 = _sha256(opener, member.file_size)
        except _DAMAGE as error:
            raise Refused(
                f"{member.filename} is damaged, or is not the size it declares ({error})"
            ) from error
        files.append(File(parts, opener, sha256, time.mktime((*member.date_time, 0, 0, -1))))
    return files


def _member_parts(member: zipfile.ZipInfo) -> tuple[str, ...]:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        # Canvas and macOS write UTF-8 names without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = tuple(p for p in re.split(r"[/\\]", unicodedata.normalize("NFC", name)) if p.strip("."))
    if re.search(r"^[/\\]|^[A-Za-z]:|(^|[/\\])\.\.([/\\]|$)", name):
        raise Refused(f"{name} would land outside its folder")
    if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
        raise Refused(f"{name} is a link or a special file")
    if member.flag_bits & _ENCRYPTED:
        raise Refused(f"{name} needs a password")
    # Python unpacks the other methods in steps of unbounded size.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refused(f"{name} is packed in a way that no LMS uses; unpack it and give the folder")
    return parts


def folder_files(
    folder: Path, limits: CollectLimits, ignored: Sequence[str], skipped: dict[str, str]
) -> list[File]:
    budget, found, waiting = _Budget(limits), [], [folder]
    while waiting:
        for path in sorted(waiting.pop().iterdir()):
            if _is_ignored(path.name, ignored):
                continue
            name, status = path.relative_to(folder).as_posix(), path.lstat()
            budget.spend(name, status.st_size)
            if stat.S_ISDIR(status.st_mode):
                waiting.append(path)
            elif stat.S_ISREG(status.st_mode):
                found.append((name, partial(_open_without_links, path), status))
            else:
                skipped[name] = "a link or a special file"
    return [
        File(
            tuple(unicodedata.normalize("NFC", name).split("/")),
            opener,
            _sha256(opener, status.st_size),
            status.st_mtime,
        )
        for name, opener, status in found
    ]


def _open_without_links(path: Path) -> IO[bytes]:
    flags = os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
    return os.fdopen(os.open(path, flags), "rb")


def _sha256(opener: Callable[[], IO[bytes]], declared: int) -> str:
    """The limits were checked against declared sizes, so the real bytes must not exceed them."""
    digest, size = hashlib.sha256(), 0
    with opener() as file:
        while chunk := file.read(MEGABYTE):
            if (size := size + len(chunk)) > declared:
                raise Refused("a file in it is larger than it declares")
            digest.update(chunk)
    return digest.hexdigest()


def _is_ignored(name: str, ignored: Sequence[str]) -> bool:
    return is_ignored(name, (*ignored, *_LITTER))
