"""Gives the learner a copy of each lecture and assignment that they do not have yet."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from classroom.course.assignment import assignment_of
from classroom.course.files import digest_of, write_whole
from classroom.course.notebooks import grade_id, read_notebook
from classroom.learning.home import Home
from classroom.publish.bundling import files_under
from classroom.publish.handout import without_notes
from classroom.publish.release import released_names


def make_copies(home: Home) -> list[Path]:
    """Returns the new files. One that is there is never written to."""
    home.make()
    made = []
    for path, content in _originals(home):
        if not os.path.lexists(path):
            write_whole(path, content)
            made.append(path)
    return made


def texts_given(home: Home, assignment: str) -> dict[str, dict[str, list[str]]]:
    """By notebook and cell, what the copies said when they were made.

    The course may have been reworded since, and its earlier words are not the learner's answer.
    """
    texts: dict[str, dict[str, list[str]]] = {}
    for path in sorted((home.records / "given" / assignment).glob("*/*.ipynb")):
        by_cell = texts.setdefault(path.stem, defaultdict(list))
        for cell in read_notebook(path)["cells"]:
            by_cell[grade_id(cell) or cell.get("id", "")].append(cell["source"])
    return texts


def _originals(home: Home) -> Iterator[tuple[Path, bytes]]:
    course = home.course
    for file, content in files_under(course.lectures, "").items():
        is_notebook = file.endswith(".ipynb")
        yield home.lectures / file, without_notes(file, content) if is_notebook else content
    for name in released_names(course):
        assignment, folder = assignment_of(course, name), home.assignments / name
        notebooks = [f"{notebook}.ipynb" for notebook in assignment.notebooks]
        if all(os.path.lexists(folder / file) for file in [*notebooks, *assignment.support_files]):
            continue
        from classroom.publish.building import build  # It imports nbgrader, which takes seconds.

        files = build(course, assignment).files  # Anyone may have worked in release/.
        for file in notebooks:
            yield home.records / "given" / name / digest_of(files)[:16] / file, files[file]
        yield from ((folder / file, content) for file, content in files.items())
