import csv
import json
from dataclasses import replace
from datetime import datetime

import pytest
import sqlalchemy as sql

from classroom.course.errors import CourseError
from classroom.gradebook.database import open_gradebook
from classroom.grading.run import grade
from classroom.intake.roster import load_roster
from classroom.reports.export import export
from classroom.simulation.downloads import write_moodle_worksheet, write_moodle_zip
from classroom.simulation.students import simulated_class
from tests.classroom.courses import configure, copy_course, marks_of, run, submit

ROSTER = """id,first name,last name,email,lms_user_id
full,Ada,Berg,full@x.edu,71
blank,Ada,Berg,blank@x.edu,72
broken,=1+1,@Ito,broken@x.edu,73
absent,Inês,Eze,absent@x.edu,74
"""
CANVAS = (
    "\ufeffStudent;ID;SIS User ID;SIS Login ID;Section;Notes;ps10 (9);Problem Set 1 (51);Total\r\n"
    "    Points Possible;;;;;;5,00;{maximum};(read only)\r\n"
    '"Berg, Ada";72;;b;"A; B";"said ""hi""\r\ntwice";4,50;{blank};007\r\n'
    "\r\n"
    '"Berg, Ada";71;;f;A; spaced ;;"{full}";1,0\r\n'
    "Ito;73;;x;A;;;3,00;\r\n"
    "Eze;74;;y;A;;;;\r\n"
    "Stranger;99;;z;A;;;;"
)


def mark_by_hand(course):
    """Full points for each written answer that awaits a person."""
    with open_gradebook(course) as book:
        book.connection.execute(
            sql.text(
                "UPDATE grade SET needs_manual_grade = 0, manual_score = "
                "(SELECT max_score FROM grade_cells WHERE id = grade.cell_id) "
                "WHERE needs_manual_grade"
            )
        )
        book.commit()


@pytest.fixture(scope="module")
def unmarked(released_course, paper, tmp_path_factory):
    course = copy_course(released_course, tmp_path_factory.mktemp("export") / "course")
    (course.root / "list.csv").write_text(ROSTER, encoding="utf-8")
    load_roster(course, course.root / "list.csv")
    submit(course, "full", paper.filled_in(paper.model))
    submit(course, "blank", paper.blank)
    submit(course, "broken", b'{"cells": [')
    grade(course, "ps1", jobs=1)
    return course


@pytest.fixture
def marked(unmarked, tmp_path):
    course = copy_course(unmarked, tmp_path / "course")
    mark_by_hand(course)
    return course


@pytest.fixture
def top(marked):
    return f"{marks_of(marked)['full'].max_points:g}"


def rows(path, key):
    return {row[key]: row for row in csv.DictReader(path.read_text("utf-8-sig").splitlines())}


def filled(course, text, to, assignment="ps1", **options):
    (course.root / "sheet.csv").write_bytes(text.encode())
    done = export(course, assignment, to, sheet=course.root / "sheet.csv", **options)
    return done.path.read_bytes().decode(), "\n".join(done.notes)


def test_unmarked_answers_need_partial(unmarked, tmp_path):
    with pytest.raises(CourseError, match="--partial"):
        export(unmarked, "ps1", "csv", output=tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()
    done = export(unmarked, "ps1", "csv", output=tmp_path / "out.csv", partial=True)
    row = rows(done.path, "student")["full"]
    assert (row["status"], float(row["points"])) == ("partial", marks_of(unmarked)["full"].points)
    assert "partial" in done.notes[-1]


def test_only_graded_work_has_points_and_names_stay_text(marked, top):
    done = export(marked, "ps1", "csv")
    table = rows(done.path, "student")
    assert {student: (row["status"], row["points"]) for student, row in table.items()} == {
        "full": ("graded", top),
        "blank": ("graded", "0"),
        "broken": ("failed", ""),
        "absent": ("missing", ""),
    }
    assert (table["broken"]["first_name"], table["broken"]["last_name"]) == ("'=1+1", "'@Ito")
    assert table["absent"]["first_name"] == "Inês"
    assert [note.split(": ")[-1] for note in done.notes] == ["broken.", "absent."]


def test_points_for_work_that_has_been_replaced_stay_behind(marked, paper):
    submit(marked, "blank", paper.filled_in(paper.model))
    done = export(marked, "ps1", "csv")
    row = rows(done.path, "student")["blank"]
    assert (row["status"], row["points"]) == ("outdated", "")
    assert any("outdated" in note and "blank" in note for note in done.notes)


def test_the_term_names_what_its_total_lacks(marked, top):
    table = rows(export(marked, None, "csv").path, "student")
    assert [table["full"][key] for key in ("ps1", "total", "notes")] == [top, top, ""]
    assert [table["broken"][key] for key in ("ps1", "total", "notes")] == ["", "", "ps1 failed"]


@pytest.mark.parametrize(("to", "key"), [("canvas", "SIS User ID"), ("moodle", "ID number")])
def test_without_a_sheet_the_file_is_built_from_the_roster(marked, top, to, key):
    table = rows(export(marked, "ps1", to).path, key)
    assert [table[s]["ps1"] for s in ("full", "blank", "broken", "absent")] == [top, "0", "", ""]


@pytest.mark.parametrize("assignment", ["ps1", None])
def test_a_canvas_sheet_changes_in_the_graded_cells_alone(marked, assignment):
    before = CANVAS.format(maximum="12,50", full="", blank="1,00")
    after, notes = filled(marked, before, "canvas", assignment)
    assert after == CANVAS.format(maximum="12,50", full="12,5", blank="0")
    for told in ("scaled", "Line 9, Stranger", "broken (3,00)", "blank (1,00 to 0)"):
        assert told in notes


def test_scaling_can_be_refused_and_an_excused_student_stays_excused(marked, top):
    before = CANVAS.format(maximum="12,50", full="", blank="EX")
    after, notes = filled(marked, before, "canvas", scale=False)
    assert after == CANVAS.format(maximum="12,50", full=top, blank="EX")
    assert "above the sheet's maximum" in notes


def test_a_column_is_never_guessed(marked, top):
    sheet = CANVAS.replace("Problem Set 1", "Regression")
    before = sheet.format(maximum=top, full="", blank="")
    with pytest.raises(CourseError, match=r"--column .*'Regression \(51\)'"):
        filled(marked, before, "canvas")
    after, _ = filled(marked, before, "canvas", columns=["regression"])
    assert after == sheet.format(maximum=top, full=top, blank="0")
    with pytest.raises(CourseError, match="not Moodle's grading worksheet"):
        filled(marked, before, "moodle")


@pytest.mark.parametrize(
    ("header", "word"),
    [
        ("Identifier,Full name,Email address,Status,Grade,Maximum Grade,Can,A,B", "Participant "),
        (
            "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,K,A,B",
            "Teilnehmer/in",
        ),
        ("Tunniste,Koko nimi,Sähköposti,Tila,Arvosana,Maksimi,Voi,A,B", "Osallistuja "),
    ],
)
def test_a_moodle_worksheet_in_any_language(marked, header, word):
    sheet = (
        f"\ufeff{header}\n"
        f'"{word}5","Ada Berg",blank@x.edu,ok,{{blank}},"7,50",Yes,"4 March 2027, 9:00",-\n'
        f'"{word}6","Ada Berg",FULL@x.edu,ok,{{full}},"7,50",Yes,-,-\n'
        f'"{word}7","Inês Eze",absent@x.edu,no,,"7,50",Yes,-,-\n'
    )
    after, _ = filled(marked, sheet.format(blank="", full=""), "moodle")
    assert after == sheet.format(blank="0", full='"7,5"')


def test_rows_that_end_early_are_lengthened(marked, top):
    header = "Student,ID,SIS Login ID,Section,ps1 (5)\n"
    after, _ = filled(marked, f"{header}Berg,71\nBerg,72,b,A", "canvas")
    assert after == f"{header}Berg,71,,,{top}\nBerg,72,b,A,0"


@pytest.mark.slow
def test_a_whole_term_with_moodle(course, tmp_path):
    configure(course, "c.Course.timezone = 'Europe/Paris'", "c.LatePolicy.percent_per_day = 25")
    students = simulated_class(course.root, "ps1", 10, troubles=True)
    namesake = replace(students[0], id="s099", lms_id=7099)
    students.append(namesake)
    times = {s.id: datetime(2027, 3, 4, 20, 0) for s in students if s.work}
    times |= {"s099": datetime(2027, 3, 5, 0, 30), "s003": datetime(2027, 3, 6, 9, 0)}
    sheet = write_moodle_worksheet(tmp_path / "sheet.csv", students, "ps1", handed_in=times)
    download = write_moodle_zip(tmp_path / "work.zip", students, "ps1")

    assert "11 students added" in run(course, "mlcourse", "roster", sheet).stdout
    run(course, "mlcourse", "due", "ps1", "2027-03-04")
    run(course, "mlcourse", "extend", "ps1", "s003@example.edu", "2027-03-06")
    assert "10 new" in run(course, "mlcourse", "collect", "ps1", download, "--sheet", sheet).stdout
    run(course, "mlcourse", "grade", "ps1")
    upload = ("export", "ps1", "--to", "moodle", "--sheet", sheet, "--output", tmp_path / "up.csv")
    assert "--partial" in run(course, "mlcourse", *upload, check=False).stderr
    mark_by_hand(course)
    told = run(course, "mlcourse", *upload).stdout

    grades = {s: row["Grade"] for s, row in rows(tmp_path / "up.csv", "ID number").items()}
    assert [grades[s] for s in ("s001", "s099", "s002", "s009", "s010")] == [
        "100",
        "75",
        "0",
        "",
        "",
    ]
    assert "s009" in told
    assert "s010" in told
    run(course, "nbgrader", "export")
    stock = rows(course.root / "grades.csv", "student_id")
    for mark in json.loads(run(course, "mlcourse", "marks", "ps1", "--json").stdout):
        if mark["status"] == "graded":
            student, share = mark["student"], mark["points"] / mark["max_points"]
            assert float(grades[student]) == pytest.approx(100 * share, abs=0.005)
            assert float(stock[student]["score"]) == pytest.approx(mark["points"])
            assert bool(mark["late_penalty"]) == (student == "s099")
