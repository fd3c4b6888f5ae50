"""The written answers that are left. A kernel sees no Markdown, so the saved file is read."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_HEADING = re.compile(r"^#{2,6} +(.+)", re.MULTILINE)
_BLANKS = ("", "YOUR ANSWER HERE")


def written_answers_left(variables: Mapping[str, Any], assignment: str) -> list[str] | None:
    """Their questions' headings; None if the notebook's file cannot be found."""
    # Jupyter keeps the name that the notebook had when its kernel started.
    for name in (Path(str(variables.get("__session__", ""))).name, f"{assignment}.ipynb"):
        try:
            return _left_in(json.loads(Path(name).read_bytes())["cells"])
        except (OSError, ValueError, KeyError, TypeError):
            continue
    return None


def _left_in(cells: list[dict[str, Any]]) -> list[str]:
    left, heading = [], ""
    for cell in cells:
        text, grading = "".join(cell["source"]), cell["metadata"].get("nbgrader", {})
        if grading.get("grade") and grading.get("solution"):
            if text.strip() in _BLANKS or "raise NotImplementedError()" in text:
                left.append(heading or grading["grade_id"])
        elif cell["cell_type"] == "markdown":
            heading = [heading, *_HEADING.findall(text)][-1]
    return left
