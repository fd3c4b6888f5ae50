"""Markdown, mathematics and code as clean HTML. Mathematics becomes MathML, which needs no script.

A class shares most of its text, so results are cached.
"""

import html
import re
from functools import lru_cache
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

_MATH_TAGS = """math mrow mi mn mo ms mtext mspace msub msup msubsup mfrac msqrt mroot mover munder
    munderover mtable mtr mtd mstyle mpadded mphantom menclose"""
_MATH_ATTRIBUTES = """display displaystyle scriptlevel mathvariant stretchy fence form accent lspace
    rspace width minsize maxsize linethickness columnalign movablelimits largeop"""
_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | set(_MATH_TAGS.split()),
    attributes=nh3.ALLOWED_ATTRIBUTES
    | {tag: set(_MATH_ATTRIBUTES.split()) for tag in _MATH_TAGS.split()},
    url_schemes={"http", "https", "mailto", "data"},
    attribute_filter=lambda tag, name, value: _offline_only(tag, name, value),
)
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(cssclass="code")
CODE_STYLE = Markup(_FORMATTER.get_style_defs(".code"))


def _offline_only(tag: str, name: str, value: str) -> str | None:
    """Pictures must be embedded, and nothing else may be."""
    if name == "src":
        return value if value.startswith(("data:image/png;", "data:image/jpeg;")) else None
    if name == "href":
        return value if re.match(r"https?://|mailto:|[^:]*$", value) else None
    return value


def _mathml(tex: str, options: dict[str, Any]) -> str:
    try:
        return convert(tex, display="block" if options["display_mode"] else "inline")
    except Exception:  # The converter has no common error class; a typo must not cost the page.
        return f"<code>{html.escape(tex)}</code>"


_MARKDOWN = (
    MarkdownIt("commonmark")
    .enable(["table", "strikethrough"])
    .use(dollarmath_plugin, renderer=_mathml, double_inline=True, allow_labels=False)
)


@lru_cache(maxsize=1024)
def markdown(source: str) -> Markup:
    return Markup(_CLEANER.clean(_MARKDOWN.render(source)))


@lru_cache(maxsize=1024)
def code(source: str) -> Markup:
    return Markup(highlight(source, _LEXER, _FORMATTER))


def plain(text: str) -> Markup:
    return Markup('<pre class="output">{}</pre>').format(_COLOUR_CODES.sub("", text))
