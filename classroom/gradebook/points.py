"""The points and comments in nbgrader's tables, as each student's cells."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sql

from classroom.course.assignment import Assignment
from classroom.gradebook.assignments import notebook_names, submission_rows, waivers
from classroom.gradebook.database import Book
from classroom.gradebook.marks import CellMark


@dataclass
class Points:
    cells: list[CellMark] = field(default_factory=list)
    comments: dict[tuple[str, str], str] = field(default_factory=dict)
    flagged: bool = False


def graded_cells(book: Book, assignment: Assignment) -> dict[str, CellMark]:
    """By row id, each cell that carries points, with no mark in it, in the notebooks' order."""
    notebooks, waived = notebook_names(book, assignment.name), waivers(book, assignment.name)
    cells = {cell.id: cell for cell in book.rows("base_cell", notebook_id=list(notebooks))}
    answers = {(c.notebook_id, c.name) for c in cells.values() if c.type == "SolutionCell"}
    found = {}
    for row in (r for t in ("grade_cells", "task_cells") for r in book.rows(t, id=list(cells))):
        cell = cells[row.id]
        key = notebooks[cell.notebook_id], cell.name
        is_test = cell.type == "GradeCell" and (cell.notebook_id, cell.name) not in answers
        autograded = is_test and row.cell_type == "code"
        found[row.id] = CellMark(
            *key, assignment.name_of(key), row.max_score, autograded, waived=cell.name in waived
        )
        found[row.id].title = assignment.name_of(key) if autograded else assignment.title_of(key)
    order = {key: position for position, (key, _) in enumerate(assignment.cells())}
    return dict(sorted(found.items(), key=lambda c: order.get((c[1].notebook, c[1].cell), 0)))


def read_points(
    book: Book, assignment: str, cells: dict[str, CellMark], only: list[str] | None = None
) -> dict[str, Points]:
    """By student."""
    notebooks = notebook_names(book, assignment)
    students = {row.id: row.student_id for row in submission_rows(book, assignment, only)}
    sheets = book.rows(
        "submitted_notebook", notebook_id=list(notebooks), assignment_id=list(students)
    )
    student_of = {sheet.id: students[sheet.assignment_id] for sheet in sheets}
    found = {student: Points() for student in students.values()}
    for sheet in sheets:
        found[student_of[sheet.id]].flagged |= bool(sheet.flagged)

    grade, by_cell = book.table("grade").c, defaultdict(list)
    scores = grade.auto_score, grade.manual_score, grade.extra_credit, grade.needs_manual_grade
    query = sql.select(grade.cell_id, grade.notebook_id, *scores).where(
        grade.cell_id.in_(cells), grade.notebook_id.in_(student_of)
    )
    for cell_id, *row in book.connection.execute(query).all():
        by_cell[cell_id].append(row)
    for cell_id, cell in cells.items():
        for sheet_id, *values in by_cell[cell_id]:
            found[student_of[sheet_id]].cells.append(_marked(cell, *values))

    comment, base = book.table("comment").c, book.table("base_cell").c
    comments = sql.select(comment.notebook_id, base.notebook_id, base.name, comment.manual_comment)
    written = (
        base.notebook_id.in_(notebooks),
        comment.cell_id == base.id,
        comment.notebook_id.in_(student_of),
        comment.manual_comment != "",
    )
    for sheet_id, notebook_id, name, text in book.connection.execute(comments.where(*written)):
        found[student_of[sheet_id]].comments[notebooks[notebook_id], name] = text
    return found


def _marked(cell: CellMark, auto: Any, manual: Any, extra: Any, awaits: Any) -> CellMark:
    """While a cell awaits a person, what a person gave it was for another answer."""
    earlier = manual if awaits else None
    manual, extra = (None, None) if awaits else (manual, extra)
    score = cell.max_points if cell.waived else auto if manual is None else manual
    return CellMark(
        cell.notebook,
        cell.cell,
        cell.name,
        cell.max_points,
        cell.autograded,
        points=None if score is None else score + (extra or 0.0),
        auto_points=auto,
        hand_points=manual,
        title=cell.title,
        awaits_person=bool(awaits or score is None) and not cell.waived,
        waived=cell.waived,
        earlier_points=earlier,
    )
