"""Notes what a submission asks for that confinement refuses, even if it catches the error.

This only explains; the kernel does the refusing.
"""

import os
import sys
import traceback
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

MOST_DENIALS = 10
_NETWORK = "use the network"
_NEVER = {
    "socket.getaddrinfo": _NETWORK,
    "socket.gethostbyname": _NETWORK,
    "os.kill": "signal a process",
    "os.killpg": "signal a process",
    "os.symlink": "make a link",
    "os.link": "make a link",
}
_READS = ("os.listdir", "os.scandir")
_WRITES = ("os.mkdir", "os.remove", "os.rmdir", "os.rename", "os.truncate", "os.chmod", "os.utime")
_WATCHED = frozenset([*_NEVER, *_READS, *_WRITES, "open", "sqlite3.connect", "socket.__new__"])
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_TRUNC


def watch_denials(readable: Sequence[str], scratch: Path) -> Collection[str]:
    """The result grows as they happen. Each continues "The sandbox did not let it"."""
    denied: dict[str, None] = {}
    own = f"{scratch.resolve()}/"
    open_to_read = (own, *readable)
    # Libraries look there for the number of processors, and do without.
    probed = ("/sys/", f"/proc/{os.getpid()}/", "/dev/")

    def refusal(event: str, args: tuple[Any, ...]) -> str | None:
        if event == "socket.__new__":  # One that wraps a descriptor, as asyncio's do, is allowed.
            return _NETWORK if args[1] != 1 else None
        if event in _NEVER or not isinstance(args[0], str | bytes | os.PathLike):
            return _NEVER.get(event)
        if (path := os.path.realpath(os.fsdecode(args[0]))).startswith(probed):
            return None
        if "/.ipython/" in path:  # Magics keep their history there.
            return None
        if event in _WRITES or (event == "open" and args[2] & _WRITING):
            is_there = event == "os.mkdir" and os.access(path, os.F_OK)
            return None if is_there or f"{path}/".startswith(own) else f"write to {path}"
        if f"{path}/".startswith(open_to_read) or not os.access(path, os.F_OK):
            return None
        if any(path == getattr(module, "__file__", None) for module in [*sys.modules.values()]):
            return None  # A traceback, or %autoreload, looks for the source of what is running.
        return f"read {path}, which c.Sandbox.readable would allow"

    def note(event: str, args: tuple[Any, ...]) -> None:
        if event in _WATCHED and len(denied) < MOST_DENIALS:
            try:
                if (what := refusal(event, args)) and not _is_importing(own):
                    denied[what] = None
            except ValueError:  # No path at all, which the call itself goes on to say.
                pass

    sys.addaudithook(note)
    return denied


def _is_importing(scratch: str) -> bool:
    """An import tries every folder on the path, and a library tries for its settings."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if (file := frame.f_code.co_filename).startswith(("<ipython-input", scratch)):
            return False
        if "importlib" in file:
            return True
    return False
