"""Small invented versions of a course, so that no test rests on what the real notebooks say."""

import contextlib
import json
import zipfile
from unittest.mock import patch

from typer.testing import CliRunner

from classroom.cli import app
from classroom.course.folder import Course
from classroom.course.notebooks import new_cell, parse_notebook
from classroom.course.protection import VERSION_FILE
from classroom.publish.upgrading.record import Record

CONFIG = b"""c = get_config()

c.Course.timezone = ""
c.Grader.cell_seconds = 20

# For stock nbgrader.
c.Execute.timeout = 120
"""


def text(name, source=None, **metadata):
    return new_cell("markdown", name, source or f"About {name}.") | {"metadata": metadata}


def code(name, source=None, **metadata):
    return new_cell("code", name, source or f"{name} = 1") | {"metadata": metadata}


def graded(name, source, points=2):
    flags = {"grade": True, "locked": True, "solution": False, "task": False, "schema_version": 3}
    return code(name, source, nbgrader=flags | {"grade_id": name, "points": points})


def notebook(*cells, minor=5, **metadata):
    whole = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": minor}
    return json.dumps(whole).encode()


def sources(content):
    return [cell["source"] for cell in parse_notebook(content)["cells"]]


def write(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).unlink() if content is None else (folder / path).write_bytes(content)


def made_by(files, folder):
    write(folder, files | {VERSION_FILE: Record.of(files).as_bytes()})
    return Course.at(folder)


def material(course):
    """Every file but the journals, the locks and the gradebook."""
    paths = (path.relative_to(course.root) for path in course.root.rglob("*") if path.is_file())
    return {
        path.as_posix(): (course.root / path).read_bytes()
        for path in paths
        if path.parts[0] not in ("upgrades", ".mlcourse", "gradebook.db")
    }


def upgrade(course, files, *args, answer="y"):
    """`mlcourse upgrade`, with `files` as the installed version. Returns what it printed."""
    with (
        contextlib.chdir(course.root),
        patch("classroom.publish.new_course.fresh_files", return_value=files),
    ):
        done = CliRunner().invoke(app, ["upgrade", *args], input=answer, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def hand_out(course, name):
    (course.root / "handouts").mkdir()
    with zipfile.ZipFile(course.root / "handouts" / "mlcourse-01-a.zip", "w") as archive:
        archive.writestr(f"mlcourse-01-a/release/{name}/{name}.ipynb", "")
