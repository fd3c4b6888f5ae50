"""New environments outside the checkout: a wheel, a git URL, a handout and a Gradescope bundle."""

import json
import random
import shutil
import sys
import zipfile

import pytest

from classroom.course.folder import Course
from classroom.course.notebooks import notebook_bytes, read_notebook
from tests.classroom.courses import grade, marks_of, run, submit
from tests.classroom.publish.environments import call, conda_python, execute, unpacked_handout
from tests.classroom.publish.own_course import make_it_ones_own
from tests.exercises.harness import ASSIGNMENTS

pytestmark = pytest.mark.slow


def test_a_git_url_installs_the_whole_course(repository, tmp_path):
    url = f"git+{repository.as_uri()}"
    call(tmp_path, sys.executable, "-m", "pip", "install", "--no-deps", "--target", "site", url)
    start = "import sys; sys.path.insert(0, 'site'); import classroom.cli as cli\n"
    start += "assert 'site' in cli.__file__.split('/'); cli.app(['init', 'course'])"
    call(tmp_path, sys.executable, "-c", start)
    assert Course.at(tmp_path / "course").assignments() == ASSIGNMENTS
    assert len(list((tmp_path / "course" / "course").glob("*.ipynb"))) >= 11


def test_an_installed_course_works_and_becomes_the_instructors_own(repository, tmp_path):
    call(tmp_path, sys.executable, "-m", "pip", "wheel", "--no-deps", repository)
    call(tmp_path, sys.executable, "-m", "venv", "env")
    programs = tmp_path / "env" / "bin"
    call(tmp_path, programs / "pip", "install", *tmp_path.glob("*.whl"))

    call(tmp_path, programs / "mlcourse", "init", "my course")
    outputs = execute(programs, tmp_path / "my course" / "course" / "02-linear-regression.ipynb")
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 6
    for package in ("helpers", "classroom"):
        (installed,) = (tmp_path / "env").glob(f"lib/*/site-packages/{package}")
        tracked = call(repository / package, "git", "ls-files").splitlines()
        assert [file for file in tracked if not (installed / file).exists()] == []
    make_it_ones_own(programs, tmp_path / "my course", repository / "docs")

    # The package holds a copy of the model answers, inside a folder that submissions may read.
    (model,) = (tmp_path / "env").glob("**/shipped/source/ps1/ps1.ipynb")
    work = read_notebook(tmp_path / "my course" / "release" / "ps1" / "ps1.ipynb")
    next(c for c in work["cells"] if c["id"] == "mse")["source"] = f"open({str(model)!r})"
    folder = tmp_path / "my course" / "submitted" / "nosy" / "ps1"
    folder.mkdir(parents=True)
    (folder / "ps1.ipynb").write_bytes(notebook_bytes(work))
    call(tmp_path / "my course", programs / "mlcourse", "grade", "ps1")
    assert "PermissionError" in (tmp_path / "my course/autograded/nosy/ps1/ps1.ipynb").read_text()


def test_a_student_installs_a_handout_on_the_newest_python(course, paper, tmp_path):
    python = conda_python(tmp_path / "python", "3.14") / "bin" / "python"
    folder = unpacked_handout(course, tmp_path / "Téléchargements (2)")
    (folder / ".venv" / "bin").mkdir(parents=True)  # As an interrupted install leaves it.
    (folder / ".venv" / "bin" / "python").touch()
    call(folder, python, "start.py", "--install-only")
    programs = folder / ".venv" / "bin"

    every_module = (
        "import helpers, importlib, importlib.util, pkgutil\n"
        "for module in pkgutil.walk_packages(helpers.__path__, 'helpers.'):\n"
        "    importlib.import_module(module.name)\n"
        "print(importlib.util.find_spec('classroom'), helpers.__file__)"
    )
    assert call(tmp_path, programs / "python", "-c", every_module).startswith(f"None {folder}")
    # Lecture 10 uses the most libraries.
    assert execute(programs, folder / "course" / "10-the-learners-job.ipynb")
    assignment = folder / "release" / "ps1" / "ps1.ipynb"
    assignment.write_bytes(notebook_bytes(paper.filled_in(paper.model)))
    assert "17 of 17 points on the visible cases" in str(execute(programs, assignment)[-1])


def test_the_gradescope_bundle_gives_the_same_points(course, paper, tmp_path):
    run(course, "mlcourse", "gradescope", "ps1")
    root = tmp_path / "autograder"
    with zipfile.ZipFile(course.root / "gradescope" / "ps1.zip") as bundle:
        bundle.extractall(root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    call(tmp_path, "bash", root / "source" / "setup.sh")

    def results(content):
        (root / "submission").mkdir(exist_ok=True)
        (root / "submission" / "ps1 (1).ipynb").write_bytes(content)
        call(tmp_path, "bash", root / "run_autograder")
        return json.loads((root / "results" / "results.json").read_text())

    work = notebook_bytes(paper.attempt(random.Random(2), skill=0.5))
    submit(course, "ann", work)
    grade(course, "ps1")
    ours = [(c.name, c.points, c.max_points) for c in marks_of(course)["ann"].cells if c.autograded]
    assert [(t["name"], t["score"], t["max_score"]) for t in results(work)["tests"]] == ours
    assert 0 < sum(points for _, points, _ in ours) < 17
    assert "could not be graded" in results(work[:900])["output"]

    # As on a kernel that cannot confine.
    (library,) = root.glob("source/.venv/lib/*/site-packages/py_landlock")
    shutil.rmtree(library)
    refusal = results(work)
    assert "this 0 is no mark" in refusal["output"] and "--no-sandbox" in refusal["output"]
