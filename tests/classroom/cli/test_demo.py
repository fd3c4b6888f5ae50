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
    (upload,) = folder.glob("exports/*.csv")
    grades = {s: row["ps1 (501)"] for s, row in csv_rows(upload, "SIS User ID").items() if s}
    expected = {
        "s001": "24",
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
