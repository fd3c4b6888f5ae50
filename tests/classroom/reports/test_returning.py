"""Groups, and the zip that an LMS takes back."""

import json
import re
import zipfile
from dataclasses import replace
from datetime import datetime

import nbformat
import pytest

from classroom.course.errors import CourseError
from classroom.course.notebooks import notebook_bytes
from classroom.simulation.downloads import (
    write_canvas_sheet,
    write_canvas_zip,
    write_moodle_worksheet,
    write_moodle_zip,
)
from classroom.simulation.students import SimulatedStudent
from tests.classroom.courses import configure, csv_rows, grade, marks_of, mlcourse, submit
from tests.classroom.secrets import leaks_in

pytestmark = pytest.mark.slow

WRITTEN = ("which_score", "repeated_column", "better_camera")


@pytest.fixture
def work(paper):
    """Right functions, signed in a comment, and so final at once with 17 points."""
    functions = {name: source for name, source in paper.model.items() if name not in WRITTEN}
    return lambda word, **more: notebook_bytes(
        paper.filled_in(functions | {"mse": f"{functions['mse']}  # by{word}"} | more)
    )


@pytest.fixture
def students(work):
    people = [
        ("s1", "Ada", "Berg", 1),
        ("s2", "Ada", "Berg", 4711),
        ("s3", "Bo_7", "Ito", 73),
        ("s4", "Cy", "Eze", 74),
    ]
    return [SimulatedStudent(*person, work(person[0])) for person in people]


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def returned(course, lms):
    """What the LMS reads from each file's name, with the file, and what the command said."""
    told = mlcourse(course, "feedback", "ps1", "--to", lms, "--output", "back.zip")
    with zipfile.ZipFile(course.root / "back.zip") as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    if lms == "canvas":
        return {
            tuple(filter(str.isdigit, n.split("_")))[:2]: text for n, text in files.items()
        }, told
    assert all(
        name.split("_")[2:4] == ["assignsubmission", "file/ps1-feedback.html"] for name in files
    )
    return {name.split("_")[1]: text for name, text in files.items()}, told


def signatures(files):
    return {key: " ".join(re.findall(r"# by(\w+)", text)) for key, text in files.items()}


def test_canvas_gets_a_notebook_for_each_final_mark_under_its_latest_upload(
    course, students, work, tmp_path
):
    mlcourse(course, "roster", write_canvas_sheet(tmp_path / "sheet.csv", students, {"ps1": 24}))
    students[3] = replace(students[3], work=work("s4", which_score="Unmarked."))
    mlcourse(course, "collect", "ps1", write_canvas_zip(tmp_path / "a.zip", students, "ps1"))
    second = {
        "itobo_LATE_73_990001_ps1-1.ipynb": work("second"),
        "itobo_LATE_73_990002_data.csv": "1",
    }
    mlcourse(course, "collect", "ps1", zipped(tmp_path / "b.zip", second))
    mlcourse(course, "collect", "ps1", tmp_path / "a.zip")
    grade(course)
    files, told = returned(course, "canvas")
    assert signatures(files) == {
        ("1", "900001"): "s1",
        ("4711", "904711"): "s2",
        ("73", "990001"): "second",
    }
    assert "Held back (unmarked, as answers await marking): s4" in told
    for text in files.values():
        nbformat.validate(json.loads(text))
        shown = "\n".join(cell["source"] for cell in json.loads(text)["cells"])
        assert "17 of 24 points" in shown and leaks_in(shown, "ps1", answers=False) == []
    with pytest.raises(CourseError, match="collect again with --sheet"):
        returned(course, "moodle")


def test_moodle_gets_a_page_under_each_participants_number(course, students, tmp_path):
    sheet = write_moodle_worksheet(tmp_path / "sheet.csv", students, "ps1")
    mlcourse(
        course,
        "collect",
        "ps1",
        write_moodle_zip(tmp_path / "a.zip", students, "ps1"),
        "--sheet",
        sheet,
    )
    grade(course)
    numbers = {row["Identifier"].split()[1]: s for s, row in csv_rows(sheet, "ID number").items()}
    assert signatures(returned(course, "moodle")[0]) == numbers


def test_a_canvas_groups_file_is_graded_once_and_never_a_strangers(
    course, students, work, tmp_path
):
    mlcourse(course, "roster", write_canvas_sheet(tmp_path / "sheet.csv", students, {"ps1": 24}))
    download = zipped(
        tmp_path / "a.zip",
        {"team_1_4711_9001_ps1.ipynb": work("team"), "ezecy_74_9002_ps1.ipynb": work("s4")},
    )
    assert "run `mlcourse groups`" in mlcourse(course, "collect", "ps1", download)
    (tmp_path / "groups.csv").write_text(
        'name,canvas_user_id,user_id,login_id,sections,group_name\n"Berg, Ada",4711,s2,,A,Team 1\n'
        '"Ito, Bo",73,s3,,A,team 1\n"Eze, Cy",74,s4,,A,\n'
    )
    mlcourse(course, "groups", "ps1", tmp_path / "groups.csv")
    assert "No work so far from: s1\n" in mlcourse(course, "collect", "ps1", download)
    assert len(grade(course).graded) == 2
    mlcourse(course, "export", "ps1", "--to", "canvas", "--output", "up.csv")
    assert {
        s: r["ps1"] for s, r in csv_rows(course.root / "up.csv", "SIS User ID").items() if s
    } == dict.fromkeys(["s2", "s3", "s4"], "17")
    files = returned(course, "canvas")[0]
    assert signatures(files) == {("4711", "9001"): "team", ("74", "9002"): "s4"}
    assert "Berg" not in files["4711", "9001"]

    mlcourse(course, "drop", "s2")
    assert grade(course, force=True).graded == ["s2", "s4"] and marks_of(course)["s3"].points == 17
    mlcourse(course, "withdraw", "ps1", "s3")
    assert marks_of(course)["s3"].standing == "missing"


def test_a_moodle_groups_number_may_equal_a_strangers(course, students, work, tmp_path):
    course = configure(course, "c.LatePolicy.percent_per_day = 10", "c.Course.timezone = 'UTC'")
    when = dict.fromkeys(["s2", "s3"], datetime(2027, 3, 5, 9))
    sheet = write_moodle_worksheet(tmp_path / "sheet.csv", students, "ps1", handed_in=when)
    names = iter(["Group", "Default group", "Team Ada Berg", "Team Ada Berg", ""])
    sheet.write_text(
        re.sub(r"(Email address|\.edu),", lambda m: f"{m[0]}{next(names)},", sheet.read_text())
    )
    numbers = {s: row["Identifier"].split()[1] for s, row in csv_rows(sheet, "ID number").items()}
    download = zipped(
        tmp_path / "a.zip",
        {f"Team Ada Berg_{numbers['s1']}_assignsubmission_file/ps1.ipynb": work("team")},
    )
    mlcourse(course, "roster", sheet)
    mlcourse(course, "due", "ps1", "2027-03-04")
    with pytest.raises(CourseError, match="could be matched"):
        mlcourse(course, "collect", "ps1", download, "--sheet", sheet)
    mlcourse(course, "groups", "ps1", sheet)
    mlcourse(course, "collect", "ps1", download, "--sheet", sheet)
    grade(course)
    assert [mark.points for mark in marks_of(course).values()] == [None, 15.3, 15.3, None]
    mlcourse(course, "extend", "ps1", "s3", "2027-03-06")
    mlcourse(course, "export", "ps1", "--to", "moodle", "--sheet", sheet, "--output", "up.csv")
    assert [r["Grade"] for r in csv_rows(course.root / "up.csv", "ID number").values()] == [
        "",
        "70.83",
        "70.83",
        "",
    ]
    assert signatures(returned(course, "moodle")[0]) == {
        numbers["s2"]: "team",
        numbers["s3"]: "team",
    }
    mlcourse(course, "extend", "ps1", "s3", "--clear")
    assert marks_of(course)["s2"].points == 15.3


def test_members_who_handed_in_different_work_await_a_choice(course, work, tmp_path):
    (tmp_path / "list.csv").write_text("id;Team\nann;A\nben;A\n")
    mlcourse(course, "roster", tmp_path / "list.csv")
    submit(course, "ann", work("ann", mae="def mae(y, p):\n    return 0"))
    submit(course, "ben", work("ben"))
    mlcourse(course, "groups", "ps1", tmp_path / "list.csv")
    grade(course)
    assert {mark.standing for mark in marks_of(course).values()} == {"unmarked"}
    mlcourse(course, "withdraw", "ps1", "ann")
    grade(course)
    assert [(m.standing, m.points) for m in marks_of(course).values()] == [("final", 17)] * 2
    mlcourse(course, "groups", "ps1", "--clear")
    assert [mark.standing for mark in marks_of(course).values()] == ["missing", "final"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("ann,A\nzed,A", "line 3: zed is not on the roster"),
        ("ann,A\nann,B", "line 3: ann is in A too"),
        ("ann,A 1\nben,A-1", "too alike"),
    ],
)
def test_a_list_of_groups_in_doubt_is_refused(course, tmp_path, rows, cause):
    (tmp_path / "list.csv").write_text("id\nann\nben\n")
    mlcourse(course, "roster", tmp_path / "list.csv")
    (tmp_path / "list.csv").write_text(f"id,group\n{rows}\n")
    with pytest.raises(CourseError, match=cause):
        mlcourse(course, "groups", "ps1", tmp_path / "list.csv")
    assert "0 groups" in mlcourse(course, "groups", "ps1")
