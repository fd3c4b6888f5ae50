"""The students' version of an assignment: verified, registered, and written over nobody's work."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from classroom.course.assignment import Assignment, assignment_of
from classroom.course.errors import CourseError
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.keeping import keep
from classroom.course.notebooks import parse_notebook
from classroom.gradebook import assignments
from classroom.gradebook.assignments import Templates
from classroom.gradebook.database import Book
from classroom.gradebook.opening import open_gradebook
from classroom.publish.bundling import files_under
from classroom.publish.new_course import shipped_course

# Building and verifying import nbgrader, which most runs of `grade` can do without.
if TYPE_CHECKING:
    from classroom.publish.building import Built

_SECRET = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")


def release(course: Course, name: str, *, thorough: bool = True) -> list[Path]:
    """Write `release/<name>/`. Returns where the files that stood in the way are kept."""
    assignment = assignment_of(course, name)
    with course.locked(), open_gradebook(course) as book:
        built = _build(course, book, name)
        _register(course, book, assignment, built, thorough)
        return _write(course, book, name, built)


def current_templates(course: Course, book: Book, assignment: Assignment) -> tuple[Templates, bool]:
    """The notebooks to grade against, and whether the gradebook had to be told of them first.

    What students get stays as it is, unless the assignment was never released.
    """
    name = assignment.name
    if templates := assignments.registered_templates(book, name, assignment.digest):
        return templates, False
    built = _build(course, book, name)
    _register(course, book, assignment, built, thorough=False)
    if not (course.release / name).exists():
        _write(course, book, name, built)
    return built.templates, True


def released_names(course: Course) -> list[str]:
    return [name for name in course.assignments() if (course.release / name).is_dir()]


def students_version(course: Course, name: str) -> dict[str, bytes]:
    """Made afresh from `source/`, since anyone may have worked in `release/`.

    A file that the instructor has taken out of `release/` stays out.
    """
    assignment, folder = assignment_of(course, name), course.release / name
    if not folder.is_dir():
        raise CourseError(f"There is no folder {folder}. Run `mlcourse release {name}`.")
    with course.locked(), open_gradebook(course) as book:
        built, known = _build(course, book, name), assignments.handed_out(book, name)
        if not all(map(known.has_file, built.files.values())):
            current_templates(course, book, assignment)  # Students get nothing unverified.
        files = {f: c for f, c in built.files.items() if _is_notebook(f) or (folder / f).is_file()}
        for file, content in files.items():
            if _is_notebook(file) and _SECRET.search(content):
                raise CourseError(f"{file} would go out with answers or hidden tests in it.")
            there = content if _is_notebook(file) else (folder / file).read_bytes()
            if there != content and not known.has_file(there):
                raise CourseError(
                    f"{folder / file} is not as it is in source/, so it is unclear which students "
                    f"should get. Mend source/, then run `mlcourse release {name}`."
                )
        _remember(book, name, files)
    return files


def _build(course: Course, book: Book, name: str) -> "Built":
    from classroom.publish.building import build

    built = build(course, name)
    # A new course comes with releases that its gradebook never saw being written.
    shipped, there = (
        files_under(root / name, "") for root in (shipped_course() / "release", course.release)
    )
    if shipped_course() == course.root:  # In a checkout, those are the very files in question.
        shipped = built.files
    _remember(
        book, name, {f: c for f, c in there.items() if c in (shipped.get(f), built.files.get(f))}
    )
    return built


def _register(
    course: Course, book: Book, assignment: Assignment, built: "Built", thorough: bool
) -> None:
    from classroom.publish.verifying import verify

    assignments.require_room(book, assignment.name, built.templates)
    verify(course, book, assignment, built.templates, thorough)
    assignments.register(course, book, assignment.name, built.templates, assignment.digest)


def _write(course: Course, book: Book, name: str, built: "Built") -> list[Path]:
    folder = course.release / name
    _remember(book, name, built.files)
    known = assignments.handed_out(book, name)
    ours = {file for file, content in files_under(folder, "").items() if known.has_file(content)}
    taken = [folder / file for file in built.files if (folder / file).exists()]
    taken = [path for path in taken if path.is_dir() or not known.has_file(path.read_bytes())]
    kept = keep(course, name, taken, folder)
    for file in (ours & set(known.names)) - built.files.keys():
        (folder / file).unlink()
    for file, content in built.files.items():
        write_whole(folder / file, content)
    return kept


def _remember(book: Book, name: str, files: Mapping[str, bytes]) -> None:
    notebooks = {
        f.removesuffix(".ipynb"): parse_notebook(c) for f, c in files.items() if _is_notebook(f)
    }
    assignments.remember_handed_out(book, name, notebooks, files)
    book.commit()


def _is_notebook(file: str) -> bool:
    return file.endswith(".ipynb")
