import csv
from datetime import datetime

import pytest
from nbgrader.api import Gradebook
from typer.testing import CliRunner

from classroom.cli import app
from classroom.course.errors import CourseError
from classroom.stock import ExportWithoutFalseZeros
from tests.classroom.courses import configure, marks_of, submit


@pytest.fixture
def mlcourse(course, monkeypatch):
    monkeypatch.chdir(course.root)
    return lambda *args: CliRunner().invoke(app, args, catch_exceptions=False).output


def test_a_due_date_needs_a_zone_and_can_precede_the_release(course, mlcourse):
    (course.source / "quiz").mkdir()
    (course.source / "quiz" / "quiz.ipynb").touch()
    with pytest.raises(CourseError, match=r"c\.Course\.timezone"):
        mlcourse("due", "quiz", "2027-03-04")
    shown = mlcourse("due", "quiz", "2027-03-04 18:00", "--timezone", "America/New_York")
    assert "Thursday 4 March 2027, 18:00:00 EST (2027-03-04 23:00:00 UTC)" in shown
    with Gradebook(course.db_url, course.id) as book:
        assert book.find_assignment("quiz").duedate == datetime(2027, 3, 4, 23)


def test_an_extension_needs_a_known_student_and_a_later_date(course, mlcourse):
    submit(course, "ada", b"")
    with pytest.raises(CourseError, match="no due date"):
        mlcourse("extend", "ps1", "ada", "2027-03-05 12:00Z")
    mlcourse("due", "ps1", "2027-03-04 12:00Z")
    with pytest.raises(CourseError, match="not one student's id"):
        mlcourse("extend", "ps1", "adda", "2027-03-05 12:00Z")
    with pytest.raises(CourseError, match="no extension"):
        mlcourse("extend", "ps1", "ada", "2027-03-03 12:00Z")
    assert "has until" not in mlcourse("due", "ps1")


def test_marks_the_gradebook_and_both_exports_agree_on_penalties(course, paper, mlcourse):
    course = configure(
        course,
        "c.Course.timezone = 'Europe/Paris'",
        "c.LatePolicy.percent_per_day = 10",
        "c.LatePolicy.grace_minutes = 15",
    )
    handed_in = {"grace": "2027-03-04 12:15", "late": "2027-03-05 13:00", "ill": "2027-03-05 13:00"}
    (course.root / "list.csv").write_text("\n".join(["id", *handed_in]))
    mlcourse("roster", "list.csv")
    mlcourse("due", "ps1", "2027-03-04 12:00")
    mlcourse("extend", "ps1", "ill", "2027-03-05 18:00")
    for student, when in handed_in.items():
        submit(course, student, paper.filled_in({"mse": paper.model["mse"]}))
        mlcourse("received", "ps1", student, when)
    mlcourse("grade", "ps1")
    score = marks_of(course)["grace"].points
    assert score > 0

    def agree(**kept):
        expected = pytest.approx({student: score * share for student, share in kept.items()})
        assert {s: mark.points for s, mark in marks_of(course).items()} == expected
        with Gradebook(course.db_url, course.id) as book:
            ExportWithoutFalseZeros(to="stock.csv", partial=True).export(book)
            found = {s: book.find_submission("ps1", s) for s in kept}
            assert {s: f.score - f.late_submission_penalty for s, f in found.items()} == expected
            late = {s: f.total_seconds_late for s, f in found.items()}
        assert late == {s: mark.seconds_late for s, mark in marks_of(course).items()}
        mlcourse("export", "ps1", "--partial", "--output", "ours.csv")
        for file, who, what in (("stock", "student_id", "score"), ("ours", "student", "points")):
            rows = csv.DictReader((course.root / f"{file}.csv").read_text().splitlines())
            assert {row[who]: float(row[what]) for row in rows} == expected

    agree(grace=1, late=0.8, ill=1)
    mlcourse("extend", "ps1", "late", "2027-03-05 12:00")
    mlcourse("extend", "ps1", "ill", "--clear")
    agree(grace=1, late=0.9, ill=0.8)
    mlcourse("due", "ps1", "2027-03-02 12:00")
    agree(grace=0.8, late=0.9, ill=0.6)
    with Gradebook(course.db_url, course.id) as book:
        for submission in book.assignment_submissions("ps1"):
            earned = max(submission.notebooks[0].grades, key=lambda grade: grade.score)
            earned.manual_score = score / 2
        book.db.commit()
    agree(grace=0.4, late=0.45, ill=0.3)
    mlcourse("due", "ps1", "--clear")
    agree(grace=0.5, late=0.5, ill=0.5)
