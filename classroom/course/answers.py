"""An answer is its text with its pictures. A person's mark belongs to one version of it."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import unquote

from classroom.course.files import digest_of
from classroom.course.notebooks import Cell

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp")


def answer_version(text: str, cells: Iterable[Cell], files: Mapping[str, bytes]) -> str:
    """`cells` hold the answer in the graded notebook, and `files` lie beside that."""
    words = hashlib.sha256(text.strip().encode(errors="replace")).hexdigest()[:16]
    return words + pictures_version(cells, files)


def pictures_version(cells: Iterable[Cell], files: Mapping[str, bytes]) -> str:
    """Empty if there are no pictures, whether pasted in or handed in as files."""
    pictures: dict[str, bytes] = {}
    for cell in cells:
        for name, bundle in cell.get("attachments", {}).items():
            pictures[f"{len(pictures)}:{name}"] = json.dumps(bundle, sort_keys=True).encode()
        source = unquote(cell["source"])
        pictures |= {
            n: c for n, c in files.items() if n.lower().endswith(_PICTURES) and n in source
        }
    return f"+{digest_of(pictures)[:16]}" if pictures else ""


def marked_version(versions: Mapping[str, str], own: str, answers: Sequence[str]) -> str:
    """What a mark for the cell `own` rests on: its answer or, if it has none, every answer."""
    return "/".join(versions.get(name, "") for name in ([own] if own in answers else answers))
