"""A term that commit e8f348a stored opens whole."""

import contextlib
import json
import sqlite3

import pytest

from classroom.course.folder import Course
from tests.classroom.courses import edit_source, grade, marks_of, mlcourse

STANDINGS = dict.fromkeys(["marked", "wrong", "late", "extended"], "final") | {
    "unmarked": "unmarked",
    "again": "unmarked",
    "failed": "failed",
    "missing": "missing",
}
GRADED = {student for student, standing in STANDINGS.items() if standing != "missing"}


@pytest.fixture
def course(stored_term):
    return stored_term


def standings(course):
    return {student: mark.standing for student, mark in marks_of(course).items()}


def outdated(course):
    return {student for student, standing in standings(course).items() if standing == "outdated"}


def test_every_mark_is_as_it_was_before_and_after_regrading(course):
    before = {
        mark["student"]: mark for mark in json.loads((course.root / "marks.json").read_text())
    }
    before["again"]["points"] -= 1  # That release counted the mark for a replaced answer.
    for _ in range(2):
        now = {s: json.loads(json.dumps(mark.to_json())) for s, mark in marks_of(course).items()}
        assert {s: {key: mark[key] for key in before[s]} for s, mark in now.items()} == before
        assert standings(course) == STANDINGS
        assert now["marked"]["comments"] == {"which_score": "Well put."}
        grade(course)
        # Students read this note too, so grading now leaves its advice out.
        (note,) = before["failed"]["notes"]
        before["failed"]["notes"] = [note.removesuffix(" Ask the student for it again.")]
    assert "extended has until Monday 8 March 2027" in mlcourse(course, "due", "ps1")


def test_a_mark_whose_work_or_test_had_changed_is_outdated(course):
    with (course.submitted / "wrong" / "ps1" / "ps1.ipynb").open("a") as file:
        file.write("\n")
    assert outdated(course) == {"wrong"}
    edit_source(course, "(2, 7, 60)", "(2, 7, 600)")
    assert outdated(course) == GRADED


def test_a_test_that_changed_before_the_upgrade_is_noticed(course):
    edit_source(course, "(2, 7, 60)", "(2, 7, 600)")
    assert outdated(course) == GRADED - {"failed"}


def test_a_class_that_does_not_share_one_hash_is_outdated(course):
    with contextlib.closing(sqlite3.connect(course.root / "gradebook.db")) as database, database:
        database.execute(
            "UPDATE mlcourse_store SET value = json_set(value, '$.grader', 'another') "
            "WHERE kind = 'result' AND key = 'late'"
        )
    assert outdated(course) == GRADED


def test_a_picture_replaced_after_the_upgrade_reopens_its_answer(course):
    path = course.submitted / "marked" / "ps1" / "ps1.ipynb"
    path.write_text(path.read_text().replace('"AAAA"', '"BBBB"'))
    grade(course, students=["marked"])
    assert marks_of(course)["marked"].unmarked == ["which_score"]


def test_its_first_command_gives_the_folder_todays_defaults_and_only_adds(course):
    config, ignore = course.config_file.read_text(), (course.root / ".gitignore").read_text()
    course.root.chmod(0o755)
    assert "now leads nbgrader's commands" in mlcourse(course, "status")
    assert Course.at(course.root).config.Autograde.exporter_class == "classroom.stock.Grade"
    assert course.config_file.read_text().startswith(config)
    assert (course.root / ".gitignore").read_text().startswith(ignore)
    assert course.root.stat().st_mode & 0o077 == 0
    assert " now " not in mlcourse(course, "status")
