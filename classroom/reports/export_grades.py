"""The points of an assignment that are fit to export, and the reasons for each blank."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from classroom.gradebook.marks import Mark

_BLANK_BECAUSE = {
    "failed": "the work could not be graded",
    "outdated": "work in submitted/ awaits `mlcourse grade`",
    "missing": "nothing was handed in",
}


@dataclass(frozen=True)
class Grades:
    assignment: str
    marks: dict[str, Mark]

    @property
    def maximum(self) -> float:
        return next((mark.max_points for mark in self.marks.values()), 0.0)

    def status(self, student: str) -> str:
        mark = self.marks.get(student)
        if mark is None:
            return "missing"
        return "outdated" if mark.outdated else "partial" if mark.unmarked else mark.status

    @cached_property
    def points(self) -> dict[str, float]:
        current = [mark for mark in self.marks.values() if not mark.outdated]
        return {mark.student: mark.points for mark in current if mark.points is not None}

    @property
    def unmarked(self) -> list[str]:
        return [student for student in self.marks if self.status(student) == "partial"]

    def notes(self, late_without_time: Sequence[str]) -> list[str]:
        groups = {
            f"no grade ({status}), as {reason}": [s for s in self.marks if self.status(s) == status]
            for status, reason in _BLANK_BECAUSE.items()
        }
        groups["late on Canvas but not penalised, as no time is known"] = list(late_without_time)
        notes = [f"{what}: {', '.join(who)}." for what, who in groups.items() if who]
        if self.unmarked:
            count = len(self.unmarked)
            notes.append(f"{count} students' points are partial: unmarked answers add nothing yet.")
        return [f"{self.assignment}, {note}" for note in notes]


def number(points: float | None) -> str:
    return "" if points is None else f"{points:.4f}".rstrip("0").rstrip(".")
