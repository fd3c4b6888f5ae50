"""Which cell is which in three versions of a notebook, and the order that a merge gives them.

nbdime takes a moved cell for one deleted and another added, so cells are paired here first.
"""

from collections.abc import Callable, Collection, Hashable, Sequence

from classroom.course.notebooks import grade_id
from classroom.publish.upgrading.outlines import Outline, hashed

# A version's cells in its own order, each under a number that all versions share.
Numbered = dict[int, Outline]

# Pasting a cell gives it a new id, and some tools drop or renumber them all.
_SIGNS_OF_IDENTITY: tuple[Callable[[Outline], Hashable], ...] = (
    grade_id,
    lambda cell: cell["id"],
    lambda cell: (cell["cell_type"], cell["lines"]),
)
_LEAST_LIKENESS = 0.5
_BLANK = hashed("")


def numbered(
    base: Sequence[Outline], theirs: Sequence[Outline], ours: Sequence[Outline]
) -> tuple[Numbered, Numbered, Numbered]:
    in_base = dict(enumerate(base))
    in_ours = _numbered_like(in_base, ours, start=len(base))
    new = {number: cell for number, cell in in_ours.items() if number not in in_base}
    return in_base, _numbered_like(in_base | new, theirs, start=len(base) + len(ours)), in_ours


def is_reordered(cells: Numbered, reference: Numbered, among: Collection[int]) -> bool:
    return [n for n in cells if n in among] != [n for n in reference if n in among]


def interleaved(frame: Sequence[int], other: Sequence[int], headings: Collection[int]) -> list[int]:
    """Each cell that only `other` has follows the cell that it follows there."""
    order, position = list(frame), 0
    for number in other:
        if number not in order:
            # A new section starts after whatever `frame` has added to the one before.
            while number in headings and position < len(order) and order[position] not in other:
                position += 1
            order.insert(position, number)
        position = order.index(number) + 1
    return order


def _numbered_like(known: Numbered, cells: Sequence[Outline], start: int) -> Numbered:
    numbers: dict[int, int] = {}
    free = dict(known)
    for sign in _SIGNS_OF_IDENTITY:
        for place, cell in enumerate(cells):
            if place not in numbers and (value := sign(cell)):
                number = next((n for n, other in free.items() if sign(other) == value), None)
                if number is not None:
                    numbers[place] = number
                    del free[number]
    unpaired = [place for place in range(len(cells)) if place not in numbers]
    pairs = [(_likeness(cells[place], free[n]), place, n) for place in unpaired for n in free]
    for likeness, place, number in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness >= _LEAST_LIKENESS and place not in numbers and number in free:
            numbers[place] = number
            del free[number]
    return {numbers.get(place, start + place): cell for place, cell in enumerate(cells)}


def _likeness(one: Outline, other: Outline) -> float:
    if one["cell_type"] != other["cell_type"] or (grade_id(one) and grade_id(other)):
        return 0
    first, second = (set(cell["lines"].split()) - {_BLANK} for cell in (one, other))
    return len(first & second) / max(len(first), len(second), 1)
