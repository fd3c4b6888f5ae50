"""Writes a class's feedback, and keeps little of each mark once its page is written."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from classroom.course.assignment import CellKey, assignment_of
from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.notebooks import (
    Cell,
    is_answer,
    model_answer,
    public_part,
    without_unshown_pictures,
)
from classroom.gradebook import sent
from classroom.gradebook.database import Book
from classroom.gradebook.marks import Mark
from classroom.gradebook.open_deadlines import require_deadlines_passed
from classroom.gradebook.reading import MarkReader, require_registered
from classroom.reports.feedback import lost_cells, write_feedback


class FeedbackRun:
    def __init__(self, course: Course, book: Book, name: str, students: Collection[str]) -> None:
        """No `students` means all of them."""
        require_registered(book, name)
        self._course, self._book = course, book
        self.assignment = assignment_of(course, name)
        self._reader = MarkReader(course, book, self.assignment, verdicts=True)
        self._people = [p for p in self._reader.people if not students or p.id in students]
        self.students = {person.id for person in self._people}
        for unknown in sorted(set(students) - self.students):
            raise CourseError(f"{unknown!r} is no student's id. `mlcourse roster` lists them.")
        # These keep their standing and the cells that await a person, and no points.
        self.written: list[Mark] = []
        self._models: dict[CellKey, Cell] = {}

    def show_model_answers(self, *, no_deadline: bool) -> None:
        """Beside each written answer that has been marked, and has lost a point."""
        name = self.assignment.name
        require_deadlines_passed(self._course, self._book, name, no_deadline=no_deadline)
        self._models = {
            key: without_unshown_pictures(cell | {"source": public_part(model_answer(cell))})
            for key, cell in self.assignment.cells()
            if is_answer(cell)
        }

    def write(self, on_progress: Callable[[int, int], None]) -> Iterator[Mark]:
        """Yield each whole mark when its page is written. At the end, note what was sent."""
        pages = {}
        for done, mark in enumerate(self._reader.marks(self._people), start=1):
            for cell in lost_cells(mark):
                cell.model = self._models.get((cell.notebook, cell.cell))
            if write_feedback(self._course, self.assignment, mark):
                waiting = [cell for cell in mark.cells if cell.awaits_person]
                self.written.append(replace(mark, cells=waiting, comments={}, notes=[]))
            pages[mark.student] = sent.contents("feedback", mark)
            on_progress(done, len(self._people))
            yield mark
        sent.note_sent(self._book, "feedback", self.assignment.name, pages)
