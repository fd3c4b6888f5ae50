"""Runs programs in an environment other than the checkout's."""

import os
import subprocess
import sys

from classroom.course.notebooks import read_notebook


def call(folder, *command):
    """As from a new terminal, in which the checkout's environment is not active."""
    path = [part for part in os.environ["PATH"].split(os.pathsep) if sys.prefix not in part]
    environment = os.environ | {"PATH": os.pathsep.join(path), "PIP_COMPILE": "false"}
    environment["TMPDIR"] = str(folder)
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def execute(programs, notebook):
    call(notebook.parent, programs / "jupyter", "execute", "--inplace", notebook)
    return [
        output for cell in read_notebook(notebook)["cells"] for output in cell.get("outputs", [])
    ]
