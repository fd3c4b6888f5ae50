"""Start from the instructor's notebook, and copy in only the student's answers and added cells."""

import bisect
import builtins
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from classroom.grading.code import analyse, functions_defined
from classroom.grading.matching import Matching, is_changed
from classroom.grading.submission import StudentCell
from classroom.harmless import harmless_markdown_cell
from classroom.notebooks import (
    Cell,
    Notebook,
    grade_id,
    is_answer,
    is_code,
    is_locked,
    is_skipped,
    is_test,
    new_cell,
)


@dataclass
class Step:
    """A code cell of the rebuilt notebook, and what to run for it."""

    cell: Cell
    role: Literal["student", "given", "skipped", "test"]
    source: str
    position: float


@dataclass(frozen=True)
class Rebuilt:
    notebook: Notebook
    steps: list[Step]
    # The student's text for each answer cell that was changed, by nbgrader id.
    answers: dict[str, str]
    notes: list[str]


def rebuild(template: Notebook, matching: Matching) -> Rebuilt:
    """`position` follows the student's own order of cells; `steps` is in the instructor's."""
    cells: list[Cell] = []
    steps: list[Step] = []
    answers: dict[str, str] = {}
    notes = list(matching.notes)
    restored = []
    followers = _followers(matching)
    defined = {
        name
        for cell in [*matching.added, *_written(template["cells"], matching)]
        if cell.kind == "code"
        for name in functions_defined(cell.source)
    }

    def add(cell: Cell, role: Literal["student", "given", "skipped", "test"], at: float) -> None:
        cells.append(cell)
        if is_code(cell):
            steps.append(Step(cell, role, cell["source"], at))

    def add_new(kind: str, source: str, attachments: object, at: float) -> None:
        cell = new_cell(kind, f"added-by-student-{len(cells)}", source)
        add(cell if kind == "code" else harmless_markdown_cell(cell, attachments), "student", at)

    def add_followers(place: int) -> None:
        for own in followers[place]:
            add_new(own.kind, own.source, own.attachments, own.position)

    add_followers(-1)
    position, past_set_up = -1.0, False
    for place, given in enumerate(template["cells"]):
        found = matching.places.get(place)
        position = found.position if found else position
        past_set_up = past_set_up or is_answer(given)
        cell = new_cell(given["cell_type"], "", "") | given | {"id": given.get("id", f"c{place}")}
        changed = found is not None and is_changed(found, given)
        if found and changed and not is_locked(given) and not is_skipped(given):
            cell["source"] = found.source
            if is_answer(given) and found.source.strip():
                answers[str(grade_id(given))] = found.source
            if not is_code(cell):
                cell = harmless_markdown_cell(cell, found.attachments)
            add(cell, "student", position)
        else:
            if found and changed and is_code(given) and (own := _own_definitions(found, given)):
                add_new("code", own, None, position)
                notes.append(f"Imports or functions typed into {_name(given)} were kept.")
            role = "test" if is_test(given) else "skipped" if is_skipped(given) else "given"
            add(cell, role, position if past_set_up else -2)  # type: ignore[arg-type]
            if is_code(given) and is_answer(given) and functions_defined(cell["source"]) & defined:
                steps.pop()  # The blank would overwrite an answer that stands elsewhere.
            if is_test(given) and (changed or not found):
                restored.append(_name(given))
        add_followers(place)

    if restored:
        notes.append(f"Deleted or edited test cells were restored: {', '.join(restored)}.")
    _thin_out_skipped(steps)
    notebook = {**template, "cells": cells, "nbformat": 4, "nbformat_minor": 5}
    return Rebuilt(notebook, [step for step in steps if step.source], answers, notes)


def _name(cell: Cell) -> str:
    return grade_id(cell) or "a cell of the instructor's"


def _written(template: Sequence[Cell], matching: Matching) -> list[StudentCell]:
    return [cell for place, cell in matching.places.items() if is_changed(cell, template[place])]


def _followers(matching: Matching) -> dict[int, list[StudentCell]]:
    """Each added cell is shown after the known cell that it followed in the student's notebook."""
    known = sorted((cell.position, place) for place, cell in matching.places.items())
    followers = defaultdict(list)
    for cell in matching.added:
        before = bisect.bisect(known, (cell.position, 0))
        followers[known[before - 1][1] if before else -1].append(cell)
    return followers


def _own_definitions(found: StudentCell, given: Cell) -> str:
    """Colab and VS Code ignore the lock, so students do add imports to the set-up cell."""
    instructors = set(analyse(given["source"]).definitions)
    return "\n".join(d for d in analyse(found.source).definitions if d not in instructors)


def _thin_out_skipped(steps: Sequence[Step]) -> None:
    """Of the demo and plot cells, run only what gives a name that the student's code uses."""
    running = [analyse(step.source) for step in steps if step.role in ("student", "given")]
    known = set(dir(builtins)).union(*(code.binds for code in running))
    needed = set().union(*(code.reads for code in running)) - known
    for step in reversed(steps):
        if step.role != "skipped":
            continue
        code = analyse(step.source)
        imported = {name for _, names in code.imports for name in names}
        if needed & (code.binds - imported):
            needed |= code.reads - known - imported
        else:
            step.source = "\n".join(line for line, names in code.imports if names & needed)
