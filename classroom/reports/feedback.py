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
class Part:
    """One cell of the student's work, as they may see it."""

    cell: Cell
    own: bool
    anchor: str | None
    mark: CellMark | None
    comment: str | None

    @property
    def is_overruled(self) -> bool:
        """Whether a person gave full points to an answer that its check found fault with."""
        cell = self.mark
        return bool(cell and cell.by_hand and cell.mistake and cell.hand_points == cell.max_points)


@dataclass(frozen=True)
class Line:
    words: str
    points: float


def page_path(course: Course, assignment: str, student: str) -> Path:
    return course.feedback / student / assignment / f"{assignment}.html"


def write_feedback(course: Course, assignment: Assignment, mark: Mark) -> Path | None:
    """Missing work gets a page only in place of an earlier one."""
    name = assignment.name
    path = page_path(course, name, mark.student)
    if mark.standing == Standing.MISSING and not path.exists():
        return None
    page = feedback_page(course, assignment, mark)
    # The exchange and formgrader look for a page under each notebook's name.
    for stem in {name, *assignment.notebooks}:
        write_whole(path.with_name(f"{stem}.html"), page)
    work = course.submitted / mark.holder / name
    for original in (work / name for name in _EXCHANGE_FILES):
        if original.is_file() and not any(p.is_symlink() for p in (original, work, work.parent)):
            with original.open("rb") as file:
                write_whole(path.with_name(original.name), file.read(_EXCHANGE_FILE_BYTES))
    return path


def feedback_page(course: Course, assignment: Assignment, mark: Mark) -> bytes:
    """Only current points are shown."""
    return render_page(
        "feedback.html",
        assignment=assignment.name,
        reader=f"{mark.name}, in {mark.group.name}" if mark.group else mark.name,
        mark=mark,
        sum=arithmetic(mark),
        lost=lost_cells(mark),
        source_folder=assignment.folder,
        work=parts_of(course, assignment, mark) if mark.is_current else [],
        folders=[course.autograded / mark.holder / assignment.name],
    )


def lost_cells(mark: Mark) -> list[CellMark]:
    return [c for c in mark.cells if not c.awaits_person and (c.points or 0) < c.max_points]


def arithmetic(mark: Mark) -> list[Line]:
    """Each step from the possible points to the total."""
    lines = []
    for cell in mark.cells:
        if change := round((cell.points or 0.0) - cell.max_points, 4):
            title = f"`{cell.title}`" if cell.autograded else cell.title
            remark = " (not marked yet)" if cell.awaits_person else " (extra credit)" * (change > 0)
            lines.append(Line(title + remark, change))
    if mark.late_penalty:
        words = f"Handed in {mark.seconds_late / 3600:.1f} hours late"
        lines.append(Line(", ".join(filter(None, [words, mark.late_note])), -mark.late_penalty))
    return lines


def parts_of(course: Course, assignment: Assignment, mark: Mark) -> Iterator[Part]:
    marks = {(cell.notebook, cell.cell): cell for cell in mark.cells}
    for file, content in sorted(graded_notebooks(course, assignment.name, mark.holder).items()):
        anchors = set()
        for cell in parse_notebook(content)["cells"]:
            if is_skipped(cell) and is_locked(cell):
                continue
            if is_locked(cell):  # An earlier release stored it with the instructor's own words.
                cell["source"] = course.markers.usual(cell["source"])
            key = (file.removesuffix(".ipynb"), str(grade_id(cell)))
            anchor = f"{key[0]}-{assignment.name_of(key)}"
            is_target = (is_answer(cell) or key in marks) and anchor not in anchors
            anchors |= {anchor} if is_target else set()
            yield Part(
                harmless_cell(without_secrets(cell)),
                own=not is_locked(cell),
                anchor=anchor if is_target else None,
                mark=marks.get(key),
                comment=mark.comments.get(key),
            )
