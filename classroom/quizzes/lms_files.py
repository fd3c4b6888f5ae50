"""A quiz for an LMS, which gives each student one form of each question at random."""

import hashlib
import io
import re
import zipfile
from collections.abc import Sequence

from classroom.gradebook.quizzes import Item
from classroom.pages.rendering import comment, render_page
from classroom.quizzes.versions import MINUTES

Bank = Sequence[Sequence[Item]]
# XML cannot hold these at all.
_CONTROL_CHARACTERS = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_CELL = re.compile(r"<(t[hd])\b[^>]*")


def canvas_package(assignment: str, bank: Bank) -> bytes:
    """QTI 1.2, laid out as Canvas's own export of a quiz is."""
    # Canvas knows imported things by their identifiers, so other questions get other ones.
    ident = "q" + hashlib.sha256(repr((assignment, bank)).encode()).hexdigest()[:24]
    templates = {
        "imsmanifest.xml": "canvas_manifest.xml",
        f"{ident}/{ident}.xml": "canvas_questions.xml",
        f"{ident}/assessment_meta.xml": "canvas_settings.xml",
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, template in templates.items():
            content = _xml(template, assignment, bank, ident)
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def moodle_xml(assignment: str, bank: Bank) -> bytes:
    """A category for each question."""
    return _xml("moodle_questions.xml", assignment, bank)


def _xml(template: str, assignment: str, bank: Bank, ident: str = "") -> bytes:
    values = {"assignment": assignment, "bank": bank, "ident": ident, "minutes": MINUTES}
    page = render_page(f"quiz_lms/{template}", html=_html, **values)
    return _CONTROL_CHARACTERS.sub(b"", page)


def _html(text: str) -> str:
    """As text, which the template escapes. An LMS gives a table's cells no room of its own."""
    return _CELL.sub(r'<\1 style="padding:2px 10px;border:1px solid #999"', str(comment(text)))
