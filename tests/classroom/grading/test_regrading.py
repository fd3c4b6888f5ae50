"""What is graded again, and what survives it."""

import json
import os
from datetime import datetime, timedelta

import pytest
from nbgrader.api import Gradebook

from classroom.course.errors import CourseError
from classroom.gradebook.opening import open_gradebook
from classroom.publish.release import release
from classroom.simulation.students import hand_in, simulated_class
from tests.classroom.courses import (
    configure,
    copy_course,
    edit_source,
    grade,
    marks_of,
    mlcourse,
    run,
    snapshot,
    submit,
)

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def graded_once(released_course, paper, tmp_path_factory):
    course = copy_course(released_course, tmp_path_factory.mktemp("regrading") / "course")
    submit(course, "ann", paper.filled_in(paper.model))
    submit(
        course, "ben", paper.filled_in(paper.model | {"mae": paper.mistakes["mae"]["sum-for-mean"]})
    )
    grade(course, "ps1")
    with Gradebook(course.db_url) as gradebook:
        gradebook.add_student("cem")
        for student in ("ann", "ben"):
            found = gradebook.find_grade("which_score", "ps1", "ps1", student)
            found.manual_score, found.needs_manual_grade = 1.5, False
            gradebook.find_comment("mse", "ps1", "ps1", student).manual_comment = "Neat."
        gradebook.db.commit()
    return course


@pytest.fixture
def course(graded_once, tmp_path):
    return copy_course(graded_once, tmp_path / "course")


def test_marks_as_json(course):
    ann, ben, cem = json.loads(run(course, "mlcourse", "marks", "ps1", "--json").stdout)
    assert (ann["status"], ann["points"], ann["max_points"], ann["notes"]) == (
        "graded",
        18.5,
        24,
        [],
    )
    assert list(ann["exercises"])[:3] == ["mse", "rmse", "mae"] and len(ann["exercises"]) == 8
    message = ben["exercises"]["mae"].pop("message")
    assert ben["exercises"]["mae"] == {"points": 0, "max_points": 1, "mistake": "sum-for-mean"}
    assert "does not divide" in message and 'lecture 2, "Four ways to score a fit"' in message
    assert (cem["status"], cem["points"], cem["exercises"]) == ("missing", None, {})


def test_nbgrader_reads_the_same_totals(course):
    with Gradebook(course.db_url) as gradebook:
        scores = {s.student_id: s.score for s in gradebook.assignment_submissions("ps1")}
    assert scores == {"ann": 18.5, "ben": 17.5}


def test_only_changed_work_is_graded_again(course, paper):
    os.utime(course.submitted / "ann/ps1/ps1.ipynb", (0, 0))
    assert grade(course, "ps1").graded == []
    submit(course, "ben", paper.filled_in(paper.model))
    assert marks_of(course)["ben"].standing == "outdated"
    assert grade(course, "ps1").graded == ["ben"]
    assert marks_of(course)["ben"].points == 18.5
    (course.autograded / "ann/ps1/ps1.ipynb").unlink()
    assert grade(course, "ps1").graded == ["ann"]


def test_an_upgrade_outdates_nothing_until_some_are_graded_by_its_checks(course, monkeypatch):
    monkeypatch.setattr("classroom.grading.run.checks_version", lambda: "newer")
    assert [mark.standing for mark in marks_of(course).values()][:2] == ["unmarked"] * 2
    grade(course, "ps1", students=["ann"])
    assert [mark.standing for mark in marks_of(course).values()][:2] == ["unmarked", "outdated"]
    assert grade(course, "ps1").graded == ["ben"]


def test_manual_marks_survive_and_changed_answers_are_flagged(course, paper):
    changes = {"which_score": "On reflection, the MAE.", "mse": paper.model["mse"] + "  # Tidied."}
    submit(course, "ann", paper.filled_in(paper.model | changes))
    grade(course, "ps1", force=True)
    ann, ben, _ = marks_of(course).values()
    assert (ann.points, ben.points) == (17, 17.5)
    assert ann.to_json()["written"]["which_score"]["earlier_points"] == 1.5
    assert ann.comments == ben.comments == {("ps1", "mse"): "Neat."}
    assert ann.flagged and "which_score" in ann.unmarked and "mse, which_score" in ann.notes[0]
    assert not ben.flagged and "which_score" not in ben.unmarked
    grade(course, "ps1", students=["ann"], force=True)
    assert marks_of(course)["ann"] == ann


def test_a_broken_second_upload_keeps_the_manual_marks_for_the_third(course, paper):
    submit(course, "ann", b"{")
    grade(course, "ps1")
    assert marks_of(course)["ann"].points is None
    submit(course, "ann", paper.filled_in(paper.model))
    grade(course, "ps1")
    assert (marks_of(course)["ann"].points, marks_of(course)["ann"].flagged) == (18.5, False)


def test_mending_a_hidden_test_takes_one_command(course, paper):
    only_short = "def rmse(y, p):\n    return mse(y, p) ** 0.5 if len(y) < 100 else 0"
    submit(course, "ben", paper.filled_in(paper.model | {"rmse": only_short}))
    grade(course, "ps1")
    assert marks_of(course)["ben"].points == 18.5
    edit_source(course, "for n in (2, 7, 60)", "for n in (2, 7, 600)")
    assert grade(course, "ps1").graded == ["ann", "ben"]
    assert [mark.points for mark in marks_of(course).values()] == [18.5, 17.5, None]


def test_waiving_takes_one_command_and_can_be_undone(course):
    run(course, "mlcourse", "waive", "ps1", "mae")
    assert [mark.points for mark in marks_of(course).values()] == [18.5, 18.5, None]
    mlcourse(course, "waive", "ps1", "check_mae", "--undo")
    assert marks_of(course)["ben"].points == 17.5
    with pytest.raises(CourseError, match="has no exercise 'mea'"):
        mlcourse(course, "waive", "ps1", "mea")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"check_mae"', '"check_mean_error"', "cannot be added, removed, renamed"),
        ("np.mean(errors**2)", "np.sum(errors**2)", "earns 0 of 2 points in check_mse"),
        ("### END SOLUTION", "", "cannot be released.*solution"),
    ],
)
def test_a_change_that_cannot_be_taken_leaves_everything_as_it_was(course, old, new, message):
    edit_source(course, old, new)
    before = snapshot(course.root)
    with pytest.raises(CourseError, match=message):
        release(course, "ps1")
    assert snapshot(course.root) == before


def test_late_penalties_follow_manual_marks_and_extensions(course):
    course = configure(course, "c.LatePolicy.percent_per_day = 10")
    for student in ("ann", "ben"):
        (course.submitted / student / "ps1/timestamp.txt").write_text("2027-03-02 14:00:00 +0100")
    with Gradebook(course.db_url) as gradebook:
        gradebook.update_or_create_assignment("ps1", duedate="2027-03-01 12:00:00 UTC")
        gradebook.grant_extension("ps1", "ben", days=1)
    grade(course, "ps1")
    ann, ben, _ = marks_of(course).values()
    assert (ann.timestamp, ann.seconds_late) == (
        datetime(2027, 3, 2, 13),
        timedelta(hours=25).total_seconds(),
    )
    assert (ann.points, ben.points) == (pytest.approx(18.5 * 0.8), pytest.approx(17.5 * 0.9))
    with Gradebook(course.db_url) as gradebook:
        assert gradebook.find_submission("ps1", "ann").late_submission_penalty == pytest.approx(3.7)


def test_marks_do_not_depend_on_order_or_jobs(course, paper):
    hand_in(simulated_class(course.root, "ps1", 8), course.submitted, "ps1")
    lucky = "def mae(y, p):\n    return abs(y - p).mean() * np.random.rand()"
    for student in ("a", "m", "z"):
        submit(course, student, paper.filled_in(paper.model | {"mae": lucky}))
    grade(course, "ps1", jobs=1)
    first = marks_of(course)
    grade(course, "ps1", jobs=3, force=True)
    assert marks_of(course) == first
    assert first["a"].cells == first["m"].cells == first["z"].cells


def test_a_gradebook_from_a_later_release_is_refused(course):
    with open_gradebook(course) as book:
        book.connection.exec_driver_sql("UPDATE mlcourse_store SET version = 3")
        book.commit()
    with pytest.raises(CourseError, match="newer mlcourse"):
        marks_of(course)


def test_work_in_a_copy_beside_the_blank_is_graded_and_two_copies_are_not_guessed(course, paper):
    for student, copies in [("one", 1), ("two", 2)]:
        submit(course, student, paper.blank)
        for number in range(copies):
            work = paper.filled_in(paper.model | {"which_score": f"Attempt {number}."})
            submit(course, student, work, f"ps1-Copy{number + 1}.ipynb")
    grade(course, "ps1")
    one, two = (marks_of(course)[student] for student in ("one", "two"))
    assert (one.points, two.points) == (17, None)
    assert one.notes == ["ps1.ipynb is blank, and the work was handed in as ps1-Copy1.ipynb."]
    assert "Rename one to ps1.ipynb" in two.notes[0]
