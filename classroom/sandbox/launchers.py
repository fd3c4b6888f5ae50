"""Two ways to start a child: forked from a warm process, or, without `fork`, from scratch."""

import contextlib
import json
import multiprocessing
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

import psutil

from classroom.course.errors import CourseError
from classroom.course.limits import ONE_THREAD, Limits

_PASSED_ON = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
_INLINE_PLOTS = "module://matplotlib_inline.backend_inline"


@dataclass(frozen=True)
class Settings:
    assignment: str
    limits: Limits
    sandbox: bool
    private: list[str]
    plots: bool
    shared: Sequence[str] = ()


def code_to_start(module: str) -> str:
    """For `python -c`: calls the module's `main`, and finds modules where this process does."""
    return (
        f"import sys; sys.path[:] = {[path for path in sys.path if path]!r}; "
        f"from {module} import main; main(*sys.argv[1:])"
    )


class Launcher(ABC):
    """It has one child at a time. Their folders go into `scratches`."""

    limits: Limits
    scratches: str | None = None

    @abstractmethod
    def start(self, scratch: Path) -> tuple[int, socket.socket]:
        """The process id of a new child that works in this folder, and the way to talk to it."""

    @abstractmethod
    def reap(self) -> int:
        """Kill the child and all that it started, and return its exit code."""

    @abstractmethod
    def close(self) -> None: ...


class WarmProcess(Launcher):
    def __init__(self, settings: Settings, cache: Path) -> None:
        self.limits = settings.limits
        self.scratches: str = tempfile.mkdtemp(prefix="mlcourse-")
        environment = ONE_THREAD | {
            name: os.environ[name] for name in _PASSED_ON if name in os.environ
        }
        environment |= {
            "PATH": os.defpath,
            "LANG": "C.UTF-8",
            "HOME": str(cache),
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "MPLBACKEND": _INLINE_PLOTS,
            "NBGRADER_EXECUTION": "autograde",
        }
        start = code_to_start("classroom.sandbox.warm_process")
        self._socket, theirs = socket.socketpair()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", start, json.dumps(asdict(settings)), self.scratches],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=self._errors,
                env=environment,
                cwd=cache,
                start_new_session=True,
            )

    def start(self, scratch: Path) -> tuple[int, socket.socket]:
        ours, theirs = socket.socketpair()
        with theirs:
            return self._exchange(os.fsencode(scratch), [theirs.fileno()]), ours

    def reap(self) -> int:
        return self._exchange(b".", [])

    def _exchange(self, message: bytes, descriptors: list[int]) -> int:
        try:
            socket.send_fds(self._socket, [message], descriptors)
            return int(self._socket.recv(64))
        except (OSError, ValueError) as error:
            self._errors.seek(0)
            printed = self._errors.read().decode(errors="replace")[-2000:]
            raise CourseError(
                f"The process that runs submissions has stopped. Run the command again.\n{printed}"
            ) from error

    def close(self) -> None:
        shutil.rmtree(self.scratches, ignore_errors=True)
        self._socket.close()
        self._process.kill()
        self._process.wait()
        self._errors.close()


class Spawner(Launcher):
    """It cannot confine, and each child takes seconds to load the libraries."""

    def __init__(self, settings: Settings) -> None:
        self.limits = settings.limits
        self._child: Any = None
        os.environ.update(MPLBACKEND=_INLINE_PLOTS, NBGRADER_EXECUTION="autograde")
        os.environ.update(PYTHONHASHSEED="0", PYTHONUTF8="1")

    def start(self, scratch: Path) -> tuple[int, socket.socket]:
        from classroom.sandbox.warm_process import serve_alone

        ours, theirs = socket.socketpair()
        context = multiprocessing.get_context("spawn")
        with theirs:
            self._child = context.Process(target=serve_alone, args=(self.limits, scratch, theirs))
            self._child.start()
            # Loading the libraries is no part of the student's time.
            wait([ours, self._child.sentinel])
        return self._child.pid, ours

    def reap(self) -> int:
        with contextlib.suppress(psutil.Error):
            for process in psutil.Process(self._child.pid).children(recursive=True):
                process.kill()
        self._child.kill()
        self._child.join()
        return self._child.exitcode

    def close(self) -> None:
        if self._child:
            self.reap()
