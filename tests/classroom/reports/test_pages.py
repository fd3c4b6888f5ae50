"""Feedback pages and the class report."""

import html
import inspect
import re

import pytest
from bs4 import BeautifulSoup
from nbgrader.api import Gradebook

from classroom.course.graded_cells import without_secrets
from classroom.course.notebooks import is_code, new_cell, read_notebook
from classroom.pages.markup import markdown
from classroom.reports.class_report import demo_for
from classroom.reports.reference_copies import copied_from
from classroom.simulation.students import Paper
from helpers.solvers import fit_line
from tests.browser.fixtures import browser, page  # noqa: F401
from tests.classroom.authoring import cell
from tests.classroom.courses import configure, copy_course, grade, mlcourse, run, submit
from tests.classroom.secrets import leaks_in
from tests.exercises.harness import ASSIGNMENTS

MARKUP = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
COPIED_LINE = "from helpers import _arguments as arguments\n" + re.sub(
    r"\bd([xy])\b", r"\1_centred", inspect.getsource(fit_line)
)


@pytest.fixture(scope="module")
def course(released_course, paper, tmp_path_factory):
    course = copy_course(released_course, tmp_path_factory.mktemp("pages") / "course")
    summed = {"mae": paper.mistakes["mae"]["sum-for-mean"]}
    only_short = "def rmse(y, p):\n    print(y)\n    return mse(y, p) ** 0.5 * (len(y) < 50)"
    ann = paper.filled_in(paper.model | summed | {"rmse": only_short, "which_score": MARKUP})
    shown = f"from IPython.display import HTML\nprint({MARKUP!r})\nHTML({MARKUP!r})"
    plot = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"
    remote = "![](https://example.invalid/beacon.png) $\\href{javascript:x}{y} \\text{<b>}$"
    ann["cells"] += [new_cell("code", "a", shown), new_cell("code", "b", plot)]
    ann["cells"] += [new_cell("markdown", "c", remote)]
    submit(course, "ann", ann)
    for student, formula in [("ben", "np.mean(y**2 - p**2)"), ("cem", "(y @ y - p @ p) / y.size")]:
        unnamed = {"r2": f"def r2(y, p):\n    return {formula}"}
        submit(course, student, paper.filled_in(paper.model | summed | unnamed))
    ones_last = {"add_intercept": paper.mistakes["add_intercept"]["intercept-last"]}
    ones_last["fit_least_squares"] = (
        "def fit_least_squares(X, y):\n    return np.linalg.lstsq(add_intercept(X)[:, 1:], y)[0]"
    )
    submit(course, "dan", paper.filled_in(paper.model | ones_last | {"fit_line": COPIED_LINE}))
    submit(course, "eve", b"{")
    grade(course, "ps1")
    with Gradebook(course.db_url) as gradebook:
        gradebook.update_or_create_student("ann", first_name="Ann", last_name=MARKUP)
        gradebook.add_student("fay")
        marked = gradebook.find_grade("which_score", "ps1", "ps1", "ann")
        marked.manual_score, marked.needs_manual_grade = 0.5, False
        gradebook.find_comment("which_score", "ps1", "ps1", "ann").manual_comment = "Why $r^2$?"
        gradebook.db.commit()
    run(course, "mlcourse", "feedback", "ps1")
    run(course, "mlcourse", "report", "ps1")
    return course


def feedback(course, student):
    return course.feedback / student / "ps1" / "ps1.html"


def words(path):
    body = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser").body
    return " ".join(body.get_text().split())


def test_a_page_starts_with_the_total_and_each_lost_point(course):
    opening = words(feedback(course, "ann")).partition("Your work")[0]
    expected = [
        "15.5 of 24 points",
        "some answers are not marked yet",
        "rmse: 0 of 1",
        "It fails on a hidden case: noisy predictions",
        "mae: 0 of 1",
        'does not divide by their number. See lecture 2, "Four ways to score a fit"',
        ": 0.5 of 2",
        "Why r2?",
    ]
    positions = [opening.index(text) for text in expected]
    assert positions == sorted(positions)


def test_a_page_shows_the_work_and_no_secret(course):
    text = feedback(course, "ann").read_text(encoding="utf-8")
    assert "(len(y) < 50)" in words(feedback(course, "ann"))
    assert text.count("<math") > 20 and text.count("data:image/png") == 1
    assert leaks_in(html.unescape(text), "ps1", answers=False) == []


def test_failed_work_gets_its_cause_and_missing_work_no_page(course):
    assert "This is not a 0" in words(feedback(course, "eve"))
    assert "not valid JSON" in words(feedback(course, "eve"))
    assert not feedback(course, "fay").exists()


def test_names_and_answers_stay_text(course):
    for path in (feedback(course, "ann"), course.root / "reports" / "ps1.html"):
        tags = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser").find_all()
        assert "script" not in {tag.name for tag in tags}
        assert all(tag.get("src", "data:").startswith("data:") for tag in tags)
        assert not any(
            "onerror" in tag.attrs or "javascript" in tag.get("href", "") for tag in tags
        )
    assert f"feedback for Ann {MARKUP}" in words(feedback(course, "ann"))


def test_a_failed_plain_test_does_not_quote_its_hidden_part():
    test = cell("tests", "t", "### BEGIN HIDDEN TESTS\nassert f(42)\n### END HIDDEN TESTS", 1)
    error = {"output_type": "error", "ename": "KeyError", "evalue": "42", "traceback": ["f(42)"]}
    test["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "42"}, error]
    assert "42" not in str(without_secrets(test)) and "KeyError" in str(without_secrets(test))


def test_the_report_counts_groups_and_lists(course):
    text = words(course.root / "reports" / "ps1.html")
    assert "4 graded, 1 failed, 1 missing" in text
    assert "mae25%" in text.replace(" ", "") and "mse100%" in text.replace(" ", "")
    assert re.search(r"3 mae adds up the absolute errors.*?demo move_an_outlier\(\)", text)
    assert re.search(r"r2: 2 with equal results .*? ben, cem", text)
    assert re.search(r"fit_line ?helpers.solvers.direct.fit_line ?dan", text)
    assert re.search(r"fit_least_squares calls add_intercept ?dan", text)
    assert re.search(r"eve ?Failed. ps1.ipynb is cut off", text)


def test_a_section_without_a_demo_gets_the_nearest(repository):
    nearest = demo_for(repository / "course", 2, "Why code uses QR or the SVD")
    assert nearest == "nearest demo `three_hypotheses()`"
    assert demo_for(repository / "course", 2, "No such section") is None


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_model_answers_are_not_taken_for_copies(repository, assignment):
    model = Paper(repository, assignment).model
    assert {name: copied_from(source) for name, source in model.items()} == dict.fromkeys(model)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_every_formula_of_an_assignment_renders(repository, assignment):
    for text in read_notebook(repository / "release" / assignment / f"{assignment}.ipynb")["cells"]:
        if not is_code(text):
            shown = BeautifulSoup(markdown(text["source"]), "html.parser").get_text()
            assert not re.search(r"\\[a-zA-Z]+|\$", shown), shown


@pytest.mark.slow
def test_the_pages_open_offline_and_run_nothing(course, page):  # noqa: F811
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    for path in (course.root / "reports" / "ps1.html", feedback(course, "ann")):
        page.goto(path.as_uri())
        assert page.evaluate("window.ran") is None
    assert page.locator("mfrac").first.bounding_box()["height"] > 25  # Stacked, so typeset.
    assert all(url.startswith(("file:", "data:")) for url in requested)


def test_the_losses_add_up_to_the_total(course, tmp_path):
    course = copy_course(course, tmp_path / "course")
    course = configure(course, "c.LatePolicy.percent_per_day = 10")
    mlcourse(course, "due", "ps1", "2027-03-04 12:00Z")
    mlcourse(course, "received", "ps1", "ann", "2027-03-04 13:00Z")
    with Gradebook(course.db_url) as gradebook:
        gradebook.find_grade("check_mse", "ps1", "ps1", "ann").extra_credit = 1.5
        gradebook.find_grade("check_mae", "ps1", "ps1", "ann").manual_score = 1
        gradebook.find_grade("check_r2", "ps1", "ps1", "ann").manual_score = 1
        gradebook.db.commit()
    mlcourse(course, "feedback", "ps1")
    shown = BeautifulSoup(feedback(course, "ann").read_text(encoding="utf-8"), "html.parser")
    *steps, total = (float(n.get_text().replace("−", "-")) for n in shown.select(".sum .number"))
    assert sum(steps) == pytest.approx(total) and total == 15.3
    text = words(feedback(course, "ann"))
    assert "does not divide" not in text and "accepted this answer" in text
    assert not re.search(
        "which_score|better_camera|Ask the student", text + words(feedback(course, "eve"))
    )
