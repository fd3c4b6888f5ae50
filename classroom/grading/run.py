"""`mlcourse grade`: decide what needs grading, grade it, and record it."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path

import helpers
from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.notebooks import exercise_name, grade_id, grading_of, read_notebook
from classroom.course.submissions import digest_of, folder_digest
from classroom.gradebook.database import Book, open_gradebook
from classroom.gradebook.marks import save_late_penalties
from classroom.gradebook.recording import Recorder, graded_digest
from classroom.grading.job import Assignment, describe, source_files
from classroom.grading.pool import grade_all
from classroom.publish.release import current_templates
from classroom.sandbox.confinement import why_unavailable


@dataclass(frozen=True)
class Run:
    graded: list[str]
    unchanged: list[str]
    released: bool


def grade(
    course: Course,
    name: str,
    *,
    jobs: int | None = None,
    students: Sequence[str] = (),
    force: bool = False,
    sandbox: bool = True,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Run:
    course.require_assignment(name)
    require_platform(sandbox)
    submitters = course.submitters(name)
    for student in sorted(set(students) - set(submitters)):
        raise CourseError(f"There is no folder {course.submitted / student / name}.")
    chosen = sorted(set(students)) or submitters

    with course.locked():
        templates, released = current_templates(course, name)
        with open_gradebook(course) as book:
            waived = frozenset(book.stored("waiver", name))
            assignment = describe(course, name, templates, sandbox, waived)
            digest = _grader_digest(course, assignment)
            unchanged = set() if force else _unchanged(course, book, assignment, chosen, digest)
            folders = {s: course.submitted / s / name for s in chosen if s not in unchanged}
            if folders:
                on_progress(0, len(folders))
                recorder = Recorder(course, book, name, digest)
                with closing(grade_all(assignment, folders, jobs or _cores())) as results:
                    for done, result in enumerate(results, start=1):
                        recorder.record(result)
                        on_progress(done, len(folders))
            save_late_penalties(course, book, name)
    return Run(list(folders), sorted(unchanged), released)


def waive(course: Course, name: str, exercise: str, undo: bool = False) -> None:
    """Give an exercise's full points to everyone who handed in, from the next grading on."""
    course.require_assignment(name)
    graded = {
        exercise_name(str(grade_id(cell))): str(grade_id(cell))
        for path in (course.source / name).glob("*.ipynb")
        for cell in read_notebook(path)["cells"]
        if "points" in grading_of(cell)
    }
    if (cell_id := graded.get(exercise_name(exercise))) is None:
        raise CourseError(f"{name} has no exercise {exercise!r}. It has: {', '.join(graded)}.")
    with course.locked(), open_gradebook(course) as book:
        book.store("waiver", name, cell_id, None if undo else True)
        book.commit()


def require_platform(sandbox: bool) -> None:
    if not hasattr(os, "fork"):
        raise CourseError(
            "`mlcourse grade` does not run on Windows. Run it under WSL, or grade with "
            "`nbgrader autograde`; the other mlcourse commands work on its results."
        )
    if sandbox and (reason := why_unavailable()):
        raise CourseError(
            f"Submissions cannot be confined here: {reason}. With --no-sandbox they still run in "
            "separate processes with time limits, but can read and change whatever you can."
        )


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _grader_digest(course: Course, assignment: Assignment) -> str:
    """Changes with the tests, the checks, the grader itself, its limits and the waivers."""
    inputs = source_files(course, assignment.name)
    for package in (Path(helpers.__file__).parent, Path(__file__).parents[1]):
        for path in package.rglob("*.py"):
            inputs[f"/{path.relative_to(package.parent).as_posix()}"] = path.read_bytes()
    settings = [asdict(assignment.limits), sorted(assignment.waived), assignment.students_may_edit]
    return digest_of(inputs | {"/settings": json.dumps(settings).encode()})


def _unchanged(
    course: Course, book: Book, assignment: Assignment, students: Sequence[str], digest: str
) -> set[str]:
    name = assignment.name
    records = book.stored("result", name)
    rows = book.rows("submitted_assignment", assignment_id=book.row("assignment", name=name).id)
    in_gradebook = {row.student_id for row in rows}
    return {
        student
        for student in students
        if (record := records.get(student))
        and record["grader"] == digest
        and (record["failed"] or student in in_gradebook)
        and record["graded"] == graded_digest(course, name, student)
        and record["submission"]
        == folder_digest(course.submitted / student / name, assignment.ignored, assignment.limits)
    }
