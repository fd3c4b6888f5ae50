"""`mlcourse upgrade` on a whole folder, between invented versions."""

import itertools
import json
import os
import shutil
import stat
from copy import deepcopy
from unittest.mock import patch

import filelock
import pytest

from classroom.course.errors import CourseError
from classroom.course.protection import VERSION_FILE
from classroom.publish.upgrading.record import Record
from classroom.publish.upgrading.steps import Undoing, Upgrade
from tests.classroom.courses import configure, copy_course
from tests.classroom.publish.upgrading.versions import (
    CONFIG,
    graded,
    hand_out,
    made_by,
    material,
    notebook,
    sources,
    text,
    upgrade,
    write,
)

ONE, TWO, PS1 = "course/1.ipynb", "course/2.ipynb", "source/ps1/ps1.ipynb"
OLD = {
    "nbgrader_config.py": CONFIG,
    ONE: notebook(text("a"), text("b")),
    TWO: notebook(text("a"), text("b")),
    "course/dropped.png": b"picture",
    PS1: notebook(text("q"), graded("t", "old")),
    "release/ps1/ps1.ipynb": notebook(text("q"), graded("t", "released")),
}
NEW = {
    "nbgrader_config.py": CONFIG.replace(b"120", b"240"),
    ONE: notebook(text("a", "Our a."), text("b")),
    TWO: notebook(text("a", "Our a."), text("b", "Our b.")),
    PS1: notebook(text("q"), graded("t", "new")),
    "release/ps1/ps1.ipynb": notebook(text("q"), graded("t", "released anew")),
    "source/ps1/data.csv": b"1,2",
    "source/ps2/ps2.ipynb": notebook(text("q")),
}
EDITS = {
    TWO: notebook(text("a", "Their a."), text("b")),
    PS1: notebook(text("q", "Their q."), graded("t", "old")),
    "course/own.ipynb": notebook(text("own")),
}


@pytest.fixture
def course(tmp_path):
    course = made_by(OLD, tmp_path / "cours [d'été]")
    write(course.root, EDITS)
    return course


def read(course, path):
    return sources((course.root / path).read_bytes())


def files_of(course, name):
    return {path: content for path, content in material(course).items() if f"/{name}/" in path}


def test_it_shows_the_plan_first_and_changes_nothing_unless_told(course):
    before = material(course)
    plan = [
        "  renew  course/1.ipynb",
        "  merge  course/2.ipynb",
        '           conflict, the cell "Their a.": we both changed it',
        "  remove course/dropped.png",
        "  renew  nbgrader_config.py",
        "  renew  release/ps1/ps1.ipynb",
        "  add    source/ps1/data.csv",
        "  merge  source/ps1/ps1.ipynb",
        "  add    source/ps2/ps2.ipynb",
    ]
    for printed in (upgrade(course, NEW, "--dry-run"), upgrade(course, NEW, answer="n")):
        assert printed.splitlines()[1 : len(plan) + 1] == plan
    assert material(course) == before
    assert not [*course.root.glob("upgrades"), *course.root.glob("gradebook.db")]


def test_it_keeps_their_edits_and_puts_our_side_outside_the_material(course):
    course.source.chmod(0o750)
    printed = upgrade(course, NEW, "--yes", answer=None)
    assert material(course).keys() == {*NEW, "course/own.ipynb", VERSION_FILE}
    assert read(course, ONE) == sources(NEW[ONE])
    assert read(course, TWO) == ["Their a.", "Our b."]
    assert read(course, PS1) == ["Their q.", "new"]
    assert read(course, f"upgrades/1/ours/{TWO}") == ["Our a.", "Our b."]
    assert f"upgrades/1/ours/{TWO}" in printed and "mlcourse release ps1" in printed
    assert stat.S_IMODE((course.root / "upgrades").stat().st_mode) == 0o750


def test_a_second_run_does_nothing_and_a_later_version_raises_no_old_conflict(course):
    upgrade(course, NEW)
    once = material(course)
    printed = upgrade(course, NEW, answer=None)
    assert "nothing to do" in printed and f"upgrades/1/ours/{TWO}" in printed
    assert material(course) == once and not (course.root / "upgrades" / "2").exists()
    (course.root / "upgrades/1/ours" / TWO).unlink()
    later = NEW | {TWO: notebook(text("a", "Our a."), text("b", "Our later b."))}
    assert "conflict" not in upgrade(course, later)
    assert read(course, TWO) == ["Their a.", "Our later b."]
    upgrade(course, later, "--undo")
    assert material(course) == once


def test_what_they_deleted_stays_deleted_and_what_they_changed_is_not_removed(course):
    shutil.rmtree(course.source / "ps1")
    own = {"course/dropped.png": b"theirs", "source/ps2/mine.ipynb": notebook(text("own"))}
    write(course.root, own | {ONE: None})
    assert "you have an assignment of that name" in upgrade(course, NEW)
    after = material(course)
    assert own.items() <= after.items()
    assert not {ONE, PS1, "source/ps1/data.csv", "source/ps2/ps2.ipynb"} & after.keys()
    (course.source / "ps2").rename(course.source / "mine")
    upgrade(course, NEW)
    assert course.assignments() == ["ps2", "mine"]


def test_work_in_release_is_left_as_it_is(course):
    solved = {"release/ps1/ps1.ipynb": notebook(text("q", "My answer."), graded("t", "released"))}
    write(course.root, solved)
    upgrade(course, NEW)
    assert solved.items() <= material(course).items() and read(course, PS1)[1] == "new"


def test_folders_are_found_where_the_configuration_puts_them(course):
    course.source.rename(course.root / "masters")
    course = configure(course, 'c.CourseDirectory.source_directory = "masters"')
    upgrade(course, NEW)
    assert read(course, "masters/ps1/ps1.ipynb") == ["Their q.", "new"]
    assert not (course.root / "source").exists()


def test_the_group_may_change_what_is_added_to_a_shared_folder(course):
    course, mask = configure(course, "c.CourseDirectory.groupshared = True"), os.umask(0o022)
    try:
        upgrade(course, NEW)
    finally:
        os.umask(mask)
    assert (course.source / "ps2" / "ps2.ipynb").stat().st_mode & stat.S_IWGRP


def test_a_broken_or_linked_file_waits_for_a_later_run(course, tmp_path):
    write(course.root, {ONE: b"{"})
    shared = (course.source / "ps1").rename(tmp_path / "shared")
    (course.source / "ps1").symlink_to(shared)
    printed = upgrade(course, NEW)
    assert "is not a notebook" in printed and "through a link" in printed
    assert [path.read_bytes() for path in shared.iterdir()] == [EDITS[PS1]]
    write(course.root, {ONE: OLD[ONE]})
    upgrade(course, NEW)
    assert read(course, ONE) == sources(NEW[ONE])


@pytest.mark.parametrize(
    "sign",
    [
        "submitted/ada/ps1/ps1.ipynb",
        "exchange/default_course/outbound/ps1/ps1.ipynb",
        "site/ps1.html",
        "gradescope/ps1.zip",
        "a handout",
    ],
)
def test_an_assignment_that_students_may_have_is_left_alone(course, sign):
    course = configure(course, 'c.Exchange.root = "exchange"')
    hand_out(course, "ps1") if sign == "a handout" else write(course.root, {sign: b""})
    before = files_of(course, "ps1")
    assert "`--include ps1`" in upgrade(course, NEW)
    assert files_of(course, "ps1") == before and read(course, ONE) == sources(NEW[ONE])


def test_it_can_be_asked_for_later_and_taken_back_alone(course):
    hand_out(course, "ps1")
    write(course.root, {"release/ps1/ps1.ipynb": None})
    upgrade(course, NEW)
    without = material(course)
    upgrade(course, NEW, "--include", "ps1")
    assert read(course, PS1) == ["Their q.", "new"]
    upgrade(course, NEW, "--undo")
    assert material(course) == without


def test_undoing_puts_every_byte_back(course):
    before = material(course)
    upgrade(course, NEW)
    assert "upgrades/1/ours" not in upgrade(course, NEW, "--undo")
    assert material(course) == before and not (course.source / "ps2").exists()
    with pytest.raises(CourseError, match="left to undo"):
        upgrade(course, NEW, "--undo")


def test_undoing_keeps_the_edits_made_since(course):
    upgrade(course, NEW)
    since = {
        ONE: notebook(text("a", "Our a."), text("b", "Later b.")),
        TWO: notebook(text("a", "Their a."), text("b", "Later b.")),
        "source/ps2/ps2.ipynb": notebook(text("q", "Later q.")),
    }
    write(course.root, since)
    assert f"upgrades/1/earlier/{TWO}" in upgrade(course, NEW, "--undo")
    assert read(course, ONE) == ["About a.", "Later b."]
    assert read(course, TWO) == ["Their a.", "Later b."]
    assert read(course, f"upgrades/1/earlier/{TWO}") == ["Their a.", "About b."]
    assert read(course, "source/ps2/ps2.ipynb") == ["Later q."]
    upgrade(course, NEW)
    assert read(course, ONE) == ["Our a.", "Later b."]


def test_undoing_leaves_alone_what_students_got_since_until_it_is_asked_for(course):
    write(course.root, {"release/ps1/ps1.ipynb": None})
    before = material(course)
    upgrade(course, NEW)
    hand_out(course, "ps1")
    handed_out = files_of(course, "ps1")
    assert "`--include ps1`" in upgrade(course, NEW, "--undo")
    assert files_of(course, "ps1") == handed_out and material(course)[ONE] == OLD[ONE]
    upgrade(course, NEW, "--undo", "--include", "ps1")
    shutil.rmtree(course.root / "handouts")
    assert material(course) == before


class Stopped(BaseException):
    pass


def is_stopped(step, after):
    """Carry it out, but stop for good once so many files have been renamed or deleted."""
    counter = itertools.count()

    def failing(real):
        def call(path, *args, **options):
            if os.path.lexists(path) and next(counter) >= after:
                raise Stopped
            return real(path, *args, **options)

        return call

    try:
        with patch("os.replace", failing(os.replace)), patch("os.unlink", failing(os.unlink)):
            step.carry_out()
    except Stopped:
        return True
    return False


def forwards(course):
    return Upgrade.prepare(course, None, NEW, ())


def backwards(course):
    return Undoing.prepare(course, None, ())


@pytest.fixture
def unrecorded(course):
    """The same folder, as a version that recorded nothing would have made it."""
    known = {path: {"earlier": outline} for path, outline in Record.of(OLD).files.items()}
    (course.root / VERSION_FILE).unlink()
    with patch("classroom.publish.upgrading.steps.unrecorded_outlines", lambda: deepcopy(known)):
        yield course


def test_deleting_what_we_delete_too_does_not_pass_for_our_version(unrecorded):
    write(unrecorded.root, {TWO: notebook(text("b"))})
    upgrade(unrecorded, OLD | {TWO: notebook(text("b"), text("new"))})
    assert read(unrecorded, TWO) == ["About b.", "About new."]


def test_a_file_copied_in_from_our_version_does_not_hide_the_others(unrecorded):
    write(unrecorded.root, {TWO: NEW[TWO], "source/ps2/ps2.ipynb": NEW["source/ps2/ps2.ipynb"]})
    upgrade(unrecorded, NEW)
    assert read(unrecorded, ONE) == sources(NEW[ONE])


@pytest.mark.slow
@pytest.mark.parametrize("stopped", [forwards, backwards])
@pytest.mark.parametrize("folder", ["course", "unrecorded"])
def test_stopped_at_any_step_it_can_be_finished_or_taken_back(folder, stopped, tmp_path, request):
    course = request.getfixturevalue(folder)
    whole, before = copy_course(course, tmp_path / "whole"), material(course)
    forwards(whole).carry_out()
    after = material(whole)
    for steps in itertools.count():
        cut = copy_course(course if stopped is forwards else whole, tmp_path / f"cut {steps}")
        if not is_stopped(stopped(cut), steps):
            break
        assert all(c in (before.get(p), after.get(p)) for p, c in material(cut).items())
        if material(cut) != before:
            backwards(other := copy_course(cut, tmp_path / f"back {steps}")).carry_out()
            assert material(other) == before
        forwards(cut).carry_out()
        assert material(cut) == after and list(cut.root.glob(f"upgrades/*/ours/{TWO}"))
        if steps or stopped is forwards:  # Or else nothing was begun, and that was a new upgrade.
            backwards(cut).carry_out()
            assert material(cut) == before
    assert steps > len(NEW)


def test_an_edit_made_while_it_was_stopped_is_kept(course):
    steps = itertools.count()
    while material(course)[ONE] == OLD[ONE]:
        assert is_stopped(forwards(course), next(steps))
    later = {ONE: notebook(text("a", "Our a."), text("b", "Later b.")), PS1: OLD[PS1]}
    write(course.root, later)
    assert "stopped half-way" in upgrade(course, NEW)
    assert read(course, ONE) == ["Our a.", "Later b."] and read(course, PS1) == sources(NEW[PS1])
    upgrade(course, NEW, "--undo")
    assert read(course, ONE) == ["About a.", "Later b."] and read(course, PS1) == sources(OLD[PS1])


def test_a_file_saved_after_the_plan_was_shown_stops_it(course):
    step = forwards(course)
    write(course.root, {PS1: notebook(text("saved"))})
    before = material(course)
    with pytest.raises(CourseError, match="was saved while"):
        step.carry_out()
    assert material(course) == before


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"version": "10.0"}, "at mlcourse 10.0"),
        ({"format": 2}, "Install that version"),
        ({"files": None}, "is damaged"),
    ],
)
@pytest.mark.parametrize("args", [[], ["--undo"]])
def test_a_newer_or_damaged_record_is_refused(course, record, message, args):
    path = course.root / VERSION_FILE
    path.write_text(json.dumps(json.loads(path.read_bytes()) | record))
    before = material(course)
    with pytest.raises(CourseError, match=message):
        upgrade(course, NEW, *args)
    assert material(course) == before


def test_it_waits_for_no_other_command(course):
    with filelock.FileLock(course.work / "lock"), pytest.raises(CourseError, match="Another"):
        upgrade(course, NEW)


@pytest.mark.parametrize(
    ("files", "args", "message"),
    [
        ({"classroom/__init__.py": b""}, [], "git pull"),
        ({}, ["--include", "ps9"], "no assignment 'ps9'"),
        ({VERSION_FILE: None}, [], "nothing to upgrade"),
    ],
)
def test_other_refusals(course, files, args, message):
    write(course.root, files)
    with pytest.raises(CourseError, match=message):
        upgrade(course, NEW, *args)
