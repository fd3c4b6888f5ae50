"""TeX in Markdown as MathML, which needs no script, and the font that draws it."""

import html
import importlib.util
import io
import re
from functools import cache, lru_cache
from pathlib import Path

from math_core import LatexError, LatexToMathML

# As JupyterLab does, formulas are taken out before Markdown can mistake their signs for its own.
_OPENING = re.compile(
    r"(?P<code>`+)|(?P<tex>\$\$?|\\{1,2}[(\[]|\\begin\{(?P<environment>[a-zA-Z]{1,20}\*?)\})|\\."
)
_CLOSING = {"\\(": "\\)", "\\[": "\\]", "\\\\(": "\\\\)", "\\\\[": "\\\\]"}
_FENCED_OR_BREAK = re.compile(
    r"(^ {0,3}(`{3,}|~{3,})[^`\n]*\n.*?(?:^ {0,3}\2|\Z)|\n[ \t]*\n)", re.M | re.S
)
# Characters of private use.
_MARK = re.compile("\ue000(\\d{1,9})\ue001")
_PLACE = re.compile(_MARK.pattern + "|(<(/?)(code|pre)?[^<>]*>)")
_LONGEST_FORMULA = 10_000
_MACROS = {"argmin": r"\operatorname*{arg\,min}", "argmax": r"\operatorname*{arg\,max}"}
_CONVERTER = LatexToMathML(macros=_MACROS, allow_unreliable_rendering=True, fancy_error=False)
# Latin and Greek; accents, punctuation, arrows and operators; brackets; and letters of mathematics.
_CHARACTERS = (
    "20-7e a0-b7 d7 f7 131 2c6-2dc 300-30c 391-3f5 2016-2037 2061-2063 20d7 2102-2135 2190-2195 "
    "21a6 21d0-21d4 2200-22ff 2308-230b 23b4 23b5 23de 23df 27c2 27e8 27e9 27f5-27fa 2a7d 2a7e "
    "1d400-1d467 1d49c-1d4b5 1d538-1d550 1d6c2-1d71b 1d7d9"
)


def take_formulas(source: str) -> tuple[str, list[tuple[str, str]]]:
    """The text with a mark in place of each formula, and each formula as typed and as MathML."""
    formulas: list[tuple[str, str]] = []
    parts = _FENCED_OR_BREAK.split(source.replace("\ue000", ""))
    texts = (_in_paragraph(text, formulas) for text in parts[::3])
    return "".join(
        text + between for text, between in zip(texts, [*parts[1::3], ""], strict=True)
    ), formulas


def put_formulas(page: str, formulas: list[tuple[str, str]]) -> str:
    """In code, and inside a tag, a formula goes back as it was typed."""
    in_code = 0
    page = _MARK.sub(lambda m: m[0] * (int(m[1]) < len(formulas)), page)

    def as_typed(found: re.Match[str]) -> str:
        return html.escape(formulas[int(found[1])][0])

    def put(found: re.Match[str]) -> str:
        nonlocal in_code
        if found[2] is None:
            return as_typed(found) if in_code > 0 else formulas[int(found[1])][1]
        in_code += (-1 if found[3] else 1) if found[4] else 0
        return _MARK.sub(as_typed, found[2])

    return _PLACE.sub(put, page) if formulas else page


def _in_paragraph(text: str, formulas: list[tuple[str, str]]) -> str:
    pieces, copied, position = [], 0, 0
    absent: set[str] = set()  # Looking for one of these again would take quadratic time.
    while found := _OPENING.search(text, position):
        position, opening = found.end(), found[0]
        environment = found["environment"]
        closing = f"\\end{{{environment}}}" if environment else _CLOSING.get(opening, opening)
        if not (found["code"] or found["tex"]) or closing in absent or len(absent) > 50:
            continue
        end = text.find(closing, position)
        while end > 0 and closing[0] == "$" and text[end - 1] == "\\":
            end = text.find(closing, end + 1)
        if end < 0:
            absent.add(closing)
            continue
        inside, position = text[found.end() : end], end + len(closing)
        if found["tex"]:
            typed = text[found.start() : position]
            is_block = bool(environment) or opening == "$$" or opening.endswith("[")
            pieces += [text[copied : found.start()], f"\ue000{len(formulas)}\ue001"]
            formulas.append(
                (
                    typed,
                    _mathml(typed if environment else inside, is_block)
                    or f"<code>{html.escape(typed)}</code>",
                )
            )
            copied = position
    return "".join([*pieces, text[copied:]])


def _mathml(tex: str, is_block: bool) -> str | None:
    """A typing error must not cost the page."""
    return (
        _converted(re.sub(r"\n\s*>", "\n", tex), is_block) if len(tex) <= _LONGEST_FORMULA else None
    )


@lru_cache(maxsize=2048)
def _converted(tex: str, is_block: bool) -> str | None:
    # As in JupyterLab, equations are not numbered.
    tex = re.sub(r"(\\(?:begin|end)\{(?:align|equation|gather|multline))\}", r"\1*}", tex)
    try:
        return _CONVERTER.convert_with_local_state(tex, displaystyle=is_block)
    except (LatexError, UnicodeError):
        return None


@cache
def mathematics_font() -> bytes:
    """The part of STIX Two Math that formulas need, as WOFF. Browsers stretch brackets with it."""
    from fontTools import subset

    package = importlib.util.find_spec("ziamath")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("ziamath, which holds the mathematics font, is not installed")
    options = subset.Options(flavor="woff", hinting=False, layout_features=["ssty", "flac", "dtls"])
    font = subset.load_font(
        Path(package.origin).with_name("fonts") / "STIXTwoMath-Regular.ttf", options
    )
    subsetter, file = subset.Subsetter(options), io.BytesIO()
    subsetter.populate(unicodes=subset.parse_unicodes(_CHARACTERS))
    subsetter.subset(font)
    subset.save_font(font, file, options)
    font.close()
    return file.getvalue()
