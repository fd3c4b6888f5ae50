"""Extensions and late penalties. Times in the gradebook are UTC, without a zone."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from classroom.course.folder import Course
from classroom.gradebook.database import Book

OUR_PLUGIN = "classroom.stock.LatePenalty"


@dataclass(frozen=True)
class LatePolicy:
    """Each day or part of a day past the grace period costs `percent_per_day` of the score."""

    percent_per_day: float = 0
    grace_minutes: float = 0

    def __post_init__(self) -> None:
        if not (0 <= self.percent_per_day <= 100 and self.grace_minutes >= 0):
            raise ValueError("percent_per_day runs from 0 to 100, and grace_minutes from 0 up.")

    def penalty(self, score: float, seconds_late: float) -> float:
        if seconds_late <= 60 * self.grace_minutes:
            return 0.0
        days = math.ceil((seconds_late - 60 * self.grace_minutes) / 86_400)
        return score * min(1.0, days * self.percent_per_day / 100)


def late_penalty(course: Course, student: str, score: float, seconds_late: float) -> float:
    """The points that one notebook loses, by the policy or plugin of `nbgrader_config.py`."""
    if seconds_late <= 0:
        return 0.0
    if course.config.AssignLatePenalties.get("plugin_class", OUR_PLUGIN) != OUR_PLUGIN:
        from nbgrader.preprocessors import AssignLatePenalties

        step = AssignLatePenalties(config=course.config)
        step.init_plugin()
        penalty = step.plugin_inst.late_submission_penalty(student, score, seconds_late) or 0.0
    elif course.config.LateSubmissionPlugin.get("penalty_method") == "zero":
        penalty = score
    else:
        penalty = course.settings("LatePolicy", LatePolicy).penalty(score, seconds_late)
    return round(min(max(penalty, 0.0), score), 4)


def extended_dates(book: Book, assignment: str) -> dict[str, datetime]:
    """Students' own due dates. nbgrader can hold one only once there is a submission."""
    stored = book.stored("extension", assignment)
    return {student: datetime.fromisoformat(due) for student, due in stored.items()}


def extension_of(submission: Any, due: datetime | None, own_due: datetime | None) -> timedelta:
    if due and own_due:
        return max(own_due - due, timedelta())
    # SQLite holds nbgrader's intervals as dates after 1970.
    extension = submission.extension or timedelta()
    return extension - datetime(1970, 1, 1) if isinstance(extension, datetime) else extension


def seconds_late(submission: Any, due: datetime | None, own_due: datetime | None) -> float:
    if due is None and own_due is not None:
        due, own_due = own_due, None
    if due is None or submission.timestamp is None:
        return 0.0
    overdue = submission.timestamp - due - extension_of(submission, due, own_due)
    return max(0.0, overdue.total_seconds())
