"""Call a student's function once, and report what happened as plain data."""

import copy
import dis
import linecache
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from helpers.exercises.framework.call_guards import CallLog, Given, OutOfTime, cpu_limit, silence
from helpers.exercises.framework.code_slips import slips_in
from helpers.exercises.framework.plain_values import MAX_NUMBERS, TooLarge, same_values, to_plain

CALL_SECONDS = 5.0
OUT_OF_MEMORY = "went past the limit on memory"


@dataclass(frozen=True)
class Failure:
    """Why a call gave no result. A "limit" or a "crash" ends the exercise."""

    kind: Literal["exception", "limit", "crash"]
    message: str
    type_name: str = ""
    function: str = ""
    line_number: int = 0
    line: str = ""


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    failure: Failure | None = None
    printed: bool = False
    changed_arguments: tuple[int, ...] = ()
    borrowed: str | None = None
    called: tuple[str, ...] = ()
    globals_read: tuple[str, ...] = ()
    slips: tuple[str, ...] = ()
    # It never leaves the sandbox, since it could repeat a hidden case.
    printed_text: str = ""


class Answer(ABC):
    """A student's function, which lives in this process or in a confined one."""

    @abstractmethod
    def observe(self, args: tuple[Any, ...], seconds: float) -> Outcome:
        """Call the function on a copy of `args`, for at most this much CPU time."""


class CallFailed(Exception):
    """A function that the answer returned has failed while a judge was using it."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


@dataclass(frozen=True)
class ReturnedFunction:
    """A returned function.

    Calls to it are watched as closely as the answer's. Students see the line above as its value.
    """

    answer: Answer
    seconds: float

    def __call__(self, *args: Any) -> Any:
        outcome = self.answer.observe(args, self.seconds)
        if outcome.failure or outcome.borrowed:
            raise CallFailed(outcome)
        return outcome.value


def out_of_time(seconds: float) -> str:
    return f"was stopped at the limit of {seconds:g} s of computing for one call"


class LocalAnswer(Answer):
    """`forbidden` names the instructor's own modules, which the function may not call."""

    def __init__(
        self, function: Callable[..., Any], forbidden: frozenset[str] = frozenset()
    ) -> None:
        self.function, self._forbidden = function, forbidden
        self._globals_read = _data_read_from_globals(function)
        self._slips = slips_in(function)

    def observe(self, args: tuple[Any, ...], seconds: float) -> Outcome:
        passed = [Given(arg) if callable(arg) else copy.deepcopy(arg) for arg in args]
        value = failure = None
        log = CallLog(self._forbidden)

        def watched(returned: Callable[..., Any]) -> ReturnedFunction:
            return ReturnedFunction(LocalAnswer(returned, self._forbidden), seconds)

        with silence() as output:
            try:
                with cpu_limit(seconds), log:
                    # Converted under the same watch, since a generator computes only when read.
                    value = to_plain(self.function(*passed), watched)
            except BaseException as error:
                failure = self._explain(error, seconds)
        changed = tuple(
            position
            for position, (before, after) in enumerate(zip(args, passed, strict=True))
            if isinstance(before, np.ndarray | list | tuple) and not same_values(before, after)
        )
        called = tuple(sorted(log.called))
        return Outcome(
            value,
            failure,
            output.written,
            changed,
            log.borrowed,
            called,
            globals_read=self._globals_read,
            slips=self._slips,
            printed_text=output.start,
        )

    def _explain(self, error: BaseException, seconds: float) -> Failure:
        notebook = getattr(self.function, "__globals__", None)
        place: tuple[str, int, str] = ("", 0, "")
        for frame, number in traceback.walk_tb(error.__traceback__):
            if frame.f_globals is notebook or frame.f_globals.get("__name__") == "__main__":
                line = linecache.getline(frame.f_code.co_filename, number or 0).strip()
                place = (frame.f_code.co_name, number or 0, line)
        if isinstance(error, OutOfTime):
            return Failure("limit", out_of_time(seconds), "", *place)
        if isinstance(error, TooLarge):
            return Failure("limit", f"returns more than the limit of {MAX_NUMBERS:,} numbers")
        if isinstance(error, MemoryError):
            return Failure("limit", OUT_OF_MEMORY, "", *place)
        if isinstance(error, KeyboardInterrupt):
            return Failure("crash", "was interrupted", "", *place)
        message = traceback.format_exception_only(error)[-1].partition(": ")[2].strip()
        return Failure("exception", message[:500], type(error).__name__, *place)


def _data_read_from_globals(function: Callable[..., Any]) -> tuple[str, ...]:
    """Notebook arrays that the function reads, and numbers too if it ignores an argument."""
    code = getattr(function, "__code__", None)
    if code is None:
        return ()
    instructions = list(dis.get_instructions(code))
    used: set[Any] = set(code.co_cellvars)
    for step in instructions:
        if "LOAD_FAST" in step.opname:
            used.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    ignores_argument = not used.issuperset(code.co_varnames[: code.co_argcount])

    def is_data(value: Any) -> bool:
        if isinstance(value, int | float):
            return ignores_argument
        return hasattr(value, "__array__") and not isinstance(value, type)

    names = {step.argval for step in instructions if step.opname == "LOAD_GLOBAL"}
    return tuple(sorted(name for name in names if is_data(function.__globals__.get(name))))
