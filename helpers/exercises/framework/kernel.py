"""Makes a student's kernel run an assignment as the grader does.

Like the grader, it goes on after a cell that fails, and keeps the instructor's cells apart from
the student's variables. A kernel sees no cell metadata, so those cells are known by their text.
"""

import builtins
import copy
import re
import sys
import threading
from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any

import numpy as np

from helpers.exercises.framework.answer_keeper import AnswerKeeper
from helpers.exercises.framework.call_guards import silence

GIVEN_MARK = "# Given:"
GIVEN_STOPPED = ("This cell stopped", "This cell waits")
RESTARTED = (
    "The kernel has been restarted, and has forgotten your answers. Choose Run → Run All Above "
    "Selected Cell, and then run this check again."
)
_TEST_CELL = re.compile(
    r"from helpers\.exercises import check\s+check\((\w+)(?:, points=(\d+\.?\d*))?\)\s*"
)
_RUN = "__import__({module!r}, fromlist=['_']).current.{method}(*{args!r})\n"

current: "Kernel | None" = None


class Kernel:
    def __init__(self, shell: Any, check: Callable[..., float], tools: dict[str, Any]) -> None:
        """`check` takes a name, the variables and points. Given cells may call `tools`."""
        self._check = check
        self.variables: dict[str, Any] = shell.user_ns
        self.keeper = AnswerKeeper(self.variables)
        self.given: dict[str, Any] = {"__name__": "__main__", "np": np, **tools}
        # By cell, the error of its latest run and its code.
        self.errors: dict[str, tuple[BaseException, str]] = {}
        self.is_assignment = False
        self._own_names = set(self.given)
        self._exported: dict[str, Any] = {}
        self._cells_run: set[str] = set()
        shell.input_transformers_post.append(self._transform)

    def before_cell(self, info: Any) -> None:
        if cell := getattr(info, "cell_id", None):
            if cell in self._cells_run:
                self.keeper.forget_variables()
            self._cells_run.add(cell)

    def after_cell(self, result: Any) -> None:
        self.keeper.note_cell()
        # An assignment's first cell imports it, and a lecture's does not.
        self.is_assignment |= self.variables.get("summary") is self.given["summary"]
        if result is None or result.info is None:
            return
        code, error = result.info.raw_cell, result.error_before_exec or result.error_in_exec
        cell = getattr(result.info, "cell_id", None) or code.strip().partition("\n")[0]
        self.errors.pop(cell, None)
        if error is None or isinstance(error, KeyboardInterrupt):
            return
        if self.is_assignment:
            # Its traceback has been shown. Without the error, Run All goes on to the summary.
            self.errors[cell] = error.with_traceback(None), code
            result.error_before_exec = result.error_in_exec = None
        elif _TEST_CELL.fullmatch(code):
            print(RESTARTED)

    def run_test(self, name: str, points: str | None) -> Any:
        self.keeper.note_check(name)
        return self._check(name, self.variables, float(points) if points else None)

    def run_given(self, code: str) -> None:
        """It sees the student's answers and no other name of theirs, and takes only free names."""
        answers = {
            name: self.as_tool(function)
            for name, function in self.keeper.functions.items()
            if name not in self._own_names and name not in vars(builtins)
        }
        self.given.update(answers)
        before = dict(self.given)
        try:
            exec(compile(code, "<given cell>", "exec"), self.given)
        except Exception as error:
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")
            if isinstance(error, NameError) and error.name in self.keeper.checked:
                print(f"This cell waits for {error.name}, which is not defined.")
            else:
                print(
                    f"This cell stopped with {type(error).__name__}: {error}\nRun the cells above "
                    "it, and mend what their checks report. Your mark does not depend on it."
                )
        finally:
            for name, value in list(self.given.items()):
                is_new = name not in before or before[name] is not value
                if is_new and name not in self.keeper.checked and not name.startswith("__"):
                    self._own_names.add(name)
                    self._export(name, value)

    def as_tool(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """For given cells: it can neither change their data nor flood them with what it prints."""

        @wraps(function, assigned=("__name__",), updated=())
        def tool(*args: Any, **kwargs: Any) -> Any:
            # A demo calls it on another thread, where redirecting would catch other cells' output.
            is_in_a_cell = threading.current_thread() is threading.main_thread()
            with silence() if is_in_a_cell else nullcontext():
                return function(*map(_copied, args), **kwargs)

        return tool

    def _export(self, name: str, value: Any) -> None:
        now = self.variables.get(name)
        # Equal small values are one object, so the student may have assigned this one themselves.
        is_ours = now is self._exported.get(name, self) and not isinstance(now, int | str)
        if name not in self.variables or is_ours:
            self.variables[name] = self._exported[name] = _copied(value)

    def _transform(self, lines: list[str]) -> list[str]:
        code = "".join(lines)
        if code.startswith(GIVEN_MARK):
            return [_RUN.format(module=__name__, method="run_given", args=[code])]
        if test := _TEST_CELL.fullmatch(code):
            return [_RUN.format(module=__name__, method="run_test", args=test.groups())]
        return lines


def _copied(value: Any) -> Any:
    if isinstance(value, np.ndarray) or type(value).__module__.startswith("pandas"):
        return copy.copy(value)
    if type(value) in (list, tuple):
        return type(value)(map(_copied, value))
    return {key: _copied(item) for key, item in value.items()} if type(value) is dict else value
