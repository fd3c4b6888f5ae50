"""The class's answers to each question, with equal ones put together."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from classroom.course.answers import answer_version, marked_version
from classroom.course.assignment import Assignment
from classroom.course.cleaning import typed_text
from classroom.course.folder import Course
from classroom.course.notebooks import (
    Cell,
    grade_id,
    is_answer,
    is_code,
    is_skipped,
    parse_notebook,
)
from classroom.course.submissions import graded_notebooks
from classroom.gradebook.database import Book
from classroom.gradebook.hand_marks import HandMark, current_mark, stored_marks
from classroom.gradebook.marks import CellMark, Mark
from classroom.gradebook.reading import marks_in
from classroom.gradebook.results import Record, records
from classroom.gradebook.rubrics import Item, question_id

_EXCERPT_LENGTH = 120


@dataclass(frozen=True)
class Paper:
    """What one graded notebook holds for a marker. `likeness` is equal for equal answers."""

    likeness: dict[str, str]
    excerpts: dict[str, str]
    lacks_outputs: bool


@dataclass
class Entry:
    """One student's, or one group's, answer to one question."""

    student: str
    name: str
    record: Record
    version: str
    cell: CellMark
    mark: HandMark | None
    comment: str

    @property
    def state(self) -> str:
        """Changes with the answer and with its mark, but not with the rubric's points."""
        return f"{digest(self.version)}/{digest(self.mark and self.mark.content)}"


@dataclass
class Answer:
    id: str
    excerpt: str
    entries: list[Entry]

    @property
    def label(self) -> str:
        """It stays the same as others come and go, and says nothing of the student."""
        return f"Answer {self.id[:5]}"

    @property
    def state(self) -> str:
        return digest([(entry.student, entry.state) for entry in self.entries])

    @property
    def mark(self) -> HandMark | None:
        return next((entry.mark for entry in self.entries if entry.mark), None)

    @property
    def is_marked(self) -> bool:
        return not any(entry.cell.awaits_person for entry in self.entries)

    @property
    def is_flagged(self) -> bool:
        return any(entry.mark and entry.mark.flagged for entry in self.entries)


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]


def is_in_place(cell: Cell, version: str) -> bool:
    """Whether the answer that was graded is this cell's own text, and not found elsewhere."""
    return version.startswith(answer_version(typed_text(cell), [], {}))


class AnswerReader:
    """It reads a notebook only once, however often the gradebook changes."""

    def __init__(self, course: Course, assignment: Assignment) -> None:
        self._course, self._assignment = course, assignment
        self._papers: dict[tuple[str, str], Paper] = {}
        self.outdated = 0

    def read(
        self, book: Book, rubrics: Mapping[str, Sequence[Item]]
    ) -> dict[str, dict[str, Answer]]:
        """By question, then by answer. Only work whose mark is current is offered."""
        name = self._assignment.name
        marks = marks_in(self._course, book, name)
        self.outdated = sum(mark.standing == "outdated" for mark in marks)
        results, stored = records(book, name), stored_marks(book, name)
        alike: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for student, mark in {mark.holder: mark for mark in marks if mark.is_current}.items():
            paper = self.paper(student, results[student])
            for cell in mark.cells:
                question = question_id((cell.notebook, cell.cell))
                if question in rubrics and not cell.waived:
                    given = stored.get(student, {}).get(question, {})
                    entry = self._entry(mark, results[student], cell, given, rubrics[question])
                    # A function's points depend on more than its own text.
                    likeness = None if cell.autograded else paper.likeness.get(question)
                    alike[question, likeness or digest(student, entry.version)].append(entry)

        found: dict[str, list[Answer]] = {question: [] for question in rubrics}
        for (question, likeness), entries in alike.items():
            for apart, members in _by_mark(entries).items():
                first = members[0]
                excerpts = self.paper(first.student, first.record).excerpts
                excerpt = excerpts.get(question_id((first.cell.notebook, first.cell.name)), "")
                found[question].append(Answer(digest(question, likeness, apart), excerpt, members))
        return {
            q: {a.id: a for a in sorted(answers, key=lambda a: a.id)}
            for q, answers in found.items()
        }

    def paper(self, student: str, record: Record) -> Paper:
        if (key := (student, record.graded)) not in self._papers:
            self._papers[key] = self._read_paper(student, record)
        return self._papers[key]

    def _entry(
        self,
        mark: Mark,
        record: Record,
        cell: CellMark,
        given: Mapping[str, HandMark],
        rubric: Sequence[Item],
    ) -> Entry:
        versions = (record.answers or {}).get(cell.notebook, {})
        version = marked_version(versions, cell.name, self._assignment.answer_names[cell.notebook])
        comment = (mark.comments | mark.earlier_comments).get((cell.notebook, cell.name), "")
        hand_mark = current_mark(given.get(version), rubric, cell, comment)
        name = mark.group.name if mark.group else mark.name
        return Entry(mark.holder, name, record, version, cell, hand_mark, comment)

    def _read_paper(self, student: str, record: Record) -> Paper:
        likeness, excerpts, skipped = {}, {}, []
        for file, content in graded_notebooks(self._course, self._assignment.name, student).items():
            notebook, cells = file.removesuffix(".ipynb"), parse_notebook(content)["cells"]
            skipped += [cell for cell in cells if is_code(cell) and is_skipped(cell)]
            for cell in filter(is_answer, cells):
                question = question_id((notebook, str(grade_id(cell))))
                version = (record.answers or {}).get(notebook, {}).get(str(grade_id(cell)), "")
                words = " ".join(typed_text(cell).split()) if is_in_place(cell, version) else ""
                pictures = version.partition("+")[2], cell.get("outputs")
                likeness[question] = digest(words, pictures) if words else digest(version)
                excerpts[question] = words[:_EXCERPT_LENGTH] or (
                    "In another cell" if version else "Blank"
                )
        return Paper(likeness, excerpts, bool(skipped) and not any(c["outputs"] for c in skipped))


def _by_mark(entries: list[Entry]) -> dict[str, list[Entry]]:
    """One who was given another mark than their equals stands apart, so that it is not lost."""
    usual = next((entry.mark.content for entry in entries if entry.mark), None)
    parts = defaultdict(list)
    for entry in entries:
        parts[entry.student if entry.mark and entry.mark.content != usual else ""].append(entry)
    return parts
