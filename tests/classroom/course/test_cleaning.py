"""Cleaning students' Markdown, and reading their process's replies."""

import json

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import example, given, settings
from hypothesis import strategies as st
from nbconvert.filters import markdown2html
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from classroom.course.cleaning import harmless_markdown, harmless_markdown_cell, harmless_output
from classroom.course.notebooks import new_cell
from classroom.sandbox.messages import HEADER, pack_outcome, unpack_outcome
from helpers.exercises.framework.observing import Outcome
from helpers.exercises.framework.plain_values import same_values

PIECES = [
    *("<", ">", "script", "img ", "b", "svg/", " onerror=x ", '"', "'", "\n", "\n\n", "`", "```"),
    *("mermaid\n", "$", "\\", "&lt;", "[a](", "![a](", "javascript:x", ")", "<!--", "# ", "<b"),
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_rendered_markdown_has_no_script(source):
    for tag in BeautifulSoup(markdown2html(harmless_markdown(source)), "html.parser").find_all():
        assert tag.name not in ("script", "svg")
        assert not any(name.startswith("on") for name in tag.attrs)
        assert not tag.get("href", "").startswith("javascript:")


@pytest.mark.parametrize("form", ["[a]({})", "[a](\n {})", "[a](<{}>)", "> [a]\n>\n> [a]:\n> {}"])
@pytest.mark.parametrize(
    "address",
    [
        *("javascript:x", "JaVa&#115;cript:x", "&#106;avascript:x", "javascript&colon;x"),
        *("javascript\\:x", "javascript&amp;#58;x", "data:text/html,x", "vbscript:x"),
    ],
)
def test_no_link_leads_to_a_script(form, address):
    page = BeautifulSoup(markdown2html(harmless_markdown(form.format(address))), "html.parser")
    assert page.find("a") is None


@pytest.mark.parametrize("address", ["attachment&#58;a", "&#97;ttachment:a", "attachment:a"])
def test_a_missing_picture_does_not_cost_the_page(address):
    cell = harmless_markdown_cell(new_cell("markdown", "a", f"See ![x]({address})"), None)
    assert "See" in markdown2html(cell["source"])


@pytest.mark.parametrize(("name", "typed"), [("Lösung.png",) * 2, ("a b.png", "a%20b.png")])
def test_a_picture_is_shown_whatever_its_name(name, typed):
    cell = new_cell("markdown", "a", f"![x](attachment:{typed})")
    cell = harmless_markdown_cell(cell, {name: {"image/png": "AAAA"}})
    assert harmless_markdown_cell(cell, cell["attachments"]) == cell
    renderer = IPythonRenderer(attachments=cell["attachments"])
    assert "base64,AAAA" in MarkdownWithMath(renderer=renderer).render(cell["source"])


def test_html_without_end_is_dropped_for_its_text():
    data = {"text/html": "<div>" * 10_000, "text/plain": "a table"}
    cleaned = harmless_output({"output_type": "display_data", "data": data})
    assert cleaned["data"] == {"text/plain": "a table"}


def test_ordinary_markdown_keeps_its_meaning():
    text = "**Since** $n < d$ and $a>b$,<br>use x<sub>1</sub>; see [this](https://example.org)."
    assert harmless_markdown(text) == text
    assert harmless_markdown("$a<b$") == "$a< b$"


def test_pasted_pictures_stay_and_other_attachments_go():
    cell = new_cell("markdown", "a", "![](attachment:a.png) ![](attachment:b.svg)")
    attachments = {"a.png": {"image/png": "AAAA"}, "b.svg": {"image/svg+xml": "AAAA"}}
    cleaned = harmless_markdown_cell(cell, attachments)
    assert cleaned["attachments"] == {"a.png": {"image/png": "AAAA"}}
    assert "(attachment:b.svg)" not in cleaned["source"]


def test_a_table_stays_and_its_script_goes():
    data = {"text/html": "<table><tr><td onclick='x'>1</td></tr></table><script>x</script>"}
    page = harmless_output({"output_type": "display_data", "data": data})["data"]["text/html"]
    assert page == "<table><tbody><tr><td>1</td></tr></tbody></table>"


def sent(value):
    packed = pack_outcome(Outcome(value), keep=None)
    end = HEADER.size + HEADER.unpack(packed[: HEADER.size])[0]
    return json.loads(packed[HEADER.size : end]), packed[end:]


def test_results_cross_the_wire_unchanged():
    value = (np.arange(6.0).reshape(2, 3).T, [np.array([True]), np.empty((0, 2)), 2**60, np.inf])
    received = unpack_outcome(*sent(value), function=None).value
    assert isinstance(received, tuple) and same_values(received, value)


@pytest.mark.parametrize(
    "forged",
    [
        {"array": ["object", [1], 0]},
        {"array": ["float64", [10**12], 0]},
        {"array": ["float64", [-1], 0]},
        [{"array": ["float64", [1], 0]}] * 2,
        "text",
        json.loads("[" * 50 + "]" * 50),
    ],
)
def test_forged_results_are_refused(forged):
    message, arrays = sent(np.zeros(1))
    with pytest.raises(ValueError, match="not plain data"):
        unpack_outcome(message | {"value": forged}, arrays, function=None)


PICTURE_PIECES = [
    *(
        "![",
        "![a]",
        "![a](",
        "]",
        "[r]",
        "(",
        ")",
        "\n\n[r]: ",
        "\n\n[a]: ",
        "$",
        "`",
        "\\",
        "<",
        " ",
    ),
    *("https://example.invalid/x.png", "//example.invalid/x", "x.png", "](", "&#104;ttp://a/", "!"),
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PICTURE_PIECES), max_size=9).map("".join))
@example("![a](https://example.invalid/x.png)")
@example("![a]\n\n[a]: https://example.invalid/x.png")
@example("![a$](x.png)$](https://example.invalid/x.png)")
def test_no_picture_is_fetched_from_elsewhere(source):
    cleaned = harmless_markdown(source)
    assert harmless_markdown(cleaned) == cleaned
    for picture in BeautifulSoup(markdown2html(cleaned), "html.parser").find_all("img"):
        assert "//" not in picture["src"] and ":" not in picture["src"]
