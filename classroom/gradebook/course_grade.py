"""A student's course grade, from what each part holds. The arithmetic is exact."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Any

from classroom.course.term import Part, Pool, Term
from classroom.gradebook.best_use import Candidate, Choice, best_use
from classroom.gradebook.students import Student


class State(StrEnum):
    MARKED = "marked"
    # It counts as 0.
    MISSED = "missed"
    EXCUSED = "excused"
    # Neither of these counts yet, and either keeps the grade from being final.
    TO_COME = "to come"
    WAITING = "waiting"


@dataclass(frozen=True, slots=True)
class Entry:
    """What one part holds for one student."""

    state: State
    reason: str = ""
    # The points with no slip day, with one, and so on. Empty unless the part counts.
    points: tuple[Fraction, ...] = ()
    out_of: Fraction = Fraction(1)
    # What lateness costs without slip days, as the assignment's own mark has it.
    penalty: Fraction = Fraction()
    seconds_late: float = 0.0

    @property
    def is_settled(self) -> bool:
        return self.state not in (State.TO_COME, State.WAITING)


@dataclass(frozen=True, slots=True)
class Line:
    part: Part
    pool: Pool
    entry: Entry
    slip_days: int = 0
    is_dropped: bool = False
    # Its percentage of this student's grade.
    weight: Fraction = Fraction()

    @property
    def points(self) -> Fraction | None:
        return self.entry.points[self.slip_days] if self.entry.points else None

    @property
    def given_back(self) -> Fraction:
        """The points that its slip days save."""
        return self.entry.points[self.slip_days] - self.entry.points[0]

    @property
    def adds(self) -> Fraction:
        return self.weight * (self.points or 0) / self.entry.out_of


@dataclass(frozen=True)
class CourseGrade:
    person: Student
    lines: list[Line]
    # Over the parts that count so far. None if there are none.
    percent: Fraction | None
    is_final: bool
    # Only a final grade has one.
    letter: str | None

    @property
    def student(self) -> str:
        return self.person.id

    @property
    def slip_days(self) -> int:
        return sum(line.slip_days for line in self.lines)

    @property
    def shown_percent(self) -> str:
        """Cut after two decimals, so that it never seems to reach a boundary that it misses."""
        return "" if self.percent is None else f"{math.floor(self.percent * 100) / 100:.2f}"

    def parts_in(self, state: State) -> list[str]:
        return [line.part.name for line in self.lines if line.entry.state == state]

    def to_json(self) -> dict[str, Any]:
        return {
            "student": self.student,
            "final": self.is_final,
            "percent": float(self.shown_percent) if self.shown_percent else None,
            "exact_percent": None if self.percent is None else str(self.percent),
            "grade": self.letter,
            "slip_days": self.slip_days,
            "parts": {
                line.part.name: {
                    "state": line.entry.state,
                    "reason": line.entry.reason,
                    "points": None if line.points is None else float(line.points),
                    "max_points": (
                        float(line.entry.out_of) if line.entry.state == State.MARKED else None
                    ),
                    "slip_days": line.slip_days,
                    "dropped": line.is_dropped,
                    "weight": float(line.weight),
                }
                for line in self.lines
            },
        }


def course_grade(term: Term, person: Student, entries: Mapping[str, Entry]) -> CourseGrade:
    """`entries` has every part that has a weight."""
    choices = {pool: found for pool in term.pools if (found := _choice(term, pool, entries))}
    use = best_use(list(choices.values()), term.late.slip_days)
    whole = sum(choice.weight for choice in choices.values())
    weights: dict[str, Fraction] = {}
    for choice in choices.values():
        kept = {name: c.weight for name, c in choice.candidates.items() if use[name] is not None}
        factor = 100 * choice.weight / whole / sum(kept.values())
        weights |= {name: factor * weight for name, weight in kept.items()}
    lines = [
        Line(
            term.parts[name],
            pool,
            entries[name],
            use.get(name) or 0,
            name in use and use[name] is None,
            weights.get(name, Fraction()),
        )
        for pool in term.pools
        for name in pool.parts
    ]
    percent = sum((line.adds for line in lines), Fraction()) if choices else None
    if percent is None or not all(line.entry.is_settled for line in lines):
        return CourseGrade(person, lines, percent, False, None)
    return CourseGrade(person, lines, percent, True, term.grade_for(percent))


def _choice(term: Term, pool: Pool, entries: Mapping[str, Entry]) -> Choice | None:
    """An excused part leaves its weight in the pool, and uses up no drop. One part always stays."""
    candidates = {
        name: Candidate(term.parts[name].weight, [points / entry.out_of for points in entry.points])
        for name in pool.parts
        if (entry := entries[name]).points
    }
    if not candidates:
        return None
    weight = sum((term.parts[n].weight for n in pool.parts if entries[n].is_settled), Fraction())
    return Choice(weight, candidates, min(pool.lowest, len(candidates) - 1))
