"""Make a student's Markdown and outputs safe to show in formgrader and on feedback pages."""

import base64
import re
from typing import Any
from urllib.parse import quote, unquote

import nh3

from classroom.course.notebooks import Cell, text_of

Output = dict[str, Any]

_BARE_TAGS = "b|i|em|strong|u|br|hr|sub|sup|p|ul|ol|li|code|table|tr|td|th"
# A space after "<" makes a tag into text, and changes nothing in mathematics.
_TAG_START = re.compile(rf"<(?!/?(?:{_BARE_TAGS}) ?/?>)(?=[A-Za-z/!?])")
_TEX_WITH_MARKUP = re.compile(r"\\(?=href|unicode|style|class|cssId|require|mmlToken|csname)")
# A space after "]" undoes a link. "&" may spell any scheme, such as javascript, in entities.
_LINK_TO_ODD_SCHEME = re.compile(
    r"\](?=[(:][\s<>]*+(?!https?:|mailto:|attachment:|data:image/(?:png|jpeg|gif);)[\w+.\\-]*+[:&])"
)
# A picture from the web would tell its owner when, and from where, the work is marked. Any but a
# pasted picture or a file beside the notebook becomes a link. A diagram can hold pictures too.
_OUTSIDE_PICTURE = re.compile(
    r"!(?=\[)(?!\[[^][\\`$<\n]{0,500}\]\("
    r"(?:attachment:|data:image/(?:png|jpeg|gif);|(?:\./)?\w[\w%-]*+(?:[./][\w%-]++)*+[ )]))"
)
_DIAGRAM = re.compile(r"(?<=[`~]{3})([ \t]*+)(?=mermaid)", re.IGNORECASE)
# Parsing HTML takes time by the square of its depth. A full pandas table has a third as many tags.
_MOST_TAGS = 6000
_IMAGE_TYPES = ("image/png", "image/jpeg")
# Other viewers would show these unchecked, so they are kept under names that only our pages read.
MARKDOWN_TYPE, SVG_TYPE = "text/x-mlcourse-markdown", "text/x-mlcourse-svg"
_RENAMED = {"text/latex": MARKDOWN_TYPE, "text/markdown": MARKDOWN_TYPE, "image/svg+xml": SVG_TYPE}
_RENAMED |= {MARKDOWN_TYPE: MARKDOWN_TYPE, SVG_TYPE: SVG_TYPE}


def harmless_markdown(source: str) -> str:
    """Formgrader renders Markdown with any HTML in it, so the source itself must hold none."""
    source = _LINK_TO_ODD_SCHEME.sub("] ", _TAG_START.sub("< ", source))
    source = _DIAGRAM.sub("text ", _OUTSIDE_PICTURE.sub("! ", source))
    return _TEX_WITH_MARKUP.sub(r"\\ ", source)


def harmless_markdown_cell(cell: Cell, attachments: Any) -> Cell:
    """The cell with its pasted pictures, if they are plain pictures, and no markup.

    Our own pages clean what they render, and take the text as it was typed from the metadata.
    """
    kept = {
        _as_address(name): images
        for name, bundle in (attachments.items() if isinstance(attachments, dict) else ())
        if (images := _images(bundle))
    }

    def unless_missing(reference: re.Match[str]) -> str:
        # nbconvert refuses a whole notebook over one missing attachment.
        name = _as_address(reference[1])
        return f"attachment:{name}" if name in kept else f"missing-attachment-{name}"

    source = re.sub(r"attachment:([^\s)]*)", unless_missing, harmless_markdown(cell["source"]))
    typed = {} if source == cell["source"] else {"typed": typed_text(cell)}
    changes = {"source": source, "metadata": cell["metadata"] | typed}
    cell = {key: value for key, value in cell.items() if key != "attachments"} | changes
    return cell | {"attachments": kept} if kept else cell


def typed_text(cell: Cell) -> str:
    return text_of(cell["metadata"].get("typed", cell["source"]))


def harmless_output(output: Any) -> Output | None:
    """A valid output with only text, plain pictures and cleaned HTML; None if nothing is left."""
    try:
        kind = output["output_type"]
        if kind == "stream":
            name = "stderr" if output["name"] == "stderr" else "stdout"
            return {"output_type": kind, "name": name, "text": text_of(output["text"])}
        if kind == "error":
            words = {key: str(output[key]) for key in ("ename", "evalue")}
            return {"output_type": kind, **words, "traceback": list(map(str, output["traceback"]))}
        data = _images(output["data"])
        if "text/plain" in output["data"]:
            data["text/plain"] = text_of(output["data"]["text/plain"])
        data |= {
            new: text_of(output["data"][old])
            for old, new in _RENAMED.items()
            if old in output["data"]
        }
        if "text/html" in output["data"] and data.keys().isdisjoint(_IMAGE_TYPES):
            page = text_of(output["data"]["text/html"]).encode(errors="replace").decode()
            if page.count("<") <= _MOST_TAGS:
                page = nh3.clean(page, tags=nh3.ALLOWED_TAGS - {"img"})
                data["text/html"] = _TEX_WITH_MARKUP.sub(r"\\ ", page)
    except (TypeError, KeyError):
        return None
    if kind == "execute_result":
        return {"output_type": kind, "data": data, "metadata": {}, "execution_count": None}
    return {"output_type": "display_data", "data": data, "metadata": {}} if data else None


def _as_address(name: str) -> str:
    """nbconvert looks a picture up by its escaped name."""
    return quote(unquote(name), safe="", errors="replace")


def _images(bundle: Any) -> dict[str, str]:
    images = {}
    for kind in _IMAGE_TYPES:
        try:  # Encoded afresh, since templates put this text inside an attribute as it is.
            images[kind] = base64.b64encode(base64.b64decode(text_of(bundle[kind]))).decode()
        except (TypeError, KeyError, ValueError):
            continue
    return images
