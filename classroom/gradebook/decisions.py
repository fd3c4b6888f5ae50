"""What the instructor has decided about one student's work. Each can be taken back."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from classroom.gradebook.database import Book


@dataclass(frozen=True)
class Decisions:
    """All but `excused` hold a digest of the work, and so say nothing of a later upload."""

    excused: bool = False
    withdrawn: str | None = None
    on_time: str | None = None
    # It counts, although an earlier version might earn more.
    chosen: str | None = None


def decisions(book: Book, assignment: str) -> dict[str, Decisions]:
    return {key: Decisions(**value) for key, value in book.stored("decisions", assignment).items()}


def decide(book: Book, assignment: str, student: str, **changes: Any) -> bool:
    """Returns whether that changed anything."""
    before = Decisions(**book.stored("decisions", assignment, student).get(student, {}))
    after = replace(before, **changes)
    book.store("decisions", assignment, student, None if after == Decisions() else asdict(after))
    return after != before
