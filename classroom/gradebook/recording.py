"""Store one submission: its notebooks in `autograded/`, then its points in one transaction.

Our record of a submission holds a digest of those notebooks. If a run dies between the two steps,
or stock nbgrader grades the work again, the digest no longer fits and the record counts as stale.
"""

import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from classroom.course.cleaning import harmless_markdown
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.notebooks import (
    exercise_name,
    grade_id,
    is_answer,
    parse_notebook,
    read_notebook,
)
from classroom.course.submissions import answer_digest, digest_of
from classroom.gradebook.database import Book
from classroom.grading.job import Result

NO_RESPONSE = "No response."


def graded_digest(course: Course, assignment: str, student: str) -> str:
    paths = (course.autograded / student / assignment).glob("*.ipynb")
    return digest_of({path.name: path.read_bytes() for path in paths})


@dataclass(frozen=True)
class _Cells:
    """A notebook's cells in the gradebook: each maps a row id to the cell's name."""

    notebook_id: str
    graded: dict[str, str]
    commented: dict[str, str]
    answers: set[str]


class Recorder:
    def __init__(self, course: Course, book: Book, assignment: str, grader_digest: str) -> None:
        self._course, self._book = course, book
        self._assignment, self._grader_digest = assignment, grader_digest
        self._assignment_id = book.row("assignment", name=assignment).id
        self._notebooks = {}
        for notebook in book.rows("notebook", assignment_id=self._assignment_id):
            cells = book.rows("base_cell", notebook_id=notebook.id)
            self._notebooks[notebook.name] = _Cells(
                notebook.id,
                {cell.id: cell.name for cell in cells if cell.type != "SolutionCell"},
                {cell.id: cell.name for cell in cells if cell.type != "GradeCell"},
                {cell.name for cell in cells if cell.type == "SolutionCell"},
            )

    def record(self, result: Result) -> None:
        book, student = self._book, result.student
        folder = self._course.autograded / student / self._assignment
        earlier = book.stored("result", self._assignment, student).get(student, {})
        if book.row("student", id=student) is None:
            book.insert("student", {"id": student})
        answers, flagged = earlier.get("answers"), dict(earlier.get("flagged", {}))
        if not result.failed:
            self._write_points(result, answers, flagged, folder)
            _write_files(folder, result.files)
            answers = result.answers
        record = {
            "failed": result.failed,
            "notes": result.notes,
            "submission": result.digest,
            "grader": self._grader_digest,
            "graded": graded_digest(self._course, self._assignment, student),
            "answers": answers,
            "flagged": flagged,
        }
        book.store("result", self._assignment, student, record)
        book.commit()

    def _write_points(
        self, result: Result, earlier: Any, causes: dict[str, list[str]], folder: Path
    ) -> None:
        """`causes` holds, by notebook, the answers that its flag stands for, and is updated."""
        book = self._book
        key = {"assignment_id": self._assignment_id, "student_id": result.student}
        submission_id = self._find_or_add("submitted_assignment", key, {})
        book.update("submitted_assignment", submission_id, timestamp=result.timestamp)
        for name, cells in self._notebooks.items():
            key = {"assignment_id": submission_id, "notebook_id": cells.notebook_id}
            row_id = self._find_or_add("submitted_notebook", key, {"flagged": False})
            answers = result.answers.get(name, {})
            changed = (
                _changed_since_stock(folder / f"{name}.ipynb", result.files.get(f"{name}.ipynb"))
                if earlier is None
                else {c for c in cells.answers if earlier.get(name, {}).get(c) != answers.get(c)}
            )
            flagged = self._write_grades(row_id, cells, result.scores[name], changed)
            flagged |= self._write_comments(row_id, cells, answers, changed)
            if (before := causes.pop(name, [])) and book.row(
                "submitted_notebook", id=row_id
            ).flagged:
                flagged.update(before)
            if flagged:
                causes[name] = sorted(flagged)
                book.update("submitted_notebook", row_id, flagged=True)
                result.notes.append(
                    f"Changed since it was marked or commented on: {', '.join(sorted(flagged))}."
                )

    def _write_grades(
        self, row_id: str, cells: _Cells, scores: dict[str, float | None], changed: set[str]
    ) -> set[str]:
        existing = {row.cell_id: row for row in self._book.rows("grade", notebook_id=row_id)}
        new, flagged = [], set()
        for cell_id, name in cells.graded.items():
            row, score = existing.get(cell_id), scores[name]
            needs_person = score is None
            if row and row.manual_score is not None:
                # A test cell with no answer cell of its own name may depend on any answer.
                answer = exercise_name(name)
                outdated = answer in changed if answer in cells.answers else bool(changed)
                needs_person = outdated or row.needs_manual_grade
                flagged |= {answer} if outdated else set()
            values = {"auto_score": score, "needs_manual_grade": needs_person}
            if row:
                self._book.update("grade", row.id, **values)
            else:
                new.append(
                    {"id": uuid.uuid4().hex, "notebook_id": row_id, "cell_id": cell_id} | values
                )
        self._book.insert("grade", *new)
        return flagged

    def _write_comments(
        self, row_id: str, cells: _Cells, answers: dict[str, str], changed: set[str]
    ) -> set[str]:
        existing = {row.cell_id: row for row in self._book.rows("comment", notebook_id=row_id)}
        new, flagged = [], set()
        for cell_id, name in cells.commented.items():
            text = NO_RESPONSE if name in cells.answers and name not in answers else None
            if row := existing.get(cell_id):
                self._book.update("comment", row.id, auto_comment=text)
                flagged |= {name} if row.manual_comment and name in changed else set()
            else:
                row = {"id": uuid.uuid4().hex, "notebook_id": row_id, "cell_id": cell_id}
                new.append(row | {"auto_comment": text})
        self._book.insert("comment", *new)
        return flagged

    def _find_or_add(self, table: str, key: dict[str, Any], defaults: dict[str, Any]) -> str:
        if row := self._book.row(table, **key):
            return row.id
        row_id = uuid.uuid4().hex
        self._book.insert(table, {"id": row_id} | key | defaults)
        return row_id


def _changed_since_stock(path: Path, graded: bytes | None) -> set[str]:
    """Work that stock nbgrader graded has no record of ours, so compare with its notebook."""
    if not path.is_file():
        return set()

    def answers(cells: list[Any]) -> set[tuple[str, str]]:
        return {
            (str(grade_id(cell)), answer_digest(harmless_markdown(cell["source"])))
            for cell in cells
            if is_answer(cell)
        }

    now = answers(parse_notebook(graded)["cells"]) if graded else set()
    return {name for name, _ in answers(read_notebook(path)["cells"]) ^ now}


def _write_files(folder: Path, files: dict[str, bytes]) -> None:
    for path in sorted(folder.rglob("*"), reverse=True):
        name = path.relative_to(folder).as_posix()
        if not path.is_dir() and name not in files:
            path.unlink()
        elif path.is_dir() and not any(path.iterdir()):
            path.rmdir()
    for name, content in files.items():
        write_whole(folder / name, content)
