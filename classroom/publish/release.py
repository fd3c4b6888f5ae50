"""`mlcourse release`: build aside, verify, tell the gradebook, and only then swap into place."""

from collections.abc import Mapping

from classroom.course.errors import CourseError
from classroom.course.files import swap_in
from classroom.course.folder import Course
from classroom.course.notebooks import Notebook, grade_id, grading_of, is_answer, is_locked
from classroom.course.submissions import digest_of
from classroom.gradebook.database import Book, open_gradebook
from classroom.grading.job import source_files

_KINDS = {"grade": "GradeCell", "solution": "SolutionCell", "task": "TaskCell"}


def release(course: Course, name: str, *, thorough: bool = True) -> dict[str, Notebook]:
    """Returns the notebooks that work is graded against."""
    # These import nbgrader, which a run of `grade` with nothing to release can do without.
    from classroom.publish.building import build, register
    from classroom.publish.verifying import verify

    course.require_assignment(name)
    with course.locked():
        digest = digest_of(source_files(course, name))
        with build(course, name) as built:
            with open_gradebook(course) as book:
                _require_room(book, name, built.templates)
                waived = frozenset(book.stored("waiver", name))
            verify(course, name, built.templates, waived, thorough)
            with open_gradebook(course) as book:
                # nbgrader registers cell by cell. Without this record, a cut-off run is redone.
                book.store("release", name, "", None)
                book.commit()
                register(course, name, built.templates)
                swap_in(built.folder, course.release / name)
                book.store("release", name, "", {"source": digest, "templates": built.templates})
                book.commit()
    return built.templates


def current_templates(course: Course, name: str) -> tuple[dict[str, Notebook], bool]:
    """The notebooks to grade against, and whether the source had to be released first."""
    if templates := _registered_templates(course, name):
        return templates, False
    return release(course, name, thorough=False), True


def _registered_templates(course: Course, name: str) -> dict[str, Notebook] | None:
    with open_gradebook(course) as book:
        record = book.stored("release", name).get("")
        if record is None or record["source"] != digest_of(source_files(course, name)):
            return None
        if _registered_cells(book, name) == _cells_of(record["templates"]):
            return record["templates"]
    return None


def is_in_gradebook(course: Course, name: str) -> bool:
    with open_gradebook(course) as book:
        return bool(_registered_cells(book, name))


def _registered_cells(book: Book, name: str) -> set[tuple[str, str, str]]:
    assignment = book.row("assignment", name=name)
    cells = set()
    for notebook in book.rows("notebook", assignment_id=assignment.id) if assignment else []:
        cells.add((notebook.name, "", "Notebook"))
        for table in ("base_cell", "source_cell"):
            for cell in book.rows(table, notebook_id=notebook.id):
                cells.add((notebook.name, cell.name, getattr(cell, "type", "SourceCell")))
    return cells


def _cells_of(templates: Mapping[str, Notebook]) -> set[tuple[str, str, str]]:
    cells = set()
    for notebook, template in templates.items():
        cells.add((notebook, "", "Notebook"))
        for cell in template["cells"]:
            kinds = [kind for flag, kind in _KINDS.items() if grading_of(cell).get(flag)]
            kinds += ["SourceCell"] if is_answer(cell) or is_locked(cell) else []
            cells |= {(notebook, str(grade_id(cell)), kind) for kind in kinds}
    return cells


def _require_room(book: Book, name: str, templates: Mapping[str, Notebook]) -> None:
    """Once work is graded, nbgrader's gradebook can take new text and points, but not new cells."""
    assignment = book.row("assignment", name=name)
    if not (assignment and book.row("submitted_assignment", assignment_id=assignment.id)):
        return
    if differing := _registered_cells(book, name) ^ _cells_of(templates):
        cells = ", ".join(sorted({cell or f"{notebook}.ipynb" for notebook, cell, _ in differing}))
        raise CourseError(
            f"{name} has graded work, so its nbgrader cells cannot be added, removed, renamed or "
            f"changed in kind: {cells}. Nothing was changed. Undo that in source/{name}; you can "
            "still edit any cell's content and points, or use `mlcourse waive`."
        )
