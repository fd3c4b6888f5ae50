"""The instructor edits ps1, and the notebook, the handout and the grader all follow."""

import sys
import zipfile

import pytest

from classroom.course.folder import Course
from classroom.course.notebooks import grading_of, new_cell, notebook_bytes, read_notebook
from classroom.publish.new_course import init_course
from classroom.publish.release import release
from classroom.simulation.students import Paper
from tests.classroom.authoring import cell, write_source
from tests.classroom.courses import copy_course, grade, marks_of, mlcourse, submit
from tests.classroom.publish.environments import call
from tests.classroom.publish.own_course import code_in
from tests.exercises.kernels import student_kernel

pytestmark = pytest.mark.slow

OWN_R2 = """import numpy as np
from helpers.exercises import Case, Exercise, Lesson
def cases(rng):
    yield Case("three numbers", np.array([1.0, 2, 4]), np.array([2.0, 2, 2]))
R2 = Exercise("r2", 1, lambda y, p: np.corrcoef(y, p + y)[0, 1], cases, Lesson(40, "Slides"))
"""
POINTS = {"mse": 4, "mae": 0, "rmse": 1, "r2": 2, "soft_threshold": 1.5}


def edited_ps1(course):
    ps1, ps6 = (read_notebook(course.source / n / f"{n}.ipynb")["cells"] for n in ("ps1", "ps6"))
    by_id = {c["id"]: c for c in [*ps6, *ps1]}
    by_id["r2"]["source"] = (
        "def r2(y, p):\n    ### BEGIN SOLUTION\n    return np.corrcoef(y, p + y)[0, 1]\n"
        "    ### END SOLUTION"
    )
    by_id["check_r2"]["source"] = "from helpers.exercises import check\n\ncheck(r2)"
    setup = next(c for c in ps1 if c["cell_type"] == "code")
    setup["source"] += "\nimport numpy as np, mine"
    for name, points in POINTS.items():
        grading_of(by_id[f"check_{name}"])["points"] = points
    cells = [by_id[part] for name in POINTS for part in (name, f"check_{name}")]
    write_source(course, "ps1", "ps1", [setup, *cells, ps1[-1]])
    (course.source / "ps1" / "mine").mkdir()
    (course.source / "ps1" / "mine" / "__init__.py").write_text(OWN_R2)


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    init_course(folder := tmp_path_factory.mktemp("edited") / "course")
    edited_ps1(course := Course.at(folder))
    (lecture,) = course.lectures.glob("09-*")
    lecture.rename(lecture.with_name("12-penalties.ipynb"))
    next(course.lectures.glob("02-*")).unlink()
    release(course, "ps1", thorough=False)
    paper = Paper(folder, "ps1")
    slips = {
        "mse": "def mse(y, p): y -= p; return np.mean(y**2)",
        "mae": "def mae(y, p): return np.sum(abs(y - p))",
        "soft_threshold": "def soft_threshold(v, t): return v * (abs(v) > t)",
    }
    return course, paper.filled_in(paper.model | slips)


def test_the_grader_follows(edited):
    course, work = edited
    submit(course, "ann", work)
    grade(course, jobs=1)
    cells = {cell.name: cell for cell in marks_of(course)["ann"].cells}
    assert {name: cell.max_points for name, cell in cells.items()} == POINTS
    assert [cell.points for cell in cells.values()] == [2, 0, 1, 2, 0]
    assert cells["mae"].mistake and "See lecture" not in cells["mae"].message
    assert "See lecture 12, " in cells["soft_threshold"].message


def test_the_summary_follows_even_without_the_notebooks_file(edited):
    course, work = edited
    folder = str(course.release / "ps1")
    reach = f"import os, sys; os.remove('ps1.ipynb'); sys.path.append({folder!r})"
    work = work | {"cells": [cell("plain", "reach", reach), *work["cells"]]}
    with student_kernel(work, "ps1") as kernel:
        shown = kernel.run_all()
    assert shown["check_mse"].text.endswith("2.0\n")
    summary = " ".join(shown[work["cells"][-1]["id"]].text.split())
    assert summary.startswith(
        "◐ mse 2 / 4 partly right ✗ mae 0 / 0 wrong ✓ rmse 1 / 1 right ✓ r2 2 / 2 right "
        "✗ soft_threshold 0 / 1.5 wrong 5 of 8.5 points"
    )


def test_the_instructors_own_notebook_follows(edited):
    course, _ = edited
    code = (
        "from helpers.exercises import *; import mine; __session__ = 'ps1.ipynb'\n"
        "def mse(y, p): return ((y - p) ** 2).mean()\n"
        "print(check(mse)); summary('ps1')"
    )
    said = call(course.source / "ps1", sys.executable, "-B", "-c", code)
    assert "\n4.0\n" in said and "4 of 8.5 points" in said


def test_the_handout_holds_what_is_borrowed_and_what_was_added_since_the_release(edited):
    course, _ = edited
    (course.source / "ps1" / "added.csv").write_text("1")
    mlcourse(course, "handout", "ps1")
    with zipfile.ZipFile(next((course.root / "handouts").iterdir())) as archive:
        names = {name.partition("/")[2] for name in archive.namelist()}
    assert {"helpers/exercises/ps6/__init__.py", "release/ps1/added.csv"} < names
    assert "helpers/exercises/ps5/__init__.py" not in names


def test_the_site_follows_and_an_added_lectures_own_demo_is_live(edited, repository, tmp_path):
    course = copy_course(edited[0], tmp_path / "course")
    for lecture in list(course.lectures.glob("*.ipynb")):
        lecture.unlink()
    (course.lectures / "waves.py").write_text(code_in(repository / "docs/writing-demos.md")[0])
    cells = [
        new_cell("markdown", "title", "# 11. Waves\n\n**How fast does it swing?**"),
        new_cell("code", "demo", "from waves import wave\n\nwave()"),
    ]
    write_source(course, "ps1", "lecture", cells)
    (course.source / "ps1" / "lecture.ipynb").rename(course.lectures / "11-waves.ipynb")
    mlcourse(course, "site", "ps1")
    site = course.root / "site"
    assert (site / "demo-wave.html").exists() and list(site.glob("recordings/*.js"))
    page = (site / "ps1.html").read_text(encoding="utf-8")
    assert "soft_threshold" in page and "estimate_gravity" not in page
    assert "not done yet" not in page


def test_release_warns_of_what_an_edit_has_broken(course):
    notebook = read_notebook(path := course.source / "ps1" / "ps1.ipynb")
    notebook["cells"] = [c for c in notebook["cells"] if not c["id"].endswith("estimate_gravity")]
    notebook["cells"] += [cell("tests", "extra", "check = lambda f: 1\ncheck(sum)", 1)]
    path.write_bytes(notebook_bytes(notebook))
    warnings = " ".join(release(course, "ps1").warnings)
    assert "extra is run as an ordinary test" in warnings
    assert "does not work" in warnings and "estimate_gravity" in warnings


def test_a_file_taken_out_of_release_stays_out_of_the_next(course):
    (course.source / "ps1" / "held_out.csv").write_text("1")
    release(course, "ps1", thorough=False)
    (course.release / "ps1" / "held_out.csv").unlink()
    (warning,) = release(course, "ps1", thorough=False).warnings
    assert "held_out.csv stays out" in warning
    assert not (course.release / "ps1" / "held_out.csv").exists()
