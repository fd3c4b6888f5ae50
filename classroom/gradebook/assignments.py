"""An assignment in the gradebook: its cells, its waivers, and what students were given."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from typing import Any

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.notebooks import (
    Notebook,
    grade_id,
    grading_of,
    is_answer,
    is_locked,
    public_part,
)
from classroom.gradebook.database import Book

# The source notebooks by name, with answers blanked and hidden tests still in.
Templates = Mapping[str, Notebook]
_KINDS = {"grade": "GradeCell", "solution": "SolutionCell", "task": "TaskCell"}


@dataclass
class HandedOut:
    """Every version that students were ever given."""

    # By notebook, then by cell id, that cell's texts.
    texts: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)
    digests: list[str] = field(default_factory=list)

    def has_file(self, content: bytes) -> bool:
        return sha256(content).hexdigest() in self.digests


def assignment_row(book: Book, name: str) -> Any:
    return book.row("assignment", name=name)


def submission_rows(book: Book, name: str, students: list[str] | None = None) -> list[Any]:
    row = assignment_row(book, name)
    only = {} if students is None else {"student_id": students}
    return book.rows("submitted_assignment", assignment_id=row.id, **only) if row else []


def notebook_names(book: Book, name: str) -> dict[str, str]:
    """By row id."""
    row = assignment_row(book, name)
    return {n.id: n.name for n in book.rows("notebook", assignment_id=row.id)} if row else {}


def is_registered(book: Book, name: str) -> bool:
    return bool(notebook_names(book, name))


def waivers(book: Book, name: str) -> frozenset[str]:
    """The ids of the cells whose full points go to everyone who handed in."""
    return frozenset(book.stored("waiver", name))


def set_waived(book: Book, name: str, cell_id: str, waived: bool) -> None:
    book.store("waiver", name, cell_id, waived or None)


def registered_templates(book: Book, name: str, source_digest: str) -> Templates | None:
    """None unless the gradebook has the assignment as it is in this version of its source."""
    record = book.stored("release", name).get("")
    if record is None or record["source"] != source_digest:
        return None
    fits = _registered_cells(book, name) == _cells_of(record["templates"])
    return record["templates"] if fits else None


def require_room(book: Book, name: str, templates: Templates) -> None:
    """Once work is graded, nbgrader's gradebook can take new text and points, but not new cells."""
    if not submission_rows(book, name):
        return
    unused = _unused_copies(book, name, templates)
    registered = {cell for cell in _registered_cells(book, name) if cell[0] not in unused}
    if differing := registered ^ _cells_of(templates):
        cells = ", ".join(sorted({cell or f"{notebook}.ipynb" for notebook, cell, _ in differing}))
        raise CourseError(
            f"{name} has graded work, so its nbgrader cells cannot be added, removed, renamed or "
            f"changed in kind: {cells}. Nothing was changed. Undo that in source/{name}; you can "
            "still edit any cell's content and points, or use `mlcourse waive`."
        )


def register(course: Course, book: Book, name: str, templates: Templates, digest: str) -> None:
    """Tell the gradebook of the notebooks and cells of this version of the source."""
    import nbformat
    from nbgrader.api import Gradebook
    from nbgrader.preprocessors import SaveCells

    # nbgrader commits cell by cell. Without our record, a run that is cut off is done again.
    book.store("release", name, "", None)
    book.commit()
    with Gradebook(course.db_url, course.id) as gradebook:
        for notebook in list(gradebook.update_or_create_assignment(name).notebooks):
            if notebook.name not in templates:
                gradebook.remove_notebook(notebook.name, name)
    for notebook_name, template in templates.items():
        place = {"notebook": notebook_name, "assignment": name, "db_url": course.db_url}
        SaveCells().preprocess(nbformat.from_dict(template), {"nbgrader": place})
    book.store("release", name, "", {"source": digest, "templates": templates})
    book.commit()


def handed_out(book: Book, name: str) -> HandedOut:
    return HandedOut(**book.stored("handed_out", name).get("", {}))


def remember_handed_out(
    book: Book, name: str, notebooks: Templates, files: Mapping[str, bytes]
) -> None:
    known = handed_out(book, name)
    for notebook_name, notebook in notebooks.items():
        for cell in notebook["cells"]:
            cell_id = grade_id(cell) or cell.get("id", "")
            texts = known.texts.setdefault(notebook_name, {}).setdefault(cell_id, [])
            texts += {public_part(cell["source"])} - set(texts)
    known.names = sorted({*known.names, *files})
    known.digests = sorted({*known.digests, *(sha256(c).hexdigest() for c in files.values())})
    if known != handed_out(book, name):
        book.store("handed_out", name, "", asdict(known))


def forget_name(book: Book, name: str, file: str) -> None:
    known = handed_out(book, name)
    known.names.remove(file)
    book.store("handed_out", name, "", asdict(known))


def _unused_copies(book: Book, name: str, templates: Templates) -> set[str]:
    """Notebooks such as `ps1-Copy1` that have left the source, and in which nobody has points."""
    unused = set()
    for notebook_id, notebook in notebook_names(book, name).items():
        if notebook not in templates and any(original in notebook for original in templates):
            handed_in = [row.id for row in book.rows("submitted_notebook", notebook_id=notebook_id)]
            grades = book.rows("grade", notebook_id=handed_in)
            if not any(row.auto_score or row.manual_score for row in grades):
                unused.add(notebook)
    return unused


def _registered_cells(book: Book, name: str) -> set[tuple[str, str, str]]:
    cells = set()
    for notebook_id, notebook in notebook_names(book, name).items():
        cells.add((notebook, "", "Notebook"))
        for table in ("base_cell", "source_cell"):
            for cell in book.rows(table, notebook_id=notebook_id):
                cells.add((notebook, cell.name, getattr(cell, "type", "SourceCell")))
    return cells


def _cells_of(templates: Templates) -> set[tuple[str, str, str]]:
    cells = set()
    for notebook, template in templates.items():
        cells.add((notebook, "", "Notebook"))
        for cell in template["cells"]:
            kinds = [kind for flag, kind in _KINDS.items() if grading_of(cell).get(flag)]
            kinds += ["SourceCell"] if is_answer(cell) or is_locked(cell) else []
            cells |= {(notebook, str(grade_id(cell)), kind) for kind in kinds}
    return cells
