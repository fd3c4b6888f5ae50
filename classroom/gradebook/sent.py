"""What has left the course, so that `status` can tell when it no longer holds."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Literal

from classroom.gradebook.database import Book
from classroom.gradebook.marks import Mark
from classroom.gradebook.standing import Standing

Kind = Literal["feedback", "export"]


def sent(book: Book, kind: Kind, assignment: str) -> dict[str, str]:
    """By student, what `contents` gave when their mark last left in this way."""
    return book.stored("sent", assignment, kind).get(kind, {})


def note_sent(book: Book, kind: Kind, assignment: str, latest: Mapping[str, str]) -> None:
    book.store("sent", assignment, kind, sent(book, kind, assignment) | dict(latest))


def contents(kind: Kind, mark: Mark, partial: bool = False) -> str:
    """Empty where there is nothing to send."""
    if kind == "export":
        points = mark.exported_points(partial)
        return (
            "EX" if mark.standing == Standing.EXCUSED else "" if points is None else f"{points:g}"
        )
    if mark.standing == Standing.MISSING:
        return ""
    shown = mark.standing, mark.points, [cell.points for cell in mark.cells], mark.comments
    return sha256(repr(shown).encode(errors="replace")).hexdigest()[:12]


def unsent(book: Book, kind: Kind, assignment: str, marks: Sequence[Mark]) -> list[str]:
    before = sent(book, kind, assignment)
    return [mark.student for mark in marks if contents(kind, mark) != before.get(mark.student, "")]


def is_our_file(book: Book, content: bytes) -> bool:
    """Whether an export wrote just this, so that another may replace it."""
    return bool(book.stored("written", "", sha256(content).hexdigest()))


def note_our_file(book: Book, content: bytes) -> None:
    book.store("written", "", sha256(content).hexdigest(), True)
