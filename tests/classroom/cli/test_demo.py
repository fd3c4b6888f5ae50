"""`mlcourse demo` plays the whole term."""

import csv

import pytest

from classroom.course.folder import Course
from tests.classroom.courses import marks_of, run


@pytest.mark.slow
def test_the_demo_goes_from_a_roster_to_a_grade_file(tmp_path):
    printed = run(tmp_path, "mlcourse", "demo", env={"TMPDIR": str(tmp_path)}).stdout
    (folder,) = tmp_path.glob("mlcourse-demo-*")
    marks = marks_of(Course.at(folder))
    assert "14 graded" in printed and "1 failed, 1 missing" in printed
    assert (marks["s001"].points, marks["s002"].points, marks["s001"].max_points) == (17, 0, 24)
    named = {(cell.name, cell.mistake) for mark in marks.values() for cell in mark.cells}
    for exercise, mistake in [("mae", "sum-for-mean"), ("estimate_gravity", "over-limit")]:
        assert (exercise, mistake) in named and f"{exercise}: {mistake}" in printed

    assert len(list(folder.glob("autograded/*/ps1/ps1.ipynb"))) == 14
    assert len(list(folder.glob("feedback/*/ps1/ps1.html"))) == 15
    assert (folder / "reports" / "ps1.html").is_file() and any(folder.glob("handouts/*.zip"))
    (upload,) = folder.glob("exports/*.csv")
    with upload.open(encoding="utf-8-sig") as file:
        grades = {row["SIS User ID"]: row["ps1 (501)"] for row in csv.DictReader(file)}
    assert {s: float(grades[s]) if grades[s] else None for s in marks} == {
        student: mark.points for student, mark in marks.items()
    }
