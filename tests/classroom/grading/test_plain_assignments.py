"""A plain nbgrader assignment earns stock's points, and students see none of its secrets."""

import pytest

from classroom.course.assignment import assignment_of
from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.notebooks import notebook_bytes, read_notebook
from classroom.publish.new_course import init_course
from classroom.publish.release import release, students_version
from classroom.reports.feedback_notebook import feedback_notebook
from tests.classroom.authoring import answered, cell, write_source
from tests.classroom.courses import configure, grade, marks_of, mlcourse, submit

pytestmark = pytest.mark.slow
OWN_WORDS = (
    "c.ClearHiddenTests.begin_test_delimeter = 'SECRET FROM'",
    "c.ClearHiddenTests.end_test_delimeter = 'SECRET TO'",
    "c.ClearSolutions.begin_solution_delimeter = 'ANSWER FROM'",
    "c.ClearSolutions.end_solution_delimeter = 'ANSWER TO'",
    "c.Autograde.exclude_overwriting = {'hw': ['shapes.py']}",
    "c.CourseDirectory.ignore.append('*.key')",
)
PICTURE = {"image/png": "c2VjcmV0cGljdHVyZQ=="}
SECRETS = ("31337", "424242", "side ** 2", PICTURE["image/png"], "widget-state", "held-out-row")
UNITTEST = """import sys, unittest
class Test(unittest.TestCase):
    def test(self): self.assertEqual(double(2), 4)
print('x' * 10**6)
result = unittest.TestResult(); Test('test').run(result)
if not result.wasSuccessful(): sys.stderr.write('FAILED')"""
RIGHT = {
    "double": "def double(x):\n    import warnings; warnings.warn('slow')\n    return x + x",
    "shown": "6 * 7",
}


def solution(code):
    return f"# ANSWER FROM\n{code}\n# ANSWER TO"


def write_homework(course, shared):
    (shared / "linked").mkdir(parents=True)
    (shared / "linked" / "a.txt").write_text("1")
    (shared / "b.txt").write_text("2")
    reading = f"a = open('data/a.txt').read(); b = open('{shared}/b.txt').read()"
    why = cell("written", "why", "![](attachment:sketch.png)", 1)
    first = [
        cell("read-only", "reading", reading),
        cell("answer", "double", solution("def double(x): return 2 * x + 0 * 424242")),
        cell("tests", "hidden", "# SECRET FROM\nassert double(31337) == 62674\n# SECRET TO", 1),
        cell("tests", "stderr", UNITTEST, 2),
        cell("answer", "shown", solution("42")),
        cell("tests", "history", "assert _ == 42 and In[-2] == _i and 'import' not in _i", 4),
        cell("tests", "data", "assert double(int(a) + int(b)) == 6", 8),
        cell("tests", "held", "assert double(len(open('private/rows').read())) == 24", 16),
        why | {"attachments": {"sketch.png": PICTURE}},
    ]
    second = [
        cell("read-only", "run", "%run problem1.ipynb") | {"metadata": {"tags": []}},
        cell("tests", "across", "assert double(4) == 8", 32),
        cell("tests", "module", "import shapes; assert shapes.area(3) == 9", 64),
        cell("tests", "toothless", "pass", 0.5),
        cell("plain", "plot", "1") | {"metadata": {"tags": ["skip-grading"]}},
    ]
    write_source(course, "hw", "problem1", first)
    write_source(course, "hw", "problem2", second)
    folder = course.source / "hw"
    for path in list(folder.glob("*.ipynb")):
        notebook = read_notebook(path)
        notebook["metadata"]["kernelspec"]["name"] = "conda-env-teaching-py"
        notebook["metadata"]["widgets"] = {"widget-state": 1}
        path.write_bytes(notebook_bytes(notebook))
    (folder / "data").symlink_to(shared / "linked")
    (folder / "private").mkdir()
    files = {
        "private/rows": "held-out-row",
        "shapes.py": f"def area(side):\n    {solution('    return side ** 2')}\n",
        "marks.key": "31337",
        "problem1.py": solution("424242"),
        "problem1-Copy1.ipynb": (folder / "problem1.ipynb").read_text(),
        "problem2 (Ann's conflicted copy 2027-01-05).ipynb": "{",
        ".DS_Store": "",
    }
    for name, text in files.items():
        (folder / name).write_text(text)


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    init_course(folder := tmp_path_factory.mktemp("plain") / "course")
    course = configure(Course.at(folder), *OWN_WORDS)
    write_homework(course, folder.parent / "shared")
    warnings = release(course, "hw").warnings
    first, second = (read_notebook(course.release / "hw" / f"problem{n}.ipynb") for n in (1, 2))
    wrong = {"double": "def double(x): return x", "shown": "41"}
    for student, answers in {"right": RIGHT, "wrong": wrong, "no-module": RIGHT}.items():
        submit(course, student, answered(first, **answers), "problem1.ipynb", "hw")
        submit(course, student, second, "problem2.ipynb", "hw")
    submit(course, "right", b"def area(s): return s * s", "shapes.py", "hw")
    grade(course, "hw", jobs=1)
    return course, warnings


def test_points(term):
    marks = marks_of(term[0], "hw")
    assert {s: mark.points for s, mark in marks.items()} == {
        "right": 127.5,
        "no-module": 63.5,
        "wrong": 0.5,
    }
    assert "shapes.py was not handed in, so what needs it earns nothing." in marks["wrong"].notes


def test_release_warns(term):
    assert term[1] == [
        "In problem2.ipynb, a blank earns 0.5 in toothless. Can that test fail?",
        "problem1.py is left out: it holds a solution, a hidden test or a mark scheme.",
        "problem1-Copy1.ipynb is left out: it is a copy of problem1.ipynb.",
    ]


def test_nothing_secret_reaches_a_student(term):
    course, _ = term
    given = students_version(course, "hw")
    assert set(given) == {"problem1.ipynb", "problem2.ipynb", "shapes.py", "data/a.txt"}
    assert b"raise NotImplementedError" in given["shapes.py"]
    mlcourse(course, "feedback", "hw")
    pages = {path: path.read_bytes() for path in course.feedback.rglob("*.html")}
    assert {path.name for path in pages} == {"hw.html", "problem1.html", "problem2.html"}
    notebooks = [
        feedback_notebook(course, assignment_of(course, "hw"), mark)
        for mark in marks_of(course, "hw").values()
    ]
    seen = b"".join([*given.values(), *pages.values(), *notebooks]).decode()
    source = "".join(p.read_text() for p in (course.source / "hw").rglob("*") if p.is_file())
    assert [s for s in SECRETS if s in source and s not in seen] == list(SECRETS)


def test_a_step_that_removes_what_feedback_would_show_is_refused(course):
    step = (
        "from nbgrader.preprocessors import NbGraderPreprocessor",
        "class Cut(NbGraderPreprocessor):",
        "    def preprocess_cell(self, cell, resources, index):",
        "        cell.source = cell.source.partition('# cut')[0]",
        "        return cell, resources",
        "c.GenerateAssignment.preprocessors.append(Cut)",
    )
    write_source(course, "hw", "hw", [cell("tests", "t", "assert 1\n# cut\nassert 2", 1)])
    with pytest.raises(CourseError, match="removes '# cut' from hw"):
        release(configure(course, *step), "hw")


def test_a_copy_that_was_once_graded_as_a_notebook_can_be_deleted(course, monkeypatch):
    cells = [cell("answer", "x", "x = 1"), cell("tests", "t", "assert x", 1)]
    for name in ("hw", "hw 2"):
        write_source(course, "hw", name, cells)
    submit(course, "ann", read_notebook(course.source / "hw" / "hw.ipynb"), "hw.ipynb", "hw")
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("classroom.course.source_files._copies", lambda notebooks: ())
        grade(course, "hw", jobs=1)
        assert marks_of(course, "hw")["ann"].max_points == 2
    grade(course, "hw", jobs=1)
    (mark,) = marks_of(course, "hw").values()
    assert (mark.points, mark.max_points, mark.standing) == (1, 1, "final")
