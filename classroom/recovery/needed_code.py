"""Of the cells that grading skips or replaces, keep what the student's answers depend on."""

import builtins
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from classroom.course.cell_code import analyse
from classroom.course.notebooks import Cell, public_part
from helpers.exercises.framework.kernel import GIVEN_MARK

Role = Literal["student", "given", "skipped", "test"]


@dataclass
class Step:
    """A code cell of the rebuilt notebook, and what to run for it."""

    cell: Cell
    role: Role
    source: str
    # Its place in the student's notebook. None if it must run before any cell of theirs.
    position: int | None
    saved_outputs: Sequence[Any] = ()


def in_students_order(steps: Sequence[Step]) -> list[Step]:
    return sorted(steps, key=lambda step: (step.position is not None, step.position or 0))


def own_code(typed: str, given: Cell, wanted: frozenset[str]) -> str:
    """What a student added to an instructor's cell: Colab and VS Code ignore the lock.

    Imports and definitions are kept, and whatever else gives one of the `wanted` names.
    """
    instructors = analyse(public_part(given["source"])).binds - {"*"}
    own = [statement for statement in analyse(typed).statements if statement.binds - instructors]
    needed: set[str] = set(wanted)
    for statement in [*own, *reversed(own)]:  # A function may read a name that is bound below it.
        if statement.binds & needed:
            needed |= statement.reads
    return "\n".join(
        statement.source
        for statement in own
        if statement.kind in ("import", "definition") or statement.binds & needed
    )


def own_text(typed: str, given: Cell) -> str:
    """The lines added to an instructor's text. A text that lacks some may be an older release."""
    instructors = {line.strip() for line in public_part(given["source"]).splitlines()} - {""}
    if not all(line in typed for line in instructors):
        return ""
    return "\n".join(line for line in typed.splitlines() if line.strip() not in instructors).strip()


def thin_out_skipped(steps: Sequence[Step]) -> None:
    """Of the demo and plot cells, run only what gives a name that the student's code uses."""
    known = set(dir(builtins))
    needed: set[str] = set()
    skipped = []
    for step in in_students_order(steps):
        code = analyse(step.source)
        if step.role == "skipped":
            # A given cell never sees the student's variables.
            is_apart = step.source.startswith(GIVEN_MARK)
            skipped.append((step, code, code.reads - (set() if is_apart else known)))
        elif step.role != "test":
            needed |= code.reads - known
            known |= code.binds
    for step, code, reads in reversed(skipped):
        imported = {name for statement in code.imports for name in statement.binds}
        if needed & (code.binds - imported):
            needed |= reads
        else:
            imports = [each.source for each in code.imports if each.binds & needed]
            mark = [GIVEN_MARK] if imports and step.source.startswith(GIVEN_MARK) else []
            step.source = "\n".join(mark + imports)
