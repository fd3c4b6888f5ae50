"""`mlcourse feedback`: one page a student, which starts with the total and the named mistakes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from classroom.course.assignment import Assignment
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.graded_cells import harmless_cell, without_secrets
from classroom.course.notebooks import (
    Cell,
    grade_id,
    is_answer,
    is_locked,
    is_skipped,
    parse_notebook,
)
from classroom.course.submissions import graded_notebooks
from classroom.gradebook.marks import CellMark, Mark
from classroom.gradebook.standing import Standing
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


def write_feedback(course: Course, assignment: Assignment, mark: Mark) -> Path | None:
    """Only current points are shown. Missing work gets a page only in place of an earlier one."""
    name = assignment.name
    path = course.feedback / mark.student / name / f"{name}.html"
    if mark.standing == Standing.MISSING and not path.exists():
        return None
    page = render_page(
        "feedback.html",
        assignment=name,
        mark=mark,
        unmarked=[cell for cell in mark.cells if cell.awaits_person],
        lost=[c for c in mark.cells if not c.awaits_person and (c.points or 0) < c.max_points],
        work=list(_work(course, assignment, mark)) if mark.is_current else [],
    )
    write_whole(path, page)
    work = course.submitted / mark.student / name
    for original in (work / name for name in _EXCHANGE_FILES):
        if original.is_file() and not any(p.is_symlink() for p in (original, work, work.parent)):
            with original.open("rb") as file:
                write_whole(path.with_name(original.name), file.read(_EXCHANGE_FILE_BYTES))
    return path


def _work(course: Course, assignment: Assignment, mark: Mark) -> Iterator[_Part]:
    marks = {(cell.notebook, cell.cell): cell for cell in mark.cells}
    for file, content in sorted(graded_notebooks(course, assignment.name, mark.student).items()):
        anchors = set()
        for cell in parse_notebook(content)["cells"]:
            if is_skipped(cell):
                continue
            key = (file.removesuffix(".ipynb"), str(grade_id(cell)))
            anchor = f"{key[0]}-{assignment.name_of(key)}"
            is_target = (is_answer(cell) or key in marks) and anchor not in anchors
            anchors |= {anchor} if is_target else set()
            yield _Part(
                harmless_cell(without_secrets(cell)),
                own=not is_locked(cell),
                anchor=anchor if is_target else None,
                mark=marks.get(key),
                comment=mark.comments.get(key),
            )
