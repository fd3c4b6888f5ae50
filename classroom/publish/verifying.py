"""Before a release, the model answers must earn full marks, with or without the skipped cells."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from classroom.course.assignment import Assignment
from classroom.course.errors import CourseError
from classroom.course.files import write_whole
from classroom.course.notebooks import (
    Cell,
    grade_id,
    grading_of,
    is_skipped,
    is_test,
    parse_notebook,
    verdict_record,
)
from classroom.gradebook.results import Result
from classroom.grading.job import Job
from classroom.grading.pool import grade_all
from classroom.publish.building import Built
from classroom.publish.kernels import run_notebook
from helpers.exercises.framework.kernel import GIVEN_STOPPED

KERNEL_CELL_SECONDS = 300


def verify(job: Job, built: Built, thorough: bool) -> list[str]:
    """Returns warnings, which only a `thorough` run looks for.

    That also runs every cell in a real kernel, as a student or stock nbgrader would.
    """
    assignment = job.assignment
    for name, template in job.templates.items():
        language = template["metadata"].get("kernelspec", {}).get("language", "python")
        if language != "python":
            raise CourseError(f"{name}.ipynb is in {language}, and only Python is graded.")
    with tempfile.TemporaryDirectory(prefix="mlcourse-") as scratch:
        folders = [_written(Path(scratch, "model"), built.model)]
        folders += [_written(Path(scratch, "blank"), built.files)] if thorough else []
        with closing(grade_all(job, folders, jobs=1)) as graded:
            results = {folder.name: result for folder, result in graded}
        _require_full_marks(job, results["model"])
        if not thorough:
            return []
        warnings = [*_unresolved_checks(assignment), *_passed_by_a_blank(job, results["blank"])]
        _written(folders[0], assignment.private_files)
        for name, notebook in assignment.notebooks.items():
            if any(map(is_skipped, notebook["cells"])):
                warnings += _run_in_kernel(folders[0] / f"{name}.ipynb", job.waived)
    return warnings


def _written(folder: Path, files: Mapping[str, bytes]) -> Path:
    for name, content in files.items():
        write_whole(folder / name, content)
    return folder


def _tests_in(job: Job, result: Result) -> Iterator[tuple[str, Cell, float | None]]:
    for notebook, scores in result.scores.items():
        for cell in parse_notebook(result.files[f"{notebook}.ipynb"])["cells"]:
            if is_test(cell) and grade_id(cell) not in job.waived:
                yield f"{notebook}.ipynb", cell, scores[str(grade_id(cell))]


def _require_full_marks(job: Job, result: Result) -> None:
    name = job.assignment.name
    if result.failed:
        raise CourseError(f"The model answers of {name} cannot be graded. {result.notes[0]}")
    for file, cell, points in _tests_in(job, result):
        _require_full(file, cell, points, "", " ".join([*result.notes, *job.assignment.left_out]))


def _passed_by_a_blank(job: Job, result: Result) -> Iterator[str]:
    for file, cell, points in () if result.failed else _tests_in(job, result):
        if points:
            yield f"In {file}, a blank earns {points:g} in {grade_id(cell)}. Can that test fail?"


def _unresolved_checks(assignment: Assignment) -> Iterator[str]:
    with assignment.checks() as checks:
        for key, cell in assignment.cells():
            calls_it = key in assignment.checked_names or "hidden_cases(" in cell["source"]
            if is_test(cell) and calls_it and key not in checks:
                yield (
                    f"{key[1]} is run as an ordinary test, in the student's process. To be judged "
                    "outside, it must end in `check(name)`, and the notebook must import the "
                    "module beside it that declares an exercise of that name."
                )


def _run_in_kernel(path: Path, waived: frozenset[str]) -> Iterator[str]:
    import nbformat
    from nbgrader.utils import determine_grade

    notebook = nbformat.read(path, 4)
    run_notebook(notebook, path.parent, timeout=KERNEL_CELL_SECONDS, allow_errors=True)
    for cell in notebook.cells:
        if is_test(cell) and grade_id(cell) not in waived:
            try:
                points = determine_grade(cell)[0]
            except ValueError:  # nbgrader refuses more points than the cell is worth.
                points = float(cell.outputs[-1].data["text/plain"])
            _require_full(path.name, cell, points, " when every cell is run", "")
        elif is_skipped(cell):
            printed = "".join(output.get("text", "") for output in cell.get("outputs", []))
            stops = [line for line in printed.splitlines() if line.startswith(GIVEN_STOPPED)]
            for cause in [*stops, *_errors(cell)][:1]:
                start = cell.source.strip().partition("\n")[0][:60]
                yield f"In {path.name}, the cell that starts {start!r} does not work. {cause}"


def _errors(cell: Any) -> list[str]:
    outputs = cell.get("outputs", [])
    return [f"{o['ename']}: {o['evalue']}" for o in outputs if o["output_type"] == "error"]


def _require_full(file: str, cell: Any, points: float | None, condition: str, notes: str) -> None:
    maximum = grading_of(cell)["points"]
    if points == maximum:
        return
    verdict = verdict_record(cell)
    causes = [verdict["message"]] if verdict else _errors(cell)
    if not causes and any(output.get("name") == "stderr" for output in cell["outputs"]):
        causes = ["The test writes to standard error, which nbgrader counts as a failure."]
    raise CourseError(
        f"In {file}, the model answer earns {points:g} of {maximum:g} points in {grade_id(cell)}"
        f"{condition}. {' '.join([*causes, notes]).strip()} Nothing was changed; mend the answer, "
        "the test or its points."
    )
