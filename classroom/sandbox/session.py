"""One notebook of one student, alive in a confined process that is restarted when it dies."""

import builtins
import contextlib
import json
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from classroom.course.cell_code import analyse
from classroom.course.cleaning import Output, harmless_output
from classroom.course.errors import CannotGrade
from classroom.course.limits import MEGABYTE
from classroom.sandbox.denials import MOST_DENIALS
from classroom.sandbox.launchers import Launcher
from classroom.sandbox.messages import unpack_outcome
from classroom.sandbox.processes import ChildProcess, Stopped
from helpers.exercises.framework.observing import (
    OUT_OF_MEMORY,
    Answer,
    Failure,
    Outcome,
    ReturnedFunction,
    out_of_time,
)

# A whole notebook may show as much as this many cells that each reach the limit.
FULL_CELLS = 5
_LIBRARY_ERRORS = {*dir(builtins), *dir(np.exceptions), "LinAlgError", "UFuncTypeError"}
_AS_SAVED = {
    "output_type": "stream",
    "name": "stdout",
    "text": "As saved in the notebook that was handed in:\n",
}
_CONSEQUENCES = {
    "output_megabytes": "its output was cut at",
    "cell_seconds": "it was stopped at",
    "memory_megabytes": "it ran into",
    "disk_megabytes": "it was stopped at",
    "processes": "it ran into",
}


class Session:
    def __init__(
        self,
        launcher: Launcher,
        files: Mapping[str, bytes],
        exercises: list[str],
        pickles: Mapping[int, bytes],
        notes: list[str],
    ) -> None:
        """`pickles` has, by their `id`, the arguments that every student gets, ready to send."""
        self._pickles = pickles
        self.limits, self.notes = launcher.limits, notes
        self._launcher, self._files = launcher, files
        self._history: list[tuple[Any, ...]] = [("watch", exercises)]
        self._child: ChildProcess | None = None
        self._scratch = contextlib.ExitStack()
        self._seconds_left = self.limits.submission_seconds
        self._output_room = FULL_CELLS * self.limits.output_megabytes * MEGABYTE
        self._code = ""

    def run(
        self, source: str, label: str, is_test: bool = False, saved_outputs: Sequence[Any] = ()
    ) -> list[Output]:
        """Run a cell and return its outputs. `label` names it in notes for the instructor.

        Drawing takes longer than all the checks, so figures that the student saved are used.
        """
        self._code += source
        figures = self._saved_figures(saved_outputs)
        try:
            reply, _ = self._ask(("run", source, is_test, not figures))
            shown = [_AS_SAVED, *figures] if reply["undrawn"] and figures else []
            outputs = self._cleaned([*reply["outputs"], *shown], is_test)
            missing = [str(message)[:200] for message in reply["failed_imports"][:5]]
            spent = reply["out_of_memory"]
            passed = [name for name in _CONSEQUENCES if name in reply["limits"]]
        except (Stopped, TypeError, KeyError) as stop:
            self.close()
            limit = stop.limit if isinstance(stop, Stopped) else None
            how = stop.how if isinstance(stop, Stopped) else "a garbled reply"
            cause = f"was stopped at {self.limits.named(limit)}" if limit else f"crashed ({how})"
            self.notes.append(f"{label} {cause}; only its definitions were kept.")
            self._remember_definitions(source)
            words = f"This cell {cause}."
            return [
                {"output_type": "error", "ename": "Stopped", "evalue": words, "traceback": [words]}
            ]
        if spent:  # Its variables hold the memory that the other cells need.
            self.close()
        if spent or "cell_seconds" in passed:
            self._remember_definitions(source)
        else:
            self._history.append(("run", source, is_test))
        if outputs is None:
            outputs, passed = [], [*passed, "output_megabytes"]
        self.notes += [f"{label}: {_CONSEQUENCES[n]} {self.limits.named(n)}." for n in passed]
        self.notes += [f"{label} went on after a failed import: {cause}." for cause in missing]
        return outputs

    @property
    def is_short_of_time(self) -> bool:
        """Half of a submission's time is kept for its answers."""
        left = self._child.seconds_left if self._child else self._seconds_left
        return left < self.limits.submission_seconds / 2

    def run_definitions(self, source: str) -> None:
        """Instead of `run`, for a cell that the student added, once time is short."""
        self.notes.append(
            f"After half of {self.limits.named('submission_seconds')}, only the definitions in "
            "the student's added cells were run."
        )
        if definitions := "\n".join(analyse(source).definitions):
            self.run(definitions, "An added cell")

    def mark(self, exercise: str) -> None:
        with contextlib.suppress(Stopped):
            self._ask(("mark", exercise))
        self._history.append(("mark", exercise))

    def answer(
        self, exercise: str, forbidden: frozenset[str], supplied: Mapping[str, Any]
    ) -> Answer | None:
        """A stand-in for the student's function, or None if there is no such function.

        Until the next is asked for, the `supplied` functions take the place of the student's.
        """
        request = "select", exercise, forbidden, cloudpickle.dumps(supplied)
        with contextlib.suppress(Stopped):
            if isinstance(number := self._ask(request)[0], int):
                return _Proxy(self, number, exercise)
        return None

    def call(self, proxy: "_Proxy", args: tuple[Any, ...], seconds: float) -> Outcome:
        def returned(number: int) -> ReturnedFunction:
            return ReturnedFunction(_Proxy(self, number, proxy.exercise), seconds)

        request = (
            "call",
            proxy.number,
            self._pickles.get(id(args)) or cloudpickle.dumps(args),
            seconds,
        )
        try:
            if self._child is None:  # Its functions died with it; `answer` starts another.
                raise Stopped(None, "during an earlier call")
            reply = self._ask(request, seconds, "call_seconds")
            try:
                outcome = unpack_outcome(*reply, returned)
            except (TypeError, ValueError) as error:
                raise Stopped(None, "a garbled reply") from error
        except Stopped as stop:
            self.close()
            failure = Failure("crash", f"ended its Python process ({stop.how})")
            if stop.limit == "call_seconds":
                failure = Failure("limit", out_of_time(seconds))
            elif stop.limit:
                failure = Failure("limit", f"was stopped at {self.limits.named(stop.limit)}")
            outcome = Outcome(failure=failure)
        if outcome.failure and outcome.failure.message == OUT_OF_MEMORY:
            self.close()  # What it stored would be held against the next exercise.
        return self._vetted(outcome, proxy.exercise, seconds)

    def note_denials(self) -> None:
        with contextlib.suppress(Stopped, TypeError, KeyError):
            denied = self._ask(("denials",))[0][:MOST_DENIALS] if self._child else []
            self.notes += [f"The sandbox did not let it {str(what)[:300]}." for what in denied]

    def close(self) -> None:
        if self._child is not None:
            self._seconds_left = self._child.seconds_left
            self._child.stop()
            self._child = None
        with contextlib.suppress(RecursionError):  # From folders nested a thousand deep.
            self._scratch.close()

    def as_saved(self, outputs: Sequence[Any]) -> list[Output]:
        """A student's saved outputs, cleaned and labelled, as far as the notebook has room."""
        fits = outputs and len(json.dumps(outputs)) <= self.limits.output_megabytes * MEGABYTE
        cleaned = self._cleaned(list(outputs), is_test=False) if fits else None
        return [_AS_SAVED, *cleaned] if cleaned else []

    def _saved_figures(self, saved_outputs: Sequence[Any]) -> list[Output]:
        """None if they pass the limit on a cell's output."""
        data = (output.get("data") for output in saved_outputs if isinstance(output, dict))
        pictures = [
            {"image/png": d["image/png"]} for d in data if isinstance(d, dict) and "image/png" in d
        ]
        if pictures and len(json.dumps(pictures)) > self.limits.output_megabytes * MEGABYTE:
            return []
        cleaned = (harmless_output({"output_type": "display_data", "data": p}) for p in pictures)
        return [figure for figure in cleaned if figure]

    def _cleaned(self, raw_outputs: list[Any], is_test: bool) -> list[Output] | None:
        """None if the notebook has no room left. Cleaning stops there too, since it takes time."""
        outputs = []
        for raw in raw_outputs:
            if self._output_room < 0 and not is_test:
                return None
            clean = harmless_output(raw)
            self._output_room -= max(len(json.dumps(raw)), len(json.dumps(clean)))
            outputs += [clean] if clean else []
        return outputs

    def _vetted(self, outcome: Outcome, exercise: str, seconds: float) -> Outcome:
        failure = outcome.failure
        if failure is None:
            return outcome
        if failure.kind != "exception":
            note = f"{exercise} {failure.message}"
            if failure.message == out_of_time(seconds):
                note += " (c.Grader.call_seconds)"
            elif failure.message == OUT_OF_MEMORY:
                note += " (c.Grader.memory_megabytes)"
            self.notes.append(f"{note}.")
        return replace(outcome, failure=self._without_data(failure))

    def _without_data(self, failure: Failure) -> Failure:
        """An error's kind and place are shown for hidden cases too, so they must be code."""
        kind = failure.type_name
        is_known = not kind or kind in self._code or kind in _LIBRARY_ERRORS
        return replace(
            failure,
            type_name=kind if is_known else "Exception",
            function=failure.function if failure.function in self._code else "your code",
            line=failure.line if failure.line in self._code else "",
        )

    def _remember_definitions(self, source: str) -> None:
        self._history += [("run", statement, False) for statement in analyse(source).definitions]

    def _ask(
        self, request: tuple[Any, ...], seconds: float | None = None, limit: str = "cell_seconds"
    ) -> tuple[Any, bytes]:
        child = self._child or self._restart()
        try:
            return child.ask(request, seconds or self.limits.cell_seconds, limit)
        except Stopped:
            self.close()
            raise

    def _restart(self) -> ChildProcess:
        """Start a child and repeat the cells so far, dropping any that kills it this time."""
        while True:
            self._child = ChildProcess(self._launcher, self._new_scratch(), self._seconds_left)
            for position, request in enumerate(self._history):
                try:
                    self._child.ask(request, self.limits.cell_seconds, "cell_seconds")
                except Stopped as stop:
                    self.close()
                    if position == 0:
                        raise CannotGrade("Its process died before any cell ran.") from stop
                    del self._history[position]
                    break
            else:
                return self._child

    def _new_scratch(self) -> Path:
        folder = tempfile.TemporaryDirectory(
            dir=self._launcher.scratches, ignore_cleanup_errors=True
        )
        scratch = Path(self._scratch.enter_context(folder))
        for name, content in self._files.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(content)
        return scratch


class _Proxy(Answer):
    def __init__(self, session: Session, number: int, exercise: str) -> None:
        self.session, self.number, self.exercise = session, number, exercise

    def observe(self, args: tuple[Any, ...], seconds: float) -> Outcome:
        return self.session.call(self, args, seconds)
