"""Whether students have an assignment. Nothing records an upload, so any sign of it counts."""

import zipfile
from collections.abc import Mapping
from pathlib import Path

from classroom.course.folder import Course
from classroom.course.notebooks import parse_notebook
from classroom.gradebook import assignments
from classroom.gradebook.database import Book
from classroom.gradebook.opening import open_gradebook


def why_students_may_have(course: Course, book: Book | None, name: str) -> str | None:
    exchange, handouts = course.config.Exchange.get("root"), course.root.glob("handouts/*.zip")
    signs = {
        "work has been handed in": course.submitters(name),
        "it is in a handout": any(_holds(path, name) for path in handouts),
        "it is in the exchange": exchange
        and (course.root / exchange / course.id / "outbound" / name).exists(),
        "it is on the site": (course.root / "site" / f"{name}.html").exists(),
        "it has a Gradescope bundle": (course.root / "gradescope" / f"{name}.zip").exists(),
        "it has been released": book
        and (assignments.is_registered(book, name) or assignments.handed_out(book, name).names),
    }
    return next((words for words, is_seen in signs.items() if is_seen), None)


def remember_release(course: Course, name: str, files: Mapping[str, bytes]) -> None:
    """The grader tells a student's own lines from those of the release that they started from."""
    notebooks = {
        file.removesuffix(".ipynb"): parse_notebook(content)
        for file, content in files.items()
        if file.endswith(".ipynb")
    }
    with open_gradebook(course) as book:
        assignments.remember_handed_out(book, name, notebooks, files)
        book.commit()


def _holds(handout: Path, name: str) -> bool:
    try:
        with zipfile.ZipFile(handout) as archive:
            return any(f"/release/{name}/" in file for file in archive.namelist())
    except zipfile.BadZipFile:
        return False
