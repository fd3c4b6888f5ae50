"""Read an uploaded notebook, and take from each cell only what grading needs."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from classroom.course.errors import CannotGrade
from classroom.course.limits import MEGABYTE, Limits
from classroom.course.notebooks import text_of


@dataclass(frozen=True)
class StudentCell:
    """All that is taken from a student's cell."""

    position: int
    kind: str
    source: str
    grade_id: str | None
    cell_id: str | None
    attachments: Any
    # As the student saved them. Nothing in them is checked or cleaned yet.
    outputs: Sequence[Any] = ()


def parse_cells(name: str, content: bytes, limits: Limits, notes: list[str]) -> list[StudentCell]:
    if not content.strip():
        raise CannotGrade(f"{name} is empty.")
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise CannotGrade(f"{name} is cut off or is not valid JSON ({error}).") from error
    if content.startswith(b"\xef\xbb\xbf"):
        notes.append(f"{name} starts with a byte-order mark, which was ignored.")
    try:
        if "worksheets" in notebook:
            notes.append(f"{name} is in the notebook format of IPython 2, and was converted.")
            raw_cells = [cell for sheet in notebook["worksheets"] for cell in sheet["cells"]]
        else:
            raw_cells = notebook["cells"]
        if len(raw_cells) > limits.cells:
            raise CannotGrade(f"{name} has more cells than {limits.named('cells')}.")
        cells = [_student_cell(position, cell) for position, cell in enumerate(raw_cells)]
    except (TypeError, KeyError, AttributeError) as error:
        raise CannotGrade(
            f"{name} is JSON, but not a notebook: it has no list of cells."
        ) from error
    if sum(len(c.source) for c in cells if c.kind == "code") > limits.code_megabytes * MEGABYTE:
        raise CannotGrade(f"{name} has more code than {limits.named('code_megabytes')}.")
    return cells


def _student_cell(position: int, cell: dict[str, Any]) -> StudentCell:
    source = text_of(cell.get("source") or cell.get("input") or "")
    return StudentCell(
        position,
        "code" if cell["cell_type"] == "code" else "markdown",
        source.encode(errors="replace").decode().replace("\r\n", "\n"),
        _text_at(cell, "metadata", "nbgrader", "grade_id"),
        _text_at(cell, "id") or _text_at(cell, "metadata", "id"),  # The second is Colab's place.
        cell.get("attachments"),
        outputs if isinstance(outputs := cell.get("outputs"), list) else (),
    )


def _text_at(value: Any, *keys: str) -> str | None:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else None
