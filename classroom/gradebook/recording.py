"""Store one submission: its points in one transaction, then its notebooks in `autograded/`.

The record holds a digest of those notebooks. If a run dies between the two steps, the digest does
not fit, the mark is outdated, and the next run grades the work again.
"""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from classroom.course.answers import answer_version, marked_version
from classroom.course.assignment import Assignment
from classroom.course.cleaning import harmless_markdown_cell
from classroom.course.files import digest_of, write_whole
from classroom.course.folder import Course
from classroom.course.notebooks import grade_id, is_answer, parse_notebook
from classroom.course.submissions import graded_notebooks
from classroom.gradebook import results
from classroom.gradebook.assignments import assignment_row, notebook_names
from classroom.gradebook.database import Book
from classroom.gradebook.results import Basis, Record, Result
from classroom.gradebook.students import add_if_new

NO_RESPONSE = "No response."
_UNKNOWN = "unknown"


@dataclass(frozen=True)
class _Sheet:
    """A notebook's cells in the gradebook. `graded` and `commented` map a name to a row id."""

    name: str
    id: str
    graded: dict[str, str]
    commented: dict[str, str]
    answers: list[str]


class Recorder:
    def __init__(self, course: Course, book: Book, assignment: Assignment, basis: Basis) -> None:
        self._course, self._book, self._assignment, self._basis = course, book, assignment, basis
        self._name = assignment.name
        self._assignment_id = assignment_row(book, self._name).id
        self._sheets = []
        for notebook_id, name in notebook_names(book, self._name).items():
            cells = book.rows("base_cell", notebook_id=notebook_id)
            graded = {cell.name: cell.id for cell in cells if cell.type != "SolutionCell"}
            commented = {cell.name: cell.id for cell in cells if cell.type != "GradeCell"}
            answers = sorted(cell.name for cell in cells if cell.type == "SolutionCell")
            self._sheets.append(_Sheet(name, notebook_id, graded, commented, answers))

    def record(self, student: str, result: Result) -> None:
        book = self._book
        book.begin_writing()  # A marker may be at work.
        add_if_new(book, student)
        earlier = results.records(book, self._name, student).get(student)
        if earlier and not earlier.failed and earlier.work.digest != result.work.digest:
            results.save_attempt(book, self._name, student, earlier)
        record = self._summary(result)
        if result.failed and earlier:  # The earlier marks stay, for the next upload.
            record = replace(
                record, graded=earlier.graded, answers=earlier.answers, flagged=earlier.flagged
            )
        elif result.failed:
            record = replace(record, answers=None)
        else:
            record = self._write_points(student, result, record, earlier)
        results.save_record(book, self._name, student, record)
        results.set_latest_checks(book, self._name, self._basis.checks)
        book.commit()
        if not result.failed:
            _write_files(self._course.autograded / student / self._name, result.files)

    def record_earlier_version(self, student: str, result: Result) -> None:
        results.save_attempt(self._book, self._name, student, self._summary(result))
        self._book.commit()

    def _summary(self, result: Result) -> Record:
        basis = replace(self._basis, source="") if result.retry else self._basis
        graded = digest_of({n: c for n, c in result.files.items() if _is_graded_notebook(n)})
        details = result.notes, graded, result.scores, result.answers
        return Record(result.work, basis, result.failed, *details)

    def _write_points(
        self, student: str, result: Result, record: Record, earlier: Record | None
    ) -> Record:
        key = {"assignment_id": self._assignment_id, "student_id": student}
        submission_id = self._find_or_add("submitted_assignment", key).id
        shown = graded_notebooks(self._course, self._name, student)
        flags, notes = {}, list(record.notes)
        for sheet in self._sheets:
            key = {"assignment_id": submission_id, "notebook_id": sheet.id}
            row = self._find_or_add("submitted_notebook", key, flagged=False)
            before = _answers_marked(sheet, earlier, shown, result)
            changed, settled = self._write_cells(student, sheet, row.id, result, before)
            ours = earlier.flagged.get(sheet.name, []) if earlier and row.flagged else []
            if causes := sorted((changed | set(ours)) - settled):
                flags[sheet.name] = causes
                notes.append(f"Changed since it was marked or commented on: {', '.join(causes)}.")
            if causes or ours:
                self._book.update("submitted_notebook", row.id, flagged=bool(causes))
        return replace(record, notes=notes, flagged=flags)

    def _write_cells(
        self, student: str, sheet: _Sheet, row_id: str, result: Result, before: dict[str, str]
    ) -> tuple[set[str], set[str]]:
        """Returns the answers that changed under a person's mark, and those whose mark holds."""
        book, now = self._book, result.answers.get(sheet.name, {})
        grades = self._rows("grade", row_id, sheet.graded)
        comments = self._rows("comment", row_id, sheet.commented)
        changed, settled, new_grades, new_comments = set(), set(), [], []
        for name, cell_id in sheet.graded.items():
            score = result.scores[sheet.name][name]
            values = {"auto_score": score, "needs_manual_grade": score is None}
            if (grade := grades.get(name)) is None:
                new_grades.append(_new_row(notebook_id=row_id, cell_id=cell_id, **values))
                continue
            own = self._assignment.name_of((sheet.name, name))
            old, new = (marked_version(seen, own, sheet.answers) for seen in (before, now))
            is_marked = grade.manual_score is not None or grade.extra_credit is not None
            if is_marked:
                values["needs_manual_grade"] = old != new or grade.needs_manual_grade
            if old != new:
                cell = f"{sheet.name}/{name}"
                if self._change_answer(student, cell, old, new, grade, comments.get(name)):
                    values["needs_manual_grade"], is_marked = False, True
                elif is_marked:
                    changed.add(own)
            if is_marked and not values["needs_manual_grade"]:
                settled.add(own)
            book.update("grade", grade.id, **values)
        for name, cell_id in sheet.commented.items():
            text = NO_RESPONSE if name in sheet.answers and name not in now else None
            if (comment := comments.get(name)) is None:
                new_comments.append(
                    _new_row(notebook_id=row_id, cell_id=cell_id, auto_comment=text)
                )
                continue
            book.update("comment", comment.id, auto_comment=text)
            if comment.manual_comment and before.get(name) != now.get(name):
                changed.add(name)
        book.insert("grade", *new_grades)
        book.insert("comment", *new_comments)
        return changed, settled

    def _change_answer(
        self, student: str, cell: str, old: str, new: str, grade: Any, comment: Any
    ) -> bool:
        """Keep the mark under the answer that it was for. True if the new answer had one before."""
        book = self._book
        kept = book.stored("earlier_marks", self._name, student).get(student, {})
        marks = kept.setdefault(cell, {})
        if grade.manual_score is None and grade.extra_credit is None:
            marks.pop(old, None)
        elif not grade.needs_manual_grade:
            marks[old] = [
                grade.manual_score,
                grade.extra_credit,
                comment and comment.manual_comment,
            ]
        book.store(
            "earlier_marks", self._name, student, {c: m for c, m in kept.items() if m} or None
        )
        if new not in marks:
            return False
        score, extra, words = marks[new]
        book.update("grade", grade.id, manual_score=score, extra_credit=extra)
        if comment:
            book.update("comment", comment.id, manual_comment=words)
        return True

    def _rows(self, table: str, row_id: str, cells: Mapping[str, str]) -> dict[str, Any]:
        # nbgrader's only index on these tables starts with the cell.
        rows = self._book.rows(table, cell_id=list(cells.values()), notebook_id=row_id)
        names = {cell_id: name for name, cell_id in cells.items()}
        return {names[row.cell_id]: row for row in rows}

    def _find_or_add(self, table: str, key: dict[str, Any], **defaults: Any) -> Any:
        if (row := self._book.row(table, **key)) is None:
            self._book.insert(table, _new_row(**key, **defaults))
        return row or self._book.row(table, **key)


def _new_row(**values: Any) -> dict[str, Any]:
    return {"id": uuid.uuid4().hex, **values}


def _is_graded_notebook(name: str) -> bool:
    return name.endswith(".ipynb") and "/" not in name


def _answers_marked(
    sheet: _Sheet, earlier: Record | None, shown: Mapping[str, bytes], result: Result
) -> dict[str, str]:
    """The version of each answer that its marker saw."""
    recorded = None if earlier is None or earlier.answers is None else earlier.answers
    if earlier and recorded is not None and (not shown or earlier.graded == digest_of(shown)):
        return recorded.get(sheet.name, {})
    # Stock nbgrader graded it, or a run was cut off: formgrader showed another notebook than ours.
    file, now = f"{sheet.name}.ipynb", result.answers.get(sheet.name, {})
    seen, graded = _answers_in(shown.get(file)), _answers_in(result.files.get(file))
    versions = now if recorded is None else recorded.get(sheet.name, {})
    return versions | {n: _UNKNOWN for n in sheet.answers if seen.get(n) != graded.get(n)}


def _answers_in(notebook: bytes | None) -> dict[str, str]:
    try:
        cells = parse_notebook(notebook)["cells"] if notebook else []
        cleaned = [
            harmless_markdown_cell(c, c.get("attachments")) for c in filter(is_answer, cells)
        ]
    except (ValueError, KeyError, TypeError):
        return {}
    return {str(grade_id(cell)): answer_version(cell["source"], [cell], {}) for cell in cleaned}


def _write_files(folder: Path, files: dict[str, bytes]) -> None:
    for path in sorted(folder.rglob("*"), reverse=True):
        name = path.relative_to(folder).as_posix()
        if not path.is_dir() and name not in files:
            path.unlink()
        elif path.is_dir() and not any(path.iterdir()):
            path.rmdir()
    for name, content in files.items():
        write_whole(folder / name, content)
