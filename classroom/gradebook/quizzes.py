"""Quiz papers as they were printed, and what students answered on them.

A paper is never changed or deleted, so a mark does not depend on today's questions.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from classroom.gradebook.database import Book
from classroom.gradebook.students import dropped_students

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


@dataclass(frozen=True)
class Choice:
    """The texts are Markdown. A wrong choice names a mistake, and `fault` is its message."""

    text: str
    is_right: bool
    explanation: str
    mistake: str | None = None
    fault: str = ""
    lesson: str = ""

    @property
    def feedback(self) -> str:
        verdict = "Right." if self.is_right else "Not so."
        return " ".join(filter(None, [verdict, self.explanation, self.lesson]))


@dataclass(frozen=True)
class Item:
    """One question, with one student's numbers."""

    question: str
    exercise: str
    text: str
    choices: tuple[Choice, ...]

    @property
    def lettered(self) -> dict[str, Choice]:
        return dict(zip(LETTERS, self.choices, strict=False))

    @property
    def key(self) -> str:
        return next(letter for letter, choice in self.lettered.items() if choice.is_right)


@dataclass(frozen=True)
class Paper:
    # The code that is printed on it.
    version: str
    student: str
    items: tuple[Item, ...]


@dataclass(frozen=True)
class QuizMark:
    """`answers` has a letter for each question, or "" where the student gave none."""

    paper: Paper
    answers: tuple[str, ...]

    @property
    def chosen(self) -> list[tuple[Item, Choice | None]]:
        pairs = zip(self.paper.items, self.answers, strict=True)
        return [(item, item.lettered.get(letter)) for item, letter in pairs]

    @property
    def points(self) -> int:
        return sum(choice.is_right for _, choice in self.chosen if choice)

    @property
    def max_points(self) -> int:
        return len(self.paper.items)


def quiz_marks(book: Book, assignment: str) -> dict[str, QuizMark]:
    """By student, for those who sat this assignment's quiz and have not been dropped."""
    sat, dropped = book.stored("quiz answers", assignment), dropped_students(book)
    papers = papers_of(book, assignment) if sat else {}
    return {
        student: QuizMark(papers[record["version"]], tuple(record["answers"]))
        for student, record in sorted(sat.items())
        if student not in dropped
    }


def save_quiz_mark(book: Book, assignment: str, student: str, mark: QuizMark | None) -> None:
    record = mark and {"version": mark.paper.version, "answers": mark.answers}
    book.store("quiz answers", assignment, student, record)


def papers_of(book: Book, assignment: str) -> dict[str, Paper]:
    """Every paper that was ever printed, by version."""
    return {
        version: Paper(version, record["student"], tuple(map(_item, record["items"])))
        for version, record in book.stored("quiz paper", assignment).items()
    }


def latest_versions(book: Book, assignment: str) -> dict[str, str]:
    """By student, the version of the paper that was last printed for them."""
    return book.stored("quiz latest", assignment)


def save_paper(book: Book, assignment: str, paper: Paper) -> None:
    record = {"student": paper.student, "items": [asdict(item) for item in paper.items]}
    book.store("quiz paper", assignment, paper.version, record)
    book.store("quiz latest", assignment, paper.student, paper.version)


def _item(record: Mapping[str, Any]) -> Item:
    return Item(**{**record, "choices": tuple(Choice(**choice) for choice in record["choices"])})
