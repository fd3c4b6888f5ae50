"""However a run ends, the gradebook is whole and the next run gives the same marks."""

import contextlib
import os
import resource
import signal
import sqlite3
import subprocess
import sys
import time

import psutil
import pytest

from classroom.gradebook import recording as record
from classroom.simulation.students import hand_in, simulated_class
from tests.classroom.courses import copy_course, grade, marks_of, run, snapshot

pytestmark = pytest.mark.slow

CLASS_SIZE = 12


@pytest.fixture(scope="module")
def handed_in(released_course, tmp_path_factory):
    course = copy_course(released_course, tmp_path_factory.mktemp("interruptions") / "course")
    hand_in(simulated_class(course.root, "ps1", CLASS_SIZE), course.submitted, "ps1")
    return course


@pytest.fixture(scope="module")
def undisturbed(handed_in, tmp_path_factory):
    course = copy_course(handed_in, tmp_path_factory.mktemp("undisturbed") / "course")
    grade(course, "ps1")
    return marks_of(course)


@pytest.fixture
def course(handed_in, tmp_path):
    return copy_course(handed_in, tmp_path / "course")


def assert_recovers(course, undisturbed):
    with contextlib.closing(sqlite3.connect(course.root / "gradebook.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    partial = marks_of(course)
    assert all(m.standing == "outdated" or m == undisturbed[s] for s, m in partial.items())
    grade(course, "ps1")
    assert marks_of(course) == undisturbed
    return sum(mark.is_current for mark in partial.values())


@pytest.mark.parametrize(
    ("stop", "after"), [(signal.SIGINT, 2), (signal.SIGKILL, 1), (signal.SIGKILL, 5)]
)
def test_interrupted_or_killed(course, undisturbed, stop, after, tmp_path_factory):
    before = snapshot(course.submitted)
    temporary = tmp_path_factory.mktemp("temporary")
    command = [sys.executable, "-m", "classroom", "grade", "ps1", "--jobs", "1"]
    grader = psutil.Popen(
        command,
        cwd=course.root,
        env=os.environ | {"TMPDIR": str(temporary)},
        start_new_session=True,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while len(list(course.autograded.glob("*/ps1/ps1.ipynb"))) < after:
        assert grader.poll() is None
        time.sleep(0.002)
    family = grader.children(recursive=True)
    # Ctrl-C reaches the whole foreground group; `kill -9` only the one process.
    (os.killpg if stop == signal.SIGINT else os.kill)(grader.pid, stop)
    assert b"Traceback" not in grader.communicate()[1]
    assert grader.returncode != 0

    def alive(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 60
    while any(map(alive, family)):
        assert time.monotonic() < deadline, "the grader left a process behind"
        time.sleep(0.05)
    assert not list(temporary.iterdir()), "the grader left a student's files behind"
    assert assert_recovers(course, undisturbed) < CLASS_SIZE
    assert snapshot(course.submitted) == before


def test_a_worker_that_is_killed_as_it_starts(course, undisturbed, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\nif '--multiprocessing-fork' in sys.argv: os.kill(os.getpid(), 9)"
    )
    killing = {"PYTHONPATH": str(tmp_path)}
    stopped = run(course, "mlcourse", "grade", "ps1", check=False, env=killing, timeout=120)
    assert stopped.returncode == 1
    assert "process was killed" in stopped.stderr and "Traceback" not in stopped.stderr
    assert assert_recovers(course, undisturbed) == 0


def test_stopped_between_the_commit_and_the_notebook(course, undisturbed, monkeypatch):
    write = record._write_files

    def write_or_fail(folder, files):
        if folder.parent.name == "s003":
            raise OSError(28, "No space left on device")
        write(folder, files)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(record, "_write_files", write_or_fail)
        grade(course, "ps1", jobs=1)
    assert marks_of(course)["s003"].standing == "outdated"
    assert_recovers(course, undisturbed)


def test_a_gradebook_that_cannot_grow(course, undisturbed):
    room = (course.root / "gradebook.db").stat().st_size + 8192
    stopped = run(
        course,
        *("mlcourse", "grade", "ps1"),
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert stopped.returncode == 1
    assert "gradebook cannot be used" in stopped.stderr and "Traceback" not in stopped.stderr
    assert assert_recovers(course, undisturbed) < CLASS_SIZE


def test_a_second_grader_is_refused(course):
    with course.locked():
        second = run(course, "mlcourse", "grade", "ps1", check=False)
    assert second.returncode == 1 and "Another mlcourse command" in second.stderr
    assert not list(course.autograded.glob("*/ps1"))
