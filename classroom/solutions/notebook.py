"""A source notebook as its worked solution. What is secret is taken out before anything runs."""

import re
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import nbformat

from classroom.course.assignment import Assignment, CellKey
from classroom.course.errors import CourseError
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.notebooks import (
    Cell,
    Notebook,
    grade_id,
    is_answer,
    is_code,
    is_note,
    model_answer,
    new_cell,
    notebook_bytes,
    public_part,
    without_unshown_pictures,
)
from classroom.publish.site.running import demo_pictures, executed, has_widget
from helpers.exercises.framework.kernel import GIVEN_STOPPED

_SUMMARY = re.compile(r"^summary\(", re.MULTILINE)
_ABOUT_SUMMARY = "about_summary"
_OPENING = (
    "**Worked solutions.** Each answer here is one right answer. Yours may differ and be right."
)


def worked_notebooks(
    course: Course, assignment: Assignment, remarks: Mapping[CellKey, str]
) -> dict[str, Notebook]:
    """Run, by name. Each of `remarks` is Markdown that follows an answer."""
    notebooks = {
        name: _notebook(list(worked_cells(assignment, name, remarks)))
        for name in assignment.notebooks
    }
    files = {**assignment.support_files}  # Not the private ones, which an output could show.
    files |= {f"{name}.ipynb": notebook_bytes(notebook) for name, notebook in notebooks.items()}
    with tempfile.TemporaryDirectory(dir=course.work, ignore_cleanup_errors=True) as aside:
        for file, content in files.items():
            write_whole(Path(aside, file), content)
        return {name: _run(Path(aside, f"{name}.ipynb")) for name in notebooks}


def worked_cells(
    assignment: Assignment, name: str, remarks: Mapping[CellKey, str]
) -> Iterator[Cell]:
    yield new_cell("markdown", "", _OPENING)
    for cell in assignment.notebooks[name]["cells"]:
        key = (name, str(grade_id(cell)))
        is_summary = _SUMMARY.search(cell["source"]) or cell.get("id") == _ABOUT_SUMMARY
        source = model_answer(cell | {"source": public_part(cell["source"])})
        if key in assignment.checked_names or is_summary or is_note(cell) or not source:
            continue
        if is_answer(cell) and not is_code(cell):
            source = f"**Model answer.**\n\n{source}"
        pictures = {"attachments": cell["attachments"]} if "attachments" in cell else {}
        yield without_unshown_pictures(new_cell(cell["cell_type"], "", source) | pictures)
        if remarks.get(key):
            yield new_cell("markdown", "", remarks[key]) | {"metadata": {"tags": ["remark"]}}
    for file, content in assignment.support_files.items():
        if b"BEGIN SOLUTION" in content:  # A file that students complete.
            code = model_answer({"source": public_part(content.decode(errors="replace"))})
            yield new_cell("markdown", "", f"## `{file}`\n\n````python\n{code}\n````")


def _notebook(cells: list[Cell]) -> Notebook:
    """Without nbgrader's metadata, as in feedback."""
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)]
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


def _run(path: Path) -> Notebook:
    cells = executed(path, nbformat.read(path, 4).cells, lambda: None, allow_errors=True)
    for cell in filter(is_code, cells):
        cell["metadata"] = {}  # The times of the run would make each file differ from the last.
        for cause in _causes_of_a_stop(cell):
            start = cell["source"].partition("\n")[0][:60]
            raise CourseError(
                f"With the model answers of {path.name}, the cell that starts {start!r} does not "
                f"work, so nothing was written. {cause}"
            )
        if has_widget(cell["outputs"]):
            cell["outputs"] = demo_pictures(cell["outputs"])
    return _notebook(cells)


def _causes_of_a_stop(cell: Cell) -> Iterator[str]:
    for output in cell["outputs"]:
        if output["output_type"] == "error":
            yield f"{output['ename']}: {output['evalue']}"
        lines = output.get("text", "").splitlines()
        yield from (line for line in lines if line.startswith(GIVEN_STOPPED))
