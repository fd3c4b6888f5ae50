"""What the site is made of: pages, their blocks, and the demos in them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import nbformat

from classroom.course.notebooks import anchor_of
from helpers.demos.framework.recording import DEMO_TYPE, QUIZ_TYPE


@dataclass(frozen=True)
class Page:
    # Where links point to it, and the copy that is run.
    notebook: Path
    copy: Path
    is_lecture: bool
    title: str
    question: str

    @property
    def file(self) -> str:
        assignment, name = self.notebook.parent.name, self.notebook.stem
        plain = self.is_lecture or name == assignment
        return re.sub(r"[^\w.-]", "-", name if plain else f"{assignment}-{name}") + ".html"


@dataclass(frozen=True)
class Demo:
    page: Page
    file: str
    title: str
    heading: str
    # What the recording gave for the player.
    facts: dict[str, Any]

    @property
    def poster(self) -> str:
        return f"recordings/{self.facts['recording']}.png"

    @property
    def anchor(self) -> str:
        return anchor_of(self.heading)


@dataclass(frozen=True)
class Block:
    cell: Any
    code: Literal["shown", "folded", "left out"]
    results: list[tuple[Literal["demo", "quiz", "output"], Any]]


def page_of(path: Path, copy: Path, is_lecture: bool) -> Page:
    """Its question is the first in bold, with which a lecture opens."""
    texts = [c.source for c in nbformat.read(copy, 4).cells if c.cell_type == "markdown"] or [""]
    heading = re.search(r"^# (.+)", "\n".join(texts), re.MULTILINE)
    question = re.search(r"\*\*([^*$]+\?)\*\*", texts[0])
    title = heading[1] if heading else path.stem
    return Page(path, copy, is_lecture, title, question[1] if question else "")


def blocks_of(page: Page, cells: list[Any], demos: list[Demo]) -> Iterator[Block]:
    """The demos that it meets are added to `demos`."""
    heading = page.title
    for cell in cells:
        if cell.cell_type != "code":
            heading = [heading, *re.findall(r"^#{2,3} (.+)", cell.source, re.MULTILINE)][-1]
        results: list[Any] = []
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if DEMO_TYPE in data:
                demos.append(Demo(page, *_names(cell, cells, demos), heading, data[DEMO_TYPE]))
                results.append(("demo", demos[-1]))
            else:
                results.append(
                    ("quiz", data[QUIZ_TYPE]) if QUIZ_TYPE in data else ("output", output)
                )
        only_starts_one = "\n" not in cell.source.strip() and any(k != "output" for k, _ in results)
        code: Any = "left out" if only_starts_one else "folded" if _is_plumbing(cell) else "shown"
        yield Block(cell, code, results)


def _names(cell: Any, cells: list[Any], demos: list[Demo]) -> tuple[str, str]:
    """A file and a title from the demo's function, so that a printed link outlives other edits."""
    called = re.search(r"(\w+)\(", cell.source.strip().splitlines()[-1])
    words = (called[1] if called else "unnamed").split("_")
    name = "-".join(["demo", *words])
    files = (f"{name}.html", *(f"{name}-{number}.html" for number in range(2, len(demos) + 2)))
    prose = " ".join(other.source for other in cells if other.cell_type == "markdown")
    initials = set(re.findall(r"\b[A-Z]{3,}\b", prose))
    title = " ".join(word.upper() if word.upper() in initials else word for word in words)
    free = next(file for file in files if all(file != demo.file for demo in demos))
    return free, title[:1].upper() + title[1:]


def _is_plumbing(cell: Any) -> bool:
    """Code that sets up or only plots, or that its author has hidden."""
    is_hidden = cell.metadata.get("jupyter", {}).get("source_hidden", False)
    return is_hidden or "use_course_style()" in cell.source or "plt.subplots(" in cell.source
