"""Each rule of the course grade, its page, its exports, and marks from a sheet."""

import json
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup

from classroom.course.errors import CourseError
from classroom.gradebook.opening import open_gradebook
from classroom.gradebook.quizzes import Choice, Item, Paper, QuizMark, save_paper, save_quiz_mark
from classroom.gradebook.scores import scores
from tests.classroom.courses import copy_course, csv_rows, mark_in_formgrader, mlcourse, submit
from tests.classroom.term.small_term import DUE, hand_in, sheet, stamp, starting, write_policy

HOUR = timedelta(hours=1)
CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section"


@pytest.fixture(scope="module")
def finished(small_course, tmp_path_factory):
    """dee has done nothing, and has no mark for the exam."""
    course = copy_course(small_course, tmp_path_factory.mktemp("finished") / "course")
    hand_in(course, "a", {"ann": 20, "ben": 18, "cem": 10}, DUE["a"])
    hand_in(course, "b", {"ann": 16, "ben": 18, "cem": 10}, DUE["b"])
    hand_in(course, "c", {"ann": 17, "ben": 2}, DUE["c"])
    stamp(course, "a", "ann", DUE["a"] + 50 * HOUR)
    quiz = sheet(course, "id,points", "ann,5", "ben,4.5", "cem,2")
    mlcourse(course, "scores", "a-quiz", quiz, "--out-of", 5, "--rest", "absent")
    mlcourse(course, "scores", "exam", sheet(course, "id,Exam / 60", "ann,40", "ben,54", "cem,20"))
    return course


@pytest.fixture
def term(finished, tmp_path):
    return copy_course(finished, tmp_path / "term")


def grades(course):
    return {g["student"]: g for g in json.loads(mlcourse(course, "marks", "--all", "--json"))}


def words_of(path):
    return " ".join(BeautifulSoup(path.read_bytes(), "html.parser").main.get_text(" ").split())


def test_slip_days_and_drops_are_chosen_together(finished):
    found = grades(finished)
    # Without slip days a is her lowest, at 14. With two it has 18, and b is dropped instead.
    ann = found["ann"]
    assert (ann["exact_percent"], ann["grade"]) == ("165/2", "B")
    assert ann["parts"]["a"]["slip_days"] == 2 and ann["parts"]["b"]["dropped"]
    assert (
        found["cem"]["parts"]["c"] | {"state": "missed", "dropped": True}
        == found["cem"]["parts"]["c"]
    )
    assert (found["dee"]["final"], found["dee"]["grade"]) == (False, None)


def test_a_boundary_is_met_exactly_or_not_at_all(term):
    assert (grades(term)["ben"]["exact_percent"], grades(term)["ben"]["grade"]) == ("90", "A")
    mlcourse(term, "scores", "exam", sheet(term, "id,exam", "ben,53.9999"))
    assert (grades(term)["ben"]["percent"], grades(term)["ben"]["grade"]) == (89.99, "B")
    rows = f"{CANVAS},Course grade (9)", "Points Possible,,,,,20", "Ben,72,ben,ben,x,"
    mlcourse(term, "export", "--course", "--to", "canvas", "--sheet", sheet(term, *rows))
    exported = csv_rows(term.root / "exports" / "course-canvas.csv", "ID")
    assert exported["72"]["Course grade (9)"] == "17.99"


def test_an_excuse_uses_no_drop_and_its_weight_goes_to_the_rest(term):
    mlcourse(term, "excuse", "a", "ben")
    assert grades(term)["ben"]["exact_percent"] == "90"
    mlcourse(term, "excuse", "b", "ben")  # One part always stays.
    assert grades(term)["ben"]["exact_percent"] == "42"
    mlcourse(term, "excuse", "exam", "ben")
    assert grades(term)["ben"]["exact_percent"] == "150/7"
    mlcourse(term, "excuse", "exam", "ben", "--undo")
    assert grades(term)["ben"]["exact_percent"] == "42"


def test_work_that_is_not_due_or_not_settled_is_never_a_zero(course):
    write_policy(course, *starting(3), '"week 4"', '"week 5"', '"week 2 Friday 18:00"', '"week 1"')
    mlcourse(course, "accommodate", "dee", "+18 days")
    hand_in(course, "a", {"ann": 15, "ben": None})
    hand_in(course, "c", {"ann": 0})
    submit(course, "cem", b"{}", "c.ipynb", "c")
    found = grades(course)
    assert {s: [g["parts"][p]["reason"] for p in "abc"] for s, g in found.items()} == {
        "ann": ["", "it has not been collected yet", "it is not due yet"],
        "ben": ["answers await marking", "it has not been collected yet", "it is not due yet"],
        "cem": [
            "nothing was handed in",
            "it has not been collected yet",
            "the work is not graded yet",
        ],
        "dee": ["it can still come late", "it is not due yet", "it is not due yet"],
    }
    assert [g["percent"] for g in found.values()] == [75, None, 0, None]
    assert not any(g["final"] or g["grade"] for g in found.values())
    mlcourse(course, "scores", "exam", "--rest", "absent")
    assert grades(course)["ann"]["percent"] == 75


def test_the_cap_and_the_cutoff(term):
    stamp(term, "a", "ben", DUE["a"] + 120 * HOUR)
    stamp(term, "b", "ben", DUE["b"] + 120 * HOUR + timedelta(seconds=1))
    parts = grades(term)["ben"]["parts"]
    assert (parts["a"]["points"], parts["a"]["slip_days"]) == (12.6, 0)
    assert (parts["b"]["points"], parts["b"]["reason"]) == (0, "past the cut-off")


def test_every_place_that_shows_the_penalty_says_why_the_course_page_differs(term):
    assert "before slip days, which only the course grade counts: ann" in mlcourse(
        term, "export", "a"
    )
    assert "before slip days" in json.loads(mlcourse(term, "marks", "a", "--json"))[0]["late_note"]
    mlcourse(term, "feedback", "a")
    assert "late, before slip days" in words_of(term.feedback / "ann" / "a" / "a.html")
    mlcourse(term, "feedback", "--all")
    page = words_of(term.feedback / "ann" / "course-grade.html")
    assert "82.50%, grade B" in page and "Ben" not in page
    assert "its own mark is 14. Here 2 slip days give 4 back. 18 of 20 30.00% 27.00" in page
    assert "not final" in words_of(term.feedback / "dee" / "course-grade.html")


def test_feedback_for_one_student_renews_their_page_alone(term):
    mlcourse(term, "feedback", "--all")
    for student in ("ann", "ben"):
        mark_in_formgrader(term, student, "why", 20, assignment="b")
    mlcourse(term, "feedback", "b", "--student", "ann")
    ann, ben = (term.feedback / student / "course-grade.html" for student in ("ann", "ben"))
    assert "87.00%" in words_of(ann) and "90.00%, grade A" in words_of(ben)
    mlcourse(term, "feedback", "--all", "--student", "ben")
    assert "93.00%" in words_of(ben)
    to_send = csv_rows(term.root / "exports" / "course-pages.csv", "email")
    assert {address: row["page"] for address, row in to_send.items()} == {
        "ben@example.edu": str(ben)
    }


def test_only_final_grades_go_to_either_lms(term):
    def exported(to, key, column, *options):
        printed = mlcourse(term, "export", "--course", "--to", to, *options)
        rows = csv_rows(term.root / "exports" / f"course-{to}.csv", key)
        return {s: row[column] for s, row in rows.items() if s}, printed

    final = {"ann": "82.5", "ben": "90", "cem": "44"}
    assert exported("canvas", "SIS User ID", "Course grade")[0] == final
    assert exported("csv", "student", "grade")[0] == {"ann": "B", "ben": "A", "cem": "F", "dee": ""}
    assert exported("moodle", "ID number", "Course grade", "--partial")[0] == final | {"dee": "0"}
    found, printed = exported("moodle", "ID number", "Course grade")
    assert found == final and "clear it in the LMS: dee (0.00)" in printed


def test_a_quiz_counts_from_paper_or_from_a_sheet_but_not_from_both(term):
    item = Item("q", "e", "?", (Choice("x", True, ""), Choice("y", False, "")))
    with open_gradebook(term) as book:
        for student in ("dee", "cem"):
            save_paper(book, "a", paper := Paper(student, student, (item, item)))
            save_quiz_mark(book, "a", student, QuizMark(paper, ("A", "B")))
        book.commit()
    found = grades(term)
    assert found["dee"]["parts"]["a-quiz"]["points"] == 1  # Sat later, after being absent.
    assert found["cem"]["parts"]["a-quiz"]["state"] == "waiting"
    with pytest.raises(CourseError, match="line 2: dee has another mark on paper"):
        mlcourse(term, "scores", "a-quiz", sheet(term, "id,mark", "dee,5"))
    mlcourse(term, "scores", "a-quiz", sheet(term, "id,mark", "cem,none"))
    assert grades(term)["cem"]["final"]


def stored_shares(course):
    with open_gradebook(course) as book:
        return {s: str(score.points / score.out_of) for s, score in scores(book, "exam").items()}


@pytest.mark.parametrize(
    "lines",
    [
        ["Exam of June", "", "ID;Name;Total", "ANN;Ann S;7,5", ";;", "ben;Ben S;10", "cem;Cem S;"],
        ["email,score", "ann@example.edu,75%", "ben@example.edu,10/10"],
        [
            f"{CANVAS},Exam (5),Final Score",
            "Points Possible,,,,,10.00,",
            "A,71,,,,7.50,1",
            "B,72,,,,10,1",
        ],
        [
            "Last name,First name,Email address,Grade/10.00,Q. 1 /10.00",
            "S,Ann,ann@example.edu,7.50,7.50",
            "S,Ben,ben@example.edu,10.00,10.00",
            "Overall average,,,8.75,8.75",
        ],
        ["ID number,Quiz: Exam (Real),Course total (Real)", "ann,7.50,1", "ben,10.00,1", "cem,-,-"],
    ],
)
def test_sheets_as_people_and_both_lmss_write_them(course, lines):
    mlcourse(course, "scores", "exam", sheet(course, *lines), "--out-of", 10)
    assert stored_shares(course) == {"ann": "3/4", "ben": "1"}


def test_a_doubt_refuses_the_whole_sheet(course):
    doubts = {
        "ben,61": "more than 60",
        "ben,-1": "no mark",
        "ben,ill": "no mark",
        "ben,5/20": "not out of 60",
        "ann,2": "another mark above",
        "zed,2": "not on the roster",
    }
    for row, words in doubts.items():
        with pytest.raises(CourseError, match=f"line 3: .*{words}"):
            mlcourse(course, "scores", "exam", sheet(course, "id,exam/60", "ann,1", row))
    with pytest.raises(CourseError, match="--out-of"):
        mlcourse(course, "scores", "exam", sheet(course, "id,exam", "ann,1"))
    with pytest.raises(CourseError, match="--column"):
        mlcourse(course, "scores", "exam", sheet(course, "id,points,grade", "ann,1,2"))
    assert stored_shares(course) == {}
