"""Runs a lecture in this process, with warnings as errors, and keeps what each cell made."""

import contextlib
import re
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

import matplotlib as mpl
import nbformat
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from matplotlib import pyplot
from traitlets.config import Config

from helpers.demos import LiveFigure, Quiz
from tests.lectures.decks import illegible_parts

COURSE = Path(__file__).resolve().parents[2] / "course"


def lecture_paths(*prefixes):
    """The lectures whose file names start with one of the prefixes; all, if none is given."""
    paths = sorted(COURSE.glob("[0-9][0-9]-*.ipynb"))
    for prefix in prefixes:
        if not any(path.name.startswith(prefix) for path in paths):
            raise ValueError(f"No lecture in {COURSE} starts with {prefix!r}.")
    return [path for path in paths if path.name.startswith(prefixes or "")]


def read_cells(path):
    return nbformat.read(path, as_version=4).cells


def solution_code(cell):
    """The Python blocks inside a Markdown cell's folded parts."""
    folded = "\n".join(re.findall(r"<details>(.*?)</details>", cell.source, re.DOTALL))
    return "\n".join(re.findall(r"```python\n(.*?)```", folded, re.DOTALL))


@dataclass
class CellRun:
    """What a code cell, or a folded solution, left behind."""

    names: dict  # The variables just afterwards.
    text: str  # What it printed, then the plain text of what it displayed.
    displays: list  # The MIME data of what it displayed.
    value: object  # Its last expression: for a demo's cell, the LiveFigure.

    def __getitem__(self, name):
        return self.names[name]


@dataclass
class LectureRun:
    cells: list
    published: bool
    runs: dict = field(default_factory=dict)
    names: dict = field(default_factory=dict)

    def __getitem__(self, name):
        """A variable at the end of the lecture."""
        return self.names[name]

    def cell(self, cell_id):
        return self.runs[cell_id]

    def demo(self, cell_id):
        """The live figure that a cell shows, at its opening state."""
        return self.runs[cell_id].value.reset()

    def says(self, phrase):
        """Whether the prose holds the phrase, wherever its lines break."""
        prose = " ".join(cell.source for cell in self.cells if cell.cell_type == "markdown")
        return " ".join(phrase.split()) in " ".join(prose.split())

    def close(self):
        for run in self.runs.values():
            if isinstance(run.value, LiveFigure | Quiz):
                run.value.close()


def _run(shell, code, where):
    with (
        capture_output() as captured,
        warnings.catch_warnings(action="error"),
        mock.patch.object(pyplot, "close", wraps=pyplot.close) as closing,  # `show` calls it.
    ):
        result = shell.run_cell(code)
    if not result.success:
        error = result.error_before_exec or result.error_in_exec
        raise AssertionError(f"{where} raised {error!r}") from error
    assert not captured.stderr, f"{where} wrote to stderr: {captured.stderr}"
    if pyplot.get_fignums():
        pyplot.close("all")
        raise AssertionError(f"{where} must end its figure with show(figure, description)")
    faults = [fault for call in closing.call_args_list for fault in illegible_parts(*call.args)]
    assert not faults, f"{where} shows a figure that a hall cannot read: {faults}"
    displays = [output.data for output in captured.outputs]
    text = captured.stdout + "\n".join(data.get("text/plain", "") for data in displays)
    return CellRun(dict(shell.user_ns), text, displays, result.result)


class _ShowValue(DisplayHook):
    """Publishes a cell's last value like any other display, as a notebook does."""

    def write_output_prompt(self):
        pass

    def write_format_data(self, format_dict, md_dict=None):
        self.shell.display_pub.publish(format_dict, md_dict)


@contextlib.contextmanager
def _shell():
    config = Config({"HistoryManager": {"enabled": False}})
    InteractiveShell.clear_instance()
    shell = InteractiveShell.instance(config=config, displayhook_class=_ShowValue)
    shell.display_formatter.active_types = shell.display_formatter.format_types
    try:
        yield shell
    finally:
        shell.restore_sys_module_state()
        shell.cleanup()
        InteractiveShell.clear_instance()


def run_lecture(path, published=False):
    """Run every code cell, and every folded solution on a copy of the variables at its place."""
    mpl.use("agg")
    lecture = LectureRun(read_cells(path), published)
    with _shell() as shell, contextlib.chdir(path.parent):
        for cell in lecture.cells:
            where = f"{path.name}, cell {cell.id},"
            if cell.cell_type == "code":
                lecture.runs[cell.id] = _run(shell, cell.source, where)
            elif code := solution_code(cell):
                before = dict(shell.user_ns)
                lecture.runs[cell.id] = _run(shell, code, where)
                shell.user_ns.clear()
                shell.user_ns.update(before)
        lecture.names = dict(shell.user_ns)
    return lecture
