"""How late each student's work is, what that costs, and what a person must still say of it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from classroom.course.folder import Course
from classroom.course.late_policy import LatePolicy
from classroom.course.submissions import Work, earlier_versions, work_in
from classroom.course.timestamps import time_in
from classroom.gradebook.database import Book
from classroom.gradebook.deadlines import deadlines
from classroom.gradebook.decisions import Decisions
from classroom.gradebook.marks import BEFORE_SLIP_DAYS, CellMark
from classroom.gradebook.results import Basis, Record, attempts
from classroom.gradebook.uploads import latest_uploads


class Lateness:
    def __init__(self, course: Course, book: Book, assignment: str) -> None:
        self._course, self._assignment = course, assignment
        self._policy, self._deadlines = LatePolicy(course), deadlines(course, book, assignment)
        is_set = self._policy.is_set
        self._uploads = latest_uploads(book, assignment) if is_set else {}
        self._attempts = attempts(book, assignment) if is_set else {}

    def seconds(self, student: str, work: Work, decisions: Decisions) -> float:
        if decisions.on_time == work.digest:
            return 0.0
        return self._deadlines.seconds_late(student, time_in(self._course, work.stamp))

    def penalties(self, student: str, scores: dict[str, float], seconds: float) -> dict[str, float]:
        return {name: self._policy.penalty(student, n, seconds) for name, n in scores.items()}

    def note(self, student: str, scores: dict[str, float], seconds: float) -> str:
        """What a reader of this penalty must know besides, if anything."""
        if self._policy.is_past_cutoff(seconds):
            return "past the cut-off"
        days, penalty = self._policy.slip_days(self._assignment), self._policy.penalty
        helps = days and any(
            penalty(student, n, seconds, days) < penalty(student, n, seconds)
            for n in scores.values()
        )
        return BEFORE_SLIP_DAYS if helps else ""

    def lacks_time(self, student: str, work: Work) -> bool:
        """Whether the work may be late by a length that nobody has given."""
        if not self._policy.is_set or time_in(self._course, work.stamp):
            return False
        upload, own = self._uploads.get(student), self._deadlines.extensions.get(student)
        if upload and own and upload.collected and datetime.fromisoformat(upload.collected) <= own:
            return False
        has_a_time = bool(work.stamp or (upload and upload.lms_has_time))
        return bool(upload and upload.marked_late) or (
            has_a_time and bool(own or self._deadlines.due)
        )

    def ungraded_rivals(
        self, student: str, work: Work, decisions: Decisions, today: Basis
    ) -> list[Path]:
        """The earlier uploads that must be graded, to see whether this one lowers the mark."""
        rivals = self._rivals(student, work, decisions, today)
        return [folder for _, record, folder in rivals if folder and record is None]

    def better_earlier(
        self, student: str, record: Record, work: Work, decisions: Decisions, cells: list[CellMark]
    ) -> float | None:
        """The most that an earlier upload can earn, if this one earns less by being late."""
        rivals = self._rivals(student, work, decisions, record.basis)
        if not rivals:
            return None

        def best_case(version: Work, result: Record | None) -> float:
            scores = totals(cells, [_best_points(cell, record, result) for cell in cells])
            seconds = self.seconds(student, version, decisions)
            return round(
                sum(scores.values()) - sum(self.penalties(student, scores, seconds).values()), 4
            )

        best = max(best_case(version, result) for version, result, _ in rivals)
        return best if best > best_case(work, record) else None

    def _rivals(
        self, student: str, work: Work, decisions: Decisions, today: Basis
    ) -> list[tuple[Work, Record | None, Path | None]]:
        """Each version that lateness costs less, with its result if that is known."""

        def cost(version: Work) -> float:
            return self._policy.penalty(student, 100.0, self.seconds(student, version, decisions))

        if not self._policy.is_set or not cost(work) or decisions.chosen == work.digest:
            return []
        graded = {record.work.digest: record for record in self._attempts.get(student, [])}
        found: dict[str, tuple[Work, Record | None, Path | None]] = {
            digest: (record.work, record, None) for digest, record in graded.items()
        }
        for folder in earlier_versions(self._course, self._assignment, student):
            version = work_in(self._course, folder)
            record = graded.get(version.digest)
            is_current = record and record.basis.tests == today.tests and record.scores
            found[version.digest] = (
                version,
                record if is_current or _failed(record) else None,
                folder,
            )
        return [
            (version, record, folder)
            for digest, (version, record, folder) in found.items()
            if digest not in (work.digest, decisions.withdrawn)
            and not _failed(record)
            and cost(version) < cost(work)
        ]


def totals(cells: Sequence[CellMark], points: Sequence[float | None]) -> dict[str, float]:
    """By notebook."""
    sums: dict[str, float] = defaultdict(float)
    for cell, earned in zip(cells, points, strict=True):
        sums[cell.notebook] += earned or 0.0
    return sums


def _failed(record: Record | None) -> bool:
    return record is not None and record.failed


def _best_points(cell: CellMark, current: Record, other: Record | None) -> float:
    """The most that this cell can earn in the version that `other` is the result of."""
    if other is None or cell.waived:
        return max(cell.max_points, cell.points or 0.0)
    here, there = (
        (r.answers or {}).get(cell.notebook, {}).get(cell.name) for r in (current, other)
    )
    is_marked = cell.by_hand or not cell.autograded
    if (other is current or (here == there and is_marked)) and not cell.awaits_person:
        return cell.points or 0.0
    score = other.scores.get(cell.notebook, {}).get(cell.cell)
    return cell.max_points if score is None else score
