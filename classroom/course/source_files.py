"""Sorts the files of an assignment's folder by who may have them."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from classroom.course.errors import CourseError
from classroom.course.files import is_stray
from classroom.course.markers import Markers
from classroom.course.notebooks import (
    Notebook,
    grade_id,
    grading_of,
    notebook_bytes,
    parse_notebook,
)

PRIVATE = "private/"
_QUIZ = f"{PRIVATE}quiz.py"
EXPLANATIONS = f"{PRIVATE}explanations.md"


@dataclass
class SourceFiles:
    notebooks: dict[str, Notebook] = field(default_factory=dict)
    # Students get these, and the tests those of `private`.
    support: dict[str, bytes] = field(default_factory=dict)
    private: dict[str, bytes] = field(default_factory=dict)
    # By file, why it is no part of the assignment.
    left_out: dict[str, str] = field(default_factory=dict)
    # Every file that is part of it.
    contents: dict[str, bytes] = field(default_factory=dict)


def read_source(
    folder: Path, ignored: Sequence[str], markers: Markers, editable: Collection[str]
) -> SourceFiles:
    try:
        files = {p.relative_to(folder).as_posix(): p.read_bytes() for p in _files(folder, ignored)}
    except OSError as error:
        raise CourseError(f"The source of {folder.name} cannot be read: {error}.") from error
    for file in (_QUIZ, EXPLANATIONS):  # No test reads them, and changing them outdates no mark.
        files.pop(file, None)
    found = SourceFiles()
    for file, content in sorted(files.items(), key=lambda item: Path(item[0])):
        if file.startswith(PRIVATE):
            found.private[file] = content
        elif file.endswith(".ipynb"):
            if "/" not in file and not file.startswith("."):
                name = file.removesuffix(".ipynb")
                found.notebooks[name] = notebook = _notebook(folder / file, content, markers)
                files[file] = notebook_bytes(notebook) if markers.own else content
        elif not markers.open_in(content):
            found.support[file] = content
        elif file in editable:
            text = markers.usual(content.decode(errors="surrogateescape"))
            found.support[file] = text.encode(errors="surrogateescape")
        else:
            found.left_out[file] = "it holds a solution, a hidden test or a mark scheme"
    for copy, original in dict(_copies(found.notebooks)).items():
        found.left_out[f"{copy}.ipynb"] = f"it is a copy of {original}.ipynb"
        del found.notebooks[copy]
    found.contents = {file: text for file, text in files.items() if file not in found.left_out}
    return found


def _files(folder: Path, ignored: Sequence[str], above: Sequence[Path] = ()) -> Iterator[Path]:
    """The instructor's links are followed, unless they lead round in a circle."""
    above = [*above, folder.resolve()]
    for path in folder.iterdir():
        if is_stray(path.name) or any(Path(path.name).match(skip) for skip in ignored):
            continue
        if not path.exists():
            raise OSError(f"{path} is a link to {os.path.realpath(path)}, which is not there")
        if path.is_file():
            yield path
        elif path.is_dir() and not any(up.is_relative_to(path.resolve()) for up in above):
            yield from _files(path, ignored, above)


def _notebook(path: Path, content: bytes, markers: Markers) -> Notebook:
    try:
        notebook = parse_notebook(content)
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{path} is not a notebook: {error}.") from error
    for cell in notebook["cells"]:
        cell["source"] = markers.usual(cell["source"])
    return notebook


def _copies(notebooks: Mapping[str, Notebook]) -> Iterator[tuple[str, str]]:
    """Such as `ps1-Copy1`: it has another's name in its own, and most of that one's questions."""
    graded = {
        name: {(grade_id(c), c["source"]) for c in notebook["cells"] if "points" in grading_of(c)}
        for name, notebook in notebooks.items()
    }
    for copy, cells in graded.items():
        for original in graded.keys() - {copy}:
            if original in copy and 2 * len(cells & graded[original]) > len(cells):
                yield copy, original
