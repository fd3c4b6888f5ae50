"""Runs on Gradescope: grade the one submission and write `results/results.json`."""

import json
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

from classroom.course.graded_cells import verdict_record
from classroom.course.limits import Limits
from classroom.course.notebooks import exercise_name, grade_id, grading_of, is_test, parse_notebook
from classroom.grading.job import Assignment, Result
from classroom.grading.pool import grade_all
from classroom.publish.bundling import files_under
from classroom.sandbox.confinement import why_unavailable
from helpers.exercises.framework.verdict import Verdict


def main(root: Path) -> None:
    source = root / "source"
    settings = json.loads((source / "assignment.json").read_bytes())
    reason = why_unavailable()
    if reason and settings["needs_sandbox"]:
        sys.exit(
            f"Submissions cannot be confined here: {reason}. Build the bundle with --no-sandbox "
            "to rely on Gradescope's container alone."
        )
    (source / "home").mkdir(exist_ok=True)
    assignment = Assignment(
        settings["name"],
        settings["templates"],
        source / "support",
        files_under(source / "support", ""),
        tuple(settings["students_may_edit"]),
        tuple(settings["ignored"]),
        Limits(**settings["limits"]),
        sandbox=reason is None,
        private=(root,),
        cache=source / "home",
        waived=frozenset(settings["waived"]),
    )
    with closing(grade_all(assignment, {"student": root / "submission"}, jobs=1)) as results:
        report = _report(assignment, next(results))
    (root / "results").mkdir(exist_ok=True)
    (root / "results" / "results.json").write_text(json.dumps(report), encoding="utf-8")


def _report(assignment: Assignment, result: Result) -> dict[str, Any]:
    if result.failed:
        # Gradescope has no way to say "no score", so the student is told at once.
        text = f"Your upload could not be graded. {result.notes[0]} Mend it and upload it again."
        return {"score": 0, "output": text, "output_format": "text", "visibility": "visible"}
    tests = []
    for name, template in assignment.templates.items():
        graded = result.files.get(f"{name}.ipynb")
        for cell in filter(is_test, (parse_notebook(graded) if graded else template)["cells"]):
            record, cell_id = verdict_record(cell), str(grade_id(cell))
            tests.append(
                {
                    "name": exercise_name(cell_id),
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
