"""Digests of files, and writing that leaves the old content or the new, never half of each."""

import hashlib
import os
import re
import shutil
import uuid
from collections.abc import Mapping
from pathlib import Path

_STRAY = re.compile(
    r"\(.*conflicted copy.*\)|\.sync-conflict-|^\._|^~\$|^\.[~#]|~$|^\.nfs|\.swp$"
    r"|^(\.DS_Store|Thumbs\.db|desktop\.ini|@eaDir|__MACOSX|Icon\r)$",
    re.IGNORECASE,
)


def is_stray(name: str) -> bool:
    """Whether an editor, a file manager or a program that syncs folders has left this file."""
    return _STRAY.search(name) is not None


def write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def swap_in(built: Path, destination: Path) -> None:
    """Put the folder `built` in place of `destination`, which is on the same file system."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    previous = built.with_name(f".{uuid.uuid4().hex}.previous")
    if destination.exists():
        destination.rename(previous)
    try:
        built.rename(destination)
    except OSError:
        if previous.exists():
            previous.rename(destination)
        raise
    shutil.rmtree(previous, ignore_errors=True)


def digest_of(files: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(os.fsencode(name) + b"\0" + hashlib.sha256(files[name]).digest())
    return digest.hexdigest()


def numbered_folders(parent: Path) -> list[Path]:
    """The folders 1, 2, 3 and so on, in that order."""
    found = parent.iterdir() if parent.is_dir() else ()
    return sorted((path for path in found if path.name.isdecimal()), key=lambda p: int(p.name))


def next_numbered(parent: Path) -> Path:
    """The first number after those in use. The folder itself is not made."""
    parent.mkdir(parents=True, exist_ok=True)
    return parent / str(max((int(path.name) for path in numbered_folders(parent)), default=0) + 1)
