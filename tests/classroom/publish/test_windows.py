"""A handout on Windows' own Python, which Wine runs."""

import os
import shutil
import subprocess
import sys

import pytest

from classroom.course.notebooks import notebook_bytes
from tests.classroom.publish.environments import call, conda_python, outputs_of, unpacked_handout

pytestmark = pytest.mark.slow
WINE = {"WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase=n,b", "WINEDEBUG": "-all"}

# `jupyter execute` would read the notebook in Windows' own encoding.
EXECUTE = """import sys, nbclient, nbformat
nbformat.write(nbclient.execute(nbformat.read(sys.argv[1], 4)), sys.argv[1])"""


@pytest.fixture
def windows(tmp_path, monkeypatch):
    """The path of python.exe. Later Pythons need calls that Wine 8 lacks."""
    if not shutil.which("wine"):
        pytest.skip("needs Wine")
    python = conda_python(tmp_path / "python", "3.11", "--platform", "win-64") / "python.exe"
    for name, value in (WINE | {"WINEPREFIX": str(tmp_path / "wine")}).items():
        monkeypatch.setenv(name, value)
    call(tmp_path, "wine", "winecfg", "-v", "win10")
    yield python
    subprocess.run(["wineserver", "--kill"], env=os.environ, check=False)


def test_a_lecture_and_an_assignment_run(windows, course, paper, tmp_path):
    folder = unpacked_handout(course, tmp_path / "Téléchargements (2)")
    # Under Wine, the pip of start.py takes minutes to install the same libraries.
    libraries = windows.parent / "Lib" / "site-packages"
    requirements = folder / "requirements.txt"
    requirements.write_text(requirements.read_text().replace("-e .", "."))
    target = "--python-platform", "windows", "--python-version", "3.11", "--target", libraries
    install = sys.executable, "-m", "uv", "pip", "install", *target
    call(folder, *install, "-r", "requirements.txt")
    call(folder, *install, "rpds-py==0.18.0")  # Wine 8 cannot load its later builds.

    lecture, assignment = (
        folder / "course" / "00-start-here.ipynb",
        folder / "release/ps1/ps1.ipynb",
    )
    wrong = {"mae": "def mae(y, p):\n    print('écart ≠ 0')\n    return np.sum(abs(y - p))"}
    assignment.write_bytes(notebook_bytes(paper.filled_in(paper.model | wrong)))
    for notebook in (lecture, assignment):
        call(notebook.parent, "wine", windows, "-c", EXECUTE, notebook.name)
    assert any("image/png" in output.get("data", {}) for output in outputs_of(lecture))
    assert "16 of 17 points on the visible cases" in str(outputs_of(assignment)[-1])
    assert "This cell stopped" not in str(outputs_of(assignment))
