"""How one assignment stands: its latest attempt and the learner's marks, against today's files."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from classroom.course.assignment import Assignment, tests_digest
from classroom.course.errors import CannotGrade, CourseError
from classroom.course.explanations import explanations_of
from classroom.course.files import digest_of
from classroom.learning.home import Home
from classroom.learning.records import Attempt, Judged, OwnMark, read_own_marks, save_own_mark
from classroom.learning.trying import texts_in
from classroom.marking.questions import Question, questions_of
from helpers.exercises.framework.verdict import Verdict

_UNTOUCHED = Judged(None, False, "", None, [], None)


@dataclass(frozen=True)
class Row:
    question: Question
    judged: Judged
    explanation: str
    # What a mark for this answer is kept under, and that mark.
    version: str
    mark: OwnMark | None
    # Whether there is a mark for another text, and whether the file now holds another.
    has_void_mark: bool
    is_rewritten: bool

    @property
    def verdict(self) -> Verdict | None:
        return Verdict.from_record(self.judged.verdict) if self.judged.verdict else None

    @property
    def points(self) -> float:
        return self.mark.points if self.mark else self.judged.points or 0.0

    @property
    def awaits_mark(self) -> bool:
        return not self.question.is_function and self.judged.is_attempted and not self.mark

    @property
    def is_wrong(self) -> bool:
        is_short = self.points < self.question.max_points
        falls_short = self.verdict.state != "right" if self.verdict else is_short
        return self.question.is_function and self.judged.is_attempted and falls_short


class Review:
    def __init__(self, home: Home, assignment: Assignment, attempt: Attempt) -> None:
        self._home, self._assignment, self.attempt = home, assignment, attempt
        self.name = assignment.name
        self.file: Path = home.folder / attempt.files[0]
        try:
            self._texts = texts_in(home.course, [home.folder / file for file in attempt.files])
        except (CannotGrade, OSError):  # It has been moved, and is known only as it was.
            self._texts = attempt.texts
        self.is_edited = self._texts != attempt.texts
        self.has_new_tests = attempt.tests != tests_digest(home.course, assignment)
        self.rows = list(self._rows())

    @property
    def points(self) -> float:
        return sum(row.points for row in self.rows)

    @property
    def max_points(self) -> float:
        return sum(row.question.max_points for row in self.rows)

    def share(self, checked: bool) -> tuple[float, float]:
        """The points, and the most there are, of the checked answers or of the others."""
        rows = [row for row in self.rows if row.question.is_function == checked]
        return sum(row.points for row in rows), sum(row.question.max_points for row in rows)

    def mark(self, question: Any, version: Any, items: Any, points: Any) -> None:
        """Keep a mark, as the page sends it."""
        row = next((row for row in self.rows if row.question.id == question), None)
        if row is None or row.question.is_function or not row.judged.is_attempted:
            raise CourseError("There is no written answer to mark here.")
        if row.version != version or row.is_rewritten:
            raise CourseError(
                "This answer or its rubric has changed since this page was made. Have the notebook "
                "judged again, and then mark it."
            )
        most = row.question.max_points
        if type(points) not in (int, float) or not (math.isfinite(points) and 0 <= points <= most):
            raise CourseError(f"Give from 0 to {most:g} points.")
        known = [item.id for item in row.question.scheme]
        if not isinstance(items, list) or any(item not in known for item in items):
            raise CourseError("The rubric has no such item.")
        save_own_mark(self._home, self.name, question, version, OwnMark(points, items))

    def _rows(self) -> Iterator[Row]:
        assignment = self._assignment
        marks, explained = read_own_marks(self._home, self.name), explanations_of(assignment).texts
        order = [key for key, _ in assignment.cells()]
        gone = set(self.attempt.texts) - set(self._texts)
        for question in sorted(questions_of(assignment), key=lambda q: order.index(q.key)):
            judged, given = self.attempt.cells.get(question.id, _UNTOUCHED), marks.get(question.id)
            rubric = digest_of({"": repr([question.max_points, question.scheme]).encode()})
            version = f"{judged.version} {rubric[:16]}"
            is_rewritten = any(text in judged.version for text in gone)
            counts = given and judged.is_attempted and not is_rewritten
            mark = given.get(version) if given and counts else None
            explanation = explained.get(assignment.answer_to(question.key) or question.key, "")
            is_void = bool(given and not mark)
            yield Row(question, judged, explanation, version, mark, is_void, is_rewritten)
