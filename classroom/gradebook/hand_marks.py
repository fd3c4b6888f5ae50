"""A person's marks, in the columns where formgrader puts them."""

from classroom.course.assignment import CellKey
from classroom.gradebook.assignments import assignment_row
from classroom.gradebook.database import Book


def save_hand_mark(book: Book, assignment: str, student: str, key: CellKey, points: float) -> None:
    assignment_id = assignment_row(book, assignment).id
    notebook = book.row("notebook", assignment_id=assignment_id, name=key[0])
    submission = book.row("submitted_assignment", assignment_id=assignment_id, student_id=student)
    sheet = book.row("submitted_notebook", assignment_id=submission.id, notebook_id=notebook.id)
    cells = [cell.id for cell in book.rows("base_cell", notebook_id=notebook.id, name=key[1])]
    grade = book.row("grade", cell_id=cells, notebook_id=sheet.id)
    book.update("grade", grade.id, manual_score=points, needs_manual_grade=False)
