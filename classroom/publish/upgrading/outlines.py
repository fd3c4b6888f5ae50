"""A file as hashes of its lines.

That is all a merge needs of the base, since each line of its result is theirs or ours.
"""

import hashlib
import json
from pathlib import PurePosixPath
from typing import Any

from classroom.course.notebooks import Cell, Notebook, parse_notebook
from classroom.publish.project_secret import ANY_SECRET, PROJECT, with_secret

Outline = dict[str, Any]

_TEXT_SUFFIXES = ("", ".py", ".md", ".txt")
# What Jupyter and Colab write when a notebook is merely opened, run and saved.
_INCIDENTAL_IN_NOTEBOOK = {"kernelspec", "language_info", "widgets", "colab", "vscode"}
_INCIDENTAL_IN_CELL = {
    "collapsed", "scrolled", "execution", "trusted", "ExecuteTime", "vscode",
    "colab", "executionInfo", "id", "outputId",
}  # fmt: skip
_DEFAULTS_IN_CELL = {"editable": True, "tags": [], "slideshow": {"slide_type": ""}, "jupyter": {}}


class NotANotebook(ValueError):
    pass


def hashed(line: str | bytes) -> str:
    content = line.encode(errors="replace") if isinstance(line, str) else line
    return hashlib.blake2b(content, digest_size=5).hexdigest()


def outline_of(path: str, content: bytes) -> Outline:
    """Equal for two files that differ only in outputs, line ends or the project's secret."""
    suffix = PurePosixPath(path).suffix
    if suffix in _TEXT_SUFFIXES:
        return {"lines": " ".join(map(hashed, content.splitlines()))}
    if suffix != ".ipynb":
        return {"digest": hashlib.sha256(content).hexdigest()}
    try:
        outline = notebook_outline(path, parse_notebook(content))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise NotANotebook from error
    # A release is made from its source, and never merged.
    return {"digest": _hashed_json(outline)} if path.startswith("release/") else outline


def notebook_outline(path: str, notebook: Notebook) -> Outline:
    if path == PROJECT:
        notebook = with_secret(notebook, ANY_SECRET)
    metadata = {k: v for k, v in notebook["metadata"].items() if k not in _INCIDENTAL_IN_NOTEBOOK}
    return {"metadata": metadata, "cells": [_cell_outline(cell) for cell in notebook["cells"]]}


def incidental_metadata(cell: Cell) -> dict[str, Any]:
    return {
        key: value
        for key, value in cell["metadata"].items()
        if key in _INCIDENTAL_IN_CELL or (key, value) in _DEFAULTS_IN_CELL.items()
    }


def lines_in(outline: Outline) -> set[str]:
    parts = outline.get("cells", [outline])
    return {line for part in parts for line in part.get("lines", part.get("digest")).split()}


def _cell_outline(cell: Cell) -> Outline:
    incidental = incidental_metadata(cell)
    outline = {
        "id": cell.get("id"),
        "cell_type": cell["cell_type"],
        "metadata": {k: v for k, v in cell["metadata"].items() if k not in incidental},
        "lines": " ".join(map(hashed, cell["source"].split("\n"))),
    }
    if cell.get("attachments"):
        outline["attachments"] = _hashed_json(cell["attachments"])
    return outline


def _hashed_json(value: Any) -> str:
    return hashed(json.dumps(value, sort_keys=True))
