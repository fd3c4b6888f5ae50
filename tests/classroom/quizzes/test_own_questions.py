"""An instructor's questions, and where no question may go."""

import json
import re
import zipfile

import nbformat
import pytest

from classroom.course.errors import CourseError
from classroom.course.notebooks import read_notebook
from classroom.course.secret import SECRET_FILE, course_secret
from classroom.quizzes.versions import quiz_of
from helpers.demos import practice
from tests.browser.fixtures import browser, page  # noqa: F401
from tests.classroom.authoring import answered, cell, write_source
from tests.classroom.courses import mlcourse, snapshot, submit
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


@pytest.mark.slow
def test_students_get_the_practice_and_nothing_of_a_quiz(manual, page):  # noqa: F811
    course, hidden = manual, [manual.root / SECRET_FILE, manual.source / "ps7/private/quiz.py"]
    for lecture in course.lectures.iterdir():
        lecture.unlink()
    code = ["from helpers.demos import practice", "practice(9)"]
    lecture = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, code)))
    nbformat.write(lecture, course.lectures / "09-practice.ipynb")
    for name in ("ps6", "ps7"):
        mlcourse(course, "quiz", name)
    for command in ("release", "handout", "site"):
        mlcourse(course, command, "ps7")
    reader = f"""for name in {[*map(str, hidden), "private/quiz.py"]}:
    try:
        print(open(name).read())
    except OSError:
        print("no", "way")"""
    released = read_notebook(course.release / "ps7" / "ps7.ipynb")
    submit(course, "b2", answered(released, median=reader), "ps7.ipynb", "ps7")
    mlcourse(course, "grade", "ps7")
    mlcourse(course, "feedback", "ps7")
    assert (course.autograded / "b2/ps7/ps7.ipynb").read_text().count("no way") == 3

    folders = (course.release, course.root / "site", course.autograded, course.feedback)
    given = [content for folder in folders for content in snapshot(folder).values()]
    with zipfile.ZipFile(next((course.root / "handouts").iterdir())) as handout:
        given += map(handout.read, handout.namelist())
        assert any(name.endswith("practice.json") for name in handout.namelist())
    secrets = [course_secret(course).hex(), "median_of_six", "What is the median", "@calculation"]
    secrets += [row[0] for name in ("ps6", "ps7") for row in key_rows(course, name).values()]
    items = quiz_of(course, "ps6").paper("b2").items
    secrets += [f"def {item.question}(rng" for item in items] + ["centred + penalty"]
    secrets += [json.dumps(item.text, ensure_ascii=False) for item in items]
    assert "centred + penalty" in items[-1].text
    everything = b"".join(given).decode(errors="replace")
    assert [secret for secret in secrets if secret in everything] == []

    page.goto((course.root / "site" / "09-practice.html").as_uri())
    assert json.loads(page.get_attribute("[data-quiz]", "data-quiz")) == practice(9).describe()
    for question in practice(9).questions[:5]:
        right = [option.correct for option in question.options].index(True)
        page.get_by_role("radio").nth(right).click()
        assert "Right." in page.get_by_role("status").last.inner_text()
        assert "`" not in page.locator(".mlcourse-quiz").inner_text()
        listing = page.locator(".mlcourse-listing").all_inner_texts()
        page.get_by_role("button", name="Next").click()
    assert listing[0].startswith("   def lp_norm(w, p):\n1      sizes =")


def checking(course, *names, setup=""):
    cells = [
        cell("tests", name, f"from helpers.exercises import check\ncheck({name})", 1)
        for name in names
    ]
    write_source(course, "ps7", "ps7", [cell("read-only", "setup", setup), *cells])


def test_the_quiz_follows_the_notebook(enrolled):
    checking(enrolled, "mae", "soft_threshold", "r2", setup="import mine")
    (enrolled.source / "ps7" / "mine.py").write_text(
        "from helpers.exercises import *\nR2 = Exercise('r2', 1, max, list, Lesson(1, ''))"
    )
    assert list(quiz_of(enrolled, "ps7").pools) == ["mean_absolute_error", "soft_thresholding"]


def test_a_fault_in_a_question_is_named(enrolled):
    checking(enrolled, "mae")
    code = "'def mae(y, p):\\n    e = abs(y - p)\\n    return np.mean(e)'"
    faults = "{'absolute-missing': ('abs', ''), 'sum-for-mean': ('mean', '%s')}"
    for text, cause in [
        ("x = (", r"quiz\.py.*SyntaxError"),
        ("@calculation('mae')\ndef own(rng):\n    return 1 / 0", "line 4: .* own fails .*Zero"),
        (f"@calculation('mea')\n{ASK}", "no exercise 'mea'. It has: mae"),
        (f"@calculation('mae', ['typo'])\n{ASK}", "no mistake 'typo'. It has: sum-for-mean"),
        (f"@calculation('mae', choices=6)\n{ASK}", "none of its numbers give 6 different"),
        (f"@wrong_line('mae', {code}, {faults % 'max'})\n{ASK}", "the result of sum-for-mean"),
        (f"@wrong_line('mae', {code} + '+1', {faults % 'sum'})\n{ASK}", "the reference's result"),
        (f"@wrong_line('mae', {code}, {{'a': ('e', '')}})\n{ASK}", "'e' must occur once"),
    ]:
        write_questions(enrolled, f"{text}\nLEAVE_OUT = 'mean_absolute_error'", "ps7")
        with pytest.raises(CourseError, match=cause):
            quiz_of(enrolled, "ps7")
    write_questions(enrolled, "LEAVE_OUT = ['mae']", "ps7")
    with pytest.raises(CourseError, match="The questions are: mean_absolute_error"):
        quiz_of(enrolled, "ps7")
