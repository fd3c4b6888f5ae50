"""A student's mark for an assignment."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from classroom.gradebook.groups import Group
from classroom.gradebook.rubrics import Item
from classroom.gradebook.standing import Awaits, Ruling, Standing
from classroom.gradebook.students import Student

Status = Literal["graded", "failed", "missing"]
BEFORE_SLIP_DAYS = "before slip days, which only the course grade counts"


@dataclass(slots=True)
class CellMark:
    """One cell that carries points. `points` is None until a person has marked it."""

    notebook: str
    cell: str
    name: str
    max_points: float
    autograded: bool
    points: float | None = None
    auto_points: float | None = None
    hand_points: float | None = None
    awaits_person: bool = False
    waived: bool = False
    # A person's mark for an earlier answer. It counts for nothing.
    earlier_points: float | None = None
    title: str = ""
    # The rubric items that a person applied.
    items: Sequence[Item] = ()
    # What `check` said, as `Verdict.to_record` gives it.
    verdict: dict[str, Any] | None = None
    # The source's answer cell, where feedback is to show it.
    model: dict[str, Any] | None = None

    @property
    def by_hand(self) -> bool:
        return self.hand_points is not None and not self.waived

    @property
    def mistake(self) -> str | None:
        return self.verdict["mistake"] if self.verdict and not self.waived else None

    @property
    def message(self) -> str:
        if self.waived:
            return "This exercise was waived: everyone has its full points."
        return self.verdict["message"] if self.verdict else ""


@dataclass
class Mark:
    """`status` says what the gradebook holds, and `standing` whether that may be relied on."""

    person: Student
    ruling: Ruling
    status: Status
    max_points: float
    group: Group | None = None
    notes: list[str] = field(default_factory=list)
    # The rest is empty unless the work is graded.
    cells: list[CellMark] = field(default_factory=list)
    comments: dict[tuple[str, str], str] = field(default_factory=dict)
    # Comments that wait with their mark, since they are on an earlier answer too.
    earlier_comments: dict[tuple[str, str], str] = field(default_factory=dict)
    timestamp: datetime | None = None
    seconds_late: float = 0.0
    # By notebook, as nbgrader stores them.
    penalties: dict[str, float] = field(default_factory=dict)
    late_note: str = ""
    flagged: bool = False

    @property
    def student(self) -> str:
        return self.person.id

    @property
    def holder(self) -> str:
        """The student under whose id the work is stored."""
        return self.group.holder if self.group else self.student

    @property
    def name(self) -> str:
        return f"{self.person.name} ({self.student})" if self.person.name else self.student

    @property
    def standing(self) -> Standing:
        return self.ruling.standing

    @property
    def awaits(self) -> Awaits | None:
        return self.ruling.awaits

    @property
    def is_current(self) -> bool:
        """Whether its points are those of today's work and tests, if not yet all of them."""
        return self.standing in (Standing.FINAL, Standing.UNMARKED)

    @property
    def late_penalty(self) -> float:
        return round(sum(self.penalties.values(), 0.0), 4)

    @property
    def points(self) -> float | None:
        if self.status != "graded":
            return None
        return round(max(0.0, sum(c.points or 0.0 for c in self.cells) - self.late_penalty), 4)

    def exported_points(self, partial: bool) -> float | None:
        return (
            self.points
            if self.standing == Standing.FINAL or (partial and self.is_current)
            else None
        )

    @property
    def unmarked(self) -> list[str]:
        return [cell.name for cell in self.cells if cell.awaits_person]

    def to_json(self) -> dict[str, Any]:
        exercises: dict[str, Any] = {}
        written: dict[str, Any] = {}
        comments: dict[str, str] = {}
        for cell in self.cells:
            entry = {"points": cell.points, "max_points": cell.max_points}
            if cell.autograded:
                details = {"mistake": cell.mistake, "message": cell.message}
                _add(exercises, cell.notebook, cell.name, entry | details)
            else:
                earlier = {
                    "earlier_points": cell.earlier_points,
                    "items": [item.text for item in cell.items],
                }
                _add(written, cell.notebook, cell.name, entry | earlier)
        for (notebook, name), comment in self.comments.items():
            _add(comments, notebook, name, comment)
        return {
            "student": self.student,
            "standing": self.standing,
            "reason": self.ruling.reason,
            "group": self.group and self.group.name,
            "status": self.status,
            "points": self.points,
            "max_points": self.max_points,
            "notes": self.notes,
            "exercises": exercises,
            "written": written,
            "comments": comments,
            "late_penalty": self.late_penalty,
            "late_note": self.late_note,
            "unmarked": self.unmarked,
        }


def _add(entries: dict[str, Any], notebook: str, name: str, value: Any) -> None:
    entries[f"{notebook}/{name}" if name in entries else name] = value
