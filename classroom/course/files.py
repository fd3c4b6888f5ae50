"""Writing that leaves either the old content or the new, never half of each."""

import shutil
import uuid
from pathlib import Path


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
