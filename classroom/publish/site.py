"""`mlcourse site`: run each notebook and write it as a page that needs no server or network."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from classroom.course.errors import CourseError
from classroom.course.files import swap_in, write_whole
from classroom.course.folder import Course
from classroom.course.limits import ONE_THREAD
from classroom.course.notebooks import is_test
from classroom.pages.mathematics import mathematics_font
from classroom.pages.rendering import render_page

MARKER = "search-index.js"
_EXCERPT_LENGTH = 4000
_ASSIGNMENT_DEMOS = "helpers.demos.assignments"
_WIDGET = "application/vnd.jupyter.widget-view+json"
_SOLVED = "<p><small>With right answers, the demo opens like this.</small></p>"


@dataclass(frozen=True)
class Page:
    # Where links point to it, and the copy that is run.
    notebook: Path
    copy: Path
    is_lecture: bool
    title: str

    @property
    def file(self) -> str:
        assignment, name = self.notebook.parent.name, self.notebook.stem
        plain = self.is_lecture or name == assignment
        return re.sub(r"[^\w.-]", "-", name if plain else f"{assignment}-{name}") + ".html"


def build_site(
    course: Course,
    assignments: Mapping[str, Mapping[str, bytes]],
    on_progress: Callable[[int, int], None],
) -> Path:
    """`assignments` holds the students' version of each, file by file."""
    destination = course.root / "site"
    if destination.exists() and not (destination / MARKER).exists():
        raise CourseError(f"{destination} was not written by this command. Move it away first.")
    pages = [_page(path, path, True) for path in sorted(course.lectures.glob("*.ipynb"))]
    index: list[dict[str, str]] = []
    with (
        tempfile.TemporaryDirectory(dir=course.work) as aside,
        ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool,
    ):
        for name, version in assignments.items():
            for file, content in version.items():
                write_whole(copy := Path(aside, "release", name, file), content)
                if file.endswith(".ipynb"):
                    pages.append(_page(course.release / name / file, copy, False))
        folder = Path(aside) / "site"
        folder.mkdir()
        on_progress(0, len(pages))
        for number, cells in enumerate(pool.map(partial(_cells_of, course), pages)):
            page = pages[number]
            values = {"pages": pages, "page": page, "number": number, "cells": cells}
            soup = BeautifulSoup(render_page("site_page.html", **values), "html.parser")
            for for_the_deck in soup.select(".result:has(> script)"):
                for_the_deck.decompose()
            _mend_links(soup, page, pages)
            index += _sections(soup, page)
            (folder / page.file).write_bytes(soup.encode())
            on_progress(number + 1, len(pages))
        (folder / "index.html").write_bytes(render_page("site_index.html", pages=pages, page=None))
        (folder / "mathematics.woff").write_bytes(mathematics_font())
        (folder / "search.js").write_bytes(render_page("search.js"))
        # A script, not JSON: a page opened from a file may not fetch its neighbours.
        (folder / MARKER).write_text(f"const SECTIONS = {json.dumps(index)};\n", encoding="ascii")
        swap_in(folder, destination)
    return destination / "index.html"


def _page(path: Path, copy: Path, is_lecture: bool) -> Page:
    text = "\n".join(c.source for c in nbformat.read(copy, 4).cells if c.cell_type == "markdown")
    heading = re.search(r"^# (.+)", text, re.MULTILINE)
    return Page(path, copy, is_lecture, heading[1] if heading else path.stem)


def _cells_of(course: Course, page: Page) -> list[Any]:
    cells = _executed_cells(page.copy, allow_errors=not page.is_lecture)
    if page.is_lecture:
        return cells
    demos = [cell for cell in cells if _ASSIGNMENT_DEMOS in cell.source]
    source = course.source / page.notebook.relative_to(course.release)
    if demos and source.is_file():
        # These demos need answers, so the model ones drive them. Only the picture is taken.
        pictures = dict(_widget_pictures(_executed_cells(source, allow_errors=False)))
        for cell in demos:
            if picture := pictures.get(cell.source):
                cell.outputs = [picture]
    return cells


def _widget_pictures(cells: list[Any]) -> Iterator[tuple[str, Any]]:
    """The code of each cell that shows a widget, with that widget's picture as an output."""
    for cell in cells:
        for output in cell.get("outputs", []):
            if _WIDGET in output.get("data", {}):
                image = BeautifulSoup(output.data.get("text/html", ""), "html.parser").img
                shown = {"text/html": f"{image or ''}{_SOLVED}"}
                yield cell.source, nbformat.v4.new_output("display_data", shown)


def _executed_cells(path: Path, allow_errors: bool) -> list[Any]:
    notebook = nbformat.read(path, 4)
    # Checks of blank answers and notes for the lecturer say nothing to a reader.
    notebook.cells = [
        cell
        for cell in notebook.cells
        if not is_test(cell) and cell.metadata.get("slideshow", {}).get("slide_type") != "notes"
    ]
    place = {"metadata": {"path": str(path.parent)}}
    client = NotebookClient(notebook, timeout=600, resources=place, allow_errors=allow_errors)
    try:
        client.execute(stderr=subprocess.DEVNULL, env=os.environ | ONE_THREAD)
    except CellExecutionError as error:
        raise CourseError(
            f"{path} stops with {error.ename}: {error.evalue}. The site was not changed."
        ) from error
    return notebook.cells


def _mend_links(soup: BeautifulSoup, page: Page, pages: Sequence[Page]) -> None:
    """Point links to notebooks at their pages, and make plain text of those that lead nowhere."""
    files = {other.notebook.resolve(): other.file for other in pages}
    for link in soup.select("article a[href]"):
        path, hash_sign, fragment = str(link["href"]).partition("#")
        if not path or ":" in path:
            continue
        if file := files.get((page.notebook.parent / unquote(path)).resolve()):
            link["href"] = file + hash_sign + fragment
        else:
            link.unwrap()


def _sections(soup: BeautifulSoup, page: Page) -> Iterator[dict[str, str]]:
    """Give each heading an id, list the main ones beside the page, and yield the search entries."""
    sections: list[dict[str, str]] = []
    contents = soup.select_one("#contents")
    for block in soup.select("article .text > *"):
        words = " ".join(block.get_text().split())
        if block.name in ("h1", "h2", "h3"):
            block["id"] = anchor = words.replace(" ", "-")  # As JupyterLab names them.
            url = f"{page.file}#{anchor}"
            sections.append({"page": page.title, "heading": words, "url": url, "text": ""})
            if block.name == "h2" and contents:
                contents.append(soup.new_tag("a", href=f"#{anchor}", string=words))
        elif sections:
            sections[-1]["text"] = f"{sections[-1]['text']} {words}"[:_EXCERPT_LENGTH]
    yield from sections
