"""The project's significance, from the confined grader to the feedback and the class report."""

import re

import pytest
from bs4 import BeautifulSoup

from classroom.course.notebooks import notebook_bytes
from classroom.publish.release import release
from classroom.simulation.students import Paper
from tests.classroom.courses import grade, mlcourse, submit

CUTS = "np.where((abs(E[:, 0] - 135) < 25) & (E[:, 1] < 40) & (E[:, 9] > 30), 1, -1)"
LEARNT = "np.where(E[:, 1] < np.quantile(X[:, 1], 0.6), 1, -1)"


def page_at(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@pytest.mark.slow
def test_the_report_lists_the_ams_that_each_student_reads(course):
    release(course, "project", thorough=False)
    paper, start = Paper(course.root, "project"), "def train_selector(X, y, w): return lambda E: "
    answers = {"ada": start + LEARNT, "ben": start + CUTS, "cem": paper.model["train_selector"]}
    for student, answer in answers.items():
        work = notebook_bytes(paper.filled_in({"train_selector": answer}))
        submit(course, student, work, "project.ipynb", "project")
    submit(course, "dan", notebook_bytes(paper.blank), "project.ipynb", "project")
    grade(course, "project")
    mlcourse(course, "report", "project")
    mlcourse(course, "feedback", "project")

    report = page_at(course.root / "reports" / "project.html")
    table = report.find("th", string="AMS").find_parent("table")
    rows = [[cell.text for cell in row("td")] for row in table("tr")[1:]]
    assert [(student, points, mistake) for student, _, points, mistake in rows] == [
        ("cem", "12", ""),
        ("ben", "8", "learns-nothing"),
        ("ada", "4", ""),
    ]
    assert "equal results" not in report.text
    for student, ams, *_ in rows:
        feedback = page_at(course.root / "feedback" / student / "project" / "project.html")
        assert set(re.findall(r"Its AMS is (\d\.\d\d)", feedback.text)) == {ams}
