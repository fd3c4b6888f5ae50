"""Find which of a student's cells stands for which cell of the instructor's notebook."""

import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from classroom.course.cell_code import analyse, functions_defined
from classroom.course.notebooks import Cell, grade_id, is_answer, is_code, is_locked, public_part
from classroom.recovery.student_cells import StudentCell


@dataclass(frozen=True)
class Matching:
    """`places` maps a position in the instructor's notebook to the student's cell for it."""

    places: dict[int, StudentCell]
    added: list[StudentCell]
    notes: list[str]


def is_changed(cell: StudentCell, given: Cell) -> bool:
    """Whether more than white space differs, from the released text and from the source's."""
    words = cell.source.split()
    return words != public_part(given["source"]).split() and words != given["source"].split()


def match_cells(template: Sequence[Cell], cells: Sequence[StudentCell]) -> Matching:
    by_grade_id = {grade_id(cell): place for place, cell in enumerate(template) if grade_id(cell)}
    by_cell_id = {cell["id"]: place for place, cell in enumerate(template) if "id" in cell}
    claims: dict[int, list[StudentCell]] = defaultdict(list)
    loose: list[StudentCell] = []
    for cell in cells:
        place = by_grade_id.get(cell.grade_id, by_cell_id.get(cell.cell_id))
        (loose if place is None else claims[place]).append(cell)
    loose = _claim_by_text(template, claims, loose)

    notes: list[str] = []
    places = {}
    for place, copies in claims.items():
        # The last copy that the student wrote in counts; untouched copies carry nothing.
        written = [copy for copy in copies if is_changed(copy, template[place])]
        if is_locked(template[place]):
            places[place] = next((copy for copy in copies if copy not in written), copies[0])
        else:
            # An old attempt is often parked by turning its cell into text.
            active = [copy for copy in written if copy.kind == template[place]["cell_type"]]
            places[place] = (active or written or copies)[-1]
        loose += [copy for copy in written if copy is not places[place]]
        if len(copies) > 1 and is_answer(template[place]):
            notes.append(
                f"The cell {grade_id(template[place])} appears {len(copies)} times; the last one "
                "with an answer counts."
            )
    loose.sort(key=lambda cell: cell.position)
    _place_by_function(template, places, loose, notes)
    _place_by_neighbour(template, places, loose, notes)

    if any(is_answer(template[place]) for place in places) and not any(c.grade_id for c in cells):
        notes = ["The cells have lost nbgrader's metadata; answers were found by their content."]
    return Matching(places, [cell for cell in loose if cell.source.strip()], notes)


def _claim_by_text(
    template: Sequence[Cell], claims: dict[int, list[StudentCell]], loose: list[StudentCell]
) -> list[StudentCell]:
    """Recognise the instructor's own unchanged cells. Returns the cells that are left."""
    if not loose:
        return loose
    unclaimed = defaultdict(list)
    for place, cell in enumerate(template):
        # Blank answers all look alike, so only one that defines a function can be told apart.
        if place not in claims and (not is_answer(cell) or functions_defined(cell["source"])):
            unclaimed[tuple(public_part(cell["source"]).split())].append(place)
    left = []
    for student_cell in loose:
        if waiting := unclaimed.get(tuple(student_cell.source.split())):
            claims[waiting.pop(0)].append(student_cell)
        else:
            left.append(student_cell)
    return left


def _awaits_answer(template: Sequence[Cell], places: dict[int, StudentCell], place: int) -> bool:
    cell, found = template[place], places.get(place)
    return is_answer(cell) and (
        found is None or not found.source.strip() or not is_changed(found, cell)
    )


def _place_by_function(
    template: Sequence[Cell],
    places: dict[int, StudentCell],
    loose: list[StudentCell],
    notes: list[str],
) -> None:
    for place, cell in enumerate(template):
        parked = is_answer(cell) and place in places and places[place].kind != "code"
        if not (is_code(cell) and (parked or _awaits_answer(template, places, place))):
            continue
        wanted = functions_defined(cell["source"])
        found = [c for c in loose if c.kind == "code" and wanted & functions_defined(c.source)]
        if found:
            if parked:
                bisect.insort(loose, places[place], key=lambda c: c.position)
            places[place] = found[-1]
            loose.remove(found[-1])
            notes.append(f"The answer to {grade_id(cell)} was found in another cell.")


def _place_by_neighbour(
    template: Sequence[Cell],
    places: dict[int, StudentCell],
    loose: list[StudentCell],
    notes: list[str],
) -> None:
    """An answer with no function to know it by is the new cell after its question."""
    for place, cell in enumerate(template):
        if not _awaits_answer(template, places, place) or functions_defined(cell["source"]):
            continue
        neighbours = [places[near].position + 1 for near in (place - 1, place) if near in places]
        for candidate in loose:
            if (
                candidate.position in neighbours
                and candidate.kind == cell["cell_type"]
                and candidate.source.strip()
                and not (is_code(cell) and analyse(candidate.source).checked_name)
            ):
                places[place] = candidate
                loose.remove(candidate)
                notes.append(f"The answer to {grade_id(cell)} was taken from the next cell.")
                break
