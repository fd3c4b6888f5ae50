"""The notebook to grade: the instructor's, with the student's answers and own cells set in."""

import bisect
import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from classroom.course.cell_code import analyse, functions_defined
from classroom.course.cleaning import harmless_markdown_cell
from classroom.course.notebooks import (
    Cell,
    Notebook,
    grade_id,
    grading_of,
    is_answer,
    is_code,
    is_locked,
    is_skipped,
    is_test,
    new_cell,
)
from classroom.recovery.matching_cells import Matching, is_changed
from classroom.recovery.needed_code import Role, Step, own_code, own_text, thin_out_skipped
from classroom.recovery.student_cells import StudentCell


@dataclass(frozen=True)
class Rebuilt:
    notebook: Notebook
    steps: list[Step]
    # The student's text for each answer that was given, by nbgrader id.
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
    prose = [cell.source for cell in matching.added if _is_prose(cell)]
    written = [*matching.added, *_written(template["cells"], matching)]
    defined = {
        name: cell.source
        for cell in written
        if cell.kind == "code"
        for name in functions_defined(cell.source)
    }
    wanted = _names_wanted(template["cells"], matching)
    set_up_first = not _set_up_is_in_place(template["cells"], matching)

    def add(cell: Cell, role: Role, at: float) -> None:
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
    position = -1.0
    for place, given in enumerate(template["cells"]):
        found = matching.places.get(place)
        position = found.position if found else position
        set_up_first = set_up_first and not is_answer(given)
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
            typed = found.source if found and changed else ""
            own = typed and (
                own_code(typed, given, wanted) if is_code(given) else own_text(typed, given)
            )
            role: Role = "test" if is_test(given) else "skipped" if is_skipped(given) else "given"
            if own and role == "test":
                add_new("code", own, None, position)
            add(cell, role, -2 if set_up_first else position)
            if is_code(given) and is_answer(given) and _elsewhere(given, defined):
                steps.pop()  # The blank would overwrite an answer that stands elsewhere.
            if own and role != "test":
                add_new(given["cell_type"], own, None, position)
            if own:
                notes.append(f"The student's lines typed into {_name(given)} were kept.")
                prose += [] if is_code(given) else [own]
            if is_test(given) and (changed or not found):
                restored.append(_name(given))
        add_followers(place)

    for given in filter(is_answer, template["cells"]):
        if (name := str(grade_id(given))) in answers:
            continue
        if is_code(given) and (text := _elsewhere(given, defined)):
            answers[name] = text
        elif not is_code(given) and grading_of(given).get("grade") and prose:
            answers[name] = "\n".join(prose)
            notes.append(f"{name} is blank, but text in another cell may be its answer.")
    if restored:
        notes.append(f"Deleted or edited test cells were restored: {', '.join(restored)}.")
    thin_out_skipped(steps)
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


def _is_prose(cell: StudentCell) -> bool:
    lines = cell.source.split("\n")
    return cell.kind != "code" or all(line.lstrip()[:1] in ("", "#") for line in lines)


def _elsewhere(answer: Cell, defined: Mapping[str, str]) -> str:
    """The student's cells that define what this answer cell asks for."""
    return "".join(defined.get(name, "") for name in sorted(functions_defined(answer["source"])))


def _names_wanted(template: Sequence[Cell], matching: Matching) -> frozenset[str]:
    """The functions that are asked for, and the names that the student's own cells read."""
    own = [cell for place, cell in matching.places.items() if is_answer(template[place])]
    reads = [analyse(cell.source).reads for cell in [*own, *matching.added] if cell.kind == "code"]
    asked = [functions_defined(cell["source"]) for cell in template if is_answer(cell)]
    return frozenset().union(*reads, *asked)


def _set_up_is_in_place(template: Sequence[Cell], matching: Matching) -> bool:
    """If so it runs where it stands, since the student's cell before it may be a `%reset`."""
    before = itertools.takewhile(lambda cell: not is_answer(cell), template)
    set_up = [place for place, cell in enumerate(before) if is_code(cell) and not is_skipped(cell)]
    if not matching.places.keys() >= set(set_up):
        return False
    answers = [c.position for place, c in matching.places.items() if is_answer(template[place])]
    positions = [matching.places[place].position for place in set_up] + sorted(answers)
    return positions == sorted(positions)
