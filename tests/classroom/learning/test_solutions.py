"""Worked solutions, model answers in feedback, and who is kept from both."""

import re
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import nbformat
import pytest

from classroom.course.assignment import assignment_of
from classroom.course.errors import CourseError
from classroom.course.explanations import explanations_of
from classroom.course.notebooks import read_notebook
from classroom.course.source_files import EXPLANATIONS
from classroom.gradebook.open_deadlines import require_deadlines_passed
from classroom.gradebook.opening import open_gradebook
from classroom.gradebook.reading import read_marks
from classroom.learning import button
from classroom.publish.project_secret import PROJECT, secret_in
from classroom.reports.feedback_notebook import feedback_notebook
from classroom.reports.feedback_run import FeedbackRun
from classroom.solutions import notebook as worked
from classroom.solutions.mistakes import mistake_lists
from tests.classroom.courses import (
    configure,
    copy_course,
    mark_in_formgrader,
    marks_of,
    mlcourse,
)
from tests.classroom.secrets import REGION, leaks_in, secret_lines, squeezed
from tests.exercises.harness import ASSIGNMENTS, cells_of

MODEL = "so the plant should watch the MAE"


@pytest.fixture
def term(graded_course, tmp_path):
    return copy_course(graded_course, tmp_path / "term")


def in_days(days):
    return f"{datetime.now(UTC) + timedelta(days=days):%Y-%m-%d %H:%M}Z"


def refusal(course, no_deadline=False):
    try:
        with open_gradebook(course) as book:
            require_deadlines_passed(course, book, "ps1", no_deadline=no_deadline)
    except CourseError as error:
        return str(error)
    return ""


def secrets_in(text, name):
    """Hidden cases and mark schemes, less the lines that the open text has too."""
    shown = squeezed("".join(REGION.sub("", cell["source"]) for cell in cells_of(name)))
    return [line for line in leaks_in(text, name, answers=False) if squeezed(line) not in shown]


def test_answers_are_held_back_while_any_deadline_is_open(term):
    assert "has no due date" in refusal(term)
    assert refusal(term, no_deadline=True) == ""
    mlcourse(term, "due", "ps1", in_days(1))
    assert "ada, bob, cyd" in refusal(term, no_deadline=True)
    mlcourse(term, "due", "ps1", in_days(-2))
    assert refusal(term) == ""
    mlcourse(term, "extend", "ps1", "bob", in_days(3))
    assert re.findall("ada|bob|cyd", refusal(term)) == ["bob"]
    for command in (["solutions", "ps1"], ["feedback", "ps1", "--model-answers"]):
        with pytest.raises(CourseError, match="bob"):
            mlcourse(term, *command, "--no-deadline")
    assert not (term.root / "solutions").exists()
    assert not term.feedback.exists()
    mlcourse(term, "excuse", "ps1", "bob")
    assert refusal(term) == ""
    assert "ada, cyd" in refusal(configure(term, "c.LatePolicy.percent_per_day = 20"))


def test_an_empty_roster_closes_no_deadline(course):
    mlcourse(course, "due", "ps1", in_days(1))
    assert "the class" in refusal(course)


def test_solutions_are_not_written_where_students_would_get_them(course):
    for folder in ("course/answers", "release/ps1", "source/ps2", "site"):
        with pytest.raises(CourseError, match="can reach students"):
            mlcourse(course, "solutions", "ps1", "--no-deadline", "--output", folder)


def test_feedback_shows_a_model_answer_on_request_and_only_for_lost_points(term):
    for student, points in [("ada", 1), ("cyd", 2)]:
        mark_in_formgrader(term, student, "which_score", points)
    page = lambda student: (term.feedback / student / "ps1/ps1.html").read_text()  # noqa: E731
    mlcourse(term, "feedback", "ps1", "--student", "ada")
    assert MODEL not in page("ada")
    mlcourse(term, "feedback", "ps1", "--model-answers", "--no-deadline")
    assert MODEL in page("ada")
    assert MODEL not in page("bob")  # It is not marked yet.
    assert "The model answer" not in page("cyd")
    assert page("ada").count("The model answer:") == 3  # And the two blanks, but no function.
    assert secrets_in(page("ada"), "ps1") == []
    with open_gradebook(term) as book:
        run = FeedbackRun(term, book, "ps1", ["ada"])
        run.show_model_answers(no_deadline=True)
        (mark,) = run.write(lambda done, total: None)
    assert MODEL.encode() in feedback_notebook(term, run.assignment, mark)


def test_mistakes_are_counted_from_the_class_or_called_examples(graded_course):
    assignment = assignment_of(graded_course, "ps1")
    lists = mistake_lists(assignment, read_marks(graded_course, "ps1"))
    assert "commonest mistakes in this class" in lists["ps1", "mae"]
    assert lists["ps1", "mae"].count("(2 of 3 submissions)") == 1
    assert "not counts of a class" in lists["ps1", "mse"]
    assert not re.search(r"\b(ada|bob|cyd)\b|another shape", "".join(lists.values()))
    assert all("commonest" not in text for text in mistake_lists(assignment, []).values())


def test_every_exercise_is_explained_and_no_secret_is_among_the_cells_to_run(released_course):
    explained = 0
    for name in ASSIGNMENTS:
        assignment = assignment_of(released_course, name)
        found = explanations_of(assignment)
        assert set(found.texts) == set(map(assignment.answer_to, assignment.checked_names))
        assert found.unused == []
        explained += sum(len(text.split()) > 30 for text in found.texts.values())
        text = "\n".join(
            cell["source"] for cell in worked.worked_cells(assignment, name, found.texts)
        )
        assert secrets_in(text, name) == []
        assert not re.search("BEGIN|hidden_cases|secret", text)
        assert set(leaks_in(text, name)) >= secret_lines(name) - secret_lines(name, answers=False)
    assert explained == 51


def test_an_instructor_adds_explanations_and_outdates_no_mark(term):
    with (term.source / "ps1" / EXPLANATIONS).open("a", newline="\r\n") as file:
        file.write(
            "\n## `Which_Score`\n\nMine.\n\n```python\n## a comment\n```\n\n## msee\nTypo.\n"
        )
    found = explanations_of(assignment_of(term, "ps1"))
    assert found.texts["ps1", "which_score"] == "Mine.\n\n```python\n## a comment\n```"
    assert found.unused == ["msee"]
    assert marks_of(term)["ada"].is_current


def test_no_handout_or_bundle_holds_an_explanation_or_a_learners_work(term):
    (term.root / "my-work").mkdir()
    (term.root / "my-work/ps1.ipynb").write_text(MODEL)
    mlcourse(term, "handout", "ps1")
    mlcourse(term, "gradescope", "ps1")
    texts = explanations_of(assignment_of(term, "ps1")).texts.values()
    forbidden = [MODEL, *(text[:60] for text in texts)]
    script = Path(button.__file__).with_name("scripts").joinpath("button.js").read_text()[:200]
    for path in [*term.root.glob("handouts/*.zip"), term.root / "gradescope/ps1.zip"]:
        with zipfile.ZipFile(path) as archive:
            content = b"".join(map(archive.read, archive.namelist())).decode(errors="replace")
        assert [words for words in forbidden if words in content] == []
        assert script not in content


def test_the_button_is_offered_only_beside_a_courses_source(course, tmp_path, monkeypatch):
    offered = []
    monkeypatch.setattr(button, "publish", lambda shown, still: offered.append(place))
    places = ["my-work/release/ps1", "release/ps1", "source/ps1", "handouts/one/release/ps1"]
    places += [".mlcourse/aside/release/ps1", "submitted/ada/ps1", "../handout/release/ps1"]
    for place in places:
        button.offer("ps1", course.root / place / "ps1.ipynb")
        button.offer("ps9", course.root / place / "ps9.ipynb")
    assert offered == places[:2]


@pytest.mark.slow
def test_the_projects_solutions_have_outputs_and_nothing_held_out(course, monkeypatch):
    # As if the command were run from a notebook, whose kernel would pass its name on.
    monkeypatch.setenv("JPY_SESSION_NAME", str(course.root / "my-work/mine.ipynb"))
    monkeypatch.setattr("classroom.publish.release.current_templates", lambda *_: None)
    monkeypatch.setattr("classroom.gradebook.reading.marks_in", lambda *_, **__: [])
    (page := course.root / "out/project-solutions.html").parent.mkdir()
    page.write_text("mine")
    mlcourse(course, "solutions", "project", "--no-deadline", "--output", "out")
    assert (course.root / "kept/solutions/1" / page.name).read_text() == "mine"
    notebook = nbformat.read(page.with_suffix(".ipynb"), 4)
    nbformat.validate(notebook)
    secret = secret_in(read_notebook(course.root / PROJECT)).split('"')[1]
    for text in (page.read_text(), page.with_suffix(".ipynb").read_text()):
        assert text.count("data:image/png") >= 3
        assert "rows: mean AMS" in text
        assert "This is one good answer among many" in text
        assert secrets_in(text, "project") == []
        # The check is the only way to the scoring events, and it states their AMS.
        assert not re.search(f"{secret}|selection_case|Its AMS|verdict.json|widget", text)
