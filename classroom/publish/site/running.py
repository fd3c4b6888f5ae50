"""Runs the site's notebooks. A lecture's kernel also records its demos."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import nbformat
from bs4 import BeautifulSoup
from nbclient.exceptions import CellExecutionError

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.notebooks import is_answer, is_note, is_test
from classroom.publish.kernels import run_notebook
from classroom.publish.site.pages import Page

_WIDGET = "application/vnd.jupyter.widget-view+json"
_SOLVED = "<p><small>With right answers, the demo opens like this.</small></p>"
_START_RECORDING = """import helpers.demos.framework.recording as _recording
_recording.record_displays({folder!r})"""
_SECONDS_A_CELL = 1800


def cells_to_run(path: Path) -> list[Any]:
    """Checks of blank answers and notes for the lecturer say nothing to a reader."""
    return [cell for cell in nbformat.read(path, 4).cells if not (is_test(cell) or is_note(cell))]


def run_lecture(page: Page, recordings: Path, on_cell: Callable[[], None]) -> list[Any]:
    start = nbformat.v4.new_code_cell(_START_RECORDING.format(folder=str(recordings)))
    return executed(page.copy, [start, *cells_to_run(page.copy)], on_cell, allow_errors=False)[1:]


def run_assignment(course: Course, page: Page, on_cell: Callable[[], None]) -> list[Any]:
    """An output that differs under the model answers only says that an answer is missing.

    It is left out, and of the model's own outputs only a demo's picture is taken.
    """
    cells = executed(page.copy, cells_to_run(page.copy), on_cell, allow_errors=True)
    source, solved = course.source / page.notebook.relative_to(course.release), {}
    if source.is_file() and any("helpers.exercises" in cell.source for cell in cells):
        model = executed(source, cells_to_run(source), lambda: None, allow_errors=True)
        # By id too, since a release can write the points into a cell's text.
        solved = {
            key: c.get("outputs", []) for c in model for key in (c.source, c.get("id")) if key
        }
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        key = cell.source if cell.source in solved else cell.get("id")
        outputs = [] if is_answer(cell) else solved.get(key, cell.outputs)
        if has_widget(outputs):
            cell.outputs = demo_pictures(outputs)
        else:
            cell.outputs = [o for o in cell.outputs if o in outputs and o.output_type != "error"]
    return cells


def has_widget(outputs: list[Any]) -> bool:
    return any(_WIDGET in output.get("data", {}) for output in outputs)


def demo_pictures(outputs: list[Any]) -> list[Any]:
    """A demo is a widget, followed by its still version."""
    pictures = (
        BeautifulSoup(still.get("data", {}).get("text/html", ""), "html.parser").img
        for widget, still in pairwise(outputs)
        if _WIDGET in widget.get("data", {})
    )
    shown = ({"text/html": f"{picture}{_SOLVED}"} for picture in pictures if picture)
    return [nbformat.v4.new_output("display_data", data) for data in shown]


def executed(
    path: Path, cells: list[Any], on_cell: Callable[[], None], allow_errors: bool
) -> list[Any]:
    notebook = nbformat.read(path, 4)
    notebook.cells = cells
    try:
        run_notebook(
            notebook,
            path.parent,
            timeout=_SECONDS_A_CELL,
            allow_errors=allow_errors,
            coalesce_streams=True,
            on_cell_executed=lambda **_: on_cell(),
        )
    except CellExecutionError as error:
        raise CourseError(
            f"{path} stops with {error.ename}: {error.evalue}. The site was not changed."
        ) from error
    for cell in cells:
        for output in cell.get("outputs", []):
            if output.output_type == "execute_result":
                output.execution_count = None  # It differs between two runs of one cell.
    return cells
