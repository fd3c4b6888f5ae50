"""Whether a mark may leave the course, and why. Nothing else decides this."""

from dataclasses import dataclass
from enum import StrEnum

from classroom.course.submissions import Work
from classroom.gradebook.decisions import Decisions
from classroom.gradebook.results import Basis, Record


class Standing(StrEnum):
    FINAL = "final"
    UNMARKED = "unmarked"
    OUTDATED = "outdated"
    FAILED = "failed"
    MISSING = "missing"
    EXCUSED = "excused"


class Awaits(StrEnum):
    """What a person must give before a mark is final."""

    ONE_WORK = "one piece of work from a group"
    TIME = "a hand-in time"
    MARKING = "marking"
    CHOICE = "a choice between uploads"


@dataclass(frozen=True)
class Evidence:
    """What is stored and what is on disk, for one student's assignment."""

    decisions: Decisions
    # The work in submitted/, and a digest of the notebooks in autograded/.
    work: Work | None
    graded: str
    record: Record | None
    has_points: bool
    today: Basis
    unmarked_answers: list[str]
    lacks_time: bool
    # What an earlier upload could earn, where that is more than this late one can.
    better_earlier: float | None
    group_is_divided: bool


@dataclass(frozen=True)
class Ruling:
    standing: Standing
    reason: str
    awaits: Awaits | None = None


def standing_of(evidence: Evidence) -> Ruling:
    decisions, work, record = evidence.decisions, evidence.work, evidence.record
    if decisions.excused:
        return Ruling(Standing.EXCUSED, "the instructor excused it")
    if work is None:
        return Ruling(Standing.MISSING, "nothing was handed in")
    if decisions.withdrawn == work.digest:
        return Ruling(Standing.MISSING, "the work was withdrawn")
    if reason := _why_outdated(evidence, work):
        return Ruling(Standing.OUTDATED, reason)
    if record and record.failed:
        return Ruling(Standing.FAILED, "the work could not be graded")
    if evidence.group_is_divided:
        reason = "members of the group handed in different work; withdraw all but one"
        return Ruling(Standing.UNMARKED, reason, Awaits.ONE_WORK)
    if evidence.lacks_time and decisions.on_time != work.digest:
        return Ruling(Standing.UNMARKED, "the late policy needs its hand-in time", Awaits.TIME)
    if evidence.unmarked_answers:
        return Ruling(Standing.UNMARKED, "answers await marking", Awaits.MARKING)
    if evidence.better_earlier is not None and decisions.chosen != work.digest:
        reason = f"it is late, and an earlier upload may earn {evidence.better_earlier:g} points"
        return Ruling(Standing.UNMARKED, reason, Awaits.CHOICE)
    return Ruling(Standing.FINAL, "this work was judged by today's tests, and is fully marked")


def _why_outdated(evidence: Evidence, work: Work) -> str | None:
    record, today = evidence.record, evidence.today
    if record is None:
        graded = evidence.has_points
        return "nothing shows which work was graded" if graded else "the work is not graded yet"
    if record.work.digest != work.digest:
        return "the work changed after grading"
    if record.basis.tests != today.tests:
        return "the tests changed after grading"
    if record.basis.waivers != today.waivers:
        return "the waivers changed after grading"
    if record.basis.checks != today.checks:
        return "some of the class was graded by another version of the checks"
    if not record.failed and (record.graded != evidence.graded or not evidence.has_points):
        return "its graded notebook or its points were changed or removed"
    return None
