"""What only the saved file can tell, since a kernel sees neither Markdown nor metadata."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

Cells = list[dict[str, Any]]
_HEADING = re.compile(r"^#{2,6} +(.+)", re.MULTILINE)
_CHECK = re.compile(r"^check\((\w+)\)\s*\Z", re.MULTILINE)
_BLANKS = ("", "YOUR ANSWER HERE")


def saved_cells(variables: Mapping[str, Any], assignment: str) -> Cells | None:
    """None if the notebook's file cannot be found."""
    # Jupyter keeps the name that the notebook had when its kernel started.
    for name in (Path(str(variables.get("__session__", ""))).name, f"{assignment}.ipynb"):
        try:
            cells = json.loads(Path(name).read_bytes())["cells"]
            return [cell | {"source": "".join(cell["source"])} for cell in cells]
        except (OSError, ValueError, KeyError, TypeError):
            continue
    return None


def written_answers_left(cells: Cells) -> list[str]:
    """Their questions' headings."""
    left, heading = [], ""
    for cell in cells:
        text, grading = cell["source"], _grading(cell)
        if grading.get("grade") and grading.get("solution"):
            if text.strip() in _BLANKS or "raise NotImplementedError()" in text:
                left.append(heading or grading["grade_id"])
        elif cell["cell_type"] == "markdown":
            heading = [heading, *_HEADING.findall(text)][-1]
    return left


def points_in_source(cells: Cells) -> dict[str, float]:
    """By exercise, if this is the instructor's notebook. A release has them in its code."""
    if not any("BEGIN SOLUTION" in cell["source"] for cell in cells):
        return {}
    tests = (cell for cell in cells if "points" in _grading(cell))
    return {name: _grading(c)["points"] for c in tests for name in _CHECK.findall(c["source"])}


def _grading(cell: Mapping[str, Any]) -> dict[str, Any]:
    return cell.get("metadata", {}).get("nbgrader", {})
