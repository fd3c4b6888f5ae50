"""Printing, marking and reporting, with simulated students."""

import openpyxl
import pytest

from classroom.course.errors import CourseError
from classroom.course.secret import SECRET_FILE
from classroom.gradebook.opening import open_gradebook
from classroom.gradebook.quizzes import papers_of
from classroom.lms.sheets import read_sheet
from classroom.quizzes.answer_sheet import mark_sheet
from tests.classroom.courses import copy_course, csv_rows, grade, marks_of, mlcourse, submit
from tests.classroom.quizzes.sitting import key_rows, mark, marks, points, soup_of, write_questions


@pytest.fixture
def key(enrolled):
    mlcourse(enrolled, "quiz", "ps1", "--to", "paper")
    return key_rows(enrolled)


def test_a_version_depends_on_the_secret_and_on_nobody_else(enrolled, tmp_path):
    larger, other = (copy_course(enrolled, tmp_path / name) for name in ("larger", "other"))
    (larger.root / "roster.csv").write_text("id,name\n001,New Aaron\n")
    mlcourse(larger, "roster", "roster.csv")
    (other.root / SECRET_FILE).unlink()
    pages = []
    for course in (enrolled, larger, other):
        mlcourse(course, "quiz", "ps1")
        articles = soup_of(course.root / "quizzes/ps1/papers.html").select("article")
        pages.append([str(article.select("section")) for article in articles])
    assert pages[1][1:] == pages[0]
    assert len({*pages[0], *pages[2]}) == 6


def test_names_stay_text_and_a_typed_sheet_is_never_overwritten(course, key):
    folder = course.root / "quizzes" / "ps1"
    assert "<i>Bo</i> Castaño" in soup_of(folder / "papers.html").text
    rows = csv_rows(folder / "answers.csv", "student")
    assert list(rows) == list(key) == ["c3", "007", "b2"] and rows["c3"]["name"] == "'=Chloé Abara"
    typed = (folder / "answers.csv").read_bytes().replace(b",,,,,", b",A,A,A,A,A", 1)
    (folder / "answers.csv").write_bytes(typed)
    assert "answers-2.csv" in mlcourse(course, "quiz", "ps1")
    assert (folder / "answers.csv").read_bytes() == typed
    assert "No quiz mark: 007, b2" in mlcourse(
        course, "quiz", "ps1", "--mark", folder / "answers.csv"
    )
    assert points(course) == {"c3": key["c3"].count("A")}
    mlcourse(course, "quiz", "ps1", "--student", "b2")
    assert key_rows(course, file="chosen-key.html") == {"b2": key["b2"]} and key_rows(course) == key


def test_answers_are_marked_against_what_was_printed(course, key):
    write_questions(course, "LEAVE_OUT = ['mean_squared_error']")
    assert "Printed as before" in mlcourse(course, "quiz", "ps1") and key_rows(course) == key
    mark(course, {"007": key["007"]})
    assert "old paper, type its version into the sheet): c3, b2" in mlcourse(
        course, "quiz", "ps1", "--renew"
    )
    renewed = key_rows(course)
    write_questions(course, "this is not Python")
    mark(course, {"b2": key["b2"], "c3": renewed["c3"]})
    assert {s: (m.points, m.max_points) for s, m in marks(course).items()} == {
        "007": (5, 5),
        "b2": (5, 5),
        "c3": (4, 4),
    }


def test_marks_are_added_corrected_and_taken_back(course, key):
    mark(course, {"007": key["007"], "b2": key["b2"][:1]})
    said = mark(course, {"007": key["007"][:1], "b2": [*key["c3"][:-1], "-"]})
    assert "b2 (that of c3)" in said and points(course) == {"007": 5, "b2": 4}
    said = mark(course, {"007": [key["007"][0], "absent"], "b2": key["b2"]})
    assert "Changed: b2" in said and points(course) == {"b2": 5}
    mlcourse(course, "drop", "b2")
    assert points(course) == {}


def test_a_sheet_is_read_as_people_save_it_and_a_doubt_is_named(course, key):
    def read(text=None, name="sheet.csv"):
        if text:
            (course.root / name).write_bytes(text.encode())
        with open_gradebook(course) as book:
            marked = mark_sheet(book, "ps1", read_sheet(course.root / name))
        return {student: mark.points for student, mark in marked.marks.items()}

    version, *letters = key["007"]
    head, answers = "student,version,Q1,Q2,Q3,Q4,Q5\n", ",".join(letters)
    clean = f"{head}007,{version},{answers}\n"
    for text in [
        clean,
        clean.lower(),
        "\ufeff" + clean.replace(",", ";").replace("\n", "\r\n"),
        clean.replace(",", "\t"),
        clean.replace(",", " , "),
        clean.replace("007", "7"),
        clean + clean,
        f"Quiz 1,,,,,,\n,,,,,,\n{clean},,,,,,\n",
        f"Student ID,Version,1,2,3,4,5\n007,{version},{'),'.join(letters)}.\n",
        f"Q5,Q4,Q3,Question 2,q 1,notes,version,student\n{answers[::-1]},late,{version},007\n",
    ]:
        assert read(text) == {"007": 5}, text
    workbook = openpyxl.Workbook()
    for row in (head.strip().split(","), [7, version, *letters]):
        workbook.active.append(row)
    workbook.save(course.root / "sheet.xlsx")
    assert read(name="sheet.xlsx") == {"007": 5}

    for text, cause in [
        (f"{head}007,{version},A,D,A,A,A", "line 2: Q2 holds 'D', but .* choices A, B, C\\."),
        (f"{head}007,{version},AB,A,A,A,A", "Q1 holds 'AB'"),
        (f"{head}007,{version},1,2,1,2,1", "Q1 holds '1'"),
        (f"{head}007,{version},,,,,", "holds no answers"),
        (f"{clean}007,{version},-,-,-,-,-", "line 3: 007 has other answers"),
        (clean.replace(version, "XXXXXXX"), "no paper .* has the version 'XXXXXXX'"),
        (clean.replace("007", "zed"), "'zed' is not one student's id"),
        (clean.replace("Q5", "Q4"), "two columns are question 4"),
        (clean.replace("Q5", "last"), "no column Q5"),
        (clean.replace("version", "paper"), "no column is 'version'"),
    ]:
        with pytest.raises(CourseError, match=cause):
            read(text)
    with pytest.raises(CourseError, match="line 3"):
        mark(course, {"007": key["007"], "b2": [key["b2"][0], "Z"]})
    assert points(course) == {}


def test_commands_in_the_wrong_order_say_what_to_do(course):
    with pytest.raises(CourseError, match="No quiz on ps1 has been printed"):
        mark(course, {"a": ["X", "A"]})
    with pytest.raises(CourseError, match="project has no quiz questions"):
        mlcourse(course, "quiz", "project")
    with pytest.raises(CourseError, match="are for paper"):
        mlcourse(course, "quiz", "ps1", "--to", "canvas", "--renew")


@pytest.mark.slow
def test_the_report_shows_misconceptions_beside_the_homework(course, key, paper):
    submit(course, "b2", paper.filled_in(paper.model))
    grade(course)
    homework = marks_of(course)["b2"].points
    with open_gradebook(course) as book:
        item = papers_of(book, "ps1")[key["b2"][0]].items[0]
    letter, wrong = next((k, choice) for k, choice in item.lettered.items() if not choice.is_right)
    mark(course, {"007": key["007"], "b2": [key["b2"][0], letter, *key["b2"][2:]]})
    write_questions(course, "# Editing the quiz outdates no homework.")
    mlcourse(course, "report", "ps1")
    section = soup_of(course.root / "reports" / "ps1.html").find("h2", string="The quiz")
    questions, misconceptions, students = (
        [[cell.text for cell in row.select("td")] for row in table.select("tr:has(td)")]
        for table in section.find_all_next("table", limit=3)
    )
    assert questions[0] == ["mean squared error", "mse", "1 of 2", "1 of 1"]
    ((count, message, lesson),) = misconceptions
    assert count.startswith("1 of") and "lecture 2" in lesson
    assert message == f"{wrong.fault.replace('`', '')}{wrong.mistake}: whob2"
    assert [row[:2] for row in students] == [
        ["<i>Bo</i> Castaño (b2)", "4 of 5"],
        ["Ada Berg (007)", "5 of 5"],
    ]
    assert students[0][2].startswith(f"{homework:g} of") and students[1][2] == "missing"
    assert marks_of(course)["b2"].points == homework > 0


def test_a_course_stored_before_there_were_quizzes_can_have_one(stored_term, monkeypatch):
    monkeypatch.setattr("classroom.quizzes.versions.SETS_OF_NUMBERS", 8)
    before = {student: mark.to_json() for student, mark in marks_of(stored_term).items()}
    mlcourse(stored_term, "quiz", "ps1")
    mark(stored_term, key_rows(stored_term))
    assert points(stored_term) == dict.fromkeys(before, 5)
    assert {student: mark.to_json() for student, mark in marks_of(stored_term).items()} == before
