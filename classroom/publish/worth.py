"""Writes a notebook's points into its code, where they differ from those that were declared.

A kernel cannot see a cell's metadata, and on Colab it cannot see the notebook's file either.
"""

import ast
import re

from classroom.course.assignment import Assignment
from classroom.course.notebooks import grade_id, grading_of, is_answer, is_code, notebook_bytes
from helpers.exercises.framework.lookup import declared_points

_SUMMARY = re.compile(r"""^summary\(\s*(["'][^"'\n]*["'])[^()]*\)""", re.MULTILINE)


def with_points(assignment: Assignment) -> dict[str, bytes]:
    """The source notebooks, by file name."""
    written = {}
    with assignment.checks() as checks:
        for name, notebook in assignment.notebooks.items():
            cells, points = [dict(cell) for cell in notebook["cells"]], {}
            for cell in cells:
                if check := checks.get((name, str(grade_id(cell)))):
                    exercise = check.exercise
                    points[exercise.name] = worth = grading_of(cell).get("points", exercise.points)
                    cell["source"] = _check_for(
                        cell["source"], exercise.name, worth, exercise.points
                    )
            for cell in cells:
                if points and is_code(cell) and not is_answer(cell):
                    cell["source"] = _summary_for(cell["source"], points)
            written[f"{name}.ipynb"] = notebook_bytes(notebook | {"cells": cells})
    return written


def _check_for(source: str, name: str, worth: float, declared: float) -> str:
    call = ast.parse(source).body[-1]
    if worth == declared and "points" not in ast.unparse(call):
        return source
    lines = source.split("\n")
    # Offsets count bytes, and something may stand on the line before or after the call.
    before = lines[call.lineno - 1].encode()[: call.col_offset].decode()
    after = lines[(call.end_lineno or 1) - 1].encode()[call.end_col_offset :].decode()
    lines[call.lineno - 1 : call.end_lineno] = [f"{before}check({name}, points={worth!r}){after}"]
    return "\n".join(lines)


def _summary_for(source: str, points: dict[str, float]) -> str:
    def call(found: re.Match[str]) -> str:
        if list(declared_points(found[1][1:-1]).items()) == list(points.items()):
            return f"summary({found[1]})"
        listed = "".join(f"    {name}={worth!r},\n" for name, worth in points.items())
        return f"summary(\n    {found[1]},\n{listed})"

    return _SUMMARY.sub(call, source)
