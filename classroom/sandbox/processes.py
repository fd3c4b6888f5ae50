"""The judge's side of the warm process and its children: start, ask, watch the limits, stop."""

import contextlib
import json
import os
import pickle
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import psutil

from classroom.course.errors import CourseError
from classroom.course.limits import MEGABYTE, ONE_THREAD, CannotGrade, Limits
from classroom.sandbox.messages import HEADER, MAX_ARRAY_BYTES, MAX_JSON_BYTES, frame

POLL_SECONDS = 0.05
# The child stops itself at a limit. It is killed this much later, if it has swallowed the stop.
GRACE_SECONDS = 1.0
# Waiting for a free core is not counted, except by this last resort.
WALL_CLOCK_FACTOR = 60
_PASSED_ON = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


@dataclass
class Stopped(Exception):
    """The child is gone: it passed the limit of this name, or it crashed."""

    limit: str | None
    how: str = ""


class WarmProcess:
    def __init__(
        self,
        assignment: str,
        limits: Limits,
        sandbox: bool,
        private: Sequence[Path],
        cache: Path,
        plots: bool,
    ) -> None:
        self.limits = limits
        self.scratches = tempfile.mkdtemp(prefix="mlcourse-")
        settings = {"assignment": assignment, "limits": asdict(limits), "sandbox": sandbox}
        settings |= {"private": [str(path) for path in private], "plots": plots}
        settings["scratches"] = self.scratches
        environment = ONE_THREAD | {
            name: os.environ[name] for name in _PASSED_ON if name in os.environ
        }
        environment |= {
            "PATH": os.defpath,
            "LANG": "C.UTF-8",
            "HOME": str(cache),
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "NBGRADER_EXECUTION": "autograde",
        }
        start = (
            f"import sys; sys.path[:] = {[path for path in sys.path if path]!r}; "
            "from classroom.sandbox.warm_process import main; main(sys.argv[1])"
        )
        self._socket, theirs = socket.socketpair()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", start, json.dumps(settings)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=self._errors,
                env=environment,
                cwd=cache,
                start_new_session=True,
            )

    def fork(self, scratch: Path) -> tuple[int, socket.socket]:
        ours, theirs = socket.socketpair()
        with theirs:
            return self._exchange(os.fsencode(scratch), [theirs.fileno()]), ours

    def reap(self) -> int:
        """Kill the child and all that it started, and return its exit code."""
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
        self._socket.close()
        self._process.kill()
        self._process.wait()
        self._errors.close()
        shutil.rmtree(self.scratches, ignore_errors=True)


class ChildProcess:
    """One confined process. `seconds_left` is what remains of the whole submission's time."""

    def __init__(self, warm: WarmProcess, scratch: Path, seconds_left: float) -> None:
        self.seconds_left = seconds_left
        self._warm, self._scratch, self._limits = warm, scratch, warm.limits
        pid, self._socket = warm.fork(scratch)
        self._socket.setblocking(False)
        self._process = psutil.Process(pid)
        self._exit_code: int | None = None
        self._cpu = self._cpu_before = self._asleep = self._waited = 0.0
        self._allowed = (self._limits.cell_seconds, "cell_seconds")
        try:
            trouble = self._reply()[0]
        except (Stopped, OSError, EOFError, psutil.Error) as error:
            self.stop()  # Or the warm process would take the next request for the end of this one.
            if isinstance(error, Stopped) and error.limit:
                raise CannotGrade(f"It was stopped at {warm.limits.named(error.limit)}.") from error
            raise RuntimeError("its process died before any cell ran") from error
        if trouble:
            self.stop()
            raise CourseError(
                f"A submission could not be confined here: {trouble}. See `--no-sandbox` in "
                "`mlcourse grade --help`."
            )

    def ask(self, request: tuple[Any, ...], seconds: float, limit: str) -> tuple[Any, bytes]:
        self._cpu_before, self._asleep, self._waited = self._cpu, 0.0, 0.0
        self._allowed = (seconds, limit)
        try:
            unsent = memoryview(frame(pickle.dumps(request)))
            while unsent:
                self._wait(writing=True)
                unsent = unsent[self._socket.send(unsent) :]
            return self._reply()
        except (OSError, EOFError, psutil.Error) as error:
            code = self.stop()
            how = f"exit code {code}" if code >= 0 else str(signal.strsignal(-code)).lower()
            raise Stopped(None, how) from error
        except (ValueError, RecursionError) as error:
            self.stop()
            raise Stopped(None, "a garbled reply") from error
        finally:
            self.seconds_left -= max(self._cpu - self._cpu_before, self._asleep)
            if self.seconds_left < 0:
                limit = self._limits.named("submission_seconds")
                raise CannotGrade(f"The submission ran for longer than {limit}.")

    def stop(self) -> int:
        if self._exit_code is None:
            self._exit_code = self._warm.reap()
            self._socket.close()
        return self._exit_code

    def _reply(self) -> tuple[Any, bytes]:
        text_size, array_size = HEADER.unpack(self._receive(HEADER.size))
        most_text = max(MAX_JSON_BYTES, 2 * self._limits.output_megabytes * MEGABYTE)
        if text_size > most_text or array_size > MAX_ARRAY_BYTES:
            raise ValueError("too large")
        reply = json.loads(self._receive(text_size)), self._receive(array_size)
        self._read_cpu_time()
        if self._limits.processes:
            self._count_processes()
        return reply

    def _receive(self, size: int) -> bytes:
        received = bytearray()
        while len(received) < size:
            if received:  # A reply that trickles in still uses up the time.
                self._waited += POLL_SECONDS
                self._enforce_limits()
            self._wait(writing=False)
            if not (chunk := self._socket.recv(size - len(received))):
                raise EOFError
            received += chunk
        return bytes(received)

    def _wait(self, writing: bool) -> None:
        reading, sending = ([], [self._socket]) if writing else ([self._socket], [])
        while not any(select.select(reading, sending, [], POLL_SECONDS)):
            self._waited += POLL_SECONDS
            status = self._process.status()
            if status == psutil.STATUS_ZOMBIE:
                raise EOFError
            if status in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED):
                self._asleep += POLL_SECONDS
            self._enforce_limits()

    def _read_cpu_time(self) -> None:
        self._cpu = sum(self._process.cpu_times()[:2])

    def _enforce_limits(self) -> None:
        self._read_cpu_time()
        seconds, limit = self._allowed
        used = max(self._cpu - self._cpu_before, self._asleep, self._waited / WALL_CLOCK_FACTOR)
        if used > seconds + GRACE_SECONDS:
            self._kill(limit)
        if self._disk_used() > self._limits.disk_megabytes * MEGABYTE:
            self._kill("disk_megabytes")
        if self._limits.processes:
            self._count_processes()

    def _disk_used(self) -> int:
        used, waiting = 0, [str(self._scratch)]
        while waiting:
            with contextlib.suppress(OSError):
                for entry in os.scandir(waiting.pop()):
                    used += max(entry.stat(follow_symlinks=False).st_size, 4096)
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        return used

    def _count_processes(self) -> None:
        started = -1
        for pid in psutil.pids():
            with contextlib.suppress(OSError):
                started += os.getpgid(pid) == self._process.pid
        if started > self._limits.processes:
            self._kill("processes")

    def _kill(self, limit: str) -> None:
        self.stop()
        raise Stopped(limit)
