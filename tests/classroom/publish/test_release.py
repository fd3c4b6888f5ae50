"""The committed `release/`, and starting a course."""

import subprocess
import sys

import pytest

from classroom.course.assignment import assignment_of
from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.limits import Limits
from classroom.course.notebooks import read_notebook
from classroom.publish.building import build
from classroom.publish.new_course import init_course
from classroom.publish.release import release
from tests.classroom.courses import configure, edit_source, mlcourse, run
from tests.classroom.secrets import leaks_in, secret_lines
from tests.exercises.harness import ASSIGNMENTS


def files_of(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*")}


def text_in(path):
    return "\n".join(cell["source"] for cell in read_notebook(path)["cells"])


def test_the_course_has_all_seven_assignments(released_course):
    assert released_course.assignments() == ASSIGNMENTS
    assert ASSIGNMENTS == ["ps1", "ps2", "ps3", "ps4", "ps5", "ps6", "project"]


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_committed_release_is_current(released_course, repository, assignment):
    committed = files_of(repository / "release" / assignment)
    assert committed == build(released_course, assignment_of(released_course, assignment)).files, (
        f"run `mlcourse release {assignment}`"
    )


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_no_release_holds_an_answer_a_rubric_or_a_hidden_case(repository, assignment):
    source = text_in(repository / "source" / assignment / f"{assignment}.ipynb")
    assert set(leaks_in(source, assignment)) == secret_lines(assignment) != set()
    released = text_in(repository / "release" / assignment / f"{assignment}.ipynb")
    assert leaks_in(released, assignment) == []
    assert "BEGIN " not in released and "hidden_cases" not in released


def test_init_refuses_a_folder_with_something_in_it(tmp_path):
    (tmp_path / "thesis.tex").write_text("Chapter 1")
    with pytest.raises(CourseError, match="not empty"):
        init_course(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["grade", "ps9"], "There is no assignment 'ps9'"),
        (["marks", "ps2"], "Run `mlcourse grade ps2`"),
        (["grade", "ps1", "--student", "nobody"], "There is no folder"),
    ],
)
def test_errors_name_the_cause_without_a_traceback(course, args, message):
    done = run(course, "mlcourse", *args, check=False)
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_outside_a_course_it_points_to_init(tmp_path):
    with pytest.raises(CourseError, match="mlcourse init"):
        Course.at(tmp_path)


@pytest.mark.parametrize("line", ["c.Grader.call_secs = 3", "c.Grader.call_seconds = '3'"])
def test_a_mistyped_limit_is_an_error(course, line):
    with pytest.raises(CourseError, match=r"c\.Grader.*call_sec"):
        configure(course, line).settings("Grader", Limits)


def test_the_command_starts_without_its_heavy_libraries():
    code = (
        "import sys, classroom.cli; print({'numpy', 'nbgrader', 'sqlalchemy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_no_command_deletes_a_learners_work_in_release(course, paper):
    folder, blank = course.release / "ps2", (course.release / "ps2" / "ps2.ipynb").read_bytes()
    solved = blank.replace(b"YOUR ANSWER HERE", b"My own words.")
    (folder / "ps2.ipynb").write_bytes(solved)
    (folder / "notes.txt").write_text("Ask about momentum.")
    before = files_of(folder)
    mlcourse(course, "grade", "ps2")
    assert files_of(folder) == before

    (kept,) = release(course, "ps2", thorough=False).kept
    assert (kept, kept.read_bytes()) == (course.root / "kept/ps2/1/ps2.ipynb", solved)
    assert files_of(folder) == before | {"ps2.ipynb": blank}


def test_releasing_again_replaces_and_removes_only_its_own_files(course):
    (course.source / "ps1" / "old.csv").write_text("1")
    assert release(course, "ps1", thorough=False).kept == []
    (course.source / "ps1" / "old.csv").unlink()
    edit_source(course, "rule of thumb", "rough guide")
    assert release(course, "ps1", thorough=False).kept == []
    assert list(files_of(course.release / "ps1")) == ["ps1.ipynb"]
    assert "rough guide" in text_in(course.release / "ps1" / "ps1.ipynb")
