"""What surrounds a call of a student's function: silence, a time limit, and a list of its calls."""

import io
import logging
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import CodeType, FrameType
from typing import Any

import numpy as np

FORBIDDEN = frozenset({"helpers", "sklearn", "statsmodels", "scipy.optimize"})
# These run between the student's lines without the student having called them.
_MACHINERY = {
    __name__,
    "helpers.exercises.framework.code_slips",
    "helpers.exercises.framework.kernel",
    "helpers.exercises.framework.metered_array",
    "helpers.exercises.framework.plain_values",
    "helpers.exercises.framework.observing",
}
_PRINTED_KEPT = 600


class OutOfTime(BaseException):
    """Not an `Exception`, so that a student's `except Exception` lets it through."""


class _Sink(io.TextIOBase):
    written = False
    start = ""

    def write(self, text: str) -> int:
        self.written = self.written or bool(text.strip())
        self.start += text[: _PRINTED_KEPT - len(self.start)]
        return len(text)


@contextmanager
def no_warnings() -> Iterator[None]:
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield


@contextmanager
def silence() -> Iterator[_Sink]:
    """Swallow what Python code prints, but keep its start."""
    sink = _Sink()
    with no_warnings(), redirect_stdout(sink), redirect_stderr(_Sink()):
        yield sink


@contextmanager
def deep_silence() -> Iterator[None]:
    """Swallow the rest too: nbgrader gives 0 to a test cell with anything on standard error."""
    disabled_level = logging.root.manager.disable
    logging.disable()
    # LAPACK complains straight to the file descriptors.
    saved = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    null = os.open(os.devnull, os.O_WRONLY)
    try:
        for descriptor in saved:
            os.dup2(null, descriptor)
        yield
    finally:
        for descriptor, original in saved.items():
            os.dup2(original, descriptor)
            os.close(original)
        os.close(null)
        logging.disable(disabled_level)


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Raise `OutOfTime` after this much computing. Windows has no such timer, and so no limit."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    deadline = time.thread_time() + seconds

    def stop_if_late(number: int, frame: FrameType | None) -> None:
        # The timer also counts BLAS's threads, which spin while they wait.
        if time.thread_time() >= deadline:
            raise OutOfTime

    previous_handler = signal.signal(signal.SIGPROF, stop_if_late)
    previous_timer = signal.setitimer(signal.ITIMER_PROF, seconds, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, *previous_timer)
        signal.signal(signal.SIGPROF, previous_handler or signal.SIG_DFL)


class CallLog:
    """Notes which functions run, and the first library that an answer may not use."""

    def __init__(self, also_forbidden: frozenset[str]) -> None:
        self._forbidden = FORBIDDEN | also_forbidden
        self.called: set[str] = set()
        self.borrowed: str | None = None
        self._harmless: dict[int, CodeType] = {}

    def __enter__(self) -> "CallLog":
        self._previous = sys.gettrace()
        sys.settrace(self._note_call)
        return self

    def __exit__(self, *exception: object) -> None:
        sys.settrace(self._previous)

    def _note_call(self, frame: FrameType, event: str, argument: Any) -> None:
        code = frame.f_code
        if id(code) in self._harmless or self.borrowed:
            return
        module = _module_of(frame)
        library = next((n for n in self._forbidden if f"{module}.".startswith(f"{n}.")), None)
        if library is None or module in _MACHINERY:
            self._harmless[id(code)] = code
            package = module.partition(".")[0]
            if package in ("numpy", "scipy", "__main__") and code.co_name[0] not in "_<":
                self.called.add(f"{package}.{code.co_name}")
        elif not _is_excused(frame, library):
            self.borrowed = library


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _is_excused(frame: FrameType, library: str) -> bool:
    """Importing a library is not using it, and the rest of SciPy may use its own optimisers."""
    caller = frame.f_back
    while caller is not None and _module_of(caller) != "helpers.exercises.framework.observing":
        module = _module_of(caller)
        if "importlib" in module:
            return True
        in_rest_of_scipy = module.startswith("scipy.") and not module.startswith(
            ("scipy.optimize", "scipy._lib")
        )
        if library == "scipy.optimize" and in_rest_of_scipy:
            return True
        caller = caller.f_back
    return False


class Given:
    """A function that a case hands to the student. What it calls is not held against them."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        tracer = sys.gettrace()
        sys.settrace(None)
        try:
            result = self._function(*args, **kwargs)
        finally:
            sys.settrace(tracer)
        return Given(result) if callable(result) else result
