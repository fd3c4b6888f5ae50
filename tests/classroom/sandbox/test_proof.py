"""A mark never depends on the machine. The kernels and mounts here are simulated."""

import os

import pytest

from classroom.course.errors import CourseError
from classroom.sandbox.proof import why_unavailable
from tests.classroom.courses import grade, marks_of, submit
from tests.classroom.sandbox.test_confinement import with_cell

NO_RULES_FOR_LIBRARIES = """
import py_landlock
add = py_landlock.Landlock.add_path_rule
py_landlock.Landlock.add_path_rule = lambda self, path, access: (
    self if str(path).startswith(__import__("sys").prefix) else add(self, path, access=access)
)"""
NO_LANDLOCK_IN_FORCE = "import py_landlock; py_landlock.Landlock.apply = lambda self: None"
NO_SCOPES = """
import py_landlock.landlock as module
create = module.create_ruleset
def refusing(attributes):
    if attributes.scoped:
        raise OSError(22, "Invalid argument")
    return create(attributes)
module.create_ruleset = refusing"""


@pytest.fixture
def machine(tmp_path, monkeypatch):
    def simulate(code):
        (tmp_path / "sitecustomize.py").write_text(code)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
        why_unavailable.cache_clear()

    yield simulate
    why_unavailable.cache_clear()


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (NO_RULES_FOR_LIBRARIES, "could not read .*site-packages.*/mnt/c"),
        (NO_LANDLOCK_IN_FORCE, "could still read a private file"),
    ],
    ids=["it confines too much", "it confines too little"],
)
def test_grading_stops_and_says_why(course, paper, machine, code, words):
    submit(course, "ann", paper.filled_in(paper.model))
    machine(code)
    with pytest.raises(CourseError, match=words):
        grade(course)
    assert marks_of(course)["ann"].points is None


def test_a_kernel_that_refuses_its_own_scopes_confines(machine):
    machine(NO_SCOPES)
    assert why_unavailable() is None


def test_without_the_sandbox_the_model_answers_are_not_confined_either(course, monkeypatch):
    def new_job(*args):
        raise CourseError(f"confined: {args[-1]}")

    monkeypatch.setattr("classroom.publish.release.new_job", new_job)
    with pytest.raises(CourseError, match="confined: False"):
        grade(course, "ps2", no_sandbox=True)


def test_denials_are_named_even_when_caught_and_right_work_has_none(course, paper, tmp_path):
    (tmp_path / "data.csv").write_text("1")
    attempts = [
        f"open({str(tmp_path / 'data.csv')!r})",
        f"open({str(tmp_path / 'out.csv')!r}, 'w')",
        "__import__('socket').socket()",
    ]
    caught = "".join(f"try: {attempt}\nexcept OSError: pass\n" for attempt in attempts)
    honest = (
        "import asyncio, os, scipy.spatial, sklearn.cluster, matplotlib.pyplot as plt\n"
        "sklearn.cluster.KMeans(1).fit([[0.0], [1.0]]); asyncio.run(asyncio.sleep(0))\n"
        "os.makedirs('a/b'); plt.plot([1]); plt.savefig('a/b/plot.png')"
    )
    submit(course, "ann", with_cell(paper, caught))
    submit(course, "bob", with_cell(paper, honest))
    grade(course, jobs=1)
    marks = marks_of(course)
    assert marks["bob"].notes == []
    assert [note.removeprefix("The sandbox did not let it ") for note in marks["ann"].notes] == [
        f"read {tmp_path}/data.csv, which c.Sandbox.readable would allow.",
        f"write to {tmp_path}/out.csv.",
        "use the network.",
    ]
