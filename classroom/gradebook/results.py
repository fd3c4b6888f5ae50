"""Our record of each grading: which work it was, and what it was judged by."""

from dataclasses import asdict, dataclass, field
from typing import Any

from classroom.course.submissions import Work
from classroom.gradebook.database import Book, Keys

# Both are by notebook, then by cell id. A score of None awaits a person.
Scores = dict[str, dict[str, float | None]]
Answers = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Basis:
    """What a mark was judged by: the course folder's tests, its waivers, and mlcourse's checks."""

    tests: str
    waivers: list[str]
    checks: str
    # A digest of the whole source. New wording renews a graded notebook, but outdates no mark.
    source: str = ""


@dataclass
class Result:
    """One submission as the grader returns it. `files` go to `autograded/`."""

    work: Work
    failed: bool = False
    notes: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    scores: Scores = field(default_factory=dict)
    answers: Answers = field(default_factory=dict)
    # The fault may be the grader's own, so the next run tries again.
    retry: bool = False


@dataclass(frozen=True)
class Record:
    work: Work
    basis: Basis
    failed: bool
    notes: list[str] = field(default_factory=list)
    # A digest of the notebooks in `autograded/`, which shows if something else has written there.
    graded: str = ""
    scores: Scores = field(default_factory=dict)
    # The version of each answer that the marks are for. None if we never graded this student.
    answers: Answers | None = None
    # By notebook, the changed answers that its flag in formgrader stands for.
    flagged: dict[str, list[str]] = field(default_factory=dict)


def records(book: Book, assignment: str, students: Keys = None) -> dict[str, Record]:
    return {
        key: _record(value) for key, value in book.stored("result", assignment, students).items()
    }


def save_record(book: Book, assignment: str, student: str, record: Record) -> None:
    book.store("result", assignment, student, asdict(record))


def attempts(book: Book, assignment: str) -> dict[str, list[Record]]:
    """By student, the results of versions other than the one in `submitted/`."""
    stored = book.stored("attempts", assignment)
    return {student: list(map(_record, values.values())) for student, values in stored.items()}


def save_attempt(book: Book, assignment: str, student: str, record: Record) -> None:
    known = book.stored("attempts", assignment, student).get(student, {})
    book.store("attempts", assignment, student, known | {record.work.digest: asdict(record)})


def latest_checks(book: Book, assignment: str) -> str:
    """The version of the checks that last graded anyone in this class."""
    return book.stored("checks", assignment).get("", "")


def set_latest_checks(book: Book, assignment: str, checks: str) -> None:
    book.store("checks", assignment, "", checks)


def _record(value: dict[str, Any]) -> Record:
    parts: dict[str, Any] = {"work": Work(**value["work"]), "basis": Basis(**value["basis"])}
    return Record(**value | parts)
