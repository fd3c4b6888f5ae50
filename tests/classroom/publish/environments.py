"""Runs programs in an environment other than the checkout's."""

import os
import shutil
import subprocess
import sys

import pytest

from classroom.course.notebooks import read_notebook
from tests.classroom.courses import mlcourse


def call(folder, *command):
    """As from a new terminal, in which the checkout's environment is not active."""
    path = [part for part in os.environ["PATH"].split(os.pathsep) if sys.prefix not in part]
    environment = os.environ | {"PATH": os.pathsep.join(path), "PIP_COMPILE": "false"}
    environment["TMPDIR"] = str(folder)
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment,
        input="",
        capture_output=True,
        text=True,
        errors="replace",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def execute(programs, notebook):
    call(notebook.parent, programs / "jupyter", "execute", "--inplace", notebook)
    return outputs_of(notebook)


def outputs_of(notebook):
    cells = read_notebook(notebook)["cells"]
    return [output for cell in cells for output in cell.get("outputs", [])]


def conda_python(folder, version, *options):
    if not shutil.which("micromamba"):
        pytest.skip("needs micromamba, to fetch other Pythons from conda-forge")
    create = "micromamba", "create", "--yes", "--override-channels", "--channel", "conda-forge"
    call(folder.parent, *create, "--prefix", folder, *options, f"python={version}")
    return folder


def unpacked_handout(course, folder):
    mlcourse(course, "handout", "ps1")
    (archive,) = (course.root / "handouts").iterdir()
    shutil.unpack_archive(archive, folder)
    return folder / archive.stem
