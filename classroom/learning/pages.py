"""The learner's pages. The same ones are written to disk, served, and shown in a notebook."""

import base64
import re
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

from markupsafe import Markup

from classroom.course.cleaning import harmless_output
from classroom.course.errors import CourseError
from classroom.course.files import write_whole
from classroom.course.notebooks import anchor_of, is_note
from classroom.learning.progress import Progress, feedback_page, lecture_page, readable_cells
from classroom.pages.rendering import render_page

PROGRESS_PAGE = "progress.html"
_HEADING = re.compile(r"^#{2,4} +(.+?) *$", re.MULTILINE)


def page_named(progress: Progress, name: str) -> bytes:
    if name == PROGRESS_PAGE:
        return _render("learning_progress.html", progress)
    for review in progress.reviews.values():
        if name == feedback_page(review.name):
            return _render("learning_feedback.html", progress, review=review)
    for path in progress.lectures:
        if name == lecture_page(path):
            return _lecture(progress, path)
    raise CourseError(f"There is no page {name!r}.")


def write_pages(progress: Progress) -> None:
    """A lecture's page is written again only when the lecture has changed."""
    progress.home.make()
    folder = progress.home.pages
    names = [PROGRESS_PAGE, *map(feedback_page, progress.reviews)]
    for path in progress.lectures:
        page = folder / lecture_page(path)
        changed = max(file.stat().st_mtime for file in (path, progress.copy_of(path) or path))
        names += [page.name] if not page.exists() or page.stat().st_mtime < changed else []
    for name in names:
        write_whole(folder / name, page_named(progress, name))


def _lecture(progress: Progress, path: Path) -> bytes:
    """The course's text, with the figures and other outputs that the learner's copy has saved."""
    copy = progress.copy_of(path)
    saved = {c["source"]: c.get("outputs", []) for c in (readable_cells(copy) if copy else ())}
    blocks = [
        (
            cell,
            list(map(anchor_of, _HEADING.findall(cell["source"]))),
            list(filter(None, map(harmless_output, saved.get(cell["source"], [])))),
        )
        for cell in readable_cells(path)
        if not is_note(cell)
    ]
    return _render("learning_lecture.html", progress, path=path, copy=copy, blocks=blocks)


def _render(template: str, progress: Progress, **values: Any) -> bytes:
    script = (files("classroom.learning") / "scripts/page.js").read_text(encoding="utf-8")
    return render_page(
        template,
        progress=progress,
        feedback_page=feedback_page,
        script=Markup(script),
        script_hash=base64.b64encode(sha256(script.encode()).digest()).decode(),
        **values,
    )
