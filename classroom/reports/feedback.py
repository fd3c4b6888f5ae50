"""`mlcourse feedback`: one page a student, which starts with the total and the named mistakes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from classroom.course.errors import CourseError
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.graded_cells import harmless_cell, without_secrets
from classroom.course.notebooks import (
    Cell,
    exercise_name,
    grade_id,
    is_answer,
    is_locked,
    is_skipped,
    read_notebook,
)
from classroom.gradebook.marks import CellMark, Mark
from classroom.pages.rendering import render_page

# `nbgrader release_feedback` finds a page's submission by these.
_EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")
_EXCHANGE_FILE_BYTES = 1000


@dataclass(frozen=True)
class _Part:
    cell: Cell
    own: bool
    anchor: str | None
    mark: CellMark | None
    comment: str | None


def write_feedback(course: Course, assignment: str, mark: Mark) -> Path:
    """Write the page for graded or failed work."""
    graded = course.autograded / mark.student / assignment
    page = render_page(
        "feedback.html",
        assignment=assignment,
        mark=mark,
        unmarked=[cell for cell in mark.cells if cell.points is None],
        lost=[c for c in mark.cells if c.points is not None and c.points < c.max_points],
        work=list(_work(graded, mark)) if mark.status == "graded" else [],
    )
    path = course.feedback / mark.student / assignment / f"{assignment}.html"
    write_whole(path, page)
    # Failed work has nothing in `autograded/`, or only an earlier upload's files.
    work = graded if mark.status == "graded" else course.submitted / mark.student / assignment
    for original in (work / name for name in _EXCHANGE_FILES):
        if original.is_file() and not any(p.is_symlink() for p in (original, work, work.parent)):
            with original.open("rb") as file:
                write_whole(path.with_name(original.name), file.read(_EXCHANGE_FILE_BYTES))
    return path


def _work(graded: Path, mark: Mark) -> Iterator[_Part]:
    paths = sorted(graded.glob("*.ipynb"))
    if not paths:
        raise CourseError(f"{graded} has no notebook. Run `mlcourse grade {graded.name}` first.")
    marks = {(cell.notebook, cell.cell): cell for cell in mark.cells}
    for path in paths:
        anchors = set()
        for cell in read_notebook(path)["cells"]:
            if is_skipped(cell):
                continue
            key = (path.stem, str(grade_id(cell)))
            anchor = f"{path.stem}-{exercise_name(key[1])}"
            is_target = (is_answer(cell) or key in marks) and anchor not in anchors
            anchors |= {anchor} if is_target else set()
            yield _Part(
                harmless_cell(without_secrets(cell)),
                own=not is_locked(cell),
                anchor=anchor if is_target else None,
                mark=marks.get(key),
                comment=mark.comments.get(key),
            )
