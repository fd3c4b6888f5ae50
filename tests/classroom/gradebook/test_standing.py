"""Each standing, and the commands that change it. `cli/test_term.py` plays them in any order."""

import json
import shutil
import zipfile
from datetime import datetime

import pytest

from classroom.course.errors import CourseError
from classroom.course.notebooks import notebook_bytes
from classroom.simulation.downloads import (
    write_canvas_zip,
    write_moodle_worksheet,
    write_moodle_zip,
)
from classroom.simulation.students import SimulatedStudent
from tests.classroom.courses import (
    configure,
    copy_course,
    csv_rows,
    edit_source,
    grade,
    mark_in_formgrader,
    marks_of,
    mlcourse,
    snapshot,
    submit,
)

pytestmark = pytest.mark.slow

WRITTEN = ("which_score", "repeated_column", "better_camera")


@pytest.fixture(scope="module")
def functions(paper):
    """Right functions and no written answer, which is final at once with 17 points."""
    return {name: source for name, source in paper.model.items() if name not in WRITTEN}


@pytest.fixture(scope="module")
def graded(released_course, paper, functions, tmp_path_factory):
    course = copy_course(released_course, tmp_path_factory.mktemp("standing") / "course")
    course = configure(course, "c.LatePolicy.percent_per_day = 10", "c.Course.timezone = 'UTC'")
    rows = (
        "ann,Ann,A,ann@example.edu,71\nben,Ben,B,ben@example.edu,72\ncem,Cem,C,cem@example.edu,73"
    )
    (course.root / "list.csv").write_text(f"id,first name,last name,email,lms_user_id\n{rows}")
    mlcourse(course, "roster", "list.csv")
    mlcourse(course, "due", "ps1", "2027-03-04 12:00")
    submit(course, "ann", paper.filled_in(functions))
    submit(course, "ben", paper.filled_in(functions | {"which_score": "The MAE."}))
    grade(course)
    mark_in_formgrader(course, "ben", "which_score", 2, "Good.")
    return course


@pytest.fixture
def course(graded, tmp_path):
    return copy_course(graded, tmp_path / "course")


def standings(course):
    return {s: (m.standing, m.exported_points(partial=False)) for s, m in marks_of(course).items()}


def next_command(course):
    return mlcourse(course, "status").partition("Next: `")[2].partition("`")[0]


def page(course, student):
    mlcourse(course, "feedback", "ps1")
    return (course.feedback / student / "ps1" / "ps1.html").read_text()


def test_json_gives_the_standing_and_the_written_marks(course):
    _, ben, cem = json.loads(mlcourse(course, "marks", "ps1", "--json"))
    assert (ben["standing"], ben["status"], ben["comments"]) == (
        "final",
        "graded",
        {"which_score": "Good."},
    )
    assert ben["written"]["which_score"] == {
        "points": 2,
        "max_points": 2,
        "earlier_points": None,
        "items": [],
    }
    assert (cem["standing"], cem["reason"]) == ("missing", "nothing was handed in")


@pytest.mark.parametrize(
    ("change", "outdates"),
    [
        (lambda course: edit_source(course, "(2, 7, 60)", "(2, 7, 61)"), True),
        (lambda course: edit_source(course, '"points": 3', '"points": 4'), True),
        (lambda course: (course.source / "ps1" / "data.csv").write_text("1"), True),
        (lambda course: configure(course, "c.Grader.call_seconds = 6"), True),
        (lambda course: shutil.rmtree(course.autograded), True),
        (lambda course: configure(course, "c.Grader.call_seconds = 5.0"), False),
        (lambda course: edit_source(course, "**Example.**", "**For example.**"), False),
    ],
)
def test_what_outdates_a_mark(course, change, outdates):
    change(course)
    course = configure(course)
    assert standings(course)["ann"] == (("outdated", None) if outdates else ("final", 17))
    assert ("of 24 points" in page(course, "ann")) != outdates
    mlcourse(course, "report", "ps1")
    assert ("2 outdated" in (course.root / "reports" / "ps1.html").read_text()) == outdates


def test_a_mark_and_comment_for_an_earlier_answer_reach_no_page(course, paper, functions):
    assert "Good." in page(course, "ben")
    submit(course, "ben", paper.filled_in(functions | {"which_score": "The RMSE."}))
    grade(course)
    assert "17 of 24 points" in page(course, "ben") and "Good." not in page(course, "ben")


def test_a_picture_handed_in_as_a_file_is_part_of_its_answer(course, paper, functions):
    submit(course, "ben", paper.filled_in(functions | {"which_score": "![](plot.png)"}))
    for content, standing in [(b"first", "unmarked"), (b"first", "final"), (b"second", "unmarked")]:
        submit(course, "ben", content, "plot.png")
        grade(course)
        assert standings(course)["ben"][0] == standing
        mark_in_formgrader(course, "ben", "which_score", 1)


def test_withdrawing_excusing_and_dropping_delete_nothing_and_can_be_undone(course):
    before, files = standings(course), snapshot(course.submitted) | snapshot(course.autograded)
    assert "19 of 24" in page(course, "ben")
    decisions = [("withdraw", "ps1", "ben@example.edu"), ("excuse", "ps1", "cem"), ("drop", "ann")]
    for decision in decisions:
        assert "is now" in mlcourse(course, *decision) and "already" in mlcourse(course, *decision)
    assert standings(course) == {"ben": ("missing", None), "cem": ("excused", None)}
    assert "the work was withdrawn" in page(course, "ben") and "19 of" not in page(course, "ben")
    assert "ann was dropped, and stays so" in mlcourse(course, "roster", "list.csv")
    mlcourse(course, "export", "--all")
    table = csv_rows(course.root / "exports" / "term-csv.csv", "student")
    assert {s: row["max_total"] for s, row in table.items()} == {"ben": "24", "cem": "0"}
    for decision in decisions:
        mlcourse(course, *decision, "--undo")
    assert standings(course) == before
    assert snapshot(course.submitted) | snapshot(course.autograded) == files


def test_withdrawn_work_is_not_graded_although_its_student_is_excused(course, paper):
    submit(course, "cem", paper.blank)
    mlcourse(course, "withdraw", "ps1", "cem")
    mlcourse(course, "excuse", "ps1", "cem")
    grade(course)
    assert not (course.autograded / "cem").exists()


def test_status_names_the_next_command_until_all_has_left(course, paper):
    submit(course, "cem", paper.filled_in(paper.model))
    assert next_command(course) == "mlcourse grade ps1"
    grade(course)
    assert next_command(course) == "mlcourse mark ps1"
    for cell in WRITTEN:
        mark_in_formgrader(course, "cem", cell, 1)
    for _ in range(2):
        for command in ("feedback", "export"):
            assert next_command(course) == f"mlcourse {command} ps1"
            mlcourse(course, command, "ps1")
        assert next_command(course) == "mlcourse release ps2"
        mark_in_formgrader(course, "cem", "which_score", 2)


def cem(paper, functions, **changes):
    work = notebook_bytes(paper.filled_in(functions | changes))
    return [SimulatedStudent("cem", "Cem", "C", 73, work)]


@pytest.mark.parametrize(
    ("settling", "points"),
    [
        (("received", "ps1", "cem", "2027-03-05 09:00"), 15.3),
        (("received", "ps1", "cem", "--on-time"), 17),
        (("extend", "ps1", "cem", "2199-01-01"), 17),
    ],
)
def test_late_on_canvas_awaits_its_time(course, paper, functions, tmp_path, settling, points):
    download = write_canvas_zip(tmp_path / "a.zip", cem(paper, functions), "ps1", late=["cem"])
    mlcourse(course, "collect", "ps1", download)
    grade(course)
    assert standings(course)["cem"] == ("unmarked", None)
    assert next_command(course) == "mlcourse received ps1 cem WHEN"
    with pytest.raises(CourseError, match="a hand-in time for cem"):
        mlcourse(course, "export", "ps1")
    mlcourse(course, *settling)
    assert standings(course)["cem"] == ("final", points)


LATE = "Saturday, 6 March 2027, 09:00 AM"


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({}, ("final", 13.6)),
        ({LATE: "some day"}, ("unmarked", None)),
        (
            {"Submitted for grading": '"Sent - Extension granted until: 6 March 2027, 10:00"'},
            ("final", 17),
        ),
        (
            {"Submitted for grading": "Remis - Prolongation jusqu'au vendredi 5 mars 2027 10:00"},
            ("final", 15.3),
        ),
        (
            {"Submitted for grading": "Submitted - Extension granted until: 3/4/2027 10:00"},
            ("unmarked", None),
        ),
        (
            {"Status,": "Status,Due date,", "grading,": 'grading,"Sunday, 7 March 2027, 8:00 AM",'},
            ("final", 17),
        ),
        (
            {"Status,": "Status,Määräaika,", "grading,": 'grading,"7. maaliskuuta 2027, 8.00",'},
            ("final", 17),
        ),
    ],
)
def test_moodles_own_dates_count(course, paper, functions, tmp_path, edits, expected):
    student, when = cem(paper, functions), {"cem": datetime(2027, 3, 6, 9)}
    sheet = write_moodle_worksheet(tmp_path / "sheet.csv", student, "ps1", handed_in=when)
    for old, new in edits.items():
        assert old in sheet.read_text()
        sheet.write_text(sheet.read_text().replace(old, new))
    mlcourse(
        course,
        "collect",
        "ps1",
        write_moodle_zip(tmp_path / "a.zip", student, "ps1"),
        "--sheet",
        sheet,
    )
    grade(course)
    assert standings(course)["cem"] == expected


def send(course, work, day):
    folder = (
        course.root / f"exchange/mlcourse/inbound/cem+ps1+2027-03-{day:02d} 10:00:00.000000 UTC"
    )
    folder.mkdir(parents=True)
    (folder / "ps1.ipynb").write_bytes(work[0].work)


@pytest.mark.parametrize(("choice", "points"), [("1", 17), ("latest", 0)])
def test_a_person_chooses_when_a_late_upload_lowers_the_mark(
    course, paper, functions, choice, points
):
    send(course, cem(paper, functions), day=3)
    send(course, cem(paper, functions, mse=functions["mse"] + "  # Tidied."), day=16)
    mlcourse(course, "collect", "ps1")
    grade(course)
    assert standings(course)["cem"] == ("unmarked", None)
    assert "an earlier upload may earn 17 points" in mlcourse(course, "status")
    assert "Wednesday 3 March 2027" in mlcourse(course, *next_command(course).split()[1:])
    mlcourse(course, "choose", "ps1", "cem", choice)
    mlcourse(course, "collect", "ps1")
    grade(course)
    assert standings(course)["cem"] == ("final", points)


def test_a_late_upload_that_earns_more_needs_no_choice(course, paper, functions):
    send(course, cem(paper, {"mse": functions["mse"]}), day=3)
    send(course, cem(paper, functions), day=5)
    mlcourse(course, "collect", "ps1")
    grade(course)
    assert standings(course)["cem"] == ("final", 15.3)


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path.read_bytes()


def test_odd_uploads_are_graded_within_the_limits(course, paper, functions, tmp_path):
    course, work = (
        configure(course, "c.Grader.submission_megabytes = 1"),
        cem(paper, functions)[0].work,
    )
    submit(course, "folder", work, "ps1 (1).ipynb/ps1.ipynb")
    submit(course, "folder", b"1", "ps1 (1).ipynb/data.csv")
    archives = {
        "zip": {"my work/ps1.ipynb": work, "my work/timestamp.txt": "2030-01-01", "__MACOSX/a": ""},
        "large": {"ps1.ipynb": work, "zeros": bytes(2**21)},
        "outside": {"ps1.ipynb": work, "../up.txt": ""},
    }
    for student, files in archives.items():
        submit(course, student, zipped(tmp_path / "a.zip", files), "ps1.zip")
    grade(course)
    found = standings(course)
    assert [found[s][1] for s in ("folder", *archives)] == [17, 17, None, None]
    assert "submission_megabytes = 1" in marks_of(course)["large"].notes[0]
    mlcourse(course, "feedback", "ps1")
    mlcourse(course, "report", "ps1")
