"""Folders that earlier commits made, which recorded no version, brought to today's course."""

import json
import shutil
import tarfile

import pytest

from classroom.course.folder import Course
from classroom.course.notebooks import notebook_bytes, read_notebook
from classroom.course.protection import VERSION_FILE, protect
from classroom.publish.new_course import files_given, fresh_files, init_course
from classroom.publish.project_secret import PROJECT, secret_in
from classroom.publish.release import release
from classroom.publish.upgrading.outlines import outline_of
from classroom.publish.upgrading.record import Record, read_record, unrecorded_outlines
from classroom.simulation.students import Paper
from tests.classroom.courses import (
    configure,
    copy_course,
    edit_source,
    grade,
    marks_of,
    mlcourse,
    submit,
)
from tests.classroom.publish.upgrading.versions import (
    graded,
    hand_out,
    material,
    text,
    upgrade,
    write,
)
from tests.classroom.released.make_folders import ARCHIVE, COMMITS, outlines_in

PS1 = "source/ps1/ps1.ipynb"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    parent = tmp_path_factory.mktemp("earlier")
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(parent, filter="data")
    return parent


@pytest.fixture(scope="module")
def today():
    return fresh_files()


@pytest.fixture
def old(made, tmp_path):
    return copy_course(Course.at(made / "e8f348a"), tmp_path / "old")


@pytest.fixture
def new(tmp_path):
    init_course(tmp_path / "new")
    return Course.at(tmp_path / "new")


def test_the_package_knows_the_outlines_of_those_folders(made):
    assert unrecorded_outlines() == outlines_in(made)


def test_a_new_folder_records_its_version_and_needs_no_upgrade(new, today):
    assert read_record(new.root) == Record.of(today)
    assert "nothing to do" in mlcourse(new, "upgrade")


@pytest.mark.parametrize("commit", COMMITS)
def test_an_untouched_folder_becomes_a_new_one_with_its_own_secret(made, commit, today, tmp_path):
    course = copy_course(Course.at(made / commit), tmp_path / "course")
    protect(course)  # As any other command does.
    before, secret = material(course), secret_in(read_notebook(course.root / PROJECT))
    printed = upgrade(course, today)
    assert "conflict" not in printed and "merge" not in printed and "type another" in printed
    assert Record.of(files_given(course.root)) == read_record(course.root) == Record.of(today)
    assert secret_in(read_notebook(course.root / PROJECT)) == secret
    assert "course/primer.ipynb" in material(course).keys() - before.keys()
    upgrade(course, today, "--undo")
    assert material(course) == before


def test_a_lost_record_is_worked_out_again(new, today):
    before = material(new)
    (new.root / VERSION_FILE).unlink()
    upgrade(new, today)
    assert material(new) == before


def test_edits_to_an_earlier_folder_are_told_from_our_own(old, made):
    """The later version is fixed here, so that it is known which of its changes meet theirs."""
    later = files_given(made / "f21c983")
    edit_source(old, "1504feab9a57e3272f42f32370bc0671", "my own words", "project")
    edit_source(old, '"points": 2,', '"points": 4,')
    edit_source(old, "A gas-fired power plant", "Our campus plant")
    edit_source(old, "import Case, check, hidden_cases", "import *", "ps2")
    write(old.root, {"course/03-gradient-descent.ipynb": None})
    old = configure(old, 'c.Course.timezone = "Europe/Paris"')
    protect(old)
    printed = upgrade(old, later)
    wanted = later[PS1].replace(b'"points": 2,', b'"points": 4,')
    assert material(old)[PS1] == wanted.replace(b"A gas-fired power plant", b"Our campus plant")
    assert secret_in(read_notebook(old.root / PROJECT)) == 'secret="my own words"'
    assert "type another" not in printed and "03-gradient" not in printed
    copies = [p.name for p in (old.root / "upgrades/1/ours").rglob("*") if p.is_file()]
    assert copies == ["ps2.ipynb"] and b"import *" in material(old)["source/ps2/ps2.ipynb"]
    own_line = b'\nc.Course.timezone = "Europe/Paris"\n'
    assert old.config_file.read_bytes() == later["nbgrader_config.py"] + own_line


def marks_in(course):
    printed = mlcourse(course, "marks", "ps1", "--json")
    return json.loads(printed[printed.index("[") :])


def test_no_mark_or_standing_of_a_stored_term_changes(stored_term, today, tmp_path):
    wanted = marks_in(copy_course(stored_term, tmp_path / "copy"))
    assert {"final", "unmarked"} <= {mark["standing"] for mark in wanted}
    assert "ps1 is left alone: work has been handed in" in upgrade(stored_term, today)
    assert "classroom.stock.Grade" in stored_term.config_file.read_text()
    assert (stored_term.root / "term.toml").read_bytes() == today["term.toml"]
    assert marks_in(stored_term) == wanted


def test_asking_for_a_graded_assignment_keeps_its_points_and_can_be_undone(stored_term, today):
    wanted, changed = marks_in(stored_term), read_notebook(stored_term.root / PS1)
    changed["cells"][-1]["source"] += "\nprint()"
    later = today | {PS1: notebook_bytes(changed)}
    write(stored_term.source, {"ps1/ps1 (conflicted copy).ipynb": notebook_bytes(changed)})
    assert "outdated until" in upgrade(stored_term, later, "--include", "ps1")
    marks = marks_in(stored_term)
    assert [mark["points"] for mark in marks] == [mark["points"] for mark in wanted]
    assert {mark["standing"] for mark in marks} == {"outdated", "missing"}
    upgrade(stored_term, later, "--undo")
    assert marks_in(stored_term) == wanted


def test_graded_work_keeps_its_cells_even_if_it_is_asked_for(stored_term, today):
    before = (stored_term.root / PS1).read_bytes()
    changed = json.loads(before)
    changed["cells"] += [text("more"), graded("new", "assert True")]
    printed = upgrade(stored_term, today | {PS1: notebook_bytes(changed)}, "--include", "ps1")
    assert "would gain or lose" in printed and (stored_term.root / PS1).read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize("is_upgraded", [False, True])
def test_an_earlier_folder_releases_and_grades(old, today, is_upgraded):
    papers = {"early": Paper(old.root, "ps1")}
    hand_out(old, "ps1")
    if is_upgraded:
        upgrade(old, today, "--include", "ps1")
        assert outline_of(PS1, material(old)[PS1]) == outline_of(PS1, today[PS1])
    papers["ada"], course = Paper(old.root, "ps1"), Course.at(old.root)
    assert release(course, "ps1", thorough=False).kept == []
    for student, paper in papers.items():
        submit(course, student, paper.filled_in(paper.model))
    grade(course)
    marks = marks_of(course)
    tests = [cell for cell in marks["ada"].cells if not cell.awaits_person]
    assert marks["ada"].points == sum(cell.max_points for cell in tests) > 0
    assert marks["early"].points > 0
    assert not [note for note in marks["early"].notes if "edited" in note or "lines" in note]
    shutil.rmtree(course.submitted)
    shutil.rmtree(course.root / "handouts")
    assert "it has been released" in upgrade(course, today | {"source/ps1/more.csv": b"1"})
