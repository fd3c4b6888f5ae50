"""Write an instructor's own assignment, as nbgrader's Create Assignment panel would."""

from classroom.course.notebooks import new_cell, notebook_bytes

KINDS = {
    "read-only": {"locked": True},
    "question": {"locked": True},
    "answer": {"solution": True},
    "tests": {"grade": True, "locked": True},
    "written": {"grade": True, "solution": True},
    "task": {"task": True, "locked": True},
}


def cell(kind, name, source, points=None):
    made = new_cell("markdown" if kind in ("question", "written", "task") else "code", name, source)
    if kind in KINDS:
        flags = dict.fromkeys(["grade", "locked", "solution", "task"], False) | KINDS[kind]
        made["metadata"]["nbgrader"] = flags | {"grade_id": name, "schema_version": 3}
        made["metadata"]["nbgrader"] |= {} if points is None else {"points": points}
    return made


def write_source(course, assignment, name, cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {
        "cells": cells,
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    path = course.source / assignment / f"{name}.ipynb"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(notebook_bytes(notebook))


def answered(notebook, **answers):
    cells = [c | {"source": answers.get(c["id"], c["source"])} for c in notebook["cells"]]
    return notebook | {"cells": cells}
