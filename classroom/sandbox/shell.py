"""An IPython shell with no kernel, history or sockets, which keeps each cell's outputs."""

import ast
import asyncio
import base64
import errno
import inspect
import io
import json
import sys
import traceback
import warnings
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import select_figure_formats
from matplotlib.figure import Figure
from traitlets.config import Config

from classroom.course.limits import MEGABYTE, Limits
from classroom.course.notebooks import public_part
from classroom.sandbox.figures import as_png
from helpers.exercises.framework.call_guards import OutOfTime, cpu_limit

# Text is cut long before pictures are: nobody reads more, and it makes formgrader crawl.
TEXT_SHARE = 0.05
_UNDRAWN = b"undrawn"
_SHOWN = ("text/plain", "text/html", "text/markdown", "text/latex", "image/png", "image/jpeg")


class CellRecord:
    """The outputs of the running cell, up to the limit."""

    def __init__(self, limits: Limits) -> None:
        self.outputs: list[dict[str, Any]] = []
        self.limits_passed: set[str] = set()
        self.failed_imports: list[str] = []
        self.has_undrawn_figure = False
        self._room = limits.output_megabytes * MEGABYTE
        self._text_room = int(self._room * TEXT_SHARE)

    def write(self, name: str, text: str) -> None:
        if text and name == "stderr" and not any(o.get("name") == name for o in self.outputs):
            # It fails a test, however much has been printed before.
            self.outputs.append({"output_type": "stream", "name": name, "text": ""})
        if len(text) > self._text_room:
            self.limits_passed.add("output_megabytes")
            text = text[: self._text_room]
        self._text_room -= len(text)
        if self.outputs and self.outputs[-1].get("name") == name:
            self.outputs[-1]["text"] += text
        elif text:
            self._add({"output_type": "stream", "name": name, "text": text})

    def show(self, kind: str, data: dict[str, Any]) -> None:
        if data.get("image/png") is _UNDRAWN:
            self.has_undrawn_figure = True
            return
        shown = {
            mime: base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)
            for mime, value in data.items()
            if mime in _SHOWN
        }
        self._add({"output_type": kind, "data": shown})

    def fail(self, error: BaseException, message: str | None = None) -> None:
        name = type(error).__name__
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename.startswith("<ipython-input")][-10:]
        lines = [f"line {f.lineno}, in {f.name}: {f.line}" for f in own]
        last = message or "".join(traceback.format_exception_only(error)).rstrip()[:2000]
        value = message or last.rpartition(f"{name}: ")[2]
        lines = [line[:300] for line in lines] + [last]
        self.outputs.append(
            {"output_type": "error", "ename": name, "evalue": value, "traceback": lines}
        )

    def _add(self, output: dict[str, Any]) -> None:
        if (size := len(json.dumps(output))) > self._room:
            self.limits_passed.add("output_megabytes")
        else:
            self._room -= size
            self.outputs.append(output)


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "GradingShell", name: str) -> None:
        self._shell, self._name = shell, name

    def write(self, text: str) -> int:
        self._shell.record.write(self._name, text)
        return len(text)


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        self.shell.record.show("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        pass


class GradingShell(InteractiveShell):
    display_formatter: Any
    history_manager: Any
    limits: Limits
    record: CellRecord

    @classmethod
    def start(cls, limits: Limits) -> "GradingShell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(config=config, display_pub_class=_Publisher)
        shell.limits, shell.record = limits, CellRecord(limits)
        for name in ("pip", "conda", "mamba", "micromamba", "uv", "matplotlib"):
            shell.register_magic_function(_do_nothing, "line", name)
        warnings.showwarning = shell._show_warning
        return shell

    def forget_history(self) -> None:
        self.history_manager.reset(new_session=False)
        self.displayhook.flush()
        self.execution_count = 1

    def _show_warning(self, *warning: Any, **_: Any) -> None:
        """Not on standard error, where it would fail a test."""
        self.record.write("stdout", warnings.formatwarning(*warning[:4]))

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        if error := sys.exception():  # Magics such as %%time report their errors here.
            self.record.fail(error)

    def system_piped(self, command: str) -> None:
        if self.limits.processes and not {"pip", "pip3", "conda"} & set(command.split()):
            super().system_piped(command)
        else:
            print("Shell commands are not run during grading.")

    system = system_piped

    def run_for_grading(self, source: str, is_test: bool = False, draws: bool = True) -> CellRecord:
        record = self.record = CellRecord(self.limits)
        sys.stdout, sys.stderr = _Stream(self, "stdout"), _Stream(self, "stderr")
        try:
            self._draw_figures_as_png(draws)
            with cpu_limit(self.limits.cell_seconds):
                try:
                    # A student's input transformer must not get to rewrite a test.
                    transformer = TransformerManager() if is_test else self
                    code = transformer.transform_cell(source)
                    self._remember(public_part(source) if is_test else source)
                    self._execute(code, is_test)
                finally:
                    self.events.trigger("post_execute")  # Draws the cell's figures.
        except OutOfTime as error:
            record.limits_passed.add("cell_seconds")
            record.fail(error, f"Stopped at {self.limits.named('cell_seconds')}.")
        except BaseException as error:
            if isinstance(error, MemoryError):
                record.limits_passed.add("memory_megabytes")
            if isinstance(error, OSError) and error.errno == errno.EFBIG:
                record.limits_passed.add("disk_megabytes")
            record.fail(error)
        return record

    def _draw_figures_as_png(self, draws: bool) -> None:
        """SVG can hold scripts and is dropped, so the marker would see no plot at all."""
        if Figure in self.display_formatter.formatters["image/svg+xml"]:
            select_figure_formats(self, {"png"})
        drawing = as_png if draws else lambda figure: _UNDRAWN
        self.display_formatter.formatters["image/png"].for_type(Figure, drawing)

    def _remember(self, source: str) -> None:
        """For `In` and `_i`, which tests may read."""
        self.history_manager.store_inputs(self.execution_count, source)
        self.execution_count += 1

    def _execute(self, code: str, is_test: bool) -> None:
        name = self.compile.cache(code, self.execution_count)
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        body = compile(code, name, "exec", flags | ast.PyCF_ONLY_AST, dont_inherit=True).body

        def run(node: Any, mode: str) -> Any:
            with self.compile.extra_flags(flags):
                compiled = self.compile(node, name, mode)
            value = eval(compiled, self.user_ns)
            return asyncio.run(value) if compiled.co_flags & inspect.CO_COROUTINE else value

        for statement in body:
            try:
                if statement is not body[-1] or not isinstance(statement, ast.Expr):
                    run(ast.Module([statement], []), "exec")
                elif (value := run(ast.Expression(statement.value), "eval")) is not None:
                    self._show_value(value, code)
            except ModuleNotFoundError as error:
                if is_test or statement is body[-1]:
                    raise
                # The student's own computer had the package, and the rest of the cell ran there.
                self.record.failed_imports.append(str(error))
                self.record.write("stderr", f"ModuleNotFoundError: {error}\n")

    def _show_value(self, value: Any, code: str) -> None:
        if not code.rstrip().endswith(";"):
            self.displayhook.update_user_ns(value)  # For `_` and `Out`.
            self.record.show("execute_result", self.display_formatter.format(value)[0])


def _do_nothing(line: str) -> None:
    pass
