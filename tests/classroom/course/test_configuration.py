"""Each of nbgrader's settings is followed as nbgrader follows it, or refused by name."""

import os
import signal
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.publish.new_course import init_course
from classroom.publish.release import release
from tests.classroom.courses import configure, grade, marks_of, run, submit


@pytest.fixture
def account(tmp_path, monkeypatch):
    """The file of settings in the account's Jupyter folder."""
    (tmp_path / "jupyter").mkdir()
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path / "jupyter"))
    return tmp_path / "jupyter" / "nbgrader_config.py"


def test_the_folders_settings_build_on_the_accounts(course, account):
    account.write_text(
        "c.CourseDirectory.ignore.append('*.key'); c.CourseDirectory.course_id = 'other'\n"
        "c.ClearHiddenTests.begin_test_delimeter = 'SECRET FROM'"
    )
    course = configure(course, "c.CourseDirectory.ignore.append('drafts')")
    assert {"*.key", "drafts", "__pycache__"} < set(course.ignored)
    assert course.id == "mlcourse"
    assert course.markers.usual("# SECRET FROM") == "# BEGIN HIDDEN TESTS"


def test_a_course_that_the_account_names_is_found_from_anywhere(course, account, tmp_path):
    account.write_text(f"c.CourseDirectory.root = {str(course.root)!r}", encoding="utf-8")
    assert Course.at(tmp_path).db_url == course.db_url


def test_a_file_that_does_not_run_is_named(course, account):
    account.write_text("c.Grader.call_seconds = five")
    with pytest.raises(CourseError, match=f"{account} does not run: NameError"):
        Course.at(course.root)


def test_the_usual_layout_may_be_spelt_out(course):
    layout = "{nbgrader_step}/{student_id}/{assignment_id}"
    assert configure(course, f"c.CourseDirectory.directory_structure = {layout!r}").assignments()


@pytest.mark.parametrize(
    "line",
    [
        "c.CourseDirectory.directory_structure = '{student_id}/{nbgrader_step}/{assignment_id}'",
        "c.CourseDirectory.notebook_id = 'part1'",
        "c.Autograde.sanitize_preprocessors.append('my.Step')",
        "c.Autograde.post_convert_hook = 'my.hook'",
        "c.Execute.kernel_name = 'sage'",
    ],
)
def test_what_cannot_be_followed_is_refused_by_name(course, line):
    with pytest.raises(CourseError, match=".".join(line.split()[0].split(".")[:3])):
        grade(configure(course, line))


@pytest.mark.slow
def test_excluded_students_and_a_release_on_another_disk(course, paper):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as elsewhere:
        course = configure(
            course,
            f"c.CourseDirectory.release_directory = {elsewhere!r}",
            "c.CourseDirectory.student_id_exclude = 'tutor, test'",
        )
        release(course, "ps1", thorough=False)
        assert Path(elsewhere, "ps1", "ps1.ipynb").is_file()
        for student in ("ann", "test"):
            submit(course, student, paper.blank)
        assert grade(course, jobs=1).graded == list(marks_of(course)) == ["ann"]


@pytest.mark.slow
def test_the_group_can_change_all_that_a_shared_course_writes(paper, tmp_path):
    init_course(tmp_path / "course")
    course = configure(Course.at(tmp_path / "course"), "c.CourseDirectory.groupshared = True")
    submit(course, "ann", paper.blank)
    before = set(course.root.rglob("*"))
    for command in ("grade", "feedback", "report", "handout"):
        run(course, "mlcourse", command, "ps1", umask=0o077)
    written = {p for p in set(course.root.rglob("*")) - before if "home" not in p.parts}
    assert course.root / "gradebook.db" in written
    assert [p for p in written if ~stat.S_IMODE(p.stat().st_mode) & 0o060] == []


HOLD_THE_LOCK = """
import errno, fcntl, os, sys
def flock(*args): raise OSError(errno.ENOSYS, "no flock")
fcntl.flock = flock
from classroom.course.folder import Course
with Course.here().locked():
    os.kill(os.getpid(), int(sys.argv[1]))
"""


def test_without_flock_a_killed_command_leaves_no_lock(course):
    (course.work / "lock").unlink(missing_ok=True)
    for sent, code in [(signal.SIGKILL, -signal.SIGKILL), (0, 0)]:
        command = [sys.executable, "-W", "ignore", "-c", HOLD_THE_LOCK, str(int(sent))]
        assert subprocess.run(command, cwd=course.root, env=os.environ).returncode == code
