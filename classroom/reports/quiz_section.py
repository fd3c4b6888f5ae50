"""The class report's part on the quiz: by question, by misconception and beside the homework."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from classroom.course.folder import Course
from classroom.gradebook.marks import CellMark, Mark
from classroom.gradebook.opening import open_gradebook
from classroom.gradebook.quizzes import Choice, QuizMark, quiz_marks


@dataclass
class QuestionTally:
    """`graded` counts those who were asked and whose homework on that exercise is graded."""

    name: str
    exercise: str
    asked: int = 0
    right: int = 0
    graded: int = 0
    passed: int = 0


@dataclass
class Misconception:
    choice: Choice
    offered: int = 0
    also_at_home: int = 0
    students: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Row:
    name: str
    quiz: QuizMark
    homework: Mark | None

    @property
    def share(self) -> float:
        return self.quiz.points / self.quiz.max_points

    @property
    def gap(self) -> float:
        """How far the homework's share is above the quiz's. Without homework it is the least."""
        mark = self.homework
        if not (mark and mark.is_current and mark.max_points):
            return -2.0
        return (mark.points or 0.0) / mark.max_points - self.share

    def at_home(self, exercise: str) -> CellMark | None:
        cells = self.homework.cells if self.homework and self.homework.is_current else []
        return next((cell for cell in cells if cell.name == exercise), None)


@dataclass(frozen=True)
class QuizSection:
    questions: list[QuestionTally]
    misconceptions: list[Misconception]
    rows: list[Row]
    mean: float
    absent: list[str]


def quiz_section(course: Course, assignment: str, marks: Sequence[Mark]) -> QuizSection | None:
    with open_gradebook(course) as book:
        sat = quiz_marks(book, assignment)
    if not sat:
        return None
    homework = {mark.student: mark for mark in marks}
    rows = {
        student: Row(mark.name if (mark := homework.get(student)) else student, quiz, mark)
        for student, quiz in sat.items()
    }
    return QuizSection(
        _questions(rows),
        _misconceptions(rows),
        sorted(rows.values(), key=lambda row: -row.gap),
        fmean(row.share for row in rows.values()),
        [student for student in homework if student not in sat],
    )


def _questions(rows: Mapping[str, Row]) -> list[QuestionTally]:
    tallies: dict[str, QuestionTally] = {}
    for row in rows.values():
        for item, choice in row.quiz.chosen:
            tally = tallies.setdefault(item.question, QuestionTally(item.question, item.exercise))
            tally.asked += 1
            tally.right += bool(choice and choice.is_right)
            if cell := row.at_home(item.exercise):
                tally.graded += 1
                tally.passed += (cell.points or 0) >= cell.max_points
    return list(tallies.values())


def _misconceptions(rows: Mapping[str, Row]) -> list[Misconception]:
    found: dict[tuple[str, str | None], Misconception] = {}
    for student, row in rows.items():
        offered = {
            (item.exercise, choice.mistake): choice
            for item in row.quiz.paper.items
            for choice in item.choices
            if not choice.is_right
        }
        made = {(item.exercise, choice.mistake) for item, choice in row.quiz.chosen if choice}
        for key, choice in offered.items():
            entry = found.setdefault(key, Misconception(choice))
            entry.offered += 1
            if key in made:
                entry.students.append(student)
                cell = row.at_home(key[0])
                entry.also_at_home += bool(cell and cell.mistake == choice.mistake)
    held = [entry for entry in found.values() if entry.students]
    return sorted(held, key=lambda entry: (-len(entry.students), entry.offered))
