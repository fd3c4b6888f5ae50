"""`mlcourse demo` plays the whole term."""

import re
import zipfile

import pytest
from bs4 import BeautifulSoup

from classroom.course.folder import Course
from tests.classroom.courses import csv_rows, marks_of, run


@pytest.mark.slow
def test_the_demo_goes_from_a_roster_to_a_grade_file(tmp_path):
    printed = run(tmp_path, "mlcourse", "demo", env={"TMPDIR": str(tmp_path)}).stdout
    (folder,) = tmp_path.glob("mlcourse-demo-*")
    marks = marks_of(Course.at(folder))
    assert "14 graded" in printed and "1 failed, 1 missing" in printed
    named = {(cell.name, cell.mistake) for mark in marks.values() for cell in mark.cells}
    for exercise, mistake in [("mae", "sum-for-mean"), ("estimate_gravity", "over-limit")]:
        assert (exercise, mistake) in named and f"{exercise}: {mistake}" in printed

    advice = re.findall(r"\$ mlcourse status\n.*?Next: `(?:mlcourse )?(\w+)", printed, re.DOTALL)
    assert " ".join(advice) == (
        "release collect grade mark mark feedback grade mark grade "
        "feedback feedback feedback feedback export release"
    )

    assert len(list(folder.glob("autograded/*/ps1/ps1.ipynb"))) == 14
    assert len(list(folder.glob("feedback/*/ps1/ps1.html"))) == 14
    assert (folder / "reports" / "ps1.html").is_file() and any(folder.glob("handouts/*.zip"))
    report = BeautifulSoup((folder / "reports" / "ps1.html").read_bytes(), "html.parser")
    (pair,) = report.select(".similar .pair > summary")
    assert re.search(r"s008.*s009.*code.*wording.*wrong result", pair.get_text(), re.DOTALL)
    (upload,) = folder.glob("exports/ps1*.csv")
    grades = {s: row["ps1 (501)"] for s, row in csv_rows(upload, "SIS User ID").items() if s}
    expected = {
        "s001": "14.4",  # Full points, four days late.
        "s002": "2",  # A blank notebook, with the waived r2.
        "s003": "23",  # The mended test catches its rmse.
        "s004": "23",  # Its second written answer earned half.
        "s005": None,  # Withdrawn.
        "s015": "EX",
        "s016": None,  # Nothing was handed in.
    }
    assert {student: grades.get(student) for student in expected} == expected
    final = {s: f"{mark.points:g}" for s, mark in marks.items() if mark.standing == "final"}
    assert grades == final | {"s015": "EX"}
    with zipfile.ZipFile(folder / "exports" / "ps1-feedback-canvas.zip") as returned:
        assert len(returned.namelist()) == len(final)

    # ps1 weighs 40, the better of two quizzes 20, and the exam 40.
    rows = csv_rows(folder / "exports" / "course-canvas.csv", "SIS User ID")
    course_grades = {s: row["Course grade (502)"] for s, row in rows.items() if s}
    expected = {
        "s001": "92",  # 21.6 of 24 with three slip days, 5 of 5, 54 of 60.
        "s002": "54.33",  # 2 of 24, 4 of 5 with the missed quiz dropped, 52.5 of 60.
        "s003": "84.33",  # 23 of 24, 3 of 5, 51 of 60.
        "s005": "48",  # Withdrawn, 4 of 5, 48 of 60.
        "s007": None,  # The exam is still to be sat.
        "s015": "56.66",  # Excused, so 3 of 5 weighs a third and 33 of 60 the rest.
        "s016": "41",  # Nothing, 5 of 5, 31.5 of 60.
    }
    assert {student: course_grades.get(student) for student in expected} == expected
    assert marks["s006"].timestamp and not marks["s006"].seconds_late
    ending = printed[printed.rindex("$ mlcourse") :]
    assert ending.startswith("$ mlcourse marks --all") and "Final: 15 of 16" in ending
    assert re.search(r"s001 +92\.00 +A +ps1: 3", ending)
    assert len(list(folder.glob("feedback/*/course-grade.html"))) == 16
