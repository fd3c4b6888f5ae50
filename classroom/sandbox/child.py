"""The confined process: it runs cells and calls functions when the judge asks."""

import json
import mmap
import os
import pickle
import socket
import subprocess
from typing import Any, NoReturn

from classroom.course.limits import MEGABYTE
from classroom.sandbox.messages import HEADER, frame, pack_outcome
from classroom.sandbox.shell import GradingShell
from helpers.exercises.framework.observing import Answer, LocalAnswer, ReturnedFunction


class Child:
    def __init__(self, shell: GradingShell) -> None:
        self._shell = shell
        self._answers: list[Answer] = []
        self._functions: dict[str, Any] = {}
        self._at_check: dict[str, dict[str, Any]] = {}
        self._at_end: dict[str, Any] | None = None

    def serve(self, judge: socket.socket) -> None:
        if not self._shell.limits.processes:
            self._explain_process_limit()
        with judge.makefile("rb") as requests:
            while header := requests.read(HEADER.size):
                name, *args = pickle.loads(requests.read(HEADER.unpack(header)[0]))
                reply = getattr(self, name)(*args)
                judge.sendall(
                    reply if isinstance(reply, bytes) else frame(json.dumps(reply).encode())
                )

    def watch(self, names: list[str]) -> None:
        self._functions = dict.fromkeys(names)

    def run(self, source: str, is_test: bool, draws: bool = False) -> dict[str, Any]:
        record = self._shell.run_for_grading(source, is_test, draws)
        for name, earlier in self._functions.items():
            # `mse = mse(y, p)`, or an import to compare with after the check, is no definition.
            now = self._shell.user_ns.get(name)
            imported = getattr(now, "__module__", "__main__") != "__main__"
            if callable(now) and (earlier is None or not imported or name not in self._at_check):
                self._functions[name] = now
        return {
            "outputs": record.outputs,
            "undrawn": record.has_undrawn_figure,
            "limits": sorted(record.limits_passed),
            "failed_imports": record.failed_imports,
            "out_of_memory": "memory_megabytes" in record.limits_passed and self._memory_is_full(),
        }

    def mark(self, name: str) -> None:
        """Remember the notebook's variables as they are where this exercise is checked."""
        self._at_check[name] = dict(self._shell.user_ns)

    def select(self, name: str, forbidden: frozenset[str]) -> int | None:
        """Get an answer ready for calls, and return its number."""
        variables = self._shell.user_ns
        self._at_end = self._at_end or dict(variables)
        variables.update(self._at_end)
        function, at_check = self._functions[name], self._at_check.get(name, {})
        if at_check.get(name) is function:
            variables.update(at_check)  # A later cell may have reused a helper's name.
        variables.update({n: f for n, f in self._functions.items() if f is not None})
        return None if function is None else self._keep(LocalAnswer(function, forbidden))

    def call(self, number: int, args: bytes, seconds: float) -> bytes:
        def keep(function: ReturnedFunction) -> int:
            return self._keep(function.answer)

        return pack_outcome(self._answers[number].observe(pickle.loads(args), seconds), keep)

    def _memory_is_full(self) -> bool:
        try:
            mmap.mmap(-1, int(self._shell.limits.memory_megabytes * MEGABYTE / 4)).close()
        except (OSError, MemoryError):
            return True
        return False

    def _keep(self, answer: Answer) -> int:
        self._answers.append(answer)
        return len(self._answers) - 1

    def _explain_process_limit(self) -> None:
        """The system call filter enforces the limit; this gives its error a name."""

        def refuse(*args: Any, **kwargs: Any) -> NoReturn:
            self._shell.record.limits_passed.add("processes")
            raise PermissionError(
                f"Starting a process is over {self._shell.limits.named('processes')}"
            )

        for module, name in [(os, "fork"), (os, "system"), (subprocess.Popen, "_execute_child")]:
            setattr(module, name, refuse)
