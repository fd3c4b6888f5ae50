"""The confined process: it runs cells and calls functions when the judge asks."""

import json
import mmap
import os
import pickle
import socket
import subprocess
from collections.abc import Collection
from contextlib import ExitStack
from typing import Any, NoReturn

from classroom.course.limits import MEGABYTE
from classroom.sandbox.messages import HEADER, frame, pack_outcome
from classroom.sandbox.shell import GradingShell
from helpers.exercises.framework.checking import attach
from helpers.exercises.framework.observing import Answer, LocalAnswer, ReturnedFunction


class Child:
    def __init__(self, shell: GradingShell, denials: Collection[str]) -> None:
        self._shell, self._denials = shell, denials
        self._answers: list[Answer] = []
        self._keeper = attach(shell).keeper
        self._exercises: list[str] = []
        self._selection = ExitStack()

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
        self._exercises = names

    def run(self, source: str, is_test: bool, draws: bool = False) -> dict[str, Any]:
        record = self._shell.run_for_grading(source, is_test, draws)
        self._keeper.note_cell()
        return {
            "outputs": record.outputs,
            "undrawn": record.has_undrawn_figure,
            "limits": sorted(record.limits_passed),
            "failed_imports": record.failed_imports,
            "out_of_memory": "memory_megabytes" in record.limits_passed and self._memory_is_full(),
        }

    def denials(self) -> list[str]:
        return list(self._denials)

    def mark(self, name: str) -> None:
        self._keeper.note_check(name)

    def select(self, name: str, forbidden: frozenset[str], supplied: bytes) -> int | None:
        """Get an answer ready for calls, and return its number."""
        self._selection.close()
        if (function := self._keeper.functions.get(name)) is None:
            return None
        changes = self._keeper.variables_for(name, self._exercises, pickle.loads(supplied))
        self._selection.enter_context(self._keeper.lent(changes))
        return self._keep(LocalAnswer(function, forbidden))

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
