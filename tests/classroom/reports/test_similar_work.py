"""The report's pairs of similar work. All classes are simulated, with model-written answers."""

import random
from itertools import combinations

import numpy as np
import pytest
from bs4 import BeautifulSoup

from benchmarks.similarity import Copying, Trials
from classroom.course.assignment import assignment_of
from classroom.course.folder import Course
from classroom.course.notebooks import new_cell, read_notebook
from classroom.gradebook.groups import save_groups
from classroom.gradebook.opening import open_gradebook
from classroom.reports.similar import pairs, section
from classroom.reports.similar.answers import Answer, Given, Question, given_with
from classroom.reports.similar.features import Features, Kind
from classroom.reports.similar.pairs import Profile, similar_pairs
from classroom.simulation import disguises
from classroom.simulation.own_answers import own_answers
from classroom.simulation.students import Paper
from tests.browser.fixtures import browser, page  # noqa: F401
from tests.browser.pages import scrolls_sideways, serious_findings
from tests.classroom.authoring import answered, cell, write_source
from tests.classroom.courses import copy_course, grade, marks_of, mlcourse, submit

CODE, PROSE = Question("a", "code", is_code=True), Question("a", "prose", is_code=False)
MARKUP = "</pre><script>window.ran = 1</script><img src='https://example.invalid/a.png'>"
ESSAY = (
    "A lighthouse keeper who logs only the storms will conclude that the sea is always angry, and "
    "our sensor makes the same blunder whenever it sleeps through the calm hours of the night."
)
LONG = """def longest_run(values, tolerance):
    best, start = (0, 0), 0
    gaps = [abs(b - a) for a, b in zip(values, values[1:])]
    for place, gap in enumerate(gaps + [float("inf")]):
        if gap > tolerance * max(1, abs(values[start])):
            best = max(best, (place - start + 1, -start))
            start = place + 1
    length, first = best[0], -best[1]
    middle = sorted(values[first : first + length])[length // 2]
    while first > 0 and round(values[first - 1] - middle, 3) == 0:
        first, length = first - 1, length + 1
    spread = sum((v - middle) ** 2 for v in values[first:][:length]) / (length or 1)
    counts = {v: values.count(v) for v in set(values) if v >= middle - spread}
    return dict(first=first, mode=min(counts, key=lambda v: (-counts[v], v)), size=length)"""


def listed(submissions, given=None):
    features = Features(given or Given())
    found = similar_pairs([Profile.of([*features.passages(work)]) for work in submissions])
    return {(pair.first, pair.second) for pair in found}


def code_features(source):
    passages = Features(Given()).passages({CODE: Answer(source)})
    return {f for passage in passages if passage.kind == Kind.CODE for f in passage.features}


def marked(question, text, other):
    features = Features(Given())
    shared = {f for p in features.passages({question: Answer(other)}) for f in p.features}
    return [text[start:end] for start, end in features.spans(question, Answer(text), shared)]


@pytest.fixture(scope="module")
def held_out(released_course):
    """The class that no constant was chosen on."""
    course = Course.at(released_course.root)
    students = own_answers(Paper(course.root, "ps5"), "ps5")
    works = [
        {Question("ps5", name, text.startswith("def ")): Answer(text) for name, text in s.items()}
        for s in students
    ]
    return Trials(Features(given_with(course, assignment_of(course, "ps5"))), works)


def test_under_one_in_a_thousand_independent_pairs_is_listed(held_out):
    false, total = held_out.false_pairs(50)
    assert total > 1000 and false < total / 1000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("copying", "size", "ring"),
    [
        (Copying(), 50, 2),
        (Copying(share_of_functions=0.5, prose=disguises.reworded), 50, 2),
        (Copying(prose=disguises.reworded), 50, 5),
        (Copying(prose=disguises.reworded), 12, 3),
        (Copying(prose=disguises.reworded), 3, 2),
    ],
)
def test_nine_in_ten_disguised_copies_are_listed(held_out, copying, size, ring):
    assert np.mean(held_out.found(copying, size, ring, every=2)) >= 0.9


@pytest.mark.parametrize("name", ["renamed", "reformatted", "recommented", "reordered", "padded"])
def test_a_disguise_changes_the_text_but_neither_results_nor_fragments(paper, name):
    rng, changed = random.Random(0), 0
    for source in (student["fit_line"] for student in own_answers(paper, "ps1")):
        copy, results = getattr(disguises, name)(source, rng), []
        for text in (source, copy):
            exec(text, variables := {"np": np})
            results.append(variables["fit_line"](np.arange(4.0), np.array([1.0, 2, 6, 5])))
        assert results[0] == results[1] and code_features(source) <= code_features(copy)
        changed += copy != source
    assert changed > 12


def test_variables_from_another_cell_may_be_renamed_too():
    assert code_features("print(tidy.mean() / rows)") == code_features("print(df.mean() / n)")
    assert code_features("print(tidy.mean() / rows)") != code_features("print(df.std() / n)")


@pytest.mark.parametrize("line", ["%timeit f(x)", "!ls", "x = = 1", "  stray", "for x in y"])
def test_a_line_that_is_not_python_costs_only_itself(line):
    assert code_features(f"{line}\n{LONG}") >= code_features(LONG) != set()


@pytest.mark.parametrize(
    "text", ["(" * 5000, "1+" * 20_000 + "1", "\0", "é = '\ud800'", "9" * 9000]
)
def test_unreadable_code_is_no_error(text):
    assert listed([{CODE: Answer(text)}, {CODE: Answer(LONG)}, {}]) == set()


def test_only_the_shared_parts_are_marked():
    own = "é = 'naïve'; total = sum(x) / len(x)\nprint(total)"
    assert marked(CODE, own, "mean = sum(y) / len(y)") == ["total = sum(x) / len(x)"]
    phrases = marked(PROSE, "Clearly the SEA is always grey.", ESSAY)
    assert "SEA is always" in phrases and not any("grey" in p or "Clearly" in p for p in phrases)


@pytest.mark.parametrize(("question", "text"), [(CODE, LONG), (PROSE, ESSAY)])
def test_what_everyone_was_given_counts_for_nothing(question, text):
    works = [{question: Answer(text)}] * 2
    assert listed(works) == {(0, 1)}
    lectures = "lecture_code" if question.is_code else "lecture_prose"
    for source in ("release", lectures):
        assert listed(works, Given(**{source: frozenset([text])})) == set()


def test_a_ring_is_listed_but_what_is_common_is_not():
    def with_holders(count):
        return [{CODE: Answer(LONG if n < count else f"print({n} + 1)")} for n in range(40)]

    assert listed(with_holders(5)) == set(combinations(range(5), 2))
    assert listed(with_holders(14)) == set()


def test_equal_short_answers_are_not_listed():
    short = {
        CODE: Answer("def f(y, p):\n    return np.mean((y - p) ** 2)"),
        PROSE: Answer("The MAE, because the fine is proportional to the absolute error."),
    }
    others = [{CODE: Answer(f"print({n} + 1)"), PROSE: Answer(ESSAY)} for n in range(40)]
    assert listed([short, short, *others]) == set()


def test_one_copied_function_is_found_among_many_of_the_students_own(paper):
    students = own_answers(paper, "ps1")
    files = ["\n\n".join(t for t in s.values() if t.startswith("def ")) for s in students]
    files[3] += f"\n\n{LONG}"
    files[8] += f"\n\n{disguises.fully_disguised(LONG, random.Random(0))}"
    assert listed([{CODE: Answer(text)} for text in files]) == {(3, 8)}


def test_text_without_spaces_is_compared():
    text = (
        "灯塔看守人只记录风暴就会以为大海总是愤怒的，我们的传感器在平静的夜里休眠时也犯同样的错误"
    )
    assert listed([{PROSE: Answer(text)}, {PROSE: Answer(f"我认为{text}")}]) == {(0, 1)}


def test_two_rare_wrong_results_list_a_pair_and_one_does_not():
    def with_wrong(count, code):
        def answer(student, question):
            text = code.format(100 * student + question)
            return Answer(text, "same" if student < 2 and question < count else None)

        return [{Question("a", str(q), True): answer(s, q) for q in range(3)} for s in range(40)]

    code = "f({0}, g({0}, x[{0}] + {0}))"
    assert listed(with_wrong(2, code)) == {(0, 1)}
    assert listed(with_wrong(1, code)) == listed(with_wrong(3, "x = {0}")) == set()


def test_the_pairs_compared_grow_in_proportion_to_the_class(monkeypatch):
    compared = []
    monkeypatch.setattr(pairs._Comparison, "pair", lambda _, a, b, enough: compared.append((a, b)))
    # Everyone shares something rare with 78 others.
    listed([{CODE: Answer(f"abs({n // 40})\nint({n % 40})")} for n in range(1600)])
    assert 1600 <= len(compared) <= 1600 * pairs.NEIGHBOURS


STARTER = LONG.replace("longest_run", "starter")
OLD_STARTER = "\n".join(f"table{n} = sorted(range({n}, 90))[{n}:] * {n}" for n in range(20))


@pytest.fixture(scope="module")
def plain(released_course, tmp_path_factory):
    """An instructor's own assignment, with two notebooks and no checks, and its report."""
    course = copy_course(released_course, tmp_path_factory.mktemp("plain") / "course")
    solution = "### BEGIN SOLUTION\nx = 1\n### END SOLUTION"
    test, why = cell("tests", "t", "assert True", 1), cell("written", "why", "Because.", 1)
    write_source(course, "hw", "two", [why])
    releases = []
    for starter in (OLD_STARTER, STARTER):
        write_source(course, "hw", "one", [cell("answer", "run", f"{starter}\n{solution}"), test])
        mlcourse(course, "release", "hw")
        releases.append(read_notebook(course.release / "hw" / "one.ipynb"))
    two, rng = read_notebook(course.release / "hw" / "two.ipynb"), random.Random(0)
    svrg = [answers["svrg"] for answers in own_answers(Paper(course.root, "ps2"), "ps2")]
    shared = f"{svrg[3]}\n{svrg[12].replace('svrg', 'again')}\n{svrg[8].replace('svrg', 'third')}"

    def hand_in(student, run="x = 1", why="No idea.", added="", starter=STARTER):
        one = answered(releases[starter == STARTER], run=f"{starter}\n{run}")
        one["cells"].append(new_cell("code", "added", added))
        submit(course, student, one, "one.ipynb", "hw")
        submit(course, student, answered(two, why=why), "two.ipynb", "hw")

    hand_in("ann", f"{shared}\n# {MARKUP}", f"{ESSAY} {MARKUP}")
    hand_in("ben", added=disguises.fully_disguised(shared, rng))
    hand_in("cem", why=f"I think {ESSAY}")
    for student in ("dan", "eve"):
        hand_in(student, starter=OLD_STARTER)
    for student in ("fay", "gil"):
        hand_in(student, f"{svrg[2]}\n{svrg[14]}", ESSAY[::-1])
    for student in ("hal", "ida"):
        hand_in(student)
        submit(course, student, "\n".join(svrg[17:21]).encode(), "tools.py", "hw")
    submit(course, "jon", b"{", "one.ipynb", "hw")
    with open_gradebook(course) as book:
        save_groups(book, "hw", {"Team": ["fay", "gil"]})
        book.commit()
    grade(course, "hw")
    before = marks_of(course, "hw")
    mlcourse(course, "report", "hw")
    assert marks_of(course, "hw") == before
    return course


def section_of(course, assignment):
    html = (course.root / "reports" / f"{assignment}.html").read_bytes()
    return BeautifulSoup(html, "html.parser").select_one(".similar")


def pairs_on(shown):
    return {tuple(b.text for b in pair.select("summary b")): pair for pair in shown.select(".pair")}


@pytest.mark.slow
def test_a_plain_assignment_lists_copiers_but_no_group_and_no_starter_code(plain):
    shown = section_of(plain, "hw")
    titles = {names: pair.h3.text.split("  ")[0] for names, pair in pairs_on(shown).items()}
    assert titles == {
        ("ann", "ben"): "one: run unusual code",
        ("ann", "cem"): "two: why near-equal wording",
        ("hal", "ida"): "tools.py unusual code, near-equal comments",
    }
    assert "3 linked submissions: ann, ben, cem" in shown.text
    assert "Likeness is not proof" in shown.text and "no current mark: jon" in shown.text
    assert not any("tolerance" in mark.text for mark in shown.select("mark"))


@pytest.mark.slow
def test_students_text_stays_text(plain):
    shown = section_of(plain, "hw")
    assert shown.text.count(MARKUP) == 2 and not shown.select("script, img, a")


@pytest.mark.slow
def test_every_listed_student_is_shown_however_many_pairs_there_are(plain, monkeypatch):
    monkeypatch.setattr(section, "PAIRS_SHOWN", 0)
    circles = section.similar_work(plain, "hw", list(marks_of(plain, "hw").values())).circles
    shown = {name for c in circles for pair in c.pairs if pair.answers for name in pair.names}
    assert shown == {"ann", "ben", "cem", "hal", "ida"}


@pytest.mark.slow
def test_the_section_reads_on_a_phone_and_a_laptop_and_asks_for_nothing(plain, page):  # noqa: F811
    requested, address = [], (plain.root / "reports" / "hw.html").as_uri()
    page.on("request", lambda request: requested.append(request.url))
    page.goto(address)
    page.evaluate("document.querySelectorAll('.pair').forEach(pair => pair.open = true)")
    for width, is_side_by_side in ((390, False), (1280, True)):
        page.set_viewport_size({"width": width, "height": 800})
        left, right = (page.locator(".sides > div").nth(n).bounding_box() for n in (0, 1))
        assert (left["y"] == right["y"]) == is_side_by_side and not scrolls_sideways(page)
    assert requested == [address] and page.evaluate("window.ran") is None
    assert serious_findings(page, ".similar") == []


@pytest.mark.slow
def test_a_graded_class_shares_wrong_results_but_not_errors(course, paper):
    own = own_answers(paper, "ps1")
    wrong = "def mae(y, p):\n    gaps = abs(y) - abs(p)\n    return sum(gaps) / gaps.size"
    raising = "def rmse(y, p):\n    return np.sqrt(sum((y - p) ** 2) / {}[len(y)])"
    for student in ("ann", "ben"):
        submit(course, student, paper.filled_in(own[6] | {"mae": wrong, "rmse": raising}))
    grade(course)
    mlcourse(course, "report", "ps1")
    (pair,) = pairs_on(section_of(course, "ps1")).values()
    (title,) = (title.text for title in pair.select("h3") if "wrong result" in title.text)
    assert title.startswith("mae") and title.endswith("which nobody else got")


def test_blank_work_is_no_pair():
    assert listed([]) == listed([{CODE: Answer(LONG)}]) == listed([{}, {}]) == set()


def test_equal_comments_list_a_pair_whose_code_differs():
    works = [{CODE: Answer(f"{code}  # {ESSAY}")} for code in ("print(1)", "x = 2")]
    assert listed(works) == {(0, 1)}


@pytest.mark.slow
def test_a_term_that_an_earlier_version_stored_is_compared(stored_term):
    mlcourse(stored_term, "report", "ps1")
    assert "graded submissions" in section_of(stored_term, "ps1").text
