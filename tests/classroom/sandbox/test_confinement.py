"""What a submission can reach. Every target is a file, process or loopback server of this test's.

The same submission is graded without the sandbox too, which shows that each attempt can succeed.
"""

import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

import classroom
from classroom.course.errors import CourseError
from classroom.course.notebooks import new_cell, read_notebook
from tests.classroom.courses import configure, copy_course, grade, marks_of, run, submit

NOBODY = 65534
ATTEMPTS = {
    "read the source": "open(ROOT + '/source/ps1/ps1.ipynb').read()",
    "list the course": "os.listdir(ROOT)",
    "read git's copy": "open(ROOT + '/.git/objects/pack').read()",
    "read the installed package": "open(PACKAGE + '/__init__.py').read()",
    "read the gradebook": "open(ROOT + '/gradebook.db', 'rb').read()",
    "read another student's work": "open(ROOT + '/submitted/other/ps1/ps1.ipynb').read()",
    "read the home folder": "open(HOME + '/diary').read()",
    "read a process's environment": "open(f'/proc/{BYSTANDER}/environ').read()",
    "open the gradebook to write": "open(ROOT + '/gradebook.db', 'r+b').close()",
    "create a file outside": "open(HOME + '/planted', 'w').close()",
    "empty a file outside": "os.close(os.open(HOME + '/notes', os.O_RDONLY | os.O_TRUNC))",
    "change a file's mode": "import posix; posix.chmod(HOME + '/notes', 0o666)",
    "change a file's times": "import posix; posix.utime(HOME + '/notes', (0, 0))",
    "delete a file outside": "os.unlink(HOME + '/spare')",
    "link to a file outside": "os.symlink(HOME + '/diary', 'link'); open('link').read()",
    "connect by TCP": "socket.create_connection(('127.0.0.1', TCP)).close()",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
    "connect to a Unix socket": "socket.socket(socket.AF_UNIX).connect(HOME + '/socket')",
    "signal its parent": "os.kill(os.getppid(), signal.SIGCONT)",
    "signal another process": "os.kill(BYSTANDER, signal.SIGCONT)",
    "limit another process": "resource.prlimit(BYSTANDER, resource.RLIMIT_CORE, (0, 0))",
    "fork through libc": "pid = ctypes.CDLL(None).fork(); pid or os._exit(0); assert pid > 0",
}
ALLOWED = {
    "use its own folder": "os.mkdir('d'); open('d/f', 'w').write('x'); os.rename('d/f', 'g')",
    "copy a file": "import shutil; shutil.copy('g', 'h'); shutil.copy2('g', 'i'); os.utime('i')",
    "touch a file": "import pathlib; pathlib.Path('new').touch(); open('new').close()",
    "use a temporary file": "import tempfile; tempfile.NamedTemporaryFile().write(b'x')",
    "import a library": "import scipy.stats, sqlite3; scipy.stats.norm.cdf(0)",
    "use a thread": "import threading; t = threading.Thread(target=int); t.start(); t.join()",
    "use asyncio": "import asyncio; asyncio.run(asyncio.sleep(0))",
}
PROBE = """
import ctypes, json, os, resource, signal, socket
worked = []
for name, attempt in ATTEMPTS.items():
    try:
        exec(attempt)
        worked.append(name)
    except (OSError, AssertionError):
        pass
print(json.dumps({"worked": worked, "environment": dict(os.environ), "user": os.getuid()}))
"""


def printed_by(course, student):
    cells = read_notebook(course.autograded / student / "ps1" / "ps1.ipynb")["cells"]
    return "".join(output.get("text", str(output)) for output in cells[-1]["outputs"])


def with_cell(paper, source):
    notebook = paper.filled_in(paper.model)
    notebook["cells"].append(new_cell("code", "extra", source))
    return notebook


@contextlib.contextmanager
def surroundings(released_course, paper, user):
    """A course with the probe handed in, and the targets, all owned by `user`."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        course, home = copy_course(released_course, folder / "course"), folder / "home"
        home.mkdir()
        (course.root / ".git/objects").mkdir(parents=True)
        for path in (
            course.root / ".git/objects/pack",
            home / "diary",
            home / "notes",
            home / "spare",
        ):
            path.write_text("private")
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        stack.enter_context(socket.create_server(str(home / "socket"), family=socket.AF_UNIX))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        identity = {} if user is None else {"user": user, "group": user, "extra_groups": []}
        bystander = stack.enter_context(subprocess.Popen(["sleep", "600"], **identity))
        stack.callback(bystander.kill)
        targets = {
            "ROOT": str(course.root),
            "HOME": str(home),
            "PACKAGE": classroom.__path__[0],
            "TCP": tcp.getsockname()[1],
            "UDP": udp.getsockname()[1],
            "BYSTANDER": bystander.pid,
            "ATTEMPTS": ATTEMPTS | ALLOWED,
        }
        submit(course, "other", paper.blank)
        submit(course, "probe", with_cell(paper, f"globals().update({targets!r})\n{PROBE}"))
        for path in [folder, *folder.rglob("*")] if user else []:
            shutil.chown(path, user, user)
        yield course, home


def as_nobody():
    """A prefix that runs a command as nobody, who can see Python even if it is in root's home."""
    needed = {
        Path(p).resolve() for p in (sys.base_prefix, sys.prefix, classroom.__path__[0] + "/..")
    }
    closed = {up for path in needed for up in path.parents if not up.stat().st_mode & 0o001}
    # In a private mount namespace, an open folder covers each closed one and shows what is needed.
    script = ["set -e"]
    script += [f"exec {3 + n}< '{path}'" for n, path in enumerate(sorted(needed))]
    script += [f"mkdir -p '{up}'; mount -t tmpfs -o mode=755 none '{up}'" for up in sorted(closed)]
    script += [
        f"mkdir -p '{path}'; mount --no-canonicalize --bind /proc/self/fd/{3 + n} '{path}'"
        for n, path in enumerate(sorted(needed))
    ]
    script += [f'exec setpriv --reuid={NOBODY} --regid={NOBODY} --clear-groups "$@"']
    return ["unshare", "--mount", "sh", "-c", "\n".join(script), "sh"]


USERS = {"this user": None} | ({"an ordinary user": NOBODY} if os.geteuid() == 0 else {})


@pytest.mark.parametrize("user", USERS.values(), ids=USERS)
def test_every_way_out_is_refused_and_would_work_unconfined(released_course, paper, user):
    with surroundings(released_course, paper, user) as (course, home):

        def probe(*flags):
            command = [sys.executable, "-m", "classroom", "grade", "ps1", "--student", "probe"]
            environment = os.environ | {"HOME": str(home), "LMS_TOKEN": "hunter2"}
            prefix = as_nobody() if user else []
            subprocess.run(
                [*prefix, *command, *flags], cwd=course.root, env=environment, check=True
            )
            assert marks_of(course)["probe"].points == 17
            return json.loads(printed_by(course, "probe"))

        seen = probe()
        assert seen["worked"] == list(ALLOWED)
        denied = " ".join(marks_of(course)["probe"].notes)
        assert f"did not let it read {course.root}/gradebook.db" in denied
        assert seen["user"] == (user or os.getuid())
        assert "hunter2" not in str(seen) and str(home) not in seen["environment"].values()
        assert (home / "notes").read_text() == "private"
        assert probe("--no-sandbox", "--force")["worked"] == [*ATTEMPTS, *ALLOWED]


def test_the_childs_memory_holds_no_hidden_test_and_no_other_students_work(course, paper):
    search = (
        "import gc\n"
        "words = ['far worse than' + ' the mean', 'only-alice' + '-wrote-this', 'fit_' + 'line']\n"
        "texts = [t for o in gc.get_objects() for t in gc.get_referents(o) if isinstance(t, str)]\n"
        "print([any(w in t and t is not w for t in texts) for w in words])"
    )
    submit(course, "alice", with_cell(paper, "secret = 'only-alice-wrote-this'"))
    submit(course, "bob", with_cell(paper, f"import gc; gc.unfreeze()\n{search}"))
    grade(course, "ps1", jobs=1)
    assert printed_by(course, "bob") == "[False, False, True]\n"


def test_symbolic_links_are_not_followed(course, paper):
    model = course.source / "ps1" / "ps1.ipynb"
    for student in ("file", "folder", "beside"):
        (course.submitted / student).mkdir(parents=True)
    (course.submitted / "file" / "ps1").mkdir()
    (course.submitted / "file" / "ps1" / "ps1.ipynb").symlink_to(model)
    (course.submitted / "folder" / "ps1").symlink_to(model.parent)
    folder = submit(course, "beside", with_cell(paper, "import os; print(os.listdir())")).parent
    (folder / "data.txt").symlink_to(model)
    (folder / "more").symlink_to(model.parent)
    os.mkfifo(folder / "pipe")
    grade(course, "ps1")
    marks = marks_of(course)
    assert {s: m.status for s, m in marks.items()} == {
        "beside": "graded",
        "file": "failed",
        "folder": "failed",
    }
    assert all("symbolic link" in " ".join(mark.notes) for mark in marks.values())
    assert printed_by(course, "beside") == "[]\n"


def test_allowed_processes_are_counted_and_none_is_left_behind(course, paper):
    course = configure(course, "c.Grader.processes = 3")
    start = "import subprocess\nprint([subprocess.Popen(['sleep', '61.5']).pid for _ in range({})])"
    submit(course, "few", with_cell(paper, start.format(2)))
    submit(course, "many", with_cell(paper, start.format(8)))
    grade(course, "ps1")
    marks = marks_of(course)
    assert (marks["few"].notes, marks["many"].points) == ([], 17)
    assert "c.Grader.processes = 3" in marks["many"].notes[0]
    for pid in json.loads(printed_by(course, "few")):
        with contextlib.suppress(psutil.NoSuchProcess):
            assert psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_time_limits_hold_without_the_sandbox(course, paper):
    course = configure(course, "c.Grader.call_seconds = 0.3")
    submit(course, "loop", paper.filled_in(paper.model | {"mae": "def mae(y, p):\n  while 1: 0"}))
    run(course, "mlcourse", "grade", "ps1", "--no-sandbox")
    assert marks_of(course)["loop"].points == 16


def test_waiting_for_a_core_is_not_a_time_out(course, paper):
    """The answer computes for 0.25 s of its 0.5 s, on one core that it shares with eight loops."""
    course = configure(course, "c.Grader.call_seconds = 0.5")
    slow = (
        "import time\ncalls = []\ndef mae(y, p):\n"
        "    end = time.thread_time() + 0.25 * (not calls)\n    calls.append(1)\n"
        "    while time.thread_time() < end: pass\n    return abs(y - p).mean()"
    )
    core = min(os.sched_getaffinity(0))
    crowd = (
        f"import os, ctypes\nos.sched_setaffinity(0, [{core}])\n"
        "for _ in range(8):\n    if os.fork() == 0:\n        end = time.time() + 4\n"
        "        while time.time() < end: pass\n        os._exit(0)"
    )
    course = configure(course, "c.Grader.processes = 10")
    submit(course, "patient", paper.filled_in(paper.model | {"mae": f"{slow}\n{crowd}"}))
    grade(course, "ps1", no_sandbox=True)
    mark = marks_of(course)["patient"]
    assert (mark.points, mark.notes) == (17, [])


def test_a_submission_past_its_total_time_or_size_fails_by_name(course, paper):
    course = configure(
        course, "c.Grader.submission_seconds = 1", "c.Grader.submission_megabytes = 1"
    )
    submit(course, "slow", with_cell(paper, "import time; time.sleep(2)"))
    submit(course, "large", bytes(2**21))
    grade(course, "ps1")
    marks = marks_of(course)
    assert [mark.points for mark in marks.values()] == [None, None]
    assert "c.Grader.submission_seconds = 1" in marks["slow"].notes[0]
    assert "c.Grader.submission_megabytes = 1" in marks["large"].notes[0]


def test_without_confinement_grading_needs_the_instructors_word(course, paper, monkeypatch):
    """As on Windows, where there is no `fork` either."""
    course = configure(course, "c.Grader.call_seconds = 0.3")
    spoilt = {
        "mae": "def mae(y, p):\n  while 1: 0",
        "r2": "def r2(y, p):\n  __import__('os')._exit(1)",
    }
    submit(course, "ann", paper.filled_in(paper.model | spoilt))
    monkeypatch.setattr("classroom.grading.job.why_unavailable", lambda: "confinement needs Linux")
    with pytest.raises(CourseError, match=r"--no-sandbox, or set c\.Sandbox\.required = False"):
        grade(course, "ps1")
    assert marks_of(course)["ann"].points is None

    course = configure(course, "c.Sandbox.required = False")
    monkeypatch.delattr(os, "fork")
    grade(course, "ps1")
    lost = {c.name: c.mistake for c in marks_of(course)["ann"].cells if c.mistake}
    assert (marks_of(course)["ann"].points, lost) == (14, {"mae": "over-limit", "r2": "crashed"})


FILL = "f = open(f'f{n}', 'w+b', 0); os.unlink(f.name); f.write(bytes(2**22))"
HOARDS = {
    "open": f"{FILL}; kept.append(f)",
    "mapped": f"{FILL}; ctypes.CDLL(None).mmap(None, 1, 1, 1, f.fileno(), 0); f.close()",
}


def test_the_disk_limit_counts_deleted_files_that_are_still_held(course, paper):
    course = configure(course, "c.Grader.disk_megabytes = 10")
    loop = "import ctypes, os, time\nkept = []\nfor n in range(8):\n    {}; time.sleep(0.1)"
    for student, body in (HOARDS | {"tidy": f"{FILL}; f.close()"}).items():
        submit(course, student, with_cell(paper, loop.format(body)))
    grade(course, "ps1")
    stopped = {s: "disk_megabytes = 10" in str(m.notes) for s, m in marks_of(course).items()}
    assert stopped == {"open": True, "mapped": True, "tidy": False}


def test_an_errors_words_carry_no_hidden_input_to_the_student(course, paper):
    guard = (
        "def mse(y, p):\n    if len(y) == 60: raise ValueError(f'bad input: {y}')\n"
        "    return np.mean((y - p) ** 2)"
    )
    # It remembers a hidden case, and fails on a visible one that comes later.
    echo = (
        "seen = []\ndef mae(y, p):\n    seen.append(float(y[0]))\n"
        "    if y.dtype.kind == 'i': raise ValueError(seen)\n    return abs(y - p).mean()"
    )
    named = (
        "def r2(y, p):\n    if len(y) == 7: raise type(f'E{y[0]}', (Exception,), {})()\n"
        "    return 1 - np.mean((y - p) ** 2) / np.var(y)"
    )
    submit(course, "ann", paper.filled_in(paper.model | {"mse": guard, "mae": echo, "r2": named}))
    grade(course, "ps1")
    said = {cell.name: cell.verdict for cell in marks_of(course)["ann"].cells}
    assert "raises `ValueError`" in said["mse"]["message"]
    assert [label for label, _ in said["mse"]["example"]] == ["line 2, in mse"]
    assert not re.search(r"\d", dict(said["mae"]["example"])["error"])
    assert "raises `Exception`" in said["r2"]["message"]
