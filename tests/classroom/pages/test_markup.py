"""What authors really write is shown as JupyterLab shows it, and nothing in it runs or fetches."""

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from classroom.course.cleaning import harmless_markdown_cell, harmless_output
from classroom.course.notebooks import is_code, new_cell, read_notebook
from classroom.pages.cells import output, text_cell
from classroom.pages.markup import markdown
from classroom.pages.rendering import comment


def soup(page):
    return BeautifulSoup(page, "html.parser")


def graded(source, attachments=None, folders=()):
    """As a student's cell reaches a page."""
    return soup(
        text_cell(harmless_markdown_cell(new_cell("markdown", "a", source), attachments), folders)
    )


@pytest.mark.parametrize(
    ("source", "tag"),
    [
        ("So\n\\begin{align}\na &= b \\\\\n+ c &= d\n\\end{align}", "mtr"),
        ("$$\\begin{aligned} a &= b \\\\\n= c \\end{aligned}$$", "mtr"),
        ("$\\arg\\min_w a_1 * b_2 * c$", "msub"),
        ("\\(x^2\\) and \\\\(y^2\\\\)", "msup"),
        ("\\[\\lVert y - Xw \\rVert^2\\]", "msup"),
        ("$a<b$ and $\\ln T$", "mo"),
        ('<div class="alert alert-info">If $x^2$</div>', "msup"),
        ("| a | b |\n|---|---|\n| $|x_1|$ | 2 |", "msub"),
        ("> $$a\n> + \\frac{b}{c}$$", "mfrac"),
    ],
)
def test_formulas(source, tag):
    for page in (graded(source), soup(comment(source.replace("<div", "").replace("</div>", "")))):
        assert page.find(tag) and not set("\\$&") & set(page.get_text())


@pytest.mark.parametrize("source", ["`$a$`", "```\n$a$\n\n```", "    $a$", "\\$a\\$", "$a\n\n$"])
def test_dollars_that_are_no_formula(source):
    assert graded(source).find("math") is None and graded(source).get_text().count("$") == 2


def test_every_formula_of_the_course_is_typeset(repository):
    for path in [*repository.glob("course/*.ipynb"), *repository.glob("source/*/*.ipynb")]:
        for cell in read_notebook(path)["cells"]:
            assert is_code(cell) or "$" not in soup(text_cell(cell)).get_text(), cell["source"]


def test_unclosed_and_faulty_formulas_stay_text():
    assert graded("$\\frac{1$").code.get_text() == "$\\frac{1$"
    assert soup(markdown("\\( a\n" * 20_000)).get_text().count("(") == 20_000


@pytest.mark.parametrize(
    "source",
    [
        '<img src="attachment:a b.png" width="300">',
        '![x](attachment:a%20b.png "A title")',
        "![x][r]\n\n[r]: attachment:a%20b.png",
    ],
)
def test_a_pasted_picture_in_any_form(source):
    assert (
        graded(source, {"a b.png": {"image/png": "AAAA"}}).img["src"]
        == "data:image/png;base64,AAAA"
    )


def test_a_picture_beside_the_notebook_and_no_other_file(tmp_path):
    (tmp_path / "ps1").mkdir()
    for name in ("ps1/circuit.png", "ps1/marks.csv", "private.png"):
        (tmp_path / name).write_bytes(b"abc")
    page = graded(
        "![](circuit.png) ![](marks.csv) ![](../private.png) ![](https://a.invalid/b.png)",
        None,
        [tmp_path / "ps1"],
    )
    assert [picture.get("src") for picture in page("img")] == [
        "data:image/png;base64,YWJj",
        None,
        None,
        None,
    ]


def test_safe_html_is_kept_and_words_in_angle_brackets_stay():
    page = graded(
        '<div class="alert item" id="next" style="color:red;position:fixed">Mind <the sum></div>'
    )
    assert str(page.div) == '<div class="alert" style="color:red">Mind &lt;the sum&gt;</div>'
    assert (
        soup(comment("and <the sum> is <b>what</b>")).get_text().strip()
        == "and <the sum> is <b>what</b>"
    )


@pytest.mark.parametrize(
    ("data", "tag"),
    [
        ({"text/latex": "$x^2$"}, "msup"),
        ({"text/markdown": "**a**"}, "strong"),
        ({"image/svg+xml": "<svg/>"}, "img"),
    ],
)
def test_rich_outputs(data, tag):
    cleaned = harmless_output({"output_type": "display_data", "data": data})
    assert cleaned["data"].keys().isdisjoint(data) and soup(output(harmless_output(cleaned))).find(
        tag
    )


PIECES = [
    *(
        "<",
        ">",
        "script",
        "img ",
        "svg",
        " onerror=x ",
        " src=//a.invalid/",
        '"',
        "\n\n",
        "`",
        "$",
        "[a](",
        ")",
    ),
    *(
        "![a](",
        "javascript:x",
        "\\text{",
        "}",
        "<a href=",
        "<math>",
        "<mtext>",
        "<style>",
        "<div style=background:url(x)",
    ),
    *("\ue0000\ue001", "&#xe000;7&#xe001;", "\\href{", "<table>", "<!--"),
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_nothing_runs_or_fetches(source):
    for tag in graded(source).find_all():
        assert tag.name not in ("script", "svg", "style") and "src" not in tag.attrs
        assert not any(name.startswith("on") for name in tag.attrs)
        assert "javascript:" not in tag.get("href", "") and "url(" not in tag.get("style", "")


def test_a_task_list_has_boxes():
    page = markdown("- [ ] read\n- [x] run\n- `[x] code`")
    assert "☐ read" in page and "☑ run" in page and "[x] code" in page
