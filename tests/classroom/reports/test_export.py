import json
from dataclasses import replace
from datetime import datetime
from functools import partial

import pytest
import sqlalchemy as sql

from classroom.course.errors import CourseError
from classroom.gradebook.opening import open_gradebook
from classroom.intake.roster import load_roster
from classroom.lms.sheets import read_sheet
from classroom.reports import export as exporting
from classroom.simulation.downloads import write_moodle_worksheet, write_moodle_zip
from classroom.simulation.students import simulated_class
from tests.classroom.courses import (
    configure,
    copy_course,
    csv_rows,
    grade,
    marks_of,
    mlcourse,
    run,
    submit,
)
from tests.classroom.lms.canvas_importer import CanvasGradebook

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


def export(course, assignment, to, **options):
    return exporting.export(course, assignment, exporting.Options(to, **options))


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


def rows(file, key):
    (path,) = getattr(file, "files", [file])
    return csv_rows(path, key)


def filled(course, text, to, assignment="ps1", **options):
    (course.root / "sheet.csv").write_bytes(text.encode())
    done = export(course, assignment, to, sheet=read_sheet(course.root / "sheet.csv"), **options)
    (path,) = done.files
    return path.read_bytes().decode(), "\n".join(done.notes)


def test_unmarked_answers_need_partial(unmarked, tmp_path):
    with pytest.raises(CourseError, match="--partial"):
        export(unmarked, "ps1", "csv", output=tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()
    done = export(unmarked, "ps1", "csv", output=tmp_path / "out.csv", partial=True)
    row = rows(done, "student")["full"]
    assert (row["status"], float(row["points"])) == ("partial", marks_of(unmarked)["full"].points)
    assert "partial" in done.notes[-1]


def test_only_graded_work_has_points_and_names_stay_text(marked, top):
    done = export(marked, "ps1", "csv")
    table = rows(done, "student")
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
    row = rows(done, "student")["blank"]
    assert (row["status"], row["points"]) == ("outdated", "")
    assert any("outdated" in note and "blank" in note for note in done.notes)


def test_the_term_names_what_its_total_lacks(marked, top):
    table = rows(export(marked, None, "csv"), "student")
    assert [table["full"][key] for key in ("ps1", "total", "notes")] == [top, top, ""]
    assert [table["broken"][key] for key in ("ps1", "total", "notes")] == ["", "", "ps1 failed"]


@pytest.mark.parametrize(("to", "key"), [("canvas", "SIS User ID"), ("moodle", "ID number")])
def test_without_a_sheet_the_file_is_built_from_the_roster_and_has_no_gap(marked, top, to, key):
    table = rows(export(marked, "ps1", to), key)
    assert {s: row["ps1"] for s, row in table.items() if s} == {"full": top, "blank": "0"}


def canvas_file(maximum, *grades, title="Problem Set 1 (51)"):
    lines = [f"Student;ID;SIS User ID;SIS Login ID;Section;{title}"]
    lines += [f"Points Possible;;;;;{maximum}"] if maximum else []
    people = ['Berg, Ada;72;;b;"A; B"', "Berg, Ada;71;;f;A"]
    lines += [f"{who};{grade}" for who, grade in zip(people, grades, strict=True) if grade]
    return "".join(f"{line}\r\n" for line in lines)


@pytest.mark.parametrize("assignment", ["ps1", None])
def test_the_canvas_file_holds_the_identities_and_our_grades_alone(marked, assignment):
    before = CANVAS.format(maximum="12,50", full="", blank="1,00")
    after, notes = filled(marked, before, "canvas", assignment)
    assert after == canvas_file("12,50", "0", "12,5")
    for told in ("scaled", "Line 9, Stranger", "broken (3,00)", "blank (1,00 to 0)"):
        assert told in notes


def test_scaling_can_be_refused_and_an_excused_student_stays_excused(marked, top):
    before = CANVAS.format(maximum="12,50", full="", blank="EX")
    after, notes = filled(marked, before, "canvas", scale=False)
    assert after == canvas_file("12,50", None, top)
    assert "above the sheet's maximum" in notes


def test_a_column_is_never_guessed(marked, top):
    before = CANVAS.replace("Problem Set 1", "Regression").format(maximum=top, full="", blank="")
    with pytest.raises(CourseError, match=r"--column .*'Regression \(51\)'"):
        filled(marked, before, "canvas")
    after, _ = filled(marked, before, "canvas", columns=["regression"])
    assert after == canvas_file(top, "0", top, title="Regression (51)")
    with pytest.raises(CourseError, match="not Moodle's grading worksheet"):
        filled(marked, before, "moodle")


@pytest.mark.parametrize("maximum", ["", "n/a", "0", "1,000", "1.000"])
def test_points_are_not_scaled_to_a_maximum_in_doubt(marked, top, maximum):
    sheet = CANVAS.format(maximum=maximum, full="", blank="")
    with pytest.raises(CourseError, match="--no-scale") as refusal:
        filled(marked, sheet, "canvas")
    assert ("could be 1 or 1000" in str(refusal.value)) == maximum.startswith("1")
    assert filled(marked, sheet, "canvas", scale=False)[0].endswith(f";{top}\r\n")


def test_a_maximum_with_a_thousands_separator(marked):
    after, _ = filled(marked, CANVAS.format(maximum="1,000.00", full="", blank=""), "canvas")
    assert after.endswith(";1000\r\n")


@pytest.mark.parametrize("with_sheet", [True, False])
def test_importing_changes_nothing_in_canvas_but_our_own_grades(marked, tmp_path, with_sheet):
    """The sheet is from the first week. Canvas has been given other grades since."""
    students = {"71": "full", "72": "blank", "73": "broken", "74": "absent", "75": "stranger"}
    canvas = CanvasGradebook(students, {"Midterm": 50, "ps1": 24, "ps2": 26})
    (tmp_path / "week 1.csv").write_text(canvas.download())
    canvas.scores |= {(user, "Midterm"): "40" for user in students}
    canvas.scores |= {
        ("73", "ps1"): "9",
        ("74", "ps1"): "EX",
        ("75", "ps1"): "5",
        ("71", "ps2"): "7",
    }
    before = dict(canvas.scores)

    submit(marked, "blank", (marked.release / "ps2/ps2.ipynb").read_bytes(), "ps2.ipynb", "ps2")
    grade(marked, "ps2", jobs=1)
    mlcourse(marked, "excuse", "ps2", "absent")
    sheet = read_sheet(tmp_path / "week 1.csv") if with_sheet else None
    files = export(marked, None, "canvas", sheet=sheet).files
    for path in files:
        canvas.upload(path.read_text())
    ours = {("71", "ps1"): "24", ("72", "ps1"): "0", ("72", "ps2"): "0", ("74", "ps2"): "EX"}
    assert (canvas.scores, len(files)) == (before | ours, 2)
    assert canvas.maxima == {"Midterm": 50, "ps1": 24, "ps2": 26}

    canvas.upload((tmp_path / "week 1.csv").read_text())
    assert canvas.scores == {}  # What a file with empty cells does.


def test_a_grade_that_was_exported_and_no_longer_holds_is_named(marked):
    export(marked, "ps1", "canvas")
    mlcourse(marked, "withdraw", "ps1", "full")
    assert "clear it in the LMS: full (24)." in " ".join(export(marked, "ps1", "canvas").notes)


def test_an_export_replaces_only_its_own_files(marked, tmp_path):
    path = tmp_path / "grades.csv"
    path.write_text("My own notes.")
    export(marked, "ps1", "csv", output=path)
    export(marked, "ps1", "canvas", output=path)
    assert [kept.read_text() for kept in marked.root.glob("kept/exports/*/*")] == ["My own notes."]


WORKSHEET = (
    "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,{maximum},Änderbar,A,B\n"
    "Teilnehmer/in5,Ada Berg,blank@x.edu,ok,{blank},{items},Nein,-,-\n"
    "Teilnehmer/in6,Ada Berg,full@x.edu,ok,{full},{items},Ja,-,-\n"
)


@pytest.mark.parametrize("title", ["Skala", "Asteikko"])
@pytest.mark.parametrize("scale", [True, False])
def test_a_moodle_scale_is_refused_in_any_language(marked, title, scale):
    sheet = WORKSHEET.format(maximum=title, items='"1\n2\n3"', blank="", full="")
    with pytest.raises(CourseError, match="graded on a scale"):
        filled(marked, sheet, "moodle", scale=scale)


def test_a_locked_moodle_row_is_listed_and_not_counted(marked, top):
    sheet = partial(WORKSHEET.format, maximum="Bestwertung", items=top, blank="")
    after, notes = filled(marked, sheet(full=""), "moodle")
    assert after == sheet(full=top) and "would not take their grade: blank." in notes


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
    header = "Identifier,Email address,Maximum grade,Status,Grade\n"
    after, _ = filled(
        marked, f"{header}Participant 5,full@x.edu,{top}", "moodle", columns=["Grade"]
    )
    assert after == f"{header}Participant 5,full@x.edu,{top},,{top}"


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
