"""Stock nbgrader's commands work in a course folder, and give the same points as our grader."""

import contextlib
import html
import json
import random
import shutil
from dataclasses import replace

import pytest
from nbgrader.apps.api import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from classroom.course.folder import Course
from classroom.course.notebooks import new_cell
from classroom.publish.kernels import private_sockets
from classroom.publish.new_course import init_course
from classroom.simulation.students import Paper
from tests.classroom.courses import (
    configure,
    copy_course,
    csv_rows,
    grade,
    marks_of,
    mlcourse,
    run,
    submit,
)
from tests.classroom.secrets import leaks_in
from tests.exercises.harness import ASSIGNMENTS

pytestmark = pytest.mark.slow
STOCKS_OWN = (
    "c.Autograde.exporter_class = 'nbconvert.exporters.NotebookExporter'",
    "c.GenerateFeedback.exporter_class = 'nbconvert.exporters.HTMLExporter'",
)


@pytest.fixture
def no_ports():
    """Lines of configuration. A test that runs beside this one could take a kernel's TCP port."""
    with private_sockets() as config:
        yield [
            f"c.KernelManager.{name} = {value!r}" for name, value in config.KernelManager.items()
        ]


@pytest.fixture
def fresh(tmp_path, no_ports):
    """As a fresh clone: `release/` is there, and no gradebook."""
    init_course(tmp_path / "course")
    return configure(Course.at(tmp_path / "course"), *no_ports)


def test_from_release_to_export_with_stock_commands_alone(fresh, paper):
    def nbgrader(*args):
        return run(fresh, "nbgrader", *args).stdout

    committed = (fresh.release / "ps1" / "ps1.ipynb").read_bytes()
    nbgrader("generate_assignment", "ps1")
    assert (fresh.release / "ps1" / "ps1.ipynb").read_bytes() == committed
    assert marks_of(fresh) == {}
    assert "Success" in nbgrader("validate", "source/ps1/ps1.ipynb")
    tried = json.dumps(paper.filled_in(paper.model))
    (fresh.release / "ps1" / "ps1.ipynb").write_text(tried)
    nbgrader("release_assignment", "ps1")
    nbgrader("fetch_assignment", "ps1")
    assert (fresh.root / "ps1" / "ps1.ipynb").read_bytes() == committed
    nbgrader("generate_assignment", "ps1", "--force")
    assert (fresh.root / "kept/ps1/1/ps1.ipynb").read_text() == tried
    assert "VALIDATION FAILED ON 11 CELL(S)" in nbgrader("validate", "ps1/ps1.ipynb")

    answers = paper.model | {"mae": paper.mistakes["mae"]["sum-for-mean"], "rmse": "rmse = ("}
    answers |= {"which_score": "<script>alert(1)</script>"}
    (fresh.root / "ps1" / "ps1.ipynb").write_text(json.dumps(paper.filled_in(answers)))
    nbgrader("submit", "ps1")
    nbgrader("collect", "ps1")
    nbgrader("autograde", "ps1")
    ((student, mark),) = marks_of(fresh).items()
    assert (mark.points, mark.cells[2].mistake) == (15, "sum-for-mean")

    nbgrader("generate_feedback", "ps1")
    page = (fresh.feedback / student / "ps1" / "ps1.html").read_text()
    assert "does not divide by their number" in page and "<script" not in page
    assert "Where points were lost" in page
    assert leaks_in(html.unescape(page), "ps1", answers=False) == []

    submit(fresh, "cut-off", b'{"cells": [')
    # The exchange adds these two to every submission.
    submit(fresh, "cut-off", b"2027-03-01 12:00:00 UTC", "timestamp.txt")
    submit(fresh, "cut-off", b"0123456789abcdef", "submission_secret.txt")
    grade(fresh, "ps1")
    run(fresh, "mlcourse", "feedback", "ps1")
    nbgrader("release_feedback", "ps1")
    assert len(list(fresh.root.glob("exchange/mlcourse/feedback/*.html"))) == 2
    nbgrader("fetch_feedback", "ps1")
    (fetched,) = (fresh.root / "ps1" / "feedback").glob("*/ps1.html")
    assert "Where points were lost" in fetched.read_text()

    for options, score in [((), ""), (("--ExportWithoutFalseZeros.partial=True",), "15.0")]:
        nbgrader("export", *options)
        rows = csv_rows(fresh.root / "grades.csv", "student_id")
        assert {s: row["score"] for s, row in rows.items()} == {student: score, "cut-off": ""}


def without_fingerprints(mark):
    """A fingerprint sums up the results on the cases, and a release may add cases."""
    cells = [
        replace(cell, verdict=cell.verdict and cell.verdict | {"fingerprint": None})
        for cell in mark.cells
    ]
    return replace(mark, cells=cells)


def test_formgraders_buttons_give_our_marks_and_pages_in_a_folder_of_e8f348a(stored_term, paper):
    mlcourse(stored_term, "status")
    course = Course.at(stored_term.root)
    stripped = paper.filled_in(paper.model)
    stripped["cells"] = [cell | {"metadata": {}} for cell in stripped["cells"]]
    stripped["cells"].append(
        new_cell("code", "probe", f"open({str(course.root / 'probe')!r}, 'w')")
    )
    submit(course, "missing", stripped)
    before = marks_of(course)["wrong"]

    with contextlib.chdir(course.root):
        api = NbGraderAPI(CourseDirectory(config=course.config), config=course.config)
        pressed = {s: api.autograde("ps1", s) for s in ("wrong", "missing", "failed")}
        assert api.generate_feedback("ps1", "wrong")["success"]
        with course.locked():
            refused = api.autograde("ps1", "wrong")
    assert [done["success"] for done in pressed.values()] == [True, True, False]
    assert "not valid JSON" in pressed["failed"]["log"] and "Another mlcourse" in refused["log"]
    after = marks_of(course)["wrong"]
    assert without_fingerprints(after) == without_fingerprints(before)
    assert marks_of(course)["missing"].points == 17
    assert not (course.root / "probe").exists()
    assert "Where points were lost" in (course.feedback / "wrong/ps1/ps1.html").read_text()
    mlcourse(course, "grade", "ps1", "--student=wrong", "--force")
    assert marks_of(course)["wrong"] == after


def test_stocks_own_grader_and_pages_can_be_switched_back_on(stored_term, paper, no_ports):
    """Nothing then shows which work was graded, so the mark cannot leave."""
    course = configure(stored_term, *STOCKS_OWN, *no_ports)
    submit(course, "missing", paper.blank)
    run(course, "nbgrader", "autograde", "ps1", "--student", "missing")
    run(course, "nbgrader", "generate_feedback", "ps1", "--student", "missing")
    page = (course.feedback / "missing/ps1/ps1.html").read_text()
    assert leaks_in(html.unescape(page), "ps1", answers=False) == []
    submit(course, "missing", paper.filled_in(paper.model))
    assert marks_of(course)["missing"].ruling.reason == "nothing shows which work was graded"


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_both_graders_give_the_same_points_cell_for_cell(fresh, assignment, tmp_path):
    paper = Paper(fresh.root, assignment)
    file = f"{assignment}.ipynb"
    submit(fresh, "mixed", paper.attempt(random.Random(1), skill=0.4), file, assignment)
    ours = copy_course(fresh, tmp_path / "ours")

    configure(
        fresh, *STOCKS_OWN, "c.Autograde.pre_convert_hook = 'classroom.stock.register_if_missing'"
    )
    run(fresh, "nbgrader", "autograde", assignment)  # With no generate_assignment before it.
    grade(ours, assignment)

    def results(course):
        marks = marks_of(course, assignment).items()
        return {
            s: [(c.cell, c.points, c.mistake, c.awaits_person) for c in m.cells] for s, m in marks
        }

    assert results(ours) == results(fresh)
    submit(ours, "model", paper.filled_in(paper.model), file, assignment)
    grade(ours, assignment)
    model, mixed = (marks_of(ours, assignment)[student] for student in ("model", "mixed"))
    assert all(cell.points == cell.max_points for cell in model.cells if cell.autograded)
    assert model.notes == mixed.notes == []

    shutil.rmtree(ours.submitted / "model")
    run(ours, "mlcourse", "feedback", assignment)
    page = (ours.feedback / "mixed" / assignment / f"{assignment}.html").read_text()
    assert leaks_in(html.unescape(page), assignment, answers=False) == []
