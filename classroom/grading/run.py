"""Decide what needs grading, grade it, and record it."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import classroom
import helpers
from classroom.course.assignment import tests_digest
from classroom.course.files import digest_of
from classroom.course.folder import Course
from classroom.course.submissions import work_in
from classroom.gradebook.database import Book
from classroom.gradebook.decisions import Decisions, decisions
from classroom.gradebook.lateness import Lateness
from classroom.gradebook.reading import marks_in
from classroom.gradebook.recording import Recorder
from classroom.gradebook.results import Basis, records
from classroom.gradebook.standing import Standing
from classroom.grading.job import Job
from classroom.grading.pool import grade_all

_JUDGING_CODE = ("grading", "recovery", "sandbox")


@dataclass(frozen=True)
class Run:
    graded: list[str]
    unchanged: list[str]


def grade(
    course: Course,
    book: Book,
    job: Job,
    *,
    jobs: int | None = None,
    students: Sequence[str] = (),
    force: bool = False,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Run:
    """The caller holds the course's lock. Withdrawn work and dropped students are passed over."""
    assignment, name = job.assignment, job.assignment.name
    tests = tests_digest(course, assignment)
    basis = Basis(tests, sorted(job.waived), checks_version(), assignment.digest)
    stored, decided = records(book, name), decisions(book, name)
    lateness = Lateness(course, book, name)

    current: dict[Path, str] = {}
    earlier: dict[Path, str] = {}
    unchanged = []
    marks = [mark for mark in marks_in(course, book, name) if mark.standing != Standing.MISSING]
    chosen = {m.holder: m for m in marks if not students or {m.student, m.holder} & set(students)}
    for student, mark in chosen.items():
        folder, record = course.submitted / student / name, stored.get(student)
        if not folder.is_dir():  # Excused, with no work.
            continue
        work, choices = work_in(course, folder), decided.get(student, Decisions())
        if choices.withdrawn == work.digest:
            continue
        is_fresh = record and (record.work.digest, record.basis) == (work.digest, basis)
        if force or not is_fresh or mark.standing == Standing.OUTDATED:
            current[folder] = student
        else:
            unchanged.append(student)
        rivals = lateness.ungraded_rivals(student, work, choices, basis)
        earlier |= dict.fromkeys(rivals, student)

    if folders := [*current, *earlier]:
        on_progress(0, len(folders))
        recorder = Recorder(course, book, assignment, basis)
        with closing(grade_all(job, folders, jobs or cores())) as results:
            for done, (folder, result) in enumerate(results, start=1):
                if folder in current:
                    recorder.record(current[folder], result)
                else:
                    recorder.record_earlier_version(earlier[folder], result)
                on_progress(done, len(folders))
        book.begin_writing()  # This tells a marking server that the last notebook is in place.
        book.commit()
    return Run(list(current.values()), unchanged)


@cache
def checks_version() -> str:
    """Changes with the code that judges an answer, and so with most upgrades."""
    library, command = Path(helpers.__file__).parent, Path(classroom.__file__).parent
    paths = [path for path in library.rglob("*.py") if not path.is_relative_to(library / "demos")]
    names = {path: path.relative_to(library) for path in paths}
    for package in _JUDGING_CODE:
        names |= {path: path.relative_to(command) for path in (command / package).glob("*.py")}
    return digest_of({name.as_posix(): path.read_bytes() for path, name in names.items()})


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
