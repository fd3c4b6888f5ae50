"""Points a verdict to where its lecture section now stands. A section is known by its title."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from helpers.exercises.framework.declaration import Exercise, Lesson
from helpers.exercises.framework.verdict import Verdict

# By heading, the numbers of the lectures that have it.
Sections = Mapping[str, Collection[int]]
_HEADING = re.compile(r"^#{2,4} +(.+?) *$", re.MULTILINE)
_POINTER = re.compile(r' See lecture (\d+), "([^"]+)"\.')


def sections_in(lectures: Path) -> Sections:
    """Empty if the folder has no lectures."""
    sections: dict[str, list[int]] = {}
    for path in sorted(lectures.glob("[0-9]*.ipynb")):
        try:
            cells = json.loads(path.read_bytes())["cells"]
            texts = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"]
        except (OSError, ValueError, KeyError, TypeError):
            continue
        for title in _HEADING.findall("\n".join(texts)):
            sections.setdefault(title, []).append(int(re.split(r"\D", path.name)[0]))
    return sections


@cache
def sections_near(folder: Path) -> Sections:
    """For an assignment's kernel, in a handout or in the course folder."""
    return sections_in(folder.parent.parent / "course")


def pointed(verdict: Verdict, exercise: Exercise, sections: Sections) -> Verdict:
    """An instructor's own exercise may point to a lecture that is no notebook, and is left be."""
    if not sections or not exercise.cases.__module__.startswith("helpers."):
        return verdict

    def moved(number: int, title: str) -> tuple[int, str] | None:
        numbers = sections.get(title, ())
        return (number if number in numbers else min(numbers), title) if numbers else None

    def pointer(found: re.Match[str]) -> str:
        lesson = moved(int(found[1]), found[2])
        return f" {Lesson(*lesson)}" if lesson else ""

    return replace(
        verdict,
        message=_POINTER.sub(pointer, verdict.message),
        also=tuple(_POINTER.sub(pointer, more) for more in verdict.also),
        lesson=verdict.lesson and moved(*verdict.lesson),
    )
