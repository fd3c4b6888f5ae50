"""Each question's rubric. It starts from the mark scheme, and is stored once it is in use."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from classroom.course.assignment import CellKey
from classroom.gradebook.database import Book


@dataclass(frozen=True)
class Item:
    id: str
    points: float
    text: str


def rubrics(book: Book, assignment: str) -> dict[str, list[Item]]:
    """By `question_id`."""
    stored = book.stored("rubric", assignment)
    return {question: [Item(**item) for item in items] for question, items in stored.items()}


def save_rubric(book: Book, assignment: str, question: str, items: Sequence[Item]) -> None:
    book.store("rubric", assignment, question, [asdict(item) for item in items])


def question_id(key: CellKey) -> str:
    return "/".join(key)
