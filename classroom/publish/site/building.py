"""Writes the site aside, and puts it in place when it is whole."""

import itertools
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup
from markupsafe import Markup

from classroom.course.errors import CourseError
from classroom.course.files import swap_in, write_whole
from classroom.course.folder import Course
from classroom.course.notebooks import anchor_of
from classroom.course.term_reading import read_term
from classroom.pages.mathematics import mathematics_font
from classroom.pages.rendering import render_page
from classroom.publish.site.pages import Demo, Page, blocks_of, page_of
from classroom.publish.site.running import cells_to_run, run_assignment, run_lecture
from classroom.publish.term_calendar import CALENDAR_PAGE, calendar_files, page_values
from helpers.demos.framework.scripts import as_script, player_file

MARKER = "search-index.js"
_EXCERPT_LENGTH = 6000
_MOST_KERNELS = 8


def build_site(
    course: Course,
    assignments: Mapping[str, Mapping[str, bytes]],
    on_progress: Callable[[int, int], None],
    so_far: bool = False,
) -> Path:
    """`assignments` holds the students' version of each, file by file."""
    destination, recordings = course.root / "site", course.work / "recordings"
    if destination.exists() and not (destination / MARKER).exists():
        raise CourseError(f"{destination} was not written by this command. Move it away first.")
    recordings.mkdir(exist_ok=True)
    pages = [page_of(path, path, True) for path in sorted(course.lectures.glob("*.ipynb"))]
    term = read_term(course)
    later = term.lectures_to_come() if term and so_far else set()
    pages = [page for page in pages if page.notebook.stem not in later]
    with tempfile.TemporaryDirectory(dir=course.work) as aside:
        for name, version in assignments.items():
            for file, content in version.items():
                write_whole(copy := Path(aside, "release", name, file), content)
                if file.endswith(".ipynb"):
                    pages.append(page_of(course.release / name / file, copy, False))
        (folder := Path(aside) / "site").mkdir()
        cells = _run_all(course, pages, recordings, on_progress)
        demos = _write_pages(folder, pages, cells, page_values(course, term) if term else None)
        for name, content in calendar_files(course, term).items() if term else ():
            (folder / name).write_bytes(content)
        _take_recordings(recordings, folder / "recordings", demos)
        (folder / "player.js").write_text(as_script("web-page.js"), encoding="utf-8")
        (folder / "mathematics.woff").write_bytes(mathematics_font())
        (folder / "search.js").write_bytes(render_page("search.js"))
        swap_in(folder, destination)
    return destination / "index.html"


def _run_all(
    course: Course, pages: Sequence[Page], recordings: Path, on_progress: Callable[[int, int], None]
) -> list[list[Any]]:
    cells = (cell for page in pages for cell in cells_to_run(page.copy))
    total = sum(cell.cell_type == "code" and bool(cell.source.strip()) for cell in cells)
    total, done = total + sum(page.is_lecture for page in pages), itertools.count()

    def on_cell() -> None:
        on_progress(next(done), total)

    def run(page: Page) -> list[Any]:
        if page.is_lecture:
            return run_lecture(page, recordings, on_cell)
        return run_assignment(course, page, on_cell)

    on_cell()
    with ThreadPoolExecutor(min(_MOST_KERNELS, os.cpu_count() or 1)) as pool:
        return list(pool.map(run, pages))


def _write_pages(
    folder: Path, pages: Sequence[Page], cells: list[list[Any]], calendar: dict[str, Any] | None
) -> list[Demo]:
    demos: list[Demo] = []
    index: list[dict[str, Any]] = []
    shared: dict[str, Any] = {
        "pages": pages,
        "demos": demos,
        "player_style": Markup(player_file("player.css")),
    }
    shared["has_calendar"] = calendar is not None
    for number, page in enumerate(pages):
        blocks = list(blocks_of(page, cells[number], demos))
        html = render_page("site_page.html", page=page, number=number, blocks=blocks, **shared)
        soup = BeautifulSoup(html, "html.parser")
        for for_the_deck in soup.select(".result:has(> script)"):
            for_the_deck.decompose()
        _mend_links(soup, page, pages)
        index += _sections(soup, page)
        (folder / page.file).write_bytes(soup.encode())
    for demo in demos:
        (folder / demo.file).write_bytes(render_page("site_demo.html", demo=demo, **shared))
    opener = max(demos, key=lambda demo: len(demo.facts["handles"]), default=None)
    for name in ("index", "gallery"):
        html = render_page(f"site_{name}.html", page=None, opener=opener, **shared)
        (folder / f"{name}.html").write_bytes(html)
    if calendar:
        html = render_page("site_calendar.html", page=None, **calendar, **shared)
        (folder / CALENDAR_PAGE).write_bytes(html)
    # A script, not JSON: a page opened from a file may not fetch its neighbours.
    (folder / MARKER).write_text(f"window.SECTIONS = {json.dumps(index)};\n", encoding="ascii")
    return demos


def _take_recordings(kept: Path, published: Path, demos: Sequence[Demo]) -> None:
    """Copy those that are used, and forget the rest."""
    used = {demo.facts["recording"] for demo in demos}
    for file in kept.iterdir():
        if file.stem not in used or file.suffix not in (".js", ".png"):
            file.unlink()
    shutil.copytree(kept, published, copy_function=shutil.copyfile)


def _mend_links(soup: BeautifulSoup, page: Page, pages: Sequence[Page]) -> None:
    """Point links to notebooks at their pages, and make plain text of those that lead nowhere."""
    files = {other.notebook.resolve(): other.file for other in pages}
    for link in soup.select("article :is(.text, .result) a[href]"):
        path, hash_sign, fragment = str(link["href"]).partition("#")
        if not path or ":" in path:
            continue
        if file := files.get((page.notebook.parent / unquote(path)).resolve()):
            link["href"] = file + hash_sign + fragment
        else:
            link.unwrap()


def _sections(soup: BeautifulSoup, page: Page) -> Iterator[dict[str, Any]]:
    """Give each heading an id, list the main ones beside the page, and yield the search entries."""
    sections: list[dict[str, Any]] = []
    contents = soup.select_one("#contents")
    for block in soup.select("article .text > *"):
        # A displayed formula is nonsense once it is flattened.
        texts = (t for t in block.find_all(string=True) if not t.find_parent(display="block"))
        words = " ".join("".join(texts).split())
        if block.name in ("h1", "h2", "h3"):
            block["id"] = anchor = anchor_of(words)
            url = f"{page.file}#{anchor}"
            about = {"page": page.title, "isLecture": page.is_lecture}
            sections.append(about | {"heading": words, "url": url, "text": ""})
            if block.name == "h2" and contents:
                contents.append(soup.new_tag("a", href=f"#{anchor}", string=words))
        elif sections:
            sections[-1]["text"] = f"{sections[-1]['text']} {words}"[:_EXCERPT_LENGTH]
    yield from sections
