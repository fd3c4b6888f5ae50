import shutil
import stat
import subprocess

import pytest

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.protection import protect
from classroom.course.secret import SECRET_FILE, course_secret, seed_from


def bare_course(folder):
    folder.mkdir()
    (folder / "nbgrader_config.py").write_text("c = get_config()\n")
    protect(Course.at(folder))
    return Course.at(folder)


def test_each_course_has_its_own_and_keeps_it_when_caches_are_cleared(tmp_path):
    course = bare_course(tmp_path / "ours")
    secret = course_secret(course)
    shutil.rmtree(course.work)
    assert course_secret(course) == secret != course_secret(bare_course(tmp_path / "theirs"))


def test_neither_other_accounts_nor_git_get_it(tmp_path):
    course = bare_course(tmp_path / "ours")
    course_secret(course)
    assert stat.S_IMODE((course.root / SECRET_FILE).stat().st_mode) == 0o600
    subprocess.run(["git", "init", "-q"], cwd=course.root, check=True)
    taken = subprocess.check_output(["git", "status", "--short"], cwd=course.root, text=True)
    assert "nbgrader_config.py" in taken and SECRET_FILE not in taken


@pytest.mark.parametrize("content", ["", "[]", '{"version": 1, "secret": "abcd"}'])
def test_a_damaged_one_is_never_replaced(tmp_path, content):
    course = bare_course(tmp_path / "ours")
    (course.root / SECRET_FILE).write_text(content)
    with pytest.raises(CourseError, match="is damaged"):
        course_secret(course)
    assert (course.root / SECRET_FILE).read_text() == content


def test_seeds_differ_by_secret_and_by_purpose():
    purposes = [(b"a", "ps1", "1"), (b"b", "ps1", "1"), (b"a", "ps11", ""), (b"a", "ps1", 1)]
    assert len({seed_from(*purpose) for purpose in purposes * 2}) == 4
