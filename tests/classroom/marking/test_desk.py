"""Marking by question, through the requests that the page makes."""

import json
import random
import re
import sqlite3
import time
from contextlib import closing
from types import SimpleNamespace

import pytest
from nbgrader.api import Gradebook

from classroom.course.assignment import assignment_of
from classroom.course.errors import CourseError
from classroom.course.notebooks import notebook_bytes, parse_notebook
from classroom.gradebook import reading
from classroom.gradebook.opening import open_gradebook
from classroom.marking.desk import INSTRUCTOR, Desk
from classroom.marking.questions import questions_of
from classroom.marking.server import Requests
from tests.classroom.courses import grade, mark_in_formgrader, marks_of, mlcourse, submit
from tests.classroom.marking.classes import FIRST, SECOND, marking_server, post, work_of
from tests.exercises.harness import ASSIGNMENTS

pytestmark = pytest.mark.slow


class Page:
    def __init__(self, desk, marker):
        self.desk, self.marker = desk, marker

    def ask(self, request, question=FIRST, **values):
        self.desk.refresh()
        sent = json.loads(json.dumps({"question": question, **values}))
        return getattr(Requests(self.desk, self.marker, sent), request)()

    def open(self, student, question=FIRST):
        listed = self.ask("list", question, names=True)["answers"]
        answer = next(answer for answer in listed if f"({student})" in answer["label"])
        return self.ask("open", question, answer=answer["id"])["answer"]

    def save(self, answer, *items, question=FIRST, **more):
        mark = {"items": items, "adjustment": 0, "comment": "", "flagged": False} | more
        return self.ask("save", question, after=answer["id"], state=answer["state"], mark=mark)


@pytest.fixture
def desk(course):
    with open_gradebook(course) as book:
        yield Desk(course, book, assignment_of(course, "ps1"))


@pytest.fixture
def ann(desk):
    return Page(desk, "Ann")


@pytest.fixture
def bob(desk):
    return Page(desk, "Bob")


def points(course, cell="which_score"):
    marks = marks_of(course).items()
    return {s: next(c.points for c in mark.cells if c.name == cell) for s, mark in marks}


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_every_mark_scheme_gives_a_rubric_that_adds_up(released_course, name):
    written = [q for q in questions_of(assignment_of(released_course, name)) if not q.is_function]
    assert written and all(len(q.scheme) > 1 for q in written)
    assert [sum(item.points for item in q.scheme) for q in written] == [
        q.max_points for q in written
    ]
    assert not any("_" in q.title or "MARK SCHEME" in q.text or not q.model for q in written)


def test_an_answer_comes_with_its_tables_and_without_a_name(ann):
    answer = ann.open("bea")
    assert "stuck meter" in answer["context"][0] and "data:image/png" in "".join(answer["context"])
    assert re.fullmatch(r"Answer \w{5}", answer["label"])
    assert "<script" not in "".join(answer["answer"] + answer["context"])


def test_equal_answers_are_marked_once_and_formgrader_agrees(course, ann):
    assert ann.ask("open")["progress"][0] | {"title": ""} == {
        "id": FIRST,
        "title": "",
        "isFunction": False,
        "total": 4,
        "marked": 1,
    }
    ann.save(ann.open("ada"), "1", adjustment=0.5, comment="See <the sum> and $r^2$.")
    assert points(course) == {"ada": 1.5, "abe": 1.5, "bea": None, "cem": None, "dan": 0}
    with Gradebook(course.db_url) as gradebook:
        assert gradebook.find_grade("which_score", "ps1", "ps1", "abe").score == 1.5
        assert "the sum" in gradebook.find_comment("which_score", "ps1", "ps1", "abe").comment
    assert ann.ask("open")["question"]["comments"][0]["html"].count("<math") == 1
    mlcourse(course, "feedback", "ps1")
    page = (course.feedback / "abe" / "ps1" / "ps1.html").read_text()
    assert "reports that the RMSE differs" in page and "chooses the MAE" not in page
    assert "&lt;the sum&gt;" in page


def test_equal_answers_that_were_marked_differently_stay_apart(course, ann):
    mark_in_formgrader(course, "ada", "which_score", 2)
    assert ann.open("abe")["mark"]["adjustment"] == 2 and not ann.open("abe")["isMarked"]
    mark_in_formgrader(course, "abe", "which_score", 1)
    ann.save(ann.open("abe"))
    assert (points(course)["ada"], points(course)["abe"]) == (2, 0)


def test_the_running_tallies_equal_those_of_a_fresh_reading(course, desk, ann):
    rng, depth = random.Random(0), 0
    for _ in range(30):
        if depth and rng.random() < 0.4:
            screen, depth = ann.ask("undo"), depth - 1
        else:
            chosen = rng.choice(ann.ask("list")["answers"])
            answer = ann.ask("open", answer=chosen["id"])["answer"]
            comment, flagged = rng.choice(["", "Units?", "Good."]), rng.random() < 0.3
            screen, depth = ann.save(answer, comment=comment, flagged=flagged), depth + 1
        fresh = Desk(course, desk.book, assignment_of(course, "ps1")).piles[FIRST]
        assert screen["progress"][0]["marked"] == sum(a.is_marked for a in fresh.answers.values())
        assert dict(desk.piles[FIRST].comments) == dict(fresh.comments)


def test_marks_are_the_same_when_read_a_few_at_a_time(course, ann, monkeypatch):
    answer = ann.open("bea")
    ann.save(answer, ann.ask("open")["question"]["rubric"][0]["id"], comment="Why?")
    together = reading.read_marks(course, "ps1")
    monkeypatch.setattr(reading, "_STUDENTS_AT_A_TIME", 2)
    assert len(together) > 2 and reading.read_marks(course, "ps1") == together


def test_no_write_comes_between_reading_the_points_and_their_record(course, monkeypatch):
    read_points, refused = reading.read_points, []

    def read_then_let_another_write(*arguments):
        found = read_points(*arguments)
        with closing(sqlite3.connect(course.root / "gradebook.db", timeout=0)) as other:
            try:
                other.execute("DELETE FROM mlcourse_store WHERE kind = 'result'")
                other.commit()
            except sqlite3.OperationalError as error:
                refused.append(str(error))
        return found

    before = reading.read_marks(course, "ps1")
    monkeypatch.setattr(reading, "read_points", read_then_let_another_write)
    assert reading.read_marks(course, "ps1") == before and refused == ["database is locked"]


def test_two_markers_never_get_one_answer(ann, bob):
    given = []
    for _ in range(3):
        screens = [(page, page.ask("open", after="")) for page in (ann, bob)]
        for page, screen in screens:
            if screen["answer"]:
                given.append(screen["answer"]["id"])
                assert "conflict" not in page.save(
                    screen["answer"], "1", question=screen["question"]["id"]
                )
    assert len(given) == len(set(given)) == 5


def test_an_answer_that_was_left_open_goes_to_another_marker(ann, bob, monkeypatch):
    left = ann.ask("open")["answer"]["id"]
    assert bob.ask("open")["answer"]["id"] != left
    later = time.monotonic() + 20 * 60 + 1
    monkeypatch.setattr("classroom.marking.desk.time", SimpleNamespace(monotonic=lambda: later))
    assert bob.ask("open")["answer"]["id"] == left


def test_a_write_on_an_old_mark_is_refused_with_the_new_one(course, ann, bob):
    seen = ann.open("bea")
    bob.save(bob.open("bea"), "1", "2")
    refused = ann.save(seen, "1")
    assert "not saved" in refused["conflict"] and refused["answer"]["mark"]["marker"] == "Bob"
    seen = refused["answer"]
    mark_in_formgrader(course, "bea", "which_score", 0.5)
    assert ann.save(seen, "1")["answer"]["points"] == points(course)["bea"] == 0.5


@pytest.mark.parametrize("is_graded", [True, False])
def test_a_write_on_an_old_answer_is_refused(course, paper, ann, is_graded):
    seen = ann.open("cem")
    submit(course, "cem", work_of(paper, "Second thoughts."))
    if is_graded:
        grade(course)
    refused = ann.save(seen, "1")
    assert "replaced" in refused["conflict"] and points(course)["cem"] is None
    assert ("Second thoughts" in str(refused["answer"])) == is_graded


def test_changing_an_item_changes_every_mark_that_has_it(course, paper, ann, bob):
    ann.save(ann.open("ada"), "1", "2")
    ann.save(ann.open("bea"), "2")
    ann.save(ann.open("cem"), "1")
    mark_in_formgrader(course, "abe", "which_score", 1.5)
    first = (course.submitted / "cem/ps1/ps1.ipynb").read_bytes()
    submit(course, "cem", work_of(paper, "Second thoughts."))
    grade(course)
    seen, item = bob.open("bea"), ann.ask("open")["question"]["rubric"][0]
    ann.ask("item", seen=item, points=0.25, text=item["text"])
    assert "conflict" in bob.ask("item", seen=item, points=2, text="Mine")
    assert "conflict" not in bob.save(seen, "1", "2")
    submit(course, "cem", first)
    grade(course)
    assert points(course) == {"ada": 1.25, "abe": 0.75, "bea": 1.25, "cem": 0.25, "dan": 0}


def test_a_new_item_can_deduct_and_its_answers_can_be_listed(course, ann):
    added = ann.ask("item", points=-0.5, text="No units.")["added"]
    ann.save(ann.open("bea"), "1", added)
    ann.save(ann.open("cem"), added)
    assert (points(course)["bea"], points(course)["cem"]) == (0.5, 0)
    assert sum(added in answer["items"] for answer in ann.ask("list")["answers"]) == 2


def test_undo_goes_back_step_by_step_but_not_over_anothers_mark(course, ann, bob):
    ann.save(ann.open("cem"), "1")
    for items in (["1"], ["1", "2"]):
        ann.save(ann.open("bea"), *items, comment="Good.")
    for expected in (1, None):
        ann.ask("undo")
        assert points(course)["bea"] == expected
    assert marks_of(course)["bea"].earlier_comments == {}
    bob.save(bob.open("cem"), "1", "2")
    with pytest.raises(CourseError, match="has changed"):
        ann.ask("undo")
    assert points(course)["cem"] == 2


def test_a_flagged_answer_counts_for_nothing_and_goes_to_the_instructor(course, desk, ann, bob):
    for student in ("ada", "bea"):
        ann.save(ann.open(student), "1")
    ann.save(ann.open("cem"), "1", "2", flagged=True)
    grade(course, force=True)
    assert (points(course)["cem"], bob.ask("open")["answer"]) == (None, None)
    instructor = Page(desk, INSTRUCTOR)
    flagged = instructor.ask("open")["answer"]
    assert flagged["isFlagged"] and list(flagged["mark"]["items"]) == ["1", "2"]
    instructor.save(flagged, "1", "2")
    means = [(m["marker"], m["count"], m["mean"]) for m in instructor.ask("means")["means"]]
    assert sorted(means) == [("Ann", 2, 1), (INSTRUCTOR, 1, 2)]
    with pytest.raises(CourseError, match="Only the instructor"):
        ann.ask("means")


def test_a_functions_mark_is_adjusted_with_a_reason(course, ann):
    answer = ann.open("dan", "ps1/check_mse")
    assert "passes every case" in str(answer["answer"]) and "hidden_cases" not in str(answer)
    with pytest.raises(CourseError, match="Give a reason"):
        ann.save(answer, question="ps1/check_mse", adjustment=-0.5)
    ann.save(answer, question="ps1/check_mse", adjustment=-0.5, comment="Copied from the lecture.")
    grade(course, force=True)
    assert points(course, "mse") == dict.fromkeys(["ada", "abe", "bea", "cem"], 2) | {"dan": 1.5}
    mlcourse(course, "feedback", "ps1")
    lost = (course.feedback / "dan/ps1/ps1.html").read_text().partition("<h2>Your work")[0]
    assert "The checks gave 2" in lost and "Copied from the lecture." in lost


@pytest.mark.parametrize(
    "change",
    [{"items": ["9"]}, {"adjustment": float("nan")}, {"comment": "x" * 10_001}, {"flagged": 1}],
)
def test_a_bad_mark_is_refused(course, ann, change):
    mark = {"items": [], "adjustment": 0, "comment": "", "flagged": False} | change
    answer = ann.open("bea")
    with pytest.raises(CourseError):
        ann.ask("save", after=answer["id"], state=answer["state"], mark=mark)
    assert points(course)["bea"] is None


def test_the_server_gives_a_link_its_page_and_nothing_else(course):
    with marking_server(course, "Ann") as links:
        link = links["Ann"]
        root = link.rsplit("/", 2)[0]
        assert root.startswith("http://127.0.0.1:") and link != links["instructor"]
        assert post(f"{root}/{'x' * 32}/", "open")[0] == post(link, "_screen")[0] == 404
        assert post(link, "../gradebook.db")[0] == 404
        for headers in (
            {"Origin": "http://elsewhere.invalid"},
            {"Sec-Fetch-Site": "same-site"},
            {"Content-Type": "text/plain"},
        ):
            assert post(link, "open", headers)[0] == 403
        answer = post(link, "open", question=SECOND)[1]["answer"]
        mark = {"items": ["1"], "adjustment": 0, "comment": "", "flagged": False}
        assert (
            post(
                link, "save", question=SECOND, after=answer["id"], state=answer["state"], mark=mark
            )[0]
            == 200
        )
    assert 1 in points(course, "better_camera").values()  # The server was killed.
    with marking_server(course, "Bob") as later:
        assert later["instructor"].split("/")[-2] == links["instructor"].split("/")[-2]
        assert post(later["Bob"].rsplit("/", 2)[0] + link.removeprefix(root), "open")[0] == 404


def packet_of(course, marker):
    path = max(course.root.glob(f"packets/ps1/*/ps1-{marker}.html"))
    return json.loads(re.search(r'<script id="packet"[^>]*>(.*?)</script>', path.read_text())[1])


def marks_file(course, packet, items, number=1):
    mark = {"items": items, "adjustment": 0, "comment": "", "flagged": False}
    marks = {
        answer["id"]: {"question": question["id"], "number": number, "mark": mark}
        for question in packet["questions"]
        for answer in question["answers"]
    }
    new = {"new-1": {"points": 0.5, "text": "Gives units."}}
    path = course.root / f"marks-{number}.json"
    path.write_text(
        json.dumps({"version": 1, "packet": packet["id"], "marks": marks, "items": new})
    )
    return path


def test_packets_share_out_the_answers_and_keep_them_from_others(course, ann):
    mlcourse(course, "mark", "ps1", "--packets", "--marker", "Bob", "--marker", "Cy")
    shares = [
        {a["id"] for q in packet_of(course, m)["questions"] for a in q["answers"]}
        for m in ("Bob", "Cy")
    ]
    assert [len(share) for share in shares] == [2, 3] and not shares[0] & shares[1]
    assert "Berg" not in json.dumps(packet_of(course, "Bob") | {"blocks": {}})
    assert ann.ask("open", after="")["answer"] is None


def test_an_answer_flagged_in_a_packet_goes_to_the_instructor(course, desk):
    mlcourse(course, "mark", "ps1", "--packets", "--marker", "Bob", "--names")
    packet = packet_of(course, "Bob")
    assert "bea Berg" in json.dumps(packet)
    path = marks_file(course, packet, [])
    path.write_text(path.read_text().replace('"flagged": false', '"flagged": true'))
    mlcourse(course, "mark", "ps1", "--merge", path)
    assert Page(desk, INSTRUCTOR).ask("open")["answer"]["isFlagged"]


def test_merging_is_safe_to_repeat_and_lists_conflicts(course, paper, ann):
    mlcourse(course, "mark", "ps1", "--packets", "--marker", "Bob", "--question", "which_score")
    packet = packet_of(course, "Bob")
    early, late = marks_file(course, packet, ["1"]), marks_file(course, packet, ["1", "new-1"], 2)
    ann.save(ann.open("bea"), "1", "2")
    submit(course, "cem", work_of(paper, "Second thoughts."))
    grade(course)
    for path, expected in [(early, 1), (late, 1.5), (late, 1.5), (early, 1.5)]:
        told = " ".join(mlcourse(course, "mark", "ps1", "--merge", path).split())
        assert points(course) == {"ada": expected, "abe": expected, "bea": 2, "cem": None, "dan": 0}
        assert (
            "2 conflicts" in told
            and "Ann has since given 2 of 2" in told
            and "another answer" in told
        )
    assert len(ann.ask("open")["question"]["rubric"]) == 3


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "newer"),
        ('"packet": "', '"packet": "x', "not from a packet"),
        ('"number"', '"count"', "damaged"),
        ("{", "<", "not a file of marks"),
    ],
)
def test_a_bad_file_of_marks_changes_nothing(course, old, new, cause):
    mlcourse(course, "mark", "ps1", "--packets", "--marker", "Bob")
    path = marks_file(course, packet_of(course, "Bob"), ["1"])
    head, _, tail = path.read_text().rpartition(old)
    path.write_text(head + new + tail)
    with pytest.raises(CourseError, match=cause):
        mlcourse(course, "mark", "ps1", "--merge", path)
    assert set(points(course).values()) == {None, 0}


def test_outputs_that_a_student_did_not_save_are_computed(course, paper):
    submit(course, "eve", paper.filled_in(paper.model))
    grade(course)
    mlcourse(
        course,
        "mark",
        "ps1",
        "--packets",
        "--marker",
        "Bob",
        "--question",
        "which_score",
        "--names",
    )
    packet = packet_of(course, "Bob")
    (eve,) = [a for a in packet["questions"][0]["answers"] if a["label"] == "eve"]
    context = "".join(packet["blocks"][key] for key in eve["context"])
    assert (
        eve["outputs"] == "computed"
        and "RMSE (MW)" in context
        and "Error" not in re.sub(r'src="[^"]*"', "", context)
    )
    assert context.count("data:image/png") >= 2


def test_the_projects_experiments_reach_the_marker_of_the_report(course):
    work = parse_notebook((course.release / "project" / "project.ipynb").read_bytes())
    cells = {cell["id"]: cell for cell in work["cells"]}
    cells["workbench"]["source"] = "print(my_experiment)"
    cells["workbench"]["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": "AMS 2.71"}
    ]
    cells["report"]["source"] = "See my experiments."
    submit(course, "ada", notebook_bytes(work), "project.ipynb", "project")
    grade(course, "project")
    with open_gradebook(course) as book:
        page = Page(Desk(course, book, assignment_of(course, "project")), "Ann")
        context = "".join(page.open("ada", "project/report")["context"])
    assert "my_experiment" in context and "AMS 2.71" in context
