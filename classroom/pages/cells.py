"""A notebook's cells as JupyterLab shows them, for marking, feedback, the report and the site."""

import base64
import mimetypes
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from markupsafe import Markup

from classroom.course.cleaning import MARKDOWN_TYPE, SVG_TYPE, Output, typed_text
from classroom.course.notebooks import Cell, text_of
from classroom.pages import markup

_PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
_LARGEST_PICTURE = 10 * 2**20
_FIGURE = Markup('<img alt="A figure drawn by this cell" src="{}">')


def text_cell(cell: Cell, folders: Sequence[Path] = ()) -> Markup:
    """Its pictures are its attachments, and the files that it names in one of `folders`."""
    attachments = {unquote(name): bundle for name, bundle in cell.get("attachments", {}).items()}

    def picture(address: str) -> str | None:
        name = unquote(address.removeprefix("attachment:"))
        if not address.startswith("attachment:"):
            return next(filter(None, (_file_address(folder, name) for folder in folders)), None)
        bundle = attachments.get(name, {})
        return next(
            (f"data:{k};base64,{text_of(bundle[k])}" for k in _PICTURE_TYPES if k in bundle), None
        )

    return markup.markdown(typed_text(cell), picture)


def output(cleaned: Output) -> Markup:
    """It has been through `harmless_output`, so its HTML is clean."""
    if cleaned["output_type"] == "stream":
        return markup.plain(cleaned["text"])
    if cleaned["output_type"] == "error":
        return markup.plain("\n".join(cleaned["traceback"]))
    data = cleaned["data"]
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            return _FIGURE.format(f"data:{kind};base64,{data[kind]}")
    if SVG_TYPE in data:  # As a picture, it can neither run a script nor fetch anything.
        return _FIGURE.format(
            _data_address("image/svg+xml", data[SVG_TYPE].encode(errors="replace"))
        )
    if "text/html" in data:
        return Markup('<div class="wide" tabindex="0">{}</div>').format(Markup(data["text/html"]))
    if MARKDOWN_TYPE in data:
        return markup.markdown(data[MARKDOWN_TYPE])
    return markup.plain(data.get("text/plain", ""))


def _file_address(folder: Path, name: str) -> str | None:
    kind = mimetypes.guess_type(name)[0] or ""
    try:
        path = (folder / name).resolve()
        fits = path.is_relative_to(folder.resolve()) and path.stat().st_size <= _LARGEST_PICTURE
        return _data_address(kind, path.read_bytes()) if fits and kind in _PICTURE_TYPES else None
    except (OSError, ValueError):
        return None


def _data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
