"""Each lecture as a deck: few words a slide, and a core that fits its time."""

import re
import statistics

import pytest
from matplotlib.figure import Figure
from nbformat.v4 import new_markdown_cell

from tests.lectures import decks
from tests.lectures.decks import sections_of, slide_type, slides_of, words_on
from tests.lectures.running import lecture_paths, read_cells


@pytest.fixture(params=lecture_paths(), ids=lambda path: path.stem)
def cells(request):
    return read_cells(request.param)


def test_words_are_counted_without_formulas_code_or_folds():
    text = "Two $x + y$ words `a b`.\n$$a b$$\n```python\nc d\n```\n| --- |<details>e f</details>"
    assert words_on([new_markdown_cell(text)]) == 2


def test_small_type_a_wide_figure_and_a_cut_title_are_noticed():
    figure = Figure(figsize=(11, 3))
    figure.subplots().set_title("long " * 60, fontsize=13)
    faults = " ".join(decks.illegible_parts(figure))
    assert all(words in faults for words in ("long ' is small", "inches wide", "cut off"))


def test_its_slides_have_few_words(cells):
    words = {slide[0].id: words_on(slide) for slide in slides_of(cells)}
    assert statistics.median(words.values()) <= 45
    crowded = [name for name, count in words.items() if count > 80]
    assert len(crowded) <= len(words) / 20, crowded


def test_no_slide_is_a_mere_heading(cells):
    for first, *rest in slides_of(cells):
        assert rest or not re.fullmatch(r"#+ .*", first.source.strip()), first.id


def test_its_core_fits_the_time_that_it_states(cells):
    opening, *others = sections_of(cells)
    text = " ".join(cell.source for cell in opening.cells if slide_type(cell) != "notes")
    stated = int(re.search(r"(\d+) minutes", text)[1])
    core = [section for section in (opening, *others) if section.slides]
    for section in core:
        assert len(section.minutes) == 1, section.title
        assert section.minutes[0] >= section.least_minutes, section.title
    assert sum(section.minutes[0] for section in core) <= stated <= 90


def test_just_what_is_marked_as_further_reading_has_no_slides(cells):
    marked = decks.further_reading(cells)
    assert [cell.id for cell in marked if slide_type(cell) not in ("skip", "notes")] == []
    for section in sections_of(cells):
        assert slide_type(section.cells[0]) == "slide" or section.cells[0] in marked, section.title


def test_every_source_slide_has_its_place_in_the_core(repository):
    manual = (repository / "docs/lecturing.md").read_text(encoding="utf-8")
    places = re.findall(r"^\| [AG]: .* \| (\d+) \| (.+) \|$", manual, re.MULTILINE)
    shown = {
        (str(int(path.name[:2])), title)
        for path in lecture_paths()
        for slide in slides_of(read_cells(path))
        for title in re.findall(r"^#+ (.+)", slide[0].source, re.MULTILINE)
    }
    assert len(places) > 60
    assert [place for place in places if place not in shown] == []
