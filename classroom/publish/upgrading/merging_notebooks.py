"""A notebook merged cell by cell. A cell in conflict stays whole, as the instructor has it."""

import json
import re
from dataclasses import dataclass
from typing import Any

from classroom.course.notebooks import Cell, Notebook, grade_id, is_code, new_cell, parse_notebook
from classroom.publish.project_secret import ANY_SECRET, PROJECT, secret_in, with_secret
from classroom.publish.upgrading.cell_order import Numbered, interleaved, is_reordered, numbered
from classroom.publish.upgrading.outlines import Outline, incidental_metadata, notebook_outline
from classroom.publish.upgrading.three_way import Conflict, merged_lines, merged_value

_WORDS_QUOTED = 6


@dataclass(frozen=True)
class Merged:
    content: bytes
    conflicts: tuple[str, ...] = ()
    # The same, but with our side of each conflict.
    alternative: bytes | None = None


@dataclass(frozen=True)
class _Version:
    """A cell as one side has it."""

    cell: Cell
    outline: Outline


def merged_notebook(path: str, base: Outline, their_file: bytes, our_file: bytes) -> Merged:
    theirs, ours = parse_notebook(their_file), parse_notebook(our_file)
    secret = secret_in(theirs) or secret_in(ours) if path == PROJECT else None
    if secret:
        theirs, ours = with_secret(theirs, ANY_SECRET), with_secret(ours, ANY_SECRET)
    their_outline, our_outline = notebook_outline(path, theirs), notebook_outline(path, ours)
    in_base, in_theirs, in_ours = numbered(
        base["cells"], their_outline["cells"], our_outline["cells"]
    )
    their_cells, our_cells = _versions(theirs, in_theirs), _versions(ours, in_ours)
    headings = {n for n, version in (our_cells | their_cells).items() if _is_heading(version.cell)}

    common, conflicts = in_base.keys() & in_theirs.keys() & in_ours.keys(), []
    order = other_order = interleaved(list(in_ours), list(in_theirs), headings)
    if is_reordered(in_theirs, in_base, common):
        order = interleaved(list(in_theirs), list(in_ours), headings)
        if is_reordered(in_ours, in_base, common) and is_reordered(in_ours, in_theirs, common):
            conflicts.append("the order of the cells: we both changed it")
        else:
            other_order = order

    kept: dict[int, Cell | None] = {}
    other: dict[int, Cell | None] = {}
    orphans = _new_in_deleted_parts(in_base, in_theirs, in_ours, headings)
    for number in order:
        their, our = their_cells.get(number), our_cells.get(number)
        try:
            if number in orphans:
                raise Conflict("we added it to a part that you deleted")
            kept[number] = other[number] = _merged_cell(in_base.get(number), their, our)
        except Conflict as conflict:
            kept[number], other[number] = (side.cell if side else None for side in (their, our))
            name = _name_of(kept[number] or our_cells[number].cell)
            conflicts.append(f"{name}: {str(conflict) or 'we both changed it'}")

    metadata = _merged_metadata(base["metadata"], theirs["metadata"], our_outline["metadata"])

    def written(cells: list[Cell | None]) -> bytes:
        notebook = theirs | {"metadata": metadata, "cells": [cell for cell in cells if cell]}
        if notebook == theirs:
            return their_file
        return _as_jupyter_saves(with_secret(notebook, secret))

    alternative = written([other[n] for n in other_order]) if conflicts else None
    return Merged(written([kept[n] for n in order]), tuple(conflicts), alternative)


def _versions(notebook: Notebook, outlines: Numbered) -> dict[int, _Version]:
    return dict(zip(outlines, map(_Version, notebook["cells"], outlines.values()), strict=True))


def _merged_cell(
    base: Outline | None, theirs: _Version | None, ours: _Version | None
) -> Cell | None:
    if theirs is None:
        return ours.cell if ours and base is None else None
    if ours is None:
        if base and not _is_same(base, theirs.outline):
            raise Conflict("you changed it, and we removed it")
        return None if base else theirs.cell
    if base is None:
        if not _is_same(theirs.outline, ours.outline):
            raise Conflict("we both added it")
        return theirs.cell
    if _is_same(base, ours.outline):
        return theirs.cell

    kind, metadata, attachments = (
        merged_value(base.get(part), theirs.outline.get(part), ours.outline.get(part))
        for part in ("cell_type", "metadata", "attachments")
    )
    lines = (side.cell["source"].split("\n") for side in (theirs, ours))
    source = "\n".join(merged_lines(base["lines"], *lines))
    cell = new_cell(kind, theirs.cell.get("id", ""), source)
    if is_code(cell) and is_code(theirs.cell) and source == theirs.cell["source"]:
        cell = dict(theirs.cell)  # Its outputs still belong to it.
    if attachments and not is_code(cell):
        side = theirs if attachments == theirs.outline.get("attachments") else ours
        cell["attachments"] = side.cell["attachments"]
    return cell | {"metadata": incidental_metadata(theirs.cell) | metadata}


def _is_same(one: Outline, other: Outline) -> bool:
    return one | {"id": None} == other | {"id": None}


def _new_in_deleted_parts(
    base: Numbered, theirs: Numbered, ours: Numbered, headings: set[int]
) -> set[int]:
    """Our new cells that carry on from a deleted one. Their code would lack its names."""
    orphans, follows_deleted = set(), False
    for number in ours:
        if number in base or number in theirs or number in headings:
            follows_deleted = number in base and number not in theirs
        elif follows_deleted:
            orphans.add(number)
    return orphans


def _merged_metadata(
    base: dict[str, Any], theirs: dict[str, Any], ours: dict[str, Any]
) -> dict[str, Any]:
    untouched = {key for key in base.keys() | ours.keys() if theirs.get(key) == base.get(key)}
    renewed = {key: ours[key] for key in untouched & ours.keys()}
    return {key: value for key, value in theirs.items() if key not in untouched} | renewed


def _is_heading(cell: Cell) -> bool:
    return not is_code(cell) and bool(re.match(r"#{1,6} ", cell["source"]))


def _name_of(cell: Cell) -> str:
    words = cell["source"].split()
    opening = " ".join(words[:_WORDS_QUOTED]) + "…" * (len(words) > _WORDS_QUOTED)
    return f"cell {grade_id(cell)}" if grade_id(cell) else f'the cell "{opening}"'


def _as_jupyter_saves(notebook: Notebook) -> bytes:
    cells = [c | {"source": c["source"].splitlines(keepends=True)} for c in notebook["cells"]]
    if notebook.get("nbformat_minor", 0) < 5:  # These have no ids.
        cells = [{key: value for key, value in cell.items() if key != "id"} for cell in cells]
    text = json.dumps(notebook | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode(errors="replace")
