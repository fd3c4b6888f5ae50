"""The page templates."""

import base64
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from classroom.course.cleaning import Output, harmless_output
from classroom.pages import cells, markup
from classroom.pages.mathematics import mathematics_font
from helpers.exercises.framework.verdict import Verdict, inline_html


def render_page(template: str, **values: Any) -> bytes:
    return _templates().get_template(template).render(values).encode(errors="replace")


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("classroom.pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(code_style=markup.CODE_STYLE, font_address=_font_address)
    environment.filters.update(
        code=markup.code,
        markdown=markup.markdown,
        comment=comment,
        text_cell=cells.text_cell,
        unlinked=markup.unlinked,
        output=cells.output,
        own_output=_own_output,
        points=lambda value: f"{round(value, 2):g}",
        signed=signed,
        message=lambda text: Markup(inline_html(text)),
        verdict=lambda record: Markup(Verdict.from_record(record).to_html()),
    )
    return environment


def signed(points: float) -> str:
    return f"{round(points, 2):+g}".replace("-", "−")


def comment(text: str) -> Markup:
    """A marker's words, with Markdown and mathematics. Whatever looks like a tag stays text."""
    return markup.markdown(text, with_html=False)


def _own_output(output: Output) -> Markup:
    """An output of the instructor's, whose HTML adds a description to its picture."""
    page = output.get("data", {}).get("text/html")
    return Markup(page) if page else cells.output(harmless_output(output) or output)


@cache
def _font_address() -> str:
    return f"data:font/woff;base64,{base64.b64encode(mathematics_font()).decode()}"
