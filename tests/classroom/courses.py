"""Courses and submissions for tests to work on."""

import contextlib
import csv
import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import typer.testing
from nbgrader.api import Gradebook
from typer.testing import CliRunner

from classroom.cli import app
from classroom.cli.grading import grade_class
from classroom.course.folder import Course
from classroom.course.notebooks import notebook_bytes
from classroom.gradebook.reading import read_marks

# The runner would build every command anew for each call, which takes longer than most commands.
typer.testing._get_command = functools.cache(typer.main.get_command)


def run(folder, program, *args, check=True, **options):
    """Run `mlcourse` or `nbgrader` as a user would, in `folder`."""
    folder = Path(getattr(folder, "root", folder))
    command = [shutil.which(program, path=Path(sys.executable).parent), *map(str, args)]
    # nbgrader keeps a student's earlier submissions in Jupyter's data folder.
    jupyter = {"JUPYTER_DATA_DIR": str(folder / ".mlcourse" / "jupyter"), "COLUMNS": "200"}
    environment = os.environ | jupyter | options.pop("env", {})
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, **options
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def mlcourse(course, *args):
    """The command, run in this process. Returns what it printed, and lets a refusal through."""
    with contextlib.chdir(course.root):
        done = CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def grade(course, assignment="ps1", **options):
    return grade_class(course, assignment, **options)


def mark_in_formgrader(course, student, cell, points, comment=None, assignment="ps1"):
    """What formgrader's own handlers write."""
    with Gradebook(course.db_url) as gradebook:
        found = gradebook.find_grade(cell, assignment, assignment, student)
        found.manual_score, found.needs_manual_grade = points, False
        if comment:
            gradebook.find_comment(cell, assignment, assignment, student).manual_comment = comment
        gradebook.db.commit()


def csv_rows(path, key):
    return {row[key]: row for row in csv.DictReader(path.read_text("utf-8-sig").splitlines())}


def copy_course(course, folder):
    shutil.copytree(course.root, folder, symlinks=True)
    return Course.at(folder)


def configure(course, *lines):
    with (course.root / "nbgrader_config.py").open("a") as file:
        file.write("\n".join(["", *lines, ""]))
    return Course.at(course.root)


def submit(course, student, work, name="ps1.ipynb", assignment="ps1"):
    """`work` is a notebook or the bytes of a file."""
    path = course.submitted / student / assignment / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(work if isinstance(work, bytes) else notebook_bytes(work))
    return path


def marks_of(course, assignment="ps1"):
    return {mark.student: mark for mark in read_marks(course, assignment)}


def snapshot(folder):
    """Every file's content, but for the command's own locks and caches."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if ".mlcourse" not in path.parts}


def edit_source(course, old, new, assignment="ps1"):
    path = course.source / assignment / f"{assignment}.ipynb"
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
