"""The notebook to grade: the instructor's, with the student's answers and own cells set in."""

import bisect
import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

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
class GivenAnswer:
    """The student's own text, and the cells of the rebuilt notebook that show its pictures."""

    text: str
    cells: list[Cell]


@dataclass(frozen=True)
class Rebuilt:
    """`steps` are the code cells to run, in the instructor's order."""

    notebook: Notebook
    steps: list[Step]
    # By nbgrader id. An answer that was left blank is absent.
    answers: dict[str, GivenAnswer]
    notes: list[str]
    # The cells that grading skips, each with the outputs that the student saved.
    skipped: list[tuple[Cell, Sequence[Any]]]


def rebuild(template: Notebook, matching: Matching, run_skipped: bool = False) -> Rebuilt:
    given_cells = template["cells"]
    draft = _Draft(given_cells, matching)
    followers = _followers(matching)
    runs_first = 0 if _set_up_is_in_place(given_cells, matching) else len(_set_up(given_cells))

    draft.add_own_cells(followers[None])
    position = None
    for place, given in enumerate(given_cells):
        found = matching.places.get(place)
        position = found.position if found else position
        cell = new_cell(given["cell_type"], "", "") | given | {"id": given.get("id", f"c{place}")}
        edited = found if found and is_changed(found, given) else None
        if edited and not is_locked(given) and not is_skipped(given):
            draft.add_students_version(cell, edited)
        else:
            draft.add_instructors_version(cell, None if place < runs_first else position, edited)
            if is_test(given) and (edited or not found):
                draft.restored.append(_name(given))
        if is_code(given) and is_skipped(given):
            draft.note_skipped(cell, found, edited, run_skipped)
        draft.add_own_cells(followers[place])
    draft.find_misplaced_answers()
    return draft.finished(template, run_skipped)


class _Draft:
    def __init__(self, given_cells: Sequence[Cell], matching: Matching) -> None:
        self.restored: list[str] = []
        self._cells: list[Cell] = []
        self._steps: list[Step] = []
        self._skipped: list[tuple[Cell, Sequence[Any]]] = []
        self._answers: dict[str, GivenAnswer] = {}
        self._notes = list(matching.notes)
        self._wanted = _names_wanted(given_cells, matching)
        self._definitions = {
            name: cell.source
            for cell in [*matching.added, *_written(given_cells, matching)]
            if cell.kind == "code"
            for name in functions_defined(cell.source)
        }
        # Text outside the answer cells, which may be a written answer.
        self._prose = [cell.source for cell in matching.added if _is_prose(cell)]
        self._prose_cells: list[Cell] = []

    def add_own_cells(self, cells: Sequence[StudentCell]) -> None:
        for own in cells:
            self._add_own(own, own.kind, own.source)

    def add_students_version(self, cell: Cell, edited: StudentCell) -> None:
        cell["source"] = edited.source
        if is_code(cell):
            self._steps.append(
                Step(cell, "student", edited.source, edited.position, edited.outputs)
            )
        else:
            cell = harmless_markdown_cell(cell, edited.attachments)
        self._cells.append(cell)
        if is_answer(cell) and edited.source.strip():
            self._answers[str(grade_id(cell))] = GivenAnswer(edited.source, [cell])

    def add_instructors_version(
        self, cell: Cell, position: int | None, edited: StudentCell | None
    ) -> None:
        """What the student typed into it gets a cell of its own: before a test, after any other."""
        if is_test(cell):
            self._keep_typed_lines(cell, edited)
        self._cells.append(cell)
        # A blank would overwrite an answer that stands elsewhere.
        if is_code(cell) and not (is_answer(cell) and self._defined_elsewhere(cell)):
            role: Role = "test" if is_test(cell) else "skipped" if is_skipped(cell) else "given"
            self._steps.append(Step(cell, role, cell["source"], position))
        if not is_test(cell):
            self._keep_typed_lines(cell, edited)

    def note_skipped(
        self, cell: Cell, found: StudentCell | None, edited: StudentCell | None, will_run: bool
    ) -> None:
        """A marker sees its outputs and, if it is the student's to write in, their code."""
        self._skipped.append((cell, found.outputs if found else ()))
        if edited and not is_locked(cell):
            cell["source"] = edited.source
            for step in self._steps if will_run else ():
                step.source = edited.source if step.cell is cell else step.source

    def find_misplaced_answers(self) -> None:
        for cell in filter(is_answer, self._cells):
            if (name := str(grade_id(cell))) in self._answers:
                continue
            if is_code(cell) and (code := self._defined_elsewhere(cell)):
                self._answers[name] = GivenAnswer(code, [])
            elif not is_code(cell) and grading_of(cell).get("grade") and self._prose:
                self._answers[name] = GivenAnswer("\n".join(self._prose), self._prose_cells)
                self._notes.append(f"{name} is blank, but text in another cell may be its answer.")

    def finished(self, template: Notebook, run_skipped: bool) -> Rebuilt:
        if self.restored:
            names = ", ".join(self.restored)
            self._notes.append(f"Deleted or edited test cells were restored: {names}.")
        if not run_skipped:
            thin_out_skipped(self._steps)
        notebook = {**template, "cells": self._cells, "nbformat": 4, "nbformat_minor": 5}
        return Rebuilt(
            notebook,
            [s for s in self._steps if s.source],
            self._answers,
            self._notes,
            self._skipped,
        )

    def _keep_typed_lines(self, cell: Cell, edited: StudentCell | None) -> None:
        if edited is None:
            return
        typed = edited.source
        if own := own_code(typed, cell, self._wanted) if is_code(cell) else own_text(typed, cell):
            self._add_own(replace(edited, attachments=None, outputs=()), cell["cell_type"], own)
            self._notes.append(f"The student's lines typed into {_name(cell)} were kept.")
            self._prose += [] if is_code(cell) else [own]

    def _add_own(self, origin: StudentCell, kind: str, source: str) -> None:
        cell = new_cell(kind, f"added-by-student-{len(self._cells)}", source)
        if is_code(cell):
            self._steps.append(Step(cell, "student", source, origin.position, origin.outputs))
        else:
            cell = harmless_markdown_cell(cell, origin.attachments)
            self._prose_cells.append(cell)
        self._cells.append(cell)

    def _defined_elsewhere(self, blank: Cell) -> str:
        """The student's cells that define what this answer cell asks for."""
        asked = sorted(functions_defined(blank["source"]))
        return "".join(self._definitions.get(name, "") for name in asked)


def _name(cell: Cell) -> str:
    return grade_id(cell) or "a cell of the instructor's"


def _written(template: Sequence[Cell], matching: Matching) -> list[StudentCell]:
    return [cell for place, cell in matching.places.items() if is_changed(cell, template[place])]


def _followers(matching: Matching) -> dict[int | None, list[StudentCell]]:
    """The added cells, by the place of the known cell that they followed, if there was one."""
    known = sorted((cell.position, place) for place, cell in matching.places.items())
    followers: dict[int | None, list[StudentCell]] = defaultdict(list)
    for cell in matching.added:
        before = bisect.bisect(known, (cell.position, 0))
        followers[known[before - 1][1] if before else None].append(cell)
    return followers


def _is_prose(cell: StudentCell) -> bool:
    lines = cell.source.split("\n")
    return cell.kind != "code" or all(line.lstrip()[:1] in ("", "#") for line in lines)


def _names_wanted(template: Sequence[Cell], matching: Matching) -> frozenset[str]:
    """The functions that are asked for, and the names that the student's own cells read."""
    own = [cell for place, cell in matching.places.items() if is_answer(template[place])]
    reads = [analyse(cell.source).reads for cell in [*own, *matching.added] if cell.kind == "code"]
    asked = [functions_defined(cell["source"]) for cell in template if is_answer(cell)]
    return frozenset().union(*reads, *asked)


def _set_up(template: Sequence[Cell]) -> list[Cell]:
    return list(itertools.takewhile(lambda cell: not is_answer(cell), template))


def _set_up_is_in_place(template: Sequence[Cell], matching: Matching) -> bool:
    """If so it runs where it stands, since the student's cell before it may be a `%reset`."""
    set_up = [
        place
        for place, cell in enumerate(_set_up(template))
        if is_code(cell) and not is_skipped(cell)
    ]
    if not matching.places.keys() >= set(set_up):
        return False
    answers = [c.position for place, c in matching.places.items() if is_answer(template[place])]
    positions = [matching.places[place].position for place in set_up] + sorted(answers)
    return positions == sorted(positions)
