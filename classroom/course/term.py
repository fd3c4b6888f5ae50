"""The term's policy: its calendar, weights, dropped marks, late rules and grade boundaries."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from enum import StrEnum
from fractions import Fraction

from classroom.course.term_dates import Moment, Weeks
from classroom.course.term_file import Table

QUIZ_ENDING = "-quiz"


class Kind(StrEnum):
    """Each is the name of its table in the file."""

    ASSIGNMENT = "assignments"
    QUIZ = "quizzes"
    EXAM = "exams"


@dataclass(frozen=True)
class Part:
    """Something that is marked. `when` is an assignment's due date, or the day of a sitting."""

    name: str
    kind: Kind
    weight: Fraction
    when: Moment | None = None
    out: Moment | None = None
    # The most slip days that it takes, if the file limits them.
    slip_days: int | None = None


@dataclass(frozen=True)
class Pool:
    """Parts that share their weight, of which the `lowest` are dropped."""

    name: str
    parts: tuple[str, ...]
    lowest: int = 0


@dataclass(frozen=True)
class LateRules:
    """None stands where the file says nothing."""

    percent_per_day: Fraction | None = None
    grace_minutes: Fraction | None = None
    cap_percent: Fraction | None = None
    cutoff_days: Fraction | None = None
    slip_days: int = 0


@dataclass(frozen=True)
class Term:
    file: Table
    weeks: Weeks
    lectures: Mapping[str, Moment]
    parts: Mapping[str, Part]
    # Every part with a weight is in just one. Most that drop nothing have a pool to themselves.
    pools: tuple[Pool, ...]
    late: LateRules
    # The least percentage for each grade, from the highest down.
    boundaries: Mapping[str, Fraction]
    # By section, then by lecture or part, the dates that differ from the class's.
    sections: Mapping[str, Mapping[str, Moment]]

    @property
    def zone(self) -> tzinfo:
        return self.weeks.zone

    def due(self, name: str) -> datetime | None:
        part = self.parts.get(name)
        return part.when.utc if part and part.when else None

    def grade_for(self, percent: Fraction) -> str | None:
        return next((name for name, least in self.boundaries.items() if percent >= least), None)

    def is_out(self, assignment: str) -> bool:
        part = self.parts.get(assignment)
        day = part and (part.out or part.when)
        return bool(day and day.has_come)

    def lectures_to_come(self) -> set[str]:
        return {name for name, day in self.lectures.items() if not day.has_come}
