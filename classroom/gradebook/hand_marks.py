"""A person's marks. The total and the comment go where formgrader keeps them, and those rule."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from classroom.course.answers import marked_version
from classroom.course.assignment import Assignment, CellKey
from classroom.gradebook.assignments import assignment_row
from classroom.gradebook.database import Book, Keys
from classroom.gradebook.marks import CellMark
from classroom.gradebook.points import graded_cells, read_points
from classroom.gradebook.results import records
from classroom.gradebook.rubrics import Item, question_id


@dataclass(frozen=True)
class HandMark:
    items: tuple[str, ...] = ()
    adjustment: float = 0.0
    comment: str = ""
    # A flagged mark is only a proposal, and its answer still awaits the instructor.
    flagged: bool = False
    marker: str = ""

    @property
    def content(self) -> tuple[Any, ...]:
        return sorted(self.items), self.adjustment, self.comment, self.flagged

    def total(self, rubric: Sequence[Item], cell: CellMark) -> float:
        return round(min(max(self._sum(rubric, cell), 0.0), cell.max_points), 4)

    def with_total(self, points: float, rubric: Sequence[Item], cell: CellMark) -> "HandMark":
        """Points that were typed into formgrader become an adjustment, by no known marker."""
        if self.total(rubric, cell) == points:
            return self
        missing = points - self._sum(rubric, cell)
        return replace(self, adjustment=round(self.adjustment + missing, 4), marker="")

    def _sum(self, rubric: Sequence[Item], cell: CellMark) -> float:
        start = (cell.auto_points or 0.0) if cell.autograded else 0.0
        return (
            start + sum(item.points for item in rubric if item.id in self.items) + self.adjustment
        )


# By `question_id`, then by the version of the answer that each was given to.
StudentsMarks = dict[str, dict[str, HandMark]]


def stored_marks(book: Book, assignment: str, students: Keys = None) -> dict[str, StudentsMarks]:
    return {
        key: {
            question: {v: HandMark(**m | {"items": tuple(m["items"])}) for v, m in marks.items()}
            for question, marks in questions.items()
        }
        for key, questions in book.stored("hand_marks", assignment, students).items()
    }


def current_mark(
    stored: HandMark | None, rubric: Sequence[Item], cell: CellMark, comment: str
) -> HandMark | None:
    """The stored mark, with what formgrader has changed since. None if there is no mark."""
    if cell.awaits_person or cell.hand_points is None:
        return stored if stored and stored.flagged and cell.awaits_person else None
    mark = replace(stored or HandMark(), comment=comment, flagged=False)
    return mark.with_total(cell.hand_points, rubric, cell)


def save_hand_mark(
    book: Book,
    assignment: str,
    student: str,
    cell: CellMark,
    version: str,
    mark: HandMark | None,
    rubric: Sequence[Item],
    words: str,
) -> CellMark:
    """Returns the cell as it now is. None takes the mark away; `words` is the comment."""
    question = question_id((cell.notebook, cell.cell))
    stored = book.stored("hand_marks", assignment, student).get(student, {})
    versions = {v: m for v, m in stored.get(question, {}).items() if v != version}
    stored[question] = versions | ({version: asdict(mark)} if mark else {})
    book.store("hand_marks", assignment, student, stored)

    points = mark.total(rubric, cell) if mark else None
    awaits = mark.flagged if mark else cell.auto_points is None
    grade, comment = _rows(book, assignment, student, cell)
    # Extra credit that is still waiting was for an earlier answer.
    extra = None if grade.needs_manual_grade else grade.extra_credit
    book.update(
        "grade", grade.id, manual_score=points, extra_credit=extra, needs_manual_grade=awaits
    )
    if comment:
        book.update("comment", comment.id, manual_comment=words or None)
    return replace(
        cell, hand_points=None if awaits else points, awaits_person=awaits, earlier_points=None
    )


def rescore(
    book: Book, assignment: Assignment, key: CellKey, before: Sequence[Item], after: Sequence[Item]
) -> None:
    """Move each total that rests on a changed item, also for work that is not current."""
    name, question = assignment.name, question_id(key)
    given, graded = stored_marks(book, name), records(book, name)
    earlier_marks = book.stored("earlier_marks", name)
    for student, points in read_points(book, name, graded_cells(book, assignment)).items():
        if not (marks := given.get(student, {}).get(question)):
            continue
        cell = next(cell for cell in points.cells if (cell.notebook, cell.cell) == key)
        versions = (graded[student].answers or {}).get(key[0], {})
        mark = marks.get(marked_version(versions, cell.name, assignment.answer_names[key[0]]))
        if mark and cell.hand_points is not None:
            total = mark.with_total(cell.hand_points, before, cell).total(after, cell)
            if total != cell.hand_points:
                book.update("grade", _rows(book, name, student, cell)[0].id, manual_score=total)
        for version, kept in earlier_marks.get(student, {}).get(question, {}).items():
            if version in marks and kept[0] is not None:
                kept[0] = marks[version].with_total(kept[0], before, cell).total(after, cell)
                book.store("earlier_marks", name, student, earlier_marks[student])


def _rows(book: Book, assignment: str, student: str, cell: CellMark) -> tuple[Any, Any]:
    assignment_id = assignment_row(book, assignment).id
    notebook = book.row("notebook", assignment_id=assignment_id, name=cell.notebook)
    submission = book.row("submitted_assignment", assignment_id=assignment_id, student_id=student)
    sheet = book.row("submitted_notebook", assignment_id=submission.id, notebook_id=notebook.id)
    cells = book.rows("base_cell", notebook_id=notebook.id, name=[cell.cell, cell.name])
    graded = [row.id for row in cells if row.name == cell.cell]
    return (
        book.row("grade", cell_id=graded, notebook_id=sheet.id),
        book.row("comment", cell_id=[row.id for row in cells], notebook_id=sheet.id),
    )
