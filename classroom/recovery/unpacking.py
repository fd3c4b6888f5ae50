"""A student may hand in a zip with the notebook inside."""

import io
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from classroom.course.errors import CannotGrade
from classroom.course.limits import MEGABYTE, Limits
from classroom.course.submissions import TIMESTAMP_FILE, is_ignored, is_notebook_file

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)
_LITTER = (".venv", ".git", "Thumbs.db", "desktop.ini")


def unpacked(
    files: Mapping[str, bytes], ignored: Sequence[str], limits: Limits, notes: list[str]
) -> Mapping[str, bytes]:
    """Beside a notebook, a zip is the student's data, and stays as it is."""
    archives = [name for name in files if name.lower().endswith(".zip")]
    if not archives or any(map(is_notebook_file, files)):
        return files
    if len(archives) > 1:
        raise CannotGrade(f"Both {' and '.join(archives[:2])} could hold the work. Unpack one.")
    name = archives[0]
    try:
        with zipfile.ZipFile(io.BytesIO(files[name])) as archive:
            members = _members(archive, name, [*ignored, *_LITTER], limits)
            # A member's reader stops at the size that it declares.
            inside = {path: archive.open(m).read(m.file_size) for path, m in members.items()}
    except _DAMAGE as error:
        raise CannotGrade(f"{name} cannot be unpacked ({error}).") from error
    notes.append(f"{name} was unpacked.")
    return _unwrapped(inside) | {n: content for n, content in files.items() if n != name}


def _members(
    archive: zipfile.ZipFile, name: str, ignored: Sequence[str], limits: Limits
) -> dict[PurePosixPath, zipfile.ZipInfo]:
    members = {}
    for member in archive.infolist():
        path = PurePosixPath(member.filename.replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts or ":" in str(path):
            raise CannotGrade(f"{name} holds a path that leads outside its folder.")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise CannotGrade(f"{name} is packed in an unusual way. Unpack it by hand.")
        is_file = path.parts and not member.filename.endswith(("/", "\\"))
        fits = len(path.parts) <= 20 and len(str(path).encode(errors="replace")) <= 240
        if is_file and fits and not any(is_ignored(part, ignored) for part in path.parts):
            members[path] = member
    if len(members) > limits.files:
        raise CannotGrade(f"{name} has more files than {limits.named('files')}.")
    if sum(m.file_size for m in members.values()) > limits.submission_megabytes * MEGABYTE:
        raise CannotGrade(f"{name} unpacks to more than {limits.named('submission_megabytes')}.")
    folders = {parent for path in members for parent in path.parents}
    return {path: member for path, member in members.items() if path not in folders}


def _unwrapped(files: dict[PurePosixPath, bytes]) -> dict[str, bytes]:
    """Without the folders that only wrap the rest. A student does not say when they handed in."""
    while len({path.parts[0] for path in files}) == 1 and all(p.parts[1:] for p in files):
        files = {PurePosixPath(*path.parts[1:]): content for path, content in files.items()}
    return {str(path): c for path, c in files.items() if path.parts[0] != TIMESTAMP_FILE}
