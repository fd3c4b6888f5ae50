"""Judges one notebook as `mlcourse grade` would, with no roster and no gradebook."""

import re
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from classroom.course.answers import answer_version, marked_version
from classroom.course.assignment import Assignment, CellKey, tests_digest
from classroom.course.errors import CannotGrade, CourseError
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.graded_cells import harmless_cell, without_secrets
from classroom.course.notebooks import (
    Cell,
    grade_id,
    grading_of,
    is_test,
    parse_notebook,
    verdict_record,
)
from classroom.gradebook.assignments import Templates
from classroom.gradebook.results import Result
from classroom.gradebook.rubrics import question_id
from classroom.grading.job import plain_job
from classroom.grading.pool import grade_all
from classroom.learning.copies import texts_given
from classroom.learning.home import Home
from classroom.learning.recognising import cells_in, notebooks_of, recognise, work_of
from classroom.learning.records import Attempt, Judged, save_attempt
from classroom.sandbox.proof import why_unavailable
from helpers.exercises.framework.verdict import Verdict

_STUB = re.compile(r"#[^\n]*|raise NotImplementedError\(\)|\s")


def try_notebook(home: Home, file: Path, named: str | None = None) -> str:
    """Keeps the attempt, and returns its assignment's name. A failure keeps the one before."""
    from classroom.publish.building import build  # It imports nbgrader, which takes seconds.

    course = home.course
    try:
        assignment, notebook = recognise(course, file, named)
        paths = notebooks_of(assignment, notebook, file)
        texts, work = texts_in(course, paths.values()), work_of(course, assignment, paths)
    except CannotGrade as cause:
        raise CourseError(str(cause)) from cause
    templates, why_unconfined = build(course, assignment).templates, why_unavailable()
    given = texts_given(home, assignment.name)
    job = plain_job(course, assignment, templates, not why_unconfined, given)
    with tempfile.TemporaryDirectory(prefix="mlcourse-") as scratch:
        for name, content in work.items():
            write_whole(Path(scratch, "work", name), content)
        with closing(grade_all(job, [Path(scratch, "work")], jobs=1)) as graded:
            ((_, result),) = graded
    if result.failed:
        raise CourseError(f"{file.name} could not be judged. {result.notes[0]}")
    attempt = Attempt(
        [
            str(p.relative_to(home.folder) if home.folder in p.parents else p)
            for p in paths.values()
        ],
        texts,
        tests_digest(course, assignment),
        time.time(),
        why_unconfined,
        result.notes,
        dict(_judged(assignment, templates, result)),
    )
    home.make()
    save_attempt(home, assignment.name, attempt)
    return assignment.name


def texts_in(course: Course, notebooks: Iterable[Path]) -> list[str]:
    """The version of each cell's text. Running a notebook again changes none."""
    cells = (cell for path in notebooks for cell in cells_in(course, path))
    return [answer_version(cell.source, (), {}) for cell in cells if cell.source.strip()]


def _judged(
    assignment: Assignment, templates: Templates, result: Result
) -> Iterator[tuple[str, Judged]]:
    blanks = {(n, str(grade_id(c))): c for n, book in templates.items() for c in book["cells"]}
    graded = {
        (name, str(grade_id(cell))): harmless_cell(without_secrets(cell))
        for name in result.answers
        for cell in parse_notebook(result.files[f"{name}.ipynb"])["cells"]
    }

    def is_written_in(key: CellKey) -> bool:
        """A stray remark elsewhere, or a deleted stub, must not give the model answer away."""
        return key[1] in result.answers[key[0]] and _has_own_text(graded[key], blanks[key])

    for key, cell in graded.items():
        if "points" not in grading_of(cell):
            continue
        versions, answer = result.answers[key[0]], assignment.answer_to(key)
        answers = [answer] if answer else [(key[0], n) for n in assignment.answer_names[key[0]]]
        verdict = verdict_record(cell) if is_test(cell) else None
        points = result.scores[key[0]][key[1]] if is_test(cell) else None
        # A function may stand in another cell than its own, and then only its verdict shows it.
        is_elsewhere = bool(verdict and answer and answer[1] in versions) and (
            graded[answer or key]["source"] == blanks[answer or key]["source"]
            and Verdict.from_record(verdict or {}).is_attempt
        )
        judged = Judged(
            points,
            bool(points) or is_elsewhere or any(map(is_written_in, answers)),
            marked_version(versions, (answer or key)[1], assignment.answer_names[key[0]]),
            graded[answer] if answer and is_written_in(answer) else None,
            cell["outputs"] if is_test(cell) and not verdict else [],
            verdict,
        )
        yield question_id(key), judged


def _has_own_text(cell: Cell, blank: Cell) -> bool:
    if cell["cell_type"] != "code":
        return bool(cell["source"].replace(blank["source"].strip(), "").strip())
    return _STUB.sub("", cell["source"]) not in _STUB.sub("", blank["source"])
