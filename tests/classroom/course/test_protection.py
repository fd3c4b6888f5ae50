"""Who can read a course folder, what git takes of it, and where it may lie."""

import stat
import subprocess

import pytest

from classroom.course.folder import Course
from classroom.publish.new_course import init_course
from tests.classroom.courses import configure, grade, marks_of, mlcourse, run, submit


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_new_folder_is_private_or_shared_with_its_group(tmp_path):
    init_course(tmp_path)
    assert mode(tmp_path) == 0o700
    course = configure(Course.at(tmp_path), "c.CourseDirectory.groupshared = True")
    mlcourse(course, "handout", "--lectures-only")
    assert mode(tmp_path) == 0o2770


def test_students_still_reach_an_exchange_inside_the_folder_and_nothing_else(course):
    (course.root / "exchange" / "mlcourse" / "inbound").mkdir(parents=True)
    mlcourse(course, "status")
    assert mode(course.root) == 0o711
    assert [path.name for path in course.root.iterdir() if mode(path) & 0o077] == ["exchange"]


def test_git_takes_the_material_and_nothing_that_names_a_student(course):
    for name in ("gradebook.csv", "submissions.zip", "week 3/ada.ipynb", "autograded/ada/ps1/a"):
        (course.root / name).parent.mkdir(parents=True, exist_ok=True)
        (course.root / name).write_text("Ada Berg")
    (course.source / "ps1" / "data.csv").write_text("1")
    subprocess.run("git init -q && git add -A", shell=True, cwd=course.root, check=True)
    staged = subprocess.check_output(["git", "ls-files"], cwd=course.root, text=True).split("\n")
    rest = {name for name in staged if not name.startswith(("course/", "source/", "release/"))}
    hidden = {".gitignore", ".mlcourse-version.json"}
    assert rest == {"", *hidden, "autograded/README.md", "nbgrader_config.py", "term.toml"}
    assert "source/ps1/data.csv" in staged


@pytest.mark.slow
@pytest.mark.parametrize("name", ["What is ML?", "ML%20term", "ML [2027] #1"])
def test_a_course_works_under_any_folder_name(tmp_path, paper, name):
    init_course(tmp_path / name / "course")
    course = Course.at(tmp_path / name / "course")
    submit(course, "ann", paper.filled_in(paper.model))
    grade(course)
    assert marks_of(course)["ann"].points == 17
    assert "ann" in run(course, "nbgrader", "db", "student", "list").stdout
    assert [path.name for path in tmp_path.iterdir()] == [name]
