"""How far each assignment is, and what to do next."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from classroom.course.folder import Course
from classroom.course.wording import counted
from classroom.gradebook.assignments import is_registered
from classroom.gradebook.database import Book
from classroom.gradebook.deadlines import deadlines
from classroom.gradebook.marks import Mark
from classroom.gradebook.reading import marks_in
from classroom.gradebook.sent import sent, unsent
from classroom.gradebook.standing import Awaits, Standing
from classroom.gradebook.students import students


@dataclass(frozen=True)
class Step:
    command: str
    why: str


@dataclass(frozen=True)
class Progress:
    assignment: str
    due: datetime | None
    counts: Counter[Standing]
    is_begun: bool
    # None when everything that can leave the course has left it.
    next: Step | None


def term_progress(course: Course, book: Book) -> list[Progress]:
    found = []
    for name in course.assignments():
        is_begun = is_registered(book, name) or bool(course.submitters(name))
        marks = marks_in(course, book, name) if is_begun else []
        step = (
            _next_step(book, name, marks)
            if is_begun
            else _step("release", name, why="it is not released yet")
        )
        counts = Counter(mark.standing for mark in marks)
        found.append(Progress(name, deadlines(course, book, name).due, counts, is_begun, step))
    return found


def first_step(book: Book, term: Sequence[Progress]) -> Step | None:
    """Work that has come in goes before starting anything new."""
    in_hand = [p for p in term if p.counts.keys() - {Standing.MISSING, Standing.EXCUSED}]
    if not in_hand and not students(book):
        return Step("mlcourse roster FILE", "there are no students yet")
    in_order = [*in_hand, *(p for p in term if p.is_begun), *term]
    return next((progress.next for progress in in_order if progress.next), None)


def step_for(assignment: str, marks: Sequence[Mark]) -> Step | None:
    """What stands between these marks and being final."""
    if outdated := [mark for mark in marks if mark.standing == Standing.OUTDATED]:
        return _step("grade", assignment, why=_because(outdated))
    waiting = {awaits: [m for m in marks if m.awaits == awaits] for awaits in Awaits}
    if divided := waiting[Awaits.ONE_WORK]:
        return _step("withdraw", assignment, "STUDENT", why=_because(divided))
    if undated := waiting[Awaits.TIME]:
        return _step("received", assignment, undated[0].student, "WHEN", why=_because(undated))
    if unmarked := waiting[Awaits.MARKING]:
        count = sum(len(mark.unmarked) for mark in unmarked)
        return _step("mark", assignment, why=f"a person has yet to mark {counted(count, 'answer')}")
    if undecided := waiting[Awaits.CHOICE]:
        return _step("choose", assignment, undecided[0].student, why=_because(undecided[:1]))
    return None


def _next_step(book: Book, name: str, marks: Sequence[Mark]) -> Step | None:
    if step := step_for(name, marks):
        return step
    pages, grades = (unsent(book, kind, name, marks) for kind in ("feedback", "export"))
    was_sent = bool(sent(book, "export", name) or sent(book, "feedback", name))
    if not was_sent and all(mark.status == "missing" for mark in marks):
        return _step("collect", name, "FILE", why="no work has come in")
    if pages:
        return _step("feedback", name, why=f"there is a new page for {_who(pages)}")
    if grades:
        return _step("export", name, why=f"there is a new grade for {_who(grades)}")
    if failed := [mark for mark in marks if mark.standing == Standing.FAILED]:
        return _step("marks", name, why=_because(failed))
    return None


def _step(*words: str, why: str) -> Step:
    return Step(shlex.join(["mlcourse", *words]), why)


def _because(marks: Sequence[Mark]) -> str:
    reason = marks[0].ruling.reason
    return f"for {_who([m.student for m in marks if m.ruling.reason == reason])}, {reason}"


def _who(names: Sequence[str]) -> str:
    return ", ".join(names) if len(names) <= 3 else f"{len(names)} students"
