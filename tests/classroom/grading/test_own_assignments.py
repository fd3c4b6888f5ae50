"""Assignments that an instructor writes: by the manual, and with nbgrader's plain asserts."""

import re

import pytest

from classroom.course.errors import CourseError
from classroom.course.notebooks import read_notebook
from classroom.publish.release import release
from tests.classroom.authoring import answered, cell, write_source
from tests.classroom.courses import grade, marks_of, submit


def test_the_manuals_new_exercise(course, repository):
    page = (repository / "docs" / "writing-exercises.md").read_text(encoding="utf-8")
    module, setup, answer, tests = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    cells = [cell("read-only", "setup", setup), cell("answer", "median", answer)]
    write_source(course, "ps7", "ps7", [*cells, cell("tests", "check_median", tests, 2)])
    (course.source / "ps7" / "ps7_exercises.py").write_text(module, encoding="utf-8")
    release(course, "ps7")

    assert {path.name for path in (course.release / "ps7").iterdir()} == {
        "ps7.ipynb",
        "ps7_exercises.py",
    }
    blank = read_notebook(course.release / "ps7" / "ps7.ipynb")
    results = {
        "right": "sorted(x)[len(x) // 2] / 2 + sorted(x)[~(len(x) // 2)] / 2",
        "upper": "np.sort(x)[len(x) // 2]",
        "unsorted": "x[len(x) // 2]",
        "borrowed": "ps7_exercises.MEDIAN.reference(x)",
    }
    for student, result in results.items():
        work = answered(blank, median=f"def median(x):\n    return {result}")
        submit(course, student, work, "ps7.ipynb", "ps7")
    grade(course, "ps7", jobs=1)

    cells = {student: mark.cells[0] for student, mark in marks_of(course, "ps7").items()}
    assert {student: (c.points, c.mistake) for student, c in cells.items()} == {
        "right": (2, None),
        "upper": (1, "upper-middle"),
        "unsorted": (0, "not-sorted"),
        "borrowed": (0, "calls-reference"),
    }
    assert cells["upper"].message in " ".join(page.replace("\n> ", " ").split())


SOLUTION = "### BEGIN SOLUTION\n{}\n### END SOLUTION"


def write_plain_assignment(course):
    hidden = (
        "### BEGIN HIDDEN TESTS\nassert squares(3) == [1, 4, 9], 'secret'\n### END HIDDEN TESTS"
    )
    first = [
        cell("plain", "imports", "import numpy as np\nfrom tools import LIMIT"),
        cell(
            "answer",
            "squares",
            SOLUTION.format("def squares(n): return [i * i for i in range(1, n + 1)]"),
        ),
        cell("tests", "test_squares", f"assert squares(1) == [1]\n{hidden}", 3),
        cell("answer", "total", SOLUTION.format("total = np.loadtxt('data/numbers.txt').sum()")),
        cell("tests", "test_total", "np.float64(2.0 if total == LIMIT else total > 0)", 2),
    ]
    second = [cell("written", "why", "Because.", 4), cell("task", "tidy", "Write tidily.", 1)]
    write_source(course, "lab 1", "first", first)
    write_source(course, "lab 1", "second", second)
    (course.source / "lab 1" / "tools.py").write_text("LIMIT = 6")
    (course.source / "lab 1" / "data").mkdir()
    (course.source / "lab 1" / "data" / "numbers.txt").write_text("1 2 3")


def test_plain_asserts_support_files_and_several_notebooks(course):
    write_plain_assignment(course)
    grade(course, "lab 1")
    first, second = (
        read_notebook(course.release / "lab 1" / f"{n}.ipynb") for n in ("first", "second")
    )
    right = {
        "squares": "def squares(n):\n    np.log(0)\n    return [i**2 for i in range(1, n + 1)]",
        "total": "total = sum(map(int, open('data/numbers.txt').read().split()))",
    }
    cheat = "get_ipython().input_transformers_cleanup.append(lambda lines: ['pass'])"
    class_work = {
        "right": answered(first, **right),
        "partly": answered(first, squares="def squares(n): return [1]", total="total = 5"),
        "blank": first,
        "transformer": answered(first, squares=cheat),
    }
    for student, work in class_work.items():
        submit(course, student, work, "first.ipynb", "lab 1")
    submit(course, "right", answered(second, why="It is so."), "second (2).ipynb", "lab 1")
    submit(course, "partly", b"LIMIT = 5", "tools.py", "lab 1")
    submit(course, "right", b"<script>alert(1)</script>", "page.html", "lab 1")
    grade(course, "lab 1", jobs=1)

    marks = marks_of(course, "lab 1")
    assert {s: m.points for s, m in marks.items()} == {
        "right": 5,
        "partly": 1,
        "blank": 0,
        "transformer": 0,
    }
    assert (marks["right"].max_points, marks["right"].unmarked) == (10, ["why", "tidy"])
    assert marks["blank"].notes == ["second.ipynb was not handed in, and earns 0."]
    kept = {path.name for path in (course.autograded / "right" / "lab 1").iterdir()}
    assert kept == {"first.ipynb", "second.ipynb", "tools.py", "data"}


def test_a_test_that_needs_a_skipped_cell_to_run_is_not_released(course):
    demo = cell("read-only", "demo", "values.append(2)")
    demo["metadata"]["tags"] = ["skip-grading"]
    answer = cell("answer", "values", SOLUTION.format("values = [1]"))
    write_source(
        course, "lab", "lab", [answer, demo, cell("tests", "t", "assert values == [1]", 1)]
    )
    with pytest.raises(CourseError, match="earns 0 of 1 points in t when every cell is run"):
        release(course, "lab")
    assert not (course.release / "lab").exists()
