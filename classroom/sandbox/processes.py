"""The judge's side of one child: ask it, watch its limits, and stop it."""

import contextlib
import json
import os
import pickle
import select
import signal
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from classroom.course.errors import CannotGrade, CourseError
from classroom.course.limits import MEGABYTE
from classroom.sandbox.disk_use import disk_used, mark_unused
from classroom.sandbox.launchers import Launcher
from classroom.sandbox.messages import HEADER, MAX_ARRAY_BYTES, MAX_JSON_BYTES, frame

POLL_SECONDS = 0.05
# The child stops itself at a limit. It is killed this much later, if it has swallowed the stop.
GRACE_SECONDS = 1.0
# Waiting for a free core is not counted, except by this last resort.
WALL_CLOCK_FACTOR = 60
_CHUNK = 2**16
_CPU_CLOCK = 2


@dataclass
class Stopped(Exception):
    """The child is gone: it passed the limit of this name, or it crashed."""

    limit: str | None
    how: str = ""


class ChildProcess:
    """One confined process. `seconds_left` is what remains of the whole submission's time."""

    def __init__(self, launcher: Launcher, scratch: Path, seconds_left: float) -> None:
        self.seconds_left = seconds_left
        self._launcher, self._scratch, self._limits = launcher, scratch, launcher.limits
        mark_unused(scratch)
        pid, self._socket = launcher.start(scratch)
        self._socket.setblocking(False)
        self._process = psutil.Process(pid)
        self._exit_code: int | None = None
        self._cpu = self._cpu_before = self._asleep = self._waited = 0.0
        self._received, self._disk_checked = bytearray(), time.monotonic()
        self._allowed = (self._limits.cell_seconds, "cell_seconds")
        try:
            trouble = self._reply()[0]
        except (Stopped, OSError, EOFError, psutil.Error) as error:
            self.stop()  # Or the warm process would take the next request for the end of this one.
            if isinstance(error, Stopped) and error.limit:
                raise CannotGrade(
                    f"It was stopped at {self._limits.named(error.limit)}."
                ) from error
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
                try:
                    unsent = unsent[self._socket.send(unsent) :]
                except BlockingIOError:
                    self._wait(writing=True)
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
            self._exit_code = self._launcher.reap()
            self._socket.close()
        return self._exit_code

    def _reply(self) -> tuple[Any, bytes]:
        text_size, array_size = HEADER.unpack(self._receive(HEADER.size))
        most_text = max(MAX_JSON_BYTES, 2 * self._limits.output_megabytes * MEGABYTE)
        if text_size > most_text or array_size > MAX_ARRAY_BYTES:
            raise ValueError("too large")
        reply = json.loads(self._receive(text_size)), self._receive(array_size)
        self._read_cpu_time()
        if time.monotonic() > self._disk_checked + POLL_SECONDS:  # Many quick calls add up too.
            self._check_disk()
        if self._limits.processes:
            self._count_processes()
        return reply

    def _receive(self, size: int) -> bytes:
        while len(self._received) < size:
            if self._received:  # A reply that trickles in still uses up the time.
                self._waited += POLL_SECONDS
                self._enforce_limits()
            self._wait(writing=False)
            if not (chunk := self._socket.recv(_CHUNK)):
                raise EOFError
            self._received += chunk
        wanted = bytes(self._received[:size])
        del self._received[:size]
        return wanted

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
        if sys.platform == "linux":  # The process's own clock, as `clock_getcpuclockid` names it.
            self._cpu = time.clock_gettime(~self._process.pid << 3 | _CPU_CLOCK)
        else:
            self._cpu = sum(self._process.cpu_times()[:2])

    def _enforce_limits(self) -> None:
        self._read_cpu_time()
        seconds, limit = self._allowed
        used = max(self._cpu - self._cpu_before, self._asleep, self._waited / WALL_CLOCK_FACTOR)
        if used > seconds + GRACE_SECONDS:
            self._kill(limit)
        self._check_disk()
        if self._limits.processes:
            self._count_processes()

    def _check_disk(self) -> None:
        self._disk_checked = time.monotonic()
        family = self._group() if self._limits.processes else [self._process.pid]
        if disk_used(self._scratch, family) > self._limits.disk_megabytes * MEGABYTE:
            self._kill("disk_megabytes")

    def _count_processes(self) -> None:
        if len(self._group()) - 1 > self._limits.processes:
            self._kill("processes")

    def _group(self) -> list[int]:
        """The child and all that it started, orphans included where the system can tell."""
        if not hasattr(os, "getpgid"):
            return [process.pid for process in [self._process, *self._process.children(True)]]
        members = []
        for pid in psutil.pids():
            with contextlib.suppress(OSError):
                members += [pid] if os.getpgid(pid) == self._process.pid else []
        return members

    def _kill(self, limit: str) -> None:
        self.stop()
        raise Stopped(limit)
