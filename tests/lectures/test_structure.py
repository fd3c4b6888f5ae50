"""What every lecture must have, read from the notebook as it is saved."""

import ast
import inspect
import json
import re

import nbformat
import pytest

from helpers.demos.catalogue import demos, quizzes
from tests.lectures.decks import DEMO_NAMES, count_words, further_reading, slide_type
from tests.lectures.running import COURSE, lecture_paths, read_cells

LECTURES = lecture_paths()
QUIZ_NAMES = {name.partition(".")[2] for name in quizzes()}


@pytest.fixture(params=LECTURES, ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture
def cells(path):
    return read_cells(path)


def text_of(cells):
    """The Markdown that a student reads."""
    return "\n\n".join(
        cell.source
        for cell in cells
        if cell.cell_type == "markdown" and slide_type(cell) != "notes"
    )


def cells_calling(cells, names):
    """The positions of the code cells that end with a call to one of the named functions."""
    positions = []
    for position, cell in enumerate(cells):
        body = ast.parse(cell.source).body if cell.cell_type == "code" else []
        if body and isinstance(body[-1], ast.Expr) and isinstance(body[-1].value, ast.Call):
            called = ast.unparse(body[-1].value.func).rpartition(".")[2]
            if called in names:
                positions.append(position)
    return positions


def test_it_is_saved_clean(path):
    saved = json.loads(path.read_text(encoding="utf-8"))
    ids = [cell["id"] for cell in saved["cells"]]
    assert len(set(ids)) == len(ids)
    assert not [name for name in ids if re.fullmatch(r"[0-9a-f-]{8,}", name)], "ids need meaning"
    nbformat.validate(saved)
    assert (saved["nbformat"], saved["nbformat_minor"]) == (4, 5)
    assert saved["metadata"]["kernelspec"]["name"] == "python3"
    assert not {"jupytext", "widgets"} & set(saved["metadata"])
    for cell in saved["cells"]:
        assert not cell.get("outputs") and cell.get("execution_count") is None, cell["id"]


def test_every_cell_has_a_slide_type_that_the_deck_knows(cells):
    assert slide_type(cells[0]) == "slide"
    for cell in cells:
        assert "slideshow" in cell.metadata, cell.id
        assert slide_type(cell) in {"slide", "fragment", "skip", "notes", "", None}, cell.id
        if cell.cell_type == "markdown" and re.search(r"^## ", cell.source, re.MULTILINE):
            assert cell.source.startswith("## "), cell.id
    assert any("use_course_style()" in cell.source for cell in cells if cell.cell_type == "code")


def test_its_length_is_that_of_a_lecture(cells):
    further = further_reading(cells)
    assert 1500 <= count_words(text_of([cell for cell in cells if cell not in further])) <= 3600


def test_each_demo_has_one_line_a_prediction_an_explanation_and_a_note(cells):
    positions = cells_calling(cells, DEMO_NAMES)
    assert positions
    edges = [0, *positions, len(cells)]
    for before, here, after in zip(edges, edges[1:], edges[2:], strict=False):
        name = cells[here].id
        assert len(cells[here].source.splitlines()) == 1, name
        assert "**Predict.**" in text_of(cells[before:here]), name
        assert "<details>" in text_of(cells[here:after]), name
        assert "notes" in map(slide_type, cells[before:after]), name


def test_the_text_invites_a_drag_just_where_a_demo_has_a_handle():
    makers, invited = {name.partition(".")[2]: make for name, make in demos().items()}, 0
    for cells in map(read_cells, LECTURES):
        for here in cells_calling(cells, DEMO_NAMES):
            code = inspect.getsource(makers[cells[here].source.partition("(")[0]])
            invites = bool(re.search(r"\b[Dd]rag\b", cells[here - 1].source))
            assert invites == ("live.handle(" in code), cells[here].id
            invited += invites
    assert invited >= 15


def test_it_has_two_tasks_with_folded_solutions(cells):
    tasks = [k for k, cell in enumerate(cells) if "**Try it.**" in cell.source]
    assert len(tasks) >= 2
    for k in tasks:
        assert "<details>" in text_of(cells[k : k + 4]), cells[k].id


def test_folds_are_closed_and_their_markdown_will_render(cells):
    for cell in cells:
        folds = cell.source.count("<details>")
        assert cell.source.count("</details>") == cell.source.count("</summary>\n\n") == folds, (
            cell.id
        )


def test_it_ends_with_a_summary_and_a_quiz(cells):
    assert re.search(r"^## Summary", text_of(cells), re.MULTILINE)
    assert any(position > len(cells) / 2 for position in cells_calling(cells, QUIZ_NAMES))


def test_its_links_lead_somewhere(cells):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+\.\w+)", text_of(cells))
    assert [target for target in targets if not (COURSE / target).exists()] == []


def test_it_is_run_by_a_test_of_its_claims(path, repository):
    claims = list((repository / "tests/lectures").glob(f"test_{path.name[:2]}*.py"))
    assert len(claims) == 1, "one file a lecture, so that it is run once"
    assert re.search(r"def \w+\(.*\blecture\b", claims[0].read_text(encoding="utf-8"))


def test_every_demo_and_quiz_appears_in_a_lecture():
    code = [
        "\n".join(cell.source for cell in read_cells(path) if cell.cell_type == "code")
        for path in LECTURES
    ]
    for full_name in [*demos(), *quizzes()]:
        package, name = full_name.split(".")
        assert any(package in text and f"{name}(" in text for text in code), full_name
