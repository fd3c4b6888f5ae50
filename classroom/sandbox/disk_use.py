"""How much disk a submission holds: the files in its folder, and those it has deleted but kept."""

import contextlib
import math
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

_BLOCK = 4096
_DELETED = " (deleted)"


def disk_used(scratch: Path, processes: Sequence[int]) -> float:
    """In bytes. A deleted file that only a memory map keeps has no known size, and is too large."""
    folder = os.path.realpath(scratch)
    # Maps come first and last, so that a file that is closed meanwhile is not taken for one.
    mapped = _mapped(folder, processes) if _was_used(folder) else set()
    held = {status.st_ino: status.st_size for pid in processes for status in _open(folder, pid)}
    if (unseen := mapped - held.keys()) and unseen & _mapped(folder, processes):
        return math.inf
    return sum(held.values()) + sum(max(size, _BLOCK) for size in _sizes(folder))


def mark_unused(scratch: Path) -> None:
    """Making or deleting a file renews a folder's time, and a submission cannot set it back."""
    os.utime(scratch, (0, 0))


def _was_used(folder: str) -> bool:
    """Reading a process's maps is slow, and most submissions never make a file."""
    with os.scandir(folder) as entries:
        return Path(folder).stat().st_mtime != 0 or any(entry.is_dir() for entry in entries)


def _sizes(folder: str) -> Iterator[int]:
    waiting = [folder]
    while waiting:
        with contextlib.suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                yield entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)


def _open(folder: str, pid: int) -> Iterator[os.stat_result]:
    with contextlib.suppress(OSError), os.scandir(f"/proc/{pid}/fd") as descriptors:
        for descriptor in descriptors:
            with contextlib.suppress(OSError):
                target = str(Path(descriptor).readlink())
                if target.startswith(folder) and target.endswith(_DELETED):
                    yield descriptor.stat()


def _mapped(folder: str, processes: Sequence[int]) -> set[int]:
    """The inodes of the deleted files that are mapped."""
    inodes = set()
    for pid in processes:
        with contextlib.suppress(OSError):
            maps = os.fsdecode(Path(f"/proc/{pid}/maps").read_bytes())
            lines = maps.splitlines() if folder in maps else []
            inodes |= {int(m.split()[4]) for m in lines if folder in m and m.endswith(_DELETED)}
    return inodes
