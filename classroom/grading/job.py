"""All that a worker needs to know to grade one assignment."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from classroom.course.assignment import Assignment
from classroom.course.configuration import OF_STOCKS_GRADER, refuse_unsupported, setting
from classroom.course.errors import CourseError
from classroom.course.folder import CONFIG_FILE, Course
from classroom.course.limits import Limits
from classroom.gradebook.assignments import Templates, handed_out, waivers
from classroom.gradebook.database import Book
from classroom.grading.shared_data import paths_named_in
from classroom.sandbox.proof import why_unavailable


@dataclass(frozen=True)
class Job:
    assignment: Assignment
    templates: Templates
    # By notebook and cell, every text that students were given.
    handed_out: Mapping[str, Mapping[str, Sequence[str]]]
    waived: frozenset[str]
    students_may_edit: Sequence[str]
    ignored: Sequence[str]
    limits: Limits
    sandbox: bool
    private: Sequence[Path]
    cache: Path
    # Data outside the assignment's folder, which a submission may read.
    shared: Sequence[Path] = ()
    # By heading, the lectures that have it.
    sections: Mapping[str, Collection[int]] = field(default_factory=dict)
    # For a marker, who needs the tables and plots that a student did not save.
    run_skipped: bool = False
    # Without `fork`, as on Windows, each notebook starts a Python of its own.
    forks: bool = field(default_factory=lambda: hasattr(os, "fork"))


@dataclass(frozen=True)
class _SandboxSettings:
    required: bool = True
    readable: Sequence[str] = ()

    def __post_init__(self) -> None:
        if isinstance(self.readable, str):
            raise ValueError("readable is a list of paths.")


def new_job(
    course: Course, book: Book, assignment: Assignment, templates: Templates, sandbox: bool
) -> Job:
    job = plain_job(course, assignment, templates, sandbox, handed_out(book, assignment.name).texts)
    return replace(job, waived=waivers(book, assignment.name))


def plain_job(
    course: Course,
    assignment: Assignment,
    templates: Templates,
    sandbox: bool,
    texts_given: Mapping[str, Mapping[str, Sequence[str]]],
) -> Job:
    """It needs no gradebook, and so has no waivers."""
    from helpers.exercises.framework.lectures import sections_in  # It brings NumPy.

    name, cache = assignment.name, course.work / "home"
    cache.mkdir(exist_ok=True)
    steps = (course.source, course.submitted, course.autograded, course.feedback)
    exchange = course.root / setting(course.config, "Exchange.root", "exchange")
    private = (course.root, *steps, exchange)
    readable = course.settings("Sandbox", _SandboxSettings).readable
    return Job(
        assignment,
        templates,
        texts_given,
        frozenset(),
        course.students_may_edit(name),
        course.ignored,
        course.limits,
        sandbox,
        private,
        cache,
        [*(course.root / path for path in readable), *paths_named_in(assignment, private)],
        sections_in(course.lectures),
    )


def use_sandbox(course: Course, no_sandbox: bool) -> bool:
    """Students' code runs unconfined only at the instructor's word."""
    refuse_unsupported(course.config, OF_STOCKS_GRADER)
    if no_sandbox:
        return False
    reason = why_unavailable()
    if reason and course.settings("Sandbox", _SandboxSettings).required is not False:
        raise CourseError(
            f"Submissions cannot be confined here: {reason}. To grade all the same, give "
            f"--no-sandbox, or set c.Sandbox.required = False in {CONFIG_FILE}, which formgrader "
            "follows too. They then run in separate processes with time limits, but can read and "
            "change whatever you can."
        )
    return reason is None
