"""Before a release, the model answers must earn full marks, with or without the skipped cells."""

import shutil
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from classroom.course.assignment import Assignment
from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.notebooks import (
    grade_id,
    grading_of,
    is_skipped,
    is_test,
    parse_notebook,
    verdict_record,
)
from classroom.gradebook.assignments import Templates
from classroom.gradebook.database import Book
from classroom.grading.job import Job, new_job
from classroom.grading.pool import grade_all
from classroom.sandbox.confinement import why_unavailable

KERNEL_CELL_SECONDS = 300


def verify(
    course: Course, book: Book, assignment: Assignment, templates: Templates, thorough: bool
) -> None:
    """`thorough` also runs every cell in a real kernel, as a student or stock nbgrader would."""
    for notebook_name, template in templates.items():
        language = template["metadata"].get("kernelspec", {}).get("language", "python")
        if language != "python":
            raise CourseError(f"{notebook_name}.ipynb is in {language}, and only Python is graded.")
    job = new_job(course, book, assignment, templates, sandbox=why_unavailable() is None)
    with tempfile.TemporaryDirectory(prefix="mlcourse-") as scratch:
        folder = shutil.copytree(assignment.folder, Path(scratch) / assignment.name)
        _verify_in_grader(job, folder)
        for name, notebook in assignment.notebooks.items():
            if thorough and any(map(is_skipped, notebook["cells"])):
                _verify_in_kernel(folder / f"{name}.ipynb", job.waived)


def _verify_in_grader(job: Job, folder: Path) -> None:
    name, waived = job.assignment.name, job.waived
    with closing(grade_all(job, [folder], jobs=1)) as results:
        _, result = next(results)
    if result.failed:
        raise CourseError(f"The model answers of {name} cannot be graded. {result.notes[0]}")
    for notebook, scores in result.scores.items():
        for cell in parse_notebook(result.files[f"{notebook}.ipynb"])["cells"]:
            if is_test(cell) and grade_id(cell) not in waived:
                _require_full(f"{notebook}.ipynb", cell, scores[str(grade_id(cell))], "")


def _verify_in_kernel(path: Path, waived: frozenset[str]) -> None:
    import nbformat
    from nbclient import NotebookClient
    from nbgrader.utils import determine_grade

    notebook = nbformat.read(path, 4)
    place = {"metadata": {"path": str(path.parent)}}
    client = NotebookClient(notebook, timeout=KERNEL_CELL_SECONDS, resources=place)
    client.allow_errors = True
    client.execute(stderr=subprocess.DEVNULL)
    for cell in notebook.cells:
        if is_test(cell) and grade_id(cell) not in waived:
            try:
                points = determine_grade(cell)[0]
            except ValueError:  # nbgrader refuses more points than the cell is worth.
                points = float(cell.outputs[-1].data["text/plain"])
            _require_full(path.name, cell, points, " when every cell is run")


def _require_full(file: str, cell: Any, points: float | None, condition: str) -> None:
    maximum = grading_of(cell)["points"]
    if points == maximum:
        return
    verdict = verdict_record(cell)
    errors = [
        f"{o['ename']}: {o['evalue']}" for o in cell["outputs"] if o["output_type"] == "error"
    ]
    cause = verdict["message"] if verdict else " ".join(errors)
    raise CourseError(
        f"In {file}, the model answer earns {points:g} of {maximum:g} points in {grade_id(cell)}"
        f"{condition}. {cause} Nothing was changed; mend the answer, the test or its points."
    )
