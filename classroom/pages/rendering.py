"""The page templates, and a graded cell's parts as HTML."""

from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from classroom.course.cleaning import Output
from classroom.course.notebooks import Cell
from classroom.pages import markup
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
    environment.globals["code_style"] = markup.CODE_STYLE
    environment.filters.update(
        code=markup.code,
        markdown=markup.markdown,
        text_cell=_text_cell,
        output=_output,
        own_output=_own_output,
        points=lambda value: f"{round(value, 2):g}",
        message=lambda text: Markup(inline_html(text)),
        verdict=lambda record: Markup(Verdict.from_record(record).to_html()),
    )
    return environment


def _text_cell(cell: Cell) -> Markup:
    source = cell["source"]
    for name, bundle in cell.get("attachments", {}).items():
        for kind, content in bundle.items():
            source = source.replace(f"(attachment:{name})", f"(data:{kind};base64,{content})", 1)
    return markup.markdown(source)


def _own_output(output: Output) -> Markup:
    """An output of the instructor's, whose HTML adds a description to its picture."""
    page = output.get("data", {}).get("text/html")
    return Markup(page) if page else _output(output)


def _output(output: Output) -> Markup:
    """`output` has been through `harmless_output`, so its HTML is clean."""
    if output["output_type"] == "stream":
        return markup.plain(output["text"])
    if output["output_type"] == "error":
        return markup.plain("\n".join(output["traceback"]))
    data = output["data"]
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            picture = Markup('<img alt="A figure drawn by this cell" src="data:{};base64,{}">')
            return picture.format(kind, data[kind])
    if "text/html" in data:
        return Markup(data["text/html"])
    return markup.plain(data.get("text/plain", ""))
