"""Tries the confinement on this machine, so that no mark depends on where it was given.

Run as a program, it confines itself and prints what is wrong.
"""

import contextlib
import importlib
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from classroom.course.limits import Limits
from classroom.sandbox.confinement import Confinement, python_folders
from classroom.sandbox.launchers import code_to_start


@cache
def why_unavailable() -> str | None:
    if sys.platform != "linux":
        return "confinement needs Linux"
    with tempfile.TemporaryDirectory(prefix="mlcourse-") as folder:
        command = [sys.executable, "-P", "-X", "utf8", "-c", code_to_start(__name__), folder]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        last_words = done.stderr.strip().rpartition("\n")[2] or f"exit code {done.returncode}"
        return f"trying it ended in {last_words}"
    return done.stdout.strip() or None


def main(folder: str) -> None:
    print(_what_is_missing() or next(_faults(Path(folder)), ""))


def _what_is_missing() -> str | None:
    try:
        import py_landlock

        py_landlock.get_abi_version()
    except Exception as error:
        return f"this kernel offers no Landlock ({error})"
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, OSError, RuntimeError):
        return "the system library libseccomp is not installed"
    return None


def _faults(folder: Path) -> Iterator[str]:
    secret, scratch = folder / "secret", folder / "scratch"
    secret.write_text("secret")
    scratch.mkdir()
    samples = [path for root in python_folders() if (path := next(root.rglob("[!_]*.py"), None))]
    samples = [path for path in samples if "classroom" not in path.parts[-3:]]
    Confinement([secret], Limits()).enter(scratch)

    forbidden: dict[str, Callable[[], object]] = {
        "read a private file": secret.read_bytes,
        "write outside its folder": partial((folder / "planted").write_text, ""),
        "open a socket": socket.socket,
        "signal its parent": partial(os.kill, os.getppid(), 0),
    }
    for what, attempt in forbidden.items():
        with contextlib.suppress(PermissionError):
            attempt()
            yield f"a confined process could still {what}"
    needed: dict[str, Callable[[], object]] = {
        **{f"read {path}": path.read_bytes for path in samples},
        "load a compiled module": partial(importlib.import_module, "cmath"),
        f"write in {folder.parent}": partial((scratch / "file").write_text, "mine"),
    }
    for what, attempt in needed.items():
        try:
            attempt()
        except (OSError, ImportError):
            yield (
                f"a confined process could not {what}. Landlock's rules have no effect on some "
                "mounts, such as WSL's /mnt/c, so move that folder to Linux's own disk"
            )
