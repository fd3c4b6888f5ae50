"""What is kept for each assignment: the latest attempt, and the learner's own marks."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import filelock

from classroom.course.errors import CourseError
from classroom.course.files import write_whole
from classroom.course.notebooks import Cell
from classroom.learning.home import Home

FORMAT_VERSION = 1
Stored = TypeVar("Stored")


@dataclass(frozen=True)
class Judged:
    """One cell that carries points. They are None where a person gives them."""

    points: float | None
    is_attempted: bool
    # Of the learner's answer, as `answer_version` gives it.
    version: str
    # That answer, and a plain test's outputs, both cleaned.
    answer: Cell | None
    test_outputs: list[dict[str, Any]]
    verdict: dict[str, Any] | None


@dataclass(frozen=True)
class Attempt:
    # From the learner's folder if they lie in it, so that the course can be moved.
    files: list[str]
    # The version of each cell's text in those files.
    texts: list[str]
    tests: str
    time: float
    why_unconfined: str | None
    notes: list[str]
    # By `question_id`.
    cells: dict[str, Judged]


@dataclass(frozen=True)
class OwnMark:
    points: float
    items: list[str] = field(default_factory=list)


# By question, and then by the version of the answer and the rubric that were marked.
OwnMarks = dict[str, dict[str, OwnMark]]


def read_attempt(home: Home, assignment: str) -> Attempt | None:
    def attempt(stored: dict[str, Any]) -> Attempt:
        cells = {question: Judged(**cell) for question, cell in stored.pop("cells").items()}
        return Attempt(**stored, cells=cells)

    return _read(home.records / "attempts" / f"{assignment}.json", attempt)


def save_attempt(home: Home, assignment: str, attempt: Attempt) -> None:
    _write(home.records / "attempts" / f"{assignment}.json", asdict(attempt))


def read_own_marks(home: Home, assignment: str) -> OwnMarks:
    def marks(stored: dict[str, Any]) -> OwnMarks:
        return {
            question: {key: OwnMark(float(m["points"]), m["items"]) for key, m in given.items()}
            for question, given in stored["marks"].items()
        }

    return _read(home.records / "marks" / f"{assignment}.json", marks) or {}


def save_own_mark(home: Home, assignment: str, question: str, version: str, mark: OwnMark) -> None:
    with filelock.FileLock(home.records / "lock"):  # A notebook and a browser may both be open.
        marks = read_own_marks(home, assignment)
        marks.setdefault(question, {})[version] = mark
        plain = {q: {key: asdict(m) for key, m in given.items()} for q, given in marks.items()}
        _write(home.records / "marks" / f"{assignment}.json", {"marks": plain})


def _read(path: Path, parse: Callable[[dict[str, Any]], Stored]) -> Stored | None:
    if not path.exists():
        return None
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("version") > FORMAT_VERSION:
            raise CourseError(f"{path} is from a later version of mlcourse. Install that version.")
        return parse(stored)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(
            f"{path} is damaged. Put back a copy, or move it away to go on without it."
        ) from error


def _write(path: Path, content: dict[str, Any]) -> None:
    write_whole(path, json.dumps({"version": FORMAT_VERSION, **content}, indent=1).encode())
