"""What a term's marks should be, in a few lines. `test_term.py` holds the commands to it."""

from dataclasses import dataclass, field
from typing import NamedTuple

STUDENTS = ("ann", "ben")
MSE_POINTS, WHY_POINTS, LATE_SHARE = 2, 3, 0.5


class Work(NamedTuple):
    # "right", "wrong", "broken" for a file that is cut off, or "short" for a function that only
    # the stricter test catches.
    mse: str
    # The written answer's text and picture.
    why: tuple[str, str]


@dataclass
class Term:
    work: dict = field(default_factory=dict)
    withdrawn: dict = field(default_factory=dict)
    graded: dict = field(default_factory=dict)
    # The written answer that formgrader shows, and the marks given, by student and answer.
    shown: dict = field(default_factory=dict)
    marks: dict = field(default_factory=dict)
    late: set = field(default_factory=set)
    extended: set = field(default_factory=set)
    excused: set = field(default_factory=set)
    waived: frozenset = frozenset()
    strict: bool = False

    def has_work(self, student):
        return student in self.work and self.work[student] != self.withdrawn.get(student)

    def grade(self, students=STUDENTS):
        for student in filter(self.has_work, students):
            self.graded[student] = self.work[student], self.strict, self.waived
            if self.work[student].mse != "broken":
                self.shown[student] = self.work[student].why

    def mark(self, student):
        """The standing, and the points that `export --partial` gives."""
        if student in self.excused:
            return "excused", None
        if not self.has_work(student):
            return "missing", None
        work = self.work[student]
        if self.graded.get(student) != (work, self.strict, self.waived):
            return "outdated", None
        if work.mse == "broken":
            return "failed", None
        passes = work.mse == "right" or (work.mse == "short" and not self.strict)
        mse = MSE_POINTS * (passes or "mse" in self.waived)
        needs_no_marker = not work.why[0] and all(s != student for s, _ in self.marks)
        why = self.marks.get((student, work.why), 0 if needs_no_marker else None)
        why = WHY_POINTS if "why" in self.waived else why
        share = 1 - LATE_SHARE * (student in self.late - self.extended)
        return "unmarked" if why is None else "final", (mse + (why or 0)) * share
