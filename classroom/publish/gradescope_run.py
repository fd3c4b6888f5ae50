"""Runs on Gradescope: grade the one submission and write `results/results.json`."""

import json
import sys
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from classroom.course.assignment import load_assignment
from classroom.course.errors import CourseError
from classroom.course.files import write_whole
from classroom.course.limits import MEGABYTE, Limits
from classroom.course.notebooks import grade_id, grading_of, is_test, parse_notebook, verdict_record
from classroom.gradebook.results import Result
from classroom.grading.job import Job
from classroom.grading.worker import Worker
from classroom.sandbox.proof import why_unavailable
from helpers.exercises.framework.verdict import Verdict

# Gradescope's defaults are 768 MB, and ten minutes on half a processor.
CONTAINER_MEGABYTES = 768
COMPUTING_SECONDS = 240
GRADERS_OWN_MEGABYTES = 384
_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def main(root: Path) -> None:
    def write(report: dict[str, Any]) -> None:
        write_whole(root / "results" / "results.json", json.dumps(report).encode())

    # Without this file, a student would see only that the autograder failed.
    write(_not_graded("The autograder was stopped, probably for lack of memory or time."))
    try:
        job = _job(root)
        with closing(Worker(job)) as worker:
            write(_report(job, worker.grade(root / "submission")))
    except (CourseError, OSError) as error:
        write(_not_graded(str(error)))


def fitted(limits: Limits, notebooks: int, container_megabytes: float) -> Limits:
    """Passing one of our limits costs an exercise; passing the container's costs everything."""
    room = max(container_megabytes - GRADERS_OWN_MEGABYTES, 64)
    return replace(
        limits,
        memory_megabytes=min(limits.memory_megabytes, room),
        submission_seconds=min(limits.submission_seconds, COMPUTING_SECONDS / notebooks),
    )


def _container_megabytes() -> float:
    for path in _CGROUP_LIMITS:
        with suppress(OSError, ValueError):
            if (limit := int(Path(path).read_text())) < 2**50:  # Above that, it means none.
                return limit / MEGABYTE
    return CONTAINER_MEGABYTES


def _job(root: Path) -> Job:
    source = root / "source"
    settings = json.loads((source / "assignment.json").read_bytes())
    reason = why_unavailable()
    if reason and settings["needs_sandbox"]:
        raise CourseError(
            f"Submissions cannot be confined here: {reason}. The instructor can build the bundle "
            "with --no-sandbox, to rely on Gradescope's container alone."
        )
    (source / "home").mkdir(exist_ok=True)
    assignment = load_assignment(source / "assignment" / settings["name"])
    return Job(
        assignment,
        assignment.notebooks,
        settings["handed_out"],
        frozenset(settings["waived"]),
        settings["students_may_edit"],
        settings["ignored"],
        fitted(Limits(**settings["limits"]), len(assignment.notebooks), _container_megabytes()),
        sandbox=reason is None,
        private=(root,),
        cache=source / "home",
        sections=settings["sections"],
    )


def _not_graded(cause: str) -> dict[str, Any]:
    return _no_score(
        f"Your upload was not graded, so this 0 is no mark: tell your instructor. {cause}"
    )


def _no_score(text: str) -> dict[str, Any]:
    """Gradescope has no way to say "no score", so the student is told at once."""
    return {"score": 0, "output": text, "output_format": "text", "visibility": "visible"}


def _report(job: Job, result: Result) -> dict[str, Any]:
    if result.failed:
        cause = result.notes[0]
        return _no_score(f"Your upload could not be graded. {cause} Mend it and upload it again.")
    tests = []
    for name, template in job.templates.items():
        graded = result.files.get(f"{name}.ipynb")
        for cell in filter(is_test, (parse_notebook(graded) if graded else template)["cells"]):
            record, cell_id = verdict_record(cell), str(grade_id(cell))
            tests.append(
                {
                    "name": job.assignment.name_of((name, cell_id)),
                    "score": result.scores[name][cell_id],
                    "max_score": grading_of(cell)["points"],
                    "output": str(Verdict.from_record(record)) if record else "",
                    "output_format": "text",
                    # Or students could probe the hidden cases by uploading again and again.
                    "visibility": "after_published",
                }
            )
    return {"output": "Your upload was read and graded.", "output_format": "text", "tests": tests}


if __name__ == "__main__":
    main(Path(sys.argv[1]))
