"""Notebooks as plain JSON, and what nbgrader's metadata says of a cell.

Importing nbformat takes longer than grading twenty submissions, so it is left out.
"""

import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

Cell = dict[str, Any]
Notebook = dict[str, Any]

# As `helpers` writes it. Importing it from there would bring NumPy.
VERDICT_TYPE = "application/vnd.mlcourse.verdict+json"
SKIP_TAG = "skip-grading"
_PRIVATE = re.compile(
    r"^[^\n]*BEGIN (HIDDEN TESTS|MARK SCHEME).*?(?:END \1[^\n]*\n?|\Z)", re.DOTALL | re.MULTILINE
)


def text_of(value: str | list[str]) -> str:
    """Notebooks store text either whole or as a list of lines."""
    return value if isinstance(value, str) else "".join(value)


def read_notebook(path: Path) -> Notebook:
    return parse_notebook(path.read_bytes())


def parse_notebook(content: bytes) -> Notebook:
    """A notebook that the course itself wrote, with each cell's source as one string."""
    notebook = json.loads(content)
    for cell in notebook["cells"]:
        cell["source"] = text_of(cell["source"])
    return notebook


def notebook_bytes(notebook: Notebook) -> bytes:
    return json.dumps(notebook, ensure_ascii=False).encode(errors="replace")


def new_cell(kind: str, cell_id: str, source: str) -> Cell:
    cell: Cell = {"cell_type": kind, "id": cell_id, "metadata": {}, "source": source}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell


def grading_of(cell: Cell) -> dict[str, Any]:
    return cell["metadata"].get("nbgrader", {})


def grade_id(cell: Cell) -> str | None:
    return grading_of(cell).get("grade_id")


def is_answer(cell: Cell) -> bool:
    return bool(grading_of(cell).get("solution"))


def is_test(cell: Cell) -> bool:
    return bool(grading_of(cell).get("grade")) and not is_answer(cell) and is_code(cell)


def is_locked(cell: Cell) -> bool:
    grading = grading_of(cell)
    return not is_answer(cell) and any(grading.get(flag) for flag in ("locked", "grade", "task"))


def is_code(cell: Cell) -> bool:
    return cell["cell_type"] == "code"


def is_note(cell: Cell) -> bool:
    """For the lecturer alone."""
    return bool(cell.get("metadata", {}).get("slideshow", {}).get("slide_type") == "notes")


def is_skipped(cell: Cell) -> bool:
    return SKIP_TAG in cell["metadata"].get("tags", [])


def anchor_of(heading: str) -> str:
    """As JupyterLab names it."""
    return "-".join(heading.split())


def model_answer(cell: Cell) -> str:
    """An answer cell of the source notebook, without the lines that mark its solution."""
    return re.sub(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?", "", cell["source"]).strip()


def public_part(source: str) -> str:
    """The text without its hidden tests and mark schemes."""
    return _PRIVATE.sub("", source) if "BEGIN " in source else source


def without_unshown_pictures(cell: Cell) -> Cell:
    """A picture that was pasted into a solution or a mark scheme outlives the text around it."""
    if "attachments" not in cell:
        return cell
    source = unquote(cell["source"])
    shown = {n: a for n, a in cell["attachments"].items() if f"attachment:{unquote(n)}" in source}
    return cell | {"attachments": shown}


def verdict_record(cell: Cell) -> dict[str, Any] | None:
    """The last verdict among a cell's outputs, whichever grader put it there."""
    for output in reversed(cell.get("outputs", [])):
        if record := output.get("data", {}).get(VERDICT_TYPE):
            return record
    return None
