"""Markdown and code as HTML. The author's text is not rewritten; what it renders to is cleaned."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from pygments.token import STANDARD_TYPES

from classroom.pages.mathematics import put_formulas, take_formulas

# Gives the data address of the picture that a text refers to, if there is one.
Pictures = Callable[[str], str | None]

_MATH_TAGS = """math mrow mi mn mo ms mtext mspace msub msup msubsup mfrac msqrt mroot mover munder
    munderover mmultiscripts mprescripts mtable mtr mtd mstyle mpadded mphantom menclose"""
_MATH_ATTRIBUTES = """display displaystyle scriptlevel mathvariant stretchy fence form accent lspace
    accentunder rspace width height depth voffset minsize maxsize symmetric linethickness
    movablelimits largeop notation columnspan"""
_TAGS = nh3.ALLOWED_TAGS | {"font", "tfoot", *_MATH_TAGS.split()}
_ATTRIBUTES = {
    **nh3.ALLOWED_ATTRIBUTES,
    **{tag: set(_MATH_ATTRIBUTES.split()) for tag in _MATH_TAGS.split()},
    "*": {"style", "title", "align"},
    "font": {"color"},
    "details": {"open"},
}
# None of these can fetch anything, or move an element out of its place.
_STYLES = """color background-color border border-left border-right border-top border-bottom
    border-radius padding padding-left padding-right padding-top padding-bottom text-align
    justify-items vertical-align font-weight font-style font-size width math-depth math-style"""
_ALERTS = {"alert", *(f"alert-{kind}" for kind in ("info", "success", "warning", "danger"))}
_CODE_CLASSES = set(filter(None, STANDARD_TYPES.values()))
# Words such as "<the sum>" are no tag, and stay in view.
_HIDDEN_TAGS = ("script", "style", "iframe", "svg", "input", "object", "embed", "link", "meta")
_NO_TAG = re.compile(rf"<(?!!--|/?(?:{'|'.join([*_TAGS, *_HIDDEN_TAGS])})[\s/>])", re.IGNORECASE)
# Parsing HTML takes time by the square of its depth.
_MOST_TAGS = 6000
_LONGEST_CACHED = 10_000
_TASK = re.compile(r"(<li>(?:\n<p>)?)\[([ xX])\](?= )")
_DISPLAYED = re.compile(r'<math display="block"(?=>)')
_LOCAL_LINK = re.compile(r'<a href="(?!https?:|mailto:)[^"]*"(?: [\w-]+="[^"]*")*>')
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(style="xcode", nowrap=True)
CODE_STYLE = Markup("\n".join(_FORMATTER.get_token_style_defs(".code")))


def markdown(source: str, pictures: Pictures | None = None, *, with_html: bool = True) -> Markup:
    """A class shares most of its text, so short texts without pictures are cached."""
    if len(source) <= _LONGEST_CACHED and not (pictures and re.search(r"!\[|<img", source, re.I)):
        return _cached(source, with_html)
    return _render(source, pictures, with_html)


def code(source: str) -> Markup:
    colour = _coloured if len(source) <= _LONGEST_CACHED else _coloured.__wrapped__
    return Markup('<pre class="code">{}</pre>').format(Markup(colour(source)))


def unlinked(cleaned: str) -> Markup:
    """For a page that stands apart from the notebooks which its text links to."""
    return Markup(_LOCAL_LINK.sub("<a>", cleaned))


def plain(text: str) -> Markup:
    return Markup('<pre class="output">{}</pre>').format(_COLOUR_CODES.sub("", text))


@lru_cache(maxsize=512)
def _coloured(source: str) -> str:
    return highlight(source, _LEXER, _FORMATTER)


@lru_cache(maxsize=512)
def _cached(source: str, with_html: bool) -> Markup:
    return _render(source, None, with_html)


def _render(source: str, pictures: Pictures | None, with_html: bool) -> Markup:
    text, formulas = take_formulas(source.encode(errors="replace").decode())
    page = _parser(with_html and text.count("<") <= _MOST_TAGS).render(text)
    page = _TASK.sub(lambda found: found[1] + ("☐" if found[2] == " " else "☑"), page)
    page = put_formulas(_NO_TAG.sub("&lt;", page), formulas)
    page = (_cleaner(pictures) if pictures else _plain_cleaner()).clean(page)
    # A wide formula or table scrolls, and a keyboard can scroll only what it can reach.
    return Markup(_DISPLAYED.sub(r'\g<0> tabindex="0"', page))


@cache
def _parser(with_html: bool) -> MarkdownIt:
    def fenced(source: str, language: str, _: str) -> str:
        return str(code(source)) if language.lower() in ("python", "py", "ipython") else ""

    options = {"html": with_html, "highlight": fenced}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"])


@cache
def _plain_cleaner() -> nh3.Cleaner:
    return _cleaner(lambda address: None)


def _cleaner(pictures: Pictures) -> nh3.Cleaner:
    def offline_only(tag: str, name: str, value: str) -> str | None:
        if name == "src":
            return value if re.match(r"data:image/(png|jpeg|gif);", value) else pictures(value)
        if name == "href":
            return value if re.match(r"https?://|mailto:|(?![/\\]{2})[^:]*$", value) else None
        return value

    return nh3.Cleaner(
        tags=_TAGS,
        attributes=_ATTRIBUTES,
        url_schemes={"http", "https", "mailto", "data", "attachment"},
        attribute_filter=offline_only,
        set_tag_attribute_values={"table": {"tabindex": "0"}},
        filter_style_properties=set(_STYLES.split()),
        allowed_classes={"div": _ALERTS, "pre": {"code"}, "span": _CODE_CLASSES},
    )
