"""An instructor's questions, and where no question may go."""

import re

import pytest

from classroom.course.errors import CourseError
from classroom.quizzes.versions import built_in_questions, quiz_of
from tests.browser.fixtures import browser, page  # noqa: F401
from tests.classroom.authoring import cell, write_source
from tests.classroom.courses import edit_source, mlcourse
from tests.classroom.quizzes.sitting import key_rows, mark, points, soup_of, write_questions

ASK = "def own(rng):\n    return Ask(f'{rng.random()}', rng.permutation(4), rng.permutation(4))"


def code_blocks(file):
    return re.findall(r"```python\n(.*?)```", file.read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture
def manual(enrolled, repository):
    """The manual's ps7 with its question, and its question for ps1."""
    declaration, setup, answer, tests = code_blocks(repository / "docs/writing-exercises.md")[:4]
    cells = [cell("read-only", "setup", setup), cell("answer", "median", answer)]
    write_source(enrolled, "ps7", "ps7", [*cells, cell("tests", "check_median", tests, 2)])
    (enrolled.source / "ps7" / "ps7_exercises.py").write_text(declaration, encoding="utf-8")
    for text, name in zip(code_blocks(repository / "docs/quizzes.md"), ["ps7", "ps1"], strict=True):
        write_questions(enrolled, text, name)
    return enrolled


def test_the_manuals_question_works_in_an_assignment_of_ones_own(manual):
    said = mlcourse(manual, "quiz", "ps7")
    assert re.search(r"In median_of_six, a student who goes by .* by chance in 33%", said)
    key = key_rows(manual, "ps7")
    paper = soup_of(manual.root / "quizzes/ps7/papers.html").article
    x = sorted(map(int, re.findall(r"\d+", paper.section.p.text)))
    assert f"{key['c3'][1]}\u2002{(x[2] + x[3]) / 2:g}" in [c.text for c in paper.section("span")]
    mark(manual, key, "ps7", count=1)
    assert points(manual, "ps7") == dict.fromkeys(key, 1)


@pytest.mark.slow
def test_each_student_has_one_page_even_with_a_question_added(manual, page):  # noqa: F811
    requested = []
    page.on("request", lambda request: requested.append(request.url.partition(":")[0]))
    for number in range(6, 0, -1):
        mlcourse(manual, "quiz", f"ps{number}")
        page.goto((manual.root / f"quizzes/ps{number}/papers.html").as_uri())
        for size in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=size))) == 3
    assert page.locator("article").first.locator("section").count() == 6
    assert page.locator("math mover").first.is_visible()
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]
    assert set(requested) <= {"file", "data"}


def test_the_quiz_follows_the_notebook(enrolled):
    edit_source(enrolled, "check(mae)", "check(soft_threshold)")
    names = list(quiz_of(enrolled, "ps1").pools)
    assert "soft_thresholding" in names and "mean_absolute_error" not in names


def test_a_fault_in_a_question_is_named(enrolled):
    ours = [question.name for question, _ in built_in_questions(["ps1"])]
    code = "'def mae(y, p):\\n    e = abs(y - p)\\n    return np.mean(e)'"
    faults = "{'absolute-missing': ('abs', ''), 'sum-for-mean': ('mean', '%s')}"
    for text, cause in [
        ("x = (", r"quiz\.py.*SyntaxError"),
        ("@calculation('mae')\ndef own(rng):\n    return 1 / 0", "line 4: .* own fails .*Zero"),
        (f"@calculation('mea')\n{ASK}", "no exercise 'mea'. It has: mse"),
        (f"@calculation('mae', ['typo'])\n{ASK}", "no mistake 'typo'. It has: sum-for-mean"),
        (f"@calculation('mae', choices=6)\n{ASK}", "none of its numbers give 6 different"),
        (f"@wrong_line('mae', {code}, {faults % 'max'})\n{ASK}", "the result of sum-for-mean"),
        (f"@wrong_line('mae', {code} + '+1', {faults % 'sum'})\n{ASK}", "the reference's result"),
        (f"@wrong_line('mae', {code}, {{'a': ('e', '')}})\n{ASK}", "'e' must occur once"),
    ]:
        write_questions(enrolled, f"{text}\nLEAVE_OUT = {ours}")
        with pytest.raises(CourseError, match=cause):
            mlcourse(enrolled, "quiz", "ps1")
    write_questions(enrolled, "LEAVE_OUT = ['mse']")
    with pytest.raises(CourseError, match="The questions are: mean_squared_error"):
        mlcourse(enrolled, "quiz", "ps1")
