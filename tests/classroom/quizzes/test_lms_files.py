"""The files are read back by the rules of each LMS's importer, as its source states them."""

import zipfile
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from classroom.quizzes.versions import quiz_of
from tests.classroom.courses import mlcourse
from tests.classroom.quizzes.sitting import write_questions

AWKWARD = '''
@calculation("mae", choices=3)
def awkward(rng):
    """Since a < b & c."""
    y, y_pred = rng.permutation(9)[:4], rng.permutation(9)[:4]
    return Ask(f"Is <script>1</script> ]]> \\x08 $x^2$ in {shown(y)}, {shown(y_pred)}?", y, y_pred)
'''


def words(page):
    return BeautifulSoup(page, "html.parser").get_text().strip()


def from_canvas(path):
    with zipfile.ZipFile(path) as archive:
        files = {name: ElementTree.fromstring(archive.read(name)) for name in archive.namelist()}
    questions, settings = files["imsmanifest.xml"].findall(".//{*}resource")
    assert questions.get("type") == "imsqti_xmlv1p2"
    assert settings.get("type").endswith("learning-application-resource")
    assessment = files[questions.find("{*}file").get("href")].find("{*}assessment")
    assert settings.find("{*}file").get("href") == f"{assessment.get('ident')}/assessment_meta.xml"
    meta = files[settings.get("href")]
    assert (meta.findtext("{*}time_limit"), meta.findtext("{*}available")) == ("10", "false")
    idents = [item.get("ident") for item in assessment.findall(".//{*}item")]
    assert len(set(idents)) == len(idents)
    for group in assessment.findall("{*}section/{*}section"):
        assert group.findtext("{*}selection_ordering/{*}selection/{*}selection_number") == "1"
        yield [canvas_question(item) for item in group.findall("{*}item")]


def canvas_question(item):
    assert item.findtext(".//{*}fieldentry") == "multiple_choice_question"
    notes = {n.get("ident"): n.findtext(".//{*}mattext") for n in item.findall("{*}itemfeedback")}
    scores, feedback = {}, {}
    for condition in item.findall("{*}resprocessing/{*}respcondition"):
        choice = condition.findtext("{*}conditionvar/{*}varequal")
        scores[choice] = float(condition.findtext("{*}setvar", "0"))
        for shown in condition.findall("{*}displayfeedback"):
            feedback.setdefault(choice, notes[shown.get("linkrefid")])
    labels = {c.get("ident"): c for c in item.findall(".//{*}response_label")}
    choices = [(c.findtext(".//{*}mattext"), scores[k], feedback[k]) for k, c in labels.items()]
    return item.findtext("{*}presentation/{*}material/{*}mattext"), choices


def from_moodle(path):
    categories = {}
    for question in ElementTree.parse(path).getroot():
        if question.get("type") == "category":
            current = categories[question.findtext("category/text")] = []
            continue
        assert (question.get("type"), question.findtext("single")) == ("multichoice", "true")
        assert (
            question.findtext("name/text") and question.find("questiontext").get("format") == "html"
        )
        choices = [
            (words(a.findtext("text")), float(a.get("fraction")), a.findtext("feedback/text"))
            for a in question.findall("answer")
        ]
        current.append((question.findtext("questiontext/text"), choices))
    return categories.values()


@pytest.mark.parametrize(
    ("lms", "file", "read"),
    [("canvas", "canvas.zip", from_canvas), ("moodle", "moodle.xml", from_moodle)],
)
def test_each_question_is_a_group_of_versions_with_feedback(enrolled, lms, file, read):
    write_questions(enrolled, AWKWARD)
    mlcourse(enrolled, "quiz", "ps1", "--to", lms, "--versions", "3")
    groups = list(read(enrolled.root / "quizzes" / "ps1" / file))
    bank = quiz_of(enrolled, "ps1").bank(3)
    assert [len({text for text, _ in group}) for group in groups] == [len(b) for b in bank]
    assert len(groups) == 6 and len(groups[0]) == 3
    for group, items in zip(groups, bank, strict=True):
        for (_, choices), item in zip(group, items, strict=True):
            assert [(text, score, words(note)) for text, score, note in choices] == [
                (c.text, 100 * c.is_right, c.feedback.replace("`", "")) for c in item.choices
            ]
    awkward = groups[-1][0][0]
    assert "<math" in awkward and "<script>1</script> ]]>" in words(awkward)
