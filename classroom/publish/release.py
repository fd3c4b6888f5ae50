"""The students' version of an assignment: verified, registered, and written over nobody's work."""

from collections.abc import Mapping
from dataclasses import dataclass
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
from classroom.grading.job import new_job
from classroom.publish.bundling import files_under
from classroom.publish.new_course import shipped_course
from classroom.sandbox.proof import why_unavailable

# Building and verifying import nbgrader, which most runs of `grade` can do without.
if TYPE_CHECKING:
    from classroom.publish.building import Built


@dataclass(frozen=True)
class Released:
    # Where the files that stood in the way are now.
    kept: list[Path]
    warnings: list[str]


def release(course: Course, name: str, *, thorough: bool = True) -> Released:
    """Write `release/<name>/`."""
    assignment = assignment_of(course, name)
    with course.locked(), open_gradebook(course) as book:
        built = _build(course, book, assignment)
        warnings = _register(course, book, assignment, built, thorough, confined=True)
        withheld = _taken_out(course, book, name) & built.files.keys()
        warnings += assignment.left_out
        warnings += [
            f"{file} stays out, since you took it out of release/. To hand it out, copy it there."
            for file in sorted(withheld)
        ]
        files = {file: content for file, content in built.files.items() if file not in withheld}
        return Released(_write(course, book, name, files), warnings)


def current_templates(
    course: Course, book: Book, assignment: Assignment, *, confined: bool = True
) -> tuple[Templates, bool]:
    """The notebooks to grade against, and whether the gradebook had to be told of them first.

    What students get stays as it is, unless the assignment was never released.
    """
    name = assignment.name
    if templates := assignments.registered_templates(book, name, assignment.digest):
        return templates, False
    built = _build(course, book, assignment)
    _register(course, book, assignment, built, thorough=False, confined=confined)
    if not (course.release / name).exists():
        _write(course, book, name, built.files)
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
        built, known = _build(course, book, assignment), assignments.handed_out(book, name)
        if not all(map(known.has_file, built.files.values())):
            current_templates(course, book, assignment)  # Students get nothing unverified.
        withheld = _taken_out(course, book, name)
        files = {file: content for file, content in built.files.items() if file not in withheld}
        for file, content in files.items():
            if course.markers.open_in(content):
                raise CourseError(f"{file} would go out with answers or hidden tests in it.")
            if _is_notebook(file):
                continue
            if not (folder / file).exists():  # Or it would next pass for one that was taken out.
                write_whole(folder / file, content)
            if (there := (folder / file).read_bytes()) != content and not known.has_file(there):
                raise CourseError(
                    f"{folder / file} is not as it is in source/, so it is unclear which students "
                    f"should get. Mend source/, then run `mlcourse release {name}`."
                )
        _remember(book, name, files)
    return files


def _taken_out(course: Course, book: Book, name: str) -> set[str]:
    """The files that were once in `release/`, and that the instructor has deleted there."""
    once = assignments.handed_out(book, name).names
    gone = {file for file in once if not (course.release / name / file).exists()}
    is_emptied = all(file in gone for file in once if _is_notebook(file))
    return set() if is_emptied else {file for file in gone if not _is_notebook(file)}


def _build(course: Course, book: Book, assignment: Assignment) -> "Built":
    from classroom.publish.building import build

    name, built = assignment.name, build(course, assignment)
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
    course: Course,
    book: Book,
    assignment: Assignment,
    built: "Built",
    thorough: bool,
    confined: bool,
) -> list[str]:
    from classroom.publish.verifying import verify

    assignments.require_room(book, assignment.name, built.templates)
    job = new_job(course, book, assignment, built.templates, confined and not why_unavailable())
    warnings = verify(job, built, thorough)
    assignments.register(course, book, assignment.name, built.templates, assignment.digest)
    return warnings


def _write(course: Course, book: Book, name: str, files: Mapping[str, bytes]) -> list[Path]:
    folder = course.release / name
    _remember(book, name, files)
    known = assignments.handed_out(book, name)
    ours = {file for file, content in files_under(folder, "").items() if known.has_file(content)}
    taken = [folder / file for file in files if (folder / file).exists()]
    taken = [path for path in taken if path.is_dir() or not known.has_file(path.read_bytes())]
    kept = keep(course, name, taken, folder)
    for file in (ours & set(known.names)) - files.keys():
        (folder / file).unlink()
        assignments.forget_name(book, name, file)  # It is new, should it return to the source.
    book.commit()
    # Notebooks come last, so that a first run that is cut off leaves no file "taken out".
    for file in sorted(files, key=_is_notebook):
        write_whole(folder / file, files[file])
    return kept


def _remember(book: Book, name: str, files: Mapping[str, bytes]) -> None:
    notebooks = {
        f.removesuffix(".ipynb"): parse_notebook(c) for f, c in files.items() if _is_notebook(f)
    }
    assignments.remember_handed_out(book, name, notebooks, files)
    book.commit()


def _is_notebook(file: str) -> bool:
    return file.endswith(".ipynb")
